#pragma once

#include <pugmark/detail/pass/densities.hpp>

#include <numeric>
#include <vector>

namespace pugmark::detail {

/// Every stream's parameters in each row and state, as Stream's functions of one value take them.
/// The tracks need the covariates of the model's effects, but no observations.
class RowParameters {
 public:
  RowParameters(const Model& model, const Tracks& tracks) : RowParameters(model, tracks.rows()) {
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      const std::string& trials = model.streams()[s]->about.trials_column;
      if (!trials.empty()) add_trials(tracks.table(), trials, streams_[s]);
    }
    if (!model.layout().effects().empty())
      apply_effects(model, Observations{model, tracks, false}, tracks.order());
  }

  /// From the effects' designs alone, with one trial in each row.
  RowParameters(const Model& model, const Observations& designs, Index rows)
      : RowParameters(model, rows) {
    RowList order(rows);
    std::iota(order.begin(), order.end(), 0);
    apply_effects(model, designs, order);
  }

  /// One state's parameters of a stream, in a row of the table.
  [[nodiscard]] const double* of(std::size_t stream, Index row, int state) const {
    const Matrix& own = streams_[stream];
    return &own(0, own.cols() == states_ ? state : row * states_ + state);
  }
  [[nodiscard]] const double* of(const Margin& margin, Index row, int state) const {
    return of(margin.owner, row, state) + margin.first;
  }

  /// Whether a row lacks the number of trials, so that a stream has no distribution there.
  [[nodiscard]] bool undefined(std::size_t stream, Index row) const {
    return is_missing(of(stream, row, 0)[streams_[stream].rows() - 1]);
  }
  [[nodiscard]] bool varies(std::size_t stream) const { return streams_[stream].cols() > states_; }

 private:
  RowParameters(const Model& model, Index rows) : states_(model.states()) {
    model.require_values();
    for (std::size_t s = 0; const auto& stream : model.streams()) {
      const bool trials = !stream->about.trials_column.empty();
      const bool varies = model.layout().has_effects(s) || trials;
      Matrix own = Matrix::Ones(stream->size() + (trials ? 1 : 0), states_);
      own.topRows(stream->size()) =
          model.parameters().emission.middleRows(model.offset(s++), stream->size());
      streams_.emplace_back(own.replicate(1, varies ? rows : 1));
    }
  }

  void add_trials(const Table& table, const std::string& column, Matrix& all) const {
    for (Index row = 0; const double trials : table.numbers(column)) {
      if (!is_missing(trials) && !objection(Support::count, trials).empty())
        throw InputError("column '", column, "', ", table.place(row), ": ", trials,
                         " is not a number of trials; correct it");
      all.bottomRows(1).middleCols(row++ * states_, states_).setConstant(trials);
    }
  }

  void apply_effects(const Model& model, const Observations& observations, const RowList& order) {
    constexpr Lanes lanes = Lanes::one_set();
    Densities densities{model, observations, lanes};
    densities.load(0, model.parameters().emission);
    for (std::size_t s = 0; s < streams_.size(); ++s) {
      auto* const effects = dynamic_cast<EffectsPass*>(&densities.stream(s));
      const auto& parameters = model.streams()[s]->about.parameters;
      for (int state = 0; effects != nullptr && state < states_; ++state) {
        each_block({0, std::ssize(order)}, lanes, [&](Range block) {
          const Pack* packs = effects->parameters(block, state);
          for (Index t = 0; t < block.size; ++t) {
            double* own = &streams_[s](0, order[block.first + t] * states_ + state);
            for (std::size_t k = 0; k < parameters.size(); ++k) {
              own[k] = packs[t / pack_width * parameters.size() + k][t % pack_width];
              if (parameters[k].link == Link::angle) own[k] = wrap_angle(own[k]);
            }
          }
        });
      }
    }
  }

  Index states_;
  std::vector<Matrix> streams_;  // a column per state, and per row too if they vary
};

}  // namespace pugmark::detail
