// What only large data brings into play: threads within a fit, the search on a sample, and a
// history that is worked out again.

#include "support/catch.hpp"

#include <pugmark/pugmark.hpp>

using namespace pugmark;

namespace {

Model overlapping_normals() {
  Model model = Hmm{2, Normal{"y"}};
  model.parameters().emission << 0, 2.5, 1, 1.5;
  model.set_transition_matrix({{0.9, 0.1}, {0.2, 0.8}});
  return model;
}

}  // namespace

TEST_CASE("a pass that threads share gives the whole pass's result", "[scale]") {
  const Tracks layout = hourly_tracks(std::vector<Index>(30, 700));
  Model model = overlapping_normals();
  model.add_effect("y", "mean", RandomIntercept{layout});
  model.set("y", "mean:id=7", {0.5});
  model.share("y", "sd");
  const Problem problem{model, simulate(model, layout, 1).tracks};
  std::vector<Evaluation> results(3, Evaluation{problem.domain()});
  for (Evaluation& result : results) result.point = problem.point();
  detail::Sweep<Pack>{problem, Lanes::one_set(), detail::Information::exact}.run(results[0]);
  Pass{problem, 1}.run(results[1]);
  Pass{problem, 3}.run(results[2]);
  CHECK_THAT(results[1].value, close_to(results[0].value, 1e-13));
  CHECK((results[1].gradient - results[0].gradient).norm() < 1e-8);
  CHECK((results[1].information[0] - results[0].information[0]).norm() < 1e-7);
  CHECK(results[2].gradient == results[1].gradient);
}

TEST_CASE("a search on a sample ends at the maximum of all the data", "[scale]") {
  const Tracks tracks =
      simulate(overlapping_normals(), hourly_tracks({600000, 3, 20000}), 1).tracks;
  const auto fitted = fit(Hmm{2, Normal{"y"}}, tracks);
  CHECK(fitted.converged());
  CHECK(fitted.observed_rows == tracks.rows());
  CHECK(fitted.evidence.reached_best > 3);
  CHECK_THAT(fitted.log_likelihood,
             near(fit_direct(overlapping_normals(), tracks).log_likelihood, 1e-4));

  // The start of a track too long to keep is smoothed as a short one that is kept whole.
  RowList rows(2000);
  std::iota(rows.begin(), rows.end(), 0);
  const Tracks opening{tracks.table().take(rows)};
  CHECK((smoothed_probabilities(fitted.model, tracks).topRows(1500) -
         smoothed_probabilities(fitted.model, opening).topRows(1500))
            .norm() < 1e-9);
  CHECK((filtered_probabilities(fitted.model, tracks).topRows(2000) -
         filtered_probabilities(fitted.model, opening))
            .norm() < 1e-9);
  CHECK(std::ranges::equal(std::span<const int>{viterbi(fitted.model, tracks)}.first(1500),
                           std::span<const int>{viterbi(fitted.model, opening)}.first(1500)));
}
