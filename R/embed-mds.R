#' Embed with the Fermat distance
#'
#' Classical multidimensional scaling of the Fermat distance; with `alpha = 1`
#' and a `k`, Isomap. It keeps distances. To see groups, use [fermat_embed()].
#'
#' Up to 10,000 rows it equals [stats::cmdscale()], but for signs. Larger data
#' is placed from random landmarks. Axes that the distances do not fill are 0.
#' At a large `alpha`, `predict()` puts a far point near the centre.
#'
#' @inheritParams fermat
#' @param x Data or a fit. For `plot()`, a result.
#' @param n_dims The number of dimensions.
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param root A flag. Without the root, one outlier can take a whole axis.
#' @param approximate `TRUE` uses landmarks, `FALSE` all rows; `NULL` chooses.
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @param object,newdata A result, and new points as in [fermat_cross()].
#' @param by,paths See [plot.fermat()].
#' @return A list of class `fermat_mds`:
#'   * `points`, which `fitted()` gives, and their eigenvalues `eig`.
#'   * `explained`, `negative`: the shares of each axis, and of what no axes can
#'     show, in the sum of absolute eigenvalues. Above 600 rows `negative` is a
#'     low estimate.
#'   * `alpha`, `root`, `approximate`, `fit`: what was used.
#' @references
#' Gower (1968). *Biometrika*, 55(3), 582-585.
#'
#' de Silva and Tenenbaum (2004). Sparse multidimensional scaling using landmark
#' points. Stanford University.
#' @examples
#' roll <- swiss_roll(500)
#' embedding <- fermat_mds(roll$x)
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
  # Refuses data that is too large before its graph is built.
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
  usual <- stats::median(scaling$sample[scaling$sample > 0]^2)
  if (!all(live) && isTRUE(usual < 100 * scaling_noise * scaling$trace)) {
    inform_fermat("precision", c(
      "Some axes are 0: the largest distances are so far above the others that
       those are lost in rounding.",
      i = "Remove the outliers, which are at the ends of the first axis, or use
           {.fn fermat_embed}."
    ))
  }
  fields <- c(scaling[c("points", "eig", "map")], scaling_shares(scaling))
  fields$points <- name_axes(fields$points, fit$labels)
  fields$root <- root || fit$alpha == Inf
  new_learner("fermat_mds", fields, fit, scaling$approximate)
})

check_below_points <- function(count, fit, arg = caller_arg(count)) {
  if (count >= fit$n_points) {
    abort_fermat("argument", "{.arg {arg}} must be below the number of distinct
      points, {fit$n_points}, not {count}.")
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
  distances <- cross_rows(
    object$fit, NULL, object$map$landmarks, run, newdata, !isFALSE(object$root)
  )
  name_axes(place_points(object$map, distances), rownames(distances))
}

#' @export
fitted.fermat_mds <- function(object, ...) predict.fermat_mds(object, NULL, ...)

#' @export
print.fermat_mds <- function(x, ...) {
  result <- open_learner(x, is_intact_mds)
  has_shares <- !is.null(result$explained)
  print_learner(result, "Fermat MDS", c(
    distance = if (isFALSE(result$root)) "not rooted",
    dimensions = ncol(result$points),
    eigenvalues = format_head(result$eig, most = 6),
    explained = if (has_shares) format_head(as_percent(result$explained), 6),
    "negative eigenvalues" = if (has_shares) as_percent(result$negative)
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
  map <- x$map
  is.list(map) && is.matrix(map$projection) && is.matrix(x$points) && all(
    are_indices(map$landmarks, x$fit$n), has_finite_rows(x$points, x$fit$n),
    has_finite_rows(map$projection, length(map$landmarks)),
    has_finite_rows(map$offset, ncol(map$projection)),
    has_finite_rows(map$unit, 1)
  )
}
