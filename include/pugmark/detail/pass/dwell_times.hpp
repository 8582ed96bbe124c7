#pragma once

#include <pugmark/model/model.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace pugmark::detail {

/// A family of dwell times as the tables of Phases. Ages before the last have the family's own
/// probabilities. From the last on, a bout ends at the constant rate that keeps the tail's mass and
/// mean, so nothing is cut off, and a geometric family is exact at any range.
class DwellTimes {
 public:
  DwellTimes(const Stream& counts, Index ages)
      : counts_(&counts),
        phases_{1, ages},
        reach_(8 * ages + 256),
        parameters_(counts.size()),
        coefficients_(counts.about.coefficients),
        logs_(lanes, reach_, 1) {
    Numbers values(reach_);
    std::iota(values.begin(), values.end(), 0);
    features_ = counts.features(values);
  }

  /// One state's tables, and then its mean dwell time.
  [[nodiscard]] Index size() const { return phases_.entries() + 1; }

  /// Writes the logs of those.
  void tabulate(const double* parameters, double* result) {
    const auto at = [&](Phases::Table table, Index age) -> double& {
      return result[phases_.entry(0, table, age)];
    };
    const Index last = phases_.ages - 1;
    // The logs of the probability of reaching an age, and of the rows expected from that age on.
    auto [reaching, beyond] = tail(parameters);
    double remaining = Logs::plus(reaching, beyond);
    for (const Index age : {last, last + 1}) {
      at(Phases::ends, age) = at(Phases::first_ends, age) = reaching - remaining;
      at(Phases::goes_on, age) = at(Phases::first_goes_on, age) = beyond - remaining;
    }
    for (Index age = last - 1; age >= 0; --age) {
      const double here = Logs::plus(reaching, log_p(age));
      const double rest = Logs::plus(remaining, here);
      at(Phases::ends, age) = log_p(age) - here;
      at(Phases::goes_on, age) = std::exchange(reaching, here) - here;
      at(Phases::first_ends, age) = here - rest;
      at(Phases::first_goes_on, age) = std::exchange(remaining, rest) - rest;
    }
    result[size() - 1] = remaining;
  }

  /// A bound on the total variation between the family and its tables.
  double error(const double* parameters) {
    const auto [reaching, beyond] = tail(parameters);
    const double ending = std::exp(reaching - Logs::plus(reaching, beyond));
    double left = std::exp(reaching);
    double total = 0;
    double unseen = left;
    for (Index age = phases_.ages - 1; age < reach_; ++age, left *= 1 - ending) {
      total += std::abs(std::exp(log_p(age)) - left * ending);
      unseen -= std::exp(log_p(age));
    }
    return (total + std::abs(unseen - left)) / 2;
  }

 private:
  static constexpr Lanes lanes = Lanes::one_set();
  using Logs = Semiring<Arithmetic::log, double>;

  [[nodiscard]] double log_p(Index age) const { return logs_.numbers()[age]; }

  /// The logs of the probability of reaching the last age, and of the rows expected after it.
  std::array<double, 2> tail(const double* parameters) {
    std::transform(parameters, parameters + counts_->size(), parameters_.begin(), broadcast<Pack>);
    counts_->coefficients(parameters_.data(), coefficients_.data());
    logs_.fill(reach_, 0);
    counts_->add_log_densities({lanes, features_, {0, reach_}, 1, coefficients_.data()},
                               logs_.pack(0));
    const Index last = phases_.ages - 1;
    double reaching = 1;
    double beyond = counts_->mean(parameters);
    for (Index age = 0; age < last; ++age) beyond -= reaching -= std::exp(log_p(age));
    if (reaching > 1e-4) return {std::log(reaching), std::log(std::max(beyond, 1e-300))};
    // Subtraction has left too few digits.
    const double top = *std::max_element(logs_.numbers() + last, logs_.numbers() + reach_);
    Pack mass{};
    Pack rows{};
    for (Index pack = last / pack_width; pack < lanes.packs(reach_); ++pack) {
      const Pack after = ages_of(pack) - static_cast<double>(last);
      const Pack share = after >= 0 ? exp_without_overflow(*logs_.pack(pack) - top) : Pack{};
      mass += share;
      rows += share * after;
    }
    return {top + std::log(sum(mass)), top + std::log(std::max(sum(rows), 1e-300))};
  }

  static Pack ages_of(Index pack) {
    Pack ages{};
    for (int k = 0; k < pack_width; ++k) ages[k] = k;
    return ages + static_cast<double>(pack * pack_width);
  }

  const Stream* counts_;
  Phases phases_;
  Index reach_;  // how far the family's probabilities are taken
  Matrix features_;
  std::vector<Pack> parameters_;
  std::vector<Pack> coefficients_;
  PackTable logs_;
};

inline constexpr Index max_ages = 4096;

/// The ages with which a search runs, before the fit is finished with as many as it needs.
inline constexpr Index search_ages = 24;

/// The fewest ages whose tables are within `tolerance` of every state's dwell times, or are exact
/// for tracks of up to `longest` rows. More than max_ages if there are none.
inline Index ages_needed(const Model& model, Index longest, double tolerance = 1e-8) {
  if (model.layout().dwell() == nullptr) return 0;
  if (!model.has_values()) return search_ages;
  Index ages = 8;
  for (int state = 0; state < model.states(); ++state) {
    const double* own = model.values(model.streams().size(), state);
    while (ages <= std::min(longest, max_ages) &&
           !(DwellTimes{*model.layout().dwell(), ages}.error(own) < tolerance))
      ages = std::min(ages + (ages + 31) / 32 * 8, ages < max_ages ? max_ages : 2 * max_ages);
  }
  return ages;
}

/// A model's phases, with the ages that are `asked` for, or if that is 0, those that it needs.
inline Phases phases_for(const Model& model, Index longest, Index asked) {
  const bool given = asked > 0 && model.layout().dwell() != nullptr;
  return {model.states(), given ? asked : ages_needed(model, longest)};
}

/// The fewest ages that are more than `rows`, and so make bouts of that length exact.
inline Index ages_beyond(Index rows) { return (rows / Phases::age_step + 1) * Phases::age_step; }

inline std::string too_many_ages() {
  return concatenate("the dwell times need a range of more than ", max_ages,
                     " rows; use rows that are further apart, or a model without dwell times");
}

}  // namespace pugmark::detail
