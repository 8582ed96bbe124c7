# Checks and times pugmark against depmixS4 and TMB on simulated data.
#   Rscript simulated.R PROGRAM SOURCES WORK
# PROGRAM is bench_simulated, SOURCES this folder, and WORK a folder for data and TMB's builds.
suppressMessages(library(depmixS4))
suppressMessages(library(TMB))
arguments <- normalizePath(commandArgs(TRUE))
source(file.path(arguments[2], "tables.R"))
setwd(arguments[3])
for (name in c("forward", "random")) {
  path <- file.path(arguments[2], paste0(name, ".tmb.cpp"))
  file.copy(path, paste0(name, ".cpp"), overwrite = TRUE, copy.date = TRUE)
  capture.output(compile(
    paste0(name, ".cpp"), "-O2 -march=native -w",
    framework = "TMBad", openmp = FALSE, MAKEFLAGS = "-s"
  ))
  dyn.load(dynlib(name))
}
stopifnot(system2(arguments[1], ".") == 0)

# Covariates on emission parameters.
set.seed(1)
model <- depmix(
  list(y ~ heat + depth, count ~ heat),
  data = read.csv("effects.csv"), nstates = 2, family = list(gaussian(), poisson())
)
time <- seconds(capture.output(fitted <- fit(model, emcontrol = em.control(tol = 1e-12))))
theirs <- matrix(tail(getpars(fitted), 12), 6)
theirs <- theirs[c(1, 4, 2, 3, 5, 6), order(theirs[1, ])]
theirs[5, ] <- exp(theirs[5, ])
own <- ours("effects_fit")
agree("depmixS4's log-likelihood", c(logLik(fitted)), own[1], 1e-4)
agree("depmixS4's coefficients", c(theirs), ours("effects_emission"), 1e-3)
header("emission covariates", "log-likelihood", "seconds")
line("depmixS4", sprintf("%.5f", logLik(fitted)), signif(time, 2))
line("pugmark", sprintf("%.5f", own[1]), signif(own[2], 2))

# Random intercepts. With the fixed effects integrated out too, the Laplace approximation is REML.
data <- read.csv("random.csv")
own <- ours("random_fit")
effects <- c("mean 1", "mean 2", "logit 1", "logit 2")
header("random intercepts", effects, paste("sd of", effects), "seconds")
for (method in c("ML", "REML")) {
  time <- seconds({
    laplace <- MakeADFun(
      list(y = data$y, id = data$id - 1L),
      list(fixed = c(0, 4, -2, -1, 0, 0), intercepts = matrix(0, 30, 4), log_spread = rep(-1, 4)),
      DLL = "random", silent = TRUE, random = c("intercepts", if (method == "REML") "fixed")
    )
    nlminb(laplace$par, laplace$fn, laplace$gr)
  })
  best <- laplace$env$last.par.best
  theirs <- unname(c(best[1:4], exp(tail(best, 4))))
  line(paste0("TMB, Laplace ", method), sprintf("%.4f", theirs), signif(time, 2))
}
line("pugmark", sprintf("%.4f", own[1:8]), signif(own[9], 2))
agree("TMB's REML fit", theirs, own[1:8], 0.01)

# Automatic differentiation. Taping is not timed.
data <- read.csv("movement.csv")
own <- ours("movement_fit")
taped <- MakeADFun(
  list(step = data$step, angle = data$angle, terms = cbind(1, data$heat, data$depth)),
  list(emission = matrix(ours("start_emission"), 4), logits = matrix(ours("start_logits"), 3)),
  DLL = "forward", silent = TRUE
)
agree("TMB's log-likelihood", -c(taped$fn(taped$par)), own[1], 1e-6)
gradient <- median(replicate(9, seconds(for (k in 1:50) taped$gr(taped$par + 1e-9 * k)))) / 50
climb <- function() {
  nlminb(taped$par, taped$fn, taped$gr, control = list(iter.max = 1e4, eval.max = 1e4))
}
best <- climb()
time <- median(replicate(3, seconds(climb())))
if (own[2] < -best$objective - 1e-4) stop("pugmark's fit is worse than TMB's")
header("two continuous covariates", paste("TMB", packageVersion("TMB")), "pugmark", "speed")
line(
  "value and gradient, ns per row", round(1e9 * c(gradient, own[3]) / nrow(data), 1),
  sprintf("%.1fx", gradient / own[3])
)
line(
  "one fit from the same start, seconds", signif(c(time, own[4]), 3),
  sprintf("%.0fx", time / own[4])
)
line("its log-likelihood", sprintf("%.4f", c(-best$objective, own[2])), "")
