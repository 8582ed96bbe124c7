#pragma once

#include <pugmark/detail/emission/stream.hpp>
#include <pugmark/model/effect.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <utility>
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
  static constexpr Index max_part_size = 500;  ///< besides random intercepts

  struct Row : Stream::Value {
    Link acts_through;  ///< for a coefficient, the link of its parameter; else its own
    bool coefficient;
    bool of_level = false;  ///< one of a random intercept's, of which a row of data has one at most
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
  /// How many of some rows are not of a level.
  [[nodiscard]] Index common_rows(Range some) const {
    return std::ranges::count(std::span{rows_}.subspan(some.first, some.size), false,
                              &Row::of_level);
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
    return index_->find(key(column, name));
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

  void change_levels(const LevelChange& change) {
    for (Effect& effect : effects_) {
      const NameIndex before{effect.names()};
      effect.terms.change_levels(change);
      if (effect.centres.empty()) continue;
      const Numbers centres = std::exchange(effect.centres, Numbers(effect.linear()));
      for (Index k = 0; k < effect.linear(); ++k) {
        if (const Index old = before.find(effect.terms.terms()[k + 1]); old >= 0)
          effect.centres[k] = centres[old];
      }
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
  static std::string key(std::string_view column, std::string_view name) {
    return std::string{column}.append(1, '\0').append(name);
  }

  void open_part(const Stream& stream) {
    parts_.push_back({std::ssize(rows_), stream.size()});
    for (const Stream::Value& value : stream.about.parameters)
      rows_.push_back({value, value.link, false});
  }

  void add_rows(std::size_t index) {
    Effect& effect = effects_[index];
    const Row base = rows_[base_row(effect)];
    effect.first_row = std::ssize(rows_);
    for (Index k = 1; const std::string& term : effect.names()) {
      rows_.push_back({{base.column, concatenate(base.name, ":", term), Link::identity},
                       base.link,
                       true,
                       effect.terms.is_level_term(k++)});
    }
    for (const Smooth& smooth : effect.terms.smooths())
      smooths_.push_back(
          {index, smooth, {effect.first_row + smooth.terms.first - 1, smooth.terms.size}});
    parts_.back().size += effect.size();
    if (common_rows(parts_.back()) > max_part_size)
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
    NameIndex index;
    for (Index k = 0; const Row& row : rows_) {
      if (index.add(key(row.column, row.name), k) != k && row.coefficient)
        throw InputError("stream '", row.column, "' has the term '", row.name, "' twice");
      ++k;
    }
    index_ = std::make_shared<const NameIndex>(std::move(index));
  }

  Streams streams_;
  std::vector<Margin> margins_;
  std::vector<Effect> effects_;  // in the order of their parameters
  std::shared_ptr<const Stream> dwell_;
  std::vector<Row> rows_;
  std::shared_ptr<const NameIndex> index_;  // of the rows
  std::vector<Range> parts_;
  std::vector<SmoothRows> smooths_;
};

}  // namespace pugmark::detail
