#' Prepare the columns before distances are taken
#'
#' Names the steps that the argument `prep` of [fermat()] and of every learner
#' takes. They are learned from `x`, stored in the fit, and replayed on new
#' points, so a new point that equals a row lands on that row. Distances are
#' exact between the prepared points.
#'
#' The steps run in this order, and the metric applies to their result:
#'
#' 1. `drop` leaves columns out. New rows need not have them.
#' 2. `impute` replaces each missing value by the median of its column, with a
#'    message. A missing level becomes the shares of the levels.
#' 3. `counts` scales each row to the sample's median total, takes `log1p()`,
#'    and keeps the 2,000 columns that then vary most. A row with no counts
#'    stays at 0, with a message. New rows may lack some columns: their totals
#'    are corrected for that, and the columns are taken to be at their means.
#' 4. `jitter` spreads each rounded value over the interval that it stands for.
#'    The offset is a function of the row's values, so equal rows stay equal.
#' 5. `log` tames a long tail by `sign(x) * log(1 + abs(x) / c)`, where `c` is
#'    the 5th percentile of the magnitudes that are not 0.
#' 6. A factor or text becomes a column of 0 and 1 for each of its 50 commonest
#'    levels. An ordered factor becomes its ranks, and a date its number.
#' 7. `scale` centres each column and divides it by its standard deviation, as
#'    [scale()] does, but for those of levels. A constant column is 0, in new
#'    points too.
#' 8. `weights` multiplies each column by its weight.
#' 9. `pcs` projects on the leading principal components, as [stats::prcomp()]
#'    does. In wide data most directions are noise, which hides the gaps that
#'    the distance follows.
#' 10. Batches are aligned, if the call has a `batch`; see [fermat_batches].
#' 11. `smooth` replaces each point by the mean of itself and its `smooth - 1`
#'    nearest sample points, by the Euclidean distance. Equal rows count once.
#'
#' A wide sparse `Matrix` stays sparse until it is projected. Only `jitter`, and
#' scaling without `pcs` for a metric of angles, make it dense. A `dist` has no
#' columns, and refuses every step.
#'
#' @order 1
#' @param scale,impute,counts `TRUE`, `FALSE` or `"auto"`.
#' @param pcs `NULL`, `"auto"`, or a whole number of components, at most that of
#'   the columns and that of the rows.
#' @param smooth A whole number of points, at most that of the distinct ones.
#'   0 and 1 change nothing.
#' @param ... Must be empty. Later arguments must be named.
#' @param drop,log,jitter The names or numbers of columns, `NULL` for none, or
#'   `"auto"`.
#' @param weights `NULL`, `"auto"`, or numbers of 0 or more: one for each
#'   column, or named by their columns. The other columns have weight 1.
#' @param auto `TRUE` makes `"auto"` every step that the call does not give, so
#'   `fermat_prep(auto = TRUE)` is `prep = "auto"`.
#'
#' @return A list of class `fermat_prep` with the steps. The `prep` of a fit is
#'   one too, with each `"auto"` replaced by what was chosen, and can be passed
#'   back to take the same steps. It has what they learned in the list
#'   `learned`, such as the columns' `medians`, `center` and `sd`, and the
#'   components' `rotation` and `sdev`.
#' @seealso `vignette("tables")`
#' @examples
#' fit <- fermat(USArrests, prep = fermat_prep(scale = TRUE, pcs = 2))
#' fit
#' predict(fit, USArrests["Ohio", ], root = TRUE)[, c("Ohio", "Iowa")]
#'
#' d <- fermat_dist(airquality, prep = fermat_prep(scale = TRUE, impute = TRUE))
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
