// A seeded study of the 95% intervals, on simulated data.

#include "support/catch.hpp"
#include "support/families.hpp"

using namespace pugmark;

TEST_CASE("95% intervals cover between 92 and 98% of the time, for every family", "[coverage]") {
  const Tracks layout = hourly_tracks({1500});
  for (const auto& family : families::all()) {
    Model truth = Hmm{2, family.streams, Homogeneous{}, StationaryInitial{}};
    truth.parameters() = family.model().parameters();
    const std::vector<NamedParameter> parameters = named_parameters(truth);
    const auto covered = replicate({.count = 1000}, [&](std::uint64_t seed) {
      const Tracks tracks = simulate(truth, layout, seed).tracks;
      const auto estimates =
          Uncertainty{fit_direct(truth, tracks).model, tracks, {.threads = 1}}.parameters();
      Vector hits(std::ssize(estimates));
      for (Index k = 0; k < hits.size(); ++k) {
        const int inside = static_cast<int>(estimates[k].lower < parameters[k].value) +
                           static_cast<int>(parameters[k].value < estimates[k].upper);
        hits[k] = inside == (estimates[k].lower > estimates[k].upper ? 1 : 2)
                      ? 1
                      : 0;  // an angle's may wrap
      }
      return hits;
    });
    for (std::size_t k = 0; const Band& coverage : bands_of(covered)) {
      CAPTURE(family.name(), parameters[k++].label());
      CHECK_THAT(coverage.mean, near(0.95, 0.03));
    }
  }
}
