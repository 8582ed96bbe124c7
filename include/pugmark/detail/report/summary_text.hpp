#pragma once

#include <pugmark/analysis/curves.hpp>
#include <pugmark/detail/report/phrases.hpp>
#include <pugmark/io/summaries.hpp>
#include <pugmark/study/assessment.hpp>

#include <algorithm>
#include <ostream>
#include <string>
#include <vector>

// The parts of a fit's summary, as aligned text.

namespace pugmark::inline PUGMARK_ISA::report::detail {

inline std::string estimate_text(const Estimate& estimate) {
  const std::string rest =
      estimate.note == Estimate::Note::none
          ? concatenate(io::rounded(estimate.lower, 3), " to ", io::rounded(estimate.upper, 3))
          : std::string{to_text(estimate.note)};
  return concatenate(io::rounded(estimate.value), " (", rest, ")");
}

inline void write_parameters(std::ostream& out, const std::vector<NamedParameter>& parameters) {
  io::TextTable table{{"stream", "parameter", "state", "estimate (95% interval)"}};
  const bool pooled = std::ranges::any_of(
      parameters, [](const Estimate& one) { return !is_missing(one.location_share); });
  if (pooled) table.add("% of variance from location");
  for (const NamedParameter& one : parameters) {
    if (one.part != NamedParameter::Part::emission) continue;
    table.row(one.state == 0 ? one.stream : "", one.state == 0 ? one.name : "", one.state + 1,
              estimate_text(one));
    if (pooled) table.add(io::fixed(100 * one.location_share, 0));
  }
  out << '\n' << table;
}

/// The states' shares and bouts, then the budgets of the individuals with the least coverage.
inline void write_activity(std::ostream& out, const study::Assessment& assessment) {
  const Model& model = assessment.fit.model;
  const Tracks& tracks = assessment.data->tracks;
  const auto add_row = [&](io::TextTable& table, auto cell) {
    for (int state = 0; state < model.states(); ++state) table.add(cell(state));
  };
  const auto heading = [](int state) { return concatenate("state ", state + 1); };
  const double interval = assessment.data->setting.interval;
  const auto length = [&](double rows) {
    return interval > 0 ? rounded_duration(rows * interval) : io::fixed(rows, 1);
  };
  const std::string unit = interval > 0 ? "" : ", in rows";
  io::TextTable states{{""}};
  add_row(states, heading);
  add_row(states.row("% of observed rows"),
          [&](int state) { return io::fixed(100 * assessment.share(state), 1); });
  if (model.states() > 1 && !assessment.budgets.empty()) {
    const std::vector<Estimate>& all = assessment.budgets.back();
    add_row(states.row("  95% interval"), [&](int state) {
      return concatenate(io::fixed(100 * all[state].lower, 1), " to ",
                         io::fixed(100 * all[state].upper, 1));
    });
    add_row(states.row("  % of variance from location"),
            [&](int state) { return io::fixed(100 * all[state].location_share, 0); });
  }
  if (model.states() > 1)
    add_row(states.row("mean bout" + unit),
            [&](int state) { return length(assessment.mean_bouts[state]); });
  if (model.layout().dwell() != nullptr)
    add_row(states.row("the dwell times' mean" + unit),
            [&](int state) { return length(model.mean_dwell(state)); });
  out << '\n' << states;

  constexpr std::size_t most = 20;
  Numbers shares;
  for (const Coverage& one : assessment.coverage) shares.push_back(one.share());
  std::vector<int> shown = pugmark::detail::sort_order(shares);
  shown.resize(std::min(shown.size(), most));
  std::ranges::sort(shown);
  io::TextTable budgets{{"individual", "observed rows", "% coverage"}};
  add_row(budgets, [&](int state) { return "% " + heading(state); });
  for (const int k : shown) {
    budgets.row(tracks.individuals()[k], assessment.coverage[k].observed,
                io::fixed(100 * shares[k], 0));
    add_row(budgets, [&](int state) {
      return io::fixed(100 * assessment.counts(k, state) / assessment.counts.row(k).sum(), 1);
    });
  }
  out << '\n' << budgets;
  if (shown.size() < shares.size())
    out << "Those are the " << most << " of " << shares.size()
        << " individuals with the least coverage.\n";
}

inline void write_rates(std::ostream& out, const Uncertainty& uncertainty, bool in_hours) {
  const Model& model = uncertainty.model();
  for (int group = 0; group < model.groups(); ++group) {
    io::TextTable table{{"from"}};
    for (int to = 0; to < model.states(); ++to) table.add(concatenate("to state ", to + 1));
    table.add("mean stay");
    std::string stay;
    for (const CurvePoint& point : rates_and_stays(uncertainty, group)) {
      if (point.to == 0) table.row(concatenate("state ", point.state + 1));
      if (point.to == point.state) stay = estimate_text(point);
      table.add(point.to == point.state ? "" : (point.value == 0 ? "0" : estimate_text(point)));
      if (point.to + 1 == model.states()) table.add(stay);
    }
    out << "\nRates and stays, by the " << unit_of_waits(in_hours)
        << (model.groups() > 1 ? concatenate(", in group ", group + 1) : "")
        << held_at(model.transition(), uncertainty.typical_cycle(), false) << ":\n"
        << table;
  }
}

inline void write_transitions(std::ostream& out, const Uncertainty& uncertainty,
                              std::vector<NamedParameter> parameters) {
  const Model& model = uncertainty.model();
  const std::string held = held_at(model.transition(), uncertainty.typical_cycle());
  const pugmark::detail::LongRun average{model.transition(), uncertainty.typical_cycle()};
  for (int group = 0; group < model.groups(); ++group) {
    out << "\nTransition probabilities"
        << (model.transition().is_markov() ? "" : " when a bout ends")
        << (model.groups() > 1 ? concatenate(" in group ", group + 1) : "") << held << ":\n"
        << io::state_table(average(model, group).transitions, 3);
  }
  const bool constant = held_at(model.transition(), uncertainty.typical_cycle(), false).empty();
  std::erase_if(parameters, [&](const NamedParameter& one) {
    return one.part != NamedParameter::Part::group &&
           (one.part != NamedParameter::Part::transition || constant);
  });
  if (!parameters.empty()) out << '\n' << io::parameter_table(parameters);
}

}  // namespace pugmark::inline PUGMARK_ISA::report::detail
