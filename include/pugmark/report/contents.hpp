#pragma once

#include <pugmark/detail/report/check_tables.hpp>
#include <pugmark/detail/report/curve_tables.hpp>
#include <pugmark/detail/report/density_table.hpp>
#include <pugmark/detail/report/description.hpp>
#include <pugmark/detail/report/model_tables.hpp>
#include <pugmark/detail/report/row_tables.hpp>
#include <pugmark/report/tables.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::report {

/// All that a report says.
struct Contents {
  Tables tables;
  study::Notes attention;  ///< what a reader should know before trusting the rest
  study::Notes facts;      ///< what was done to the data
  io::Json description;    ///< the title, the opening sentences, and the figures' states and axes
};

namespace detail {

inline void warn_of_lacking_intervals(const Table& parameters, study::Notes& attention) {
  const Labels names = parameters.labels("parameter");
  const Labels reasons = parameters.labels("note");
  Index lacking = 0;
  for (Index row = 0; row < parameters.rows(); ++row) {
    const bool lacks = reasons[row] == to_text(Estimate::Note::boundary) ||
                       reasons[row] == to_text(Estimate::Note::not_identified);
    lacking += lacks && names[row] != "initial probability" ? 1 : 0;
  }
  if (lacking > 0)
    study::detail::add_warning(attention, study::Note::Kind::intervals,
                               "No interval can be given for ", counted(lacking, "parameter"),
                               "; the table says why.");
}

}  // namespace detail

/// `selection`, unless it is null, is the one in which the model was the best.
inline Contents contents(study::Assessment& assessment, const Selection* selection = nullptr,
                         const study::Control& control = {}) {
  constexpr Index most_individuals = 60;
  const Uncertainty& uncertainty = assessment.uncertainty(control);
  const detail::Subject subject{assessment, control};
  detail::Drafts drafts = detail::empty_drafts();
  detail::add_model_tables(assessment, uncertainty, most_individuals, drafts);
  if (selection != nullptr) detail::add_selection_table(*selection, drafts["selection"]);
  detail::add_effects(subject, uncertainty, assessment.own_data, drafts["effect_curves"]);
  detail::add_curves(subject, uncertainty, assessment.own_data, drafts);
  detail::add_dwell_times(subject, drafts["dwell_times"]);
  subject.checkpoint();
  detail::add_density_table(subject, drafts);
  detail::add_check_tables(subject, drafts);
  subject.checkpoint();
  detail::add_tracks(subject, drafts["tracks"], drafts["track_errors"]);
  detail::add_series(subject, drafts["series"]);
  detail::add_time_budgets(subject, most_individuals, drafts["time_budgets"]);
  drafts["time_budgets"].note = drafts["individuals"].note;

  Contents all{
      detail::finish(std::move(drafts)), assessment.attention, {}, detail::description_of(subject)};
  detail::warn_of_lacking_intervals(all.tables["parameters"].table, all.attention);
  std::ranges::copy_if(
      assessment.notes, std::back_inserter(all.facts),
      [](const study::Note& note) { return note.severity == study::Note::Severity::fact; });
  return all;
}

}  // namespace pugmark::inline PUGMARK_ISA::report
