new_fit <- function(reply, data, call = NULL, encoding = NULL) {
  known <- c("states", "individuals", "smooths", "transitions", "rates", "stays",
             "budget_intervals")
  tables <- reply[intersect(known, names(reply))]
  about <- as.list(reply$about)
  fit <- c(about, list(
    streams = reply$streams$stream, parameters = reply$terms, tables = tables, notes = reply$notes,
    text = reply$summary$text, model = reply$model$text, data = kept_data(data),
    encoding = encoding, call = call
  ))
  structure(fit, class = "pugmark_fit")
}

# Messages and the report call the data by its variable's name.
source_name <- function(expression) if (is.name(expression)) as.character(expression)

#' Fit a hidden Markov model
#'
#' Prepares the data if it holds fixes, and searches for the best maximum of the likelihood. No
#' starting values are needed. States are in order of the first stream's mean, unless constraints
#' name them.
#'
#' @param data Fixes, or a table of streams, of a kind that [pugmark_data] lists.
#' @param states How many states.
#' @param transition A formula, or its text, for the transition probabilities.
#' @param streams Each observed column's family; `c(step = "gamma", angle = "von_mises")` unless
#'   given.
#' @param effects A formula for a stream's parameter, such as `step:mean ~ habitat`, or a list.
#' @param dwell How long bouts last: `"geometric"`, `"poisson"` or `"negative_binomial"`.
#' @param groups How many hidden groups of individuals there are, each with its own transitions.
#' @param initial `"estimated"`, `"stationary"`, or each state's probability.
#' @param fix Values to hold, such as `list("angle:mean" = c(pi, NA))`, in which `NA` is free.
#' @param share Parameters with one value in all states, such as `"step:sd"`, or in some, as
#'   `list("step:sd" = 1:2)`.
#' @param forbid Transitions that cannot happen, such as `"1:3"`.
#' @param known A column with the state's number or name, where it is known.
#' @param starts How many fits to run; the search decides unless given.
#' @param effort Scales how long the search goes on.
#' @param seed Seeds the search and any imputations. R's own random numbers are not used.
#' @param continuous_time Whether the rows keep their own, irregular times. The transitions then
#'   have rates per hour, and `effects` can read `elapsed` or `log_elapsed`.
#' @param ... How to read and prepare the data; see [pugmark_data].
#'
#' @section Families:
#' `gamma`, `lognormal`, `weibull`, `exponential`, `von_mises`, `wrapped_cauchy`, `normal`,
#' `student_t`, `beta`, `inflated_beta`, `poisson`, `negative_binomial`, `bernoulli`,
#' `binomial(TRIALS)`, `categorical`, `rounded(FAMILY, unit = 1)`, and for columns named as `"a,b"`,
#' `multivariate_normal`.
#'
#' @section Terms:
#' A column of numbers or labels, `factor(x)`, `a:b`, `a * b`, `sinusoidal(x, period = 24,
#' harmonics = 1)`, `quadratic(x)`, `hourly(x)`, `block(x, 21-6, 7-20)`, `spline(x, k = 10)`,
#' `cyclic(x, period = 24, k = 10)`, `random(id)`, and for a mean angle, `toward(goal)`.
#' `mixture(TERMS)` has no memory. Fixes have an `hour` and a `solar_hour`. A row's covariates drive
#' the transition into that row. Terms name columns, and their settings are written as numbers: R
#' does not evaluate them, so make `log(x)` a column first.
#'
#' @return A `pugmark_fit`, with the [methods][pugmark_fit] of a model. It is a list that holds the
#'   `log_likelihood`, the `parameters`, summary `tables`, the `notes` and the `data`, and that
#'   survives [saveRDS()].
#' @seealso [decode()], [select_hmm()], [write_report()]
#' @examples
#' fixes <- simulated_collar()
#' fit <- fit_hmm(fixes, states = 2, transition = ~ sinusoidal(hour))
#' summary(fit)
#' @export
fit_hmm <- function(data, states = 2, transition = ~1, streams = NULL, effects = NULL,
                    dwell = "geometric", groups = 1, initial = "estimated", fix = NULL,
                    share = NULL, forbid = NULL, known = NULL, starts = NULL, effort = 1,
                    seed = 1, continuous_time = FALSE, ...) {
  options <- list(
    states = states, transition = transition, streams = streams, effects = effects, dwell = dwell,
    groups = groups, initial = initial, fix = fix, share = share, forbid = forbid, known = known,
    starts = starts, effort = effort, seed = seed, continuous_time = continuous_time,
    source = source_name(substitute(data)), ...
  )
  fit <- new_fit(call_on("fit", data, options), data, match.call(), options[["encoding"]])
  fit$transition <- formula_text(transition)
  fit
}

#' Fit several models and rank them
#'
#' Fits every combination of the values given. Each starts from the smaller fits too, so none ends
#' below a model that is nested in it.
#'
#' @inheritParams fit_hmm
#' @param states The numbers of states.
#' @param transition A list of formulas.
#' @param criterion What makes a model best: `"bic"`, `"aic"` or `"icl"`.
#' @param cross_validate `"track"` or `"time"` adds the cross-validated log-likelihood.
#' @param folds How many folds that has.
#' @param ... The other arguments of [fit_hmm()]. `groups`, `dwell` and each of `streams` may have
#'   several values, as in `streams = list(step = c("gamma", "weibull"))`.
#' @param selection The result of `select_hmm()`.
#' @param row A row of its `ranking`.
#' @return `select_hmm()`: a `pugmark_selection`, with the `ranking` and the `best` fit.
#'   `candidate()`: the fit in a row of that ranking.
#' @examples
#' selection <- select_hmm(simulated_collar(), states = 1:3,
#'                         transition = list(~1, ~ sinusoidal(hour)))
#' selection
#' selection$best
#' @export
select_hmm <- function(data, states = 2:4, transition = ~1, criterion = "bic",
                       cross_validate = NULL, folds = 5, ...) {
  options <- list(states = states, transition = transition, criterion = criterion,
                  cross_validate = cross_validate, folds = folds,
                  source = source_name(substitute(data)), ...)
  reply <- call_on("select", data, options)
  best <- new_fit(reply, data, encoding = options[["encoding"]])
  best$selection <- list(table = reply$selection, caveat = reply$caveat$text)
  selection <- list(ranking = reply$ranking, best = best, models = reply$models$text,
                    text = reply$ranking_summary$text, call = match.call())
  structure(selection, class = "pugmark_selection")
}

#' @rdname select_hmm
#' @export
candidate <- function(selection, row) {
  model <- selection$models[row]
  if (length(model) != 1 || is.na(model)) {
    stop_pugmark("`row` is ", toString(row), "; give one row of the ranking that has a fit",
                 argument = "row")
  }
  best <- selection$best
  reply <- call_on("read_model", best$data, list(model = model, own = TRUE))
  new_fit(reply, best$data, encoding = best$encoding)
}

#' @export
print.pugmark_selection <- function(x, ...) {
  cat(x$text)
  invisible(x)
}

#' @export
tidy.pugmark_selection <- function(x, ...) x$ranking

#' Read and write a model file
#'
#' The file is the one that the command and the Python package read and write. It holds the model
#' and how its data was prepared, but not the data.
#'
#' @param path A file whose name ends in `.json`. It is replaced whole or not at all.
#' @param data The data that the model was fitted to, for intervals, tests and a summary.
#' @param fit A fit.
#' @return `read_hmm()`: a `pugmark_fit`. `write_hmm()`: the path, invisibly.
#' @examples
#' path <- tempfile(fileext = ".json")
#' write_hmm(fit_hmm(simulated_collar()), path)
#' head(decode(read_hmm(path), simulated_collar(seed = 2)))
#' @export
read_hmm <- function(path, data = NULL) {
  new_fit(call_on("read_model", data, list(path = path.expand(path), own = TRUE)), data)
}

#' @rdname read_hmm
#' @export
write_hmm <- function(fit, path) {
  refuse_own_file(fit, NULL, path)
  call_core("write_model", list(model = fit$model, path = path.expand(path)))
  invisible(path)
}

refuse_own_file <- function(fit, data, path) {
  if (!inherits(fit, "pugmark_fit")) stop_pugmark("`fit` is no fit", argument = "fit")
  inputs <- unlist(Filter(is.character, list(fit$data, kept_data(data))))
  if (kept_data(path) %in% inputs) {
    stop_pugmark("`path` is the data's own file; write to another", argument = "path")
  }
}
