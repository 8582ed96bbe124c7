#include <pugmark/emission/families.hpp>
#include <pugmark/inference/simulate.hpp>
#include <pugmark/terms/sinusoidal.hpp>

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

struct WithoutRow {
  Homogeneous terms;
  static constexpr std::string_view name = "incomplete";
};

#ifdef PUGMARK_EXPECT_ERRORS
static_assert(!detail::check_family<WithoutDensity>());
static_assert(!detail::check_term<WithoutBasis>());
template Simulation pugmark::simulate(const Hmm<2, WithoutSampler>&, const Tracks&, std::uint64_t);
static_assert(!detail::check_chain<WithoutRow>());

void impossible_compositions() {
  const Normal y{"y"};
  const Poisson counts{"dwell"};
  Hmm{states<1>, y, Dwell{counts}};
  Hmm{states<2>, y, Groups{2, Dwell{counts, Terms{Sinusoidal{"hour"}}}}, StationaryInitial{}};
  Hmm{states<2>, y, Dwell{y}};
  Hmm{states<2>, y, Dwell{counts, Memoryless{}}};
  Hmm{states<2>, y, Groups{2, Groups<Groups<>>{2, Groups{2}}}};
  Hmm{states<2>, Rounded{VonMises{"angle"}}};
  Hmm model{states<2>, y};
  model.set<0, "mean">(1, 2, 3);
  model.set<0, "rate">(1);
  model.logits<0, 2>();
}
#endif
