# The coarsening of the graph, for every step that cannot afford all points.
# Cells cover every row and carry its mass, and a small group that lies apart
# keeps a cell of its own (`links/coarsen.h`). No random numbers are used.

#' At most `size` cells of a graph's nodes
#'
#' @param graph A result of `neighbor_graph()`, or of this function.
#' @param size Number, at least 2.
#' @return A graph of cells, with the `fit`, `weights`, `degree` and `mass` of
#'   `neighbor_graph()`. A cell's link to itself is the weight inside it. It
#'   also has the `cell` of each of the fit's points, and the point at each
#'   cell's `center`. If there are no more nodes than `size`, each is a cell.
#' @noRd
coarsen <- function(graph, size, run) {
  fit <- graph$fit
  cell <- graph[["supernode"]] %||% seq_len(fit$n_points)
  center <- graph[["center"]] %||% cell
  cells <- graph[c("weights", "degree", "mass")]
  if (length(center) > size) {
    collect_garbage(fit$n_points)
    found <- call_core(cpp_coarsen(graph$weights, size, run))
    collect_garbage(fit$n_points)
    cells <- weighted_nodes(found$links, c(rowsum(graph$mass, found$supernode)))
    cell <- found$supernode[cell]
    center <- center[found$center]
  }
  cells <- c(list(fit = fit, supernode = cell, center = center), cells)
  if (length(center) > size) gather_components(cells, size, run) else cells
}

# Join cells that have no links between them to the nearest of `size` of them.
gather_components <- function(cells, size, run) {
  kept <- spread(seq_along(cells$center), size)
  points <- points_as_rows(cells$fit)
  group <- unname(nearest_of(points, cells$center[kept], run))[cells$center]
  group[kept] <- seq_along(kept)
  weights <- links_between(cells$weights, group, run = run)
  list(
    fit = cells$fit, supernode = group[cells$supernode], center = cells$center[kept],
    weights = weights, degree = Matrix::colSums(weights),
    mass = c(rowsum(cells$mass, group))
  )
}

#' A connected fit with a row for each cell, at its centre
#'
#' @param cells A result of `coarsen()`.
#' @noRd
coarse_fit <- function(cells, run) {
  fit <- cells$fit
  points <- seal_fit(points_as_rows(fit), run)
  if (length(cells$center) == fit$n_points) {
    return(points)
  }
  # The centres are searched as the whole was, however that was asked for.
  settings <- changed_settings(fit, k = fit$k, search = fit$search)
  sample_fit(with_parts(points, settings = settings), cells$center, run)
}

#' Cells for a step that needs no links
#'
#' @param fit A connected fit.
#' @param size Number.
#' @return A list of the sorted `rows` at the centres of the cells, and the cell
#'   `of_row`.
#' @noRd
coarse_rows <- function(fit, size, run) {
  cells <- coarsen(plain_graph(fit, run), size, run)
  rows <- first_rows(fit)[cells$center]
  list(
    rows = sort(rows),
    of_row = match(rows, sort(rows))[cells$supernode[fit$point_of_row]]
  )
}
