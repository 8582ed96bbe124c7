# The kinds of data that the package takes, as the core's table with the options that they imply.

# Points with a coordinate system become degrees, so that steps are in metres whatever its unit.
position_columns <- function(points) {
  if (!all(sf::st_is(points, "POINT") | sf::st_is_empty(points))) {
    stop_pugmark("the geometry is not all points; give one point for each fix")
  }
  planar <- is.na(sf::st_crs(points))
  present <- !sf::st_is_empty(points)
  if (!planar && sf::st_crs(points) != sf::st_crs(4326)) points <- sf::st_transform(points, 4326)
  if (any(lost <- present & sf::st_is_empty(points))) {
    stop_pugmark("row ", which(lost)[1], " has no longitude and latitude in its coordinate ",
                 "system; check that system", argument = "data")
  }
  places <- matrix(NA_real_, length(points), 2)
  places[present, ] <- sf::st_coordinates(sf::st_cast(points[present], "POINT"))[, 1:2]
  names <- if (planar) c("x", "y") else c("longitude", "latitude")
  stats::setNames(list(places[, 1], places[, 2]), names)
}

# The core takes the first of several columns that could be the position.
put_first <- function(columns, first) c(first, columns[!tolower(names(columns)) %in% names(first)])

amt_positions <- function(track) {
  system <- attr(track, "crs_")
  if (is.null(system) || (!isS4(system) && is.na(system))) {
    return(list(x = track$x_, y = track$y_))
  }
  require_package("sf", "a track with a coordinate system")
  points <- sf::st_as_sf(data.frame(x = track$x_, y = track$y_), coords = 1:2, na.fail = FALSE)
  position_columns(sf::st_set_crs(sf::st_geometry(points), sf::st_crs(system)))
}

# move2 keeps what is constant in a track, such as sex, in a table apart.
move2_attributes <- function(data) {
  id <- attr(data, "track_id_column")
  tracks <- attr(data, "track_data")
  rows <- match(data[[id]], tracks[[id]])
  plain <- Filter(function(one) is.atomic(one) && is.null(dim(one)), as.list(tracks))
  lapply(plain[setdiff(names(plain), names(data))], `[`, rows)
}

# A list of `columns`, and of the `options` that the class of the data settles.
described_tracks <- function(data) {
  columns <- as.list(data)
  options <- list()
  if (inherits(data, "sf")) {
    require_package("sf", "an sf object")
    columns <- put_first(columns, position_columns(sf::st_geometry(data)))
  }
  if (inherits(data, "move2")) {
    columns <- c(columns, move2_attributes(data))
    options <- list(id = attr(data, "track_id_column"), time = attr(data, "time_column"))
  } else if (inherits(data, "track_xy")) {
    columns <- put_first(columns[setdiff(names(columns), c("x_", "y_"))], amt_positions(data))
    options <- list(time = if ("t_" %in% names(data)) "t_")
  } else if (inherits(data, "steps_xy")) {
    columns <- put_first(columns, list(step = data$sl_, angle = data$ta_))
    options <- list(time = if ("t1_" %in% names(data)) "t1_",
                    where = if ("case_" %in% names(data)) "case_=1")
  } else if (inherits(data, c("moveData", "momentuHMMData"))) {
    options <- list(id = "ID")
  }
  if ("burst_" %in% names(data)) options$track <- "burst_"
  list(columns = columns, options = options)
}

core_input <- function(data) {
  if (is.null(data)) {
    return(list())
  }
  if (is.character(data)) {
    return(list(options = list(files = path.expand(data))))
  }
  if (!is.data.frame(data)) {
    stop_pugmark("`data` is of class ", class(data)[1], "; give a data frame or a file's path",
                 argument = "data")
  }
  tracks <- described_tracks(data)
  factors <- names(Filter(is.factor, tracks$columns))
  list(options = c(tracks$options, list(factors = factors)),
       tables = list(data = core_table(tracks$columns)))
}

# What a fit keeps of its data: a path must still hold in another working directory.
kept_data <- function(data) if (is.character(data)) normalizePath(data, mustWork = FALSE) else data

# The user's rows, of their own class, with more columns. Those that had such a name are renamed.
beside <- function(data, more, encoding = NULL) {
  if (is.character(data)) data <- read_fixes(data, encoding = encoding)
  for (name in intersect(names(more), names(data))) {
    renamed <- utils::tail(make.unique(c(names(data), paste0(name, "_original"))), 1)
    data[[renamed]] <- data[[name]]
  }
  for (name in names(more)) data[[name]] <- more[[name]]
  data
}

# A tibble for a tibble.
like <- function(table, data) {
  if (inherits(data, "tbl_df")) class(table) <- c("tbl_df", "tbl", "data.frame")
  table
}
