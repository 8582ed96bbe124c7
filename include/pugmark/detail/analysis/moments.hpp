#pragma once

#include <pugmark/detail/emission/quadrature.hpp>
#include <pugmark/detail/emission/stream.hpp>

#include <cmath>
#include <functional>

namespace pugmark::detail {

/// What a check looks at in place of a stream's value, such as its log. A result that is not
/// finite counts as missing.
using Transform = std::function<double(double)>;

/// Maps the real line onto a support, on which scale the built-in densities are smooth.
inline Link link_onto(Support support) {
  if (support == Support::real) return Link::identity;
  if (support == Support::angle) return Link::angle;
  return support == Support::proportion || support == Support::unit_interval ? Link::logit
                                                                             : Link::log;
}

/// On that scale, where a state's CDF reaches a probability.
inline double place_of(const Stream& stream, const double* state, double probability) {
  const Link link = link_onto(stream.about.support);
  const double limit =
      link == Link::identity ? 1e100 : (stream.about.discrete() || link == Link::logit ? 36 : 700);
  std::array ends{-limit, limit};
  for (int halving = 0; halving < 400; ++halving) {
    const double middle = (ends[0] + ends[1]) / 2;
    ends[stream.cdf(from_link_scale(link, middle), state) < probability ? 0 : 1] = middle;
  }
  return ends[1];
}

/// On that scale, the range outside which a state has next to no probability.
inline std::array<double, 2> bulk(const Stream& stream, const double* state) {
  const Support support = stream.about.support;
  if (support == Support::angle) return {stream.mean(state) - pi, stream.mean(state) + pi};
  const double at_zero = is_point_mass(support, 0) ? stream.cdf(0, state) : 0;
  return {place_of(stream, state, at_zero + 1e-15), place_of(stream, state, 1 - 1e-15)};
}

/// Calls `visit(value, width)` over such a range. The real line is drawn in by sinh beyond the
/// quartiles, so that heavy tails leave the peak its share of the nodes.
template <class Visit>
void each_node(const Stream& stream, const double* state, std::array<double, 2> range, int pieces,
               Visit visit) {
  const Link link = link_onto(stream.about.support);
  const bool real = link == Link::identity;
  const double centre = real ? place_of(stream, state, 0.5) : 0;
  const double width = real ? place_of(stream, state, 0.75) - centre : 1;
  for (double& end : range) end = real ? std::asinh((end - centre) / width) : end;
  const double length = (range[1] - range[0]) / pieces;
  for (int piece = 0; piece < pieces; ++piece) {
    for (int node = 0; node < 30; ++node) {
      const auto [place, weight] = gauss_node<30>(node);
      const double u = range[0] + length * (piece + place);
      const double y = real ? centre + width * std::sinh(u) : from_link_scale(link, u);
      visit(y, length * weight * (real ? width * std::cosh(u) : link_slope(link, y)));
    }
  }
}

/// In one state: the probability that the transform is finite, and the expectations there of it and
/// of its square. From the family's moments if they serve, and otherwise by quadrature.
inline Vector partial_moments(const Stream& stream, const double* state, const Transform& transform,
                              int pieces = 200) {
  if (!transform && stream.about.has_variance) {
    return Vector{{1, stream.mean(state), stream.variance(state) + square(stream.mean(state))}};
  }
  Vector moments = Vector::Zero(3);
  const auto add = [&](double y, double width) {
    const double value = transform ? transform(y) : y;
    const double mass = width * std::exp(stream.log_density(y, state));
    if (std::isfinite(value) && std::isfinite(mass)) {
      moments[0] += mass;
      moments[1] += mass * value;
      moments[2] += mass * value * value;
    }
  };
  const Support support = stream.about.support;
  const auto [low, high] = detail::bulk(stream, state);
  const Link link = detail::link_onto(support);
  if (stream.about.discrete()) {
    // Every value, or of very many, evenly spaced ones that stand for those between them.
    const double unit = stream.about.unit > 0 ? stream.about.unit : 1;
    const double first = std::floor(from_link_scale(link, low) / unit);
    const double count = std::ceil(from_link_scale(link, high) / unit) - first;
    const double stride = std::max(std::ceil(count / 1e6), 1.0);
    if (first > 0 && support != Support::real) add(0, 1);
    for (int k = 0; k * stride <= count; ++k) add((first + k * stride) * unit, stride);
    return moments;
  }
  for (const double end : {0.0, 1.0}) {
    if (is_point_mass(support, end)) add(end, 1);
  }
  detail::each_node(stream, state, {low, high}, pieces, add);
  return moments;
}

}  // namespace pugmark::detail
