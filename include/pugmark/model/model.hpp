#pragma once

#include <pugmark/emission/joint.hpp>
#include <pugmark/model/checks.hpp>
#include <pugmark/model/layout.hpp>
#include <pugmark/model/parameters.hpp>
#include <pugmark/numeric/recursion.hpp>
#include <pugmark/numeric/softmax.hpp>
#include <pugmark/transition/initial.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace pugmark {

inline constexpr int max_groups = 64;
inline constexpr Index max_parameters = 6000;

/// A hidden Markov model as the algorithms see it: its policies behind their block interfaces, and
/// its parameters. Hmm builds one from policy types.
class Model {
 public:
  Model(int states, const Recursions& recursions, Streams streams, Transition transition,
        const Initial& initial)
      : recursions_(&recursions),
        layout_(std::move(streams)),
        transition_(std::move(transition)),
        initial_(initial.kind) {
    if (states < 1 || states > max_states)
      throw InputError("a model cannot have ", states, " states; choose 1 to ", max_states);
    // A mixture's first row follows its own weights.
    if (transition_.memoryless() && initial_ == Initial::Kind::estimated)
      initial_ = Initial::Kind::stationary;
    const Index moves = Index{transition_.memoryless() ? 1 : states} * states;
    require_size(moves * std::ssize(transition_.terms()));
    parameters_ = {Matrix::Constant(std::ssize(layout_.rows()), states, not_a_number),
                   {Matrix::Zero(std::ssize(transition_.terms()), moves)},
                   Vector::Constant(states, 1.0 / states),
                   Vector::Ones(1),
                   Matrix(0, states),
                   Matrix::Constant(std::ssize(transition_.smooths()), moves, missing)};
    roles_.setConstant(parameters_.emission.rows(), states, free);
    if (initial_ == Initial::Kind::fixed) set_initial(initial.probabilities);
  }

  [[nodiscard]] int states() const { return static_cast<int>(parameters_.states()); }
  [[nodiscard]] int groups() const { return static_cast<int>(parameters_.logits.size()); }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Streams& streams() const { return layout_.streams(); }
  [[nodiscard]] const Transition& transition() const { return transition_; }
  [[nodiscard]] Initial::Kind initial_kind() const { return initial_; }
  [[nodiscard]] const Recursions& recursions() const { return *recursions_; }
  [[nodiscard]] bool semi_markov() const { return layout_.dwell() != nullptr; }
  [[nodiscard]] bool has_smooths() const {
    return !layout_.smooths().empty() || !transition_.smooths().empty();
  }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  /// Unchecked access, for algorithms.
  Parameters& parameters() { return parameters_; }

  /// The columns that transitions, effects and numbers of trials need.
  [[nodiscard]] Names covariates() const {
    Names all = transition_.covariates();
    for (const Effect& effect : layout_.effects()) locate_covariates(effect.covariates(), all);
    for (const auto& stream : streams()) {
      if (!stream->about.trials_column.empty())
        locate_covariates({stream->about.trials_column}, all);
    }
    return all;
  }

  /// How far a periodic policy's time advances per row. Fitting records it; until then it is
  /// missing, and taken from the tracks at hand.
  double time_step = missing;

  /// A column with the state, counted from 1, in the rows where it is known. The states then keep
  /// those numbers. Tracks without the column have no known states.
  std::string known_states;

  /// Lets an emission parameter depend on terms, such as a transition takes, or on a Toward. Its
  /// coefficients are parameters too, with names like "mean:temperature", and start at 0.
  template <class Policy>
  void add_effect(std::string_view column, std::string_view parameter, const Policy& policy) {
    Layout layout = layout_;
    layout.change_effect(column, parameter, [&](Effect& effect) {
      if constexpr (std::same_as<Policy, Toward>) {
        effect.pulls.push_back(policy.column);
      } else {
        effect.terms.add(policy);
      }
    });
    adopt(std::move(layout));
  }
  void set_centres(std::size_t effect, Numbers centres) {
    layout_.set_centres(effect, std::move(centres));
  }

  /// Makes the model semi-Markov: a bout lasts one row plus a count from this family, whose column
  /// is only a name for set() and get(). The transitions then say which state comes next.
  template <class Counts>
  void set_dwell(const Counts& counts) {
    if (states() < 2 || transition_.memoryless())
      throw InputError(
          "dwell times need two or more states, and transitions that are not a mixture");
    if (initial_ == Initial::Kind::stationary && transition_.cycle())
      throw InputError(
          "with dwell times and periodic transitions, the start cannot be stationary; estimate or "
          "fix it");
    Layout layout = layout_;
    layout.set_dwell(streams_of(counts).front());
    adopt(std::move(layout));
    recursions_ = &semi_markov_recursions<std::void_t<Counts>>();
  }

  /// The same with another model's family.
  void set_dwell_of(const Model& other) {
    Layout layout = layout_;
    layout.set_dwell(other.layout_.shared_dwell());
    adopt(std::move(layout));
    recursions_ = other.recursions_;
  }

  /// Sets an emission parameter: one value for each state, or one for all.
  void set(std::string_view column, std::string_view parameter, const std::vector<double>& values) {
    put(column, parameter, values, false);
  }
  /// Sets it, and keeps it out of fitting and of the count of free parameters. A state whose value
  /// is missing is left as it was.
  void fix(std::string_view column, std::string_view parameter, const std::vector<double>& values) {
    put(column, parameter, values, true);
  }
  [[nodiscard]] Vector get(std::string_view column, std::string_view parameter) const {
    const Index row = layout_.locate(column, parameter);
    Vector values(states());
    for (int state = 0; state < states(); ++state) values[state] = parameters_.emission(row, state);
    return values;
  }

  /// Gives some states, or by default all, one value of a parameter: that of the first of them.
  /// A name such as "mean:*" stands for all the coefficients of an effect.
  void share(std::string_view column, std::string_view parameter, std::vector<int> among = {}) {
    const bool all = parameter.ends_with(":*");
    const Index own =
        layout_.locate(column, all ? parameter.substr(0, parameter.size() - 2) : parameter);
    Range rows{own, all ? 0 : 1};
    for (const Effect& effect : layout_.effects()) {
      if (all && layout_.base_row(effect) == own) rows = {effect.first_row, effect.size()};
    }
    if (rows.size == 0)
      throw InputError("stream '", column, "': '", parameter, "' has no coefficients to share");
    for (int state = 0; std::ssize(among) == state && state < states(); ++state)
      among.push_back(state);
    for (Index row = rows.first; row < rows.end(); ++row) tie(row, among);
  }

  /// Sets the coefficients of transition().terms() for one transition. An intercept of minus
  /// infinity makes it impossible.
  void set_logits(int from, int to, const std::vector<double>& coefficients, int group = 0) {
    const Index column = logit_column(from, to, group);
    const std::string what = concatenate("the transition from state ", from + 1, " to ", to + 1);
    detail::expect_size(what, coefficients, std::ssize(transition_.terms()));
    for (Index k = 0; const double value : coefficients) {
      const bool forbids = value == -infinity && k < transition_.intercepts();
      if (from == to ? value != 0 : !std::isfinite(value) && !forbids) {
        throw InputError(
            what, ": the logit of '", transition_.terms()[k], "' is ", value,
            from == to ? ", but the diagonal is the reference, 0" : " and must be finite");
      }
      parameters_.logits[group](k++, column) = std::max(value, impossible_logit);
    }
  }
  [[nodiscard]] Vector logits(int from, int to, int group = 0) const {
    const Index move = logit_column(from, to, group);
    Vector values = to_vector(column_of(parameters_.logits[group], move));
    for (double& logit : values) logit = is_impossible(logit) ? -infinity : logit;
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
    return is_impossible(
        largest({&parameters_.logits[group](0, column), transition_.intercepts()}));
  }

  /// The destination whose logits are 0: the origin itself, or if that cannot follow itself, the
  /// first state that always can.
  [[nodiscard]] Index reference(Index from, Index group) const {
    for (Index to = 0; semi_markov() && to < states(); ++to) {
      if (to != from &&
          std::ranges::none_of(column_of(parameters_.logits[group], from * states() + to),
                               is_impossible))
        return to;
    }
    if (semi_markov())
      throw InputError("with dwell times, state ", from + 1,
                       " needs a state to go to; forbid less");
    return from;
  }

  /// Sets transitions that no covariate changes, from their probabilities row by row.
  void set_transition_matrix(const std::vector<std::vector<double>>& rows, int group = 0) {
    detail::expect_size("the transition matrix", rows, parameters_.origins());
    for (int from = 0; from < std::ssize(rows); ++from) {
      detail::expect_distribution(concatenate("row ", from + 1, " of the transition matrix"),
                                  rows[from], states());
      const double stay =
          semi_markov() ? 1 : std::max(rows[from][from], std::numeric_limits<double>::min());
      for (int to = 0; to < states(); ++to)
        set_logits(from, to, constant(to == from ? 0 : std::log(rows[from][to] / stay)), group);
    }
  }

  /// The log probabilities of going from one state to each, where the transition has these terms.
  void log_transitions(const Vector& terms, int from, int group, Vector& result) const {
    for (int to = 0; to < states(); ++to) {
      const Index column = logit_column(transition_.memoryless() ? 0 : from, to, group);
      result[to] = to == from && semi_markov()
                       ? impossible_logit
                       : dot(terms, column_of(parameters_.logits[group], column));
    }
    log_normalise(result);
  }

  /// The transition matrix into a row with these values of transition().covariates(). With dwell
  /// times it applies when a bout ends, and its diagonal is 0.
  [[nodiscard]] Matrix transition_matrix(const std::vector<double>& covariates = {},
                                         int group = 0) const {
    detail::expect_size(concatenate("the covariates ", quoted_list(transition_.covariates())),
                        covariates, std::ssize(transition_.covariates()));
    Vector terms(transition_.terms().size());
    transition_.basis(covariates.data(), terms.data(), [] { return "as given"; });
    Matrix matrix(states(), states());
    Vector row(states());
    for (int from = 0; from < states(); ++from) {
      log_transitions(terms, from, group, row);
      for (int to = 0; to < states(); ++to) matrix(from, to) = std::exp(row[to]);
    }
    return matrix;
  }

  void set_initial(const std::vector<double>& probabilities) {
    if (initial_ == Initial::Kind::stationary)
      throw InputError("this model's initial distribution is stationary; choose FixedInitial");
    detail::expect_distribution("the initial distribution", probabilities, states());
    parameters_.initial = to_vector(probabilities);
  }

  /// Lets individuals fall into hidden groups, each with its own transitions: discrete random
  /// effects. They start with equal weights and the first group's transitions.
  void set_groups(int count) {
    if (count < 1 || count > max_groups)
      throw InputError("a model cannot have ", count, " groups; choose 1 to ", max_groups);
    require_size(count * parameters_.logits.front().size());
    parameters_.logits.assign(count, Matrix{parameters_.logits.front()});
    parameters_.group_weights = Vector::Constant(count, 1.0 / count);
  }
  void set_group_weights(const std::vector<double>& weights) {
    detail::expect_distribution("the weights of the groups", weights, groups());
    parameters_.group_weights = to_vector(weights);
  }

  /// Renumbers the states, with their constraints: state k becomes what `order[k]` was.
  void reorder(const std::vector<int>& order) {
    parameters_ =
        parameters_.with_states(order, transition_.intercepts(), transition_.memoryless());
    const Matrix before = roles_;
    for (int state = 0; state < states(); ++state)
      assign(column_of(roles_, state), column_of(before, order[state]));
    parameters_.logits = rebased(parameters_.logits);
  }

  /// Logits with the same probabilities, and 0 for each reference.
  [[nodiscard]] std::vector<Matrix> rebased(std::vector<Matrix> logits) const {
    for (Index k = 0; semi_markov() && k < Index{groups()} * states(); ++k) {
      const Index from = k % states();
      rebase(logits[k / states()], states(), from, reference(from, k / states()));
      set_all(column_of(logits[k / states()], from * states() + from), 0);
    }
    return logits;
  }

  /// A part's first row in parameters().emission.
  [[nodiscard]] Index offset(std::size_t part) const {
    return layout_.part(static_cast<Index>(part)).first;
  }
  /// One state's parameters for a stream, where its effects' terms are at their centres.
  [[nodiscard]] const double* values(std::size_t part, int state) const {
    return &parameters_.emission(offset(part), state);
  }
  /// The mean number of rows in a bout of a semi-Markov model.
  [[nodiscard]] double mean_dwell(int state) const {
    return 1 + layout_.dwell()->mean(values(streams().size(), state));
  }

  [[nodiscard]] bool is_fixed(Index row, Index state) const { return roles_(row, state) == fixed; }
  /// The first state with the same value of a parameter: this one, unless it is shared.
  [[nodiscard]] Index leader(Index row, Index state) const {
    Index first = roles_(row, state) > free ? 0 : state;
    while (roles_(row, first) != roles_(row, state)) ++first;
    return first;
  }
  [[nodiscard]] bool is_constrained(Index row) const {
    for (int state = 0; state < states(); ++state) {
      if (roles_(row, state) != free) return true;
    }
    return false;
  }
  [[nodiscard]] bool shares_parameters() const { return largest(roles_) > free; }
  [[nodiscard]] bool has_values() const {
    return std::ranges::none_of(ConstSlice{parameters_.emission}, is_missing);
  }

  /// Unsets the emission parameters that are not fixed, so that a fit starts from the data alone.
  void forget_values() {
    for (Index k = 0; k < roles_.size(); ++k) {
      if (roles_(k) != fixed) parameters_.emission(k) = blank(k % roles_.rows());
    }
    parameters_.emission_penalties.setConstant(missing);
    parameters_.transition_penalties.setConstant(missing);
  }

  /// Throws unless every emission parameter has a value.
  void require_values() const {
    for (Index k = 0; k < roles_.size(); ++k) {
      if (!is_missing(parameters_.emission(k))) continue;
      const Layout::Row& row = layout_.rows()[k % roles_.rows()];
      throw InputError("stream '", row.column, "' has no value for '", row.name,
                       "'; set it, or fit the model first");
    }
  }

 private:
  // A parameter's role. States with the same positive one share a value.
  static constexpr double fixed = -1;
  static constexpr double free = 0;

  static void require_size(Index parameters) {
    if (parameters <= max_parameters) return;
    throw InputError("this model has about ", parameters, " parameters, and the limit is ",
                     max_parameters, "; use fewer states, terms or groups");
  }

  [[nodiscard]] double blank(Index row) const {
    return layout_.rows()[row].coefficient ? 0 : not_a_number;
  }

  /// Carries values and roles over to the rows of the same names.
  void adopt(Layout layout) {
    require_size(std::ssize(layout.rows()) * states());
    const Layout old = std::exchange(layout_, std::move(layout));
    const Matrix values = parameters_.emission;
    const Matrix roles = roles_;
    parameters_.emission.resize(std::ssize(layout_.rows()), states());
    roles_.setConstant(parameters_.emission.rows(), states(), free);
    for (Index k = 0; const Layout::Row& row : layout_.rows()) {
      const Index before = old.find(row.column, row.name);
      for (int state = 0; state < states(); ++state) {
        parameters_.emission(k, state) = before < 0 ? blank(k) : values(before, state);
        if (before >= 0) roles_(k, state) = roles(before, state);
      }
      ++k;
    }
    parameters_.emission_penalties.setConstant(std::ssize(layout_.smooths()), states(), missing);
  }

  void put(std::string_view column, std::string_view name, const std::vector<double>& values,
           bool fixing) {
    const Index row = layout_.locate(column, name);
    const Link link = layout_.rows()[row].link;
    if (values.size() != 1) detail::expect_size(concatenate("'", name, "'"), values, states());
    for (int state = 0; state < states(); ++state) {
      const double value = values[values.size() == 1 ? 0 : state];
      if (fixing && values.size() > 1 && is_missing(value)) continue;
      if (const auto range = violated_range(link, value); !range.empty())
        throw InputError("stream '", column, "', state ", state + 1, ": ", name, " is ", value,
                         " and must be ", range);
      parameters_.emission(row, state) = link == Link::angle ? wrap_angle(value) : value;
      if (fixing) roles_(row, state) = fixed;
    }
    spread_shared(row);
  }

  void tie(Index row, const std::vector<int>& among) {
    const double role = std::max(largest(roles_), free) + 1;
    for (const int state : among) {
      detail::expect_index("state", state, states());
      const double before = roles_(row, state);
      if (before == fixed) {
        throw InputError("stream '", layout_.rows()[row].column, "', state ", state + 1, ": ",
                         layout_.rows()[row].name, " is fixed, so it cannot also be shared");
      }
      for (int other = 0; other < states() && before > free; ++other) {
        if (roles_(row, other) == before) roles_(row, other) = role;
      }
      roles_(row, state) = role;
    }
    spread_shared(row);
  }

  void spread_shared(Index row) {
    for (int state = 0; state < states(); ++state)
      parameters_.emission(row, state) = parameters_.emission(row, leader(row, state));
  }

  /// The coefficients of a logit that no covariate changes.
  [[nodiscard]] std::vector<double> constant(double logit) const {
    std::vector<double> coefficients(transition_.terms().size());
    std::fill_n(coefficients.begin(), transition_.intercepts(), logit);
    return coefficients;
  }

  [[nodiscard]] Index logit_column(int from, int to, int group) const {
    detail::expect_index("from", from, parameters_.origins());
    detail::expect_index("to", to, states());
    detail::expect_index("group", group, groups());
    return Index{from} * states() + to;
  }

  const Recursions* recursions_;
  Layout layout_;
  Transition transition_;
  Initial::Kind initial_;
  Matrix roles_;
  Parameters parameters_;
};

}  // namespace pugmark
