# The searches for nearest rows that fermat_knn() and the learners share.

# The nearest rows of each row, or of `newdata`: matrices `index` and
# `distance`, which end in `NA` and `Inf` where too few rows can be reached. A
# row is not its own neighbour, unless `among` names the only rows that can be.
# An exact draft serves as `fit` if alpha is finite and `among` has all points.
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
  ends <- if (is.null(new)) fit$point_of_row else first_steps(fit, new, run)
  sources <- fit$point_of_row[rows]
  store <- graph_store(fit, "sources", new$n %||% Inf, sources, n_neighbors)
  in_range_groups(ends, function(ends) {
    call_core(cpp_nearest_sources(
      store, fit$n_points, fit$graph, fit$alpha, sources, as_ends(ends),
      n_neighbors, units, run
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

# The nearest other points of `points` in the base distance: matrices `index`
# and `distance`, with no more columns than there are points to find.
base_neighbors <- function(fit, n_neighbors, run, points) {
  lists <- base_lists(fit$space, points, n_neighbors, run)
  lengths <- unscale(lists$length, -fit$space$log2_scale)
  found <- list(index = lists$to, distance = lengths)
  lapply(found, matrix, nrow = length(lists$count), byrow = TRUE)
}

# For each row or new point, the position in `rows` of the nearest of them.
nearest_of <- function(fit, rows, run, newdata = NULL) {
  nearest <- nearest_rows(fit, 1L, run, among = rows, newdata = newdata)$index
  stats::setNames(match(nearest, rows), rownames(nearest))
}
