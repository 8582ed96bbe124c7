#pragma once

#include <pugmark/numeric/pack.hpp>
#include <pugmark/numeric/special.hpp>

#include <array>
#include <cmath>

namespace pugmark::detail {

/// A Pack with its exact derivatives in `Size` directions. A density that is written over this
/// type is vectorised and differentiated at once.
template <int Size>
struct Dual {
  Pack value{};
  std::array<Pack, Size> slope{};

  Dual() = default;
  Dual(double constant) : value(broadcast(constant)) {}  // NOLINT(*-explicit-*): mixes with doubles
  explicit Dual(Pack constant) : value(constant) {}

  friend Dual operator+(const Dual& a, const Dual& b) {
    return combine(a.value + b.value, a, broadcast(1), b, broadcast(1));
  }
  friend Dual operator-(const Dual& a, const Dual& b) {
    return combine(a.value - b.value, a, broadcast(1), b, broadcast(-1));
  }
  friend Dual operator*(const Dual& a, const Dual& b) {
    return combine(a.value * b.value, a, b.value, b, a.value);
  }
  friend Dual operator/(const Dual& a, const Dual& b) {
    const Pack inverse = 1 / b.value;
    return combine(a.value * inverse, a, inverse, b, -a.value * inverse * inverse);
  }
  friend Dual operator-(const Dual& a) { return a.chain(-a.value, broadcast(-1)); }

  friend Dual exp(const Dual& a) {
    const Pack result = pugmark::exp(a.value);
    return a.chain(result, result);
  }
  friend Dual log(const Dual& a) { return a.chain(pugmark::log(a.value), 1 / a.value); }
  friend Dual pow(const Dual& a, const Dual& b) { return exp(b * log(a)); }
  friend Dual abs(const Dual& a) {
    const Pack sign = a.value < 0 ? broadcast(-1) : broadcast(1);
    return a.chain(a.value * sign, sign);
  }
  friend Dual sqrt(const Dual& a) {
    const Pack root = pugmark::sqrt(a.value);
    return a.chain(root, 0.5 / root);
  }
  friend Dual cos(const Dual& a) {
    const auto [cosine, sine] = unit_vector(a.value);
    return a.chain(cosine, -sine);
  }
  friend Dual sin(const Dual& a) {
    const auto [cosine, sine] = unit_vector(a.value);
    return a.chain(sine, cosine);
  }
  /// The argument must be positive.
  friend Dual lgamma(const Dual& a) { return a.chain(log_gamma(a.value), digamma(a.value)); }

 private:
  [[nodiscard]] Dual chain(Pack result, Pack derivative) const {
    Dual dual{result};
    // A constant stays constant where the derivative is infinite, as that of sqrt(0) is.
    for (int k = 0; k < Size; ++k) dual.slope[k] = slope[k] == 0 ? Pack{} : slope[k] * derivative;
    return dual;
  }
  static Dual combine(Pack result, const Dual& a, Pack by_a, const Dual& b, Pack by_b) {
    Dual dual{result};
    for (int k = 0; k < Size; ++k) dual.slope[k] = a.slope[k] * by_a + b.slope[k] * by_b;
    return dual;
  }
};

}  // namespace pugmark::detail
