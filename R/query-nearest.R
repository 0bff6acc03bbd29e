# The searches for nearest rows that fermat_knn() and the learners share.

#' Nearest rows
#'
#' @param fit A fit. An exact draft serves too, unless `among` leaves points
#'   out or alpha is infinite.
#' @param n_neighbors Integer.
#' @param among `NULL`, or integer rows: only these can be neighbours, and each
#'   is its own. Otherwise a row is not its own neighbour.
#' @param newdata `NULL` for the neighbours of each row, or the user's new
#'   points.
#' @param units A result of `distance_units()`.
#' @return A list of matrices `index` and `distance`, which end in `NA` and
#'   `Inf` where too few rows can be reached.
#' @noRd
nearest_rows <- function(fit, n_neighbors, run, among = NULL, newdata = NULL,
                         units = distance_units(fit, root = TRUE)) {
  if (is.null(among) && is.null(newdata)) {
    return(call_core(cpp_nearest_to_rows(
      fit$n_points, graph_for_nearest(fit, n_neighbors, run), fit$alpha,
      fit$point_of_row, n_neighbors, units, run
    )))
  }
  new <- if (!is.null(newdata)) as_new_points(fit, newdata, run)
  rows <- if (is.null(among)) seq_len(fit$n) else sort(among)
  search <- if (is_direct(fit)) {
    nearest_by_base
  } else if (!is.null(new) && (is.null(among) || is_each_point(fit, rows))) {
    nearest_from_ends
  } else {
    nearest_from_sources
  }
  nearest <- search(fit, n_neighbors, rows, new, units, run)
  nearest$index[] <- rows[nearest$index]
  lapply(nearest, `rownames<-`, new$labels)
}

# A fit's graph, or else one that serves its `n_neighbors` nearest.
# A path to one of a point's `m` nearest only ever steps to one of a point's
# `m` nearest in the base distance.
graph_for_nearest <- function(fit, n_neighbors, run) {
  fit$graph %||%
    call_core(cpp_neighbor_graph(fit$space, n_neighbors, NULL, run))
}

# Whether `rows` hold each point once, so that short searches from each end
# beat one from all of them. At `alpha = Inf` too many rows tie for that.
is_each_point <- function(fit, rows) {
  length(rows) == fit$n_points && fit$alpha < Inf &&
    !anyDuplicated(fit$point_of_row[rows])
}

# The next three give the nearest of `rows`, as positions in `rows`, to each of
# the points in `new`, or to each row of the fit if that is NULL.

nearest_from_ends <- function(fit, n_neighbors, rows, new, units, run) {
  graph <- graph_for_nearest(fit, n_neighbors, run)
  ends <- nearest_ends(fit, new, fit$k %||% n_neighbors, run)
  points <- fit$point_of_row
  if (length(rows) < fit$n) points <- points[rows]
  store <- graph_store(fit, "rows", new$n, graph, points)
  in_range_groups(ends, function(ends) {
    call_core(cpp_nearest_to_ends(
      store, fit$n_points, graph, fit$alpha, points, ends, n_neighbors, units,
      run
    ))
  })
}

nearest_from_sources <- function(fit, n_neighbors, rows, new, units, run) {
  ends <- if (is.null(new)) {
    point_ends(fit$point_of_row)
  } else {
    first_steps(fit, new, run)
  }
  sources <- fit$point_of_row[rows]
  store <- graph_store(fit, "sources", new$n %||% Inf, sources, n_neighbors)
  in_range_groups(ends, function(ends) {
    call_core(cpp_nearest_sources(
      store, fit$n_points, fit$graph, fit$alpha, sources, ends, n_neighbors,
      units, run
    ))
  })
}

nearest_by_base <- function(fit, n_neighbors, rows, new, units, run) {
  points <- new$points %||% select_points(fit$space, fit$point_of_row)
  subset <- if (length(rows) == fit$n) fit else subset_draft(fit, rows, run)
  ends <- base_lists(subset$space, points, n_neighbors, run, with_ties = TRUE)
  call_core(cpp_nearest_to_ends(
    new.env(), subset$n_points, NULL, 1, subset$point_of_row, ends, n_neighbors,
    units, run
  ))
}

# The nearest row to each new point, which is the same at every alpha.
nearest_row_to_new <- function(fit, newdata, run) {
  new <- as_new_points(fit, newdata, run)
  nearest <- nearest_ends(fit, new, 1L, run, with_ties = FALSE)$to
  stats::setNames(first_rows(fit)[nearest], new$labels)
}

#' Nearest distinct points in the base distance
#'
#' @param n_neighbors Integer.
#' @param points Integer: whose neighbours to find. None is its own.
#' @return A list of matrices `index` (points) and `distance`, with at most as
#'   many columns as there are points to find.
#' @noRd
base_neighbors <- function(fit, n_neighbors, run, points) {
  lists <- base_lists(fit$space, points, n_neighbors, run)
  by_row <- function(x) matrix(x, length(lists$count), byrow = TRUE)
  list(
    index = by_row(lists$to),
    distance = by_row(unscale(lists$length, -fit$space$log2_scale))
  )
}

# For each row or new point, the position in `rows` of the nearest of them.
nearest_of <- function(fit, rows, run, newdata = NULL) {
  nearest <- nearest_rows(fit, 1L, run, among = rows, newdata = newdata)$index
  stats::setNames(match(nearest, rows), rownames(nearest))
}
