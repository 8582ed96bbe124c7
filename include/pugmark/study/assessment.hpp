#pragma once

#include <pugmark/analysis/budgets.hpp>
#include <pugmark/analysis/uncertainty.hpp>
#include <pugmark/detail/study/applied.hpp>
#include <pugmark/detail/study/attention.hpp>
#include <pugmark/location/imputed_fits.hpp>
#include <pugmark/location/imputed_states.hpp>
#include <pugmark/select/ranking.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace pugmark::inline PUGMARK_ISA::study {

/// A model on some data: what a summary and a report both say, worked out once. The data must
/// outlive it.
class Assessment {
 public:
  /// The column under which a check finds each row's hour. No file's column starts with a space.
  static constexpr const char* hour_column = " hour";

  /// It refuses data that the model cannot describe. `force` skips that check, which the data that
  /// has just been fitted does not need.
  Assessment(const Fit& given, const Data& subject, bool force = false, const Control& control = {})
      : fit(given), data(&subject), notes(subject.notes) {
    detail::Notebook notebook{control};
    const Tracks& tracks = subject.tracks;
    fit.model = detail::applied_model(given, tracks, force, notebook);
    notes.insert(notes.end(), notebook.notes().begin(), notebook.notes().end());
    problem_ = std::make_shared<const Problem>(fit.model, tracks);
    own_data = detail::is_own_data(fit, problem());
    observed = observed_rows(fit.model, tracks);
    if (subject.imputations.count > 0) {
      decode_imputations(control);
    } else {
      probabilities = smoothed_probabilities(problem(), tracks);
      detail::checkpoint(control, Task::assessing);
      mean_bouts = pugmark::mean_bouts(problem(), tracks, control.threads);
    }
    counts = state_counts(probabilities, observed, tracks);
    coverage = pugmark::coverage(fit.model, tracks, subject.setting.time, subject.setting.interval);
    find_hours();
    detail::checkpoint(control, Task::assessing);
    find_warnings(control);
  }
  Assessment(const Fit&, Data&&, bool = false, const Control& = {}) = delete;

  Fit fit;  ///< with intercepts for any new individuals
  const Data* data;
  Notes notes;            ///< the data's, and those of applying the model to it
  Notes attention;        ///< all that a reader should know before trusting the rest
  bool own_data = false;  ///< whether the model is at its maximum here, as intervals need it to be
  std::vector<bool> observed;
  Matrix probabilities;  ///< by row and state
  Matrix counts;         ///< observed rows, by individual and state
  Vector mean_bouts;     ///< in rows
  std::vector<Coverage> coverage;
  Numbers hours;  ///< each row's hour of day; empty if that is unknown, or the same in all
  /// As ImputedFits::time_budgets(), once uncertainty() has been called for a pooled fit.
  std::vector<std::vector<Estimate>> budgets;

  [[nodiscard]] const Problem& problem() const { return *problem_; }

  /// The most probable path, or with imputations, their commonest.
  [[nodiscard]] std::vector<int> path() const {
    return voted_.empty() ? viterbi(problem(), data->tracks) : voted_;
  }

  /// A state's share of all the observed rows.
  [[nodiscard]] double share(int state) const { return counts.col(state).sum() / counts.sum(); }

  /// The tracks with `hour_column`, if there are hours.
  [[nodiscard]] Tracks tracks_with_hours() const {
    Tracks tracks = data->tracks;
    if (!hours.empty()) tracks.set({hour_column, hours});
    return tracks;
  }

  /// Computed on first use, as it takes a pass for every parameter.
  const Uncertainty& uncertainty(const Control& control = {}) {
    if (!uncertainty_ && own_data && data->imputations.count > 0) {
      const ImputedFits fits{fit.model, data->imputations, control.threads,
                             detail::progress_of(control, Task::assessing)};
      budgets = fits.time_budgets(counts);
      uncertainty_ = std::make_shared<const Uncertainty>(fits.uncertainty());
    }
    if (!uncertainty_) {
      uncertainty_ = std::make_shared<const Uncertainty>(
          problem(), data->tracks,
          UncertaintyOptions{.threads = control.threads,
                             .progress = detail::progress_of(control, Task::assessing)});
    }
    return *uncertainty_;
  }

  /// For the best model of a selection: warns if a larger one might have been better still.
  void judge_choice(const Selection& selection, Criterion criterion = Criterion::bic) {
    if (!selection.best_is_largest(criterion)) return;
    attention.insert(
        attention.begin(),
        {Note::Kind::states, Note::Severity::warning,
         io::Message{
             fit.model.states(),
             " states are the most that were offered, so more may score better still. Widen ",
             option::states,
             ", and mind that a criterion adds states for anything that a model lacks."}});
  }

 private:
  void decode_imputations(const Control& control) {
    ImputedStates states = pugmark::decode(fit.model, data->imputations, control.threads,
                                           detail::progress_of(control, Task::assessing));
    probabilities = std::move(states.probabilities);
    voted_ = std::move(states.path);
    const int some = std::min(data->imputations.count, 8);
    mean_bouts = Vector::Zero(fit.model.states());
    for (int number = 0; number < some; ++number) {
      detail::checkpoint(control, Task::assessing);
      mean_bouts +=
          pugmark::mean_bouts(fit.model, data->imputations.draw(number), control.threads) / some;
    }
  }

  /// The model's own daily clock, if it has one, and otherwise the table's.
  void find_hours() {
    hours = data->setting.hour;
    const Transition& transition = fit.model.transition();
    if (const auto& cycle = transition.cycle(); cycle && cycle->period == 24) {
      hours = data->tracks.table().numbers(cycle->column);
      for (double& hour : hours) hour = hour_of_day(3600 * hour);
    }
    if (std::ranges::adjacent_find(hours, std::not_equal_to{}) == hours.end()) hours.clear();
  }

  void find_warnings(const Control& control) {
    const Model& model = fit.model;
    detail::warn_of_search(fit, own_data, attention);
    for (int state = 0; state < model.states(); ++state) {
      if (share(state) < 0.01 && mean_bouts[state] < 3)
        detail::add_warning(attention, Note::Kind::states, "Under 1% of the rows are in state ",
                            state + 1, ", a few at a time, so it may only be catching outliers.");
    }
    detail::warn_of_swapped_states(model, attention);
    if (data->imputations.count > 0) detail::warn_of_unseen_steps(*data, probabilities, attention);
    const MisfitOptions options{hours.empty() ? "" : hour_column, control.threads,
                                detail::progress_of(control, Task::assessing)};
    detail::warn_of_misfits(find_misfits(model, tracks_with_hours(), options),
                            model.transition().cycle().has_value(), attention);
    std::ranges::copy_if(notes, std::back_inserter(attention),
                         [](const Note& note) { return note.severity == Note::Severity::warning; });
    if (const std::string& reason = data->setting.unreadable_positions; !reason.empty())
      detail::add_warning(attention, Note::Kind::fixes, "no tracks are drawn: ", reason);
  }

  std::vector<int> voted_;
  std::shared_ptr<const Problem> problem_;
  std::shared_ptr<const Uncertainty> uncertainty_;
};

}  // namespace pugmark::inline PUGMARK_ISA::study
