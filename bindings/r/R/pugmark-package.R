#' pugmark: hidden Markov models for animal movement and behaviour
#'
#' Start with [fit_hmm()], or `vignette("pugmark")`. [pugmark_data] describes the data.
#'
#' @section Conditions:
#' What was done to the data comes as messages of class `pugmark_note`, and reasons to distrust a
#' result as warnings of class `pugmark_warning`; both have a `kind`. Errors have the class
#' `pugmark_error`, and also `pugmark_input_error`, `pugmark_fit_error` or `pugmark_system_error`.
#' Their `argument` names the one that they concern, or is `NA`.
#'
#' @section Options:
#' * `pugmark.progress`: whether a long call shows a bar; by default, in an interactive session.
#' * `pugmark.threads`: the default for `threads`, which is otherwise one per core. No result
#'   depends on it.
#'
#' @useDynLib pugmark, .registration = TRUE, .fixes = "C_"
#' @keywords internal
"_PACKAGE"

#' The data, and how it becomes tracks
#'
#' Every function that takes data takes these kinds, and these arguments through its `...`. The id,
#' time and position are found from the data unless they are named. A model remembers how its own
#' data was treated, and treats new data alike unless told otherwise.
#'
#' @section Kinds of data:
#' * A data frame or tibble. `POSIXct` and `Date` columns are times, and text may hold times too.
#'   Times are taken to UTC, so a derived `hour` is in UTC; `solar_hour` is local. A factor's first
#'   level in sorted order is its reference.
#' * The path of a delimited file, or several paths, which are read as the command reads them.
#' * An `sf` or `move2` object of points. With a coordinate system, steps are geodesic metres.
#' * An `amt` track, or a table of steps, whose `sl_` and `ta_` become `step` and `angle`.
#' * The result of `prepData()` in moveHMM or momentuHMM, whose steps are taken as they are.
#'
#' @section Reading:
#' * `id`, `track`: the individual's column or columns, and that of trips which no step joins;
#'   or `"none"`.
#' * `time`: the columns of a date and then of any clock, or `"none"`. For times that are text or
#'   numbers there are `time_format`, `time_zone`, `time_unit` and `date_order` (`"ymd"`, `"dmy"`
#'   or `"mdy"`).
#' * `where`: conditions such as `"sex=F"` or `"age>2"`. `"none"` drops a model's own.
#' * `missing_values`: cells that are missing, such as `-999`.
#' * `encoding`: of a file.
#'
#' @section Preparing fixes:
#' * `lon` and `lat`, or `x` and `y`: the position's columns.
#' * `interval`: between rows, such as `"2h"` or a `difftime`. `tolerance` is the share of it by
#'   which a step's duration may be off (0.25), and a gap over `max_gap` (24 intervals) starts a
#'   new track.
#' * `from`, `to`: the first and last date or time to keep.
#' * `max_speed`: in metres per second; faster fixes are dropped. `keep_outliers = TRUE` keeps
#'   impossible spikes and jumps.
#' * `imputations`: how many tracks to draw from behind the fixes, over which the results are
#'   pooled. It is 32 if the fixes have Argos errors or standard deviations, or are too irregular
#'   for a grid; 0 takes them as exact. `interpolate = TRUE` joins them by straight lines instead.
#' * `location_error`: the fixes' standard deviation in metres, or its column or two columns.
#'   `"none"` ignores the data's own errors.
#' * `goal`: a place `c(x, y)`, a compass bearing or a column of bearings, for `toward(goal)`.
#'
#' @section Streams and covariates:
#' * `zeros`: zero steps get a mass that never rises with a state's mean (`"ordered"`), get any
#'   mass (`"mass"`), or are `"missing"`. `lengths` names the streams whose zeros mean no movement.
#' * `fill = TRUE` fills a missing covariate from the row before.
#' * `state_names`: one for each state.
#' * `units`: for the figures' axes, such as `c(step = "km")`.
#' * `threads`: how many to use.
#'
#' @name pugmark_data
NULL

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom generics forecast
#' @export
generics::forecast

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics tidy
#' @export
generics::tidy
