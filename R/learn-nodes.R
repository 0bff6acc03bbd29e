# A model learns on nodes: a fit's points or, if those are too many, supernodes.

most_label_points <- 50000

# The more nodes to a label, the longer the solves take to settle.
most_nodes <- function(fit, response, approximate) {
  if (isFALSE(approximate) || fit$n_points <= most_label_points) {
    return(Inf)
  }
  min(max(500 * length(response$rows), 8000), 20000)
}

# A `fit` whose points are the nodes, its `response`, the node `of_point` and
# `of_row`, and the point at each node's `center`. If it `is_coarse`, there are
# `size` supernodes, and one more for each point of the rows `apart`. Only then
# does R evaluate `nn_graph`.
label_nodes <- function(fit, response, nn_graph, size, run,
                        apart = response$rows) {
  points <- unique(fit$point_of_row[apart])
  if (fit$n_points <= size + length(points)) {
    each <- seq_len(fit$n_points)
    return(list(
      fit = fit, response = response, of_point = each, center = each,
      of_row = fit$point_of_row, is_coarse = FALSE
    ))
  }
  coarse <- with_own_supernodes(coarsen(nn_graph, size, run), points)
  coarse$fit <- fit
  of_row <- coarse$supernode[fit$point_of_row]
  if (!is.null(response)) response$rows <- of_row[response$rows]
  list(
    fit = coarse_fit(coarse, run), response = response, center = coarse$center,
    of_point = coarse$supernode, of_row = of_row, is_coarse = TRUE
  )
}

# The links between nodes. A node's `radius` is its points' mean distance to
# their neighbours, and `n_points` is how many all nodes stand for.
node_links <- function(nodes, nn_graph) {
  weights <- nn_graph$weights
  radius <- rowMeans(nn_graph$distance)
  if (nodes$is_coarse) {
    weights <- links_between(weights, nodes$of_point)
    radius <- c(rowsum(radius, nodes$of_point)) / tabulate(nodes$of_point)
  }
  from <- rep(seq_along(radius), diff(weights@p))
  edges <- list(from = from, to = weights@i + 1L, length = weights@x)
  list(
    weights = weights, degree = Matrix::colSums(weights), radius = radius,
    component = call_core(cpp_components(length(radius), edges)),
    n_points = length(nodes$of_point)
  )
}

# The usual number of links from each point. Lists that hold much of a class
# would reach into the next one.
usual_degree <- function(fit, response) {
  n_classes <- if (is_classes(response)) sum(colSums(response$values) > 0)
  share <- round(fit$n_points / (n_classes %||% 1) / 3)
  as.integer(min(max(share, 5), 15, fit$n_points - 1))
}

# A site is a node with labels on it, so all the labels of equal rows count,
# whatever their order. This gives each site's first labelled row, its node, its
# number of labels and their means, and the site of each label.
label_sites <- function(fit, response) {
  points <- fit$point_of_row[response$rows]
  of_label <- match(points, unique(points))
  sizes <- tabulate(of_label)
  list(
    rows = response$rows[!duplicated(points)], nodes = unique(points),
    sizes = sizes, of_label = of_label,
    means = unname(rowsum(response$values / sizes[of_label], of_label))
  )
}

# Some rows of each matrix in a list.
take_lists <- function(nearest, rows) {
  lapply(nearest, function(entries) entries[rows, , drop = FALSE])
}
