#' A fit's summary, parameters and criteria
#'
#' Parameters are on their natural scales, and transition coefficients are logits against staying.
#' Intervals are symmetric on the link scale, and an angle's runs anticlockwise from its lower end.
#' A parameter on a boundary has no standard error; its `note` says so.
#'
#' @param object,x A fit.
#' @param parm The parameters' names or numbers; all unless given.
#' @param level,conf.level The intervals' level.
#' @param smooths Whether to add the coefficients of splines and each level's random intercept.
#' @param ... Not used.
#' @return `coef()`: a named vector. `vcov()`, `confint()`: matrices. `tidy()`: a data frame with a
#'   row for each parameter. `glance()`: one row. `nobs()`: the rows in which something is observed.
#' @examples
#' fit <- fit_hmm(simulated_collar())
#' coef(fit)
#' confint(fit, "step mean, state 2", level = 0.9)
#' glance(fit)
#' @name pugmark_fit
NULL

print_warnings <- function(fit) {
  warnings <- fit$notes$text[fit$notes$severity == "warning"]
  if (length(warnings) > 0) cat("\nNeeds attention:\n", paste0("- ", warnings, "\n"), sep = "")
}

#' @export
print.pugmark_fit <- function(x, ...) {
  cat("Hidden Markov model: ", x$description, "\n", sep = "")
  if (is.finite(x$log_likelihood)) {
    cat(sprintf("Log-likelihood %.3f, AIC %.2f, BIC %.2f; %s\n", x$log_likelihood, x$aic, x$bic,
                x$status))
  }
  own <- x$parameters[!is.na(x$parameters$stream), ]
  labels <- unique(paste(own$stream, own$parameter))
  cat("\n")
  print(matrix(own$estimate, ncol = x$states, byrow = TRUE,
               dimnames = list(labels, paste("state", seq_len(x$states)))), digits = 4)
  print_warnings(x)
  invisible(x)
}

#' @rdname pugmark_fit
#' @export
summary.pugmark_fit <- function(object, ...) {
  parts <- c(object[c("text", "parameters", "notes")], object$tables)
  structure(parts, class = "summary.pugmark_fit")
}

#' @export
print.summary.pugmark_fit <- function(x, ...) {
  cat(x$text)
  print_warnings(x)
  invisible(x)
}

#' @rdname pugmark_fit
#' @importFrom stats coef
#' @export
coef.pugmark_fit <- function(object, ...) {
  stats::setNames(object$parameters$estimate, object$parameters$term)
}

#' @rdname pugmark_fit
#' @importFrom stats vcov
#' @export
vcov.pugmark_fit <- function(object, ...) {
  reply <- call_fit("intervals", object, NULL, list(covariance = TRUE))
  matrix(reply$covariance$entry, nrow(reply$table), dimnames = rep(list(reply$table$term), 2))
}

intervals_of <- function(fit, level, smooths = FALSE) {
  if (identical(level, 0.95) && !smooths) {
    return(fit$parameters)
  }
  call_fit("intervals", fit, NULL, list(level = level, smooths = smooths))$table
}

interval_matrix <- function(table, parm, level) {
  ends <- paste(format(50 * (1 + c(-1, 1) * level), trim = TRUE, digits = 3), "%")
  all <- matrix(c(table$lower, table$upper), ncol = 2, dimnames = list(table$term, ends))
  if (is.null(parm)) all else all[parm, , drop = FALSE]
}

tidy_terms <- function(table) {
  renamed <- c(standard_error = "std.error", lower = "conf.low", upper = "conf.high")
  names(table)[match(names(renamed), names(table))] <- renamed
  table
}

#' @rdname pugmark_fit
#' @importFrom stats confint
#' @export
confint.pugmark_fit <- function(object, parm = NULL, level = 0.95, ...) {
  interval_matrix(intervals_of(object, level), parm, level)
}

#' @rdname pugmark_fit
#' @importFrom stats logLik
#' @export
logLik.pugmark_fit <- function(object, ...) {
  structure(object$log_likelihood, df = object$free_parameters, nobs = object$observed_rows,
            class = "logLik")
}

#' @rdname pugmark_fit
#' @importFrom stats nobs
#' @export
nobs.pugmark_fit <- function(object, ...) object$observed_rows

#' @rdname pugmark_fit
#' @export
tidy.pugmark_fit <- function(x, conf.level = 0.95, smooths = FALSE, ...) { # nolint: broom's name
  tidy_terms(intervals_of(x, conf.level, smooths))
}

#' @rdname pugmark_fit
#' @export
glance.pugmark_fit <- function(x, ...) {
  data.frame(states = x$states, groups = x$groups, logLik = x$log_likelihood,
             df = x$free_parameters, AIC = x$aic, BIC = x$bic, nobs = x$observed_rows,
             status = x$status)
}

#' Fit a changed model
#'
#' @param object The result of [fit_hmm()].
#' @param transition A formula for the transitions, in which `.` is the present one.
#' @param ... Other arguments of [fit_hmm()] to change.
#' @return A new fit.
#' @examples
#' fixes <- simulated_collar()
#' update(fit_hmm(fixes), ~ . + sinusoidal(hour))
#' @importFrom stats update
#' @export
update.pugmark_fit <- function(object, transition, ...) {
  call <- object$call
  if (is.null(call)) stop_pugmark("only the result of `fit_hmm()` can be updated; call that")
  if (!missing(transition)) {
    if (inherits(transition, "formula") && "." %in% all.vars(transition)) {
      present <- sub("^homogeneous$", "1", object$transition)
      transition <- update(stats::as.formula(paste("~", present)), transition)
    }
    call$transition <- transition
  }
  changes <- match.call(expand.dots = FALSE)$...
  for (name in names(changes)) call[[name]] <- changes[[name]]
  eval(call, parent.frame())
}
