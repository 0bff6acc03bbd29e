#' Prepare the columns before distances are taken
#'
#' Names the transforms for the argument `prep`, which are learned from `x` and
#' replayed on new points. `prep = "auto"` chooses them, and prints its choices.
#'
#' | In order | What it does | `"auto"` takes it for |
#' |---|---|---|
#' | `na_codes` | Makes an extreme value missing | A -999 or the like |
#' | `drop` | Leaves columns out | IDs; mostly missing or constant columns |
#' | `impute` | Fills gaps | Missing values: `"neighbors"` |
#' | `counts` | Corrects depth, logs, keeps 2,000 columns | Over 30 of counts |
#' | `jitter` | Undoes rounding; equal rows stay equal | Rows in stripes |
#' | `log` | Takes a log that is linear near 0 | Long tails, if not `"robust"` |
#' | | Codes levels as 0 and 1, ordered ones as ranks | |
#' | `scale` | Evens out the columns | Measurements: `"robust"` |
#' | `weights` | Multiplies columns | Levels, short scales and spikes |
#' | `pcs` | Projects, as [stats::prcomp()] | Over 30 Euclidean columns: 30 |
#' | | Aligns [batches][fermat_batches] | |
#' | `smooth` | Averages each point with its nearest | Nothing |
#'
#' `scale = TRUE` is [scale()]. `"robust"` works by degrees. It evens out the
#' columns' spreads as the widest goes from 2 to 10 times the narrowest, not
#' counting thin columns of noise. It takes a log as an upper tail goes from 2
#' to 4 times the lower, and pulls in far values by [asinh()].
#'
#' `impute = TRUE` fills in medians, and `"neighbors"` the median of 3 similar
#' rows, of 1,000 that the fit keeps. Counts are scaled to the median total
#' before `log1p()`, and the most variable columns stay. `log` is
#' `sign(x) * log1p(abs(x) / c)`, with a small `c` for each column. Automatic
#' weights count a column of few values as far as the others predict it. For the
#' cosine and correlation metrics, `"auto"` scales only tables with levels, and
#' takes nothing for counts.
#'
#' New rows may lack dropped columns and some columns of counts, and `"auto"`
#' always imputes them. A wide sparse `Matrix` stays sparse until it is
#' projected, unless it is jittered, or scaled for those two metrics.
#'
#' @section Text:
#' Outer spaces are ignored. `""`, `"n/a"` and levels that only new rows have
#' are missing. Only the 50 commonest levels get columns.
#'
#' Text that mostly spells numbers, amounts, dates or times is read as such.
#' Marks such as `?`, and strays among times of day, are then missing. Any other
#' entry is an error, as is a `1,234` or `01/02/2024` that its column does not
#' settle. Dates with dots start with the day. Whole numbers stay levels in a
#' factor, with leading zeros, or with up to 10 values.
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
#' @param auto `TRUE` makes every transform that is not given `"auto"`.
#' @return A list of class `fermat_prep`. A fit's `prep` is one too, and can be
#'   passed back. Its `learned` has such fields as `center` and `rotation`.
#' @seealso [fermat_prepare()], `vignette("tables")`
#' @examples
#' fermat(USArrests, prep = fermat_prep(scale = TRUE, pcs = 2))
#'
#' # Everything automatic, but for one choice.
#' prep <- fermat_prep(weights = c(Temp = 2), auto = TRUE)
#' fermat(airquality, prep = prep)$prep
#' @export
fermat_prep <- function(scale = FALSE, pcs = NULL, smooth = 0, impute = FALSE,
                        ..., counts = FALSE, log = NULL, drop = NULL,
                        weights = NULL, jitter = NULL, na_codes = NULL,
                        auto = FALSE) {
  check_dots(...)
  frame <- environment()
  check_flag(auto)
  prep <- Map(function(name, check) {
    is_open <- auto && eval(call("missing", as.name(name)), frame) ||
      identical(frame[[name]], "auto")
    if (is_open && name != "smooth") "auto" else check(frame[[name]], name)
  }, names(prep_options), prep_options)
  # The first four are always there, and the others only if they are asked for.
  is_off <- vapply(prep, function(x) is.null(x) || isFALSE(x), logical(1))
  structure(prep[!is_off | seq_along(prep) <= 4], class = "fermat_prep")
}

check_flag_or <- function(x, word, arg) {
  if (!rlang::is_bool(x) && !rlang::is_string(x, word)) {
    expected <- sprintf("TRUE, FALSE, \"%s\" or \"auto\"", word)
    abort_argument(x, expected, arg)
  }
  as.vector(x)
}

check_columns <- function(x, arg) {
  is_valid <- is.null(x) || is.character(x) && !anyNA(x) ||
    is.numeric(x) && rlang::is_integerish(x, finite = TRUE) && all(x >= 1)
  if (!is_valid) {
    expected <- "names or numbers of columns, NULL or \"auto\""
    abort_argument(x, expected, arg)
  }
  as.vector(x)
}

check_weights <- function(x, arg) {
  is_valid <- is.null(x) || is.numeric(x) && all(is.finite(x), x >= 0) &&
    (is.null(names(x)) || are_keys(names(x)))
  if (!is_valid) {
    expected <- "numbers of 0 or more with different names, NULL or \"auto\""
    abort_argument(x, expected, arg)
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
      abort_argument(x, "numbers other than 0, or NULL", arg)
    }
    if (!is.null(x)) as.double(x)
  }
)

# "auto", or the transforms without anything that they learned.
check_prep <- function(prep, arg) {
  if (rlang::is_string(prep, c("auto", "none"))) {
    return(if (prep == "auto") "auto" else fermat_prep())
  }
  if (!inherits(prep, "fermat_prep") || !is.list(prep)) {
    expected <- "a result of `fermat_prep()`, \"none\" or \"auto\""
    abort_argument(prep, expected, arg)
  }
  do.call(fermat_prep, unclass(prep)[names(prep) %in% names(prep_options)])
}

has_transforms <- function(prep) length(transform_names(prep)) > 0
