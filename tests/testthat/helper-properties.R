# Random cases and the properties that each must have, for test-fit-properties.R
# and tools/release/fuzz.R. A property returns its largest relative error.

pick <- function(...) list(...)[[sample.int(...length(), 1)]]

random_points <- function(n, columns, shape) {
  switch(shape,
    gaussian = gaussian_points(n, columns),
    tied = matrix(sample(pick(2, 4, 12), n * columns, TRUE), n) + 0,
    blobs = gaussian_points(n, columns) + sample(c(0, 20, 500), n, TRUE),
    uneven = gaussian_points(n, columns) * 10^runif(n, -2, 2),
    curve = sin(outer(runif(n, 0, 3), seq_len(columns)^0.5) + 1),
    outlier = gaussian_points(n, columns) * pick(1e4, 1e9)^(sample(n) == 1),
    repeats = gaussian_points(n, columns)[pmin(sample(n), n %/% 4 + 1), ],
    twins = near_twins(gaussian_points(n, columns)),
    symmetric = axis_star(n, columns)
  )
}

# Replaces a third of the rows by others, cut to 14 digits.
near_twins <- function(x) {
  twins <- sample(nrow(x), nrow(x) %/% 3)
  x[twins, ] <- signif(x[sample(nrow(x), length(twins), TRUE), ], 14)
  x
}

# Unit steps out along each half of each axis, in random order.
axis_star <- function(n, columns) {
  arms <- rbind(diag(columns), -diag(columns))
  steps <- sample(n) - 1
  arms[steps %% nrow(arms) + 1, ] * (steps %/% nrow(arms) + 1)
}

plain_shapes <- c("gaussian", "tied", "tied", "blobs", "uneven", "curve")
hard_shapes <- c("outlier", "repeats", "twins", "symmetric")

# The oracle's costs must fit in a double, even after scaling_error() has scaled
# the points by up to 2^20.
largest_alpha <- function(points, metric) {
  lengths <- oracle_lengths(points, metric)
  floor(950 / (20 + max(0, abs(log2(lengths[lengths > 0])))))
}

random_case <- function(seed, max_rows = 60,
                        shapes = c(plain_shapes, hard_shapes)) {
  set.seed(seed)
  shape <- sample(shapes, 1)
  is_tied <- shape %in% c("tied", "symmetric")
  metric <- pick("euclidean", "euclidean", "manhattan", "cosine")
  # Whether two near-twins have one direction is a matter of rounding.
  if (shape == "twins" && metric == "cosine") metric <- "euclidean"
  n <- sample.int(pick(8, max_rows / 2, max_rows, max_rows), 1)
  columns <- pick(1, 2, 2, 3, 5, 16, 17, 40)
  points <- as.matrix(random_points(n + 3, columns, shape))
  scale <- pick(1, 2^sample(-40:40, 1))
  alpha <- min(
    pick(1, 2, 3, runif(1, 1, 2), runif(1, 2, 8), 16, runif(1, 8, 40)),
    largest_alpha(points * scale, metric)
  )
  # Rounding decides the ties of cosines and of near-twins, and so the graph.
  has_sure_ties <- shape != "twins" && !(is_tied && metric == "cosine")
  k <- pick(NULL, NULL, 1, sample.int(n + 1, 1), sample.int(6, 1))
  list(
    x = with_duplicates(head(points, n), pick(0, 0, 1, n)) * scale,
    new = tail(points, 3, keepnums = FALSE) * scale,
    is_tied = is_tied,
    form = pick("dense", "dense", "sparse", "dist"),
    settings = list(
      alpha = if (runif(1) < 1 / 7) Inf else alpha,
      k = if (has_sure_ties) k,
      metric = metric, disconnected = pick("connect", "connect", "inf")
    ),
    options = list(
      fermat.route = pick("auto", "auto", "contract", "sweep", "heap", "dense"),
      fermat.kernel = pick("auto", "baseline"), fermat.threads = pick(1, 2)
    )
  )
}

# Calls `fun` on `x` in the case's form and with its settings.
on_case <- function(fun, case, x = case$x, ...) {
  settings <- case$settings
  if (case$form == "sparse") x <- general_sparse(x)
  if (case$form == "dist") {
    x <- as.dist(oracle_lengths(x, settings$metric))
    settings$metric <- NULL
  }
  quietly(do.call(fun, c(list(x, ...), settings)))
}

case_matrix <- function(case, x = case$x) {
  unname(as.matrix(on_case(fermat_dist, case, x)))
}

# How far `smaller` passes `larger`, relatively, at worst.
excess <- function(smaller, larger) {
  relative_error(pmax(c(smaller), c(larger)), larger)
}

# What rounding each coordinate once can do to a distance. Whole multiples of
# the unit roundoff are magnified by the largest coordinate over the shortest
# step, and raised to alpha.
rounding_allowance <- function(case) {
  x <- rbind(case$x, case$new)
  lengths <- oracle_lengths(x, case$settings$metric)
  size <- if (case$settings$metric == "cosine") 1 else max(rowSums(abs(x)))
  stretch <- 8 * .Machine$double.eps * size / min(lengths[lengths > 0], Inf)
  expm1(case_degree(case) * log1p(stretch))
}

case_degree <- function(case) {
  if (case$settings$alpha == Inf) 1 else case$settings$alpha
}

# A motion that keeps the metric. It is exact where ties must survive it.
move_rigidly <- function(case) {
  x <- case$x
  columns <- ncol(x)
  metric <- case$settings$metric
  if (case$is_tied || metric == "manhattan") {
    motion <- diag(sample(c(-1, 1), columns, TRUE), columns)[, sample(columns)]
  } else {
    motion <- qr.Q(qr(gaussian_points(columns, columns)))
  }
  # Row by row, so that equal rows stay equal whatever the BLAS.
  moved <- do.call(rbind, lapply(asplit(x, 1), function(row) c(row) %*% motion))
  if (metric == "cosine") moved else moved + max(abs(x))
}

triangle_error <- function(distances, alpha) {
  excess(distances, oracle_paths(distances, oracle_join(alpha)))
}

scaling_error <- function(case, distances) {
  factor <- if (case$is_tied) 2^sample(-20:20, 1) else 10^runif(1, -6, 6)
  degree <- if (case$settings$metric == "cosine") 0 else case_degree(case)
  relative_error(case_matrix(case, case$x * factor), distances * factor^degree)
}

neighbor_error <- function(case, expected) {
  if (nrow(expected) == 1) {
    return(0)
  }
  m <- sample.int(min(nrow(expected) - 1, 8), 1)
  nn <- on_case(fermat_knn, case, n_neighbors = m)
  nearest <- t(apply(expected, 1, sort))[, 1 + seq_len(m)]
  relative_error(nn$distance, nearest)
}

new_point_error <- function(case, fit) {
  expected <- do.call(oracle_new, c(list(case$x, case$new), case$settings))
  if (case$form == "dist") {
    lengths <- oracle_lengths(rbind(case$new, case$x), case$settings$metric)
    new <- lengths[1:3, -(1:3), drop = FALSE]
    return(relative_error(predict(fit, new), expected$rows))
  }
  between <- fermat_cross(fit, new_from = case$new, new_to = case$new)
  max(
    relative_error(predict(fit, case$new), expected$rows),
    relative_error(between, expected$new)
  )
}

landmark_error <- function(fit, distances) {
  index <- fermat_landmarks(
    fit, max(fit$n_components, min(fit$n_points, 3)),
    method = pick("random", "farthest")
  )
  upper <- fermat_cross(index, estimator = "upper")
  max(
    excess(fermat_cross(index, estimator = "lower"), distances),
    excess(distances, upper),
    excess(upper, fermat_cross(index, estimator = "through"))
  )
}

# The error of each property, less what rounding of the input accounts for.
property_errors <- function(case) {
  withr::local_options(case$options)
  expected <- do.call(oracle, c(list(case$x), case$settings))
  distances <- case_matrix(case)
  fit <- on_case(fermat, case)
  crossed <- unname(fermat_cross(fit))
  rows <- sample(nrow(case$x))
  exact <- case
  exact$settings$k <- NULL
  errors <- c(
    oracle = relative_error(distances, expected),
    cross = relative_error(crossed, distances),
    pairs = relative_error(
      fermat_pairs(fit, rows, rev(rows)), distances[cbind(rows, rev(rows))]
    ),
    neighbors = neighbor_error(case, distances),
    new_points = new_point_error(case, fit),
    landmarks = landmark_error(fit, distances),
    symmetry = relative_error(crossed, t(crossed)),
    triangle = triangle_error(distances, case$settings$alpha),
    row_order = relative_error(
      case_matrix(case, case$x[rows, , drop = FALSE]), distances[rows, rows]
    ),
    motion = relative_error(case_matrix(case, move_rigidly(case)), distances),
    scaling = scaling_error(case, distances),
    restriction = excess(case_matrix(exact), distances)
  )
  rounded <- c(
    "motion", "scaling",
    if (case$settings$metric == "cosine") c("oracle", "new_points")
  )
  errors[rounded] <- pmax(0, errors[rounded] - rounding_allowance(case))
  errors
}
