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

  /// The covariance of parameters(), on their natural scales. It is 0 for those that are fixed, and
  /// missing for the others that have no standard error.
  [[nodiscard]] Matrix covariance() const {
    const std::vector<NamedParameter> list = named_parameters(model_);
    const std::vector<Spread> spreads =
        spreads_of([](const Model& moved) { return parameter_values(moved); },
                   [&](Index k) { return list[k].link; });
    const Index common = curvature_.directions.cols();
    Matrix slopes = Matrix::Zero(common + std::ssize(curvature_.local), std::ssize(list));
    for (Index k = 0; k < slopes.cols(); ++k) {
      if (list[k].note == Estimate::Note::fixed) continue;
      std::copy_n(spreads[k].slopes.data(), common, &slopes(0, k));
      for (const auto& [d, slope] : spreads[k].local) slopes(common + d, k) = slope;
      const bool measured = estimate(list[k].value, list[k].link, spreads[k]).standard_error > 0;
      detail::scale(detail::column_of(slopes, k),
                    measured ? detail::link_slope(list[k].link, list[k].value) : missing);
    }
    Matrix result(slopes.cols(), slopes.cols());
    for (Index k = 0; k < result.size(); ++k) {
      result(k) = detail::dot(detail::column_of(slopes, k / result.rows()),
                              detail::column_of(slopes, k % result.rows()));
    }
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

  using Kind = detail::Curvature::Kind;

  using At = std::function<Vector(const Vector& point)>;

  /// How one value moves along the curvature's directions.
  struct Spread {
    std::array<double, 3> variances{};            // by kind of direction
    Vector slopes;                                // along the measured ones; else 0
    std::vector<std::pair<Index, double>> local;  // along the measured local ones that move it
  };

  using ValuesAt = std::function<Vector(const Model&)>;
  using LinkOf = std::function<Link(Index)>;

  [[nodiscard]] std::vector<Estimate> propagate(const ValuesAt& function,
                                                const LinkOf& link_of) const {
    const Vector values = function(model_);
    std::vector<Estimate> estimates;
    for (Index k = 0; const Spread& spread : spreads_of(function, link_of)) {
      estimates.push_back(estimate(values[k], link_of(k), spread));
      ++k;
    }
    return estimates;
  }

  [[nodiscard]] std::vector<Spread> spreads_of(const ValuesAt& function,
                                               const LinkOf& link_of) const {
    constexpr double step = 1e-3;  // of a standard error
    const Vector values = function(model_);
    Model moved = model_;
    const At at = [&](const Vector& point) {
      moved.parameters() = coordinates_.parameters(point);
      return function(moved);
    };
    std::vector<Spread> spreads(values.size(),
                                {{}, Vector::Zero(curvature_.directions.cols()), {}});
    const auto follow = [&](const Vector& direction, Kind kind, auto record) {
      const Vector ahead = at(point_ + step * direction);
      const Vector behind = at(point_ - step * direction);
      for (Index k = 0; k < values.size(); ++k) {
        const Link link = link_of(k);
        const double change =
            detail::to_link_scale(link, ahead[k]) - detail::to_link_scale(link, behind[k]);
        const double slope = (link == Link::angle ? wrap_angle(change) : change) / (2 * step);
        spreads[k].variances[static_cast<int>(kind)] += square(slope);
        if (kind == Kind::measured && slope != 0) record(spreads[k], slope);
      }
    };
    for (Index d = 0; d < curvature_.directions.cols(); ++d) {
      follow(curvature_.directions.col(d), curvature_.kinds[d],
             [&](Spread& own, double slope) { own.slopes[d] = slope; });
    }
    for (const Index d : local_directions_that_move(at)) {
      follow(local_move({d, 1}), curvature_.local[d].kind,
             [&](Spread& own, double slope) { own.local.emplace_back(d, slope); });
    }
    return spreads;
  }

  /// The sum of some local directions: the first whole, and the others in unequal parts, so that
  /// their effects do not cancel.
  [[nodiscard]] Vector local_move(Range some) const {
    Vector move = Vector::Zero(point_.size());
    for (Index d = 0; d < some.size; ++d) {
      for (const auto& [k, length] : curvature_.local[some.first + d].moves)
        move[k] += length / std::sqrt(1 + static_cast<double>(d));
    }
    return move;
  }

  /// Most functions depend on few of thousands of levels, or none. Halving finds them.
  [[nodiscard]] std::vector<Index> local_directions_that_move(const At& at) const {
    std::vector<Index> found;
    if (curvature_.local.empty()) return found;
    const Vector still = at(point_);
    const auto same = [](double a, double b) { return a == b || (is_missing(a) && is_missing(b)); };
    for (std::vector<Range> open{{0, std::ssize(curvature_.local)}}; !open.empty();) {
      const Range some = open.back();
      open.pop_back();
      if (std::ranges::equal(detail::to_span(at(point_ + 1e-3 * local_move(some))),
                             detail::to_span(still), same))
        continue;
      if (some.size > 8) {
        open.push_back({some.first + some.size / 2, some.size - some.size / 2});
        open.push_back({some.first, some.size / 2});
      }
      for (Index d = some.first; some.size <= 8 && d < some.end(); ++d) found.push_back(d);
    }
    return found;
  }

  [[nodiscard]] double degrees_of_freedom(const Spread& spread) const {
    if (freedom_.unlimited()) return infinity;
    Vector covariances = detail::times(curvature_.directions, spread.slopes);
    for (const auto& [d, slope] : spread.local) {
      for (const auto& [k, length] : curvature_.local[d].moves) covariances[k] += slope * length;
    }
    return freedom_(spread.variances[0], covariances);
  }

  /// A value has no standard error if flat directions would give it more variance than the others.
  [[nodiscard]] Estimate estimate(double value, Link link, const Spread& spread) const {
    using Note = Estimate::Note;
    const auto [measured, boundary, unidentified] = spread.variances;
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
    const double reach =
        error * detail::student_quantile(degrees_of_freedom(spread), (1 + level_) / 2);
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
