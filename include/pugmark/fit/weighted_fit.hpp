#pragma once

#include <pugmark/inference/coordinates.hpp>
#include <pugmark/numeric/ascent.hpp>

#include <algorithm>
#include <vector>

namespace pugmark {

/// Whether a stream's M-step comes straight from its weighted sums.
inline bool has_closed_form(const Model& model, std::size_t stream) {
  for (Index row = model.offset(stream); row < model.offset(stream + 1); ++row) {
    if (model.is_fixed(row)) return false;
  }
  return model.streams()[stream]->about.has_maximiser;
}

/// Fits one state of one stream to weighted rows: in closed form if there is one, and otherwise by
/// Fisher scoring.
class WeightedFit {
 public:
  WeightedFit(const Model& model, std::size_t stream, const Matrix& features)
      : stream_(model.streams()[stream].get()),
        features_(&features),
        rows_(features.rows() - pack_width),
        closed_form_(has_closed_form(model, stream)),
        weights_(lanes, rows_, 1),
        densities_(weights_),
        partial_sums_(stream_->about.statistics),
        sums_(stream_->about.statistics) {
    std::vector<double> reach;
    for (Index row = model.offset(stream); const Parameter& parameter : stream_->about.parameters) {
      reach.push_back(model.is_fixed(row++) ? 0 : Coordinates::reach_of(parameter.link));
    }
    domain_.add_block(reach);
  }

  /// Moves `parameters` to the maximum.
  void maximise(const double* weights, double* parameters, double tolerance) {
    std::copy_n(weights, rows_, weights_.numbers());
    if (closed_form_) {
      gather(parameters);
      stream_->maximise(parameters, sums_.data());
      return;
    }
    Vector point(stream_->size());
    for (int k = 0; k < point.size(); ++k) point[k] = to_coordinate(link(k), parameters[k]);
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

 private:
  static constexpr Lanes lanes = Lanes::one_set();

  [[nodiscard]] Link link(int k) const { return stream_->about.parameters[k].link; }
  [[nodiscard]] StreamBlock block() const {
    return {lanes, features_, {0, rows_}, 1, coefficients_.data()};
  }

  void gather(const double* parameters) {
    coefficients_ = stream_->packed_coefficients(parameters);
    std::ranges::fill(partial_sums_, Pack{});
    stream_->add_statistics(block(), weights_.pack(0), partial_sums_.data());
    for (Index k = 0; k < std::ssize(partial_sums_); ++k) sums_[k] = sum(partial_sums_[k]);
  }

  void evaluate(const double* parameters, Evaluation& at) {
    at.clear();
    gather(parameters);
    stream_->add_score(parameters, sums_.data(), at.gradient.data(), at.information[0]);
    densities_.fill(rows_, 0);
    stream_->add_log_densities(block(), densities_.pack(0));
    Pack total{};
    for (Index k = 0; k < lanes.packs(rows_); ++k) {
      const Pack weight = *weights_.pack(k);
      total += weight > 0 ? weight * *densities_.pack(k) : Pack{};
    }
    at.value = sum(total);
  }

  const Stream* stream_;
  const Matrix* features_;
  Index rows_;
  bool closed_form_;
  Domain domain_;
  PackTable weights_;
  PackTable densities_;
  std::vector<Pack> coefficients_;
  std::vector<Pack> partial_sums_;
  Vector sums_;
};

}  // namespace pugmark
