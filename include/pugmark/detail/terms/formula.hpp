#pragma once

#include <pugmark/detail/function_ref.hpp>
#include <pugmark/detail/terms/input.hpp>
#include <pugmark/detail/terms/names.hpp>
#include <pugmark/terms/terms.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace pugmark::detail {

inline constexpr Index max_terms = 1000;  ///< besides those of random intercepts

/// Room for a row's inputs or terms, on the stack.
using RowBuffer = std::array<double, max_terms>;

/// Names a row, for a message.
using Place = FunctionRef<std::string()>;

/// Whether a type is meant as a chain policy, complete or not, rather than as terms.
template <class P>
concept LooksLikeChain =
    !HasCovariates<P> && !HasBasis<P> &&
    (requires(P policy) { policy.terms; } || requires(P policy) { policy.inner; });

/// Any sum of term policies, with their types erased.
class Formula {
 public:
  /// The periodic input that comes round soonest.
  struct Cycle {
    Index input = 0;
    std::string column;
    double period = infinity;
  };

  /// A random intercept's terms, of which a row has the one that an input names, or none.
  struct LevelTerms {
    Index input;
    Range terms;
  };

  Formula() { arrange(); }

  template <class Policy>
  explicit Formula(const Policy& policy) {
    add(policy);
  }

  template <class Policy>
  void add(const Policy& policy) {
    if constexpr (requires { policy.terms_alone(); }) {
      add(policy.terms_alone());
    } else if constexpr (LooksLikeChain<Policy>) {
      static_assert(!LooksLikeChain<Policy>,
                    "a chain policy takes terms, and cannot be one: put it outside the sum, "
                    "interaction or other chain, and not in an effect");
    } else if constexpr (check_term<Policy>()) {
      add_part(part_of(policy));
    }
  }

  template <class... Policies>
  void add(const Terms<Policies...>& sum) {
    std::apply([&](const auto&... policy) { (this->add(policy), ...); }, sum.policies);
  }

  void add(const Formula& other) {
    for (std::size_t k = 0, count = other.parts_.size(); k < count; ++k)
      parts_.push_back(other.parts_[k]);
    as_index_.insert(other.as_index_.begin(), other.as_index_.end());
    arrange();
  }

  /// Changes the levels of each random intercept.
  void change_levels(const LevelChange& change) {
    for (Part& part : parts_) {
      if (part.with_levels) part = part.with_levels(change);
    }
    arrange();
  }

  /// Makes the terms that read one of these columns as a number get the index of its level instead.
  /// Model files of format 1 were fitted so, where other terms read the column as levels.
  void read_as_index(const Levels& levels) {
    as_index_.insert(levels.begin(), levels.end());
    arrange();
  }

  /// Makes it read each row's wait too, which has no term: basis() writes it after them.
  void set_wait_column(std::string column) {
    wait_column_ = std::move(column);
    arrange();
  }
  [[nodiscard]] const std::string& wait_column() const { return wait_column_; }

  /// How many numbers basis() writes.
  [[nodiscard]] Index basis_size() const { return std::ssize(terms_) + (wait_input_ < 0 ? 0 : 1); }

  /// The columns whose numeric terms get the index of a level, with those levels.
  [[nodiscard]] const Levels& as_index() const { return indexed_; }

  /// The columns that it reads, each once.
  [[nodiscard]] const Names& covariates() const { return covariates_; }

  /// What basis() takes.
  [[nodiscard]] const Inputs& inputs() const { return inputs_; }

  /// The levels of the columns that no term reads as numbers.
  [[nodiscard]] const Levels& levels() const { return levels_; }

  /// The intercept or the indicators that stand for it, then the other terms in the order given.
  [[nodiscard]] const Names& terms() const { return terms_; }

  /// How many leading terms sum to 1, and so carry what is the same for every row.
  [[nodiscard]] Index intercepts() const { return intercepts_; }

  [[nodiscard]] const std::vector<Smooth>& smooths() const { return smooths_; }

  [[nodiscard]] const std::vector<LevelTerms>& level_terms() const { return level_terms_; }

  [[nodiscard]] bool is_level_term(Index term) const {
    return std::ranges::any_of(level_terms_, [&](const LevelTerms& one) {
      return term >= one.terms.first && term < one.terms.end();
    });
  }

  [[nodiscard]] bool is_penalised(Index term) const {
    return std::ranges::any_of(smooths_, [&](const Smooth& one) {
      return term >= one.terms.first && term < one.terms.end();
    });
  }

  /// The labels that have random intercepts in a column, in the order of their terms.
  [[nodiscard]] Names random_levels(std::string_view column) const {
    for (const Part& part : parts_) {
      for (const Input& input : part.inputs) {
        if (input.column == column && input.takes_any_label())
          return {input.levels.begin(), input.levels.end() - 1};
      }
    }
    return {};
  }

  [[nodiscard]] const std::optional<Cycle>& cycle() const { return cycle_; }

  [[nodiscard]] std::string formula() const {
    std::string text;
    for (const Part& part : parts_) text += concatenate(text.empty() ? "" : " + ", part.formula);
    return text.empty() ? "homogeneous" : text;
  }

  /// The terms for one row's inputs. `place()` names the row if it is refused. It allocates
  /// nothing. Unless `with_levels`, it leaves the level_terms() as they are.
  void basis(const double* inputs, double* terms, Place place, bool with_levels = true) const {
    RowBuffer given;
    RowBuffer made;
    terms[0] = 1;
    for (const Part& part : parts_) {
      const std::span own{given.data(), part.places.size()};
      if (part.by_level && !with_levels) continue;
      const std::span output{part.by_level ? terms + part.first_term : made.data(),
                             part.terms.size()};
      for (std::size_t k = 0; k < own.size(); ++k) own[k] = inputs[part.places[k]];
      std::fill(output.begin(), output.end(), 0);
      try {
        part.basis(own, output);
        if (!std::all_of(output.begin(), output.end(),
                         [](double term) { return std::isfinite(term); }))
          throw InputError("a term of ", part.formula, " is not finite there");
      } catch (const InputError& refusal) {
        throw InputError("covariate ", quoted_list(columns_of(part.inputs)), ", ", place(),
                         own.empty() ? "" : concatenate(", value ", own[0]), ": ", refusal.what());
      }
      if (!part.by_level)
        std::copy(output.begin() + part.dropped, output.end(), terms + part.first_term);
    }
    if (wait_input_ < 0) return;
    if (inputs[wait_input_] < 0)
      throw InputError("column '", wait_column_, "', ", place(), ": ", inputs[wait_input_],
                       " is negative, which a wait cannot be; sort the rows by time");
    terms[terms_.size()] = inputs[wait_input_];
  }

  /// The terms (down) for each column of `inputs`. `place(column)` names one that is refused.
  [[nodiscard]] Matrix basis(const Matrix& inputs, FunctionRef<std::string(Index)> place) const {
    Matrix result(basis_size(), inputs.cols());
    for (Index item = 0; item < inputs.cols(); ++item)
      basis(inputs.data() + item * inputs.rows(), &result(0, item), [&] { return place(item); });
    return result;
  }

 private:
  struct Part {
    Inputs inputs;
    Names terms;
    std::string formula{};
    bool indicators = false;
    bool by_level = false;
    std::function<void(std::span<const double>, std::span<double>)> basis{};
    std::function<Part(const LevelChange&)> with_levels{};
    std::vector<Smooth> smooths{};
    std::vector<Index> places{};  // of its inputs among all
    Index first_term = 0;
    Index dropped = 0;  // a later set of indicators loses its first, as the reference level
  };

  [[noreturn]] static void refuse_size() {
    throw InputError("a formula can have at most ", max_terms, " terms; use fewer");
  }

  static Names columns_of(const Inputs& inputs) {
    Names columns;
    for (const Input& input : inputs) locate_names({input.column}, columns);
    return columns;
  }

  template <class Policy>
  static Part part_of(const Policy& policy) {
    Part part{.inputs = inputs_of(policy), .terms = policy.terms()};
    part.indicators = HasIndicators<Policy>;
    part.by_level = requires { Policy::one_term_per_level; };
    part.basis = [policy](auto inputs, auto terms) { policy.basis(inputs, terms); };
    if constexpr (TakesLevels<Policy>)
      part.with_levels = [policy](const LevelChange& change) {
        return part_of(policy.with_levels(change));
      };
    if constexpr (HasFormula<Policy>) {
      part.formula = policy.formula();
    } else {
      part.formula = concatenate("custom(", quoted_list(part.terms), ")");
    }
    if constexpr (HasSmooths<Policy>) part.smooths = policy.smooths();
    return part;
  }

  void add_part(Part part) {
    if (std::max(part.by_level ? 0 : std::ssize(part.terms), std::ssize(part.inputs)) > max_terms)
      refuse_size();
    if (!part.inputs.empty() && !(part.inputs[0].period > 0))
      throw InputError(part.formula, ": the period must be a positive number");
    if (!part.terms.empty()) parts_.push_back(std::move(part));
    arrange();
  }

  void arrange() {
    arrange_inputs();
    const auto leader = std::ranges::find_if(parts_, &Part::indicators);
    terms_ = leader == parts_.end() ? Names{"intercept"} : leader->terms;
    intercepts_ = std::ssize(terms_);
    smooths_.clear();
    level_terms_.clear();
    NameIndex known{terms_};
    Index limit = max_terms;
    for (auto part = parts_.begin(); part != parts_.end(); ++part) {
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
        const bool fresh = known.add(term, std::ssize(terms_)) == std::ssize(terms_);
        terms_.push_back(fresh ? term : part->formula + " " + term);
      }
      if (part->by_level) {
        level_terms_.push_back({part->places[0], {part->first_term, std::ssize(part->terms)}});
        limit += std::ssize(part->terms);
      }
      if (std::ssize(terms_) > limit) refuse_size();
    }
    if (std::ssize(inputs_) > max_terms) refuse_size();
  }

  void arrange_inputs() {
    inputs_.clear();
    for (Part& part : parts_) {
      Inputs own = part.inputs;
      for (Input& input : own) {
        if (input.is_number() && as_index_.contains(input.column))
          input.levels = indexed_.emplace(input.column, as_index_.at(input.column)).first->second;
      }
      part.places = locate_inputs(own, inputs_);
    }
    wait_input_ = wait_column_.empty() ? -1 : locate_inputs({{wait_column_}}, inputs_).front();
    covariates_ = columns_of(inputs_);
    levels_.clear();
    for (const std::string& column : covariates_) {
      const Input& input = inputs_[main_input(inputs_, column)];
      if (!input.is_number()) levels_[column] = input.levels;
    }
    cycle_.reset();
    for (Index k = 0; k < std::ssize(inputs_); ++k) {
      if (inputs_[k].period < (cycle_ ? cycle_->period : infinity))
        cycle_ = Cycle{k, inputs_[k].column, inputs_[k].period};
    }
  }

  std::vector<Part> parts_;
  Levels as_index_;  // as asked for
  Levels indexed_;   // those of them that apply
  Inputs inputs_;
  Names covariates_;
  Levels levels_;
  Names terms_;
  std::vector<Smooth> smooths_;
  std::vector<LevelTerms> level_terms_;
  Index intercepts_ = 1;
  std::optional<Cycle> cycle_;
  std::string wait_column_;
  Index wait_input_ = -1;
};

/// How all these formulas together read their columns.
inline Inputs inputs_of_all(const std::vector<const Formula*>& formulas) {
  Inputs all;
  for (const Formula* formula : formulas) locate_inputs(formula->inputs(), all);
  return all;
}

}  // namespace pugmark::detail
