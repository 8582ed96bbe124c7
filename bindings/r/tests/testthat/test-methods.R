test_that("one normal state has the closed forms of lm()", {
  set.seed(2)
  data <- data.frame(y = rnorm(400, 10, 2))
  fit <- quietly(fit_hmm(data, 1, streams = c(y = "normal")))
  plain <- lm(y ~ 1, data)
  expect_equal(c(logLik(fit), AIC(fit), BIC(fit), nobs(fit)),
               c(logLik(plain), AIC(plain), BIC(plain), 400))
  variance <- vcov(plain)[[1]] * 399 / 400
  expect_equal(vcov(fit), diag(variance * c(1, 0.5)), ignore_attr = TRUE, tolerance = 1e-4)
  expect_equal(confint(fit, 1, 0.9)[1, ], mean(data$y) + qnorm(c(0.05, 0.95)) * sqrt(variance),
               ignore_attr = TRUE, tolerance = 1e-6)
  expect_equal(residuals(fit)$y, unname(residuals(plain)) / sqrt(400 * variance), tolerance = 1e-5)
  expect_identical(tidy(fit)$estimate, unname(coef(fit)))
  expect_identical(glance(fit)$BIC, fit$bic)
})

test_that("tests and checks find the cycle that was simulated", {
  expect_warning(plain <- suppressMessages(fit_hmm(collar)), "`transition = \"sinusoidal",
                 class = "pugmark_warning")
  larger <- quietly(update(plain, ~ . + sinusoidal(hour)))
  expect_identical(larger$model, cyclic$model)
  gain <- cyclic$log_likelihood - plain$log_likelihood
  expect_equal(anova(cyclic, plain)[2, "Pr(>Chisq)"], pchisq(2 * gain, 4, lower.tail = FALSE))
  expect_identical(anova(plain, cyclic, replicates = 9)[2, "Pr(>Chisq)"], 0.1)
  expect_lt(predictive_check(plain, log = TRUE)$curves$p_value[1], 1e-3)
  expect_gt(predictive_check(cyclic, log = TRUE)$curves$p_value[1], 0.01)
  expect_gt(test_separate_fits(cyclic)$test$p_value, 0.01)
})

test_that("curves are the logits at the chosen values", {
  logit <- sum(coef(cyclic)[c("logit 1 -> 2, intercept", "logit 1 -> 2, sin")])
  curve <- covariate_curves(cyclic, list(hour = 6))$transition_curves
  expect_equal(curve$probability[2], plogis(logit))
})

test_that("constraints take R's values", {
  fit <- quietly(fit_hmm(collar, fix = list("angle:mean" = c(pi, NA)),
                         share = "angle:concentration"))
  expect_identical(coef(fit)[["angle mean, state 1"]], pi)
  expect_identical(fit$free_parameters, 9)
})

test_that("a simulation follows set.seed(), unless it has a seed", {
  draw <- function(r_seed, ...) {
    set.seed(r_seed)
    quietly(simulate(cyclic, rows = 20, ...))
  }
  expect_identical(draw(1), draw(1))
  expect_false(identical(draw(1), draw(2)))
  expect_identical(draw(1, nsim = 2, seed = 5)$step[21:40], draw(2, seed = 6)$step)
})

test_that("a selection gives each candidate, and every figure can be drawn", {
  data <- transform(collar, depth = true_state + sin(seq_along(id)), sex = c("F", "M", "M")[id])
  selection <- quietly(select_hmm(
    data, 1:2, ~ sinusoidal(hour), effects = step:mean ~ sex, state_names = c("rest", "travel"),
    streams = c(step = "gamma", angle = "von_mises", depth = "normal")
  ))
  expect_identical(quietly(candidate(selection, 1))$log_likelihood,
                   tidy(selection)$log_likelihood[1])
  expect_output(print(summary(selection$best)), "most that were offered")
  skip_if_not_installed("ggplot2")
  bouts <- quietly(fit_hmm(collar, dwell = "poisson"))
  for (type in names(pugmark:::drawers)) {
    figure <- ggplot2::autoplot(if (type == "dwell_times") bouts else selection, type)
    expect_silent(layers <- ggplot2::ggplot_build(figure)$data)
    expect_gt(max(vapply(layers, nrow, 0L)), 1)
  }
  expect_error(plot(cyclic, "dwell_times"), "this model has densities")
})

test_that("a fit survives saveRDS() and its file", {
  saveRDS(cyclic, saved <- tempfile())
  write_hmm(cyclic, path <- tempfile(fileext = ".json"))
  for (other in list(readRDS(saved), read_hmm(path, collar))) {
    expect_equal(quietly(decode(other)), quietly(decode(cyclic)))
    expect_equal(vcov(other), vcov(cyclic), tolerance = 1e-5)
  }
  expect_error(decode(read_hmm(path)), "needs data")
  expect_error(read_hmm(path, simulated_collar(seed = 2)), "not the data")
})

test_that("a bootstrap over future's workers gives the numbers of one run", {
  skip_if_not_installed("future")
  before <- future::plan(future::multisession, workers = 2)
  on.exit(future::plan(before))
  jobs <- lapply(c(21, 1, 11), function(first) {
    future::future(pugmark::bootstrap_hmm(cyclic, 10, first, threads = 1))
  })
  whole <- bootstrap_hmm(cyclic, 30)
  expect_identical(do.call(c, future::value(jobs)), whole)
  expect_error(confint(c(whole, whole)), "twice")
})
