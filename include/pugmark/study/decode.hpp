#pragma once

#include <pugmark/detail/study/applied.hpp>
#include <pugmark/location/imputed_states.hpp>
#include <pugmark/study/results.hpp>

#include <algorithm>
#include <complex>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::study {

struct DecodeOptions {
  bool local = false;  ///< each row's most probable state, not the most probable path
  bool force = false;  ///< go on with an unfinished fit, or data that the model cannot describe
};

namespace detail {

/// `local` spares the most probable path.
inline ImputedStates states_of(const Model& model, const Data& data, bool local,
                               const Control& control) {
  if (data.imputations.count > 0)
    return pugmark::decode(model, data.imputations, control.threads,
                           progress_of(control, Task::applying));
  const Tracks& tracks = data.tracks;
  const Problem problem{model, tracks};
  std::vector<int> path = local ? std::vector<int>(tracks.rows()) : viterbi(problem, tracks);
  checkpoint(control, Task::applying);
  return {smoothed_probabilities(problem, tracks), std::move(path),
          model.groups() > 1 ? group_probabilities(model, tracks) : Matrix{}};
}

/// The `track`, `step` and `angle` of prepared fixes; with imputations, their means.
inline Table mean_steps(const Data& data) {
  const Table& own = data.tracks.table();
  const int count = data.imputations.count;
  if (count == 0) return {own.column("track"), own.column("step"), own.column("angle")};
  Numbers steps(own.rows());
  std::vector<std::complex<double>> turns(own.rows());
  for (int number = 0; number < count; ++number) {
    const Tracks drawn = data.imputations.draw(number);
    for (std::size_t row = 0; const double step : drawn.table().numbers("step"))
      steps[row++] += step / count;
    for (std::size_t row = 0; const double angle : drawn.table().numbers("angle"))
      turns[row++] += std::complex{std::cos(angle), std::sin(angle)};
  }
  return {own.column("track"),
          {"step", std::move(steps)},
          {"angle", tabulate(own.rows(), [&](Index row) { return std::arg(turns[row]); })}};
}

inline void account_for_gaps(const Data& data, const std::vector<bool>& observed,
                             Notebook& notebook) {
  const auto say = [&](Note::Kind kind, Index count, const io::Message& which) {
    if (count > 0)
      notebook.fact(kind, "The state is NA in the ", counted(count, "row"), which, ".");
  };
  const RowList& rows = data.track_rows;
  say(Note::Kind::rows, std::ranges::count(rows, Data::filtered_out),
      io::Message{" that ", option::where, " leaves out"});
  say(Note::Kind::rows, std::ranges::count(rows, Data::dropped),
      io::Message{" that preparation dropped"});
  say(Note::Kind::zeros, std::ranges::count(data.stalled, true),
      io::Message{" of a tag that did not move"});
  const Index guessed = std::ranges::count_if(
      rows, [&](Index row) { return row >= 0 && !observed[row] && !data.stalled[row]; });
  if (guessed == 0) return;
  notebook.fact(Note::Kind::rows, "Nothing is observed in ", counted(guessed, "row"),
                ", whose states come from the rows around them; leave those out of a time budget.");
}

}  // namespace detail

/// The columns to add to the user's table, with a row for each of its rows: the state from 1, its
/// name if it has one, and the probability of each state and group. Prepared fixes also get their
/// steps.
inline NotedTable decode(const Fit& fit, const Data& data, const DecodeOptions& options = {},
                         const Control& control = {}) {
  detail::Notebook notebook{control};
  detail::require_finished(fit, options.force);
  const Tracks& tracks = data.tracks;
  const Model model = detail::applied_model(fit, tracks, options.force, notebook);
  ImputedStates states = detail::states_of(model, data, options.local, control);
  const Matrix& probabilities = states.probabilities;
  std::vector<int>& path = states.path;
  for (Index row = 0; options.local && row < tracks.rows(); ++row)
    probabilities.row(row).maxCoeff(&path[row]);

  Table table;
  const RowList& rows = data.track_rows;
  const auto add = [&](const std::string& name, auto value) {
    table.set({name, detail::by_given_row(data, value)});
  };
  const Table steps = data.record.prepared ? detail::mean_steps(data) : Table{};
  for (const Column& column : steps.columns())
    add(column.name,
        [&values = std::get<Numbers>(column.values)](Index row) { return values[row]; });
  add("state", [&](Index row) { return data.stalled[row] ? missing : path[row] + 1; });
  if (Labels named{state_names(data.record.recipe, model), {}}; !named.levels.empty()) {
    for (const auto row : rows)
      named.codes.push_back(row < 0 || data.stalled[row] ? Labels::missing_code : path[row]);
    table.set({"state_name", std::move(named)});
  }
  for (int state = 0; state < model.states(); ++state) {
    add(concatenate("probability_", state + 1), [&](Index row) {
      return data.stalled[row] ? missing : std::min(probabilities(row, state), 1.0);
    });
  }
  if (model.groups() > 1) {
    const std::vector<int> individuals = tracks.individual_of_rows();
    for (int group = 0; group < model.groups(); ++group)
      add(concatenate("group_", group + 1),
          [&](Index row) { return states.groups(individuals[row], group); });
  }
  detail::account_for_gaps(data, observed_rows(model, tracks), notebook);
  return {std::move(table), notebook.notes()};
}

}  // namespace pugmark::inline PUGMARK_ISA::study
