#' Fit the graph behind the Fermat distance
#'
#' The Fermat distance between two points is the cost of the cheapest path
#' through the sample, where a step of length \eqn{l} costs \eqn{l^\alpha}. A
#' fit keeps the few steps that such paths need, and no n by n matrix.
#'
#' @section Exact and restricted distances:
#' With `k = NULL`, distances are exact to a relative 1e-10. The fit takes
#' near-linear time in low intrinsic dimension, and otherwise quadratic.
#'
#' With a number `k`, a step is allowed when either end is among the other's `k`
#' nearest distinct points, or ties with one. `alpha = 1` then gives Isomap's
#' distance. `k = "auto"` is \eqn{\lceil 4 \log n \rceil}, which suits surfaces
#' but leaves many distances too long in ten dimensions.
#'
#' Equal rows are one point. In a `dist`, rows are equal only when all their
#' distances are, and any other zero is a free step. A sparse `Matrix` stays
#' sparse, unless it is narrow or its [metric][fermat_metrics] fills it.
#'
#' @section Approximate search:
#' `search = "approximate"` compares each point only with those in its nearest
#' k-means groups. It takes enough groups for a *recall*, the share of true
#' neighbours found, above 0.98, and turns exact if that saves little. Neither
#' the seed nor the order of the rows matters. A `dist`, and sparse data under
#' the Euclidean or cosine metric, are always searched exactly.
#'
#' @param x The data, with a row for each point: a matrix, vector, data frame,
#'   sparse `Matrix`, [DelayedMatrix][fermat_disk] or [object of
#'   cells][fermat_cells]; a `dist`, which need not be a metric; a one-sided
#'   formula; or a fit, whose settings then hold.
#' @eval settings_help()
#' @param ... Must be empty.
#' @param threads,progress See [fermat-package].
#' @return A list of class `fermat`, which `saveRDS()` keeps. It is refused if
#'   edited. It has the `alpha`, `k`, `metric`, `disconnected`, `search` and
#'   `prep` that were used, and any `recall`; `n` rows with their names in
#'   `labels`; `n_points` distinct points; and `n_components` connected pieces.
#'   `summary()` adds `n_edges`, `mean_degree` and the edges' `lengths`.
#' @seealso [fermat_cross()], [fermat_path()], [fermat_knn()], [plot.fermat()]
#' @inherit fermat-package references
#' @examples
#' fit <- fermat(iris[, 1:4])
#' summary(fit)
#' fermat_pairs(fit, from = 1, to = c(2, 51, 101))
#' @export
fermat <- with_settings(function(x, alpha = 3, k = NULL, ..., settings,
                                 threads = NULL, progress = NULL) {
  check_dots(...)
  run <- run_options(threads, progress)
  finish_fit(as_draft(x, settings, run), run)
})

#' @export
print.fermat <- function(x, ...) {
  writeLines(c("Fermat fit", fit_lines(open_fit(x))))
  invisible(x)
}

#' @export
summary.fermat <- function(object, ...) {
  fit <- open_fit(object)
  lengths <- unscale(fit$graph$length, -fit$space$log2_scale)
  shown <- setdiff(names(fit), c(fit_parts, "format", "checksum"))
  added <- list(
    n_edges = edge_count(fit), mean_degree = 2 * edge_count(fit) / fit$n_points,
    lengths = if (length(lengths) > 0) stats::quantile(lengths),
    lines = fit_lines(fit)
  )
  structure(c(unclass(fit)[shown], added), class = "summary.fermat")
}

#' @export
print.summary.fermat <- function(x, ...) {
  degree <- paste("  Mean degree:", format(x$mean_degree, digits = 3))
  writeLines(c("Fermat fit", x$lines, degree))
  if (!is.null(x$lengths)) {
    writeLines("\nEdge lengths:")
    print(x$lengths, digits = 3)
  }
  invisible(x)
}

edge_count <- function(fit) {
  if (is_direct(fit)) choose(fit$n_points, 2) else length(fit$graph$from)
}

# The lines that describe a fit.
fit_lines <- function(fit) {
  data <- c(
    count_of(fit$n, "row"),
    if (fit$n_points < fit$n) paste(format_count(fit$n_points), "distinct"),
    if (fit$schema$n_columns > 0) count_of(fit$schema$n_columns, "column"),
    paste(fit$metric, "metric")
  )
  steps <- if (is.null(fit$k)) "exact" else paste("restricted to k =", fit$k)
  n_added <- fit$graph$n_links %||% 0
  graph <- c(
    count_of(edge_count(fit), "edge"),
    if (n_added > 0) paste(format_count(n_added), "added to join it"),
    if (fit$n_components > 1) count_of(fit$n_components, "component")
  )
  c(
    paste0("  Data: ", toString(data)),
    if (has_transforms(fit$prep)) {
      prep_lines(fit$prep, "  Preparation: ", "    ")
    },
    paste0("  Distance: alpha = ", format(fit$alpha), ", ", steps),
    if (fit$search == "approximate") {
      recall <- round(fit$recall, 3)
      paste("  Search: approximate, with a measured recall of", recall)
    },
    paste0("  Graph: ", toString(graph))
  )
}
