#pragma once

#include <pugmark/detail/pass/observations.hpp>

#include <span>
#include <string>
#include <vector>

namespace pugmark::detail {

/// Takes a model's values from rows that arrive one at a time, without allocating. A row has a
/// number for each column: if every term reads the column as levels, the index of its level.
class RowReader {
 public:
  explicit RowReader(const Model& model)
      : model_(&model),
        columns_(model.layout().columns()),
        inputs_(inputs_of_all(model.formulas())) {
    for (const auto& stream : model.streams())
      streams_.push_back(locate_names(stream->inputs(), columns_));
    moves_ = sources_of(model.transition());
    for (const Effect& effect : model.layout().effects())
      effects_.push_back({sources_of(effect.terms), locate_names(effect.pulls, columns_)});
    if (!model.known_states.empty()) columns_.push_back(model.known_states);
    values_.reserve(2 * columns_.size());
    label_.reserve(32);
  }

  [[nodiscard]] const Names& columns() const { return columns_; }

  /// Writes the row, of which `before` have been read, to one-row observations and the chain's
  /// terms.
  void read(std::span<const double> row, Index before, Observations& observations, Vector& terms) {
    const auto place = [&] { return concatenate("row ", before + 1); };
    if (row.size() != columns_.size())
      throw InputError("a row needs ", quoted_list(columns_), ", and this one has ", row.size(),
                       " values");

    for (std::size_t k = 0; const Margin& margin : model_->layout().margins()) {
      const auto& about = margin.stream->about;
      require_value(*margin.stream, row[k++],
                    about.trials_column.empty() ? about.trials : row[streams_[margin.owner].back()],
                    place);
    }
    for (std::size_t s = 0; Matrix & features : observations.features) {
      values_.clear();
      for (const Index k : streams_[s]) values_.push_back(&row[k]);
      features(0, 0) = missing;
      model_->streams()[s++]->write_features(values_.data(), 1, features.data(), features.rows());
    }
    for (std::size_t e = 0; const auto& [sources, pulls] : effects_) {
      RowBuffer angles;
      for (std::size_t k = 0; k < pulls.size(); ++k) angles[k] = row[pulls[k]];
      observations.effects[e].set_row(model_->layout().effects()[e], 0,
                                      pick(sources, row, place).data(), angles.data(), place);
      ++e;
    }
    if (!observations.known.empty())
      observations.known[0] = known_state(*model_, row.back(), place);
    model_->transition().basis(pick(moves_, row, place).data(), terms.data(), place);
  }

  /// A track of one row that has this row's covariates for the chain, or none if `row` is empty.
  [[nodiscard]] Tracks as_tracks(std::span<const double> row) const {
    Table table{{model_->transition().wait_column(), {0.0}}};
    for (const Source& source : row.empty() ? Sources{} : moves_)
      table.set(input_column(*source.given_as, {row[source.place]}));
    return Tracks{table};
  }

 private:
  /// Where a row has one of a formula's inputs, and as what.
  struct Source {
    Index place;
    const Input* given_as;
    const Input* needed_as;
  };
  using Sources = std::vector<Source>;

  struct EffectSources {
    Sources terms;
    std::vector<Index> pulls;
  };

  Sources sources_of(const Formula& formula) {
    Sources sources;
    for (const Input& input : formula.inputs()) {
      const Input& given = inputs_[main_input(inputs_, input.column)];
      sources.push_back({locate_names({input.column}, columns_).front(), &given,
                         given.levels == input.levels ? &given : &input});
    }
    return sources;
  }

  RowBuffer pick(const Sources& sources, std::span<const double> row, Place place) {
    RowBuffer values;
    for (double* next = values.data(); const auto& [k, given_as, needed_as] : sources) {
      if (!std::isfinite(row[k]))
        throw MissingCovariate("covariate '", columns_[k], "', ", place(), ": the value is ",
                               row[k], "; fill it in");
      *next++ = translate_or_refuse(*given_as, row[k], *needed_as, label_, place);
    }
    return values;
  }

  const Model* model_;
  Names columns_;
  Inputs inputs_;
  std::vector<std::vector<Index>> streams_;
  Sources moves_;
  std::vector<EffectSources> effects_;
  std::vector<const double*> values_;  // of one stream
  std::string label_;
};

}  // namespace pugmark::detail
