#' Raise a classed error, attributed to the user's call
#'
#' @param kind String: the error's class is `fermat_error_<kind>`.
#' @param message Character: a cli template, evaluated in the caller. Users'
#'   text goes in as a value, never as part of the template.
#' @param ... Fields of the condition, and `parent`.
#' @param call Environment: a frame within the user's call.
#' @noRd
abort_fermat <- function(kind, message, ..., call = caller_env()) {
  cli::cli_abort(
    message, ...,
    class = c(paste0("fermat_error_", kind), "fermat_error"),
    call = outermost_frame(call), .envir = parent.frame()
  )
}

#' @param kind,message As in `abort_fermat()`.
#' @noRd
inform_fermat <- function(kind, message) {
  cli::cli_inform(
    message,
    class = c(paste0("fermat_message_", kind), "fermat_message"),
    .envir = parent.frame()
  )
}

#' The frame by which the callers of a frame entered the package
#'
#' @param frame Environment.
#' @noRd
outermost_frame <- function(frame) {
  frames <- sys.frames()
  parents <- sys.parents()
  i <- Position(function(f) identical(f, frame), frames, nomatch = 0L)
  while (i > 0) {
    if (identical(environment(sys.function(i)), topenv())) frame <- frames[[i]]
    i <- if (parents[i] < i) parents[i] else 0L
  }
  frame
}

#' Evaluate a call into C++, and give its exceptions our classes
#'
#' @param expr A call to a `cpp_*()` function.
#' @noRd
call_core <- function(expr) {
  call <- caller_env()
  withCallingHandlers(
    expr,
    "fermat::StepRangeError" = function(e) {
      abort_fermat("range", c(
        "At this {.arg alpha}, the cost of the longest step would overflow or
         that of the shortest would underflow, in any units.",
        i = "Use a smaller {.arg alpha}, or {.code alpha = Inf}."
      ), call = call)
    },
    "fermat::ResultRangeError" = function(e) {
      abort_range(conditionMessage(e), call)
    },
    "fermat::GraphSizeError" = function(e) {
      abort_fermat("size", c(
        "The graph has too many edges for option {.code fermat.max_bytes}.",
        i = "Use a larger {.arg alpha}, or restrict it with a small {.arg k}."
      ), call = call)
    },
    "std::bad_alloc" = function(e) abort_memory(call),
    simpleError = function(e) if (is_allocation_error(e)) abort_memory(call)
  )
}

#' Whether R could not allocate a vector, which only its message tells
#'
#' @param error A condition.
#' @noRd
is_allocation_error <- function(error) {
  templates <- gettext(c(
    paste("cannot allocate vector of size %0.1f", c("Gb", "Mb")),
    "vector memory exhausted (limit reached?)",
    "vector memory limit of %0.1f %s reached, see mem.maxVSize()"
  ), domain = "R")
  without_size <- function(text) {
    gsub("%0.1f|%s|[0-9]+[.][0-9]|[GMK]b", "", text)
  }
  without_size(conditionMessage(error)) %in% without_size(templates)
}

abort_memory <- function(call) {
  abort_fermat("size", c(
    "Cannot allocate enough memory.",
    i = "Ask for fewer distances, or restrict the graph with {.arg k}."
  ), call = call)
}

#' @param direction String: "overflow" or "underflow".
#' @param call Environment.
#' @noRd
abort_range <- function(direction, call = caller_env()) {
  abort_fermat("range", c(
    "Some distances would {direction} the range of a double.",
    i = "Use {.code root = TRUE} or a smaller {.arg alpha}, or rescale the
         data."
  ), call = call)
}

quietly <- function(code) suppressMessages(code, "fermat_message")
