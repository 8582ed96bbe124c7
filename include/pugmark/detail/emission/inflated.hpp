#pragma once

#include <pugmark/detail/emission/differentiated.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace pugmark::detail {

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

/// A family with a point mass at `End` of its support, 0 or 1, as one more parameter.
template <Family Rest, int End, Support Whole>
class Inflated {
  using Inner = WithKernel<Rest>;
  static constexpr std::size_t size = Rest::parameters.size();
  static constexpr std::size_t feature_count = std::tuple_size_v<FeaturesOf<Inner>>;
  static constexpr std::size_t coefficient_count = std::tuple_size_v<CoefficientsOf<Inner>>;
  static constexpr std::size_t statistic_count = std::tuple_size_v<StatisticsOf<Inner>>;
  using All = Values<size + 1>;
  using Features = Packs<feature_count + 1>;
  using Coefficients = Packs<coefficient_count + 2>;

 public:
  std::string column;

  static constexpr std::string_view name = Rest::name;
  static constexpr Support support = Whole;
  static constexpr auto parameters =
      append(Rest::parameters, Parameter{End == 0 ? "zero_mass" : "one_share", Link::logit});

  explicit Inflated(const Rest& family) : column(family.column), inner_(family) {}

  [[nodiscard]] auto features(double y) const {
    return append(inner_.features(y == End ? 0.5 : y), y == End ? 1.0 : 0.0);
  }
  [[nodiscard]] Coefficients coefficients(const Packs<size + 1>& p) const {
    return append(inner_.coefficients(own(p)), log1p(-p.back()), log(p.back()));
  }
  [[nodiscard]] Pack kernel(const Features& y, const Coefficients& state) const {
    const Pack rest = inner_.kernel(head<feature_count>(y), head<coefficient_count>(state));
    return y.back() > 0 ? state.back() : rest + state[coefficient_count];
  }
  [[nodiscard]] auto statistics(const Features& y, const Coefficients& state) const {
    auto rest = inner_.statistics(head<feature_count>(y), head<coefficient_count>(state));
    for (Pack& statistic : rest) statistic = y.back() > 0 ? Pack{} : statistic;
    return append(rest, 1 - y.back());
  }
  [[nodiscard]] Score<size + 1> score(const Packs<size + 1>& p,
                                      const Packs<statistic_count + 1>& means) const {
    Score<size + 1> result;
    const Pack share = means.back();
    const auto scaled = [&](Pack entry) { return share > 1e-290 ? share * entry : Pack{}; };
    const Score<size> rest = inner_.score(own(p), given_rest(means));
    for (std::size_t k = 0; k < size; ++k) {
      result.gradient[k] = scaled(rest.gradient[k]);
      for (std::size_t l = 0; l <= k; ++l)
        result.information[k][l] = scaled(rest.information[k][l]);
    }
    result.gradient[size] = 1 - share - p.back();
    result.information[size][size] = p.back() * (1 - p.back());
    return result;
  }
  [[nodiscard]] All maximise(const All& p, const Values<statistic_count + 1>& means) const
    requires HasMaximiser<Inner>
  {
    const auto rest = means.back() > 0 ? inner_.maximise(own(p), given_rest(means)) : own(p);
    return append(rest, std::clamp(1 - means.back(), 1e-15, 1 - 1e-15));
  }

  [[nodiscard]] double cdf(double y, const All& p) const
    requires HasCdf<Rest>
  {
    return (y >= End ? p.back() : 0) + (y > 0 ? (1 - p.back()) * inner_.cdf(y, own(p)) : 0);
  }
  double sample(Random& random, const All& p) const
    requires HasSampler<Rest>
  {
    return random.uniform() < p.back() ? End : inner_.sample(random, own(p));
  }
  [[nodiscard]] double mean(const All& p) const
    requires HasMean<Rest>
  {
    return p.back() * End + (1 - p.back()) * inner_.mean(own(p));
  }
  [[nodiscard]] double variance(const All& p) const
    requires HasMean<Rest> && HasVariance<Rest>
  {
    return (1 - p.back()) *
           (inner_.variance(own(p)) + p.back() * square(inner_.mean(own(p)) - End));
  }

 private:
  template <class T>
  static std::array<T, size> own(const std::array<T, size + 1>& p) {
    return head<size>(p);
  }
  template <class T>
  static auto given_rest(const std::array<T, statistic_count + 1>& means) {
    auto result = head<statistic_count>(means);
    for (T& mean : result) mean /= means.back();
    return result;
  }

  Inner inner_;
};

}  // namespace pugmark::detail
