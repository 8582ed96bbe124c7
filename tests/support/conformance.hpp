#pragma once

#include "support/catch.hpp"
#include "support/oracle.hpp"

#include <pugmark/inference/likelihood.hpp>
#include <pugmark/inference/viterbi.hpp>

#include <vector>

// The checks that every model must pass, whatever its policies.

namespace conformance {

using namespace pugmark;

inline void matches_enumeration(const Model& model, const Tracks& tracks,
                                const oracle::Hmm& plain) {
  const Matrix smoothed = smoothed_probabilities(model, tracks);
  const Matrix filtered = filtered_probabilities(model, tracks);
  const std::vector<int> path = viterbi(model, tracks);
  const std::vector<int> local = local_decoding(model, tracks);
  double total = 0;
  for (const auto& track : tracks.tracks()) {
    const auto rows = tracks.rows(track);
    const oracle::Enumeration all{plain, rows};
    total += all.log_likelihood;
    std::vector<int> own;
    for (Index t = 0; const auto row : rows) {
      own.push_back(path[row]);
      const oracle::Enumeration past{plain, rows.first(t + 1)};
      CHECK_THAT((smoothed.row(row) - all.smoothed.row(t)).norm(), near(0, 1e-9));
      CHECK_THAT((filtered.row(row) - past.smoothed.row(t)).norm(), near(0, 1e-9));
      CHECK_THAT(all.smoothed(t, local[row]), near(all.smoothed.row(t).maxCoeff(), 1e-9));
      ++t;
    }
    CHECK_THAT(oracle::log_joint(plain, rows, own), close_to(all.best));
  }
  CHECK_THAT(log_likelihood(model, tracks), close_to(total));
}

/// For one parameter set, and for the same set in the last of a vector of different ones.
inline void gradient_matches_differences(const Model& model, const Tracks& tracks,
                                         double tolerance = 1e-5) {
  const Problem problem{model, tracks};
  Evaluation alone{problem.domain()};
  alone.point = problem.point();
  Pass{problem}.run(alone);

  std::vector<Evaluation> sets(pack_width, alone);
  std::vector<detail::Request> requests;
  for (Evaluation& set : sets) {
    requests.push_back({&set});
    set.point.array() += 0.01 * static_cast<double>(sets.size() - requests.size());
  }
  detail::Sweep<Pack>{problem, Lanes::many_sets(), detail::Information::exact}.run(requests);

  Likelihood plain{problem};
  const auto likelihood = [&](const Vector& point) {
    return plain(point) - problem.coordinates.penalty(point);
  };
  CHECK_THAT(alone.value, close_to(likelihood(alone.point)));
  for (const Evaluation& set : sets) CHECK_THAT(set.value, close_to(likelihood(set.point), 1e-9));
  for (Index k = 0; k < alone.point.size(); ++k) {
    if (problem.domain().reach[k] == 0) continue;
    CAPTURE(k);
    const Vector step = 1e-5 * Vector::Unit(alone.point.size(), k);
    const double slope = (likelihood(alone.point + step) - likelihood(alone.point - step)) / 2e-5;
    CHECK_THAT(alone.gradient[k], close_to(slope, tolerance));
    CHECK_THAT(sets.back().gradient[k], close_to(alone.gradient[k], 1e-7));
  }
}

}  // namespace conformance
