# Checks and times pugmark against crawl, msm and momentuHMM on irregular and noisy data.
#   Rscript irregular.R PROGRAMS SOURCES WORK DATA
# PROGRAMS has pugmark and bench_irregular; the rest are as for movement.R.
arguments <- normalizePath(commandArgs(TRUE))
source(file.path(arguments[2], "tables.R"))
setwd(arguments[3])
pugmark <- function(...) {
  stopifnot(system2(file.path(arguments[1], "pugmark"), c(...), "out.txt", "notes.txt") == 0)
}
quietly <- function(work) {
  utils::capture.output(result <- suppressWarnings(suppressMessages(work)))
  result
}

# The harbour seal's Argos fixes that have ellipses, in metres; its GPS fixes are held back.
seal <- read.csv(file.path(arguments[4], "raw", "wildlife_computers_seal.csv"))
seal$seconds <- as.numeric(as.POSIXct(seal$Date, "UTC", format = "%H:%M:%OS %d-%b-%Y"))
seal$seconds <- seal$seconds - min(seal$seconds)
seal$x <- 111200 * cos(mean(seal$Latitude) * pi / 180) * (seal$Longitude - seal$Longitude[1])
seal$y <- 111200 * (seal$Latitude - seal$Latitude[1])
seal <- with(seal[order(seal$seconds), ], data.frame(
  seconds, x, y, major = Error.Semi.major.axis, minor = Error.Semi.minor.axis,
  bearing = Error.Ellipse.orientation, type = Type
))
seal <- seal[!duplicated(seal$seconds), ]
argos <- seal[seal$type == "Argos" & (seal$minor > 0) %in% TRUE, 1:6]
gps <- seal[seal$type == "FastGPS" & seal$seconds > min(argos$seconds) &
              seal$seconds < max(argos$seconds), 1:3]
write.csv(argos, "argos.csv", row.names = FALSE)
write.csv(gps, "gps.csv", row.names = FALSE)
stopifnot(system2(file.path(arguments[1], "bench_irregular"), ".") == 0)

errors <- crawl::argosDiag2Cov(argos$major, argos$minor, argos$bearing)
tracked <- cbind(hours = argos$seconds / 3600, argos[c("x", "y")], errors)
ellipses <- list(x = ~ ln.sd.x - 1, y = ~ ln.sd.y - 1, rho = ~error.corr)
set.seed(1)
crawl_seconds <- median(replicate(3, seconds(peer <<- quietly(
  crawl::crwMLE(tracked, err.model = ellipses, Time.name = "hours", fixPar = c(1, 1, NA, NA))
))))

# crawl's own filter at pugmark's maximum, from the same start. It has hours, and no 2 pi.
walk <- ours("walk_fit")
in_hours <- function(walk) c(sigma = walk[1] * sqrt(7200 / walk[2]), beta = 3600 * walk[2])
run_crawl <- function(method, rows) {
  rows <- rows[order(rows$hours), ]
  sds <- exp(rows[c("ln.sd.x", "ln.sd.y")])
  each <- function(value) rep(value, nrow(rows))
  get(method, asNamespace("crawl"))(
    as.matrix(rows[c("x", "y")]), cbind(as.matrix(sds^2), sds[[1]] * sds[[2]] * rows$error.corr),
    each(in_hours(walk)[2]), each(in_hours(walk)[1]^2), c(diff(rows$hours), 1), is.na(rows$x),
    each(1), c(rows$x[1], 0, rows$y[1], 0), diag(rep(c(walk[5], (3600 * walk[1])^2), 2))
  )
}
their_value <- run_crawl("CTCRWNLL", tracked)$ll - nrow(tracked) * log(2 * pi)
agree("the walk's log-likelihood", their_value, walk[3], 1e-4)
both <- merge(tracked, data.frame(hours = gps$seconds / 3600), all = TRUE)
smoothed <- run_crawl("CTCRWPREDICT", both)
their_places <- cbind(t(smoothed$pred[c(1, 3), ]), sqrt(smoothed$predVar[1, 1, ]),
                      sqrt(smoothed$predVar[3, 3, ]))[is.na(both$x), ]
own_places <- matrix(ours("walk_places"), ncol = 4, byrow = TRUE)
agree("the walk's predictions", their_places, own_places, 0.01)
# Its fit leaves out the errors' correlation, so that is compared with a fit without it.
agree("the walk's maximum", peer$par[3:4], log(in_hours(ours("walk_uncorrelated"))),
      peer$se[3:4] / 2)
header("filter", "log-likelihoods differ by", "positions, m", "peer, s", "pugmark, s", "speed")
line("crawl", signif(c(abs(their_value - walk[3]), max(abs(their_places - own_places)),
                       crawl_seconds, walk[4], crawl_seconds / walk[4]), 2))

# A row without a position asks for one.
asked <- merge(argos, gps["seconds"], all = TRUE)
names(asked) <- c("time", "x", "y", "smaj", "smin", "eor")
write.csv(asked, "asked.csv", row.names = FALSE)
pugmark("locate", "asked.csv", "--time-unit", "s", "-o", "located.csv")
located <- read.csv("located.csv")[is.na(asked$x), c("x", "y", "sd_x", "sd_y")]
predicted <- quietly(crawl::crwPredict(peer, gps$seconds / 3600, "flat"))
predicted <- predicted[predicted$locType == "p", c("mu.x", "mu.y", "se.mu.x", "se.mu.y")]
header(paste(nrow(gps), "GPS fixes"), "median distance", "mean", "90%", "% in 50% intervals",
       "in 95%")
for (name in c("crawl", "pugmark")) {
  places <- as.matrix(if (name == "crawl") predicted else located)
  off <- places[, 1:2] - as.matrix(gps[c("x", "y")])
  distance <- sqrt(rowSums(off^2))
  covered <- sapply(qnorm(c(0.75, 0.975)), function(z) mean(abs(off) < z * places[, 3:4]))
  line(name, round(c(median(distance), mean(distance), quantile(distance, 0.9), 100 * covered)))
}

# msm takes each wait's covariates from its start, and centres them unless told not to.
chain <- read.csv("chain.csv")
chain$time <- ave(chain$elapsed, chain$id, FUN = cumsum)
chain$coming <- c(chain$heat[-1], 0)
start <- matrix(ours("chain_start"), 2)
rates <- matrix(0, 3, 3)
rates[row(rates) != col(rates)] <- exp(start[1, ])
fit_msm <- function(...) {
  quietly(msm::msm(y ~ time, subject = chain$id, data = chain, qmatrix = t(rates),
                   hmodel = list(msm::hmmNorm(0, 1), msm::hmmNorm(3, 1), msm::hmmNorm(6, 1)),
                   covariates = ~coming, covinits = list(coming = start[2, ]), center = FALSE,
                   initprobs = c(0.4, 0.3, 0.3), hessian = FALSE, ...))
}
own <- ours("chain_fit")
at_start <- -fit_msm(fixedpars = TRUE)$minus2loglik / 2
agree("the chain's log-likelihood", at_start, own[1], 1e-6)
msm_seconds <- seconds(peer <- fit_msm(control = list(fnscale = 1e4, reltol = 1e-11, maxit = 500)))
agree("the chain's maximum", -peer$minus2loglik / 2, own[2], 1e-3)
agree("the chain's rates", peer$estimates[1:12], c(t(matrix(ours("chain_rates"), 2))), 0.01)
header("chain", "log-likelihoods differ by", "peer, s", "pugmark, s", "speed", "whole search, s")
line("msm", signif(c(abs(at_start - own[1]), msm_seconds, own[3], msm_seconds / own[3], own[5]), 2))

# The fur seal, with 100 imputations. momentuHMM is given starting values, and neither has threads.
files <- file.path(arguments[4], c("fur_seal_fixes.csv", "fur_seal_dives.csv"))
tables <- lapply(files, function(path) transform(read.csv(path), time = as.POSIXct(time, "UTC")))
own_seconds <- median(replicate(3, seconds(pugmark(
  "fit", files, "--states 3",
  "--stream step:gamma --stream angle:wrapped_cauchy --stream dive:poisson",
  "--fix dive:lambda=1e-9,free,free --fix angle:mean=0 --imputations 100 --threads 1"
))))
set.seed(1)
pooled_seconds <- seconds(quietly({
  walked <- momentuHMM::crawlWrap(tables[[1]], theta = c(4, 0), fixPar = c(1, 1, NA, NA),
                                  err.model = ellipses,
                                  predTime = list(NFSF0907 = tables[[2]]$time))
  peer <- momentuHMM::MIfitHMM(
    momentuHMM::crawlMerge(walked, tables[[2]], "time"), nSims = 100, nbStates = 3,
    dist = list(step = "gamma", angle = "wrpcauchy", dive = "pois"),
    Par0 = list(step = c(1500, 3000, 5000, 1200, 1800, 1200), angle = c(0.6, 0.7, 0.85),
                dive = c(1e-9, 4, 0.4)),
    fixPar = list(dive = c(1e-9, NA, NA))
  )
}))
header("imputation", "peer, s", "pugmark, s", "speed")
line("momentuHMM", signif(c(pooled_seconds, own_seconds, pooled_seconds / own_seconds), 3))
cat("\nIts budgets:", round(100 * peer$miSum$Par$timeInStates$est, 1), "\n")
cat(grep("observed rows  +[0-9]|95% interval  ", readLines("out.txt"), value = TRUE), sep = "\n")
