#pragma once

#include <pugmark/analysis/estimate.hpp>
#include <pugmark/detail/analysis/degrees_of_freedom.hpp>

#include <array>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace pugmark::detail {

using ValuesAt = std::function<Vector(const Model&)>;
using LinkOf = std::function<Link(Index)>;

/// A value's variance on its link scale, or why it has none.
struct LinkVariance {
  double value = missing;
  double freedom = infinity;
  Estimate::Note note = Estimate::Note::none;
};

/// The delta method at one maximum.
class Wald {
 public:
  Wald(const Problem& problem, Curvature curvature)
      : model_(problem.model),
        coordinates_(problem.coordinates),
        point_(problem.point()),
        curvature_(std::move(curvature)),
        freedom_(problem, curvature_) {}

  [[nodiscard]] std::vector<LinkVariance> variances(const ValuesAt& function,
                                                    const LinkOf& link_of) const {
    const Vector values = function(model_);
    std::vector<LinkVariance> all;
    for (Index k = 0; const Spread& spread : spreads_of(function, link_of)) {
      all.push_back(variance(values[k], link_of(k), spread));
      ++k;
    }
    return all;
  }

  /// Each value (across) as a sum of independent standard normal errors (down). A value without a
  /// variance has zeros.
  [[nodiscard]] Matrix loadings(const ValuesAt& function, const LinkOf& link_of) const {
    const Vector values = function(model_);
    const std::vector<Spread> spreads = spreads_of(function, link_of);
    const Index common = curvature_.directions.cols();
    Matrix slopes = Matrix::Zero(common + std::ssize(curvature_.local), values.size());
    for (Index k = 0; k < slopes.cols(); ++k) {
      if (variance(values[k], link_of(k), spreads[k]).note != Estimate::Note::none) continue;
      std::copy_n(spreads[k].slopes.data(), common, &slopes(0, k));
      for (const auto& [d, slope] : spreads[k].local) slopes(common + d, k) = slope;
    }
    return slopes;
  }

 private:
  using Kind = Curvature::Kind;
  using At = std::function<Vector(const Vector& point)>;

  /// How one value moves along the curvature's directions.
  struct Spread {
    std::array<double, 3> variances{};            // by kind of direction
    Vector slopes;                                // along the measured ones; else 0
    std::vector<std::pair<Index, double>> local;  // along the measured local ones that move it
  };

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
        const double change = to_link_scale(link, ahead[k]) - to_link_scale(link, behind[k]);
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
      if (std::ranges::equal(to_span(at(point_ + 1e-3 * local_move(some))), to_span(still), same))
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
    Vector covariances = times(curvature_.directions, spread.slopes);
    for (const auto& [d, slope] : spread.local) {
      for (const auto& [k, length] : curvature_.local[d].moves) covariances[k] += slope * length;
    }
    return freedom_(spread.variances[0], covariances);
  }

  /// A value has no standard error if flat directions would give it more variance than the others.
  [[nodiscard]] LinkVariance variance(double value, Link link, const Spread& spread) const {
    using Note = Estimate::Note;
    const auto [measured, boundary, unidentified] = spread.variances;
    const bool extreme = link == Link::logit && std::abs(logit(value)) > 30;
    if (extreme || !std::isfinite(measured + boundary + unidentified))
      return {.note = Note::boundary};
    if (boundary + unidentified > measured)
      return {.note = boundary > unidentified && link != Link::angle ? Note::boundary
                                                                     : Note::not_identified};
    if (measured == 0) return {.note = Note::fixed};
    return {measured, degrees_of_freedom(spread)};
  }

  Model model_;
  Coordinates coordinates_;
  Vector point_;
  Curvature curvature_;
  DegreesOfFreedom freedom_;
};

}  // namespace pugmark::detail
