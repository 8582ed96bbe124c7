// Two normal states for TMB, with a random intercept per individual on each mean and each logit.

#include <TMB.hpp>

template <class Type>
Type objective_function<Type>::operator()() {
  DATA_VECTOR(y);
  DATA_IVECTOR(id);
  PARAMETER_VECTOR(fixed);       // two means, two logits of leaving, two log sds
  PARAMETER_MATRIX(intercepts);  // individual by the first four of those
  PARAMETER_VECTOR(log_spread);

  Type total = 0;
  for (int k = 0; k < 4; ++k)
    total += dnorm(vector<Type>(intercepts.col(k)), Type(0), exp(log_spread(k)), true).sum();
  vector<Type> forward(2);
  for (int t = 0; t < y.size(); ++t) {
    const auto own = [&](int k) { return fixed(k) + intercepts(id(t), k); };
    if (t == 0 || id(t) != id(t - 1)) {
      forward.fill(Type(0.5));
    } else {
      const Type flow = forward(0) * invlogit(own(2)) - forward(1) * invlogit(own(3));
      forward(0) -= flow;
      forward(1) += flow;
    }
    for (int j = 0; j < 2; ++j) forward(j) *= dnorm(y(t), own(j), exp(fixed(4 + j)));
    const Type scale = forward.sum();
    total += log(scale);
    forward /= scale;
  }
  return -total;
}
