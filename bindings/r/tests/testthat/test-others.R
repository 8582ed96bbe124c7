test_that("the command gives the same model file", {
  program <- Sys.getenv("PUGMARK_PROGRAM")
  skip_if(program == "", "PUGMARK_PROGRAM does not name the command")
  paths <- file.path(normalizePath(tempdir()), c("collar.csv", "command.json", "r.json"))
  utils::write.csv(collar, paths[1], row.names = FALSE)
  system2(program, c("fit", paths[1], "--transition='sinusoidal(hour)'", "-o", paths[2]),
          stdout = FALSE, stderr = FALSE)
  write_hmm(quietly(fit_hmm(paths[1], transition = ~ sinusoidal(hour))), paths[3])
  expect_identical(readLines(paths[3]), readLines(paths[2]))
})

test_that("the manual runs", {
  root <- Sys.getenv("PUGMARK_SOURCE")
  skip_if(root == "", "PUGMARK_SOURCE does not name the checkout")
  before <- setwd(tempdir())
  on.exit(setwd(before))
  names <- list2env(list(fixes = transform(collar, temperature = sin(seq_along(id)))))
  for (page in c("README.md", "docs/r.md")) {
    text <- paste(readLines(file.path(root, page)), collapse = "\n")
    blocks <- regmatches(text, gregexpr("(?s)(?<=```r\n).*?(?=```)", text, perl = TRUE))[[1]]
    expect_gt(length(blocks), 0)
    quietly(capture.output(eval(parse(text = blocks), names)))
  }
  expect_identical(names$fit$status, "converged")
})

# Each peer starts from the truth, and prepares the data itself.
planar <- function() {
  steps <- quietly(simulate(cyclic, seed = 3, tracks = 2, rows = 300, positions = TRUE))
  data.frame(ID = steps$id, x = steps$x, y = steps$y, heat = cos(steps$hour * pi / 12))
}

test_that("moveHMM finds the same model in its own data", {
  skip_if_not_installed("moveHMM")
  data <- moveHMM::prepData(planar(), type = "UTM")
  peer <- moveHMM::fitHMM(data, 2, c(60, 700, 55, 450), c(3, 0, 0.6, 1.7), formula = ~heat)
  fit <- quietly(fit_hmm(data, transition = ~heat))
  expect_equal(fit$log_likelihood, -peer$mod$minimum, tolerance = 1e-6)
  expect_equal(coef(fit)[1:4], c(t(peer$mle$stepPar)), ignore_attr = TRUE, tolerance = 1e-3)
  expect_equal(coef(fit)[9:12], c(peer$mle$beta), ignore_attr = TRUE, tolerance = 1e-2)
  expect_equal(quietly(predict(fit)), moveHMM::viterbi(peer))
})

test_that("momentuHMM does too, from a stationary start", {
  skip_if_not_installed("momentuHMM")
  data <- suppressMessages(momentuHMM::prepData(planar()))
  peer <- suppressMessages(momentuHMM::fitHMM(
    data, 2, list(step = "gamma", angle = "vm"), estAngleMean = list(angle = TRUE),
    stationary = TRUE, Par0 = list(step = c(60, 700, 55, 450), angle = c(3, 0, 0.6, 1.7))
  ))
  fit <- quietly(fit_hmm(data, initial = "stationary"))
  expect_equal(fit$log_likelihood, -peer$mod$minimum, tolerance = 1e-6)
  expect_equal(tidy(fit)$std.error[1:4], c(t(peer$CIreal$step$se)), tolerance = 1e-2)
  expect_equal(quietly(predict(fit)), momentuHMM::viterbi(peer))
})
