#pragma once

#include <pugmark/detail/io/names.hpp>
#include <pugmark/detail/report/draft.hpp>
#include <pugmark/study/assessment.hpp>

#include <map>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::report::detail {

/// The user's names for the states, or else "state 1" and so on.
inline Names state_labels(const study::Assessment& assessment) {
  const Model& model = assessment.fit.model;
  Names names = study::state_names(assessment.data->record.recipe, model);
  while (std::ssize(names) < model.states())
    names.push_back(concatenate("state ", names.size() + 1));
  return names;
}

/// An estimate without its interval, unless that is `valid`.
inline Estimate shown(const Estimate& estimate, bool valid) {
  return valid ? estimate : Estimate{.value = estimate.value};
}

/// Whether a stream's values are positive, with a long tail.
inline bool reads_better_in_logs(const pugmark::detail::Stream& stream, Numbers values) {
  using pugmark::detail::quantile;
  std::erase_if(values, [](double value) { return !(value > 0); });
  pugmark::detail::sort_numbers(values);
  return study::detail::is_positive(stream.about.support) && !stream.about.discrete() &&
         !values.empty() && quantile(values, 0.95) > 20 * quantile(values, 0.05) &&
         quantile(values, 0.99) > 4 * quantile(values, 0.5);
}

/// What the figures draw on. Here each column of a multivariate stream counts as a stream.
struct Subject {
  const study::Assessment* assessment;
  const study::Control* control;
  const Model* model;
  const Tracks* tracks;
  Names states;
  std::vector<int> path;          ///< the most probable, with no_state where nothing is observed
  std::vector<Numbers> values;    ///< by stream
  std::vector<bool> logarithmic;  ///< by stream, whether its axis is
  std::map<std::string, Numbers> grids;  ///< of the curves, by covariate, where a user has chosen
  bool dives = false;
  std::string duration;  ///< the stream that weights the time budgets of dives, if any

  Subject(const study::Assessment& given, const study::Control& running)
      : assessment(&given),
        control(&running),
        model(&given.fit.model),
        tracks(&given.data->tracks),
        states(state_labels(given)),
        path(without_gaps(given.path(), given.observed)) {
    for (std::size_t s = 0; s < model->layout().margins().size(); ++s) {
      const pugmark::detail::Stream& stream = *margin(s).stream;
      values.push_back(pugmark::detail::read_margin(stream, tracks->table()));
      logarithmic.push_back(reads_better_in_logs(stream, values.back()));
      const std::string key = io::detail::ColumnName{column(s)}.key;
      dives = dives || key.find("depth") != std::string::npos;
      if (key.find("dur") != std::string::npos && study::detail::is_positive(stream.about.support))
        duration = column(s);
    }
    if (!dives) duration.clear();
  }

  [[nodiscard]] const study::Setting& setting() const { return assessment->data->setting; }
  [[nodiscard]] const pugmark::detail::Margin& margin(std::size_t stream) const {
    return model->layout().margins()[stream];
  }
  [[nodiscard]] const pugmark::detail::Stream::Description& about(std::size_t stream) const {
    return margin(stream).stream->about;
  }
  [[nodiscard]] const std::string& column(std::size_t stream) const { return about(stream).column; }

  void checkpoint() const { study::detail::checkpoint(*control, study::Task::reporting); }
};

}  // namespace pugmark::inline PUGMARK_ISA::report::detail
