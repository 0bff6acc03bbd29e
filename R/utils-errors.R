# Raises an error of class `fermat_error_<kind>`, attributed to the user's call,
# of which `call` is any frame. `message` is a cli template, evaluated in the
# caller: users' text goes in as a value, never as part of the template. `...`
# are fields of the condition, and its `parent`.
abort_fermat <- function(kind, message, ..., call = caller_env()) {
  cli::cli_abort(
    message, ...,
    class = c(paste0("fermat_error_", kind), "fermat_error"),
    call = outermost_frame(call), .envir = parent.frame()
  )
}

inform_fermat <- function(kind, message) {
  class <- c(paste0("fermat_message_", kind), "fermat_message")
  cli::cli_inform(message, class = class, .envir = parent.frame())
}

quietly <- function(code) suppressMessages(code, "fermat_message")

# The frame by which the callers of `frame` entered the package.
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

# Evaluates a call to a `cpp_*()` function, and gives its errors our classes.
call_core <- function(expr) {
  call <- caller_env()
  abort_memory <- function(e) {
    abort_fermat("size", c(
      "Cannot allocate enough memory.",
      i = "Ask for fewer distances, or restrict the graph with {.arg k}."
    ), call = call)
  }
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
    "std::bad_alloc" = abort_memory,
    simpleError = function(e) if (is_allocation_error(e)) abort_memory(e)
  )
}

# Whether R could not allocate a vector, which only its message tells.
is_allocation_error <- function(error) {
  templates <- gettext(c(
    paste("cannot allocate vector of size %0.1f", c("Gb", "Mb")),
    "vector memory exhausted (limit reached?)",
    "vector memory limit of %0.1f %s reached, see mem.maxVSize()"
  ), domain = "R")
  size <- "%0.1f|%s|[0-9]+[.][0-9]|[GMK]b"
  gsub(size, "", conditionMessage(error)) %in% gsub(size, "", templates)
}

# `direction` is "overflow" or "underflow".
abort_range <- function(direction, call = caller_env()) {
  abort_fermat("range", c(
    "Some distances would {direction} the range of a double.",
    i = "Use {.code root = TRUE} or a smaller {.arg alpha}, or rescale the
         data."
  ), call = call)
}
