# What the R scripts here share: pugmark's results, checks against them, and Markdown tables.
ours <- function(name) scan(paste0(name, ".txt"), quiet = TRUE)
seconds <- function(work) system.time(work)[["elapsed"]]
line <- function(...) cat("|", paste(c(...), collapse = " | "), "|\n")
header <- function(...) {
  cat("\n")
  line(...)
  line(rep("---", length(c(...))))
}
agree <- function(what, theirs, own, tolerance) {
  if (!all(abs(theirs - own) < tolerance)) {
    stop(what, " differs: ", toString(theirs), " against pugmark's ", toString(own))
  }
}
