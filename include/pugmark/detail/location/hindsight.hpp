#pragma once

#include <pugmark/detail/location/gaussian.hpp>

// The filter that runs back in time, and what it says together with the one that runs forward.

namespace pugmark::inline PUGMARK_ISA::location_detail {

/// The lower Cholesky factor of a matrix that may be singular, with the reciprocals of its
/// diagonal.
struct Root {
  Square lower{};
  Four inverses{};

  explicit Root(const Square& matrix) {
    for_each(0, 4, [&](int k) {
      for_each(0, k + 1, [&](int l) {
        Pack rest = matrix[k][l];
        for_each(0, l, [&](int m) { rest -= lower[k][m] * lower[l][m]; });
        if (l == k) inverses[k] = rest > 1e-15 * abs(matrix[k][k]) ? 1 / sqrt(rest) : Pack{};
        lower[k][l] = rest * inverses[l];
      });
    });
  }
};

/// A belief times the likelihood of the later fixes, whose log is a Quadratic.
class Posterior {
 public:
  [[gnu::flatten]] Posterior(const Belief& belief, const Quadratic& later)
      : before_(belief.mean), slope_(later.slope_at(belief.mean)) {
    // With the variance L L', the posterior's is L (I + L' bend L)^-1 L'.
    const Square l = Root{belief.variance}.lower;
    Square bent{};
    Square middle{};
    for_each(0, 4, [&](int j) {
      for_each(j, 4, [&](int i) {
        for_each(j, 4, [&](int m) { bent[i][j] += later.bend[i][m] * l[m][j]; });
      });
      middle[j][j] = broadcast(1);
      for_each(j, 4, [&](int i) {
        for_each(i, 4, [&](int m) { middle[i][j] += l[m][i] * bent[m][j]; });
      });
    });
    const Root root{middle};
    shrinkage_ = root.inverses[0] * root.inverses[1] * (root.inverses[2] * root.inverses[3]);
    for_each(0, 4, [&](int j) {
      for_each(0, 4, [&](int i) {
        Pack rest = l[i][j];
        for_each(0, j, [&](int m) { rest -= factor_[i][m] * root.lower[j][m]; });
        factor_[i][j] = rest * root.inverses[j];
        pull_[j] += factor_[i][j] * slope_[i];
      });
    });
  }

  /// The state that is these standard normal deviates from the mean.
  [[nodiscard]] Four at(const Four& deviates = {}) const {
    Four moves = pull_;
    Four state = before_;
    for_each(0, 4, [&](int k) { moves[k] += deviates[k]; });
    for_each(0, 4, [&](int k) { state[k] += inner(factor_[k], moves); });
    return state;
  }

  /// A matrix whose product with its transpose is the variance.
  [[nodiscard]] const Square& factor() const { return factor_; }

  [[nodiscard]] Spread position_spread() const {
    return {inner(factor_[0], factor_[0]), inner(factor_[0], factor_[1]),
            inner(factor_[1], factor_[1])};
  }

  /// The log-likelihood of the later fixes under the belief, less that at a nearby state, where
  /// their slope is `there`.
  [[nodiscard]] Pack log_likelihood(const Four& nearby, const Four& there) const {
    Pack twice = inner(pull_, pull_);
    for_each(0, 4, [&](int k) { twice += (before_[k] - nearby[k]) * (there[k] + slope_[k]); });
    return 0.5 * twice + log(shrinkage_);
  }

 private:
  Four before_;
  Four slope_;
  Square factor_{};
  Four pull_{};
  Pack shrinkage_{};
};

/// The log-likelihood of the fixes after some time, as a function of the state then.
struct Hindsight : Quadratic {
  void observe(const Sighting& fix) {
    const Spread precision = fix.error.inverse();
    const Two pull = precision * fix.at;
    slope[0] += pull[0];
    slope[1] += pull[1];
    bend[0][0] += precision.xx;
    bend[1][0] = bend[0][1] += precision.xy;
    bend[1][1] += precision.yy;
  }

  [[gnu::flatten]] void move_back(const Motion& motion) {
    Belief noise;
    noise.move(motion);
    const Posterior posterior{noise, *this};
    slope = slope_at(posterior.at());
    Square lost{};
    for_each(0, 4, [&](int i) {
      for_each(0, 4, [&](int m) {
        for_each(0, 4, [&](int j) { lost[i][j] += bend[i][m] * posterior.factor()[m][j]; });
      });
    });
    for_each(0, 4, [&](int i) {
      for_each(0, i + 1, [&](int j) { bend[j][i] = bend[i][j] -= inner(lost[i], lost[j]); });
    });
    pull_back(motion);
  }
};

}  // namespace pugmark::inline PUGMARK_ISA::location_detail
