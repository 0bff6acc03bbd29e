# Checks of single arguments. In each, `x` is the user's value and `arg` its
# name, and the value is returned. Bounds are allowed values.

abort_argument <- function(x, expected, arg, call = caller_env()) {
  message <- "{.arg {arg}} must be {expected}, not {describe(x)}."
  abort_fermat("argument", message, call = call)
}

check_supplied <- function(x, arg = caller_arg(x)) {
  if (missing(x)) abort_fermat("argument", "{.arg {arg}} must be supplied.")
}

is_number <- function(x) is.numeric(x) && length(x) == 1 && !is.na(x)

check_number <- function(x, min = -Inf, max = Inf, arg = caller_arg(x)) {
  check_supplied(x, arg)
  if (!is_number(x)) abort_argument(x, "a number", arg)
  value <- as.double(x)
  if (value < min) abort_argument(value, paste("at least", min), arg)
  if (value > max) abort_argument(value, paste("at most", max), arg)
  invisible(value)
}

check_whole <- function(x, min = 1, max = Inf, arg = caller_arg(x)) {
  check_supplied(x, arg)
  if (!is_number(x) || !is.finite(x) || x != round(x)) {
    abort_argument(x, "a whole number", arg)
  }
  max <- min(max, .Machine$integer.max)
  invisible(as.integer(check_number(x, min, max, arg)))
}

check_flag <- function(x, arg = caller_arg(x)) {
  if (!rlang::is_bool(x)) abort_argument(x, "TRUE or FALSE", arg)
  invisible(as.vector(x))
}

check_string <- function(x, arg = caller_arg(x)) {
  if (!rlang::is_string(x) || !nzchar(x)) abort_argument(x, "a string", arg)
  invisible(as.vector(x))
}

check_choice <- function(x, choices, arg = caller_arg(x)) {
  check_supplied(x, arg)
  if (!rlang::is_string(x, choices)) {
    quoted <- toString(encodeString(choices, quote = "\""))
    abort_argument(x, paste("one of", quoted), arg)
  }
  invisible(as.vector(x))
}

check_color <- function(x, arg = caller_arg(x)) {
  is_color <- is.atomic(x) && length(x) > 0 &&
    tryCatch(is.matrix(grDevices::col2rgb(x)), error = function(e) FALSE)
  if (!is_color) abort_argument(x, "one or more colours", arg)
  invisible(x)
}

check_named <- function(...) {
  if (!all(nzchar(rlang::names2(as.list(substitute(list(...)))[-1])))) {
    abort_fermat("argument", c(
      "Too many unnamed arguments.",
      i = "Arguments after {.arg ...} must be named."
    ))
  }
}

# Refuses anything in the caller's `...`, and suggests what was meant.
check_dots <- function(...) {
  check_named(...)
  if (...length() > 0) {
    name <- ...names()[1]
    known <- setdiff(names(formals(sys.function(sys.parent()))), "...")
    edits <- utils::adist(name, known, ignore.case = TRUE)
    close <- known[edits == min(edits) & edits <= 2 | startsWith(known, name)]
    # dist() calls the metric `method`.
    if (name == "method") close <- intersect("metric", known)
    abort_fermat("argument", c(
      "There is no argument {.arg {name}}.",
      i = if (length(close) > 0) "Did you mean {.arg {close[1]}}?"
    ))
  }
}
