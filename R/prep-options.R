#' Prepare the columns before distances are taken
#'
#' Names the steps for the argument `prep`. They are learned from `x`, stored,
#' and replayed on new points. `prep = "auto"`, the learners' default, chooses
#' each step and prints what it did.
#'
#' The steps run in this order. Data is *wide* if over 30 columns vary.
#'
#' | Step | What it does | `"auto"` takes it for |
#' |---|---|---|
#' | `drop` | Leaves columns out | IDs; mostly missing or constant columns |
#' | `impute` | Fills in medians, or the shares of levels | Missing values |
#' | `counts` | Corrects depth, logs, keeps 2,000 columns | Wide raw counts |
#' | `jitter` | Spreads a rounded value over its interval | Rows in stripes |
#' | `log` | Takes a log that is linear near 0 | Long tails that it cures |
#' | | Codes levels as 0 and 1, ordered ones as ranks | |
#' | `scale` | As [scale()], but not for levels | Mixed columns or units |
#' | `weights` | Multiplies columns | Levels and short scales |
#' | `pcs` | Projects, as [stats::prcomp()] | Wide Euclidean data: 30 |
#' | | Aligns [batches][fermat_batches] | |
#' | `smooth` | Averages each point with its nearest | Nothing |
#'
#' Counts are scaled to the sample's median total before `log1p()`, and the
#' columns that then vary most are kept. A row with no counts stays at 0. The
#' log of other columns is `sign(x) * log(1 + abs(x) / c)`, for a small `c` of
#' the column's own; columns that share a unit are all logged, or none. Jitter
#' depends on a row's values alone, so equal rows stay equal. Without it, as
#' under Gower's metric, rounding decides between lengths that tie.
#'
#' Units are taken to differ when spreads do, typically tenfold; otherwise give
#' `scale = TRUE`. A factor or short scale weighs as much as the other columns
#' predict it, so that it cannot cut every group by itself. Components remove
#' noise, which hides the gaps that the distance follows. The cosine and
#' correlation metrics compare whole profiles, so `"auto"` scales only tables
#' with levels for them, and takes nothing for counts.
#'
#' New rows may lack dropped columns and some columns of counts, and `"auto"`
#' imputes them even if `x` was complete. A wide sparse `Matrix` stays sparse
#' until it is projected, unless it is jittered, or scaled for a metric of
#' angles. A `dist` refuses every step.
#'
#' @order 1
#' @param scale,impute,counts `TRUE`, `FALSE` or `"auto"`.
#' @param pcs A number of components, `NULL` or `"auto"`.
#' @param smooth The number of points in a mean, or 0.
#' @param ... Must be empty.
#' @param drop,log,jitter Names or numbers of columns, `NULL` or `"auto"`.
#' @param weights Numbers of 0 or more, for all columns or named; `NULL` or
#'   `"auto"`.
#' @param auto `TRUE` makes `"auto"` every step that the call does not give.
#' @return A list of class `fermat_prep`, with the steps. The `prep` of a fit is
#'   one too, and can be passed back. Its `learned` has such fields as
#'   `medians`, `center`, `sd`, `rotation` and `sdev`.
#' @seealso `vignette("tables")`
#' @examples
#' fermat(USArrests, prep = fermat_prep(scale = TRUE, pcs = 2))
#'
#' # Everything automatic, but for one choice.
#' steps <- fermat_prep(weights = c(Temp = 2), auto = TRUE)
#' fermat(airquality, prep = steps)$prep
#' @export
fermat_prep <- function(scale = FALSE, pcs = NULL, smooth = 0, impute = FALSE,
                        ..., counts = FALSE, log = NULL, drop = NULL,
                        weights = NULL, jitter = NULL, auto = FALSE) {
  check_dots(...)
  frame <- environment()
  check_flag(auto)
  steps <- Map(function(name, check) {
    if (name == "smooth") {
      return(check(smooth, name))
    }
    is_open <- auto && eval(call("missing", as.name(name)), frame) ||
      identical(frame[[name]], "auto")
    if (is_open) "auto" else check(frame[[name]], name)
  }, names(prep_options), prep_options)
  # The first four are always there, and the others only if they are asked for.
  is_off <- vapply(steps, function(x) is.null(x) || isFALSE(x), logical(1))
  structure(steps[!is_off | seq_along(steps) <= 4], class = "fermat_prep")
}

check_columns <- function(x, arg) {
  is_valid <- is.null(x) || is.character(x) && !anyNA(x) ||
    is.numeric(x) && rlang::is_integerish(x, finite = TRUE) && all(x >= 1)
  if (!is_valid) {
    expected <- "names or numbers of columns, NULL or \"auto\""
    abort_argument(x, expected, arg, environment())
  }
  as.vector(x)
}

check_weights <- function(x, arg) {
  is_valid <- is.null(x) || is.numeric(x) && all(is.finite(x), x >= 0) &&
    (is.null(names(x)) || are_keys(names(x)))
  if (!is_valid) {
    expected <- "numbers of 0 or more with different names, NULL or \"auto\""
    abort_argument(x, expected, arg, environment())
  }
  if (!is.null(x)) stats::setNames(as.double(x), names(x))
}

# The check of each option: a function of the user's value and its name.
prep_options <- list(
  scale = function(x, arg) check_flag(x, arg),
  pcs = function(x, arg) if (!is.null(x)) check_whole(x, arg = arg),
  smooth = function(x, arg) {
    size <- check_whole(x, min = 0, arg = arg)
    if (size == 1) 0L else size
  },
  impute = function(x, arg) check_flag(x, arg),
  counts = function(x, arg) check_flag(x, arg),
  log = check_columns, drop = check_columns, weights = check_weights,
  jitter = check_columns
)

#' @param prep The user's value.
#' @param arg String.
#' @return `"auto"`, or the steps without anything that they learned.
#' @noRd
check_prep <- function(prep, arg) {
  if (rlang::is_string(prep, c("auto", "none"))) {
    return(if (prep == "auto") "auto" else fermat_prep())
  }
  if (!inherits(prep, "fermat_prep") || !is.list(prep)) {
    abort_argument(
      prep, "a result of `fermat_prep()`, \"none\" or \"auto\"", arg,
      environment()
    )
  }
  do.call(fermat_prep, unclass(prep)[names(prep) %in% names(prep_options)])
}

#' The steps that checked settings ask for, of which some may be `"auto"`
#' @noRd
asked_prep <- function(settings) {
  prep <- settings$prep
  if (!is.list(prep)) {
    open <- if (has_coordinates(settings)) names(prep_options)
    return(replace(no_steps, setdiff(open, "smooth"), "auto"))
  }
  if (!has_coordinates(settings) && has_steps(prep)) {
    abort_fermat("argument", "{.arg prep} cannot be used with the
      {settings$metric} metric, which reads the columns as they are.")
  }
  prep
}

no_steps <- structure(
  list(scale = FALSE, pcs = NULL, smooth = 0L, impute = FALSE),
  class = "fermat_prep"
)

#' Whether the settings ask for any preparation, and so take any type of column
#' @noRd
reads_tables <- function(settings) !identical(asked_prep(settings), no_steps)

has_steps <- function(prep) length(step_names(prep)) > 0
