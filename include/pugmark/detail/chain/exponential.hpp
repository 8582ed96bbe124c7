#pragma once

#include <pugmark/detail/simd/float_pack.hpp>
#include <pugmark/numeric/pack_functions.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace pugmark::detail {

/// The exponentials of many generators at once, one in each element of a few packs. A generator
/// plus its fastest rate has no negative entry (uniformisation), so nothing cancels in its series,
/// and small probabilities keep their digits. Large rates are halved first, and the result squared.
template <class P, int Packs>
class GeneratorExponential {
 public:
  using Batch = std::array<P, Packs>;
  using Square = std::vector<Batch>;  ///< row by row

  explicit GeneratorExponential(Index states)
      : jumps(states * states),
        probabilities(jumps),
        slopes(jumps),
        n_(states),
        shifted_(jumps),
        direction_(jumps),
        next_(jumps) {}

  Square jumps;  ///< each move's rate times the wait; the diagonal is not read
  Square probabilities;
  Square slopes;

  void evaluate() { run<false>(); }

  /// Also replaces `slopes`, a direction in which the generator moves, by how the probabilities do.
  void differentiate() { run<true>(); }

 private:
  using Number = ElementOf<P>;

  // Exact to rounding for rates up to a quarter.
  static constexpr int degree = single_precision<P> ? 6 : 11;

  template <class Body>
  [[gnu::always_inline]] static void each(Body body) {
#pragma GCC unroll 4
    for (int q = 0; q < Packs; ++q) body(q);
  }

  template <bool Slopes>
  [[gnu::flatten]] void run() {
    const int squarings = shift_and_halve();
    for (Index k = 0; k < n_ * n_; ++k) {
      each([&](int q) {
        probabilities[k][q] =
            shifted_[k][q] * (Number{1} / degree) + Number(k % (n_ + 1) == 0 ? 1 : 0);
        if constexpr (Slopes) direction_[k][q] = slopes[k][q] * scale_[q];
        if constexpr (Slopes) slopes[k][q] = direction_[k][q] * (Number{1} / degree);
      });
    }
    for (int term = degree - 1; term > 0; --term) {
      const auto shrink = [share = 1 / static_cast<Number>(term)](P product, P /*old*/, int /*q*/) {
        return product * share;
      };
      if constexpr (Slopes) multiply<true>(slopes, shifted_, slopes, direction_, shrink);
      multiply<false>(probabilities, shifted_, probabilities, shifted_, shrink);
      for (Index j = 0; j < n_; ++j) each([&](int q) { probabilities[j * (n_ + 1)][q] += 1; });
    }
    normalise<Slopes>();
    for (int done = 0; done < squarings; ++done) {
      const auto if_due = [&](P product, P old, int q) {
        return halvings_[q] > static_cast<Number>(done) ? product : old;
      };
      if constexpr (Slopes) multiply<true>(slopes, probabilities, slopes, slopes, if_due);
      multiply<false>(probabilities, probabilities, probabilities, probabilities, if_due);
    }
    if (squarings > 0) normalise<false>();
  }

  /// Returns the most halvings that any element needs.
  int shift_and_halve() {
    Batch fastest{};
    for (Index i = 0; i < n_; ++i) {
      Batch leaving{};
      for (Index j = 0; j < n_; ++j) {
        if (j != i) each([&](int q) { leaving[q] += jumps[i * n_ + j][q]; });
      }
      each([&](int q) {
        jumps[i * (n_ + 1)][q] = -leaving[q];
        fastest[q] = larger(fastest[q], leaving[q]);
      });
    }
    P most{};
    each([&](int q) {
      const P reach = 8 * larger(fastest[q], broadcast<P>(0.125));
      halvings_[q] = binary_exponent(reach);
      scale_[q] = normalising_power(reach);
      most = larger(most, halvings_[q]);
    });
    for (Index k = 0; k < n_ * n_; ++k) {
      each([&](int q) {
        shifted_[k][q] = (k % (n_ + 1) == 0 ? jumps[k][q] + fastest[q] : jumps[k][q]) * scale_[q];
      });
    }
    Number count = 0;
    for (int lane = 0; lane < width_of<P>; ++lane) count = std::max(count, most[lane]);
    return static_cast<int>(std::min<Number>(count, 64));
  }

  /// Sets `target` from a b, to which Both adds c times the probabilities.
  template <bool Both, class Finish>
  void multiply(Square& target, const Square& a, const Square& b, const Square& c, Finish finish) {
    for (Index i = 0; i < n_; ++i) {
      for (Index j = 0; j < n_; ++j) {
        Batch total{};
        for (Index k = 0; k < n_; ++k) {
          each([&](int q) {
            total[q] += a[i * n_ + k][q] * b[k * n_ + j][q];
            if constexpr (Both) total[q] += c[i * n_ + k][q] * probabilities[k * n_ + j][q];
          });
        }
        each([&](int q) { next_[i * n_ + j][q] = finish(total[q], target[i * n_ + j][q], q); });
      }
    }
    target.swap(next_);
  }

  /// Each row of the series sums to the exponential of the shift, which this takes out again.
  template <bool Slopes>
  void normalise() {
    for (Index i = 0; i < n_; ++i) {
      Batch factor{};
      for (Index j = 0; j < n_; ++j)
        each([&](int q) { factor[q] += probabilities[i * n_ + j][q]; });
      each([&](int q) { factor[q] = 1 / factor[q]; });
      for (Index k = i * n_; k < (i + 1) * n_; ++k) {
        each([&](int q) {
          probabilities[k][q] *= factor[q];
          if constexpr (Slopes) slopes[k][q] *= factor[q];
        });
      }
    }
  }

  Index n_;
  Square shifted_;
  Square direction_;
  Square next_;
  Batch halvings_{};
  Batch scale_{};
};

}  // namespace pugmark::detail
