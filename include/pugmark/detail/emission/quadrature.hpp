#pragma once

#include <pugmark/numeric/instruction_set.hpp>

#include <boost/math/quadrature/gauss.hpp>

#include <array>

namespace pugmark::detail {

/// The place in (0, 1) and the weight of a node of Gauss's rule, from the lowest. Boost tabulates
/// the rule of 30 nodes, but not that of 5.
template <int Count>
  requires(Count == 5 || Count == 30)
std::array<double, 2> gauss_node(int node) {
  using Thirty = boost::math::quadrature::gauss<double, 30>;
  constexpr std::array<std::array<double, 2>, 3> five{{{0, 128.0 / 225},
                                                       {0.5384693101056831, 0.47862867049936647},
                                                       {0.906179845938664, 0.23692688505618908}}};
  const int k = node < Count / 2 ? (Count - 1) / 2 - node : node - Count / 2;
  const auto [place, weight] =
      Count == 5 ? five[k] : std::array{Thirty::abscissa()[k], Thirty::weights()[k]};
  return {(1 + (node < Count / 2 ? -place : place)) / 2, weight / 2};
}

}  // namespace pugmark::detail
