#include "assessment.hpp"

#include <pugmark/analysis/misfit.hpp>
#include <pugmark/io/text_table.hpp>

namespace cli {

namespace {

void add_misfits(const std::vector<Misfit>& misfits, bool has_cycle, Words& lines) {
  const auto add = [&](Misfit::Kind kind, std::string_view before, std::string_view after) {
    Names columns;
    for (const Misfit& one : misfits) {
      if (one.kind == kind) columns.push_back(one.column);
    }
    if (!columns.empty()) lines.push_back(concatenate(before, quoted_list(columns), after));
  };
  add(Misfit::Kind::daily_cycle,
      has_cycle ? "The model misses part of the daily cycle of "
                : "The model misses the daily cycle of ",
      has_cycle ? ". Try a more flexible term, such as 'cyclic(hour)', or an --effect of the hour."
                : ". Try --transition 'sinusoidal(hour)'.");
  add(Misfit::Kind::autocorrelation, "The model misses some of the autocorrelation of ",
      ", so its intervals are probably too narrow. Try more states, or covariates.");
  add(Misfit::Kind::distribution, "The states do not have the distribution of ",
      ": its residuals are not normal. Try another family, or more states.");
}

void add_swaps(const Model& model, Words& lines) {
  for (const auto& [column, labels] : pugmark::detail::random_levels(model)) {
    Names swapped;
    for (const std::string& label : labels) {
      if (pugmark::detail::swapped_states(model, model.parameters(), {column, label}))
        swapped.push_back(label);
    }
    if (!swapped.empty())
      lines.push_back(concatenate("For ", column, " ", quoted_list(swapped),
                                  " the random intercepts reverse the order of the states in '",
                                  model.layout().columns().front(),
                                  "', so the states do not mean what they do for the others. Try "
                                  "one intercept for all states, with --share."));
  }
}

Words attention_of(const Fitted<>& fitted, const Tracks& tracks, const Assessment& assessment,
                   int threads) {
  Words lines;
  if (!assessment.own_data)
    lines.emplace_back(
        "This is not the data that the model was fitted to, so no intervals are given.");
  if (!fitted.message.empty())
    lines.push_back(concatenate("The fit did not converge: ", fitted.message, "."));
  if (assessment.own_data && fitted.evidence.reached_best < std::min(3, fitted.evidence.fits))
    lines.emplace_back(
        "Fewer than three fits reached this maximum, so a better one may exist. Raise --effort, or "
        "try another --seed.");
  for (int state = 0; state < fitted.model.states(); ++state) {
    if (assessment.share(state) < 0.01 && assessment.mean_bouts[state] < 3)
      lines.push_back(concatenate("Under 1% of the rows are in state ", state + 1,
                                  ", a few at a time, so it may only be catching outliers."));
  }
  add_swaps(fitted.model, lines);
  const MisfitOptions options{assessment.setting.hour.empty() ? "" : hour_column, threads};
  add_misfits(find_misfits(fitted.model, with_hours(tracks, assessment.setting), options),
              fitted.model.transition().cycle().has_value(), lines);
  for (const std::string& line : assessment.setting.notes) {
    if (line.starts_with("Warning: ")) lines.push_back(line.substr(9));
  }
  return lines;
}

}  // namespace

Assessment::Assessment(const Fitted<>& fitted, const DataSet& data, int threads)
    : setting(data.setting(fitted.model.transition())),
      own_data(is_own_data(fitted, data.tracks())),
      counts(state_counts(fitted.model, data.tracks())),
      mean_bouts(pugmark::mean_bouts(fitted.model, data.tracks(), threads)),
      coverage(pugmark::coverage(fitted.model, data.tracks(), setting.time, setting.interval)),
      attention(attention_of(fitted, data.tracks(), *this, threads)) {}

bool is_own_data(const Fitted<>& fitted, const Tracks& tracks) {
  return detail::exact_ages(fitted.model, tracks) <= pugmark::detail::max_ages &&
         std::abs(log_likelihood(fitted.model, tracks) - fitted.log_likelihood) < 1e-3;
}

Tracks with_hours(Tracks tracks, const Setting& setting) {
  if (!setting.hour.empty()) tracks.set({hour_column, setting.hour});
  return tracks;
}

std::string attention_text(const Assessment& assessment) {
  std::string text = assessment.attention.empty() ? "" : "\nNeeds attention:\n";
  for (const std::string& line : assessment.attention) text += concatenate("- ", line, "\n");
  return text;
}

}  // namespace cli
