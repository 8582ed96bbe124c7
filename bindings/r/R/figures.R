# ggplot2 figures of the report's tables. Each takes its table, whose states are factors, and the
# streams' axes.

# Such as mapping(x = "hour"), from the names of columns.
mapping <- function(...) do.call(ggplot2::aes, lapply(list(...), as.name))

panels <- function(..., scales = "free") ggplot2::facet_wrap(c(...), scales = scales)

# Streams with long tails are drawn in logs. They share a figure with others, so their panels'
# titles say so.
on_axes <- function(table, axes, columns = character()) {
  own <- axes[match(table$stream, axes$name), ]
  logged <- own$log %in% 1
  for (name in columns) {
    values <- table[[name]]
    values[logged] <- log10(replace(values[logged], values[logged] <= 0, NA))
    table[[name]] <- values
  }
  labels <- paste0(ifelse(logged, "log10 ", ""), own$name,
                   ifelse(is.na(own$unit), "", paste0(" (", own$unit, ")")))
  table$stream <- factor(labels, unique(labels))
  table
}

draw_densities <- function(table, axes) {
  parts <- split(on_axes(table, axes, c("value", "up_to")), table$part)
  ggplot2::ggplot(parts$observed) +
    ggplot2::geom_rect(mapping(xmin = "value", xmax = "up_to", ymax = "density"), ymin = 0,
                       fill = "grey85") +
    ggplot2::geom_line(mapping(x = "value", y = "density", colour = "state"), parts$state) +
    ggplot2::geom_line(mapping(x = "value", y = "density"), parts$total, linetype = "dashed") +
    panels("stream") +
    ggplot2::labs(x = NULL, y = "Density")
}

draw_tracks <- function(table, axes) {
  geographic <- axes$geographic[1] == 1
  squeeze <- if (geographic) max(cos(mean(table$y) * pi / 180), 0.05) else 1
  bars <- function(...) {
    errors <- attr(table, "errors")
    if (!is.null(errors)) ggplot2::geom_linerange(mapping(...), errors, colour = "grey85")
  }
  ggplot2::ggplot(table, mapping(x = "x", y = "y")) +
    bars(xmin = "x_lower", xmax = "x_upper") +
    bars(ymin = "y_lower", ymax = "y_upper") +
    ggplot2::geom_path(mapping(group = "track"), colour = "grey75", linewidth = 0.2) +
    ggplot2::geom_point(mapping(colour = "state"), table[!is.na(table$state), ], size = 0.6) +
    ggplot2::coord_fixed(1 / squeeze) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    panels("id", scales = "fixed") +
    if (geographic) ggplot2::labs(x = "Longitude", y = "Latitude")
}

draw_series <- function(table, axes) {
  table <- on_axes(table[!is.na(table$stream), ], axes, "value")
  ggplot2::ggplot(table, mapping(x = "time", y = "value", colour = "state")) +
    ggplot2::geom_point(size = 0.5, na.rm = TRUE) +
    ggplot2::facet_grid(stream ~ id, scales = "free") +
    ggplot2::labs(x = NULL, y = NULL)
}

draw_time_budgets <- function(table, axes) {
  ggplot2::ggplot(table, mapping(x = "share", y = "id", fill = "state")) +
    ggplot2::geom_col(position = ggplot2::position_stack(reverse = TRUE)) +
    ggplot2::labs(x = "Share", y = NULL)
}

draw_dwell_times <- function(table, axes) {
  ggplot2::ggplot(table, mapping(x = "rows")) +
    ggplot2::geom_col(mapping(y = "decoded"), fill = "grey85", na.rm = TRUE) +
    ggplot2::geom_line(mapping(y = "model", colour = "state")) +
    panels("state") +
    ggplot2::labs(x = "Rows in a bout", y = "Probability")
}

draw_box_plots <- function(table, axes) {
  marks <- c(ymin = "minimum", lower = "lower_quartile", middle = "median",
             upper = "upper_quartile", ymax = "maximum")
  ggplot2::ggplot(on_axes(table, axes, marks), mapping(x = "state", fill = "state")) +
    ggplot2::geom_boxplot(do.call(mapping, as.list(marks)), stat = "identity") +
    panels("stream") +
    ggplot2::labs(x = NULL)
}

whole_breaks <- function(limits) {
  breaks <- pretty(limits)
  whole <- breaks[breaks == round(breaks) & breaks >= limits[1] & breaks <= limits[2]]
  if (length(whole) > 1) whole else breaks
}

# Numbers get lines with bands, and a factor's levels points with ranges, named under each panel.
curve_drawer <- function(y, colour, facets, title) {
  function(table, axes) {
    if (!is.null(table$from)) table$from <- paste("from", table$from)
    if (max(table$group, 1) > 1) facets <- c(facets, "group")
    levels <- !is.na(table$level)
    keys <- unique(table[levels, c("covariate", "value", "level")])
    for (name in unique(keys$covariate)) {
      own <- keys[keys$covariate == name, ]
      key <- paste0(name, ": ", toString(paste(own$value, "=", own$level), 60))
      table$covariate[table$covariate == name] <- key
    }
    range <- mapping(ymin = "lower", ymax = "upper")
    banded <- table[!levels & !is.na(table$lower), ]
    dodge <- ggplot2::position_dodge(0.4)
    ggplot2::ggplot(table, mapping(x = "value", y = y, colour = colour, fill = colour)) +
      ggplot2::geom_ribbon(range, banded, alpha = 0.2, colour = NA) +
      ggplot2::geom_line(data = table[!levels, ]) +
      ggplot2::geom_linerange(range, table[levels, ], position = dodge, na.rm = TRUE) +
      ggplot2::geom_point(data = table[levels, ], position = dodge) +
      (if (any(levels)) ggplot2::scale_x_continuous(breaks = whole_breaks)) +
      panels(facets, scales = if (y == "estimate") "free" else "free_x") +
      ggplot2::labs(x = NULL, y = title)
  }
}

comparison_drawer <- function(x, x_title, y_title) {
  function(table, axes) {
    angles <- table$stream %in% axes$name[axes$angle == 1]
    table$stream <- ifelse(angles, paste("cos", table$stream),
                           as.character(on_axes(table, axes)$stream))
    ggplot2::ggplot(table, mapping(x = x)) +
      ggplot2::geom_ribbon(mapping(ymin = "lower", ymax = "upper"), fill = "grey85") +
      ggplot2::geom_line(mapping(y = "model"), colour = "grey40") +
      ggplot2::geom_point(mapping(y = "observed"), size = 0.8) +
      panels("stream") +
      ggplot2::labs(x = x_title, y = y_title, subtitle = "Observed (points) and modelled")
  }
}

draw_residual_quantiles <- function(table, axes) {
  ggplot2::ggplot(table, mapping(x = "expected", y = "residual")) +
    ggplot2::geom_abline(colour = "grey60") +
    ggplot2::geom_point(size = 0.6) +
    panels("stream") +
    ggplot2::labs(x = "Standard normal quantile", y = "Pseudo-residual")
}

draw_residual_lags <- function(table, axes) {
  table$floor <- -table$limit
  ggplot2::ggplot(table, mapping(x = "lag")) +
    ggplot2::geom_ribbon(mapping(ymin = "floor", ymax = "limit"), fill = "grey85") +
    ggplot2::geom_segment(mapping(xend = "lag", y = "autocorrelation"), yend = 0) +
    panels("stream") +
    ggplot2::labs(x = "Lag (rows)", y = "Autocorrelation of the residuals")
}

draw_selection <- function(table, axes) {
  table <- table[!is.na(table$delta_bic), ]
  ggplot2::ggplot(table, mapping(x = "states", y = "delta_bic", linetype = "model")) +
    ggplot2::geom_line() +
    ggplot2::geom_point() +
    ggplot2::scale_x_continuous(breaks = unique(table$states)) +
    ggplot2::labs(x = "Number of states", y = "BIC above the best")
}

drawers <- list(
  densities = draw_densities, tracks = draw_tracks, series = draw_series,
  time_budgets = draw_time_budgets, dwell_times = draw_dwell_times, box_plots = draw_box_plots,
  state_curves = curve_drawer("probability", "state", "covariate", "State probability"),
  transition_curves =
    curve_drawer("probability", "to", c("covariate", "from"), "Transition probability"),
  effect_curves = curve_drawer("estimate", "state", c("stream", "parameter", "covariate"), NULL),
  mean_by_hour = comparison_drawer("hour", "Hour of day", "Mean"),
  autocorrelation = comparison_drawer("lag", "Lag (rows)", "Autocorrelation"),
  residual_quantiles = draw_residual_quantiles, residual_autocorrelation = draw_residual_lags,
  selection = draw_selection
)

# The report's colours, which people with any common colour blindness tell apart.
state_colours <- function(states) {
  safe <- c("#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a7d00", "#000000")
  if (length(states) > length(safe)) {
    return(ggplot2::scale_colour_viridis_d(aesthetics = c("colour", "fill")))
  }
  ggplot2::scale_colour_manual(values = stats::setNames(safe[seq_along(states)], states),
                               aesthetics = c("colour", "fill"))
}

#' The report's figures, in ggplot2
#'
#' @param object,x A fit or a selection.
#' @param type The figure: `"densities"`, `"tracks"`, `"series"`, `"time_budgets"`, `"dwell_times"`,
#'   `"box_plots"`, `"state_curves"`, `"transition_curves"`, `"effect_curves"`, `"mean_by_hour"`,
#'   `"autocorrelation"`, `"residual_quantiles"`, `"residual_autocorrelation"` or `"selection"`.
#' @param ... Passed to [report_tables()], such as `data` or `state_names`.
#' @return A ggplot. `plot()` also draws it.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' fit <- fit_hmm(simulated_collar(), transition = ~ sinusoidal(hour))
#' plot(fit)
#' ggplot2::autoplot(fit, "state_curves") + ggplot2::labs(x = "Hour of day")
#' @exportS3Method ggplot2::autoplot
autoplot.pugmark_fit <- function(object, type = "densities", ...) { # nolint: a method
  require_package("ggplot2", "a figure")
  tables <- report_tables(object, ...)
  types <- intersect(names(drawers), names(tables))
  if (length(type) != 1 || !type %in% types) {
    stop_pugmark("`type` is ", toString(type), "; this model has ", toString(types),
                 argument = "type")
  }
  table <- tables[[type]]
  states <- tables$states$state
  for (name in intersect(c("state", "to"), names(table))) {
    table[[name]] <- factor(table[[name]], states)
  }
  if (type == "tracks") attr(table, "errors") <- tables$track_errors
  drawers[[type]](table, attr(tables, "axes")) +
    (if (any(c("state", "to") %in% names(table))) state_colours(states)) +
    ggplot2::theme_bw() +
    ggplot2::labs(caption = attr(tables[[type]], "note"))
}

#' @rdname autoplot.pugmark_fit
#' @exportS3Method ggplot2::autoplot
autoplot.pugmark_selection <- function(object, type = "selection", ...) { # nolint: a method
  autoplot.pugmark_fit(object$best, type, ...)
}

#' @rdname autoplot.pugmark_fit
#' @export
plot.pugmark_fit <- function(x, type = "densities", ...) print(autoplot.pugmark_fit(x, type, ...))

#' @rdname autoplot.pugmark_fit
#' @export
plot.pugmark_selection <- function(x, type = "selection", ...) plot(x$best, type, ...)
