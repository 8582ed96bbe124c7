# R's vectors and arguments as the core's columns, and back.

# NULL for a column that no model could use, such as a list.
core_column <- function(values) {
  if (inherits(values, c("POSIXlt", "Date"))) values <- as.POSIXct(values)
  if (is.matrix(values) && ncol(values) == 1) values <- values[, 1] # as scale() gives
  if (!is.atomic(values) || !is.null(dim(values)) || is.complex(values) || is.raw(values)) {
    return(NULL)
  }
  if (inherits(values, c("hms", "ITime", "integer64"))) values <- as.character(values)
  if (is.character(values)) {
    levels <- unique(values)
    return(structure(match(values, levels), levels = levels, class = "factor"))
  }
  if (inherits(values, "POSIXct") && !is.double(values)) storage.mode(values) <- "double"
  values
}

core_table <- function(columns) Filter(Negate(is.null), lapply(columns, core_column))

frame_of <- function(columns) {
  list2DF(lapply(columns, function(values) {
    if (is.null(attr(values, "time"))) values else .POSIXct(as.vector(values), "UTC")
  }))
}

# R's operators that the core's formulas lack, such as `*`, are multiplied out.
formula_text <- function(formula) {
  if (!inherits(formula, "formula")) {
    return(formula)
  }
  text <- function(part) deparse1(part, backtick = TRUE)
  model <- stats::terms(formula[c(1, length(formula))], keep.order = TRUE)
  if (attr(model, "intercept") == 0 || !is.null(attr(model, "offset"))) {
    stop_pugmark("the formula ", text(formula), " drops the intercept or has an offset; ",
                 "leave that out")
  }
  terms <- vapply(lapply(attr(model, "term.labels"), str2lang), text, "")
  terms <- if (length(terms) == 0) "homogeneous" else paste(terms, collapse = " + ")
  if (length(formula) == 2) terms else paste(gsub("`", "", text(formula[[2]])), "~", terms)
}

# Such as c(step = "gamma") as "step:gamma". Several values for a name become a list with commas.
joined_to_names <- function(values, sign) {
  lists <- vapply(values, function(one) {
    paste(if (is.numeric(one)) sprintf("%.17g", one) else one, collapse = ",")
  }, "")
  if (is.null(names(values))) {
    return(lists)
  }
  ifelse(nzchar(names(values)), paste0(names(values), sign, lists), lists)
}

core_option <- function(value, name) {
  signs <- c(streams = ":", fix = "=", share = "=", units = "=")
  if (name %in% c("transition", "effects")) {
    value <- unlist(lapply(if (is.list(value)) value else c(value), formula_text))
  } else if (name %in% names(signs)) {
    value <- joined_to_names(value, signs[[name]])
  } else if (inherits(value, "difftime")) {
    value <- sprintf("%.6fs", as.numeric(value, units = "secs"))
  } else if (inherits(value, "Date")) {
    value <- format(value)
  }
  column <- core_column(unname(value))
  if (is.null(column)) {
    stop_pugmark("`", name, "` is of class ", class(value)[1], "; give text or numbers",
                 argument = name)
  }
  column
}

core_options <- function(options) {
  options <- options[lengths(options) > 0]
  if (!all(nzchar(names(options)))) stop_pugmark("an argument has no name; name it")
  Map(core_option, options, names(options))
}
