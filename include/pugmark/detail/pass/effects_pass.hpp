#pragma once

#include <pugmark/detail/pass/stream_pass.hpp>

#include <algorithm>
#include <vector>

namespace pugmark::detail {

/// For a stream whose parameters depend on covariates. Each pack of rows has its own parameters,
/// from which the family gives that pack's density and score; the chain rule does the rest.
class EffectsPass final : public StreamPass {
 public:
  EffectsPass(const Model& model, std::size_t s, const Observations& observations, Lanes lanes)
      : StreamPass(model, s, observations.features[s], lanes),
        capacity_(lanes.packs(block_rows(lanes))),
        parameters_(capacity_ * stream().size()),
        row_scores_(capacity_ * stream().score_size()),
        slopes_(capacity_ * size()),
        weighted_(capacity_ * stream().size()),
        direction_(capacity_) {
    for (std::size_t e = 0; const Effect& effect : model.layout().effects()) {
      if (effect.stream == s)
        effects_.push_back({&effect, &observations.effects[e], effect.first_row - model.offset(s)});
      ++e;
    }
    active_.reserve(size());
  }

  void begin() override {}

  /// The family's parameters in one state, pack by pack, until the next call.
  const Pack* parameters(Range rows, int state) {
    predict(rows, state);
    return parameters_.data();
  }

  void add_log_densities(Range rows, Pack* table) override {
    for (int state = 0; state < states(); ++state) {
      predict(rows, state);
      each_pack(rows, [&](Index pack, const StreamBlock& one) {
        stream().add_log_densities(one, table + pack * states() + state);
      });
    }
  }

  void clear_sums() override {
    StreamPass::clear_sums();
    std::ranges::fill(scores(), Pack{});
  }

  void add_statistics(Range rows, const Pack* weights) override {
    for (int state = 0; state < states(); ++state) {
      predict(rows, state);
      Pack* const own = sums_of(state);
      Pack total = own[0];
      each_pack(rows, [&](Index pack, const StreamBlock& one) {
        std::fill_n(own, stream().about.statistics, Pack{});
        stream().add_statistics(one, weights + pack * states() + state, own);
        stream().score(&parameters_[pack * stream().size()], own,
                       &row_scores_[pack * stream().score_size()]);
        total += own[0];
      });
      own[0] = total;
      chain(lanes().packs(rows.size), score(state));
    }
  }

  void finish() override {
    lanes().complete(sums);
    lanes().complete(scores());
  }

 private:
  struct Own {
    const Effect* effect;
    const EffectDesign* design;
    Index first;  // of its coefficients in the stream's part
  };

  /// A row of the part that these rows depend on, and the family's parameter that it moves.
  struct Active {
    Index row;
    Index parameter;
  };

  template <class Visit>
  void each_pack(Range rows, Visit visit) {
    const StreamBlock all = block(rows);
    for (Index pack = 0; pack < all.packs(); ++pack) {
      stream().coefficients(&parameters_[pack * stream().size()], coefficients_of(0));
      visit(pack, all.one(pack, coefficients_of(0)));
    }
  }

  /// The derivative of a parameter, on its link scale, in a row of the part.
  Pack* slope(Index row) { return &slopes_[row * capacity_]; }

  void predict(Range rows, int state) {
    const Index packs = lanes().packs(rows.size);
    const Index count = stream().size();
    const Pack* const own = &values[state * size()];
    active_.clear();
    for (Index k = 0; k < count; ++k) {
      for (Index p = 0; p < packs; ++p) parameters_[p * count + k] = own[k];
      std::fill_n(slope(k), packs, broadcast(1));
      active_.push_back({k, k});
    }
    for (const Own& one : effects_) {
      const Index k = one.effect->parameter;
      const Link link = stream().about.parameters[k].link;
      Pack* const predictor = weighted_.data();
      std::fill_n(predictor, packs, to_link_scale(link, own[k]));
      for (Index term = 0; term < one.effect->linear(); ++term) {
        if (!one.design->terms[term].meets(rows)) continue;
        const double* x = one.design->terms[term].from(rows.first);
        const Pack coefficient = own[one.first + term];
        Pack* const values_of_term = slope(one.first + term);
        for (Index p = 0; p < packs; ++p)
          predictor[p] += coefficient * (values_of_term[p] = lanes().read(x, p));
        active_.push_back({one.first + term, k});
      }
      if (!one.effect->pulls.empty()) pull(one, rows, own, predictor);
      for (Index p = 0; p < packs; ++p)
        parameters_[p * count + k] = from_link_scale(link, predictor[p]);
    }
  }

  /// Turns each angle to the direction of its unit vector plus the pulls.
  void pull(const Own& one, Range rows, const Pack* own, Pack* angles) {
    const Index packs = lanes().packs(rows.size);
    const Index linear = one.effect->linear();
    const auto toward = [&](Index term, int side, Index p) {
      const auto& column = one.design->terms[2 * term - linear + side];
      return column.meets(rows) ? lanes().read(column.from(rows.first), p) : Pack{};
    };
    for (Index p = 0; p < packs; ++p) {
      const auto [cosine, sine] = unit_vector(angles[p]);
      Pack x = cosine;
      Pack y = sine;
      for (Index term = linear; term < one.effect->size(); ++term) {
        x += own[one.first + term] * toward(term, 0, p);
        y += own[one.first + term] * toward(term, 1, p);
      }
      angles[p] = atan2(y, x);
      const Pack inverse = 1 / larger(x * x + y * y, broadcast(1e-30));
      direction_[p] = (x * cosine + y * sine) * inverse;
      for (Index term = linear; term < one.effect->size(); ++term)
        slope(one.first + term)[p] = (x * toward(term, 1, p) - y * toward(term, 0, p)) * inverse;
    }
    for (const auto [row, parameter] : active_) {
      for (Index p = 0; p < packs && parameter == one.effect->parameter; ++p)
        slope(row)[p] *= direction_[p];
    }
    for (Index term = linear; term < one.effect->size(); ++term)
      active_.push_back({one.first + term, one.effect->parameter});
  }

  /// From the scores of the packs to that of the part.
  void chain(Index packs, Pack* result) {
    const Index count = stream().size();
    const Index stride = stream().score_size();
    for (const auto [row, k] : active_) {
      const Pack* const x = slope(row);
      for (Index p = 0; p < packs; ++p) {
        const Pack* const own = &row_scores_[p * stride];
        result[row] += own[k] * x[p];
        for (Index l = 0; l < count; ++l)
          weighted_[l * capacity_ + p] =
              own[count + triangle(std::max(k, l), std::min(k, l))] * x[p];
      }
      for (const auto [other, l] : active_) {
        if (other > row) break;
        result[size() + triangle(row, other)] += sum_over(
            packs,
            [w = &weighted_[l * capacity_], z = slope(other)](Index p) { return w[p] * z[p]; });
      }
    }
  }

  Index capacity_;
  std::vector<Own> effects_;
  std::vector<Active> active_;
  std::vector<Pack> parameters_;
  std::vector<Pack> row_scores_;
  std::vector<Pack> slopes_;
  std::vector<Pack> weighted_;
  std::vector<Pack> direction_;
};

}  // namespace pugmark::detail
