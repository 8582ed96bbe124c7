# depmixS4's side of the comparison. Reads data.csv, start.txt and fitted.txt from a folder; prints
# the log-likelihood at the fitted values, then that of its own fit from the start, and its time.
suppressMessages(library(depmixS4))
folder <- commandArgs(TRUE)[1]
data <- read.csv(file.path(folder, "data.csv"), na.strings = "nan")
model <- depmix(log_step ~ 1, transition = ~ cos + sin, nstates = 3, data = data)
with_values <- function(name) setpars(model, scan(file.path(folder, name), quiet = TRUE))

at_fitted <- forwardbackward(with_values("fitted.txt"), return.all = FALSE)$logLike
start <- with_values("start.txt")
seconds <- system.time(capture.output(
  own <- fit(start, emcontrol = em.control(random.start = FALSE))
))[["elapsed"]]
cat(sprintf("%.8f", c(at_fitted, logLik(own), seconds)), as.character(packageVersion("depmixS4")))
