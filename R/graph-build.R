# The one weighted graph of Fermat neighbours that the learners read. Its nodes
# are the distinct points of a fit, in the fit's own order, which for
# coordinates does not depend on the order of the rows.

#' @param fit A connected fit, whose alpha ranks the neighbours.
#' @param n_neighbors Integer: how many each point lists, if there are as many.
#' @param run A result of `run_options()`.
#' @return A list: the `fit`; the matrices `index` and `distance` of each node's
#'   neighbours; the symmetric sparse `weights` (`links/links.h`); and each
#'   node's `degree`, their sum, and `mass`, its number of rows.
#' @noRd
neighbor_graph <- function(fit, n_neighbors, run) {
  count <- as.integer(min(n_neighbors, fit$n_points - 1))
  check_size(
    24 * fit$n_points * count, "The graph of neighbours",
    "Use a smaller {.arg n_neighbors}."
  )
  nearest <- nearest_rows(points_as_rows(fit), count, run)
  links <- call_core(
    cpp_link_neighbors(t(nearest$index), t(nearest$distance), run)
  )
  c(list(fit = fit), nearest, weighted_nodes(links, point_masses(fit)))
}

#' The `weights`, `degree` and `mass` of a graph
#'
#' @param links A list of the slots `p`, `i` and `x`, as C++ gives them.
#' @param mass Numbers, one for each node.
#' @noRd
weighted_nodes <- function(links, mass) {
  weights <- methods::new(
    methods::getClass("dgCMatrix", where = asNamespace("Matrix")),
    p = links$p, i = links$i, x = links$x, Dim = rep(length(mass), 2)
  )
  list(weights = weights, degree = Matrix::colSums(weights), mass = mass)
}

#' The roots of the weights, for walks and counts of links. The weights
#' themselves fall so fast that a node would follow only its nearest few.
#' @noRd
softened <- function(weights) {
  weights@x <- sqrt(weights@x)
  weights
}

point_masses <- function(fit) tabulate(fit$point_of_row, fit$n_points)

#' The weight of the links between each two groups of nodes
#'
#' @param weights A symmetric sparse matrix.
#' @param group An integer from 1 to `n_groups` for each of its rows.
#' @noRd
links_between <- function(weights, group, n_groups = max(group)) {
  members <- Matrix::sparseMatrix(
    seq_along(group), group,
    x = 1, dims = c(length(group), n_groups)
  )
  Matrix::crossprod(members, weights %*% members)
}
