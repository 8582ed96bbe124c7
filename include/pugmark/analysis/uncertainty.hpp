#pragma once

#include <pugmark/analysis/estimate.hpp>
#include <pugmark/analysis/replicates.hpp>
#include <pugmark/detail/analysis/curvature.hpp>
#include <pugmark/detail/analysis/degrees_of_freedom.hpp>
#include <pugmark/detail/analysis/typical.hpp>
#include <pugmark/model/hmm.hpp>

#include <array>
#include <cmath>
#include <functional>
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
      : Uncertainty(problem, tracks, options, detail::curvature<Matrix>) {}

  template <AnyModel M>
  Uncertainty(const M& fitted, const Tracks& tracks, const UncertaintyOptions& options = {})
      : Uncertainty(Problem{fitted, tracks}, tracks, options, detail::curvature<Matrix>) {}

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
  Uncertainty(const Problem& problem, const Tracks& tracks, const UncertaintyOptions& options,
              detail::Curvature (*measure)(const Problem&, int, const OnProgress&))
      : model_(problem.model),
        coordinates_(problem.coordinates),
        point_(problem.point()),
        curvature_(measure(problem, options.threads, options.progress)),
        freedom_(problem, curvature_),
        typical_(model_.transition(), tracks, model_.time_step),
        level_(options.level) {
    detail::require_level(options.level);
  }

  [[nodiscard]] std::vector<Estimate> propagate(const std::function<Vector(const Model&)>& function,
                                                const std::function<Link(Index)>& link_of) const {
    constexpr double step = 1e-3;  // of a standard error
    const Vector values = function(model_);
    Model moved = model_;
    const auto at = [&](Index direction, double distance) {
      moved.parameters() =
          coordinates_.parameters(point_ + distance * curvature_.directions.col(direction));
      return function(moved);
    };
    std::vector<std::array<double, 3>> variances(values.size());  // by kind of direction
    Matrix slopes = Matrix::Zero(curvature_.directions.cols(), values.size());  // in measured ones
    for (Index d = 0; d < curvature_.directions.cols(); ++d) {
      const Vector ahead = at(d, step);
      const Vector behind = at(d, -step);
      for (Index k = 0; k < values.size(); ++k) {
        const Link link = link_of(k);
        const double change =
            detail::to_link_scale(link, ahead[k]) - detail::to_link_scale(link, behind[k]);
        const double slope = (link == Link::angle ? wrap_angle(change) : change) / (2 * step);
        variances[k][static_cast<int>(curvature_.kinds[d])] += square(slope);
        if (curvature_.kinds[d] == detail::Curvature::Kind::measured) slopes(d, k) = slope;
      }
    }
    std::vector<Estimate> estimates;
    for (Index k = 0; k < values.size(); ++k)
      estimates.push_back(
          estimate(values[k], link_of(k), variances[k], detail::column_of(slopes, k)));
    return estimates;
  }

  /// A value has no standard error if flat directions would give it more variance than the others.
  [[nodiscard]] Estimate estimate(double value, Link link, const std::array<double, 3>& variances,
                                  detail::ConstSlice slopes) const {
    using Note = Estimate::Note;
    const auto [measured, boundary, unidentified] = variances;
    const bool extreme = link == Link::logit && std::abs(logit(value)) > 30;
    if (extreme || !std::isfinite(measured + boundary + unidentified))
      return {.value = value, .note = Note::boundary};
    if (boundary + unidentified > measured) {
      return {.value = value,
              .note = boundary > unidentified && link != Link::angle ? Note::boundary
                                                                     : Note::not_identified};
    }
    if (measured == 0) return {.value = value, .note = Note::fixed};
    const double error = std::sqrt(measured);
    const double centre = detail::to_link_scale(link, value);
    const double reach = error * detail::student_quantile(freedom_(slopes), (1 + level_) / 2);
    if (link == Link::angle && reach >= pi) return {value, error, -pi, pi};
    return {value, error * detail::link_slope(link, value),
            detail::from_link_scale(link, centre - reach),
            detail::from_link_scale(link, centre + reach)};
  }

  Model model_;
  detail::Coordinates coordinates_;
  Vector point_;
  detail::Curvature curvature_;
  detail::DegreesOfFreedom freedom_;
  detail::TypicalCycle typical_;
  double level_;
};

}  // namespace pugmark::inline PUGMARK_ISA
