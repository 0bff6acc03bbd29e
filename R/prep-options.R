#' Prepare the columns before distances are taken
#'
#' Names the steps for the argument `prep`. They are learned from `x`, stored,
#' and replayed on new points. `prep = "auto"`, the learners' default, chooses
#' each step and prints what it did.
#'
#' | Step, in order | What it does | `"auto"` takes it for |
#' |---|---|---|
#' | `na_codes` | Makes an extreme value missing | A -999 or the like |
#' | `drop` | Leaves columns out | IDs; mostly missing or constant columns |
#' | `impute` | Fills gaps | Missing values: `"neighbors"` |
#' | `counts` | Corrects depth, logs, keeps 2,000 columns | Over 30 of counts |
#' | `jitter` | Spreads a rounded value over its interval | Rows in stripes |
#' | `log` | Takes a log that is linear near 0 | Long tails, if not `"robust"` |
#' | | Codes levels as 0 and 1, ordered ones as ranks | |
#' | `scale` | Evens out the columns | Measurements: `"robust"` |
#' | `weights` | Multiplies columns | Levels, short scales and spikes |
#' | `pcs` | Projects, as [stats::prcomp()] | Over 30 Euclidean columns: 30 |
#' | | Aligns [batches][fermat_batches] | |
#' | `smooth` | Averages each point with its nearest | Nothing |
#'
#' `scale = TRUE` is [scale()]. `"robust"` works by degrees, so that a small
#' change in the data makes a small change in the result. A column's spread is a
#' quarter of its range without the outer 3% at each end.
#'
#' 1. The spreads are evened out more and more as the widest goes from 2 to 10
#'    times the narrowest, of the 30 widest. Below that the columns keep their
#'    units. Thin columns of normal noise beside a shape do not count.
#' 2. An upper tail that is 2 to 4 times as long as the lower is shortened by
#'    more and more of a log, wherever the column's origin lies.
#' 3. As far as columns are evened, values beyond 3 spreads from the middle are
#'    pulled in by [asinh()]. Two long tails are pulled in from the quartiles.
#'
#' `impute = TRUE` fills in medians, and the shares of levels. `"neighbors"`
#' takes the median of 3 that are alike, among 1,000 rows that the fit keeps.
#' Counts are scaled to the sample's median total before `log1p()`, and the
#' columns that then vary most are kept. The step `log` is
#' `sign(x) * log(1 + abs(x) / c)`, for a small `c` of the column's own. Jitter
#' depends on a row's values alone, so equal rows stay equal. A coarse column
#' weighs as much as the others predict it, so that it cannot cut every group by
#' itself. The cosine and correlation metrics compare whole profiles, so
#' `"auto"` scales only tables with levels for them, and takes nothing for
#' counts.
#'
#' New rows may lack dropped columns and some columns of counts, and `"auto"`
#' imputes them even if `x` was complete. A wide sparse `Matrix` stays sparse
#' until it is projected, unless it is jittered, or scaled for a metric of
#' angles. A `dist` refuses every step.
#'
#' @section Text:
#' Spaces at the ends are ignored, and `""` and `"n/a"` are missing, as is a
#' level that only new rows have. Levels that differ in case stay apart, with a
#' message. Only the 50 commonest levels get columns.
#'
#' Text that mostly spells numbers, dates or times is read as such, with decimal
#' commas, marks for thousands, and a currency or unit. Marks such as `?` or `-`
#' are then missing, and any other cell is an error, as is one like `1,234` or
#' `01/02/2024` that its column does not settle. Dates with dots start with the
#' day. The clock is cut at the emptiest time of day. Whole numbers stay levels
#' if they are a factor, have leading zeros, or take up to 10 values.
#'
#' @param scale `TRUE`, `FALSE`, `"robust"` or `"auto"`.
#' @param impute `TRUE`, `FALSE`, `"neighbors"` or `"auto"`.
#' @param counts `TRUE`, `FALSE` or `"auto"`.
#' @param pcs A number of components, `NULL` or `"auto"`.
#' @param smooth The number of points in a mean, or 0.
#' @param ... Must be empty.
#' @param drop,log,jitter Names or numbers of columns, `NULL` or `"auto"`.
#' @param weights Numbers of 0 or more, for all columns or named; `NULL` or
#'   `"auto"`.
#' @param na_codes Numbers that mean missing, `NULL` or `"auto"`.
#' @param auto `TRUE` makes `"auto"` every step that the call does not give.
#' @return A list of class `fermat_prep`, with the steps. The `prep` of a fit is
#'   one too, and can be passed back. Its `learned` has such fields as
#'   `medians`, `center`, `sd`, `rotation` and `sdev`.
#' @seealso [fermat_prepare()], `vignette("tables")`
#' @examples
#' fermat(USArrests, prep = fermat_prep(scale = TRUE, pcs = 2))
#'
#' # Everything automatic, but for one choice.
#' steps <- fermat_prep(weights = c(Temp = 2), auto = TRUE)
#' fermat(airquality, prep = steps)$prep
#' @export
fermat_prep <- function(scale = FALSE, pcs = NULL, smooth = 0, impute = FALSE,
                        ..., counts = FALSE, log = NULL, drop = NULL,
                        weights = NULL, jitter = NULL, na_codes = NULL,
                        auto = FALSE) {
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

check_flag_or <- function(x, word, arg) {
  if (!rlang::is_bool(x) && !rlang::is_string(x, word)) {
    expected <- sprintf("TRUE, FALSE, \"%s\" or \"auto\"", word)
    abort_argument(x, expected, arg, environment())
  }
  as.vector(x)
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
  scale = function(x, arg) check_flag_or(x, "robust", arg),
  pcs = function(x, arg) if (!is.null(x)) check_whole(x, arg = arg),
  smooth = function(x, arg) {
    size <- check_whole(x, min = 0, arg = arg)
    if (size == 1) 0L else size
  },
  impute = function(x, arg) check_flag_or(x, "neighbors", arg),
  counts = function(x, arg) check_flag(x, arg),
  log = check_columns, drop = check_columns, weights = check_weights,
  jitter = check_columns,
  na_codes = function(x, arg) {
    if (!is.null(x) && !(is.numeric(x) && all(is.finite(x), x != 0))) {
      abort_argument(x, "numbers other than 0, or NULL", arg, environment())
    }
    if (!is.null(x)) as.double(x)
  }
)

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

has_transforms <- function(prep) length(transform_names(prep)) > 0
