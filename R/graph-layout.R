# Layouts of the graph by UMAP's forces (`links/layout.h`), and where they
# start.

# Cells of this many are laid out first, so that the large-scale order is found
# where a step is cheap.
layout_cells <- 2000

#' Lay out a graph so that linked nodes stay together
#'
#' The result obeys `set.seed()`, and not the number of threads.
#'
#' @param graph A result of `neighbor_graph()` or `coarsen()`.
#' @param n_dims Integer.
#' @param forces A result of `layout_forces()`.
#' @return A centred matrix of nodes by `n_dims`, without names.
#' @noRd
graph_layout <- function(graph, n_dims, forces, run) {
  cells <- coarsen(graph, layout_cells, run)
  places <- 10 * unrolled_places(cells, n_dims, run)
  if (length(cells$mass) < length(graph$mass)) {
    places <- apply_forces(cells, places, forces, run)
    places <- places_of_nodes(graph, cells, places)
  }
  apply_forces(graph, places, forces, run)
}

#' @param min_dist A number from 0 to 1: how far apart close nodes are drawn.
#' @param repulsion Number: what a node's pushes weigh against its pulls.
#' @param epochs Integer.
#' @return A list, as `LayoutOptions` in C++ has it, but for the seed.
#' @noRd
layout_forces <- function(min_dist, repulsion, epochs) {
  # UMAP's curve of likeness: 1 up to `min_dist`, and then an exponential.
  d <- seq(0, 3, length.out = 300)
  wanted <- exp(-pmax(d - min_dist, 0))
  shape <- exp(stats::optim(c(0, 0), function(p) {
    sum((1 / (1 + exp(p[1]) * d^(2 * exp(p[2]))) - wanted)^2)
  })$par)
  list(
    a = shape[1], b = shape[2], repulsion = repulsion, first_rate = 1,
    epochs = epochs
  )
}

#' @param start A finite matrix with a row for each node.
#' @noRd
apply_forces <- function(graph, start, forces, run) {
  # Rounding hides the last digits, which a layout would magnify, and the noise
  # parts nodes that start at one place.
  start <- round(start, 1) + stats::runif(length(start), -0.05, 0.05)
  forces$seed <- sample.int(.Machine$integer.max, 1)
  places <- t(call_core(cpp_layout(graph$weights, t(start), forces, run)))
  sweep(places, 2, colMeans(places))
}

#' Each node at the mean of the places of its neighbours' cells
#'
#' @param cells A result of `coarsen()` on `graph`.
#' @param places A matrix with a row for each cell.
#' @noRd
places_of_nodes <- function(graph, cells, places) {
  cell <- cells$supernode[graph[["center"]] %||% TRUE]
  as.matrix(graph$weights %*% places[cell, , drop = FALSE]) / graph$degree
}

#' A scaling of the lengths of the optimal paths from a few random cells
#'
#' It unrolls a surface, which a scaling of the rooted distance bends. A jump
#' counts for little, so that an outlier does not crowd the rest together.
#'
#' @param cells A result of `coarsen()`.
#' @return A matrix of cells by `n_dims`, from -1 to 1.
#' @noRd
unrolled_places <- function(cells, n_dims, run) {
  fit <- coarse_fit(cells, run)
  if (is.null(fit$graph)) fit <- with_alpha(fit, Inf, run)
  pivots <- draw(seq_len(fit$n_points), max(16, 2 * n_dims))
  lengths <- vapply(pivots, function(pivot) {
    forest <- path_forest(fit, pivot, run)
    step <- pmin(forest$step, 10 * usual_step(forest))
    call_core(cpp_sum_from_sources(forest, step))[fit$point_of_row]
  }, numeric(fit$n))
  products <- (lengths / max(lengths, .Machine$double.xmin))^2
  products <- sweep(products, 2, colMeans(products))
  found <- svd(products - rowMeans(products))
  axes <- rep_len(seq_along(found$d), n_dims)
  places <- sweep(
    fix_signs(found$u[, axes, drop = FALSE]), 2, sqrt(found$d[axes]), "*"
  )
  places / max(abs(places), .Machine$double.xmin)
}
