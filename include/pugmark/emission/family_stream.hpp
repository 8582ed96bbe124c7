#pragma once

#include <pugmark/emission/differentiated.hpp>
#include <pugmark/emission/stream.hpp>

#include <algorithm>
#include <span>

namespace pugmark {

/// The loops over rows and states, compiled for one family.
template <Family Given>
class FamilyStream final : public Stream {
  using F = WithKernel<Given>;
  static constexpr int feature_count = std::tuple_size_v<FeaturesOf<F>>;
  static constexpr int coefficient_count = std::tuple_size_v<CoefficientsOf<F>>;
  static constexpr int statistic_count = std::tuple_size_v<StatisticsOf<F>>;

 public:
  explicit FamilyStream(const Given& family)
      : Stream({.column = family.column,
                .family = std::string{F::name},
                .support = F::support,
                .parameters = {F::parameters.begin(), F::parameters.end()},
                .coefficients = coefficient_count,
                .statistics = 1 + statistic_count,
                .has_maximiser = HasMaximiser<F>,
                .has_variance = HasMean<F> && HasVariance<F>}),
        family_(family) {}

  [[nodiscard]] Matrix features(std::span<const double> values) const override {
    Matrix result = Matrix::Constant(std::ssize(values) + pack_width, feature_count, missing);
    for (Index row = 0; row < std::ssize(values); ++row) {
      if (is_missing(values[row])) continue;
      const auto features = family_.features(values[row]);
      for (int k = 0; k < feature_count; ++k) result(row, k) = features[k];
    }
    return result;
  }

  void coefficients(const double* parameters, double* result) const override {
    std::ranges::copy(family_.coefficients(values(parameters)), result);
  }

  [[gnu::flatten]] void add_log_densities(const StreamBlock& given, Pack* table) const override {
    const StreamBlock block = given;
    for (int state = 0; state < block.states; ++state) {
      each_pack(block, state, [&](Index entry, auto observed, const auto& y, const auto& own) {
        table[entry] = observed ? table[entry] + family_.kernel(y, own) : table[entry];
      });
    }
  }

  [[gnu::flatten]] void add_statistics(const StreamBlock& given, const Pack* weights,
                                       Pack* sums) const override {
    const StreamBlock block = given;
    for (int state = 0; state < block.states; ++state, sums += 1 + statistic_count) {
      Packs<1 + statistic_count> partial{};
      each_pack(block, state, [&](Index entry, auto observed, const auto& y, const auto& own) {
        const Pack weight = observed ? weights[entry] : Pack{};
        const auto statistics = family_.statistics(y, own);
        partial[0] += weight;
#pragma GCC unroll 16
        for (int k = 0; k < statistic_count; ++k) {  // without weight, a statistic may be infinite
          partial[k + 1] += weight * (weight > 0 ? statistics[k] : Pack{});
        }
      });
      for (int k = 0; k <= statistic_count; ++k) sums[k] += partial[k];
    }
  }

  void add_score(const double* parameters, const double* sums, double* gradient,
                 Matrix& information) const override {
    if (!(sums[0] > 0)) return;
    const auto score = family_.score(values(parameters), means(sums));
    for (int k = 0; k < size(); ++k) {
      gradient[k] += sums[0] * score.gradient[k];
      for (int l = 0; l <= k; ++l) information(k, l) += sums[0] * score.information[k][l];
    }
  }

  void maximise(double* parameters, const double* sums) const override {
    if constexpr (HasMaximiser<F>) {
      if (sums[0] > 0)
        std::ranges::copy(family_.maximise(values(parameters), means(sums)), parameters);
    }
  }

  [[nodiscard]] double log_density(double y, const double* parameters) const override {
    return family_.kernel(spread(family_.features(y)),
                          spread(family_.coefficients(values(parameters))))[0];
  }
  [[nodiscard]] double cdf([[maybe_unused]] double y, const double* parameters) const override {
    if constexpr (HasCdf<F>) return family_.cdf(y, values(parameters));
    throw lacks("cdf");
  }
  double sample([[maybe_unused]] Random& random, const double* parameters) const override {
    if constexpr (HasSampler<F>) return family_.sample(random, values(parameters));
    throw lacks("sample");
  }
  [[nodiscard]] double mean(const double* parameters) const override {
    if constexpr (HasMean<F>) return family_.mean(values(parameters));
    return parameters[0];
  }
  [[nodiscard]] double variance(const double* parameters) const override {
    if constexpr (HasVariance<F>) return family_.variance(values(parameters));
    throw lacks("variance");
  }

 private:
  template <class Body>
  static void each_pack(const StreamBlock& block, int state, Body body) {
    Packs<coefficient_count> own;
    std::copy_n(block.coefficients + Index{state} * coefficient_count, coefficient_count,
                own.begin());
    const double* first = block.features->data() + block.rows.first;
    const Index stride = block.features->rows();
    const Index packs = block.lanes.packs(block.rows.size);
    const auto run = [&](Lanes lanes) {
#pragma GCC unroll 2
      for (Index pack = 0; pack < packs; ++pack) {
        Packs<feature_count> y;
#pragma GCC unroll 16
        for (int k = 0; k < feature_count; ++k) y[k] = lanes.read(first + k * stride, pack);
        body(pack * block.states + state, y[0] >= -infinity, y, own);  // false for NaN
      }
    };
    block.lanes.many() ? run(Lanes::many_sets()) : run(Lanes::one_set());  // no branch in the loop
  }

  static ValuesOf<F> values(const double* parameters) {
    ValuesOf<F> result;
    std::copy_n(parameters, result.size(), result.begin());
    return result;
  }
  static StatisticsOf<F> means(const double* sums) {
    StatisticsOf<F> result;
    for (int k = 0; k < statistic_count; ++k) result[k] = sums[k + 1] / sums[0];
    return result;
  }
  template <std::size_t Size>
  static Packs<Size> spread(const Values<Size>& numbers) {
    Packs<Size> result;
    for (std::size_t k = 0; k < Size; ++k) result[k] = broadcast(numbers[k]);
    return result;
  }
  [[nodiscard]] InputError lacks(std::string_view ability) const {
    return InputError("stream '", about.column, "': the ", about.family, " family has no `",
                      ability, "`, which this needs");
  }

  F family_;
};

}  // namespace pugmark
