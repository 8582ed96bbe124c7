# Calls to the C++ core, and its notes, progress and errors as R's conditions.

core <- new.env()

core_file <- function(name) system.file("core", name, package = "pugmark", mustWork = TRUE)

core_symbol <- function(build, name) {
  getNativeSymbolInfo(name, dyn.load(core_file(paste0(build, ".so"))))$address
}

.onLoad <- function(libname, pkgname) {
  core$build <- .Call(C_best_build, core_symbol("pugmark_core", "pugmark_best_build"))
  core$address <- core_symbol(core$build, "pugmark_call")
}

pugmark_condition <- function(text, classes, ...) {
  structure(list(message = text, call = NULL, ...), class = c(classes, "condition"))
}

stop_pugmark <- function(..., kind = "input", argument = NA_character_) {
  classes <- c(paste0("pugmark_", kind, "_error"), "pugmark_error", "error")
  stop(pugmark_condition(paste0(...), classes, argument = argument))
}

signal_note <- function(note) {
  if (note$severity == "warning") {
    warning(pugmark_condition(note$text, c("pugmark_warning", "warning"), kind = note$kind))
  } else {
    text <- paste0(note$text, "\n")
    message(pugmark_condition(text, c("pugmark_note", "message"), kind = note$kind))
  }
}

# It appears once a call has taken half a second.
progress_bar <- function() {
  due <- if (getOption("pugmark.progress", interactive())) Sys.time() + 0.5 else Inf
  shown <- FALSE
  list(
    show = function(progress) {
      if (progress$planned > 0 && Sys.time() > due) {
        bar <- strrep("#", 20 * progress$done / progress$planned)
        line <- sprintf("[%-20s] %d of %d, %s", bar, progress$done, progress$planned, progress$task)
        cat(sprintf("\r%-70s", line), file = stderr())
        shown <<- TRUE
      }
    },
    clear = function() {
      if (shown) cat(sprintf("\r%70s\r", ""), file = stderr())
      shown <<- FALSE
    }
  )
}

# Returns the reply's tables by name, with all its notes as `notes`.
call_core <- function(name, options, tables = list()) {
  reply <- list()
  bar <- progress_bar()
  on.exit(bar$clear())
  take <- function(name, columns) {
    if (name == "progress") {
      bar$show(columns)
    } else if (name == "note") {
      bar$clear()
      reply$notes <<- rbind(reply$notes, frame_of(columns))
      signal_note(columns)
    } else {
      reply[[name]] <<- frame_of(columns)
    }
  }
  if (is.null(options[["threads"]])) options$threads <- getOption("pugmark.threads")
  tables$options <- core_options(options)
  .Call(C_call_core, core$address, name, tables, take)
  if (!is.null(reply$error)) {
    stop_pugmark(reply$error$text, kind = reply$error$kind, argument = reply$error$argument)
  }
  if (is.null(reply$done)) stop_pugmark("out of memory", kind = "system")
  reply
}

# A call on a user's data. The options that the data itself implies give way to those given.
call_on <- function(name, data, options, tables = list()) {
  input <- core_input(data)
  implied <- input$options[setdiff(names(input$options), names(options))]
  call_core(name, c(options, implied), c(tables, input$tables))
}

# A call of a fit on `data`, or if that is NULL, on the fit's own.
call_fit <- function(name, fit, data, options, tables = list()) {
  if (!inherits(fit, "pugmark_fit")) {
    stop_pugmark("this is no fit; give the result of `fit_hmm()` or `read_hmm()`")
  }
  options <- c(list(model = fit$model, own = is.null(data)), options)
  call_on(name, data_or_own(fit, data), options, tables)
}

data_or_own <- function(fit, data) if (is.null(data)) fit$data else data

require_package <- function(name, purpose) {
  if (!requireNamespace(name, quietly = TRUE)) {
    stop_pugmark(purpose, " needs the package ", name, "; install it", kind = "system")
  }
}
