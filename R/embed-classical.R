# Classical scaling, on all rows or on landmarks (de Silva and Tenenbaum, 2004).
#
# Both routes give `$points`, `$eig` and a `$map`, which places any point from
# its distances to the map's landmarks. On the exact route every row is one.
# For `scaling_shares()` they give the `$trace` and a `$sample` of distances,
# both in the map's unit.

scaling_exact_rows <- 10000

# Eigenvalues below this share of the largest are rounding.
scaling_noise <- 2e-14

#' @param fit A connected fit.
#' @param n_dims A whole number, below the number of distinct points.
#' @param approximate The user's argument.
#' @param root A flag: whether the distance is rooted.
#' @noRd
scale_fit <- function(fit, n_dims, approximate, run, root = TRUE) {
  count <- landmark_count(fit, n_dims, approximate)
  scaling <- if (is.null(count)) {
    exact_scaling(fit, n_dims, root, run)
  } else {
    landmark_scaling(fit, n_dims, count, root, run)
  }
  c(scaling, list(approximate = !is.null(count)))
}

#' How many landmarks to scale, or `NULL` for all rows
#'
#' The rows' distances to the landmarks are held at once, so the landmarks get
#' fewer as the rows get more. Just past the exact route they take about
#' its memory, so that neither time nor accuracy jumps there.
#'
#' @param fit A fit or a draft. It is refused if no route has room.
#' @inheritParams scale_fit
#' @noRd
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

exact_scaling <- function(fit, n_dims, root, run) {
  distances <- if (root) {
    rooted_dist(fit, run)
  } else {
    fermat_dist(fit, threads = run$threads, progress = run$progress)
  }
  scaling <- classical_scaling(distances, fit$n, n_dims)
  scaling$map$landmarks <- seq_len(fit$n)
  rows <- spread_points(fit$n, 600)
  scaling$sample <- dist_entries(distances, fit$n, rows, rows) /
    scaling$map$unit
  scaling
}

landmark_scaling <- function(fit, n_dims, count, root, run) {
  landmarks <- sort(draw(distinct_rows(fit), count))
  distances <- landmark_distances(fit, landmarks, root, run)
  among_landmarks <- call_core(cpp_rows_as_dist(distances, landmarks))
  scaling <- classical_scaling(among_landmarks, count, n_dims)
  map <- scaling$map
  map$landmarks <- landmarks
  points <- place_points(map, distances) / map$unit
  some <- spread_points(count, 256)

  # Moves to the centre and principal axes of all rows, not of the landmarks.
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
  list(
    points = points, eig = colSums(points^2), map = map,
    # What the axes leave out is known only of the landmarks.
    trace = sum((points / map$unit)^2) +
      (scaling$trace - sum((scaling$points / map$unit)^2)) * fit$n / count,
    sample = distances[landmarks[some], some] / map$unit
  )
}

#' The distances from each row, or each new point, to some rows
#'
#' @param landmarks Integer rows.
#' @param newdata `NULL`, or the user's new points.
#' @inheritParams scale_fit
#' @noRd
landmark_distances <- function(fit, landmarks, root, run, newdata = NULL) {
  if (root) {
    return(rooted_cross(fit, NULL, landmarks, run, newdata))
  }
  from <- if (is.null(newdata)) {
    row_side(fit, NULL)
  } else {
    as_new_points(fit, newdata, run)
  }
  sides <- list(from, row_side(fit, landmarks))
  cross_sides(list(fit = fit), sides, distance_units(fit, root), run)
}

# Works in units of the largest distance, so that squares stay in range. An axis
# whose eigenvalue is not above rounding gets 0 for it and for its coordinates.
classical_scaling <- function(distances, n, n_dims) {
  unit <- max(distances)
  if (unit == 0) {
    unit <- 1
  }
  squares_times <- function(v) {
    call_core(cpp_squared_dist_product(distances, unit, v))
  }
  found <- top_eigen(function(v) {
    product <- squares_times(v - mean(v))
    (mean(product) - product) / 2
  }, n, n_dims, 1e-12)
  # Gower's formula multiplies what is left of a mean by an outlier's squares.
  vectors <- fix_signs(sweep(found$vectors, 2, colMeans(found$vectors)))
  values <- found$values
  live <- values > scaling_noise * max(values, 1)
  values[!live] <- 0
  inverse_root <- ifelse(live, 1 / sqrt(values), 0)
  projection <- sweep(vectors, 2, -inverse_root / 2, "*")
  mean_squares <- squares_times(rep(1 / n, n))
  list(
    points = sweep(vectors, 2, sqrt(values) * unit, "*"),
    eig = values * unit^2, trace = sum(mean_squares) / 2,
    map = list(
      unit = unit, projection = projection,
      offset = -drop(mean_squares %*% projection)
    )
  )
}

# Gower's (1968) formula for adding a point to a classical scaling.
place_points <- function(map, distances) {
  by_row_blocks(nrow(distances), function(rows) {
    squares <- (distances[rows, , drop = FALSE] / map$unit)^2
    sweep(squares %*% map$projection, 2, map$offset, "+") * map$unit
  }, size = ceiling(2e6 / ncol(distances)))
}

is_intact_map <- function(map, n) {
  is.list(map) && is.matrix(map$projection) && all(
    are_indices(map$landmarks, n),
    has_finite_rows(map$projection, length(map$landmarks)),
    has_finite_rows(map$offset, ncol(map$projection)),
    has_finite_rows(map$unit, 1)
  )
}
