#' Prepare the columns before distances are taken
#'
#' Names the steps that the argument `prep` of [fermat()] and of every learner
#' takes. They are learned from `x`, stored in the fit, and replayed on new
#' points, so a new point that equals a row lands on that row. Distances are
#' exact between the prepared points.
#'
#' The steps run in this order, and the metric applies to their result:
#'
#' 1. `impute` replaces each missing value by the median of its column, with a
#'    message.
#' 2. `scale` centres each column and divides it by its standard deviation, as
#'    [scale()] does. A constant column is 0, in new points too.
#' 3. `pcs` projects on the leading principal components, as [stats::prcomp()]
#'    does. In wide data most directions are noise, which hides the gaps that
#'    the distance follows.
#' 4. `smooth` replaces each point by the mean of itself and its `smooth - 1`
#'    nearest sample points, by the Euclidean distance. Equal rows count once.
#'
#' A sparse `Matrix` stays sparse until it is projected. Only scaling without
#' `pcs`, for a metric of angles, makes it dense. A `dist` has no columns, and
#' refuses every step.
#'
#' @order 1
#' @param scale,impute `TRUE` or `FALSE`.
#' @param pcs `NULL`, or a whole number of components, at most that of the
#'   columns and that of the rows.
#' @param smooth A whole number of points, at most that of the distinct ones.
#'   0 and 1 change nothing.
#'
#' @return A list of class `fermat_prep` with the four arguments. The `prep` of
#'   a fit is one too, and can be passed back to take the same steps. It has
#'   what they learned in the list `learned`: the columns' `medians`, `center`
#'   and `sd`, and the components' `rotation` and `sdev`.
#' @examples
#' fit <- fermat(USArrests, prep = fermat_prep(scale = TRUE, pcs = 2))
#' fit
#' predict(fit, USArrests["Ohio", ], root = TRUE)[, c("Ohio", "Iowa")]
#'
#' d <- fermat_dist(airquality, prep = fermat_prep(scale = TRUE, impute = TRUE))
#' @export
fermat_prep <- function(scale = FALSE, pcs = NULL, smooth = 0, impute = FALSE) {
  steps <- list(
    scale = check_flag(scale), pcs = if (!is.null(pcs)) check_whole(pcs),
    smooth = check_whole(smooth, min = 0), impute = check_flag(impute)
  )
  if (steps$smooth == 1) steps$smooth <- 0L
  structure(steps, class = "fermat_prep")
}

#' @export
format.fermat_prep <- function(x, ...) {
  steps <- c(
    if (x$impute) "impute", if (x$scale) "scale",
    if (!is.null(x$pcs)) count_of(x$pcs, "principal component"),
    if (x$smooth > 0) paste("smooth over", x$smooth, "points")
  )
  if (is.null(steps)) "none" else toString(steps)
}

#' @export
print.fermat_prep <- function(x, ...) {
  writeLines(paste("Fermat preparation:", format(x)))
  invisible(x)
}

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
  fermat_prep(prep$scale, prep$pcs, prep$smooth, prep$impute)
}

has_steps <- function(prep) {
  prep$impute || prep$scale || !is.null(prep$pcs) || prep$smooth > 0
}
