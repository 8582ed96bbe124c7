#include <pugmark/emission/normal.hpp>
#include <pugmark/inference/simulate.hpp>

using namespace pugmark;

struct WithoutDensity {
  std::string column;
  static constexpr std::string_view name = "incomplete";
  static constexpr Support support = Support::positive;
  static constexpr std::array parameters{Parameter{"rate", Link::log}};
};

struct WithoutSampler : WithoutDensity {
  template <class Number>
  static Number log_density(Number y, const std::array<Number, 1>& p) {
    return log(p[0]) - p[0] * y;
  }
};

struct WithoutBasis {
  static Names covariates() { return {}; }
  static Names terms() { return {}; }
};

#ifdef PUGMARK_EXPECT_ERRORS
static_assert(!detail::check_family<WithoutDensity>());
static_assert(!detail::check_transition<WithoutBasis>());
template Simulation pugmark::simulate(const Hmm<2, WithoutSampler>&, const Tracks&, std::uint64_t);
#endif
