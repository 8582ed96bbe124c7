# See packages.sh.
library(pugmark)

seconds <- function(label, runs, work) {
  each <- replicate(runs, {
    start <- Sys.time()
    suppressMessages(suppressWarnings(work()))
    difftime(Sys.time(), start, units = "secs")
  })
  cat(sprintf("R, %s: %.3g s\n", label, median(each)))
}
kilobytes <- function(name) {
  as.numeric(gsub("\\D", "", grep(name, readLines("/proc/self/status"), value = TRUE)))
}

million <- simulated_collar(100, 10000)
invisible(gc())
writeLines("5", "/proc/self/clear_refs") # starts the peak again
before <- kilobytes("VmRSS")
seconds("a million rows", 1, function() fit_hmm(million, transition = ~ sinusoidal(hour)))
cat("R, their further memory:", kilobytes("VmHWM") - before, "kB\n")

seconds("buffalo", 3, function() {
  fit_hmm(commandArgs(TRUE), 3, ~ sinusoidal(hour) + comments, max_speed = 3, zeros = "missing")
})
small <- simulated_collar(1, 200)
fit <- suppressMessages(fit_hmm(small))
seconds("fit of 200 rows", 21, function() fit_hmm(small))
seconds("decode of 200 rows", 21, function() decode(fit))
