# Checks and times pugmark against LaMa, hmmTMB and momentuHMM on movement models.
#   Rscript movement.R PROGRAMS SOURCES WORK DATA
# PROGRAMS has pugmark and bench_movement, SOURCES is this folder, WORK a folder for tables, and
# DATA the folder of real data.
suppressMessages(library(LaMa))
arguments <- normalizePath(commandArgs(TRUE))
source(file.path(arguments[2], "tables.R"))
setwd(arguments[3])

# The buffalo as `pugmark fit --max-speed 3 --zeros missing` takes them, a track to an ID.
export <- file.path(arguments[4], "raw", "movebank_buffalo.csv.gz")
prepare <- c("prepare", shQuote(export), "--max-speed", "3", "-o", "prepared.csv")
stopifnot(system2(file.path(arguments[1], "pugmark"), prepare, stderr = FALSE) == 0)
prepared <- read.csv("prepared.csv")
buffalo <- with(prepared, data.frame(
  ID = cumsum(!duplicated(paste(id, track))), step = ifelse(step > 0, step, NA), angle, hour,
  heat = comments[!is.na(comments)][cumsum(!is.na(comments))]
))
panthers <- read.csv(file.path(arguments[4], "panther.csv"))
panther <- with(panthers[panthers$animal_id == 1, ], data.frame(
  ID = 1, step = ifelse(Steplength.m. > 0, Steplength.m., NA),
  hour = as.integer(sub(":.*", "", Time))
))
tables <- list(buffalo = buffalo, cilla = buffalo[prepared$id == "Cilla", ], panther = panther)
for (name in names(tables)) write.csv(tables[[name]], paste0(name, ".csv"), row.names = FALSE)
stopifnot(system2(file.path(arguments[1], "bench_movement"), ".") == 0)

daily <- function(hour) cbind(cos = cos(2 * pi * hour / 24), sin = sin(2 * pi * hour / 24))
start_of <- function(name, states) {
  list(
    emission = matrix(ours(paste0(name, "_emission")), ncol = states),
    logits = matrix(ours(paste0(name, "_logits")), ncol = states * (states - 1))
  )
}

# LaMa's Gamma[, , t] leads into row t. Taping is not timed.
fit_lama <- function(name, states, logged, log_density, matrices, ...) {
  data <- tables[[name]]
  start <- start_of(name, states)
  start$emission[logged, ] <- log(start$emission[logged, ])
  objective <- function(p) {
    delta <- exp(c(AD(0), p$initial))
    densities <- AD(matrix(0, nrow(data), states))
    for (j in seq_len(states)) densities[, j] <- exp(log_density(data, p$emission[, j]))
    tracks <- if (length(unique(data$ID)) > 1) data$ID
    -forward(delta / sum(delta), matrices(data, t(p$logits)), densities, tracks, ...)
  }
  taped <- MakeADFun(objective, c(start, list(initial = rep(0, states - 1))), silent = TRUE)
  agree("LaMa's log-likelihood", -taped$fn(taped$par), ours(paste0(name, "_fit"))[1], 1e-5)
  limits <- list(iter.max = 1e4, eval.max = 1e4)
  time <- seconds(best <- nlminb(taped$par, taped$fn, taped$gr, control = limits))
  c(-best$objective, time)
}
where_seen <- function(values, log_density) {
  result <- AD(numeric(length(values)))
  result[!is.na(values)] <- log_density(values[!is.na(values)])
  result
}
lama_buffalo <- function(name) {
  fit_lama(name, 3, c(1, 2, 4), function(data, p) {
    where_seen(data$step, function(y) dgamma2(y, exp(p[1]), exp(p[2]), log = TRUE)) +
      where_seen(data$angle, function(y) dvm(y, p[3], exp(p[4]), log = TRUE))
  }, function(data, beta) tpm(beta, cbind(1, daily(data$hour), data$heat), byrow = TRUE))
}
lama_panther <- function() {
  fit_lama("panther", 5, 2, function(data, p) {
    where_seen(data$step, function(y) dnorm(log(y), p[1], exp(p[2]), log = TRUE) - log(y))
  }, function(data, beta) tpm(beta, cbind(1, daily(0:23)), byrow = TRUE), tod = panther$hour + 1)
}

cilla <- cbind(tables$cilla, daily(tables$cilla$hour))
start <- start_of("cilla", 3)
fit_momentuhmm <- function() {
  data <- momentuHMM::prepData(cilla[names(cilla) != "angle"], coordNames = NULL)
  data$angle <- cilla$angle
  time <- seconds(fitted <- suppressMessages(momentuHMM::fitHMM(
    data, 3, list(step = "gamma", angle = "vm"),
    list(step = c(t(start$emission[1:2, ])), angle = c(t(start$emission[3:4, ]))),
    beta0 = start$logits, formula = ~ cos + sin + heat, estAngleMean = list(angle = TRUE),
    nlmPar = list(hessian = FALSE, iterlim = 1e4)
  )))
  c(-fitted$mod$minimum, time)
}
fit_hmmtmb <- function() {
  # Its matrix of row t leads out of that row.
  covariates <- c("cos", "sin", "heat")
  cilla[covariates] <- cilla[c(2:nrow(cilla), 1), covariates]
  chain <- hmmTMB::MarkovChain$new(cilla, ~ cos + sin + heat, 3, initial_state = "shared")
  chain$update_coeff_fe(c(start$logits))
  e <- start$emission
  observed <- hmmTMB::Observation$new(
    cilla, list(step = "gamma2", angle = "vm"),
    n_states = 3,
    par = list(step = list(mean = e[1, ], sd = e[2, ]), angle = list(mu = e[3, ], kappa = e[4, ]))
  )
  model <- hmmTMB::HMM$new(observed, chain)
  model$setup()
  taped <- model$tmb_obj()
  limits <- list(iter.max = 1e4, eval.max = 1e4)
  time <- seconds(best <- nlminb(taped$par, taped$fn, taped$gr, control = limits))
  c(-best$objective, time)
}

header(
  "model", "peer", "its one start", "seconds", "pugmark's", "seconds", "speed", "its search",
  "seconds", "in the peer's starts"
)
compare <- function(name, peer, theirs) {
  own <- ours(paste0(name, "_fit"))
  if (own[4] < theirs[1] - 0.5) stop("pugmark's search ends below ", peer, " on the ", name)
  line(
    name, paste(peer, packageVersion(peer)), sprintf("%.2f", theirs[1]), signif(theirs[2], 3),
    sprintf("%.2f", own[2]), signif(own[3], 3), sprintf("%.0fx", theirs[2] / own[3]),
    sprintf("%.2f", own[4]), signif(own[5], 3), signif(own[5] / theirs[2], 2)
  )
}
compare("buffalo", "LaMa", lama_buffalo("buffalo"))
compare("panther", "LaMa", lama_panther())
compare("cilla", "LaMa", lama_buffalo("cilla"))
compare("cilla", "hmmTMB", fit_hmmtmb())
compare("cilla", "momentuHMM", fit_momentuhmm())

# Random intercepts on the mean step, with standard errors.
herd <- transform(read.csv("herd.csv"), ID = factor(id))
time <- seconds({
  observed <- hmmTMB::Observation$new(
    herd, list(step = "gamma2"), list(step = list(mean = ~ s(ID, bs = "re"), sd = ~1)), 2,
    par = list(step = list(mean = c(50, 500), sd = c(40, 400)))
  )
  chain <- hmmTMB::MarkovChain$new(herd, n_states = 2, initial_state = "shared")
  model <- hmmTMB::HMM$new(observed, chain)
  model$fit(silent = TRUE)
})
theirs <- c(model$coeff_fe()$obs[1:2], 1 / sqrt(model$lambda()$obs))
own <- ours("herd_fit")
agree("hmmTMB's random intercepts", theirs, own[1:4], 0.01)
header("100 simulated animals", "log mean 1", "log mean 2", "sd 1", "sd 2", "seconds", "speed")
line("hmmTMB", sprintf("%.4f", theirs), signif(time, 3), "")
line("pugmark", sprintf("%.4f", own[1:4]), signif(own[5], 3), sprintf("%.0fx", time / own[5]))
