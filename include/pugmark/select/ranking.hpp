#pragma once

#include <pugmark/detail/search/nesting.hpp>
#include <pugmark/fit/result.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

enum class Criterion : std::uint8_t { aic, bic, icl };

/// In the order of the enumerators.
inline constexpr std::array<std::string_view, 3> criterion_names{"aic", "bic", "icl"};

/// A model's place under a criterion, among the usable fits to the same columns.
struct Standing {
  double value = missing;
  double difference = missing;  ///< from the lowest
  double weight = missing;      ///< proportional to exp(-difference / 2), and summing to 1
};

/// One row of a selection's table.
struct Ranked : Fitted<> {
  std::array<Standing, 3> standings{};
  double cross_validated = missing;  ///< the log-likelihood, if it was asked for
  /// Added to the log-likelihood in the two above, where candidates differ in giving a value a
  /// probability or a density.
  double scale_shift = 0;
  double wins = missing;  ///< with imputations, the share of them in which its BIC is the lowest

  /// On the scale that all the candidates share; missing unless the fit is usable.
  [[nodiscard]] double comparable_log_likelihood() const {
    return usable() ? log_likelihood + scale_shift : missing;
  }

  [[nodiscard]] const Standing& by(Criterion criterion) const {
    return standings[static_cast<int>(criterion)];
  }
};

/// The families, joined by " + ", and then any effects.
inline std::string emission_name(const Model& model) {
  std::string name;
  for (const auto& stream : model.streams())
    name += concatenate(name.empty() ? "" : " + ", stream->about.label());
  for (const detail::Effect& effect : model.layout().effects()) {
    const detail::Layout::Row& base = model.layout().rows()[model.layout().base_row(effect)];
    name += concatenate(", ", base.column, " ", base.name, " ~ ", effect.formula());
  }
  return name;
}

/// The transitions' formula, and any dwell times.
inline std::string chain_name(const Model& model) {
  const detail::Stream* dwell = model.layout().dwell();
  return model.transition().formula() +
         (dwell == nullptr ? "" : concatenate(", ", dwell->about.family, " dwell"));
}

namespace detail {

/// Whether two models differ in their number of states at most.
inline bool same_type(const Model& a, const Model& b) {
  return same_data(a, b) && emission_name(a) == emission_name(b) && a.groups() == b.groups() &&
         chain_name(a) == chain_name(b) && a.initial_kind() == b.initial_kind();
}

}  // namespace detail

struct Selection {
  std::vector<Ranked> rows;  ///< in the order of the candidates

  /// The usable row with the lowest value, of those for which `among(row)` holds; null if none.
  template <class Predicate>
  [[nodiscard]] const Ranked* best(Criterion criterion, Predicate among) const {
    const Ranked* found = nullptr;
    for (const Ranked& row : rows) {
      if (row.usable() && among(row) &&
          (found == nullptr || row.by(criterion).value < found->by(criterion).value))
        found = &row;
    }
    return found;
  }

  /// The best of the fits to the first candidate's columns; null if none is usable.
  [[nodiscard]] const Ranked* best(Criterion criterion = Criterion::bic) const {
    return best(criterion, [&](const Ranked& row) {
      return detail::same_data(row.model, rows.front().model);
    });
  }

  /// The best number of states for a type of model.
  [[nodiscard]] const Ranked* best_of_type(const Model& type,
                                           Criterion criterion = Criterion::bic) const {
    return best(criterion, [&](const Ranked& row) { return detail::same_type(row.model, type); });
  }

  /// The knee point of a type of model: the number of states at which the criterion falls the most
  /// per state added, or the fewest if it never falls.
  [[nodiscard]] const Ranked* knee(const Model& type, Criterion criterion = Criterion::bic) const {
    const Ranked* found = nullptr;
    const Ranked* before = nullptr;
    double steepest = 0;
    for (int states = 1; states <= max_states; ++states) {
      const Ranked* row = best(criterion, [&](const Ranked& r) {
        return r.model.states() == states && detail::same_type(r.model, type);
      });
      if (row == nullptr) continue;
      const double fall = before == nullptr
                              ? 0
                              : (before->by(criterion).value - row->by(criterion).value) /
                                    (states - before->model.states());
      if (before == nullptr || fall > steepest) found = row;
      steepest = std::max(steepest, fall);
      before = row;
    }
    return found;
  }

  /// Whether the best model has the most states that its type was offered with, of several.
  [[nodiscard]] bool best_is_largest(Criterion criterion = Criterion::bic) const {
    const Ranked* chosen = best(criterion);
    const auto offered = [&](auto compare) {
      return std::ranges::any_of(rows, [&](const Ranked& row) {
        return detail::same_type(row.model, chosen->model) &&
               compare(row.model.states(), chosen->model.states());
      });
    };
    return chosen != nullptr && offered(std::less{}) && !offered(std::greater{});
  }

  /// Sets the differences and weights from the values.
  void rank() {
    for (const Criterion criterion : {Criterion::aic, Criterion::bic, Criterion::icl}) {
      for (Ranked& row : rows) {
        if (!row.usable()) continue;
        const auto rival = [&](const Ranked& other) {
          return other.usable() && detail::same_data(other.model, row.model);
        };
        const double lowest = best(criterion, rival)->by(criterion).value;
        const auto odds = [&](const Ranked& other) {
          return std::exp((lowest - other.by(criterion).value) / 2);
        };
        double total = 0;
        for (const Ranked& other : rows) total += rival(other) ? odds(other) : 0;
        Standing& standing = row.standings[static_cast<int>(criterion)];
        standing = {standing.value, standing.value - lowest, odds(row) / total};
      }
    }
  }
};

}  // namespace pugmark::inline PUGMARK_ISA
