# The neighbour graph that the learners read. Its nodes are the distinct points
# of a connected fit, in the fit's own order, which for coordinates does not
# depend on the order of the rows.

# A list: the `fit`; the matrices `index` and `distance` of each node's Fermat
# neighbours; the symmetric sparse `weights` of its links (`links/linker.h`);
# and each node's `degree`, their sum, and `mass`, its number of rows.
neighbor_graph <- function(fit, n_neighbors, run) {
  count <- as.integer(min(n_neighbors, fit$n_points - 1))
  check_size(
    24 * fit$n_points * count, "The graph of neighbours",
    "Use a smaller {.arg n_neighbors}."
  )
  collect_garbage(fit$n_points)
  nearest <- nearest_rows(points_as_rows(fit), count, run)
  collect_garbage(fit$n_points)
  links <- call_core(cpp_link_neighbors(nearest$index, nearest$distance, run))
  nodes <- weighted_nodes(as_weights(links), point_masses(fit))
  c(list(fit = fit), nearest, nodes)
}

weighted_nodes <- function(weights, mass) {
  list(weights = weights, degree = Matrix::colSums(weights), mass = mass)
}

as_weights <- function(links) {
  new_sparse(links$i, links$p, links$x, rep(length(links$p) - 1L, 2))
}

point_masses <- function(fit) tabulate(fit$point_of_row, fit$n_points)

# The summed weight between each two groups of nodes. `soft` sums the roots of
# the weights, which fall less fast.
links_between <- function(weights, group, n_groups = max(group), soft = FALSE,
                          run = run_options(1, FALSE)) {
  as_weights(call_core(cpp_links_between(weights, group, n_groups, soft, run)))
}

# A neighbour graph that is only to be coarsened. Short lists are enough for
# that, and take a third of the time. They are those of the base distance, so
# the supernodes are the same at every alpha.
plain_graph <- function(fit, run) {
  neighbor_graph(with_alpha(fit, 1, run), 5L, run)
}
