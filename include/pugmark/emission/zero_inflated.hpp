#pragma once

#include <pugmark/emission/differentiated.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace pugmark {

namespace detail {

template <std::size_t Size, class T, std::size_t Full>
std::array<T, Size> head(const std::array<T, Full>& values) {
  std::array<T, Size> result;
  for (std::size_t k = 0; k < Size; ++k) result[k] = values[k];
  return result;
}

template <class T, std::size_t Size, class... More>
constexpr auto append(const std::array<T, Size>& values, More... more) {
  return [&]<std::size_t... K>(std::index_sequence<K...>) {
    return std::array<T, Size + sizeof...(More)>{values[K]..., more...};
  }(std::make_index_sequence<Size>{});
}

}  // namespace detail

/// A positive family with a point mass at zero, as one more parameter: `zero_mass`.
template <Family Positive>
class ZeroInflated {
  static_assert(Positive::support == Support::positive, "ZeroInflated wraps a positive family");
  using Inner = WithKernel<Positive>;
  static constexpr std::size_t size = Positive::parameters.size();
  static constexpr std::size_t feature_count = std::tuple_size_v<FeaturesOf<Inner>>;
  static constexpr std::size_t coefficient_count = std::tuple_size_v<CoefficientsOf<Inner>>;
  static constexpr std::size_t statistic_count = std::tuple_size_v<StatisticsOf<Inner>>;
  using All = Values<size + 1>;
  using Features = Packs<feature_count + 1>;
  using Coefficients = Packs<coefficient_count + 2>;
  using Means = Values<statistic_count + 1>;

 public:
  std::string column;

  static constexpr std::string_view name = Positive::name;
  static constexpr Support support = Support::positive_or_zero;
  static constexpr auto parameters =
      detail::append(Positive::parameters, Parameter{"zero_mass", Link::logit});

  explicit ZeroInflated(const Positive& family) : column(family.column), inner_(family) {}

  [[nodiscard]] auto features(double y) const {
    return detail::append(inner_.features(y == 0 ? 1 : y), y == 0 ? 1.0 : 0.0);
  }
  [[nodiscard]] auto coefficients(const All& p) const {
    return detail::append(inner_.coefficients(own(p)), std::log1p(-p.back()), std::log(p.back()));
  }
  [[nodiscard]] Pack kernel(const Features& y, const Coefficients& state) const {
    const Pack positive =
        inner_.kernel(detail::head<feature_count>(y), detail::head<coefficient_count>(state));
    return y.back() > 0 ? state.back() : positive + state[coefficient_count];
  }
  [[nodiscard]] auto statistics(const Features& y, const Coefficients& state) const {
    auto positive =
        inner_.statistics(detail::head<feature_count>(y), detail::head<coefficient_count>(state));
    for (Pack& statistic : positive) statistic = y.back() > 0 ? Pack{} : statistic;
    return detail::append(positive, 1 - y.back());
  }
  [[nodiscard]] Score<size + 1> score(const All& p, const Means& means) const {
    Score<size + 1> result;
    const double share = means.back();
    if (share > 0) {
      const Score<size> positive = inner_.score(own(p), given_positive(means));
      for (std::size_t k = 0; k < size; ++k) {
        result.gradient[k] = share * positive.gradient[k];
        for (std::size_t l = 0; l <= k; ++l) {
          result.information[k][l] = share * positive.information[k][l];
        }
      }
    }
    result.gradient[size] = 1 - share - p.back();
    result.information[size][size] = p.back() * (1 - p.back());
    return result;
  }
  [[nodiscard]] All maximise(const All& p, const Means& means) const
    requires HasMaximiser<Inner>
  {
    const auto positive =
        means.back() > 0 ? inner_.maximise(own(p), given_positive(means)) : own(p);
    return detail::append(positive, std::clamp(1 - means.back(), 1e-15, 1 - 1e-15));
  }

  [[nodiscard]] double cdf(double y, const All& p) const
    requires HasCdf<Positive>
  {
    if (y <= 0) return y < 0 ? 0 : p.back();
    return p.back() + (1 - p.back()) * inner_.cdf(y, own(p));
  }
  double sample(Random& random, const All& p) const
    requires HasSampler<Positive>
  {
    return random.uniform() < p.back() ? 0 : inner_.sample(random, own(p));
  }
  [[nodiscard]] double mean(const All& p) const
    requires HasMean<Positive>
  {
    return (1 - p.back()) * inner_.mean(own(p));
  }
  [[nodiscard]] double variance(const All& p) const
    requires HasMean<Positive> && HasVariance<Positive>
  {
    return (1 - p.back()) * (inner_.variance(own(p)) + p.back() * square(inner_.mean(own(p))));
  }

 private:
  static Values<size> own(const All& p) { return detail::head<size>(p); }
  static Values<statistic_count> given_positive(const Means& means) {
    auto result = detail::head<statistic_count>(means);
    for (double& mean : result) mean /= means.back();
    return result;
  }

  Inner inner_;
};

}  // namespace pugmark
