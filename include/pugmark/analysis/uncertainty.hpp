#pragma once

#include <pugmark/detail/analysis/rubin.hpp>
#include <pugmark/detail/analysis/typical.hpp>
#include <pugmark/model/hmm.hpp>

#include <cmath>
#include <utility>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

struct UncertaintyOptions {
  double level = 0.95;
  int threads = 0;
  OnProgress progress{};
};

/// Standard errors and Wald intervals from the observed information at a fitted model. Intervals
/// are symmetric on the link scale, and reported on the natural one. They are wider where they rest
/// on the variance of a random intercept that few levels have measured.
class Uncertainty {
 public:
  /// From a model or its Problem. A template only so that its eigensolver is compiled where it is
  /// used.
  template <std::same_as<Problem> P>
  Uncertainty(const P& problem, const Tracks& tracks, const UncertaintyOptions& options = {})
      : Uncertainty(
            problem.model, tracks, options.level,
            {{problem, detail::curvature<Matrix>(problem, options.threads, options.progress)}},
            {}) {}

  template <AnyModel M>
  Uncertainty(const M& fitted, const Tracks& tracks, const UncertaintyOptions& options = {})
      : Uncertainty(Problem{fitted, tracks}, tracks, options) {}

  /// For ImputedFits: the pooled model, the curvature of some of the fits, and all of them.
  Uncertainty(Model model, const Tracks& tracks, double level, std::vector<detail::Wald> maxima,
              std::vector<Model> imputed)
      : model_(std::move(model)),
        maxima_(std::move(maxima)),
        imputed_(std::move(imputed)),
        typical_(model_.transition(), tracks, model_.time_step),
        level_(level) {
    detail::require_level(level);
  }

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const detail::TypicalCycle& typical_cycle() const { return typical_; }

  /// Every parameter. Those without a standard error have a note that says why.
  [[nodiscard]] std::vector<NamedParameter> parameters(bool with_smooths = false) const {
    std::vector<NamedParameter> list = named_parameters(model_, with_smooths);
    const auto estimates =
        propagate([&](const Model& moved) { return parameter_values(moved, with_smooths); },
                  [&](Index k) { return list[k].link; });
    for (std::size_t k = 0; k < list.size(); ++k) {
      if (list[k].note == Estimate::Note::fixed) continue;
      static_cast<Estimate&>(list[k]) = estimates[k];
      // A term that the design leaves out does not move at all.
      if (list[k].note == Estimate::Note::fixed) list[k].note = Estimate::Note::not_identified;
    }
    return list;
  }

  /// The covariance of parameters(), on their natural scales. It is 0 for those that are fixed, and
  /// missing for the others that have no standard error.
  [[nodiscard]] Matrix covariance() const {
    const std::vector<NamedParameter> list = parameters();
    const detail::ValuesAt values = [](const Model& moved) { return parameter_values(moved); };
    const detail::LinkOf link_of = [&](Index k) { return list[k].link; };
    const Index size = std::ssize(list);
    Matrix result = Matrix::Zero(size, size);
    const auto add = [&](const Matrix& loadings, double weight) {
      for (Index k = 0; k < result.size(); ++k) {
        result(k) += weight * detail::dot(detail::column_of(loadings, k / size),
                                          detail::column_of(loadings, k % size));
      }
    };
    for (const detail::Wald& one : maxima_)
      add(one.loadings(values, link_of), 1 / static_cast<double>(maxima_.size()));
    add(between(values, link_of), 1);
    Vector units(size);
    for (Index k = 0; k < size; ++k)
      units[k] = list[k].note == Estimate::Note::fixed
                     ? 0
                     : list[k].standard_error / std::sqrt(result(k, k));
    for (Index k = 0; k < result.size(); ++k) result(k) *= units[k / size] * units[k % size];
    return result;
  }

  /// The delta method, for any function from a model to a number or a Vector.
  template <class Function>
  [[nodiscard]] auto delta(Function function, Link link = Link::identity) const {
    if constexpr (std::is_arithmetic_v<decltype(function(model_))>) {
      return delta([&](const Model& model) { return Vector{{function(model)}}; }, link).front();
    } else {
      return propagate([&](const Model& model) -> Vector { return function(model); },
                       [=](Index) { return link; });
    }
  }

 private:
  /// The deviations (down) of each value (across) over the imputed fits.
  [[nodiscard]] Matrix between(const detail::ValuesAt& function,
                               const detail::LinkOf& link_of) const {
    const Vector centre = function(model_);
    Matrix all(std::ssize(imputed_), centre.size());
    for (Index m = 0; m < all.rows(); ++m) all.row(m) = function(imputed_[m]).transpose();
    for (Index k = 0; k < all.cols() && all.rows() > 0; ++k) {
      const detail::Slice own = detail::column_of(all, k);
      std::ranges::copy(detail::between_fits({own.begin(), own.end()}, link_of(k), centre[k]),
                        own.begin());
    }
    return all;
  }

  [[nodiscard]] std::vector<Estimate> propagate(const detail::ValuesAt& function,
                                                const detail::LinkOf& link_of) const {
    const Vector values = function(model_);
    const Matrix deviations = between(function, link_of);
    const std::size_t count = maxima_.size();
    std::vector<detail::LinkVariance> within(values.size() * count);
    for (std::size_t m = 0; m < count; ++m) {
      for (std::size_t k = 0; const auto& own : maxima_[m].variances(function, link_of))
        within[k++ * count + m] = own;
    }
    std::vector<Estimate> estimates;
    for (Index k = 0; k < values.size(); ++k) {
      const detail::ConstSlice own = detail::column_of(deviations, k);
      estimates.push_back(detail::estimate_of(values[k], link_of(k),
                                              detail::within_fits({&within[k * count], count}),
                                              {own.begin(), own.end()}, level_));
    }
    return estimates;
  }

  Model model_;
  std::vector<detail::Wald> maxima_;
  std::vector<Model> imputed_;
  detail::TypicalCycle typical_;
  double level_;
};

}  // namespace pugmark::inline PUGMARK_ISA
