#' Decode states, and give residuals
#'
#' Each has a row for each row of the data, in its order. A row that preparation dropped gets `NA`.
#' New data is prepared as the model's own was, and is refused if the model cannot describe it.
#'
#' @param fit,object,x A fit.
#' @param data,newdata Data of a kind that [pugmark_data] lists; the fit's own unless given.
#' @param local Whether to give each row's most probable state, and not the most probable path.
#' @param force Whether to go on with an unfinished fit, or data that the model cannot describe.
#' @param type What `predict()` gives.
#' @param within_state Whether residuals are given the `state` on a path drawn from the posterior,
#'   and not given the earlier rows.
#' @param seed Seeds that path, and the residuals of counts and zeros.
#' @param ... Changes to how the data is read; see [pugmark_data].
#' @return `decode()`: the data, of its own class, with `state`, any `state_name`, each state's
#'   probability, and for fixes their `track`, `step` and `angle`. A column of the data with such a
#'   name is kept with `_original` added. `augment()`: the same with a dot before each new name.
#'   `predict()`: a vector of states or a matrix of probabilities. `residuals()`: a data frame of
#'   each stream's pseudo-residuals, which are standard normal under a true model.
#' @examples
#' fit <- fit_hmm(simulated_collar(), transition = ~ sinusoidal(hour))
#' decoded <- decode(fit)
#' table(decoded$state, decoded$true_state)
#' qqnorm(residuals(fit)$step)
#' @export
decode <- function(fit, data = NULL, local = FALSE, force = FALSE, ...) {
  states <- call_fit("decode", fit, data, list(local = local, force = force, ...))$table
  beside(data_or_own(fit, data), states, c(list(...)[["encoding"]], fit$encoding)[1])
}

#' @rdname decode
#' @export
augment.pugmark_fit <- function(x, newdata = NULL, ...) {
  states <- call_fit("decode", x, newdata, list(...))$table
  names(states) <- paste0(".", names(states))
  beside(data_or_own(x, newdata), states, c(list(...)[["encoding"]], x$encoding)[1])
}

#' @rdname decode
#' @importFrom stats predict
#' @export
predict.pugmark_fit <- function(object, newdata = NULL, type = c("state", "probability"), ...) {
  type <- match.arg(type)
  states <- call_fit("decode", object, newdata, list(...))$table
  if (type == "state") states$state else as.matrix(states[grep("^probability_", names(states))])
}

#' @rdname decode
#' @importFrom stats residuals
#' @export
residuals.pugmark_fit <- function(object, newdata = NULL, within_state = FALSE, seed = 1, ...) {
  call_fit("residuals", object, newdata, list(within_state = within_state, seed = seed, ...))$table
}

#' Forecast each individual's states and observations
#'
#' The forecast starts after each individual's last observed row. Any rows after that give the
#' covariates to come. Beyond them time moves on, and other covariates stay as they were.
#'
#' @inheritParams decode
#' @param object A fit.
#' @param newdata Data of a kind that [pugmark_data] lists; the fit's own unless given.
#' @param steps How many rows ahead.
#' @param quantiles Of each stream.
#' @return A data frame with a row for each individual and step `ahead`: each state's probability,
#'   and each stream's mean and quantiles.
#' @examples
#' forecast(fit_hmm(simulated_collar(animals = 1)), steps = 3)
#' @export
forecast.pugmark_fit <- function(object, newdata = NULL, steps = 24,
                                 quantiles = c(0.025, 0.5, 0.975), ...) {
  table <- call_fit("forecast", object, newdata, list(steps = steps, quantiles = quantiles, ...))
  like(table$table, data_or_own(object, newdata))
}

#' Simulate from a model
#'
#' Simulates on the regular rows and covariates of some data, or with `tracks`, `rows` or `collar`,
#' makes new individuals. For those the model may have no covariates but time and random intercepts.
#'
#' @inheritParams decode
#' @param object A fit.
#' @param newdata Data of a kind that [pugmark_data] lists; the fit's own unless given.
#' @param nsim How many simulations. With more than one, a column `simulation` numbers them.
#' @param seed The first one's seed, which is the command's `--seed`; drawn from R's random numbers
#'   unless given.
#' @param tracks,rows How many new individuals, and rows of each; 1 and 1,000 unless given.
#' @param positions Whether to add `x` and `y`.
#' @param gps_error The standard deviation of each coordinate, which steps and turns then show.
#' @param collar A longitude and latitude around which to give timed fixes, in place of steps.
#' @return A data frame with the streams and the `state`.
#' @examples
#' fit <- fit_hmm(simulated_collar())
#' head(simulate(fit, seed = 1, tracks = 2, rows = 100, positions = TRUE))
#' @importFrom stats simulate
#' @export
simulate.pugmark_fit <- function(object, nsim = 1, seed = NULL, newdata = NULL, tracks = NULL,
                                 rows = NULL, positions = FALSE, gps_error = 0, collar = NULL,
                                 ...) {
  if (is.null(seed)) seed <- sample.int(1e9, 1)
  if (!is.null(c(tracks, rows, collar))) object$data <- NULL
  options <- list(tracks = tracks, rows = rows, positions = positions, gps_error = gps_error,
                  collar = collar, ...)
  one <- function(k) call_fit("simulate", object, newdata, c(options, seed = seed + k - 1))$table
  if (identical(as.numeric(nsim), 1)) {
    return(one(1))
  }
  do.call(rbind, lapply(seq_len(nsim), function(k) cbind(simulation = k, one(k))))
}
