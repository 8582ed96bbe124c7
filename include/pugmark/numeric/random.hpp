#pragma once

#include <pugmark/numeric/matrix.hpp>

#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>

namespace pugmark::inline PUGMARK_ISA {

/// A seeded stream of random numbers that is the same under every standard library. Work that
/// runs in parallel takes one stream per item, so that its results do not depend on the threads.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : engine_(derive(seed, stream)) {}

  /// The seed of one of the independent streams under `seed`.
  static std::uint64_t derive(std::uint64_t seed, std::uint64_t stream) {
    return scramble(scramble(seed) + stream);
  }

  /// Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  int below(Index count) { return static_cast<int>(uniform() * static_cast<double>(count)); }
  double exponential() { return -std::log(uniform()); }
  double normal() { return draw(boost::random::normal_distribution<>{}); }
  double gamma(double shape) { return draw(boost::random::gamma_distribution<>{shape}); }

  /// A draw from any Boost.Random distribution.
  template <class Distribution>
  auto draw(Distribution distribution) -> typename Distribution::result_type {
    return distribution(engine_);
  }

  /// An index with probability proportional to its weight.
  int choose(const Vector& weights) {
    double remaining =
        uniform() * std::accumulate(weights.data(), weights.data() + weights.size(), 0.0);
    int chosen = 0;
    for (int i = 0; i < weights.size() && remaining > 0; ++i) {
      if (weights[i] > 0) chosen = i;
      remaining -= weights[i];
    }
    return chosen;
  }

 private:
  /// The SplitMix64 finaliser (Steele, Lea and Flood 2014).
  static std::uint64_t scramble(std::uint64_t x) {
    x += 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31U);
  }

  std::mt19937_64 engine_;
};

}  // namespace pugmark::inline PUGMARK_ISA
