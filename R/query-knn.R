#' Nearest neighbours in the Fermat distance
#'
#' Finds the nearest rows of each row or new point, at little more than the cost
#' of ordinary neighbours.
#'
#' @inheritParams fermat
#' @param x Data or a fit.
#' @param n_neighbors How many to find.
#' @param newdata `NULL`, or new points, as in [fermat_cross()].
#' @param root,normalize,intrinsic_dim See [fermat_dist()].
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @return A list of class `fermat_knn`, for [as_neighbors()], with the matrices
#'   `index` and `distance`, nearest first. A row is never its own neighbour,
#'   equal rows count, and ties go to the lower row. `NA` and `Inf` fill short
#'   lists. With `newdata` it also has `n_rows` and `beyond`.
#' @references
#' McKenzie, D. and Damelin, S. (2019). Power weighted shortest paths for
#' clustering Euclidean data. *Foundations of Data Science*, 1(3), 307-327.
#' @examples
#' nn <- fermat_knn(scale(USArrests), 3, root = TRUE)
#' rownames(USArrests)[nn$index["Ohio", ]]
#' @export
fermat_knn <- with_settings(function(x, n_neighbors, ..., newdata = NULL,
                                     root = FALSE, normalize = FALSE,
                                     intrinsic_dim = NULL, settings,
                                     threads = NULL, progress = NULL) {
  check_dots(...)
  if (missing(n_neighbors) && !is.null(settings$k)) {
    abort_fermat("argument", c(
      "{.arg n_neighbors} must be supplied.",
      i = "Here {.arg k} restricts the graph, and does not count the results."
    ))
  }
  n_neighbors <- check_whole(n_neighbors)
  check_units(root, normalize, intrinsic_dim, settings$alpha)
  run <- run_options(threads, progress)
  fit <- as_draft(x, settings, run, function(n) {
    if (n_neighbors > n - is.null(newdata)) {
      abort_fermat("argument", "{.arg n_neighbors} must be
        {if (is.null(newdata)) 'less than' else 'at most'} the {n} row{?s} of
        {.arg x}, not {n_neighbors}.")
    }
    check_size(
      12 * n_neighbors * if (is.null(newdata)) n else count_rows(newdata),
      "The neighbour lists",
      "Use a smaller {.arg n_neighbors}, or {.fn fermat_apply}."
    )
  })
  if (!is.null(fit$k) || fit$alpha == Inf) fit <- finish_fit(fit, run)
  units <- distance_units(fit, root, normalize, intrinsic_dim, run)
  count <- min(n_neighbors + !is.null(newdata), fit$n)
  nn <- nearest_rows(fit, count, run, newdata = newdata, units = units)
  if (!is.null(newdata)) {
    columns <- function(at) lapply(nn, function(x) x[, at, drop = FALSE])
    asked <- seq_len(n_neighbors)
    nn <- c(columns(asked), list(n_rows = fit$n, beyond = columns(-asked)))
  } else if (!is.null(fit$labels)) {
    rownames(nn$index) <- rownames(nn$distance) <- fit$labels
  }
  structure(nn, class = "fermat_knn", intrinsic_dim = units$intrinsic_dim)
})

#' @export
print.fermat_knn <- function(x, ...) {
  of <- count_of(nrow(x$index), if (is.null(x$n_rows)) "row" else "new point")
  writeLines(c(
    paste("Fermat neighbours:", format_count(ncol(x$index)), "for each of", of),
    "Fields: $index, $distance"
  ))
  invisible(x)
}
