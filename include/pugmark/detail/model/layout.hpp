#pragma once

#include <pugmark/detail/emission/stream.hpp>
#include <pugmark/model/effect.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

namespace pugmark::detail {

/// One observed column, under its own distribution.
struct Margin {
  const Stream* stream;
  std::size_t owner;  ///< the model's stream that it is, or is a part of
  Index first;        ///< its first parameter among that stream's
  Index feature;      ///< the one of that stream's features that is missing where this column is
};

/// What the rows of Parameters::emission are. They come in parts: one for each stream, with its
/// family's parameters and then its effects' coefficients, and one for the dwell times, if any.
class Layout {
 public:
  static constexpr Index max_part_size = 500;

  struct Row : Stream::Value {
    Link acts_through;  ///< for a coefficient, the link of its parameter; else its own
    bool coefficient;
  };

  /// A smooth within an effect. Its place among these is its row of Parameters::emission_penalties.
  struct SmoothRows {
    std::size_t effect;
    Smooth smooth;
    Range rows;
  };

  explicit Layout(Streams streams) : streams_(std::move(streams)) {
    if (streams_.empty()) throw InputError("a model needs at least one stream");
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      const Streams& several = streams_[s]->about.margins;
      for (Index first = 0; const auto& one : several.empty() ? Streams{streams_[s]} : several) {
        if (std::ranges::count(columns(), one->about.column) > 0)
          throw InputError("column '", one->about.column,
                           "' is in two streams; give it one family");
        margins_.push_back({one.get(), s, first, several.empty() ? 0 : 1 + first / one->size()});
        first += one->size();
      }
    }
    arrange();
  }

  [[nodiscard]] const Streams& streams() const { return streams_; }
  [[nodiscard]] const std::vector<Margin>& margins() const { return margins_; }
  [[nodiscard]] const std::vector<Effect>& effects() const { return effects_; }
  [[nodiscard]] const std::vector<SmoothRows>& smooths() const { return smooths_; }
  /// The family of a bout's rows after its first; null unless the model is semi-Markov.
  [[nodiscard]] const Stream* dwell() const { return dwell_.get(); }
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] Index parts() const { return std::ssize(parts_); }
  [[nodiscard]] Range part(Index k) const { return parts_[k]; }
  [[nodiscard]] bool has_effects(std::size_t stream) const {
    return parts_[stream].size > streams_[stream]->size();
  }
  /// The row of the parameter that an effect changes.
  [[nodiscard]] Index base_row(const Effect& effect) const {
    return parts_[effect.stream].first + effect.parameter;
  }

  /// The observed columns.
  [[nodiscard]] Names columns() const {
    Names names;
    for (const Margin& one : margins_) names.push_back(one.stream->about.column);
    return names;
  }

  [[nodiscard]] const Margin& margin(std::string_view column) const {
    for (const Margin& one : margins_) {
      if (one.stream->about.column == column) return one;
    }
    throw InputError("the model has no stream '", column, "'; it has ", quoted_list(columns()));
  }

  /// The row of a stream's parameter; -1 if there is none.
  [[nodiscard]] Index find(std::string_view column, std::string_view name) const {
    const auto row = std::ranges::find_if(
        rows_, [&](const Row& one) { return one.column == column && one.name == name; });
    return row == rows_.end() ? -1 : row - rows_.begin();
  }

  [[nodiscard]] Index locate(std::string_view column, std::string_view name) const {
    if (const Index row = find(column, name); row >= 0) return row;
    Names names;
    for (const Row& row : rows_) {
      if (row.column == column) names.push_back(row.name);
    }
    if (names.empty())
      throw InputError("the model has no stream '", column, "'; it has ", quoted_list(columns()));
    throw InputError("stream '", column, "' has no parameter '", name, "'; it has ",
                     quoted_list(names));
  }

  /// Lets `change(effect)` add to a parameter's effect.
  template <class Change>
  void change_effect(std::string_view column, std::string_view name, Change change) {
    const Index row = locate(column, name);
    const auto stream = static_cast<std::size_t>(
        std::ranges::find_if(parts_, [&](Range one) { return row < one.end(); }) - parts_.begin());
    if (rows_[row].coefficient || stream == streams_.size())
      throw InputError("'", name, "' of '", column,
                       "' cannot depend on covariates; a stream's own parameters can");
    auto effect =
        std::ranges::find_if(effects_, [&](const Effect& one) { return base_row(one) >= row; });
    if (effect == effects_.end() || base_row(*effect) != row)
      effect = effects_.insert(effect, {stream, static_cast<int>(row - parts_[stream].first)});
    effect->centres.clear();
    change(*effect);
    if (!effect->pulls.empty() && rows_[row].link != Link::angle) {
      throw InputError("'", name, "' of '", column, "' cannot take ", effect->formula(),
                       ": a pull is for a mean angle");
    }
    if (effect->size() == 0) effects_.erase(effect);
    arrange();
  }

  /// Gives the effects' random intercepts more levels.
  void add_levels(const Levels& added) {
    for (Effect& effect : effects_) {
      const Effect before = effect;
      effect.terms.add_levels(added);
      if (effect.centres.empty()) continue;
      effect.centres.assign(effect.linear(), 0);
      Names names = effect.names();
      const std::vector<Index> places = locate_names(before.names(), names);
      for (Index k = 0; k < before.linear(); ++k) effect.centres[places[k]] = before.centres[k];
    }
    arrange();
  }

  void set_centres(std::size_t effect, Numbers centres) {
    if (!centres.empty() && std::ssize(centres) != effects_.at(effect).linear())
      throw InputError(effects_[effect].formula(), " has ", effects_[effect].linear(),
                       " terms and ", centres.size(), " centres");
    effects_.at(effect).centres = std::move(centres);
  }

  void read_as_index(std::size_t effect, const Levels& levels) {
    effects_.at(effect).terms.read_as_index(levels);
  }

  void set_dwell(std::shared_ptr<const Stream> counts) {
    const auto& about = counts->about;
    if (about.support != Support::count || !about.levels.empty() || !is_missing(about.trials) ||
        !about.trials_column.empty())
      throw InputError("dwell times cannot be ", about.family,
                       "; choose poisson or negative_binomial");
    if (std::ranges::count(columns(), about.column) > 0)
      throw InputError("'", about.column,
                       "' names both a stream and the dwell times; rename the column");
    dwell_ = std::move(counts);
    arrange();
  }

 private:
  void open_part(const Stream& stream) {
    parts_.push_back({std::ssize(rows_), stream.size()});
    for (const Stream::Value& value : stream.about.parameters)
      rows_.push_back({value, value.link, false});
  }

  void add_rows(std::size_t index) {
    Effect& effect = effects_[index];
    const Row base = rows_[base_row(effect)];
    effect.first_row = std::ssize(rows_);
    for (const std::string& term : effect.names()) {
      const std::string name = concatenate(base.name, ":", term);
      if (find(base.column, name) >= 0)
        throw InputError("stream '", base.column, "' has the term '", name, "' twice");
      rows_.push_back({{base.column, name, Link::identity}, base.link, true});
    }
    for (const Smooth& smooth : effect.terms.smooths())
      smooths_.push_back(
          {index, smooth, {effect.first_row + smooth.terms.first - 1, smooth.terms.size}});
    if ((parts_.back().size += effect.size()) > max_part_size)
      throw InputError("stream '", base.column, "' has more than ", max_part_size,
                       " parameters per state; use fewer terms");
  }

  void arrange() {
    rows_.clear();
    parts_.clear();
    smooths_.clear();
    for (std::size_t s = 0, e = 0; s < streams_.size(); ++s) {
      open_part(*streams_[s]);
      while (e < effects_.size() && effects_[e].stream == s) add_rows(e++);
    }
    if (dwell_) open_part(*dwell_);
  }

  Streams streams_;
  std::vector<Margin> margins_;
  std::vector<Effect> effects_;  // in the order of their parameters
  std::shared_ptr<const Stream> dwell_;
  std::vector<Row> rows_;
  std::vector<Range> parts_;
  std::vector<SmoothRows> smooths_;
};

}  // namespace pugmark::detail
