# The stage is what a model learns on: a fit's points, or cells of them where
# those are too many. Its nodes are the points of its own fit.

most_label_points <- 50000

# How many nodes a stage may have.
stage_size <- function(fit, response, approximate) {
  if (isFALSE(approximate) || fit$n_points <= most_label_points) {
    return(Inf)
  }
  # The more nodes to a label, the longer the solves take to settle.
  min(max(500 * length(response$rows), 8000), 20000)
}

#' @param fit A connected fit.
#' @param response A response.
#' @param graph A `neighbor_graph()` of the fit's points. R evaluates it only if
#'   there are more of them than `size`.
#' @param size Number: how many cells to make.
#' @param apart Integer: the rows whose points get further cells of their own.
#' @return A list: the `fit` of the nodes and its `response`, the `node` of each
#'   point and the `node_of_row`, the point at each node's `center`, and the
#'   flag `on_cells`.
#' @noRd
label_stage <- function(fit, response, graph, size, run,
                        apart = response$rows) {
  points <- unique(fit$point_of_row[apart])
  if (fit$n_points <= size + length(points)) {
    each <- seq_len(fit$n_points)
    return(list(
      fit = fit, response = response, node = each, center = each,
      node_of_row = fit$point_of_row, on_cells = FALSE
    ))
  }
  cells <- with_own_supernodes(coarsen(graph, size, run), points)
  cells$fit <- fit
  node_of_row <- cells$supernode[fit$point_of_row]
  if (!is.null(response)) response$rows <- node_of_row[response$rows]
  list(
    fit = coarse_fit(cells, run), response = response, node = cells$supernode,
    center = cells$center, node_of_row = node_of_row, on_cells = TRUE
  )
}

#' The graph between a stage's nodes
#'
#' @inheritParams label_stage
#' @return A list: the `weights`; each node's `degree`, `component` and
#'   `radius`, its points' mean distance to their neighbours; and the `n_points`
#'   that they stand for.
#' @noRd
stage_links <- function(stage, graph) {
  weights <- graph$weights
  radius <- rowMeans(graph$distance)
  if (stage$on_cells) {
    weights <- links_between(weights, stage$node)
    radius <- c(rowsum(radius, stage$node)) / tabulate(stage$node)
  }
  edges <- list(
    from = rep(seq_along(radius), diff(weights@p)), to = weights@i + 1L,
    length = weights@x
  )
  list(
    weights = weights, degree = Matrix::colSums(weights), radius = radius,
    component = call_core(cpp_edge_components(length(radius), edges)),
    n_points = length(stage$node)
  )
}

# The usual number of links from each point.
# Lists that hold much of a class would reach into the next one.
usual_degree <- function(fit, response) {
  n_classes <- if (is_classes(response)) sum(colSums(response$values) > 0)
  share <- round(fit$n_points / (n_classes %||% 1) / 3)
  as.integer(min(max(share, 5), 15, fit$n_points - 1))
}
