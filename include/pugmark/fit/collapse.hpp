#pragma once

#include <pugmark/inference/chain.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace pugmark {

/// A state that has shrunk onto one value of a stream, where the likelihood has no bound.
struct Collapse {
  std::size_t stream;
  int state;
  double value;
};

/// A state has collapsed if it is narrower than the data can resolve: at some recorded value, its
/// density times the gap to the nearest other recorded value exceeds sqrt(12 / 2 pi). For a bell
/// curve, that is a standard deviation below that of the rounding error itself, gap / sqrt(12).
/// The product has no units, and needs nothing of a family but its density.
class CollapseRule {
 public:
  CollapseRule(const Problem& problem, const Tracks& tracks) : problem_(&problem) {
    for (const auto& stream : problem.model.streams()) {
      const Support support = stream->about.support;
      Numbers values = distinct(tracks.table().numbers(stream->about.column), support);
      std::vector<Pack> ceilings(lanes.packs(std::ssize(values)), broadcast(1));
      for (std::size_t k = 0; k < values.size(); ++k) {
        ceilings[k / pack_width][k % pack_width] =
            std::sqrt(12 / (2 * pi)) / gap(values, k, support);
      }
      for (Pack& ceiling : ceilings) ceiling = log(ceiling);
      Matrix features = stream->features(values);
      streams_.push_back({std::move(values), std::move(features), std::move(ceilings)});
    }
  }

  [[nodiscard]] std::optional<Collapse> find(const Vector& point) const {
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      for (int state = 0; state < problem_->model.states(); ++state) {
        if (const auto value = value_too_dense(point, s, state)) return Collapse{s, state, *value};
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr Lanes lanes = Lanes::one_set();

  struct Resolution {
    Numbers values;
    Matrix features;
    std::vector<Pack> ceilings;  // of the log density
  };

  /// Sorted, with values that differ only by floating-point noise as one.
  static Numbers distinct(const Numbers& column, Support support) {
    Numbers values;
    for (const double value : column) {
      if (is_missing(value) || is_point_mass(support, value)) continue;
      values.push_back(support == Support::angle ? wrap_angle(value) : value);
    }
    if (values.empty()) return values;
    std::ranges::sort(values);
    const double range = values.back() - values.front();
    const auto same = [&](double a, double b) {
      return b - a <= 1e-8 * std::min(range, room_around(support, a));
    };
    values.erase(std::ranges::unique(values, same).begin(), values.end());
    return values;
  }

  static double gap(const Numbers& values, std::size_t k, Support support) {
    double nearest = room_around(support, values[k]);
    if (k > 0) nearest = std::min(nearest, values[k] - values[k - 1]);
    if (k + 1 < values.size()) nearest = std::min(nearest, values[k + 1] - values[k]);
    return std::min(nearest, 1e300);  // a constant column has no gap at all
  }

  [[nodiscard]] std::optional<double> value_too_dense(const Vector& point, std::size_t s,
                                                      int state) const {
    const Stream& stream = *problem_->model.streams()[s];
    const auto& [values, features, ceilings] = streams_[s];
    const Coordinates& coordinates = problem_->coordinates;
    const Range range = coordinates.range(coordinates.emission_block(static_cast<Index>(s), state));
    const std::span<const double> reach{&problem_->domain().reach[range.first],
                                        static_cast<std::size_t>(range.size)};
    if (std::ranges::count(reach, 0.0) == range.size)
      return std::nullopt;  // fixed: it cannot shrink
    Vector parameters(range.size);
    for (Index k = 0; k < range.size; ++k)
      parameters[k] = coordinates.emission(point, range.first + k);
    const std::vector<Pack> coefficients = stream.packed_coefficients(parameters.data());
    std::optional<double> found;
    PackTable densities{lanes, block_rows(lanes), 1};
    each_block({0, std::ssize(values)}, lanes, [&](Range block) {
      const Pack* ceiling = &ceilings[block.first / pack_width];
      for (Index k = 0; k < lanes.packs(block.size); ++k) *densities.pack(k) = -ceiling[k];
      stream.add_log_densities({lanes, &features, block, 1, coefficients.data()},
                               densities.pack(0));
      Index worst = 0;
      const Eigen::Map<const Vector> excess{densities.numbers(), block.size};
      if (excess.maxCoeff() > 0 && excess.maxCoeff(&worst) > 0) found = values[block.first + worst];
    });
    return found;
  }

  const Problem* problem_;
  std::vector<Resolution> streams_;
};

}  // namespace pugmark
