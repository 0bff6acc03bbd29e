# The one weighted graph of Fermat neighbours that the learners read. Its nodes
# are the distinct points of a fit, in the fit's own order, which for
# coordinates does not depend on the order of the rows.

#' @param fit A connected fit, whose alpha ranks the neighbours.
#' @param n_neighbors Integer: how many each point lists, if there are as many.
#' @return A list: the `fit`; the matrices `index` and `distance` of each node's
#'   neighbours; the symmetric sparse `weights` (`links/linker.h`); and each
#'   node's `degree`, their sum, and `mass`, its number of rows.
#' @noRd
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
  c(list(fit = fit), nearest, weighted_nodes(links, point_masses(fit)))
}

#' The `weights`, `degree` and `mass` of a graph
#'
#' @param links A list of the slots `p`, `i` and `x`, as C++ gives them.
#' @param mass Numbers, one for each node.
#' @noRd
weighted_nodes <- function(links, mass) {
  weights <- as_weights(links)
  list(weights = weights, degree = Matrix::colSums(weights), mass = mass)
}

as_weights <- function(links) {
  new_sparse(links$i, links$p, links$x, rep(length(links$p) - 1L, 2))
}

point_masses <- function(fit) tabulate(fit$point_of_row, fit$n_points)

#' The weight of the links between each two groups of nodes
#'
#' @param weights A symmetric `dgCMatrix`.
#' @param group An integer from 1 to `n_groups` for each of its rows.
#' @param soft Flag: sum the roots of the weights, which fall less fast.
#' @noRd
links_between <- function(weights, group, n_groups = max(group), soft = FALSE,
                          run = run_options(1, FALSE)) {
  as_weights(call_core(cpp_links_between(weights, group, n_groups, soft, run)))
}

# The graph for a step that needs cells but no links.
# Short lists are enough for that, and take a third of the time. They are those
# of the base distance, so the cells are the same at every alpha.
plain_graph <- function(fit, run) {
  neighbor_graph(with_alpha(fit, 1, run), 5L, run)
}
