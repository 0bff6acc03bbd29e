# Small queries, which reuse what earlier ones have prepared.

# Up to this many pairs are searched one by one.
few_pairs <- 256L

#' Whether a query may use the search that is kept with its fit
#'
#' @param queried A result of `open_queried()`.
#' @noRd
can_keep_search <- function(queried, run) {
  is.null(queried$index) && !is.null(queried$fit$graph) && run$route == 0
}

#' @param from,to Ends, equally many.
#' @noRd
few_pair_distances <- function(fit, from, to, units, run) {
  call_core(cpp_few_pairs(
    graph_store(fit, "search", 1, run$kernel), fit$n_points, fit$graph,
    fit$alpha, from, to, units, run
  ))
}

#' The matrix of distances from a few ends to one side of a query
#'
#' @param from Ends.
#' @param to Integer points, or the ends of new points.
#' @return `NULL` if `to` is too many new points.
#' @noRd
few_cross_distances <- function(fit, from, to, units, run) {
  n <- c(length(from$count), length(if (is.list(to)) to$count else to))
  if (n[2] <= few_points) {
    if (!is.list(to)) to <- point_ends(to)
    return(matrix(few_pair_distances(
      fit, select_ends(from, rep(seq_len(n[1]), n[2])),
      select_ends(to, rep(seq_len(n[2]), each = n[1])), units, run
    ), n[1]))
  }
  if (!is.list(to)) {
    call_core(cpp_few_rows(
      graph_store(fit, "search", 1, run$kernel), fit$n_points, fit$graph,
      fit$alpha, from, to, units, run
    ))
  }
}
