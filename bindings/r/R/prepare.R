#' Read a tag's file
#'
#' Reads delimited text as tags and spreadsheets write it: any separator, decimal commas, lines
#' above the header. Columns are numbers where that loses nothing, and otherwise text.
#'
#' @param path One file or several, gzipped or not.
#' @param ... `encoding` and `missing_values`; see [pugmark_data].
#' @return A data frame.
#' @examples
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("tag;depth", "007;1,5", "008;2,25"), path)
#' read_fixes(path)
#' @export
read_fixes <- function(path, ...) call_on("read_table", path, list(...))$table

#' A simulated collar file
#'
#' Hourly fixes of animals that rest and travel with a daily cycle, for trying the package.
#'
#' @param animals,hours How many animals, and how many fixes of each.
#' @param seed The seed of the simulation.
#' @return A data frame with `id`, `timestamp`, `longitude`, `latitude` and the `true_state`.
#' @examples
#' head(simulated_collar())
#' @export
simulated_collar <- function(animals = 3, hours = 500, seed = 1) {
  model <- read_hmm(core_file("demo_model.json"))
  fixes <- suppressMessages(
    stats::simulate(model, seed = seed, tracks = animals, rows = hours, collar = c(-81.3, 26.2))
  )
  names(fixes)[names(fixes) == "state"] <- "true_state"
  fixes
}

#' Turn fixes into regular steps and turns
#'
#' [fit_hmm()] does this by itself. Call it to see the result, or to add covariates to it.
#'
#' @param data Fixes, of a kind that [pugmark_data] lists.
#' @param solar Whether to add `solar_hour`.
#' @param ... How to read and prepare them; see [pugmark_data].
#' @return A data frame with a row for each regular time: `id`, `track`, `time`, `x`, `y`, `step`,
#'   `angle`, `hour`, whether it was `inserted`, and the data's other columns.
#' @examples
#' head(prepare_steps(simulated_collar(), interval = "2h"))
#' @export
prepare_steps <- function(data, solar = FALSE, ...) {
  options <- list(...)
  reply <- call_on("prepare", data, c(options, solar = solar))
  given <- if (is.character(data)) {
    do.call(read_fixes, c(list(data), options))
  } else {
    described_tracks(data)$columns
  }
  steps <- reply$table
  rows <- reply$sources$row + 1
  own_rows <- replace(rows, reply$sources$inserted == 1, NA)
  for (k in seq_len(nrow(reply$carried))) {
    column <- reply$carried[k, ]
    steps[[column$name]] <- given[[column$source]][if (column$repeats == 1) rows else own_rows]
  }
  like(steps, data)
}

#' Estimate the track behind noisy, irregular fixes
#'
#' Fits a correlated random walk to each individual, with the errors that the data states. The
#' positions are for maps and covariates. They move too little and too straight for a model of
#' steps, so give [fit_hmm()] the fixes themselves.
#'
#' @param data Fixes, of a kind that [pugmark_data] lists.
#' @param interval Between the positions, such as `"2h"`. Without one, they are at the data's times.
#' @param ... How to read them, such as `location_error`, and a `seed`; see [pugmark_data].
#' @return A data frame with `id`, `time`, `x`, `y`, `sd_x` and `sd_y`. With longitudes and
#'   latitudes, the last two are in metres.
#' @examples
#' head(locate_fixes(simulated_collar(animals = 1, hours = 100), "30min", location_error = 20))
#' @export
locate_fixes <- function(data, interval = NULL, ...) {
  like(call_on("locate", data, list(interval = interval, ...))$table, data)
}

#' Find the dives in a time-depth record
#'
#' `find_dives()` gives a row for each dive, which [fit_hmm()] takes with `streams` such as
#' `c(duration = "gamma", max_depth = "gamma")`. `dive_states()` brings their states back to the
#' record's samples.
#'
#' @param data A record with times and depths.
#' @param depth The depth's column, unless its name is a usual one.
#' @param threshold A dive goes deeper than this; 5 unless given.
#' @param surface What the sensor reads at the surface; estimated unless given.
#' @param min_duration Shorter dives are dropped, such as `"10s"`; three samples unless given.
#' @param events Columns to sum over each dive.
#' @param dives The result of `find_dives()`, after [decode()].
#' @param ... How to read the record; see [pugmark_data].
#' @return `find_dives()`: a data frame with each dive's `id`, `time`, `duration`, `max_depth` and
#'   the `surface` time after it. `dive_states()`: the record with each sample's `dive` and `state`.
#' @examples
#' seconds <- 1:600
#' record <- data.frame(time = as.POSIXct("2024-05-01", tz = "UTC") + seconds,
#'                      depth = pmax(0, -40 * sin(seconds / 20)))
#' find_dives(record, threshold = 10)
#' @export
find_dives <- function(data, depth = NULL, threshold = NULL, surface = NULL, min_duration = NULL,
                       events = NULL, ...) {
  options <- list(depth = depth, threshold = threshold, surface = surface,
                  min_duration = min_duration, events = events, ...)
  like(call_on("dives", data, options)$table, data)
}

#' @rdname find_dives
#' @export
dive_states <- function(data, dives, depth = NULL, ...) {
  options <- list(depth = depth, ...)
  reply <- call_on("dive_states", data, options, list(dives = core_table(dives)))
  beside(data, reply$table, options[["encoding"]])
}
