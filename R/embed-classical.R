# Classical scaling, of all rows or of landmarks (de Silva and Tenenbaum, 2004).

scaling_exact_rows <- 10000

# Eigenvalues below this share of the largest are rounding.
scaling_noise <- 2e-14

# The `classical_scaling()` of a connected fit. Its `map` also has the rows that
# are `landmarks`, which on the exact route are all. For `scaling_shares()` it
# has a square `sample` of the distances, in the map's unit.
scale_fit <- function(fit, n_dims, approximate, run, root = TRUE) {
  count <- landmark_count(fit, n_dims, approximate)
  if (!is.null(count)) {
    return(landmark_scaling(fit, n_dims, count, root, run))
  }
  distances <- if (root) {
    rooted_dist(fit, run)
  } else {
    fermat_dist(fit, threads = run$threads, progress = run$progress)
  }
  scaling <- classical_scaling(distances, fit$n, n_dims)
  scaling$map$landmarks <- seq_len(fit$n)
  # A `dist` holds the lower triangle, column by column.
  rows <- as.double(spread_points(fit$n, 600))
  low <- outer(rows, rows, pmin)
  high <- outer(rows, rows, pmax)
  at <- (low - 1) * (2 * fit$n - low) / 2 + high - low
  sample <- ifelse(low < high, distances[pmax(at, 1)], 0) / scaling$map$unit
  c(scaling, list(sample = sample, approximate = FALSE))
}

# How many landmarks to scale, or `NULL` for all rows; an error if neither has
# room. All distances to landmarks are held at once, so more rows get fewer.
# Just past the exact route they take about its memory, so that neither time
# nor accuracy jumps there.
landmark_count <- function(fit, n_dims, approximate) {
  n <- fit$n
  is_small <- n <= scaling_exact_rows
  if (!(approximate %||% !(is_small && fits_in_memory(8 * choose(n, 2))))) {
    check_dist_size(n)
    return(NULL)
  }
  most <- 6.4e7 %/% n
  count <- max(min(512, most), 48)
  if (is.null(approximate) && !is_small) {
    count <- max(count, floor(most * (scaling_exact_rows / n)^4))
  }
  count <- min(max(count, 2 * n_dims), fit$n_points)
  least <- min(max(16, 2 * n_dims), count)
  while (count > least && !fits_in_memory(8 * n * count)) {
    count <- max(least, floor(0.75 * count))
  }
  check_size(
    8 * n * count, paste("The distances to", count, "landmarks"),
    "Allow more memory, or use fewer rows."
  )
  count
}

landmark_scaling <- function(fit, n_dims, count, root, run) {
  # 1. Scale the landmarks, and place every row by its distances to them.
  landmarks <- sort(draw(distinct_rows(fit), count))
  distances <- cross_rows(fit, NULL, landmarks, run, root = root)
  among_landmarks <- call_core(cpp_rows_as_dist(distances, landmarks))
  scaling <- classical_scaling(among_landmarks, count, n_dims)
  map <- c(scaling$map, list(landmarks = landmarks))
  points <- place_points(map, distances) / map$unit

  # 2. Move to the centre and principal axes of all rows, not of the landmarks.
  center <- colMeans(points)
  live <- colSums(map$projection != 0) > 0
  axes <- diag(n_dims)
  if (any(live)) {
    spread <- stats::cov(points[, live, drop = FALSE])
    axes[live, live] <- fix_signs(eigen(spread, symmetric = TRUE)$vectors)
  }
  map$projection <- map$projection %*% axes
  map$offset <- drop((map$offset - center) %*% axes)
  points <- sweep(points %*% axes, 2, drop(center %*% axes)) * map$unit
  some <- spread_points(count, 256)
  list(
    points = points, eig = colSums(points^2), map = map,
    # What the axes leave out is known only of the landmarks.
    trace = sum((points / map$unit)^2) +
      (scaling$trace - sum((scaling$points / map$unit)^2)) * fit$n / count,
    sample = distances[landmarks[some], some] / map$unit, approximate = TRUE
  )
}

# The `points` and eigenvalues `eig` of a `dist` of `n` rows, and a `map` for
# `place_points()`. It works in the `unit` of the largest distance, so that
# squares stay in range; the `trace`, the sum of all eigenvalues, stays in it.
# An axis whose eigenvalue is only rounding gets 0 for it and its coordinates.
classical_scaling <- function(distances, n, n_dims) {
  unit <- max(distances)
  if (unit == 0) unit <- 1
  squares_times <- function(v) {
    call_core(cpp_squared_dist_product(distances, unit, v))
  }
  found <- top_eigen(function(v) {
    product <- squares_times(v - mean(v))
    (mean(product) - product) / 2
  }, n, n_dims, 1e-12)
  # Gower's formula multiplies what is left of a mean by an outlier's squares.
  vectors <- fix_signs(sweep(found$vectors, 2, colMeans(found$vectors)))
  live <- found$values > scaling_noise * max(found$values, 1)
  values <- replace(found$values, !live, 0)
  projection <- sweep(vectors, 2, -ifelse(live, 1 / sqrt(values), 0) / 2, "*")
  mean_squares <- squares_times(rep(1 / n, n))
  offset <- -drop(mean_squares %*% projection)
  list(
    points = sweep(vectors, 2, sqrt(values) * unit, "*"),
    eig = values * unit^2, trace = sum(mean_squares) / 2,
    map = list(unit = unit, projection = projection, offset = offset)
  )
}

# Gower's (1968) formula for adding a point to a classical scaling.
place_points <- function(map, distances) {
  by_row_blocks(nrow(distances), function(rows) {
    squares <- (distances[rows, , drop = FALSE] / map$unit)^2
    sweep(squares %*% map$projection, 2, map$offset, "+") * map$unit
  }, size = ceiling(2e6 / ncol(distances)))
}

# The shares that each axis and the negative eigenvalues have in the sum of all
# absolute eigenvalues. With the trace known, only the negative ones are needed.
# They grow with the number of rows, and are scaled up from the sample's.
scaling_shares <- function(scaling) {
  products <- -scaling$sample^2 / 2
  products <- products - rowMeans(products)
  products <- sweep(products, 2, colMeans(products))
  values <- eigen(products, symmetric = TRUE, only.values = TRUE)$values
  negative <- -sum(values[values < -scaling_noise * values[1]]) *
    nrow(scaling$points) / length(values)
  shown <- colSums((scaling$points / scaling$map$unit)^2)
  positive <- max(scaling$trace + negative, sum(shown), .Machine$double.xmin)
  total <- positive + negative
  list(explained = shown / total, negative = negative / total)
}
