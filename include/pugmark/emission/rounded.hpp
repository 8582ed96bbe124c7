#pragma once

#include <pugmark/detail/emission/quadrature.hpp>
#include <pugmark/emission/joint.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

namespace pugmark::inline PUGMARK_ISA {

/// A continuous family for values that are rounded to the nearest multiple of `unit`. A value has
/// the probability of its interval, so no state can gain by shrinking onto tied values.
template <class Continuous>
struct Rounded {
  Continuous family;
  double unit;

  explicit Rounded(Continuous given, double multiple = 1)
      : family(std::move(given)), unit(multiple) {
    if constexpr (Family<Continuous>) {
      static_assert(Continuous::support != Support::angle &&
                        Continuous::support != Support::count &&
                        Continuous::support != Support::binary,
                    "Rounded wraps a family of lengths, proportions or any numbers");
    }
  }
};

namespace detail {

/// Where the density is smooth across an interval, Gauss's rule integrates it on the family's own
/// vector kernel, whose statistics then give the gradient. Elsewhere the CDF does, value by value.
/// A template only so that it is compiled where it is used.
template <class = void>
class RoundedStream final : public Stream {
  static constexpr int nodes = 5;
  static constexpr int max_parameters = 8;
  using Point = std::array<double, max_parameters>;

 public:
  RoundedStream(std::shared_ptr<const Stream> inner, double unit)
      : Stream(describe(*inner, unit)), inner_(std::move(inner)) {}

  /// The value, then the family's features at each node.
  void write_features(const double* const* columns, Index rows, double* features,
                      Index stride) const override {
    for (Index row = 0; row < rows; ++row) {
      if (is_missing(features[row] = columns[0][row])) continue;
      const auto [low, high] = interval(columns[0][row]);
      for (int node = 0; node < nodes; ++node) {
        const double y = std::lerp(low, high, gauss_node<nodes>(node)[0]);
        inner_->write_features(std::array{&y}.data(), 1,
                               features + row + first_feature(node) * stride, stride);
      }
    }
  }

  void coefficients(const Pack* parameters, Pack* result) const override {
    inner_->coefficients(parameters, std::copy_n(parameters, size(), result));
  }

  void add_log_densities(const StreamBlock& block, Pack* table) const override {
    each_interval(block, [&](Index entry, int /*state*/, const Intervals& own) {
      Pack value = own.top + log(own.total * about.unit);
      each_rough(
          own, [&](int lane, const Point& p) { value[lane] = log_density(own.y[lane], p.data()); });
      table[entry] += own.y >= -infinity ? value : Pack{};
    });
  }

  /// The total weight, the score of the rough intervals, then the family's sums over the nodes.
  void add_statistics(const StreamBlock& block, const Pack* weights, Pack* sums) const override {
    each_interval(block, [&](Index entry, int state, const Intervals& own) {
      Pack* const mine = sums + Index{state} * about.statistics;
      Pack weight = own.y >= -infinity ? weights[entry] : Pack{};
      mine[0] += weight;
      each_rough(own, [&](int lane, const Point& p) {
        if (weight[lane] > 0) add_rough_score(own.y[lane], p, weight[lane], lane, mine + 1);
        weight[lane] = 0;
      });
      for (int node = 0; node < nodes; ++node) {
        const Pack share = weight > 0 ? weight * own.parts[node] / own.total : Pack{};
        inner_->add_statistics(
            block.one(entry / block.states, own.parameters + size(), first_feature(node)), &share,
            mine + 1 + score_size());
      }
    });
  }

  void score(const Pack* parameters, const Pack* sums, Pack* result) const override {
    inner_->score(parameters, sums + 1 + score_size(), result);
    for (Index k = 0; k < score_size(); ++k) result[k] += sums[1 + k];
  }

  void draw(Random& random, const double* parameters, double* y) const override {
    *y = nearest_multiple(inner_->sample(random, parameters), about.unit);
  }

  [[nodiscard]] double log_density(double y, const double* parameters) const override {
    const auto [low, high] = interval(y);
    const double above = below(y + about.unit / 2, parameters);
    const double mass = above - below(y - about.unit / 2, parameters);
    if (mass > 1e-6 * above && mass > 1e-290) return std::log(mass);
    // Far in a tail, where the CDF has no digits left.
    constexpr int fine = 30;
    std::array<double, fine> logs{};
    for (int node = 0; node < fine; ++node)
      logs[node] = inner_->log_density(std::lerp(low, high, gauss_node<fine>(node)[0]), parameters);
    const double top = std::max(std::ranges::max(logs), -1e308);
    double total = 0;
    for (int node = 0; node < fine; ++node)
      total += gauss_node<fine>(node)[1] * std::exp(logs[node] - top);
    return top + std::log(total * (high - low));
  }
  [[nodiscard]] double cdf(double y, const double* parameters) const override {
    return below((std::floor(y / about.unit + 0.05) + 0.5) * about.unit, parameters);
  }
  /// That of the values before rounding.
  [[nodiscard]] double mean(const double* parameters) const override {
    return inner_->mean(parameters);
  }

 private:
  /// A pack of intervals under one state.
  struct Intervals {
    Pack y;
    const Pack* parameters;
    std::array<Pack, nodes> parts;  // each node's share of the integral, over exp(top)
    Pack top;
    Pack total;
    Pack rough;  // 1 where the rule is not accurate
  };

  static Description describe(const Stream& inner, double unit) {
    Description description = inner.about;
    const Support support = description.support;
    if (description.discrete() || support == Support::angle || !description.margins.empty() ||
        inner.size() > max_parameters) {
      throw InputError(
          "stream '", description.column, "': the ", description.family,
          " family cannot be rounded; choose one for lengths, proportions or any numbers");
    }
    if (!(unit > 0 && unit < infinity))
      throw InputError("stream '", description.column, "': it is rounded to ", unit,
                       "; give a positive unit");
    if (support == Support::positive) description.support = Support::positive_or_zero;
    if (support == Support::proportion) description.support = Support::unit_interval;
    description.features = 1 + nodes * description.features;
    description.coefficients += inner.size();
    description.statistics += 1 + static_cast<int>(inner.score_size());
    description.has_maximiser = description.has_variance = false;
    description.costly = true;
    description.unit = unit;
    return description;
  }

  [[nodiscard]] Index first_feature(int node) const { return 1 + node * inner_->about.features; }
  [[nodiscard]] double lowest() const { return about.support == Support::real ? -infinity : 0; }
  [[nodiscard]] double highest() const {
    return about.support == Support::unit_interval ? 1 : infinity;
  }
  [[nodiscard]] std::array<double, 2> interval(double y) const {
    return {std::max(y - about.unit / 2, lowest()), std::min(y + about.unit / 2, highest())};
  }
  [[nodiscard]] double below(double y, const double* parameters) const {
    return y < lowest() ? 0 : inner_->cdf(y, parameters);
  }

  template <class Visit>
  void each_interval(const StreamBlock& block, Visit visit) const {
    for (Index entry = 0, pack = 0; pack < block.packs(); ++pack) {
      for (int state = 0; state < block.states; ++state) {
        Intervals own{block.feature(0, pack),
                      block.coefficients + Index{state} * about.coefficients,
                      {},
                      broadcast(-1e308),
                      {},
                      {}};
        auto& logs = own.parts;
        for (int node = 0; node < nodes; ++node) {
          inner_->add_log_densities(block.one(pack, own.parameters + size(), first_feature(node)),
                                    &logs[node]);
          own.top = larger(own.top, logs[node]);
        }
        // These limits keep the rule's relative error below 1e-9. A steep interval with a
        // probability below e^-60 is left to the rule, as narrow states have a great many.
        const Pack slope = abs(logs.front() - logs.back());
        const Pack bend = abs(logs[nodes / 2] - 0.5 * (logs.front() + logs.back()));
        const Pack room = smaller(own.y - lowest(), highest() - own.y);
        const auto matters =
            own.top + std::log(about.unit) > -60 || (bend > 20 && slope < 10 * bend);
        own.rough = room < 2.6 * about.unit || ((slope > 1.5 || bend > 0.1) && matters)
                        ? broadcast(1)
                        : Pack{};
        for (int node = 0; node < nodes; ++node)
          own.total += own.parts[node] =
              gauss_node<nodes>(node)[1] * exp_without_overflow(logs[node] - own.top);
        visit(entry++, state, own);
      }
    }
  }

  template <class Visit>
  void each_rough(const Intervals& own, Visit visit) const {
    for (int lane = 0; lane < pack_width; ++lane) {
      if (own.rough[lane] == 0) continue;
      Point p{};
      for (int k = 0; k < size(); ++k) p[k] = own.parameters[k][lane];
      visit(lane, p);
    }
  }

  /// By central differences, as the gamma and beta CDFs have no closed derivatives in their shapes.
  void add_rough_score(double y, const Point& p, double weight, int lane, Pack* score) const {
    Point gradient{};
    for (int k = 0; k < size(); ++k) {
      const Link link = about.parameters[k].link;
      const double step =
          2e-5 * (link == Link::identity && about.support == Support::real ? about.unit : 1);
      for (const double side : {step, -step}) {
        Point moved = p;
        moved[k] = from_link_scale(link, to_link_scale(link, p[k]) + side);
        gradient[k] += log_density(y, moved.data()) / (2 * side);
      }
      score[k][lane] += weight * gradient[k];
      for (int l = 0; l <= k; ++l)
        score[size() + triangle(k, l)][lane] += weight * gradient[k] * gradient[l];
    }
  }

  std::shared_ptr<const Stream> inner_;
};

}  // namespace detail

template <class Continuous>
Streams streams_of(const Rounded<Continuous>& rounded) {
  Streams streams = streams_of(rounded.family);
  for (auto& stream : streams)
    stream = std::make_shared<const detail::RoundedStream<>>(stream, rounded.unit);
  return streams;
}

namespace detail {

template <class Continuous>
inline constexpr bool can_sample<Rounded<Continuous>> = can_sample<Continuous>;

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
