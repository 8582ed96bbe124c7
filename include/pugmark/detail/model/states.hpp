#pragma once

#include <pugmark/detail/model/checks.hpp>
#include <pugmark/detail/model/layout.hpp>
#include <pugmark/detail/model/parameters.hpp>
#include <pugmark/detail/simd/chain_block.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace pugmark::detail {

inline constexpr Index max_parameters = 6000;  ///< besides the random intercepts of effects

/// The half of a Model that says what each state is like: its streams, effects and dwell times,
/// with their values and constraints.
class ModelStates {
 public:
  [[nodiscard]] int states() const { return static_cast<int>(parameters_.states()); }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Streams& streams() const { return layout_.streams(); }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  /// Unchecked access, for algorithms.
  Parameters& parameters() { return parameters_; }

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

  /// Sets an emission parameter: one value for each state, or one for all.
  void set(std::string_view column, std::string_view parameter, const std::vector<double>& values) {
    put(column, parameter, values, false);
  }
  /// Sets an emission parameter, and keeps it out of fitting and of the count of free parameters. A
  /// state whose value is missing is left as it was.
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

  /// Undoes fix() and share() for a parameter, which keeps its values.
  void release(std::string_view column, std::string_view parameter) {
    const Index row = layout_.locate(column, parameter);
    for (int state = 0; state < states(); ++state) roles_(row, state) = free;
  }

  /// A part's first row in parameters().emission.
  [[nodiscard]] Index offset(std::size_t part) const {
    return layout_.part(static_cast<Index>(part)).first;
  }
  /// One state's parameters for a stream, where its effects' terms are at their centres.
  [[nodiscard]] const double* values(std::size_t part, int state) const {
    return &parameters_.emission(offset(part), state);
  }
  /// The mean rows in a bout under dwell times. Without them the chain moves after every row, if
  /// only to the same state, so it is 1.
  [[nodiscard]] double mean_dwell(int state) const {
    const Stream* counts = layout_.dwell();
    return 1 + (counts == nullptr ? 0 : counts->mean(values(streams().size(), state)));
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

 protected:
  ModelStates(int states, Streams streams) : layout_(std::move(streams)) {
    if (states < 1 || states > max_states)
      throw InputError("a model cannot have ", states, " states; choose 1 to ", max_states);
    parameters_.emission.setConstant(std::ssize(layout_.rows()), states, not_a_number);
    parameters_.emission_penalties.resize(0, states);
    roles_.setConstant(parameters_.emission.rows(), states, free);
  }

  static void require_size(Index parameters) {
    if (parameters <= max_parameters) return;
    throw InputError("this model has about ", parameters, " parameters, and the limit is ",
                     max_parameters, "; use fewer states, terms or groups");
  }

  /// Carries values and roles over to the rows of the same names.
  void adopt(Layout layout) {
    require_size(layout.common_rows({0, std::ssize(layout.rows())}) * states());
    const Layout old = std::exchange(layout_, std::move(layout));
    const Matrix values = parameters_.emission;
    const Matrix roles = roles_;
    parameters_.emission.resize(std::ssize(layout_.rows()), states());
    copy_rows(old, values, roles);
    parameters_.emission_penalties.setConstant(std::ssize(layout_.smooths()), states(), missing);
  }

  /// States that share the other levels' intercepts share those of the new ones too.
  void change_effect_levels(const LevelChange& change) {
    const Layout before = layout_;
    const Matrix penalties = parameters_.emission_penalties;
    Layout changed = layout_;
    changed.change_levels(change);
    adopt(std::move(changed));
    parameters_.emission_penalties = penalties;
    for (Index k = 0; k < roles_.size(); ++k) {
      const Layout::Row& row = layout_.rows()[k % roles_.rows()];
      if (before.find(row.column, row.name) < 0) roles_(k) = std::max(roles_(k - 1), free);
    }
  }

  void copy_rows_from(const ModelStates& other) {
    copy_rows(other.layout_, other.parameters_.emission, other.roles_);
  }

  /// Takes the values and roles of another layout's rows of the same names. The rest are blank.
  void copy_rows(const Layout& other, const Matrix& values, const Matrix& roles) {
    roles_.setConstant(parameters_.emission.rows(), states(), free);
    for (Index k = 0; const Layout::Row& row : layout_.rows()) {
      const Index source = other.find(row.column, row.name);
      for (int state = 0; state < states(); ++state) {
        parameters_.emission(k, state) = source < 0 ? blank(k) : values(source, state);
        if (source >= 0) roles_(k, state) = roles(source, state);
      }
      ++k;
    }
  }

  void read_effect_as_index(std::size_t effect, const Levels& levels) {
    layout_.read_as_index(effect, levels);
  }

  void reorder_roles(const std::vector<int>& order) {
    const Matrix before = roles_;
    for (int state = 0; state < states(); ++state)
      assign(column_of(roles_, state), column_of(before, order[state]));
  }

 private:
  // A parameter's role. States with the same positive one share a value.
  static constexpr double fixed = -1;
  static constexpr double free = 0;

  [[nodiscard]] double blank(Index row) const {
    return layout_.rows()[row].coefficient ? 0 : not_a_number;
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

  Layout layout_;
  Matrix roles_;
  Parameters parameters_;
};

}  // namespace pugmark::detail
