quietly <- function(code) suppressMessages(suppressWarnings(code, "pugmark_warning"))

collar <- simulated_collar()
cyclic <- quietly(fit_hmm(collar, transition = ~ sinusoidal(hour)))

expect_same_fit <- function(data, ..., tolerance = 1e-8) {
  own <- quietly(fit_hmm(data, transition = ~ sinusoidal(hour), ...))
  expect_equal(own$log_likelihood, cyclic$log_likelihood, tolerance = tolerance)
  decoded <- quietly(decode(own))
  expect_identical(class(decoded), class(data))
  expect_identical(decoded$state, quietly(predict(cyclic)))
}
