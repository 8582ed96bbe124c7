#pragma once

#include <pugmark/chain/dwell.hpp>
#include <pugmark/chain/groups.hpp>
#include <pugmark/chain/initial.hpp>
#include <pugmark/chain/memoryless.hpp>
#include <pugmark/chain/transition.hpp>
#include <pugmark/detail/linear/softmax.hpp>
#include <pugmark/detail/model/states.hpp>
#include <pugmark/emission/joint.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace pugmark::inline PUGMARK_ISA {

using detail::max_states;
inline constexpr int max_groups = 64;

/// A hidden Markov model as the algorithms see it: its policies behind their block interfaces, and
/// its parameters. Hmm builds one from policy types.
class Model : public detail::ModelStates {
 public:
  Model(int states, const detail::Recursions& recursions, Streams streams, Transition transition,
        const Initial& initial)
      : detail::ModelStates(states, std::move(streams)),
        recursions_(&recursions),
        transition_(std::move(transition)),
        initial_(initial.kind) {
    // A mixture's first row follows its own weights.
    if (transition_.memoryless() && initial_ == Initial::Kind::estimated)
      initial_ = Initial::Kind::stationary;
    if (transition_.is_continuous() && transition_.cycle() && initial_ == Initial::Kind::stationary)
      throw InputError("with periodic rates, the start cannot be stationary; estimate or fix it");
    const Index moves = Index{transition_.memoryless() ? 1 : states} * states;
    require_few_levels();
    require_size(moves * std::ssize(transition_.terms()));
    detail::Parameters& own = parameters();
    own.logits.emplace_back().setZero(std::ssize(transition_.terms()), moves);
    own.initial.setConstant(states, 1.0 / states);
    own.group_weights.setOnes(1);
    own.transition_penalties.setConstant(std::ssize(transition_.smooths()), moves, missing);
    if (initial_ == Initial::Kind::fixed) set_initial(initial.probabilities);
    for (Index from = 0; from < own.origins(); ++from) transition_.rule().check(states, from, -1);
    if (transition_.dwell()) adopt_dwell(transition_);
    set_groups(transition_.groups());
  }

  [[nodiscard]] int groups() const { return static_cast<int>(parameters().logits.size()); }
  [[nodiscard]] const Transition& transition() const { return transition_; }
  [[nodiscard]] Initial::Kind initial_kind() const { return initial_; }
  [[nodiscard]] const detail::Recursions& recursions() const { return *recursions_; }
  [[nodiscard]] bool has_smooths() const {
    return !layout().smooths().empty() || !transition_.smooths().empty();
  }

  /// The chain's formula, then each effect's.
  [[nodiscard]] std::vector<const detail::Formula*> formulas() const {
    std::vector<const detail::Formula*> all{&transition_};
    for (const detail::Effect& effect : layout().effects()) all.push_back(&effect.terms);
    return all;
  }

  /// The columns that transitions, effects and numbers of trials need.
  [[nodiscard]] Names covariates() const {
    Names all = transition_.covariates();
    for (const detail::Effect& effect : layout().effects())
      detail::locate_names(effect.covariates(), all);
    for (const auto& stream : streams()) {
      if (!stream->about.trials_column.empty())
        detail::locate_names({stream->about.trials_column}, all);
    }
    return all;
  }

  /// How far a periodic policy's time advances per row. Fitting records it; until then it is
  /// missing, and taken from the tracks at hand.
  double time_step = missing;

  /// A column with the state, counted from 1, in the rows where it is known. The states then keep
  /// those numbers. Tracks without the column have no known states.
  std::string known_states;

  /// Makes the chain a Dwell of this family, with the terms and groups that it has.
  template <class Counts>
  void set_dwell(const Counts& counts) {
    if (!transition_.rule().about.is_logit())
      throw InputError("dwell times need logit transitions, and these are a ",
                       transition_.rule().about.name, " chain");
    const detail::Formula& terms = transition_;
    const Transition chain{Groups{groups(), Dwell{counts, terms}}};
    adopt_dwell(chain);
    transition_ = chain;
  }

  /// Sets the coefficients of transition().terms() for one transition. An intercept of minus
  /// infinity makes it impossible.
  void set_logits(int from, int to, const std::vector<double>& coefficients, int group = 0) {
    const Index column = logit_column(from, to, group);
    const std::string what = concatenate("the transition from state ", from + 1, " to ", to + 1);
    detail::expect_size(what, coefficients, std::ssize(transition_.terms()));
    const bool unused = from == to || !transition_.rule().has_predictor(from, to, states());
    for (Index k = 0; const double value : coefficients) {
      const bool forbids = value == -infinity && k < transition_.intercepts();
      if (unused ? value != 0 : !std::isfinite(value) && !forbids) {
        throw InputError(what, ": the logit of '", transition_.terms()[k], "' is ", value,
                         !unused      ? " and must be finite"
                         : from == to ? ", but the diagonal is the reference, 0"
                                      : ", but this chain has no predictor there; give 0");
      }
      if (forbids) transition_.rule().check(states(), from, to);
      parameters().logits[group](k++, column) = std::max(value, detail::impossible_logit);
    }
  }
  [[nodiscard]] Vector logits(int from, int to, int group = 0) const {
    const Index move = logit_column(from, to, group);
    Vector values = detail::to_vector(detail::column_of(parameters().logits[group], move));
    for (double& logit : values) logit = detail::is_impossible(logit) ? -infinity : logit;
    return values;
  }

  /// Makes a transition impossible, in every group.
  void forbid(int from, int to) {
    if (from == to)
      throw InputError("state ", from + 1,
                       " to itself cannot be forbidden, as it is the reference");
    for (int group = 0; group < groups(); ++group) set_logits(from, to, constant(-infinity), group);
  }
  [[nodiscard]] bool is_forbidden(Index column, Index group) const {
    return detail::is_impossible(
        detail::largest({&parameters().logits[group](0, column), transition_.intercepts()}));
  }

  /// Whether anything is fixed, shared, forbidden or known.
  [[nodiscard]] bool has_constraints() const {
    for (Index row = 0; row < parameters().emission.rows(); ++row) {
      if (is_constrained(row)) return true;
    }
    return initial_ == Initial::Kind::fixed || !known_states.empty() || forbids_any();
  }

  /// Whether some transition is impossible, if only under some covariates.
  [[nodiscard]] bool forbids_any() const {
    return std::ranges::any_of(parameters().logits, [](const Matrix& logits) {
      return std::ranges::any_of(detail::ConstSlice{logits}, detail::is_impossible);
    });
  }

  /// Whether a move's coefficients are among the model's parameters, be they free or forbidden.
  [[nodiscard]] bool has_coefficients(Index from, Index to, Index group) const {
    const detail::Rule& rule = transition_.rule();
    return to != from && rule.has_predictor(from, to, states()) &&
           to != rule.reference(parameters().logits[group], states(), from);
  }

  /// Sets transitions that no covariate changes, from their probabilities row by row.
  void set_transition_matrix(const std::vector<std::vector<double>>& rows, int group = 0) {
    detail::expect_size("the transition matrix", rows, parameters().origins());
    for (int from = 0; from < std::ssize(rows); ++from) {
      detail::expect_distribution(concatenate("row ", from + 1, " of the transition matrix"),
                                  rows[from], states());
      for (int to = 0; to < states(); ++to)
        set_logits(from, to,
                   constant(to == from ? 0 : transition_.rule().predictor_of(rows[from], from, to)),
                   group);
    }
  }

  /// The transition matrix into a row with these values of transition().covariates(). With dwell
  /// times it applies when a bout ends, and its diagonal is 0.
  [[nodiscard]] Matrix transition_matrix(const std::vector<double>& covariates = {},
                                         int group = 0) const {
    return transitions_at(terms_at(covariates), group);
  }

  /// What transition().basis() gives for these values of transition().covariates().
  [[nodiscard]] Vector terms_at(const std::vector<double>& covariates) const {
    detail::expect_size(concatenate("the covariates ", quoted_list(transition_.covariates())),
                        covariates, std::ssize(transition_.covariates()));
    const detail::Inputs& inputs = transition_.inputs();
    const auto place = [] { return "as given"; };
    Numbers values;
    std::string label;
    for (const detail::Input& input : inputs) {
      const Names& names = transition_.covariates();
      const double given = covariates[std::ranges::find(names, input.column) - names.begin()];
      values.push_back(detail::translate_or_refuse(inputs[detail::main_input(inputs, input.column)],
                                                   given, input, label, place));
    }
    Vector terms(transition_.basis_size());
    transition_.basis(values.data(), terms.data(), place);
    return terms;
  }

  /// The transition matrix into a row that has these terms.
  [[nodiscard]] Matrix transitions_at(const Vector& terms, int group) const {
    Matrix moves = predictors_at(terms, group);
    transition_.rule().to_probabilities(moves, terms[terms.size() - 1]);
    return moves.transpose();
  }

  /// The generator there, in continuous time: each move's rate, and on the diagonal minus their
  /// sum.
  [[nodiscard]] Matrix rates_at(const Vector& terms, int group = 0) const {
    if (!transition_.is_continuous()) throw InputError("only a chain in continuous time has rates");
    Matrix rates = predictors_at(terms, group);
    for (Index k = 0; k < rates.size(); ++k)
      rates(k) = k % (states() + 1) == 0 ? 0 : std::exp(rates(k));
    for (int from = 0; from < states(); ++from)
      rates(from, from) = -detail::sum(detail::column_of(rates, from));
    return rates.transpose();
  }

  void set_initial(const std::vector<double>& probabilities) {
    if (initial_ == Initial::Kind::stationary)
      throw InputError("this model's initial distribution is stationary; choose FixedInitial");
    detail::expect_distribution("the initial distribution", probabilities, states());
    parameters().initial = detail::to_vector(probabilities);
  }

  /// Puts the chain in Groups. They start with equal weights and the first group's transitions.
  void set_groups(int count) {
    if (count < 1 || count > max_groups)
      throw InputError("a model cannot have ", count, " groups; choose 1 to ", max_groups);
    require_size(count * parameters().logits.front().size());
    parameters().logits.assign(count, Matrix{parameters().logits.front()});
    parameters().group_weights = Vector::Constant(count, 1.0 / count);
    transition_.set_groups(count);
  }
  void set_group_weights(const std::vector<double>& weights) {
    detail::expect_distribution("the weights of the groups", weights, groups());
    parameters().group_weights = detail::to_vector(weights);
  }

  /// Gives the random intercepts more levels, whose coefficients start at 0.
  void add_levels(const Levels& added) { change_levels({&added}); }

  /// Gives the random intercepts of some columns only these of the levels in `whole`, a model like
  /// this one, with its values. That takes no time for the levels that neither has.
  void take_levels(const Levels& some, const Model& whole) {
    change_levels({&some, true});
    copy_rows_from(whole);
    parameters().logits = logits_by_name(whole.transition_.terms(), whole.parameters().logits);
  }

  /// Renumbers the states, with their constraints: state k becomes what `order[k]` was.
  void reorder(const std::vector<int>& order) {
    parameters() =
        parameters().with_states(order, transition_.intercepts(), transition_.rule().about);
    reorder_roles(order);
    parameters().logits = standardised(parameters().logits);
  }

  /// Coefficients with the same probabilities, in which those that are no parameters are 0.
  [[nodiscard]] std::vector<Matrix> standardised(std::vector<Matrix> logits) const {
    for (Matrix& own : logits)
      transition_.rule().standardise(own, states(), transition_.intercepts());
    return logits;
  }

  /// Formula::read_as_index for one of formulas().
  void read_as_index(std::size_t formula, const Levels& levels) {
    formula == 0 ? transition_.read_as_index(levels) : read_effect_as_index(formula - 1, levels);
  }

 private:
  /// A column for each origin.
  [[nodiscard]] Matrix predictors_at(const Vector& terms, int group) const {
    detail::expect_index("group", group, groups());
    const Matrix& logits = parameters().logits[group];
    Matrix moves(states(), states());
    for (Index k = 0; k < moves.size(); ++k)
      moves(k) = detail::dot(detail::column_of(logits, k % logits.cols()), terms);
    return moves;
  }

  void change_levels(const detail::LevelChange& change) {
    const Names before = transition_.terms();
    transition_.change_levels(change);
    require_few_levels();
    parameters().logits = logits_by_name(before, parameters().logits);
    change_effect_levels(change);
  }

  /// Coefficients of other terms, for the chain's own. Those that they lack are 0.
  [[nodiscard]] std::vector<Matrix> logits_by_name(const Names& terms,
                                                   const std::vector<Matrix>& given) const {
    const detail::NameIndex index{terms};
    std::vector<Matrix> own(given.size(),
                            Matrix::Zero(std::ssize(transition_.terms()), given[0].cols()));
    for (Index k = 0; const std::string& term : transition_.terms()) {
      const Index source = index.find(term);
      for (std::size_t g = 0; g < own.size() && source >= 0; ++g) {
        for (Index move = 0; move < own[g].cols(); ++move) own[g](k, move) = given[g](source, move);
      }
      ++k;
    }
    return own;
  }

  /// A chain works out every term for each of its matrices, so its cost grows with the levels
  /// squared.
  void require_few_levels() const {
    constexpr Index most = 400;
    for (const auto& [input, terms] : transition_.level_terms()) {
      if (terms.size > most)
        throw InputError("random(", transition_.inputs()[input].column, ") has ", terms.size,
                         " levels; in the transitions a random intercept can have 2 to ", most);
    }
  }

  /// Makes room for the parameters of a chain's dwell times.
  void adopt_dwell(const Transition& chain) {
    if (states() < 2 || chain.memoryless())
      throw InputError(
          "dwell times need two or more states, and transitions that are not a mixture");
    if (initial_ == Initial::Kind::stationary && chain.cycle())
      throw InputError(
          "with dwell times and periodic transitions, the start cannot be stationary; estimate or "
          "fix it");
    detail::Layout changed = layout();
    changed.set_dwell(chain.dwell());
    adopt(std::move(changed));
    recursions_ = chain.recursions();
  }

  /// The coefficients of a logit that no covariate changes.
  [[nodiscard]] std::vector<double> constant(double logit) const {
    std::vector<double> coefficients(transition_.terms().size());
    std::fill_n(coefficients.begin(), transition_.intercepts(), logit);
    return coefficients;
  }

  [[nodiscard]] Index logit_column(int from, int to, int group) const {
    detail::expect_index("from", from, parameters().origins());
    detail::expect_index("to", to, states());
    detail::expect_index("group", group, groups());
    return Index{from} * states() + to;
  }

  const detail::Recursions* recursions_;
  Transition transition_;
  Initial::Kind initial_;
};

}  // namespace pugmark::inline PUGMARK_ISA
