#pragma once

#include <pugmark/emission/stream.hpp>

#include <boost/math/quadrature/gauss.hpp>

#include <cmath>
#include <functional>

namespace pugmark {

/// What a check looks at in place of a stream's value, such as its log. A result that is not
/// finite counts as missing.
using Transform = std::function<double(double)>;

namespace detail {

/// Maps the real line onto a support, on which scale the built-in densities are smooth.
inline Link link_onto(Support support) {
  if (support == Support::real) return Link::identity;
  return support == Support::proportion || support == Support::unit_interval ? Link::logit
                                                                             : Link::log;
}

/// On that scale, the range outside which a state has next to no probability.
inline std::array<double, 2> bulk(const Stream& stream, const double* state) {
  const Support support = stream.about.support;
  if (support == Support::angle) return {stream.mean(state) - pi, stream.mean(state) + pi};
  const Link link = link_onto(support);
  const double limit =
      link == Link::identity ? 1e100 : (stream.about.discrete() || link == Link::logit ? 36 : 700);
  const double at_zero = is_point_mass(support, 0) ? stream.cdf(0, state) : 0;
  const auto where = [&](double probability) {
    std::array ends{-limit, limit};
    for (int halving = 0; halving < 400; ++halving) {
      const double middle = (ends[0] + ends[1]) / 2;
      ends[stream.cdf(from_link_scale(link, middle), state) < probability ? 0 : 1] = middle;
    }
    return ends[1];
  };
  return {where(at_zero + 1e-15), where(1 - 1e-15)};
}

}  // namespace detail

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
  const Link link = support == Support::angle ? Link::angle : detail::link_onto(support);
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
  using Rule = boost::math::quadrature::gauss<double, 30>;

  const double half = (high - low) / (2 * pieces);
  for (int piece = 0; piece < pieces; ++piece) {
    for (std::size_t k = 0; k < 2 * Rule::abscissa().size(); ++k) {
      const double y = from_link_scale(
          link, low + half * (2 * piece + 1 + (k % 2 == 0 ? 1 : -1) * Rule::abscissa()[k / 2]));
      add(y, half * Rule::weights()[k / 2] * link_slope(link, y));
    }
  }
  return moments;
}

}  // namespace pugmark
