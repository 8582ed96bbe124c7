test_that("simulated fixes with errors are pooled", {
  set.seed(1)
  noisy <- simulated_collar(animals = 1, hours = 400)
  noisy$latitude <- noisy$latitude + rnorm(400, sd = 60 / 111000)
  noisy$longitude <- noisy$longitude + rnorm(400, sd = 60 / 100000)
  noisy <- noisy[runif(400) < 0.9, ]
  fit <- quietly(fit_hmm(noisy, location_error = 60, imputations = 8))
  expect_gt(mean(quietly(decode(fit))$state == noisy$true_state), 0.85)
  expect_equal(sqrt(vcov(fit)[1, 1]), tidy(fit)$std.error[1])
  expect_gt(tidy(fit)$location_share[1], 0)
  expect_equal(sum(fit$tables$budget_intervals$share), 1)
  expect_error(bootstrap_hmm(fit, 5), "location error", class = "pugmark_input_error")

  located <- quietly(locate_fixes(noisy, location_error = 60))
  expect_named(located, c("id", "time", "x", "y", "sd_x", "sd_y"))
  expect_lt(median(located$sd_x), 60)

  skip_if_not_installed("ggplot2")
  expect_length(ggplot2::ggplot_build(quietly(ggplot2::autoplot(fit, "tracks")))$data, 4)
})

test_that("rates are per hour", {
  set.seed(2)
  hours <- cumsum(rexp(3000, 2))
  state <- findInterval(hours, cumsum(rexp(1000, 1 / 5))) %% 2
  rows <- data.frame(time = as.POSIXct("2024-05-01", "UTC") + 3600 * hours,
                     y = rnorm(3000, 4 * state))
  fit <- quietly(fit_hmm(rows, streams = c(y = "normal"), continuous_time = TRUE))
  expect_equal(fit$tables$stays$mean_stay, c(5, 5), tolerance = 0.25)
})
