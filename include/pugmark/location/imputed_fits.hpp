#pragma once

#include <pugmark/analysis/budgets.hpp>
#include <pugmark/analysis/uncertainty.hpp>
#include <pugmark/data/clock.hpp>
#include <pugmark/detail/location/each_draw.hpp>
#include <pugmark/detail/location/matching.hpp>
#include <pugmark/location/imputations.hpp>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

/// A model's fit to each of some imputations, with its states matched across them. It throws
/// Stopped if it is stopped.
class ImputedFits {
 public:
  /// From a fit, which is usually the pooled one.
  ImputedFits(Model centre, Imputations imputations, int threads = 0, OnProgress progress = {})
      : centre_(std::move(centre)),
        imputations_(std::move(imputations)),
        threads_(threads),
        progress_(std::move(progress)) {
    if (imputations_.count < 2)
      throw InputError("cannot pool ", counted(imputations_.count, "imputation"),
                       "; give 2 or more");
    auto all = detail::each_draw(
        {0, imputations_.count}, threads, progress_, [&](int number, const OnProgress& within) {
          return detail::refit_alike(centre_, imputations_.draw(number),
                                     {.tolerance = 1e-6, .threads = 1, .progress = within});
        });
    for (int number = 0; Fitted<> & one : all) {
      if (one.converged()) numbers.push_back(number);
      (one.converged() ? fits : failures).push_back(std::move(one));
      ++number;
    }
  }

  std::vector<Fitted<>> fits;  ///< those that converged
  std::vector<int> numbers;    ///< of their draws
  std::vector<Fitted<>> failures;

  /// Whether so many converged that they can stand for all.
  [[nodiscard]] bool suffice() const {
    return fits.size() > std::max<std::size_t>(failures.size(), 1);
  }

  /// The mean of the fits, without the evidence of any search.
  [[nodiscard]] Fitted<> pooled() const {
    require_enough();
    const Tracks first = imputations_.draw(0);
    Fitted<> mean{detail::mean_summary(fits), detail::mean_model(fits, Problem{centre_, first})};
    mean.pooling = {imputations_.count, static_cast<int>(fits.size()),
                    log_likelihood(mean.model, first)};
    return mean;
  }

  /// Around the model that was given, by Rubin's rules.
  [[nodiscard]] Uncertainty uncertainty(double level = 0.95) const {
    require_enough();
    std::vector<Model> models;
    for (const Fitted<>& one : fits) models.push_back(one.model);
    return {centre_, imputations_.draw(0), level,
            each_fit(measured_fits,
                     [](const Problem& problem, const Tracks&, int, const OnProgress& within) {
                       return detail::Wald{problem, detail::curvature(problem, 1, within)};
                     }),
            std::move(models)};
  }

  /// Intervals around the budgets of some state_counts(): [individual][state], and then those of
  /// all together. They are for the share of these very rows, and hold the uncertainty of the
  /// positions, the parameters and the states.
  [[nodiscard]] std::vector<std::vector<Estimate>> time_budgets(const Matrix& counts,
                                                                double level = 0.95) const {
    require_enough();
    const auto budgets = each_fit(fits.size(), expected_budgets);
    const auto by_parameters = each_fit(2, parameter_variances);
    const Vector shares = flat_shares(counts);
    std::vector<std::vector<Estimate>> all(counts.rows() + 1);
    for (Index k = 0; k < shares.size(); ++k) {
      Numbers values;
      double within = (by_parameters[0][k] + by_parameters[1][k]) / 2;
      for (const auto& [mean, variance] : budgets) {
        values.push_back(mean[k]);
        within += variance[k] / static_cast<double>(budgets.size());
      }
      // On the logit scale throughout, a share that is near 0 in some fits would swamp the rest.
      const double slope = shares[k] * (1 - shares[k]);
      Numbers between = detail::between_fits(std::move(values), Link::identity, 0);
      for (double& own : between) own /= slope;
      all[k / counts.cols()].push_back(
          detail::estimate_of(shares[k], Link::logit,
                              {within / square(slope), infinity,
                               slope > 1e-6 ? Estimate::Note::none : Estimate::Note::boundary},
                              between, level));
    }
    return all;
  }

 private:
  /// The variance within fits differs far less between them than their values do.
  static constexpr std::size_t measured_fits = 8;

  void require_enough() const {
    if (!suffice())
      throw InputError("only ", fits.size(), " of the fits to ", imputations_.count,
                       " imputations converged: ", failures.front().message);
  }

  /// `run(problem, tracks, number, progress)` for the first fits.
  template <class Run>
  [[nodiscard]] std::vector<
      std::invoke_result_t<Run, const Problem&, const Tracks&, int, const OnProgress&>>
  each_fit(std::size_t most, Run run) const {
    return detail::each_draw({0, static_cast<Index>(std::min(most, fits.size()))}, threads_,
                             progress_, [&](int k, const OnProgress& within) {
                               const Tracks tracks = imputations_.draw(numbers[k]);
                               return run(Problem{fits[k].model, tracks}, tracks, k, within);
                             });
  }

  static Vector flat_shares(const Matrix& counts) {
    const Index n = counts.cols();
    Vector shares((counts.rows() + 1) * n);
    for (Index k = 0; k < shares.size(); ++k) {
      shares[k] = k / n < counts.rows() ? counts(k / n, k % n) / counts.row(k / n).sum()
                                        : counts.col(k % n).sum() / counts.sum();
    }
    return shares;
  }

  /// The budgets' means and variances, given the positions and the parameters.
  static std::array<Vector, 2> expected_budgets(const Problem& problem, const Tracks& tracks,
                                                int number, const OnProgress& /*progress*/) {
    constexpr int paths = 4;
    const std::vector<bool> observed = observed_rows(problem.model, tracks);
    const Vector mean =
        flat_shares(state_counts(smoothed_probabilities(problem, tracks), observed, tracks));
    Vector variance = Vector::Zero(mean.size());
    Random random{1, static_cast<std::uint64_t>(number)};
    for (int path = 0; path < paths; ++path) {
      const Vector own =
          flat_shares(state_counts(without_gaps(sample_path(problem, tracks, random), observed),
                                   tracks, problem.model.states()));
      for (Index k = 0; k < own.size(); ++k) variance[k] += square(own[k] - mean[k]) / paths;
    }
    return {mean, variance};
  }

  static Numbers parameter_variances(const Problem& problem, const Tracks& tracks, int /*number*/,
                                     const OnProgress& progress) {
    const auto shares = [&](const Model& moved) {
      if (!progress({})) throw Stopped{};
      return flat_shares(state_counts(moved, tracks));
    };
    Numbers variances;
    for (const auto& one : detail::Wald{problem, detail::curvature(problem, 1, progress)}.variances(
             shares, [](Index) { return Link::identity; }))
      variances.push_back(is_missing(one.value) ? 0 : one.value);
    return variances;
  }

  Model centre_;
  Imputations imputations_;
  int threads_;
  OnProgress progress_;
};

}  // namespace pugmark::inline PUGMARK_ISA
