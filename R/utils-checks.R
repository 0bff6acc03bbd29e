# Checks of single arguments. In each, `x` is the user's value, `arg` its name
# and `call` a frame within the user's call. Each returns the value.

#' @param expected String: what the argument must be.
#' @noRd
abort_argument <- function(x, expected, arg, call) {
  abort_fermat(
    "argument", "{.arg {arg}} must be {expected}, not {describe(x)}.",
    call = call
  )
}

check_supplied <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (missing(x)) {
    abort_fermat("argument", "{.arg {arg}} must be supplied.", call = call)
  }
}

is_number <- function(x) is.numeric(x) && length(x) == 1 && !is.na(x)

#' @param min,max Numbers: the bounds, both allowed.
#' @noRd
check_number <- function(x, min = -Inf, max = Inf, arg = caller_arg(x),
                         call = caller_env()) {
  check_supplied(x, arg, call)
  if (!is_number(x)) abort_argument(x, "a number", arg, call)
  value <- as.double(x)
  if (value < min) abort_argument(value, paste("at least", min), arg, call)
  if (value > max) abort_argument(value, paste("at most", max), arg, call)
  invisible(value)
}

#' @param min,max Numbers: the bounds, both allowed.
#' @noRd
check_whole <- function(x, min = 1, max = .Machine$integer.max,
                        arg = caller_arg(x), call = caller_env()) {
  check_supplied(x, arg, call)
  if (!is_number(x) || !is.finite(x) || x != round(x)) {
    abort_argument(x, "a whole number", arg, call)
  }
  max <- min(max, .Machine$integer.max)
  invisible(as.integer(check_number(x, min, max, arg, call)))
}

check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_bool(x)) abort_argument(x, "TRUE or FALSE", arg, call)
  invisible(as.vector(x))
}

check_string <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_string(x) || !nzchar(x)) {
    abort_argument(x, "a string", arg, call)
  }
  invisible(as.vector(x))
}

#' @param choices Character: the values allowed.
#' @noRd
check_choice <- function(x, choices, arg = caller_arg(x), call = caller_env()) {
  check_supplied(x, arg, call)
  if (!rlang::is_string(x) || !x %in% choices) {
    quoted <- toString(encodeString(choices, quote = "\""))
    abort_argument(x, paste("one of", quoted), arg, call)
  }
  invisible(as.vector(x))
}

check_color <- function(x, arg = caller_arg(x), call = caller_env()) {
  is_color <- is.atomic(x) && length(x) > 0 &&
    tryCatch(is.matrix(grDevices::col2rgb(x)), error = function(e) FALSE)
  if (!is_color) abort_argument(x, "one or more colours", arg, call)
  invisible(x)
}

check_named <- function(..., .call = caller_env()) {
  if (!all(nzchar(rlang::names2(as.list(substitute(list(...)))[-1])))) {
    abort_fermat("argument", c(
      "Too many unnamed arguments.",
      i = "Arguments after {.arg ...} must be named."
    ), call = .call)
  }
}

# Refuse anything in the caller's `...`, and suggest what was meant.
check_dots <- function(..., call = caller_env()) {
  if (...length() == 0) {
    return(invisible())
  }
  check_named(..., .call = call)
  name <- ...names()[1]
  known <- setdiff(names(formals(sys.function(sys.parent()))), "...")
  edits <- utils::adist(name, known, ignore.case = TRUE)
  close <- known[edits == min(edits) & edits <= 2 | startsWith(known, name)]
  # dist() calls the metric `method`.
  if (name == "method") close <- intersect("metric", known)
  abort_fermat("argument", c(
    "There is no argument {.arg {name}}.",
    i = if (length(close) > 0) "Did you mean {.arg {close[1]}}?"
  ), call = call)
}
