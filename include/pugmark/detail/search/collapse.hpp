#pragma once

#include <pugmark/detail/pass/densities.hpp>
#include <pugmark/detail/threads.hpp>
#include <pugmark/inference/problem.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace pugmark::detail {

/// A state that has shrunk onto one value of a stream, where the likelihood has no bound.
struct Collapse {
  std::string column;
  int state;
  double value;  ///< missing if two columns have become one
};

/// A state has collapsed if it is narrower than the data can resolve: at some recorded value, its
/// density times the gap to the nearest other recorded value exceeds sqrt(12 / 2 pi). For a bell
/// curve, that is a standard deviation below that of the rounding error itself, gap / sqrt(12).
/// The product has no units, and needs nothing of a family but its density.
class CollapseRule {
 public:
  CollapseRule(const Problem& problem, const Tracks& tracks, int threads) : problem_(&problem) {
    for (const Margin& margin : problem.model.layout().margins()) {
      const bool alone = margin.stream == problem.model.streams()[margin.owner].get();
      if (!margin.stream->about.discrete())
        resolutions_.push_back(
            {margin, alone && problem.model.layout().has_effects(margin.owner), {}, {}, {}});
    }
    parallel_for(std::ssize(resolutions_), threads,
                 [&](Index k, int /*worker*/) { measure(tracks, resolutions_[k]); });
  }

  [[nodiscard]] std::optional<Collapse> find(const Vector& point) const {
    const Model& model = problem_->model;
    Matrix emission;
    problem_->coordinates.emission(point, emission);
    for (const Resolution& own : resolutions_) {
      if (auto found = too_dense(own, emission)) return found;
    }
    for (Index k = 0; k < emission.size(); ++k) {
      const Layout::Row& row = model.layout().rows()[k % emission.rows()];
      if (row.link == Link::correlation && problem_->domain().reach[k] > 0 &&
          std::abs(emission(k)) > 1 - 1e-9)
        return Collapse{row.column, static_cast<int>(k / emission.rows()), missing};
    }
    return std::nullopt;
  }

 private:
  static constexpr Lanes lanes = Lanes::one_set();

  /// A column's distinct values or, if its parameters differ from row to row, its rows.
  struct Resolution {
    Margin margin;
    bool by_row;
    Matrix features;
    Numbers values;
    std::vector<Pack> ceilings;  // of the log density
  };

  static void measure(const Tracks& tracks, Resolution& own) {
    const auto& about = own.margin.stream->about;
    const Numbers& column = tracks.table().numbers(about.column);
    own.values = distinct(column, about.support);
    Numbers ceilings(own.values.size());
    for (std::size_t k = 0; k < ceilings.size(); ++k)
      ceilings[k] = std::sqrt(12 / (2 * pi)) / gap(own.values, k, about.support);
    if (own.by_row) to_rows(tracks.by_track(column), about.support, own.values, ceilings);
    if (!own.by_row) own.features = own.margin.stream->features(own.values);
    own.ceilings.resize(lanes.packs(std::ssize(ceilings)));
    ceilings.resize(own.ceilings.size() * pack_width, 1);
    for (Index k = 0; Pack & ceiling : own.ceilings)
      ceiling = log(lanes.read(ceilings.data(), k++));
  }

  static void to_rows(Numbers rows, Support support, Numbers& values, Numbers& ceilings) {
    Numbers own;
    for (const double y : rows) {
      const auto place =
          std::ranges::upper_bound(values, support == Support::angle ? wrap_angle(y) : y) -
          values.begin();
      own.push_back(is_missing(y) || is_point_mass(support, y) ? infinity : ceilings[place - 1]);
    }
    values = std::move(rows);
    ceilings = std::move(own);
  }

  /// A column's different values, sorted, with those that differ only by floating-point noise as
  /// one.
  static Numbers distinct(const Numbers& column, Support support) {
    Numbers values;
    values.reserve(column.size());
    for (const double value : column) {
      if (is_missing(value) || is_point_mass(support, value)) continue;
      values.push_back(support == Support::angle ? wrap_angle(value) : value);
    }
    if (values.empty()) return values;
    sort_numbers(values);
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

  static double worst(const Pack* excess, Index count) {
    Pack top{};
    for (Index k = 0; k < count; ++k) top = larger(excess[k], top);
    return sum(top);
  }

  /// A state whose parameters are all fixed cannot shrink.
  [[nodiscard]] bool is_fixed(std::size_t stream, int state) const {
    const Range part = problem_->model.layout().part(static_cast<Index>(stream));
    for (Index row = part.first; row < part.end(); ++row) {
      if (!problem_->model.is_fixed(row, state)) return false;
    }
    return true;
  }

  [[nodiscard]] std::optional<Collapse> too_dense(const Resolution& own,
                                                  const Matrix& emission) const {
    const Model& model = problem_->model;
    const auto& [stream, owner, first, feature] = own.margin;
    const int n = model.states();
    std::optional<Densities> by_row;
    if (own.by_row) by_row.emplace(model, problem_->observations, lanes).load(0, emission);
    std::vector<Pack> coefficients;
    for (int state = 0; state < n; ++state)
      std::ranges::copy(stream->packed_coefficients(&emission(model.offset(owner) + first, state)),
                        std::back_inserter(coefficients));

    std::optional<Collapse> found;
    PackTable excess{lanes, block_rows(lanes), n};
    each_block({0, std::ssize(own.values)}, lanes, [&](Range block) {
      const Index packs = lanes.packs(block.size);
      for (Index k = 0; k < packs; ++k)
        std::fill_n(excess.pack(k), n, -own.ceilings[block.first / pack_width + k]);
      if (by_row) by_row->stream(own.margin.owner).add_log_densities(block, excess.pack(0));
      if (!by_row)
        own.margin.stream->add_log_densities({lanes, own.features, block, n, coefficients.data()},
                                             excess.pack(0));
      if (!(worst(excess.pack(0), packs * n) > 0)) return;
      for (Index k = 0; k < block.size * n && !found; ++k) {
        const auto state = static_cast<int>(k % n);
        if (excess.at(k / n, state, 0) > 0 && !is_fixed(own.margin.owner, state))
          found = Collapse{own.margin.stream->about.column, state, own.values[block.first + k / n]};
      }
    });
    return found;
  }

  const Problem* problem_;
  std::vector<Resolution> resolutions_;
};

}  // namespace pugmark::detail
