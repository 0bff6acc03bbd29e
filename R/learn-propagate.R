# The methods "propagate" and "nearest", which carry labels over the neighbour
# graph. Holding the labelled points fixed and averaging elsewhere, as Laplace
# learning does, gives a constant with spikes when labels are few. These do not.
#
# Each `spread_*()` takes the nodes' fit, `node_links()` and `label_sites()`. It
# gives `scores` with a row for each node, and flags the nodes that no links
# join to a label as `unreached`. Those follow their nearest label.

# A function that spreads the labels `kept`, and gives that model.
label_spreader <- function(fit, labels, task, run, nn_graph = NULL) {
  spreader <- if (is_classes(labels)) spread_classes else spread_values
  if (task$method == "nearest") spreader <- spread_nearest
  nn_graph <- nn_graph %||% neighbor_graph(fit, task$n_neighbors, run)
  size <- most_nodes(fit, labels, task$approximate)
  nodes <- label_nodes(fit, labels, nn_graph, size, run)
  links <- node_links(nodes, nn_graph)
  function(kept) {
    sites <- label_sites(nodes$fit, some_labels(nodes$response, kept))
    spread <- spreader(nodes$fit, links, sites, run)
    list(
      node_of_row = nodes$of_row, scores = spread$scores, radius = links$radius,
      reach = spread$reach, is_coarse = nodes$is_coarse,
      n_unreached = sum(tabulate(nodes$of_row)[spread$unreached])
    )
  }
}

# Class shares, and each node's `reach`: the visits of its likeliest class.
spread_classes <- function(fit, links, sites, run) {
  # 1. Count how often a random walk from each class's labels is at each node,
  # as a multiple of an even spread. A class has one walk, however many labels.
  # It restarts after ten times the number of points that there are to a label.
  restart <- length(sites$nodes) / links$n_points / 10
  counts <- sites$means * sites$sizes
  totals <- colSums(counts)
  degree <- links$degree
  starts <- matrix(0, length(degree), ncol(counts))
  starts[sites$nodes, ] <- t(t(counts) / replace(totals, totals == 0, 1))
  visits <- solve_on_links(links$weights, degree * (1 + restart), starts, run)
  visits <- pmax(visits, 0) * restart * sum(degree)
  reach <- row_max(visits)
  # 2. Each node leans to the class that visits it most, as if classes were
  # equally large. Visits below 1e-6 are within the error of the solve.
  leaning <- sharpen(visits, 4)
  unreached <- reach < 1e-6
  if (any(unreached)) {
    nearest <- nearest_labels(fit, sites, unreached, run)
    leaning[unreached, ] <- t(t(nearest) + (totals > 0) / sum(totals > 0)) / 2
  }
  # 3. A second, short walk averages those leanings with the labels. That brings
  # in the classes' real sizes, from the unlabelled rows.
  leaning[sites$nodes, ] <- sites$means
  pull <- replace(rep(0.1, length(reach)), sites$nodes, 0.1 + sites$sizes)
  leaning <- leaning * pull * degree
  scores <- solve_on_links(links$weights, degree * (1 + pull), leaning, run)
  scores <- sharpen(pmax(scores, 0), 1)
  list(scores = scores, reach = reach, unreached = unreached)
}

# Class shares that fall with the Fermat distance to each class's nearest label.
spread_nearest <- function(fit, links, sites, run) {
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

# Values that interpolate the labels. The links of a labelled node count as many
# times more as there are points to a label (Shi, Osher and Zhu, 2017), so that
# its neighbours follow it.
spread_values <- function(fit, links, sites, run) {
  scores <- matrix(0, fit$n_points, 1)
  scores[sites$nodes, ] <- sites$means
  unreached <- !links$component %in% links$component[sites$nodes]
  if (any(unreached)) {
    scores[unreached, ] <- nearest_labels(fit, sites, unreached, run)
  }
  free <- setdiff(which(!unreached), sites$nodes)
  if (length(free) > 0) {
    # Halves first, so that the range of any doubles is finite.
    limits <- range(sites$means)
    middle <- sum(limits / 2)
    unit <- max(diff(limits / 2), .Machine$double.xmin)
    inner <- links$weights[free, free, drop = FALSE]
    outer <- links$weights[free, sites$nodes, drop = FALSE] *
      (1 + links$n_points / length(sites$nodes)) / 2
    values <- solve_on_links(
      inner, Matrix::rowSums(inner) + Matrix::rowSums(outer),
      as.matrix(outer %*% ((sites$means - middle) / unit)), run
    )
    scores[free, ] <- pmin(pmax(middle + unit * values, limits[1]), limits[2])
  }
  list(scores = scores, unreached = unreached)
}

# Solves `(diag(diagonal) - weights) x = b`, for a matrix `b`.
solve_on_links <- function(weights, diagonal, b, run) {
  # A supernode's link to itself cancels, and left in would slow the solve.
  loops <- Matrix::diag(weights)
  if (any(loops > 0)) Matrix::diag(weights) <- 0
  call_core(cpp_solve_graph(weights, diagonal - loops, b, 1e-10, run)) %||%
    abort_fermat("convergence", c(
      "The labels did not settle on the neighbour graph.",
      i = "Use a larger {.arg n_neighbors}, or {.code method = \"vote\"}."
    ))
}

# The labels at the site nearest to each of some nodes.
nearest_labels <- function(fit, sites, nodes, run) {
  nearest <- nearest_of(points_as_rows(fit), sites$nodes, run)
  sites$means[nearest[nodes], , drop = FALSE]
}

# The `nearest_rows()` to new points, one row for each distinct point, with
# their `weights`, and the flags `is_row` of the points that equal the first.
weighted_neighbors <- function(fit, n_neighbors, newdata, run) {
  count <- min(n_neighbors, fit$n_points)
  among <- if (fit$n_points < fit$n) first_rows(fit)
  nearest <- nearest_rows(fit, count, run, among, newdata)
  # A formula's terms may round differently when they are replayed.
  is_row <- nearest$distance[, 1] <= 1e-12 * nearest$distance[, count]
  weights <- neighbor_weights(nearest$distance)
  c(nearest, list(weights = weights, is_row = is_row))
}

# The Gaussian that weighs the links, scaled to sum to 1 in each row.
neighbor_weights <- function(distance) {
  reach <- distance[, ncol(distance)]
  weights <- exp(-4 * (distance / replace(reach, reach == 0, 1))^2)
  weights / rowSums(weights)
}

# For each row of `index`, the weighted sum of those rows of `values`.
neighbor_mean <- function(index, weights, values) {
  total <- 0
  for (j in seq_len(ncol(weights))) {
    total <- total + weights[, j] * values[index[, j], , drop = FALSE]
  }
  total
}
