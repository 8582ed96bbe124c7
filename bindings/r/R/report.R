call_report <- function(fit, data, options) {
  if (inherits(fit, "pugmark_selection")) fit <- fit$best
  selection <- if (is.null(data) && is.list(fit)) fit$selection
  tables <- if (!is.null(selection)) list(selection = core_table(selection$table))
  call_fit("report", fit, data, c(options, caveat = selection$caveat), as.list(tables))
}

#' A report, or the tables behind its figures
#'
#' The report is one page that works offline, with the states, tracks, curves and checks.
#'
#' @inheritParams decode
#' @param fit A fit or a selection.
#' @param data Data of a kind that [pugmark_data] lists; the fit's own unless given.
#' @param path A file whose name ends in `.html`. It is replaced whole or not at all.
#' @return `write_report()`: the path, invisibly. `report_tables()`: a list of data frames. One that
#'   is thinned says so in its attribute `note`; [decode()] gives every row.
#' @seealso [autoplot.pugmark_fit()]
#' @examples
#' fit <- fit_hmm(simulated_collar(), transition = ~ sinusoidal(hour))
#' write_report(fit, tempfile(fileext = ".html"), state_names = c("resting", "travelling"))
#' report_tables(fit)$time_budgets
#' @export
write_report <- function(fit, path, data = NULL, ...) {
  refuse_own_file(if (inherits(fit, "pugmark_selection")) fit$best else fit, data, path)
  call_report(fit, data, list(path = path.expand(path), shell = core_file("shell.html"), ...))
  invisible(path)
}

#' @rdname write_report
#' @export
report_tables <- function(fit, data = NULL, ...) {
  reply <- call_report(fit, data, list(...))
  tables <- Map(function(table, note) structure(table, note = if (!is.na(note)) note),
                reply[reply$contents$table], reply$contents$note)
  structure(tables, axes = reply$axes)
}
