test_that("errors are classed, and name R's arguments", {
  data <- transform(collar, heat = replace(latitude, 5, NA))
  refusal <- function(argument, text, ...) {
    error <- expect_error(quietly(fit_hmm(data, ...)), text, class = "pugmark_input_error")
    expect_identical(error$argument, argument)
  }
  refusal("states", "`states = 0`", states = 0)
  refusal(NA_character_, "`select_hmm", states = 2:3)
  refusal("interval", "with its unit", interval = 2)
  refusal("zero", "no argument", zero = "mass")
  refusal("zeros", "'ordered', 'mass'", zeros = "none")
  refusal("seed", "whole number", seed = 1.5)
  refusal("fill", "row 5.*`fill = TRUE`", transition = ~heat)
  refusal(NA_character_, "intercept", transition = ~ 0 + heat)
  tied <- data.frame(y = rep(1:2, 20))
  expect_error(fit_hmm(tied, streams = c(y = "normal")), class = "pugmark_fit_error")
})

test_that("notes are messages, which a handler can leave the call from", {
  note <- tryCatch(fit_hmm(collar), pugmark_note = identity)
  expect_identical(note$kind, "columns")
  expect_identical(cyclic$notes$text[1], trimws(conditionMessage(note)))
  expect_silent(forecast(cyclic))
})

test_that("a long fit shows a bar, and an interrupt stops it cleanly", {
  skip_on_cran()
  before <- options(pugmark.progress = TRUE)
  on.exit(options(before))
  system2("sh", c("-c", shQuote(paste("sleep 2; kill -INT", Sys.getpid()))), wait = FALSE)
  bar <- capture.output(type = "message", {
    result <- tryCatch(quietly(fit_hmm(collar, 6, starts = 1e5)), interrupt = function(e) "stopped")
  })
  expect_identical(result, "stopped")
  expect_match(paste(bar, collapse = ""), "of 100000, fitting")
  expect_length(quietly(predict(cyclic)), nrow(collar))
})
