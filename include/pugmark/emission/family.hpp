#pragma once

#include <pugmark/detail/simd/dual.hpp>
#include <pugmark/emission/parameter.hpp>
#include <pugmark/emission/support.hpp>
#include <pugmark/numeric/pack.hpp>
#include <pugmark/numeric/random.hpp>

#include <array>
#include <concepts>
#include <string>
#include <string_view>

// What an emission family provides. docs/policies.md shows how to write one.

namespace pugmark::inline PUGMARK_ISA {

template <std::size_t Size>
using Values = std::array<double, Size>;
template <std::size_t Size>
using Packs = std::array<Pack, Size>;

/// The mean gradient of the log density on the link scale, and the information per observation.
template <std::size_t Size>
struct Score {
  Packs<Size> gradient{};
  std::array<Packs<Size>, Size> information{};  ///< only the lower triangle is read
};

namespace detail {

template <class F>
concept DescribedFamily = requires(const F& family) {
  { family.column } -> std::convertible_to<std::string>;
  { F::name } -> std::convertible_to<std::string_view>;
  { F::support } -> std::convertible_to<Support>;
  { F::parameters[0] } -> std::convertible_to<Parameter>;
};

}  // namespace detail

/// One state's parameters.
template <class F>
using ValuesOf = Values<F::parameters.size()>;

namespace detail {

/// The short way: a log density over any number type, which the library differentiates.
template <class F>
concept HasLogDensity = requires(const F& family, Dual<0> y) {
  family.log_density(y, std::array<Dual<0>, F::parameters.size()>{});
};

template <class F>
using FeaturesOf = decltype(std::declval<const F&>().features(0.0));
template <class Array>
using PacksOf = Packs<std::tuple_size_v<Array>>;
template <class F>
using CoefficientsOf = decltype(std::declval<const F&>().coefficients(PacksOf<ValuesOf<F>>{}));
template <class F>
using StatisticsOf = Values<std::tuple_size_v<decltype(std::declval<const F&>().statistics(
    PacksOf<FeaturesOf<F>>{}, PacksOf<CoefficientsOf<F>>{}))>>;

/// The fast way, which splits the work by how often it is done: `features` once per observation,
/// `coefficients` once per state and pass, `kernel` (the log density) and `statistics` for every
/// row and state, and `score` once from the statistics' weighted means. A parameter that depends on
/// covariates has its coefficients and score taken in every row.
template <class F>
concept HasKernel =
    requires(const F& family, PacksOf<FeaturesOf<F>> features,
             PacksOf<CoefficientsOf<F>> coefficients, PacksOf<StatisticsOf<F>> means) {
      { family.kernel(features, coefficients) } -> std::same_as<Pack>;
      { family.score(PacksOf<ValuesOf<F>>{}, means) } -> std::same_as<Score<F::parameters.size()>>;
    };

}  // namespace detail

template <class F>
concept Family = detail::DescribedFamily<F> && (detail::HasLogDensity<F> || detail::HasKernel<F>);

namespace detail {

/// Optional: the weighted maximum-likelihood parameters in closed form.
template <class F>
concept HasMaximiser = requires(const F& family, ValuesOf<F> values, StatisticsOf<F> means) {
  { family.maximise(values, means) } -> std::same_as<ValuesOf<F>>;
};

/// Optional: needed for residuals. Angles integrate from -pi.
template <class F>
concept HasCdf = requires(const F& family, ValuesOf<F> values) {
  { family.cdf(0.0, values) } -> std::convertible_to<double>;
};

/// Optional: needed for simulation.
template <class F>
concept HasSampler = requires(const F& family, Random& random, ValuesOf<F> values) {
  { family.sample(random, values) } -> std::convertible_to<double>;
};

/// Optional: orders the states, which otherwise go by the first parameter.
template <class F>
concept HasMean = requires(const F& family, ValuesOf<F> values) {
  { family.mean(values) } -> std::convertible_to<double>;
};

/// Optional: needed for exact autocorrelations.
template <class F>
concept HasVariance = requires(const F& family, ValuesOf<F> values) {
  { family.variance(values) } -> std::convertible_to<double>;
};

/// The binomial's: a number of trials, which may differ from row to row.
template <class F>
concept HasTrials = requires(const F& family) { family.with_trials(1.0); };

/// Turns a failed concept into one line that names what is missing.
template <class F>
constexpr bool check_family() {
  static_assert(requires(F family) { family.column; }, "an emission family needs a `column`");
  static_assert(requires { F::name; }, "an emission family needs a static `name`");
  static_assert(requires { F::support; }, "an emission family needs a static `support`");
  static_assert(requires { F::parameters; }, "an emission family needs static `parameters`");
  if constexpr (DescribedFamily<F>) {
    static_assert(Family<F>, "an emission family needs a template `log_density(y, parameters)`");
  }
  return Family<F>;
}

}  // namespace detail

}  // namespace pugmark::inline PUGMARK_ISA
