# The sparse solves that carry labels over the graph. Holding the labelled
# points fixed and averaging elsewhere, as Laplace learning does, gives a
# constant with spikes when labels are few. These do not.
#
# Each takes a stage's fit, its stage_links() and label_sites(), and gives
# `$scores` with a row for each node, and the flags `$unreached` of the nodes
# that the graph does not join to a label, which follow their nearest one.

# How often a random walk from each class's labels is at each node.
# The walk restarts after ten times the number of points that there are to a
# label. Each class has one walk, however many labels it has. 1 is the value of
# a walk that has spread evenly over the whole graph.
class_visits <- function(graph, sites, run) {
  restart <- length(sites$nodes) / graph$n_points / 10
  counts <- sites$means * sites$sizes
  totals <- colSums(counts)
  starts <- matrix(0, length(graph$degree), ncol(counts))
  starts[sites$nodes, ] <- t(t(counts) / replace(totals, totals == 0, 1))
  visits <- solve_on_graph(
    graph$weights, graph$degree * (1 + restart), starts, run
  )
  pmax(visits, 0) * restart * sum(graph$degree)
}

# Class shares at each node, and its `$reach`: the visits of its likeliest
# class.
# Each node first leans to the class that visits it most, as if classes were
# equally large. A second, short walk then averages those leanings with the
# labels. That brings in the classes' real sizes, from the unlabelled rows.
spread_classes <- function(fit, graph, sites, run) {
  visits <- class_visits(graph, sites, run)
  reach <- row_max(visits)
  # Smaller values are within the error of the solve.
  unreached <- reach < 1e-6
  leaning <- sharpen(visits, 4)
  if (any(unreached)) {
    nearest <- nearest_labels(fit, sites, unreached, run)
    present <- colSums(sites$means) > 0
    leaning[unreached, ] <- t(t(nearest) + present / sum(present)) / 2
  }
  leaning[sites$nodes, ] <- sites$means
  pull <- replace(rep(0.1, length(reach)), sites$nodes, 0.1 + sites$sizes)
  scores <- solve_on_graph(
    graph$weights, graph$degree * (1 + pull), leaning * pull * graph$degree, run
  )
  list(
    scores = sharpen(pmax(scores, 0), 1), reach = reach, unreached = unreached
  )
}

# Class shares that fall with the Fermat distance to each class's nearest label.
# This is `method = "nearest"`, which needs no graph.
spread_nearest <- function(fit, graph, sites, run) {
  distance <- matrix(Inf, fit$n_points, ncol(sites$means))
  share <- array(0, dim(distance))
  for (class in which(colSums(sites$means) > 0)) {
    among <- sites$rows[sites$means[, class] > 0]
    nearest <- take_lists(nearest_rows(fit, 1L, run, among), first_rows(fit))
    distance[, class] <- nearest$distance
    share[, class] <- sites$means[match(nearest$index, sites$rows), class]
  }
  closeness <- ifelse(distance == 0, 1, -row_max(-distance) / distance)
  list(scores = sharpen(share * closeness^4, 1))
}

# Values that interpolate the labels.
# The links of a labelled node count as many times more as there are points to
# a label (Shi, Osher and Zhu, 2017), so that its neighbours follow it.
spread_values <- function(fit, graph, sites, run) {
  scores <- matrix(0, fit$n_points, 1)
  scores[sites$nodes, ] <- sites$means
  unreached <- !graph$component %in% graph$component[sites$nodes]
  if (any(unreached)) {
    scores[unreached, ] <- nearest_labels(fit, sites, unreached, run)
  }
  free <- setdiff(which(!unreached), sites$nodes)
  if (length(free) > 0) {
    # Halves first, so that the range of any doubles is finite.
    limits <- range(sites$means)
    middle <- sum(limits / 2)
    unit <- max(diff(limits / 2), .Machine$double.xmin)
    inner <- graph$weights[free, free, drop = FALSE]
    outer <- graph$weights[free, sites$nodes, drop = FALSE] *
      (1 + graph$n_points / length(sites$nodes)) / 2
    values <- solve_on_graph(
      inner, Matrix::rowSums(inner) + Matrix::rowSums(outer),
      as.matrix(outer %*% ((sites$means - middle) / unit)), run
    )
    scores[free, ] <- pmin(pmax(middle + unit * values, limits[1]), limits[2])
  }
  list(scores = scores, unreached = unreached)
}

# Solve `(diag(diagonal) - weights) x = b`, for a matrix `b`.
solve_on_graph <- function(weights, diagonal, b, run) {
  # A cell's link to itself cancels, and left in would slow the solve.
  loops <- Matrix::diag(weights)
  if (any(loops > 0)) Matrix::diag(weights) <- 0
  x <- call_core(cpp_solve_graph(weights, diagonal - loops, b, 1e-10, run))
  if (is.null(x)) {
    abort_fermat("convergence", c(
      "The labels did not settle on the graph of neighbours.",
      i = "Use a larger {.arg n_neighbors}, or {.code method = \"vote\"}."
    ))
  }
  x
}

# The labels at the site nearest to each of some nodes.
nearest_labels <- function(fit, sites, nodes, run) {
  nearest <- nearest_of(points_as_rows(fit), sites$nodes, run)
  sites$means[nearest[nodes], , drop = FALSE]
}

# Each row to a power, scaled to sum to 1. A row of zeros gives `NaN`.
sharpen <- function(x, power) {
  x <- (x / row_max(x))^power
  x / rowSums(x)
}
