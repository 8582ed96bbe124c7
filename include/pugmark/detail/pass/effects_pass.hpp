#pragma once

#include <pugmark/detail/pass/stream_pass.hpp>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace pugmark::detail {

/// For a stream whose parameters depend on covariates. Each run of packs with the same terms has
/// its own parameters, from which the family gives that run's densities and score; the chain rule
/// does the rest. A run is one pack under a continuous covariate, and a whole track under its
/// animal's.
class EffectsPass final : public StreamPass {
 public:
  EffectsPass(const Model& model, std::size_t s, const Observations& observations, Lanes lanes)
      : StreamPass(model, s, observations.features[s], lanes),
        capacity_(lanes.packs(block_rows(lanes))),
        parameters_(capacity_ * stream().size()),
        run_scores_(capacity_ * stream().score_size()),
        slopes_(slope_stride() * common()),
        weighted_(capacity_ * stream().size()),
        column_(capacity_) {
    for (std::size_t e = 0; const Effect& effect : model.layout().effects()) {
      if (effect.stream == s)
        effects_.push_back({&effect, &observations.effects[e], effect.first_row - model.offset(s)});
      ++e;
    }
    for (Index row = 0, next = 0; row < size(); ++row)
      places_.push_back(model.layout().rows()[model.offset(s) + row].of_level ? -1 : next++);
    has_runs_ = std::ranges::all_of(effects_, &EffectDesign::has_runs, &Own::design);
    has_pulls_ =
        std::ranges::any_of(effects_, [](const Own& one) { return !one.effect->pulls.empty(); });
    active_.reserve(common());
    runs_.reserve(capacity_);
  }

  void begin() override {}

  /// The family's parameters in one state, pack by pack, until the next call.
  const Pack* parameters(Range rows, int state) {
    divide(rows, false);
    predict(state);
    return parameters_.data();
  }

  void add_log_densities(Range rows, Pack* table) override {
    divide(rows, has_runs_);
    const Index packs = lanes().packs(rows.size);
    for (int state = 0; state < states(); ++state) {
      predict(state);
      std::fill_n(column_.begin(), packs, Pack{});
      stream().add_run_densities(block(rows), runs(), column_.data());
      for (Index p = 0; p < packs; ++p) table[p * states() + state] += column_[p];
    }
  }

  void clear_sums(Information information) override {
    StreamPass::clear_sums(information);
    information_ = information;
    std::ranges::fill(scores(), Pack{});
  }

  void add_statistics(Range rows, const Pack* weights) override {
    divide(rows, has_runs_);
    for (int state = 0; state < states(); ++state) {
      predict(state);
      for (Index p = 0; p < lanes().packs(rows.size); ++p)
        column_[p] = weights[p * states() + state];
      Pack* const own = sums_of(state);
      const Pack before = own[0];
      own[0] = before +
               stream().score_runs(block(rows), runs(), column_.data(), own, run_scores_.data());
      chain(score(state));
      for (const Own& one : effects_) chain_levels(one, score(state));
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
    Index first;     // of its coefficients in the stream's part
    Range active{};  // its linear terms among the active rows
  };

  /// A row of the part that these rows depend on, and the family's parameter that it moves.
  struct Active {
    Index row;
    Index parameter;
  };

  [[nodiscard]] Index count() const { return std::ssize(runs_); }
  [[nodiscard]] Index rows_per_pack() const { return lanes().many() ? 1 : pack_width; }
  [[nodiscard]] Index first_row(Index pack) const { return rows_.first + pack * rows_per_pack(); }

  void divide(Range rows, bool joining) {
    rows_ = rows;
    stale_ = true;
    if (!joining && count() == lanes().packs(rows.size) && runs_.back().end() == count()) return;
    runs_.clear();
    for (Index end = lanes().packs(rows.size); end > 0; end = runs_.back().first) {
      Index start = rows.first;
      for (const Own& one : effects_)
        start = std::max(start, one.design->run_start(first_row(end) - 1));
      const Index first = joining ? std::min(lanes().packs(start - rows.first), end - 1) : end - 1;
      runs_.push_back({first, end - first});
    }
    std::ranges::reverse(runs_);
  }

  Runs runs() {
    return {runs_, parameters_.data(), effects_.back().effect->parameter == 0, coefficients_of(0)};
  }

  /// For each run and random intercept, `visit(run, row of the part, element)`. The element is -1
  /// where the whole pack has that level.
  template <class Visit>
  void each_level(const Own& one, Visit visit) const {
    for (std::size_t k = 0; k < one.effect->terms.level_terms().size(); ++k) {
      for (Index r = 0; r < count(); ++r) {
        const auto term = [&](int element) {
          return one.design->level_term(k, first_row(runs_[r].first) + element);
        };
        int alike = 1;
        while (alike < rows_per_pack() && term(alike) == term(0)) ++alike;
        const bool whole = alike == rows_per_pack();
        for (int element = 0; element < (whole ? 1 : pack_width); ++element) {
          if (term(element) >= 0) visit(r, one.first + term(element), whole ? -1 : element);
        }
      }
    }
  }

  static void add_to(Pack& sum, Pack more, int element) {
    if (element < 0) sum += more;
    if (element >= 0) sum[element] += more[element];
  }

  /// The derivative of a parameter, on its link scale, in a row of the part.
  Pack* slope(Index row) { return &slopes_[places_[row] * slope_stride()]; }
  /// Not a power of two, at which all the slopes would compete for the same part of the cache.
  [[nodiscard]] Index slope_stride() const { return capacity_ + 2; }

  /// Finds the active rows and their slopes before any pull, which are the same in every state.
  void read_terms() {
    const Index run_count = count();
    const Lanes use = lanes();
    const Range* const runs = runs_.data();
    active_.clear();
    for (Index k = 0; k < stream().size(); ++k) {
      std::fill_n(slope(k), run_count, broadcast(1));
      active_.push_back({k, k});
    }
    for (Own& one : effects_) {
      one.active.first = std::ssize(active_);
      for (const Index term : one.design->common) {
        if (!one.design->terms[term].meets(rows_)) continue;
        const double* const x = one.design->terms[term].from(rows_.first);
        Pack* const values_of_term = slope(one.first + term);
        for (Index r = 0; r < run_count; ++r) values_of_term[r] = use.read(x, runs[r].first);
        active_.push_back({one.first + term, one.effect->parameter});
      }
      one.active.size = std::ssize(active_) - one.active.first;
    }
  }

  /// An effect's linear predictor in each run, four runs at a time, which stay in registers.
  void add_terms(const Own& one, const Pack* own, Pack base, Pack* predictor) {
    const auto terms = std::span{active_}.subspan(one.active.first, one.active.size);
    for (Index r = 0, end = count(); r < end; r += 4) {
      Packs<4> totals{base, base, base, base};
      for (const Active& term : terms) {
        const Pack* const x = slope(term.row) + r;
#pragma GCC unroll 4
        for (int q = 0; q < 4; ++q) totals[q] += own[term.row] * x[q];
      }
#pragma GCC unroll 4
      for (int q = 0; q < 4; ++q) predictor[r + q] = totals[q];
    }
  }

  void predict(int state) {
    const Index own_size = stream().size();
    const Index run_count = count();
    const Pack* const own = &values[state * size()];
    Pack* const parameters = parameters_.data();
    if (std::exchange(stale_, has_pulls_)) read_terms();
    for (Index k = 0; k < own_size; ++k) {
      const Pack value = own[k];
      for (Index r = 0; r < run_count; ++r) parameters[r * own_size + k] = value;
    }
    for (const Own& one : effects_) {
      const Index k = one.effect->parameter;
      const Link link = stream().about.parameters[k].link;
      Pack* const predictor = weighted_.data();
      add_terms(one, own, to_link_scale(link, own[k]), predictor);
      each_level(one,
                 [&](Index r, Index row, int element) { add_to(predictor[r], own[row], element); });
      if (!one.effect->pulls.empty()) pull(one, own, predictor);
      for (Index r = 0; r < run_count; ++r)
        parameters[r * own_size + k] = from_link_scale(link, predictor[r]);
    }
  }

  /// Turns each angle to the direction of its unit vector plus the pulls.
  [[gnu::flatten]] void pull(const Own& one, const Pack* own, Pack* angles) {
    const Index linear = one.effect->linear();
    const auto toward = [&](Index term, int side, Index r) {
      const auto& column = one.design->terms[2 * term - linear + side];
      return column.meets(rows_) ? lanes().read(column.from(rows_.first), runs_[r].first) : Pack{};
    };
    for (Index r = 0; r < count(); ++r) {
      const auto [cosine, sine] = unit_vector(angles[r]);
      Pack x = cosine;
      Pack y = sine;
      for (Index term = linear; term < one.effect->size(); ++term) {
        x += own[one.first + term] * toward(term, 0, r);
        y += own[one.first + term] * toward(term, 1, r);
      }
      angles[r] = atan2(y, x);
      const Pack inverse = 1 / larger(x * x + y * y, broadcast(1e-30));
      for (const auto [row, parameter] : active_) {
        if (parameter == one.effect->parameter) slope(row)[r] *= (x * cosine + y * sine) * inverse;
      }
      for (Index term = linear; term < one.effect->size(); ++term)
        slope(one.first + term)[r] = (x * toward(term, 1, r) - y * toward(term, 0, r)) * inverse;
    }
    for (Index term = linear; term < one.effect->size(); ++term)
      active_.push_back({one.first + term, one.effect->parameter});
  }

  /// With many terms that change in each of many rows, a sample of the packs tells the optimiser
  /// enough. It thins as the terms grow, to keep the cost linear in them; that many are a smooth's,
  /// whose penalty leaves a dozen or so to the data.
  [[nodiscard]] Index sampling_stride() const {
    const Index terms = std::ssize(active_);
    if (information_ != Information::sampled || terms <= 5 || has_runs_) return 1;
    const Index enough_rows = 50 * std::min<Index>(terms, 12);
    return std::clamp<Index>(block(rows_).stride / enough_rows, 1, std::max<Index>(5, terms / 3));
  }

  /// From the scores of the runs to that of the part.
  void chain(Pack* result) {
    const Index own_size = stream().size();
    const Index stride = stream().score_size();
    const Pack* const scores = run_scores_.data();
    const Index every = sampling_stride();
    const Index taken = (count() + every - 1) / every;
    const double weight = static_cast<double>(count()) / static_cast<double>(taken);
    for (const auto [row, k] : active_) {
      const Pack* const x = slope(row);
      result[row] +=
          sum_over(count(), [=, own = scores + k](Index r) { return own[r * stride] * x[r]; });
      if (information_ == Information::none) continue;
      for (Index l = 0; l < own_size; ++l) {
        const Pack* const own = scores + own_size + triangle(std::max(k, l), std::min(k, l));
        Pack* const weighted = &weighted_[l * capacity_];
        for (Index r = 0; r < taken; ++r) weighted[r] = own[r * every * stride] * x[r * every];
      }
      for (const auto [other, l] : active_) {
        if (other > row) break;
        result[size() + triangle(places_[row], places_[other])] +=
            weight * sum_over(taken, [every, w = &weighted_[l * capacity_],
                                      z = slope(other)](Index r) { return w[r] * z[r * every]; });
      }
    }
  }

  /// A level's intercept moves its parameter as the parameter's own value does.
  void chain_levels(const Own& one, Pack* result) {
    const Index k = one.effect->parameter;
    Pack* const diagonal = result + size() + triangle(common());
    each_level(one, [&](Index r, Index row, int element) {
      const Pack* const own = &run_scores_[r * stream().score_size()];
      const Pack x = slope(k)[r];
      add_to(result[row], own[k] * x, element);
      add_to(diagonal[row], own[stream().size() + triangle(k, k)] * x * x, element);
    });
  }

  Index capacity_;
  Information information_ = Information::exact;
  std::vector<Own> effects_;
  std::vector<Index> places_;  // of each row of the part among those that are not of a level
  bool has_runs_ = false;
  bool has_pulls_ = false;  // which change the slopes
  bool stale_ = true;       // whether read_terms() is due
  Range rows_;
  std::vector<Range> runs_;  // of its packs
  std::vector<Active> active_;
  std::vector<Pack> parameters_;
  std::vector<Pack> run_scores_;
  std::vector<Pack> slopes_;
  std::vector<Pack> weighted_;
  std::vector<Pack> column_;  // one state's densities or weights
};

}  // namespace pugmark::detail
