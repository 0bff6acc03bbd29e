#' Embed with the Fermat distance
#'
#' Classical multidimensional scaling of the Fermat distance, from the leading
#' eigenvectors only. With `alpha = 1` and a `k` it is Isomap. Its axes keep
#' distances; to see groups apart, use [fermat_embed()].
#'
#' Up to 10,000 rows the result is that of [stats::cmdscale()] on
#' `fermat_dist(x, root = TRUE)`, up to the sign of each axis. Above that, or
#' if that `dist` does not fit in option `fermat.max_bytes`, random landmarks
#' are scaled, and every row is placed by its distances to them. There are 6,400
#' landmarks just above 10,000 rows, 512 from 17,000, and 64 at a million.
#'
#' If the distances fill fewer than `n_dims` dimensions, the other axes are 0,
#' as are their eigenvalues. So are those that an outlier pushes below the
#' precision of a double, with a message.
#'
#' @section How much the axes show:
#' No arrangement of points has exactly the Fermat distances, and what cannot be
#' drawn in any number of dimensions appears as negative eigenvalues. Shares are
#' of the sum of the absolute values of all eigenvalues, so `sum(explained)` is
#' the first `GOF` of [stats::cmdscale()]. Above 600 rows the negative ones are
#' estimated from that many rows, or from 256 landmarks, and tend to be too few.
#'
#' @inheritParams fermat
#' @param x The data, as for [fermat()], or a fit.
#' @param root `TRUE` scales the distance to the power `1 / alpha`, which is in
#'   the data's units and is steadier. `FALSE` scales the distance as the papers
#'   define it, in which one outlier can take a whole axis.
#' @param approximate `TRUE` uses at most 512 landmarks, `FALSE` uses all rows,
#'   and `NULL` chooses by size.
#' @param object A result of `fermat_mds()`.
#' @param newdata `NULL`, or new points with the columns of `x`. For a fit from
#'   a `dist`, a matrix of their base distances to its rows.
#' @inheritParams plot.fermat_embed
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param n_dims A whole number of dimensions, below the number of distinct
#'   points.
#' @param alpha A number of at least 1, or `Inf`. A fit keeps its own.
#' @return A list of class `fermat_mds`:
#'   * `points`: a matrix of rows by `n_dims`, centred.
#'   * `eig`: the `n_dims` eigenvalues, which are the axes' sums of squares.
#'   * `explained`: the share of the distances that each axis explains.
#'   * `negative`: the share of the negative eigenvalues.
#'   * `alpha`, `root`, `approximate`: what was used.
#'   * `fit`: the fit.
#'
#'   `predict()` gives the coordinates of new points, and `fitted()` gives
#'   `points`. `plot()` draws the first two axes. At a large `alpha`, a point
#'   far from the sample is about equally far from every row, and so lands near
#'   the centre.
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
#' @param fit A fit or a draft.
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
