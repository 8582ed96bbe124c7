#pragma once

#include <pugmark/data/error.hpp>
#include <pugmark/numeric/matrix.hpp>
#include <pugmark/numeric/pack.hpp>
#include <pugmark/terms/policy.hpp>

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>

namespace pugmark::inline PUGMARK_ISA {

/// The sum of several policies' terms, such as a daily cycle plus temperature.
template <class... Policies>
struct Terms {
  std::tuple<Policies...> policies;

  explicit Terms(Policies... given) : policies(std::move(given)...) {}
};

/// The next state does not depend on the current one: a finite mixture, whose weights follow the
/// policy. Its one row of logits has state 0 as reference.
template <class Policy>
struct Memoryless {
  Policy policy;

  explicit Memoryless(Policy given) : policy(std::move(given)) {}
};

namespace detail {

/// The places of some names among `all`, to which those that are new are added.
inline std::vector<Index> locate_covariates(const Names& some, Names& all) {
  std::vector<Index> places;
  for (const std::string& name : some) {
    places.push_back(std::ranges::find(all, name) - all.begin());
    if (places.back() == std::ssize(all)) all.push_back(name);
  }
  return places;
}

/// Room for a row's covariates or terms, on the stack.
using RowBuffer = boost::container::small_vector<double, 256>;

}  // namespace detail

/// Any sum of transition policies, with their types erased.
class Transition {
 public:
  static constexpr Index max_terms = 1000;

  struct Cycle {
    Index covariate;
    double period;
  };

  Transition() { arrange(); }

  template <class Policy>
  explicit Transition(const Policy& policy) {
    add(policy);
  }

  template <class Policy>
  void add(const Policy& policy) {
    if constexpr (detail::check_transition<Policy>()) {
      Part part{.covariates = policy.covariates(), .terms = policy.terms()};
      part.indicators = detail::HasIndicators<Policy>;
      part.basis = [policy](auto covariates, auto terms) { policy.basis(covariates, terms); };
      part.formula = concatenate("custom(", quoted_list(part.terms), ")");
      if constexpr (detail::HasLevels<Policy>) levels_.merge(Levels{policy.levels()});
      if constexpr (detail::TakesLevels<Policy>)
        part.with_levels = [policy](const Levels& added) {
          return Transition{policy.with_levels(added)};
        };
      if constexpr (detail::HasFormula<Policy>) part.formula = policy.formula();
      if constexpr (detail::HasSmooths<Policy>) part.smooths = policy.smooths();
      if constexpr (detail::HasPeriod<Policy>) {
        part.period = policy.period;
        if (!(policy.period > 0)) {
          throw InputError(part.formula, ": the period must be a positive number");
        }
      }
      if (!part.terms.empty()) parts_.push_back(std::move(part));
      arrange();
    }
  }
  template <class... Policies>
  void add(const Terms<Policies...>& sum) {
    std::apply([&](const auto&... policy) { (this->add(policy), ...); }, sum.policies);
  }
  template <class Policy>
  void add(const Memoryless<Policy>& mixture) {
    memoryless_ = true;
    add(mixture.policy);
  }
  void add(const Transition& other) {
    memoryless_ = memoryless_ || other.memoryless_;
    parts_.insert(parts_.end(), other.parts_.begin(), other.parts_.end());
    levels_.insert(other.levels_.begin(), other.levels_.end());
    arrange();
  }

  /// The same sum, in which each random intercept also has the `added` levels of its column.
  [[nodiscard]] Transition with_levels(const Levels& added) const {
    Transition result;
    result.memoryless_ = memoryless_;
    for (const Part& part : parts_) {
      if (part.with_levels) result.add(part.with_levels(added));
      if (!part.with_levels) result.parts_.push_back(part);
    }
    result.levels_.insert(levels_.begin(), levels_.end());
    result.arrange();
    return result;
  }

  [[nodiscard]] bool memoryless() const { return memoryless_; }
  /// The columns that basis() takes, each once.
  [[nodiscard]] const Names& covariates() const { return covariates_; }
  /// The levels of those that are factors.
  [[nodiscard]] const Levels& levels() const { return levels_; }
  /// The intercept or the indicators that stand for it, then the other terms in the order given.
  [[nodiscard]] const Names& terms() const { return terms_; }
  /// How many leading terms sum to 1, and so carry what is the same for every row.
  [[nodiscard]] Index intercepts() const { return intercepts_; }
  [[nodiscard]] const std::vector<Smooth>& smooths() const { return smooths_; }
  [[nodiscard]] bool is_penalised(Index term) const {
    return std::ranges::any_of(smooths_, [&](const Smooth& one) {
      return term >= one.terms.first && term < one.terms.end();
    });
  }
  /// That of the covariate with the shortest, if any policy is periodic.
  [[nodiscard]] const std::optional<Cycle>& cycle() const { return cycle_; }

  /// Whether some policy repeats in this one of covariates().
  [[nodiscard]] bool is_periodic_in(Index covariate) const {
    return std::ranges::any_of(parts_, [&](const Part& part) {
      return part.period < infinity && !part.inputs.empty() && part.inputs[0] == covariate;
    });
  }

  [[nodiscard]] std::string formula() const {
    std::string text;
    for (const Part& part : parts_) text += (text.empty() ? "" : " + ") + part.formula;
    if (memoryless_) return text.empty() ? "mixture" : "mixture(" + text + ")";
    return text.empty() ? "homogeneous" : text;
  }

  /// The terms for one row's covariates. `place()` names the row if it is refused. It allocates
  /// nothing for policies of up to 256 terms.
  template <class Place>
  void basis(const double* covariates, double* terms, Place place) const {
    terms[0] = 1;
    for (const Part& part : parts_) {
      detail::RowBuffer input(part.inputs.size(), boost::container::default_init);
      detail::RowBuffer output(part.terms.size());
      for (std::size_t k = 0; k < input.size(); ++k) input[k] = covariates[part.inputs[k]];
      try {
        part.basis({input.data(), input.size()}, {output.data(), output.size()});
        if (!std::ranges::all_of(output, [](double term) { return std::isfinite(term); }))
          throw InputError("a term of ", part.formula, " is not finite there");
      } catch (const InputError& refusal) {
        throw InputError("covariate ", quoted_list(part.covariates), ", ", place(),
                         input.empty() ? "" : concatenate(", value ", input[0]), ": ",
                         refusal.what());
      }
      std::copy(output.begin() + part.dropped, output.end(), terms + part.first_term);
    }
  }

  /// The same for each column of `covariates`, and `place(column)`.
  [[nodiscard]] Matrix basis(const Matrix& covariates,
                             const std::function<std::string(Index)>& place) const {
    Matrix result(std::ssize(terms_), covariates.cols());
    for (Index item = 0; item < covariates.cols(); ++item)
      basis(covariates.data() + item * covariates.rows(), &result(0, item),
            [&] { return place(item); });
    return result;
  }

 private:
  struct Part {
    Names covariates;
    Names terms;
    std::string formula{};
    bool indicators = false;
    double period = infinity;
    std::function<void(std::span<const double>, std::span<double>)> basis{};
    std::function<Transition(const Levels&)> with_levels{};
    std::vector<Smooth> smooths{};
    std::vector<Index> inputs{};  // its covariates among all
    Index first_term = 0;
    Index dropped = 0;  // a later set of indicators loses its first, as the reference level
  };

  void arrange() {
    const auto leader = std::ranges::find_if(parts_, &Part::indicators);
    terms_ = leader == parts_.end() ? Names{"intercept"} : leader->terms;
    intercepts_ = std::ssize(terms_);
    covariates_.clear();
    smooths_.clear();
    for (auto part = parts_.begin(); part != parts_.end(); ++part) {
      part->inputs = detail::locate_covariates(part->covariates, covariates_);

      part->first_term = part == leader ? 0 : std::ssize(terms_);
      part->dropped = part != leader && part->indicators ? 1 : 0;
      for (Smooth smooth : part->smooths) {
        if (smooth.penalty <= 0 || smooth.penalty == infinity)
          throw InputError(part->formula, ": the penalty must be a positive number");
        smooth.terms.first += part->first_term;
        smooths_.push_back(std::move(smooth));
      }
      if (part == leader) continue;
      for (const auto& term : std::span{part->terms}.subspan(part->dropped)) {
        terms_.push_back(std::ranges::count(terms_, term) > 0 ? part->formula + " " + term : term);
      }
      if (std::ssize(terms_) > max_terms)
        throw InputError("a formula can have at most ", max_terms, " terms; use fewer");
    }
    find_cycle();
  }

  void find_cycle() {
    cycle_.reset();
    for (const Part& part : parts_) {
      if (part.period < (cycle_ ? cycle_->period : infinity) && !part.inputs.empty())
        cycle_ = Cycle{part.inputs[0], part.period};
    }
    // Terms of 12 and of 24 hours repeat together only after 24.
    for (const Part& part : parts_) {
      if (cycle_ && !part.inputs.empty() && part.inputs[0] == cycle_->covariate &&
          std::fmod(part.period, cycle_->period) == 0)
        cycle_->period = part.period;
    }
  }

  std::vector<Part> parts_;
  bool memoryless_ = false;
  Names covariates_;
  Levels levels_;
  Names terms_;
  std::vector<Smooth> smooths_;
  Index intercepts_ = 1;
  std::optional<Cycle> cycle_;
};

}  // namespace pugmark::inline PUGMARK_ISA
