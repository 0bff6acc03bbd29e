#' Embed with the Fermat distance
#'
#' Classical multidimensional scaling of the Fermat distance. With `alpha = 1`
#' and a `k` it is Isomap. Its axes keep distances; to see groups apart, use
#' [fermat_embed()].
#'
#' Up to 10,000 rows the result is that of [stats::cmdscale()], but for signs.
#' Larger data is placed by its distances to random landmarks. Axes that the
#' distances do not fill, or that an outlier leaves no digits, are 0. At a large
#' `alpha`, `predict()` puts a far point near the centre, since it is about
#' equally far from every row.
#'
#' @inheritParams fermat
#' @param x Data or a fit. For `plot()`, a result.
#' @param n_dims The number of dimensions.
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param root `FALSE` scales the unrooted distance, in which one outlier can
#'   take a whole axis.
#' @param approximate `TRUE` uses at most 512 landmarks, `FALSE` all rows, and
#'   `NULL` chooses.
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @param object,newdata A result, and new points as in [fermat_cross()].
#' @param by,paths See [plot.fermat()].
#' @return A list of class `fermat_mds`:
#'   * `points`, which `fitted()` gives, and their eigenvalues `eig`.
#'   * `explained`, `negative`: the shares of each axis, and of what no axes can
#'     show, in the sum of all absolute eigenvalues, as in the first `GOF` of
#'     `cmdscale()`. Above 600 rows `negative` is an estimate, and tends to be
#'     low.
#'   * `alpha`, `root`, `approximate`, `fit`: what was used.
#' @references
#' Gower, J. C. (1968). Adding a point to vector diagrams in multivariate
#' analysis. *Biometrika*, 55(3), 582-585.
#'
#' de Silva, V. and Tenenbaum, J. B. (2004). Sparse multidimensional scaling
#' using landmark points. Technical report, Stanford University.
#' @examples
#' set.seed(1)
#' roll <- swiss_roll(500)
#' embedding <- fermat_mds(roll$x)
#' embedding
#' plot(embedding, by = roll$cluster)
#' predict(embedding, swiss_roll(4)$x)
#' @export
fermat_mds <- with_settings(function(x, n_dims = 2, alpha = 3, ...,
                                     root = TRUE, approximate = NULL, settings,
                                     threads = NULL, progress = NULL) {
  check_dots(...)
  check_whole(n_dims, min = 1)
  root <- check_flag(root)
  check_optional_flag(approximate)
  run <- run_options(threads, progress)
  fit <- draft_of_several(x, settings, run)
  check_below_points(n_dims, fit)
  landmark_count(fit, n_dims, approximate)
  fit <- connected_fit(fit, run)
  scaling <- scale_fit(fit, n_dims, approximate, run, root)
  live <- colSums(scaling$map$projection != 0) > 0
  if (!all(is.finite(scaling$eig)) || any(scaling$eig[live] == 0)) {
    abort_fermat("range", c(
      "The eigenvalues, in squared units of {.arg x}, do not fit in a double.",
      i = paste0("Rescale {.arg x}", if (!root) ", or use the root", ".")
    ))
  }
  if (!all(live)) inform_if_swamped(scaling)
  fields <- c(
    scaling[c("points", "eig", "map")], scaling_shares(scaling),
    list(root = root || fit$alpha == Inf)
  )
  fields$points <- name_axes(fields$points, fit$labels)
  new_learner("fermat_mds", fields, fit, scaling$approximate)
})

#' @param count The user's whole number.
#' @noRd
check_below_points <- function(count, fit, arg = caller_arg(count)) {
  if (count >= fit$n_points) {
    abort_fermat(
      "argument",
      "{.arg {arg}} must be below the number of distinct points,
       {fit$n_points}, not {count}."
    )
  }
}

name_axes <- function(points, labels, prefix = "MDS") {
  dimnames(points) <- list(labels, paste0(prefix, seq_len(ncol(points))))
  points
}

#' @rdname fermat_mds
#' @export
predict.fermat_mds <- function(object, newdata = NULL, ..., batch = NULL,
                               threads = NULL, progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  object <- open_learner(object, is_intact_mds)
  run <- run_options(threads, progress)
  if (is.null(newdata)) {
    return(object$points)
  }
  distances <- landmark_distances(
    object$fit, object$map$landmarks, !isFALSE(object$root), run, newdata
  )
  points <- place_points(object$map, distances)
  name_axes(points, rownames(points))
}

#' @export
fitted.fermat_mds <- function(object, ...) {
  predict.fermat_mds(object, NULL, ...)
}

#' @export
print.fermat_mds <- function(x, ...) {
  result <- open_learner(x, is_intact_mds)
  print_learner(result, "Fermat MDS", c(
    distance = if (isFALSE(result$root)) "not rooted",
    dimensions = ncol(result$points),
    eigenvalues = format_head(result$eig, most = 6),
    if (!is.null(result$explained)) {
      c(
        explained = format_head(as_percent(result$explained), most = 6),
        "negative eigenvalues" = as_percent(result$negative)
      )
    }
  ))
  invisible(x)
}

#' @rdname fermat_mds
#' @export
plot.fermat_mds <- function(x, by = NULL, ..., paths = NULL) {
  result <- open_learner(x, is_intact_mds)
  points <- result$points
  if (!is.null(result$explained)) {
    shares <- as_percent(result$explained)
    colnames(points) <- paste0(colnames(points), " (", shares, ")")
  }
  plot_map(result$fit, points, by, paths, ...)
  invisible(x)
}

as_percent <- function(shares) sprintf("%.1f%%", 100 * shares)

is_intact_mds <- function(x) {
  is_intact_map(x$map, x$fit$n) && is.matrix(x$points) &&
    has_finite_rows(x$points, x$fit$n)
}
