#pragma once

#include <pugmark/emission/family.hpp>

#include <type_traits>

namespace pugmark::detail {

/// Gives a kernel to a family that has only a log density. The statistics are the exact gradient
/// and its outer product, whose mean estimates the information.
template <class F>
struct Differentiated : F {
  static constexpr std::size_t size = F::parameters.size();
  static constexpr std::size_t statistic_count = size + size * (size + 1) / 2;

  explicit Differentiated(const F& family) : F(family) {}

  static Values<1> features(double y) { return {y}; }

  static Packs<2 * size> coefficients(const Packs<size>& values) {
    Packs<2 * size> result{};
    for (std::size_t k = 0; k < size; ++k) {
      result[k] = values[k];
      result[size + k] = link_slope(F::parameters[k].link, values[k]);
    }
    return result;
  }

  [[nodiscard]] Pack kernel(const Packs<1>& y, const Packs<2 * size>& state) const {
    std::array<Dual<0>, size> values;
    for (std::size_t k = 0; k < size; ++k) values[k].value = state[k];
    return F::log_density(Dual<0>{y[0]}, values).value;
  }

  [[nodiscard]] Packs<statistic_count> statistics(const Packs<1>& y,
                                                  const Packs<2 * size>& state) const {
    std::array<Dual<size>, size> values;
    for (std::size_t k = 0; k < size; ++k) {
      values[k].value = state[k];
      values[k].slope[k] = state[size + k];
    }
    const auto slope = F::log_density(Dual<size>{y[0]}, values).slope;
    Packs<statistic_count> result;
    for (std::size_t k = 0, next = size; k < size; ++k) {
      result[k] = slope[k];
      for (std::size_t l = 0; l <= k; ++l) result[next++] = slope[k] * slope[l];
    }
    return result;
  }

  static Score<size> score(const Packs<size>& /*values*/, const Packs<statistic_count>& means) {
    Score<size> result;
    for (std::size_t k = 0, next = size; k < size; ++k) {
      result.gradient[k] = means[k];
      for (std::size_t l = 0; l <= k; ++l) result.information[k][l] = means[next++];
    }
    return result;
  }
};

template <class F>
using WithKernel = std::conditional_t<HasKernel<F>, F, Differentiated<F>>;

}  // namespace pugmark::detail
