#pragma once

#include <pugmark/detail/emission/differentiated.hpp>
#include <pugmark/detail/emission/stream.hpp>

#include <algorithm>
#include <utility>

namespace pugmark::detail {

/// The loops over rows and states, compiled for one family.
template <Family Given>
class FamilyStream final : public Stream {
  using F = WithKernel<Given>;
  static constexpr int parameter_count = F::parameters.size();
  static constexpr int feature_count = std::tuple_size_v<FeaturesOf<F>>;
  static constexpr int coefficient_count = std::tuple_size_v<CoefficientsOf<F>>;
  static constexpr int statistic_count = std::tuple_size_v<StatisticsOf<F>>;

 public:
  explicit FamilyStream(const Given& family) : Stream(describe(family)), family_(family) {}

  void write_features(const double* const* columns, Index rows, double* features,
                      Index stride) const override {
    const double* trials = about.trials_column.empty() ? nullptr : columns[1];
    for (Index row = 0; row < rows; ++row) {
      if (is_missing(columns[0][row])) continue;
      const auto own = given(trials, row).features(columns[0][row]);
      for (int k = 0; k < feature_count; ++k) features[row + k * stride] = own[k];
    }
  }

  [[gnu::flatten]] void coefficients(const Pack* parameters, Pack* result) const override {
    const auto own = family_.coefficients(first<parameter_count>(parameters));
#pragma GCC unroll 16
    for (int k = 0; k < coefficient_count; ++k) result[k] = own[k];
  }

  [[gnu::flatten]] void add_log_densities(const StreamBlock& given, Pack* table) const override {
    const StreamBlock block = given;
    for (int state = 0; state < block.states; ++state) {
      each_pack(block, state,
                [&](Index entry, auto observed, const auto& y, const auto& own, int /*parity*/) {
                  table[entry] += observed ? family_.kernel(y, own) : Pack{};
                });
    }
  }

  [[gnu::flatten]] void add_statistics(const StreamBlock& given, const Pack* weights,
                                       Pack* sums) const override {
    const StreamBlock block = given;
    for (int state = 0; state < block.states; ++state, sums += 1 + statistic_count) {
      // Two chains of additions, if there are registers for them.
      constexpr int chains = statistic_count < 4 ? 2 : 1;
      std::array<Packs<1 + statistic_count>, chains> partials{};
      each_pack(block, state,
                [&](Index entry, auto observed, const auto& y, const auto& own, int parity) {
                  auto& partial = partials[parity % chains];
                  const Pack weight = observed ? weights[entry] : Pack{};
                  const auto statistics = family_.statistics(y, own);
                  partial[0] += weight;
#pragma GCC unroll 16
                  for (int k = 0; k < statistic_count;
                       ++k) {  // without weight, a statistic may be infinite
                    partial[k + 1] += weight * (weight > 0 ? statistics[k] : Pack{});
                  }
                });
#pragma GCC unroll 16
      for (int k = 0; k <= statistic_count; ++k)
        sums[k] += chains > 1 ? partials.front()[k] + partials.back()[k] : partials.front()[k];
    }
  }

  void score(const Pack* parameters, const Pack* sums, Pack* result) const override {
    write_score(first<parameter_count>(parameters), sums[0], means(sums), result);
  }

  // The commonest effect is a continuous covariate on the first parameter. In loops that are
  // compiled for that, all that depends on the other parameters alone is worked out once.

  void add_run_densities(const StreamBlock& block, const Runs& runs, Pack* column) const override {
    is_common(block, runs) ? add_pack_densities(block, runs.parameters, column)
                           : Stream::add_run_densities(block, runs, column);
  }

  Pack score_runs(const StreamBlock& block, const Runs& runs, const Pack* weights, Pack* sums,
                  Pack* scores) const override {
    return is_common(block, runs) ? score_packs(block, runs.parameters, weights, scores)
                                  : Stream::score_runs(block, runs, weights, sums, scores);
  }

  void maximise(double* parameters, const double* sums) const override {
    if constexpr (HasMaximiser<F>) {
      if (sums[0] > least_weight)
        std::ranges::copy(family_.maximise(values(parameters), means(sums)), parameters);
    }
  }

  void draw([[maybe_unused]] Random& random, const double* parameters, double* y) const override {
    if constexpr (HasSampler<F>) {
      *y = given(parameters, parameter_count).sample(random, values(parameters));
    } else {
      throw lacks("sample");
    }
  }
  [[nodiscard]] double log_density(double y, const double* parameters) const override {
    Packs<coefficient_count> own;
    coefficients(spread(values(parameters)).data(), own.data());
    return family_.kernel(spread(given(parameters, parameter_count).features(y)), own)[0];
  }
  [[nodiscard]] double cdf(double y, const double* parameters) const override {
    if constexpr (HasCdf<F>) return given(parameters, parameter_count).cdf(y, values(parameters));
    return Stream::cdf(y, parameters);
  }
  [[nodiscard]] double mean(const double* parameters) const override {
    if constexpr (HasMean<F>) return given(parameters, parameter_count).mean(values(parameters));
    return Stream::mean(parameters);
  }
  [[nodiscard]] double variance(const double* parameters) const override {
    if constexpr (HasVariance<F>)
      return given(parameters, parameter_count).variance(values(parameters));
    return Stream::variance(parameters);
  }

 private:
  static Description describe(const Given& family) {
    Description description{.column = family.column,
                            .family = std::string{F::name},
                            .support = F::support,
                            .features = feature_count,
                            .coefficients = coefficient_count,
                            .statistics = 1 + statistic_count,
                            .has_maximiser = HasMaximiser<F>,
                            .has_variance = HasMean<F> && HasVariance<F>,
                            .costly = F::support == Support::count && !HasMaximiser<F>};
    for (const auto& [name, link] : F::parameters)
      description.parameters.push_back({family.column, std::string{name}, link});
    if constexpr (HasTrials<F>) {
      description.trials = family.trials;
      description.trials_column = family.trials_column;
    }
    return description;
  }

  void write_score(const Packs<parameter_count>& parameters, Pack weight,
                   const Packs<statistic_count>& mean_statistics, Pack* result) const {
    const auto own = family_.score(parameters, mean_statistics);
    const auto total = [&](Pack mean) { return weight > least_weight ? weight * mean : Pack{}; };
#pragma GCC unroll 8
    for (int k = 0; k < parameter_count; ++k) {
      result[k] = total(own.gradient[k]);
#pragma GCC unroll 8
      for (int l = 0; l <= k; ++l)
        result[parameter_count + triangle(k, l)] = total(own.information[k][l]);
    }
  }

  static bool is_common(const StreamBlock& block, const Runs& runs) {
    return runs.only_first_varies && std::ssize(runs.packs) == block.packs();
  }

  /// Calls `body(pack, features, parameters)`, of which only the first differs from pack to pack.
  template <class Body>
  static void each_varying_pack(const StreamBlock block, const Pack* parameters, Body body) {
    auto own = first<parameter_count>(parameters);
    for (Index pack = 0, packs = block.packs(); pack < packs; ++pack) {
      Packs<feature_count> y;
#pragma GCC unroll 16
      for (int k = 0; k < feature_count; ++k) y[k] = block.feature(k, pack);
      own[0] = parameters[pack * parameter_count];
      body(pack, y, own);
    }
  }

  [[gnu::flatten]] void add_pack_densities(const StreamBlock& block, const Pack* parameters,
                                           Pack* column) const {
    each_varying_pack(block, parameters, [&](Index pack, const auto& y, const auto& own) {
      const Pack density = family_.kernel(y, family_.coefficients(own));
      column[pack] += y[0] >= -infinity ? density : Pack{};
    });
  }

  [[gnu::flatten]] Pack score_packs(const StreamBlock& block, const Pack* parameters,
                                    const Pack* weights, Pack* scores) const {
    Pack total{};
    each_varying_pack(block, parameters, [&](Index pack, const auto& y, const auto& own) {
      const Pack weight = y[0] >= -infinity ? weights[pack] : Pack{};
      write_score(own, weight, family_.statistics(y, family_.coefficients(own)),
                  scores + pack * (parameter_count + triangle(parameter_count)));
      total += weight;
    });
    return total;
  }

  /// The family, with `numbers[place]` trials if they differ from row to row.
  [[nodiscard]] decltype(auto) given(const double* numbers, Index place) const {
    if constexpr (HasTrials<F>) {
      return family_.with_trials(about.trials_column.empty() ? about.trials : numbers[place]);
    } else {
      return (family_);
    }
  }

  template <class Body>
  static void each_pack(const StreamBlock& block, int state, Body body) {
    const auto own =
        first<coefficient_count>(block.coefficients + Index{state} * coefficient_count);
    const Index packs = block.packs();
    const auto visit = [&](Lanes lanes, Index pack, int parity) {
      Packs<feature_count> y;
#pragma GCC unroll 16
      for (int k = 0; k < feature_count; ++k)
        y[k] = lanes.read(block.features + k * block.stride, pack);
      body(pack * block.states + state, y[0] >= -infinity, y, own, parity);  // false for NaN
    };
    const auto run = [&](Lanes lanes) {
      for (Index pack = 0; pack < packs; pack += 2) {
        visit(lanes, pack, 0);
        if (pack + 1 < packs) visit(lanes, pack + 1, 1);
      }
    };
    block.lanes.many() ? run(Lanes::many_sets()) : run(Lanes::one_set());  // no branch in the loop
  }

  /// Element by element: std::copy moves a Pack in halves, which its next use must wait for.
  template <std::size_t Size, class T>
  static std::array<T, Size> first(const T* numbers) {
    return [=]<std::size_t... K>(std::index_sequence<K...>) {
      return std::array<T, Size>{numbers[K]...};
    }(std::make_index_sequence<Size>{});
  }
  static ValuesOf<F> values(const double* parameters) { return first<parameter_count>(parameters); }
  template <class T>
  static std::array<T, statistic_count> means(const T* sums) {
    auto result = first<statistic_count>(sums + 1);
    const T inverse = 1 / sums[0];
    for (T& mean : result) mean *= inverse;
    return result;
  }
  template <std::size_t Size>
  static Packs<Size> spread(const Values<Size>& numbers) {
    Packs<Size> result;
    for (std::size_t k = 0; k < Size; ++k) result[k] = broadcast(numbers[k]);
    return result;
  }

  F family_;
};

}  // namespace pugmark::detail
