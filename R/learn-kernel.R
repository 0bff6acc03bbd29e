# Kernel ridge regression of the labels at `label_sites()`, and the metric that
# its gradients teach (Radhakrishnan, Beaglehole, Pandit and Belkin, 2024).
#
# A kernel fit is a `shape`, a `ridge`, a `scale` of `reach` usual lengths, the
# `mean` of the labels, and the `sums` that src/bind_kernel.cpp solved: the
# first over all the data, and one more around each of any `landmarks`.

# The most sites in one system, whose time grows with their cube.
most_kernel_sites <- 1000

# A kernel fit of some sites, spread over all. It takes the shape and ridge of
# the fit `like`, or else those of the highest marginal likelihood.
fit_kernel <- function(space, sites, run, like = NULL) {
  few <- select_points(space, spread(sites$nodes, 200))
  lengths <- lengths_to(few, seq_len(few$n_points), run)
  usual <- stats::median(if (any(lengths > 0)) lengths[lengths > 0] else 1)
  mean <- colSums(sites$means * sites$sizes) / sum(sites$sizes)
  sites$means <- t(t(sites$means) - mean)
  all <- spread(seq_along(sites$nodes), most_kernel_sites)
  solve <- function(shape, ridge, reach = 3) {
    kernel <- list(
      shape = shape, ridge = ridge, reach = reach, scale = reach * usual,
      mean = mean
    )
    kernel$sums <- solve_kernel(kernel, space, sites, list(all), run)
    solved <- kernel$sums[[1]]
    misfit <- max(sum(solved$weights * sites$means[all, ]), 1e-300)
    c(kernel, deviance = length(all) * log(misfit) + solved$log_determinant)
  }
  # `best`, or a clearly likelier fit. Ridges are tried until they get worse.
  improve <- function(best, shape, ridges, reach = 3) {
    least <- Inf
    for (ridge in ridges) {
      kernel <- solve(shape, ridge, reach)
      if (!isTRUE(kernel$deviance < least + 2)) break
      least <- min(least, kernel$deviance)
      if (kernel$deviance < best$deviance - 0.5) best <- kernel
    }
    best
  }
  best <- if (!is.null(like)) solve(like$shape, like$ridge, like$reach)
  if (!is.na(best$deviance %||% NA)) {
    return(best)
  }
  # Not every metric gives a positive definite matrix, but this ridge does.
  best <- solve("rough", 2 * length(all) * max(sites$sizes))
  best <- improve(best, "rough", 6^(1:-5))
  best <- improve(best, "smooth", 6^(0:-12))
  # A long reach is nearly a spline, which carries a trend past the labels.
  ridges <- if (best$shape == "smooth") best$ridge / 6^(2:5)
  improve(best, "smooth", ridges, reach = 30)
}

# `members` lists the sites in each system.
solve_kernel <- function(kernel, space, sites, members, run) {
  call_core(cpp_kernel_solve(space, kernel, lapply(members, function(at) {
    list(
      points = sites$nodes[at], values = sites$means[at, , drop = FALSE],
      ridge = kernel$ridge / sites$sizes[at]
    )
  }), run))
}

# Brings in every site: the residuals of `kernel` are fitted around landmarks.
# Each site serves its two nearest, so the systems overlap and the time is
# linear in the number of sites.
with_all_sites <- function(kernel, space, sites, run) {
  n <- length(sites$nodes)
  if (n <= most_kernel_sites) {
    return(kernel)
  }
  sites$means <- sites$means - kernel_values(kernel, space, sites$nodes, run)
  landmarks <- spread(sites$nodes, min(ceiling(n / 200), 4000))
  nearest <- call_core(
    cpp_nearest_landmarks(space, landmarks, sites$nodes, 2L, run)
  )$index
  members <- split(c(row(nearest)), c(nearest))
  members <- lapply(members, function(at) spread(sort(at), most_kernel_sites))
  sums <- solve_kernel(kernel, space, sites, members, run)
  is_solved <- !is.na(vapply(sums, `[[`, numeric(1), "log_determinant"))
  if (sum(is_solved) >= 3) {
    kernel$landmarks <- landmarks[as.integer(names(members))[is_solved]]
    kernel$sums <- c(kernel$sums, sums[is_solved])
  }
  kernel
}

# A matrix with a row for each of a space's points `at`, new ones last.
kernel_values <- function(kernel, space, at, run) {
  sum_at <- function(i, at) {
    call_core(cpp_kernel_sum(space, kernel, kernel$sums[[i]], at, run))
  }
  values <- sum_at(1, at) + rep(kernel$mean, each = length(at))
  landmarks <- kernel$landmarks
  if (is.null(landmarks)) {
    return(values)
  }
  nearest <- call_core(cpp_nearest_landmarks(space, landmarks, at, 3L, run))
  # A landmark's share falls to 0 as it drops to third place.
  shares <- nearest$distance[, 3] - nearest$distance[, 1:2, drop = FALSE]
  shares[shares[, 1] == 0, ] <- 1
  shares <- shares / rowSums(shares)
  for (entries in split(seq_along(shares), c(nearest$index[, 1:2]))) {
    rows <- (entries - 1) %% length(at) + 1
    values[rows, ] <- values[rows, ] +
      shares[entries] * sum_at(1 + nearest$index[entries[1]], at[rows])
  }
  values
}

# A metric in which the labels change about as fast in every direction. Each
# round fits the kernel, and stretches `chart`, a `charted_space()`, by the mean
# outer product of the fit's gradients, to the power 1/4. This gives the `map`,
# the last `products`, and the kernel fits of the `rounds`, for a later `like`.
fit_metric <- function(chart, sites, run, like = NULL) {
  at <- spread(seq_along(sites$nodes), most_kernel_sites)
  chart <- select_points(chart, sites$nodes[at])
  sites <- list(
    nodes = seq_along(at), sizes = sites$sizes[at],
    means = sites$means[at, , drop = FALSE]
  )
  # Independent columns, unlike those of a spectrum, tend to matter one by one:
  # their mixed products are shrunk, and the power rises to 1/2. Independence is
  # one over the mean sum of a column's squared correlations.
  values <- chart$values - rowMeans(chart$values)
  norms <- sqrt(rowSums(values^2))
  values <- values[norms > 0, , drop = FALSE] / norms[norms > 0]
  independence <- nrow(values) / max(sum(tcrossprod(values)^2), 1)
  map <- diag(chart$n_columns)
  trust <- map + (1 - map) * (1 - 0.75 * independence)
  power <- (1 + independence) / 4
  rounds <- list()
  for (round in 1:3) {
    space <- charted_space(list(), chart, run, map)
    kernel <- fit_kernel(space, sites, run, like$rounds[[round]])
    rounds[[round]] <- kernel
    products <- t(map) %*% gradient_products(kernel, space, run) %*% map
    axes <- eigen(products * trust, symmetric = TRUE)
    if (!isTRUE(axes$values[1] > 0)) break
    # No direction is lost, so distinct points stay distinct.
    map <- pmax(axes$values / axes$values[1], 1e-8)^power * t(axes$vectors)
  }
  list(map = map, rounds = rounds[pmin(1:3, round)], products = products)
}

# The sum of g g' over a kernel fit's columns and some of its points, where g
# is the gradient, up to a factor.
gradient_products <- function(kernel, space, run) {
  weights <- kernel$sums[[1]]$weights
  at <- spread(seq_len(space$n_points), max(1500 %/% ncol(weights), 100))
  u <- t(lengths_to(space, at, run)) / kernel$scale
  # The rough kernel has no slope at its own point, or beside it by rounding.
  slopes <- exp(-u)
  if (kernel$shape == "rough") slopes <- slopes / replace(u, u < 1e-6, Inf)
  points <- t(space$values - rowMeans(space$values)) / kernel$scale
  products <- 0
  for (j in seq_len(ncol(weights))) {
    gradients <- slopes %*% (points * weights[, j]) -
      points[at, , drop = FALSE] * drop(slopes %*% weights[, j])
    products <- products + crossprod(gradients)
  }
  products
}

# `NULL`, or each input column's share of how the fit in a `metric` varies, the
# largest first: the mean square of the slope along the column, times its
# variance, both as prepared. A factor has the sum of its levels.
column_importance <- function(fit, chart, charted, metric) {
  if (is.null(metric) || fit$space$kind == "table") {
    return(NULL)
  }
  at <- spread(seq_len(fit$n_points), max(2e7 %/% fit$space$n_columns, 100))
  points <- charted$values[, at, drop = FALSE]
  some <- replace(fit, "space", list(select_points(fit$space, at)))
  some$schema$coding <- NULL
  values <- column_values(some, seq_len(fit$space$n_columns))
  values <- scale(values, scale = FALSE)
  values[is.na(values)] <- 0
  variances <- colMeans(values^2)
  # How the chart's coordinates move with each column.
  axes <- diag(nrow(points))
  if (length(chart) > 0) {
    axes <- t(qr.coef(qr(scale(t(points), scale = FALSE)), values))
    axes[is.na(axes)] <- 0
  }
  learned <- fit$prep$learned
  if (!is.null(fit$prep$pcs)) {
    axes <- learned$rotation %*% axes
    variances <- (learned$sd * column_weights(fit$prep))^2
  }
  parts <- pmax(rowSums((axes %*% metric$products) * axes), 0) * variances
  if (isTRUE(sum(parts) > 0 && sum(parts) < Inf)) {
    shares <- rowsum(parts / sum(parts), column_sources(learned, fit$schema))
    names <- user_names(fit$schema)[as.integer(rownames(shares))]
    sort(stats::setNames(c(shares), names), decreasing = TRUE)
  }
}
