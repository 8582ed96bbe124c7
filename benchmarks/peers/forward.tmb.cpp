// A forward algorithm for TMB: gamma steps, von Mises turns, and transitions that are linear in
// covariates. Parameters are laid out as pugmark's coordinates are, before whitening.

#include <TMB.hpp>

template <class Type>
Type objective_function<Type>::operator()() {
  DATA_VECTOR(step);
  DATA_VECTOR(angle);
  DATA_MATRIX(terms);
  PARAMETER_MATRIX(emission);  // log mean, log sd, mean angle, log concentration; by state
  PARAMETER_MATRIX(logits);    // term by transition, without the diagonal
  const int n = emission.cols();

  // What does not depend on the row is taken once.
  vector<Type> shape(n), rate(n), concentration(n), constant(n);
  for (int j = 0; j < n; ++j) {
    shape(j) = exp(2 * (emission(0, j) - emission(1, j)));
    rate(j) = shape(j) * exp(-emission(0, j));
    concentration(j) = exp(emission(3, j));
    constant(j) = shape(j) * log(rate(j)) - lgamma(shape(j)) -
                  log(2 * M_PI * besselI(concentration(j), Type(0)));
  }

  const matrix<Type> predictors = terms * logits;
  vector<Type> forward(n), odds(n);
  forward.fill(Type(1) / n);
  Type total = 0;
  for (int t = 0; t < step.size(); ++t) {
    if (t > 0) {
      vector<Type> next(n);
      next.setZero();
      for (int i = 0, k = 0; i < n; ++i) {
        for (int j = 0; j < n; ++j) odds(j) = i == j ? Type(1) : exp(predictors(t, k++));
        next += forward(i) / odds.sum() * odds;
      }
      forward = next;
    }
    for (int j = 0; j < n; ++j) {
      forward(j) *= exp(constant(j) + (shape(j) - 1) * log(step(t)) - rate(j) * step(t) +
                        concentration(j) * cos(angle(t) - emission(2, j)));
    }
    const Type scale = forward.sum();
    total += log(scale);
    forward /= scale;
  }
  return -total;
}
