# What the test of valleys reads (`src/valley_terrain.h`). Points are gathered
# in nodes, for paths, and nodes in leaves, for Ward's method.

terrain_of <- function(nn_graph, n_leaves, run) {
  fit <- nn_graph$fit
  # 1. Gather the points.
  nodes <- coarsen(nn_graph, max(cluster_rule$n_nodes, 2 * n_leaves), run)
  leaves <- coarsen(nodes, n_leaves, run)
  if (length(nodes$center) == fit$n_points) {
    # A pile of equal rows lists strangers, which must not share its leaf.
    piles <- utils::head(order(-nn_graph$mass), n_leaves / 10)
    piles <- piles[nn_graph$mass[piles] > ncol(nn_graph$index)]
    leaves <- with_own_supernodes(leaves, piles)
  }
  # A fit numbers its points in their own order, and `coarse_fit()` keeps to it.
  center <- sort(nodes$center)
  node <- match(nodes$center, center)[nodes$supernode]
  nodes$center <- center
  leaf <- leaves$supernode[center]
  mass <- c(rowsum(nn_graph$mass, node))
  leaf_mass <- c(rowsum(mass + 0, leaf))

  # 2. Find the steps between nodes, and the distances between leaves.
  node_fit <- coarse_fit(nodes, run)
  near <- reference_neighbors(node_fit, run)
  near$distance <- unscale(near$distance, fit$space$log2_scale)
  at <- match(leaves$center, center)
  distances <- cross_rows(node_fit, at, at, run)
  distances <- distances / max(distances, .Machine$double.xmin)
  # These edges cross every gap, and the base neighbours show a whole border.
  edges <- node_fit$graph %||% with_alpha(node_fit, Inf, run)$graph

  # 3. Measure the density and the dimension.
  axes <- valley_axes(fit, run)
  places <- axes$points[, center, drop = FALSE]
  k <- ncol(near$distance)
  spacing <- near$distance[, k]
  # In d dimensions, a ball with twice the points is 2^(1 / d) times as wide.
  growth <- log(spacing / near$distance[, ceiling(k / 2)])
  dimension <- log(k / ceiling(k / 2)) / mean(growth[is.finite(growth)])
  dimension <- if (is.na(dimension)) 1 else min(dimension, 100)
  is_flat <- nrow(places) <= 3 || dimension <= 4 && lies_in_three(places)
  # Noise and sparse tails weigh little in Ward's method. In many dimensions a
  # dense place is more often one of ties than a core, so it weighs no more.
  least <- if (is_flat) 0 else stats::median(spacing)
  weight <- mass * density_weights(pmax(spacing, least))
  links <- links_between(
    nn_graph$weights, leaves$supernode, soft = TRUE, run = run
  )
  is_repeated <- nn_graph$mass[center] > 1 & mass == nn_graph$mass[center]
  c(axes, node_room(fit, places, near, is_repeated, axes$rounding), list(
    mass = nn_graph$mass, node = node, key = point_keys(fit, run), leaf = leaf,
    leaf_center = leaves$center, leaf_mass = leaf_mass, is_flat = is_flat,
    is_wide = nrow(places) >= prep_rule$components &&
      is.null(fit$prep$learned$shares),
    steps = list(
      from = c(edges$from, row(near$index)), to = c(edges$to, near$index),
      length = c(edges$length, near$distance)
    ),
    log_density = log(mass) - dimension * log(pmax(spacing, 1e-300)),
    even_shape = is_flat * cluster_rule$even_shape, distances = distances,
    usual_square = stats::quantile(distances, 0.25, names = FALSE)^2,
    # From all the rows of one leaf to the centre of another.
    summed_lengths = leaf_mass *
      lengths_to(select_points(node_fit$space, at), seq_along(at), run),
    links = as.matrix(links), weight = c(rowsum(weight, leaf))
  ))
}

# What draws each point into subsamples, whichever other rows there are.
point_keys <- function(fit, run) {
  keys <- fit$prep$learned$keys
  if (length(keys) == fit$n) {
    least <- order(keys, decreasing = TRUE)
    keys <- replace(numeric(fit$n_points), fit$point_of_row[least], keys[least])
  } else if (has_dense_coordinates(fit$space) &&
               fit$n <= cluster_rule$n_nodes) {
    keys <- row_keys(t(fit$space$values), run)
  } else {
    return(seq_len(fit$n_points) + 0)
  }
  # Points that share a key are still drawn apart.
  ordered <- order(keys)
  replace(keys, ordered, keys[ordered] + sequence(rle(keys[ordered])$lengths))
}

# How much room each node stands for: its `reach` along a path, and its `blur`
# along a line. A rounded row stands for the box up to its `near` neighbours,
# unless the nearest has nearer ones of its own, which makes it a place apart.
node_room <- function(fit, places, near, is_repeated, rounding) {
  distance <- near$distance
  last <- ncol(distance)
  third <- min(3, last)
  within_box <- function(width) pmin(width, width[near$index[, 1]])
  width <- sqrt(colSums((places - places[, near$index[, third]])^2))
  is_on_grid <- is_repeated | rowSums(
    distance[, -1, drop = FALSE] <= distance[, -last, drop = FALSE] * (1 + 1e-9)
  ) > 0
  # Where rows are sparse, their neighbours are many boxes away.
  usual <- stats::quantile(width[is_on_grid], 0.25, names = FALSE)
  # Equal rows are jittered alike, so their pile still stands for a whole grain.
  learned <- fit$prep$learned
  if (is.null(fit$prep$pcs) && length(learned$intervals) == nrow(places)) {
    shares <- learned$intervals / abs(c(diff(learned$limits)))
    jitters <- shares * c(diff(apply(places, 1, range)))
    rounding <- c(rounding, jitters[learned$intervals > 0])
  }
  reach <- ifelse(is_repeated, within_box(distance[, third]), distance[, third])
  list(
    reach = pmax(reach, is_repeated * max(rounding)),
    blur = is_on_grid * within_box(pmin(width, usual, na.rm = TRUE)) / 2
  )
}

# Few coordinates for the `points`, which are columns in the space's scale:
# their own, or a classical scaling of the base distance. `rounding` has the
# grain of each coordinate.
valley_axes <- function(fit, run) {
  space <- fit$space
  n_axes <- prep_rule$components
  if (has_dense_coordinates(space) && space$n_columns <= 2 * n_axes) {
    learned <- fit$prep$learned
    grains <- if (is.null(fit$prep$pcs) || is.null(learned$is_level)) {
      some <- spread(sort(fit$point_of_row), cluster_rule$n_nodes)
      profile_columns(t(space$values[, some, drop = FALSE]), run)$grain
    } else {
      # A component has the grains of the levels that it mixes.
      gaps <- column_weights(fit$prep) * (learned$shapes$unit %||% 1)
      grains <- sqrt(colSums((learned$rotation * gaps * learned$is_level)^2))
      unscale(grains, space$log2_scale)
    }
    return(list(points = space$values, rounding = grains))
  }
  pivots <- spread(seq_len(space$n_points), 4 * n_axes)
  lengths <- lengths_to(space, pivots, run)
  scaling <- classical_scaling(
    stats::as.dist(lengths[pivots, ]), length(pivots),
    min(n_axes, length(pivots) - 1)
  )
  points <- place_points(scaling$map, lengths)
  points <- points[, seq_len(max(sum(scaling$eig > 0), 1)), drop = FALSE]
  list(points = t(points), rounding = numeric(ncol(points)))
}

lies_in_three <- function(points) {
  variances <- svd(points - rowMeans(points), 0, 0)$d^2
  sum(utils::head(variances, 3)) >= cluster_rule$flat_share * sum(variances)
}
