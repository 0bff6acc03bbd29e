# Kernel ridge regression of a response's columns, and the metric that its
# gradients teach (Radhakrishnan, Beaglehole, Pandit and Belkin, 2024).
#
# A kernel fit is a `shape`, a `ridge`, a `scale` of `reach` usual lengths, the
# `mean` of the labels, and the `sums` that src/bind_kernel.cpp solved: the
# first over all the data, and one more around each of any `landmarks`. `sites`
# are `label_sites()`.

# The most sites in one system, whose time grows with their cube.
most_kernel_sites <- 1000

#' A kernel fit of some sites, spread over all
#'
#' @param like `NULL` to choose the shape and ridge by marginal likelihood, or a
#'   kernel fit to take them from.
#' @noRd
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
  if (!is.null(like)) {
    kernel <- solve(like$shape, like$ridge, like$reach)
    if (!is.na(kernel$deviance)) {
      return(kernel)
    }
  }
  # Not every metric gives a positive definite matrix, but this ridge does.
  best <- solve("rough", 2 * length(all) * max(sites$sizes))
  best <- lowest_deviance(best, \(ridge) solve("rough", ridge), 6^(1:-5))
  best <- lowest_deviance(best, \(ridge) solve("smooth", ridge), 6^(0:-12))
  if (best$shape == "rough") {
    return(best)
  }
  # A long reach is nearly a spline, which carries a trend past the labels.
  ridges <- best$ridge / 6^(2:5)
  lowest_deviance(best, \(ridge) solve("smooth", ridge, 30), ridges)
}

# `best`, or a clearly likelier fit. The ridges are tried until they get worse.
lowest_deviance <- function(best, solve, ridges) {
  least <- Inf
  for (ridge in ridges) {
    kernel <- solve(ridge)
    if (!isTRUE(kernel$deviance < least + 2)) break
    least <- min(least, kernel$deviance)
    if (kernel$deviance < best$deviance - 0.5) best <- kernel
  }
  best
}

#' @param members A list of the sites in each system.
#' @noRd
solve_kernel <- function(kernel, space, sites, members, run) {
  call_core(cpp_kernel_solve(space, kernel, lapply(members, function(at) {
    list(
      points = sites$nodes[at], values = sites$means[at, , drop = FALSE],
      ridge = kernel$ridge / sites$sizes[at]
    )
  }), run))
}

# The same with every site: what it left of them is fitted around landmarks.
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

# A matrix with a row for each of a space's vertices `at`.
kernel_values <- function(kernel, space, at, run) {
  sum_at <- function(i, at) {
    call_core(cpp_kernel_sum(space, kernel, kernel$sums[[i]], at, run))
  }
  values <- sum_at(1, at) + rep(kernel$mean, each = length(at))
  if (is.null(kernel$landmarks)) {
    return(values)
  }
  nearest <- call_core(
    cpp_nearest_landmarks(space, kernel$landmarks, at, 3L, run)
  )
  # A landmark's share falls to 0 as it drops to third place.
  shares <- nearest$distance[, 3] - nearest$distance[, 1:2, drop = FALSE]
  shares[shares[, 1] == 0, ] <- 1
  shares <- shares / rowSums(shares)
  for (cells in split(seq_along(shares), c(nearest$index[, 1:2]))) {
    rows <- (cells - 1) %% length(at) + 1
    values[rows, ] <- values[rows, ] +
      shares[cells] * sum_at(1 + nearest$index[cells[1]], at[rows])
  }
  values
}

#' A metric in which the labels change about as fast in every direction
#'
#' Each round fits the kernel, and stretches the chart by the mean outer product
#' of the fit's gradients, to the power 1/4. Independent columns, unlike those
#' of a spectrum, tend to matter one by one: their mixed products are shrunk,
#' and the power rises to 1/2.
#'
#' @param chart A result of `charted_space()`.
#' @param like `NULL`, or an earlier result whose shapes and ridges to take.
#' @return A list: the `map` for `charted_space()`, the kernel fit of each of
#'   the `rounds`, and the last `products`, in the chart's coordinates.
#' @noRd
fit_metric <- function(chart, sites, run, like = NULL) {
  sites <- some_sites(sites, spread(seq_along(sites$nodes), most_kernel_sites))
  chart <- select_points(chart, sites$nodes)
  sites$nodes <- seq_along(sites$nodes)
  map <- diag(chart$n_columns)
  apart <- independence(chart$values)
  trust <- map + (1 - map) * (1 - 0.75 * apart)
  power <- (1 + apart) / 4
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

# One over the mean sum of a coordinate's squared correlations, up to 1.
independence <- function(values) {
  values <- values - rowMeans(values)
  norms <- sqrt(rowSums(values^2))
  values <- values[norms > 0, , drop = FALSE] / norms[norms > 0]
  nrow(values) / max(sum(tcrossprod(values)^2), 1)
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
    products <- products + crossprod(
      slopes %*% (points * weights[, j]) -
        points[at, , drop = FALSE] * drop(slopes %*% weights[, j])
    )
  }
  products
}

is_intact_kernel_fit <- function(kernel, n_points, width) {
  landmarks <- kernel$landmarks
  is_intact_kernel(kernel) && has_finite_rows(kernel$mean, width) &&
    length(kernel$sums) == 1 + length(landmarks) &&
    all(vapply(kernel$sums, is_intact_sum, logical(1), n_points, width)) &&
    (is.null(landmarks) ||
       length(landmarks) >= 3 && are_indices(landmarks, n_points))
}
