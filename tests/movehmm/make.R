# Writes steps.csv, which moveHMM simulates, and values.json, which it computes from them.
#   Rscript make.R
suppressMessages(library(moveHMM))
set.seed(1)
simulated <- simData(
  nbAnimals = 3, nbStates = 2, stepDist = "gamma", angleDist = "vm",
  stepPar = c(40, 500, 35, 300, 0.1, 0.03), anglePar = c(2.5, 0.2, 0.8, 2.5),
  beta = rbind(c(-1.8, -1.4), c(0.7, -0.5)), nbCovs = 1, zeroInflation = TRUE,
  obsPerAnimal = 120
)
simulated$step <- signif(simulated$step, 5)
simulated$angle <- round(simulated$angle, 4)
simulated$cov1 <- round(simulated$cov1, 3)
simulated$step[seq(7, nrow(simulated), 23)] <- NA
write.csv(
  data.frame(id = simulated$ID, simulated[c("step", "angle")], heat = simulated$cov1),
  "steps.csv",
  row.names = FALSE, quote = FALSE
)

fitted <- fitHMM(
  simulated,
  nbStates = 2, stepPar0 = c(40, 500, 35, 300, 0.1, 0.03), anglePar0 = c(2.5, 0.2, 0.8, 2.5),
  formula = ~cov1
)
rows <- seq(3, nrow(simulated), 17)
intervals <- CI(fitted)
jsonlite::write_json(
  list(
    source = paste("moveHMM", packageVersion("moveHMM"), "on simulated data; see make.R"),
    step = unname(fitted$mle$stepPar), angle = unname(fitted$mle$anglePar),
    logits = unname(t(fitted$mle$beta)), initial = unname(fitted$mle$delta),
    log_likelihood = -fitted$mod$minimum,
    viterbi = paste(viterbi(fitted), collapse = ""),
    rows = rows, smoothed = stateProbs(fitted)[rows, 1],
    angle_residuals = suppressMessages(pseudoRes(fitted))$angleRes[rows],
    step_lower = unname(intervals$stepPar$lower), step_upper = unname(intervals$stepPar$upper)
  ),
  "values.json",
  auto_unbox = TRUE, digits = NA, pretty = TRUE, na = "null"
)
