#include "support/families.hpp"

namespace families {

const std::vector<Case>& all() {
  static const std::vector<Case> cases{
      {streams_of(Normal{"y"}), {{-1, 0.5}, {3, 2}, {1e6, 0.01}}},
      {streams_of(LogNormal{"y"}), {{1, 1}, {4, 0.5}, {-20, 0.001}}},
      {streams_of(Gamma{"y"}), {{1, 1.2}, {20, 8}, {5, 0.005}, {1, 4}}},
      {streams_of(Weibull{"y"}), {{0.8, 1}, {2.5, 15}, {200, 1e6}}},
      {streams_of(Exponential{"y"}), {{2}, {0.1}, {1e-9}}},
      {streams_of(Poisson{"y"}), {{0.7}, {9}, {1e6}, {0.001}}},
      {streams_of(Beta{"y"}), {{1.5, 9}, {7, 3}, {0.6, 40}, {5e4, 2e4}}},
      {streams_of(VonMises{"y"}), {{-0.2, 6}, {2.6, 1.5}, {pi, 715}, {1, 1e-9}, {-3, 1e7}}},
      {streams_of(WrappedCauchy{"y"}), {{-0.2, 0.85}, {2.6, 0.5}, {pi, 0.999}, {1, 1e-9}}},
      {streams_of(ZeroInflated{Gamma{"y"}}), {{1, 1.2, 0.3}, {20, 8, 0.1}}},
      {streams_of(ZeroInflated{Weibull{"y"}}), {{0.8, 1, 0.3}, {2.5, 15, 0.1}}},
      {streams_of(Bernoulli{"y"}), {{0.08}, {0.9}}},
      {streams_of(NegativeBinomial{"y"}), {{0.7, 2}, {19, 3}, {1e4, 50}, {3, 1e12}, {2, 0.05}}},
      {streams_of(Binomial{"y", 12}), {{0.1}, {0.7}}},
      {streams_of(Categorical{"y", {"a", "b", "c"}}), {{0.1, 0.05}, {3, 9}}},
      {streams_of(StudentT{"y"}), {{-1, 0.5, 4}, {6, 2, 3}, {1e6, 0.01, 1e9}, {0, 1, 2}}},
      {streams_of(InflatedBeta{"y"}), {{1.5, 9, 0.05, 0.3}, {7, 3, 0.2, 0.1}}},
      {streams_of(Rounded{Gamma{"y"}}), {{1.5, 1.8}, {20, 8}, {7, 0.3}}},
      {streams_of(Rounded{Normal{"y"}, 0.5}), {{-1, 0.4}, {3, 2}}},
      {streams_of(Gumbel{"y"}), {{100, 2}, {115, 4}}}};
  return cases;
}

}  // namespace families
