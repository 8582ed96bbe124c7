test_that("times and ids of every type give the same fit", {
  expect_same_fit(transform(collar, id = factor(id, 4:1)))
  expect_same_fit(transform(collar, timestamp = format(timestamp, "%d %b %Y %H:%M")))
  expect_same_fit(transform(collar, timestamp = .POSIXct(as.integer(timestamp), "Asia/Kolkata")))
  expect_same_fit(data.frame(collar[-2], date = as.Date(collar$timestamp),
                             time = format(collar$timestamp, "%H:%M")))
  skip_if_not_installed("tibble")
  expect_same_fit(tibble::tibble(collar, tags = list(1:2)))
})

test_that("results line up with shuffled rows, and with those that were dropped", {
  set.seed(1)
  given <- transform(collar, state = "mine")[sample(nrow(collar)), ]
  given$timestamp[7] <- NA
  decoded <- quietly(decode(cyclic, given))
  expect_identical(rownames(decoded), rownames(given))
  expect_identical(which(is.na(decoded$state)), 7L)
  expect_gt(mean(decoded$state == decoded$true_state, na.rm = TRUE), 0.9)
  expect_identical(decoded$state_original, given$state)
  expect_identical(quietly(augment(cyclic, given))$.state, decoded$state)
  expect_identical(is.na(quietly(residuals(cyclic, given))$step), is.na(decoded$step))
  expect_equal(rowSums(quietly(predict(cyclic, given, "probability")))[-7], rep(1, 1499),
               ignore_attr = TRUE)
})

test_that("steps carry the other columns over a gap, in their own types", {
  fixes <- data.frame(
    when = as.POSIXct("2021-03-14 12:00", "UTC") + 3600 * c(0, 1, 2, 4),
    easting = c(1000, 1003, 1003, 1009), northing = c(2000, 2004, 2016, 2024),
    sky = factor(c("sun", "sun", "rain", "sun"), c("sun", "rain"))
  )
  steps <- quietly(prepare_steps(fixes, interval = as.difftime(1, units = "hours")))
  expect_identical(steps$step, c(5, 12, NA, NA, NA))
  expect_identical(steps$sky, fixes$sky[c(1, 2, 3, 3, 4)])
  expect_equal(steps$time, fixes$when[1] + 3600 * 0:4)
})

test_that("a factor of numbers has levels, and R's operators are multiplied out", {
  data <- transform(collar, year = factor(2000 + id^2), heat = sin(seq_along(id)))
  names(data)[names(data) == "heat"] <- "air heat"
  fit <- quietly(fit_hmm(data, transition = ~ year * `air heat`, effects = step:mean ~ year))
  expect_identical(fit$free_parameters, 8 + 2 * 2 + 2 * 6 + 1)
})

test_that("a file is read as the command reads it", {
  path <- tempfile(fileext = ".csv")
  utils::write.csv2(transform(collar, timestamp = format(timestamp)), path, row.names = FALSE)
  writeLines(c("A title", "", readLines(path)), path)
  own <- quietly(fit_hmm(path, transition = ~ sinusoidal(hour)))
  expect_equal(own$log_likelihood, cyclic$log_likelihood)
  expect_equal(quietly(decode(own))$longitude, collar$longitude)
  expect_error(write_hmm(own, path), "data's own file", class = "pugmark_input_error")
})

test_that("dives are found, and their states go back to the record", {
  set.seed(1)
  deep <- runif(60) < 0.5
  depth <- c(rbind(matrix(0, 5, 60), matrix(rgamma(60, 30) * ifelse(deep, 7, 1), 6, 60, TRUE)), 0)
  record <- data.frame(time = as.POSIXct("2024-05-01", "UTC") + seq_along(depth), depth = depth)
  dives <- quietly(decode(fit_hmm(find_dives(record), streams = c(max_depth = "gamma"))))
  expect_identical(dives$state == 2, deep)
  expect_equal(quietly(dive_states(record, dives))$state,
               c(NA, 1, 2)[findInterval(depth, c(0, 1, 90))])
})

test_that("points give metres whatever their coordinate system", {
  skip_if_not_installed("sf")
  points <- sf::st_as_sf(collar, coords = c("longitude", "latitude"), crs = 4326)
  expect_same_fit(points)
  expect_same_fit(sf::st_transform(points, "+proj=utm +zone=17 +datum=WGS84 +units=us-ft"))
  sf::st_geometry(points)[3] <- sf::st_point()
  expect_identical(which(is.na(quietly(prepare_steps(points))$step))[1:2], 2:3)
  expect_error(fit_hmm(sf::st_buffer(points[1, ], 1)), "not all points")
})

test_that("move2 says which columns are the id and the time, and has more for each track", {
  skip_if_not_installed("move2")
  data <- data.frame(collar[-1], who = letters[collar$id], sex = c("F", "M", "M")[collar$id])
  moves <- move2::mt_as_move2(data, "timestamp", "who", "sex", coords = 2:3, crs = 4326)
  expect_same_fit(moves)
  expect_identical(quietly(test_separate_fits(fit_hmm(moves), "sex"))$fits$label, c("F", "M"))
})

test_that("amt's tracks and steps are taken", {
  skip_if_not_installed("amt")
  track <- amt::make_track(collar, longitude, latitude, timestamp, id = id, crs = 4326)
  expect_same_fit(track[order(track$id), ])
  one <- amt::transform_coords(track[track$id == 1, ], 32617)
  steps <- amt::steps_by_burst(amt::track_resample(one, amt::hours(1)))
  # UTM's scale differs from the ground's by 0.04% here.
  expect_equal(coef(quietly(fit_hmm(steps)))[1:8], coef(quietly(fit_hmm(one)))[1:8],
               tolerance = 1e-3)
})
