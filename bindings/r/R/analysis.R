#' Probabilities and parameters against covariates
#'
#' Curves are averages over any cycle, with other covariates at typical values.
#'
#' @param fit A fit with its data.
#' @param at The values of some numeric covariates, such as `list(temperature = 10:30)`. Otherwise
#'   curves span the data.
#' @param level The level of the pointwise intervals.
#' @return A list of those data frames that apply: `transition_curves`; `effect_curves`, of the
#'   streams' parameters; and `state_curves`, with the long-run probability of each state. Round a
#'   cycle, that is the probability at each of its own steps.
#' @examples
#' fit <- fit_hmm(simulated_collar(), transition = ~ sinusoidal(hour))
#' covariate_curves(fit, at = list(hour = c(6, 18)))$transition_curves
#' @export
covariate_curves <- function(fit, at = list(), level = 0.95) {
  if (length(at) > 0 && (!is.list(at) || is.null(names(at)))) {
    stop_pugmark("`at` is no named list; write it as `list(hour = 0:23)`", argument = "at")
  }
  reply <- call_fit("curves", fit, NULL, list(level = level), list(at = core_table(at)))
  reply[grep("_curves$", names(reply))]
}

#' Check a stream against simulations from the model
#'
#' Compares a stream's mean by hour and its autocorrelation with those of simulations that have the
#' data's tracks, covariates and gaps. Angles are checked by their cosine.
#'
#' @inheritParams decode
#' @param fit A fit.
#' @param data Data of a kind that [pugmark_data] lists; the fit's own unless given.
#' @param stream The stream; the first unless given.
#' @param log Whether to check its natural logarithm.
#' @param max_lag The last lag, in rows.
#' @param replicates,seed How many simulations, and their seed.
#' @return A list of `points`, with the `observed` value at each hour or lag, what the `model`
#'   expects, and the band of 95% of the simulations; and `curves`, with each whole curve's distance
#'   from the simulations and its p-value.
#' @examples
#' predictive_check(fit_hmm(simulated_collar()), "step", log = TRUE)$curves
#' @export
predictive_check <- function(fit, stream = NULL, data = NULL, log = FALSE, max_lag = 48,
                             replicates = 100, seed = 1, ...) {
  options <- list(stream = stream, log = log, max_lag = max_lag, replicates = replicates,
                  seed = seed, ...)
  call_fit("check", fit, data, options)[c("points", "curves")]
}

#' Likelihood-ratio tests
#'
#' `anova()` tests each of some nested fits of the same data against the next larger.
#' `test_separate_fits()` tests one model for all individuals against one for each.
#'
#' @param object,fit A fit with its data.
#' @param ... More fits.
#' @param replicates If given, p-values come from this many simulations, and not from chi-squared.
#'   Fits that differ in their numbers of states or groups need that.
#' @param seed Seeds those simulations.
#' @param by A column that is constant in each track, such as sex, to fit each of its values
#'   separately; the id unless given.
#' @return `anova()`: a table with a row for each fit, from the smallest. `test_separate_fits()`:
#'   a list of the `test` and the separate `fits`.
#' @examples
#' fixes <- simulated_collar()
#' plain <- fit_hmm(fixes)
#' anova(plain, update(plain, ~ sinusoidal(hour)))
#' test_separate_fits(plain)
#' @importFrom stats anova
#' @export
anova.pugmark_fit <- function(object, ..., replicates = NULL, seed = 1) {
  fits <- list(object, ...)
  if (length(fits) < 2 || !all(vapply(fits, inherits, TRUE, "pugmark_fit"))) {
    stop_pugmark("`anova()` compares fits; give two or more")
  }
  fits <- fits[order(vapply(fits, `[[`, 0, "free_parameters"))]
  tests <- do.call(rbind, Map(function(smaller, larger) {
    options <- list(smaller = smaller$model, replicates = replicates, seed = seed)
    call_fit("compare", larger, NULL, options)$table
  }, fits[-length(fits)], fits[-1]))
  each <- do.call(rbind, lapply(fits, glance))
  table <- data.frame(each[c("df", "AIC", "BIC", "logLik")], rbind(NA, tests), row.names = NULL)
  names(table)[c(1, 5:7)] <- c("npar", "Chisq", "Df", "Pr(>Chisq)")
  models <- paste0(seq_along(fits), ": ", vapply(fits, `[[`, "", "description"), collapse = "\n")
  method <- if (is.null(replicates)) "" else paste(", by", replicates, "simulations")
  heading <- c(paste0("Likelihood-ratio tests", method), paste0(models, "\n"))
  structure(table, heading = heading, class = c("anova", "data.frame"))
}

#' @rdname anova.pugmark_fit
#' @export
test_separate_fits <- function(fit, by = NULL) {
  call_fit("separately", fit, NULL, list(by = by))[c("test", "fits")]
}

#' The parametric bootstrap
#'
#' Refits the model to data that is simulated with the real tracks, covariates and gaps. Each
#' replicate is seeded by its number. So jobs with different values of `first`, on any workers, give
#' the numbers of one long run once `c()` has joined them.
#'
#' @param fit A fit with its data.
#' @param replicates How many refits.
#' @param first The number of the first.
#' @param seed The seed of the whole study.
#' @param threads How many to use; one per core unless given.
#' @param object,x The result of `bootstrap_hmm()`.
#' @param ... For `c()`, the jobs to join.
#' @inheritParams pugmark_fit
#' @return A `pugmark_bootstrap`, whose `draws` have a row for each refit that converged.
#'   `confint()` and `tidy()` give its percentile intervals.
#' @examples
#' fit <- fit_hmm(simulated_collar())
#' jobs <- lapply(c(1, 21), function(first) bootstrap_hmm(fit, 20, first))
#' confint(do.call(c, jobs), 1:2)
#' @export
bootstrap_hmm <- function(fit, replicates = 200, first = 1, seed = 1, threads = NULL) {
  options <- list(replicates = replicates, first = first, seed = seed, threads = threads)
  draws <- call_fit("bootstrap", fit, NULL, options)$table
  structure(list(draws = draws, model = fit$model, seed = seed), class = "pugmark_bootstrap")
}

#' @rdname bootstrap_hmm
#' @export
c.pugmark_bootstrap <- function(...) {
  jobs <- unname(list(...))
  whole <- jobs[[1]]
  alike <- function(job) identical(job$model, whole$model) && job$seed == whole$seed
  if (!all(vapply(jobs, alike, TRUE))) {
    stop_pugmark("the jobs differ in their fit or `seed`; vary only `first`", argument = "seed")
  }
  draws <- do.call(rbind, lapply(jobs, `[[`, "draws"))
  whole$draws <- list2DF(as.list(draws[order(draws$replicate), ]))
  whole
}

percentiles_of <- function(bootstrap, level) {
  options <- list(model = bootstrap$model, level = level)
  call_core("percentiles", options, list(draws = core_table(bootstrap$draws)))$table
}

#' @rdname bootstrap_hmm
#' @export
confint.pugmark_bootstrap <- function(object, parm = NULL, level = 0.95, ...) {
  interval_matrix(percentiles_of(object, level), parm, level)
}

#' @rdname bootstrap_hmm
#' @export
tidy.pugmark_bootstrap <- function(x, conf.level = 0.95, ...) { # nolint: broom's name
  tidy_terms(percentiles_of(x, conf.level))
}

#' @export
print.pugmark_bootstrap <- function(x, ...) {
  cat("Parametric bootstrap of", nrow(x$draws), "refits\n\n")
  print(tidy(x)[c("term", "estimate", "std.error", "conf.low", "conf.high")], digits = 4)
  invisible(x)
}
