#pragma once

#include <pugmark/detail/optimiser/ascent.hpp>
#include <pugmark/detail/pass/coordinates.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace pugmark::detail {

/// Whether a stream's M-step comes straight from its weighted sums.
inline bool has_closed_form(const Model& model, std::size_t stream) {
  const Stream& own = *model.streams()[stream];
  for (Index k = 0; k < Index{own.size()} * model.states(); ++k) {
    if (model.is_fixed(model.offset(stream) + k % own.size(), k / own.size())) return false;
  }
  return own.about.has_maximiser;
}

/// Fits one state of one stream to weighted rows: in closed form if there is one, and otherwise by
/// Fisher scoring. It fits the family alone, without any effects.
class WeightedFit {
 public:
  WeightedFit(const Model& model, std::size_t stream, const Matrix& features)
      : model_(&model),
        first_row_(model.offset(stream)),
        stream_(model.streams()[stream].get()),
        features_(&features),
        rows_(features.rows() - pack_width),
        closed_form_(has_closed_form(model, stream)),
        weights_(lanes, rows_, 1),
        densities_(weights_),
        sums_(stream_->about.statistics),
        score_(stream_->score_size()) {
    domain_.add_block(std::vector<double>(stream_->size()));
  }

  /// Whether a parameter is fixed in a state; without one, in every state.
  [[nodiscard]] bool holds(int k, std::optional<int> state = {}) const {
    for (int other = 0; other < model_->states(); ++other) {
      if (other == state.value_or(other) && !model_->is_fixed(first_row_ + k, other)) return false;
    }
    return true;
  }

  /// Moves `parameters` to the maximum.
  void maximise(const double* weights, double* parameters, double tolerance,
                std::optional<int> state = {}) {
    std::copy_n(weights, rows_, weights_.numbers());
    if (closed_form_) {
      gather(parameters);
      Numbers totals;
      for (const Pack total : sums_) totals.push_back(total[0]);
      stream_->maximise(parameters, totals.data());
      return;
    }
    Vector point(stream_->size());
    for (int k = 0; k < point.size(); ++k) {
      point[k] = to_coordinate(link(k), parameters[k]);
      domain_.reach[k] = holds(k, state) ? 0 : Coordinates::reach_of(link(k));
    }
    const auto unpack = [&](const Vector& from) {
      for (int k = 0; k < from.size(); ++k) {
        if (domain_.reach[k] > 0) parameters[k] = from_link_scale(link(k), from[k]);
      }
    };
    Ascent ascent{domain_};
    const AscentOptions options{.tolerance = tolerance, .max_evaluations = 500};
    unpack(ascent
               .maximise(point, options,
                         [&](Evaluation& at) {
                           unpack(at.point);
                           evaluate(parameters, at);
                         })
               .point);
  }

  /// The log-likelihood of these parameters, under the weights of the last maximise().
  double log_likelihood(const double* parameters) {
    coefficients_ = stream_->packed_coefficients(parameters);
    densities_.fill(rows_, 0);
    stream_->add_log_densities(block(), densities_.pack(0));
    Pack total{};
    for (Index k = 0; k < lanes.packs(rows_); ++k) {
      const Pack weight = *weights_.pack(k);
      total += weight > 0 ? weight * *densities_.pack(k) : Pack{};
    }
    return sum(total);
  }

 private:
  static constexpr Lanes lanes = Lanes::one_set();

  [[nodiscard]] Link link(int k) const { return stream_->about.parameters[k].link; }
  [[nodiscard]] StreamBlock block() const {
    return {lanes, *features_, {0, rows_}, 1, coefficients_.data()};
  }

  void gather(const double* parameters) {
    coefficients_ = stream_->packed_coefficients(parameters);
    std::ranges::fill(sums_, Pack{});
    stream_->add_statistics(block(), weights_.pack(0), sums_.data());
    lanes.complete(sums_);
  }

  void evaluate(const double* parameters, Evaluation& at) {
    at.clear();
    gather(parameters);
    stream_->score(stream_->packed(parameters).data(), sums_.data(), score_.data());
    for (Index k = 0; k < stream_->size(); ++k) {
      at.gradient[k] = score_[k][0];
      for (Index l = 0; l <= k; ++l)
        at.information[0](k, l) = score_[stream_->size() + triangle(k, l)][0];
    }
    at.value = log_likelihood(parameters);
  }

  const Model* model_;
  Index first_row_;
  const Stream* stream_;
  const Matrix* features_;
  Index rows_;
  bool closed_form_;
  Domain domain_;
  PackTable weights_;
  PackTable densities_;
  std::vector<Pack> coefficients_;
  std::vector<Pack> sums_;
  std::vector<Pack> score_;
};

}  // namespace pugmark::detail
