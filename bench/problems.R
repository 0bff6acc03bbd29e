# A generator of labelled clustering problems. make_problem(seed) draws a family
# of shapes and then, each at random, the things that trouble a clustering:
# unequal sizes and densities, narrow gaps, bridges, outliers, ties and columns
# of noise. Label 0 marks the rows that belong to no cluster.

log_uniform <- function(n, low, high) exp(stats::runif(n, log(low), log(high)))
pick <- function(values) values[sample.int(length(values), 1)]
normal_points <- function(n, d = 2) matrix(stats::rnorm(n * d), n)
on_circle <- function(angle) cbind(cos(angle), sin(angle))
rotated <- function(x) x %*% qr.Q(qr(normal_points(ncol(x), ncol(x))))

# Positions from 0 to 1: at random, or nearly even as in drawn figures.
positions <- function(n, even) {
  if (even) (seq_len(n) - stats::runif(n)) / n else stats::runif(n)
}

# Gaussians, each `gap` standard deviations from the nearest earlier one.
make_blobs <- function(sizes, d = pick(c(2, 2, 2, 3, 5, 8))) {
  spread <- log_uniform(length(sizes), 1, pick(c(1, 1, 2, 4)))
  stretch <- pick(c(1, 1, 2, 3))
  gap <- stats::runif(1, 3.5, 8)
  centers <- matrix(0, length(sizes), d)
  for (j in seq_along(sizes)[-1]) {
    earlier <- seq_len(j - 1)
    least <- (spread[earlier] + spread[j]) / 2 * gap * stats::runif(1, 1, 1.5)
    centers[j, ] <- centers[pick(earlier), ]
    step <- stats::rnorm(d, sd = 0.1)
    while (any(colSums((t(centers) - centers[j, ])^2)[earlier] < least^2)) {
      centers[j, ] <- centers[j, ] + step
    }
  }
  lapply(seq_along(sizes), function(j) {
    axes <- spread[j] * log_uniform(d, 1 / stretch, 1) * stretch^0.25
    t(t(rotated(t(t(normal_points(sizes[j], d)) * axes))) + centers[j, ])
  })
}

# One evenly filled figure, at about one point a unit of area.
make_figure <- function(n) {
  u <- stats::runif(n)
  v <- stats::runif(n)
  rotated(sqrt(n) * switch(pick(1:5),
    sqrt(u / pi) * on_circle(2 * pi * v),
    cbind(u - 0.5, v - 0.5),
    cbind(3 * (u - 0.5), (v - 0.5) / 3),
    (0.7 + 0.35 * u) * on_circle(1.1 * pi * v),
    cbind(2.5 * (u - 0.5), 0.4 * v + 0.35 * sin(8 * u))
  ))
}

# Figures, each pushed outwards until it is `gap` from all earlier ones.
make_figures <- function(sizes) {
  gap <- stats::runif(1, 1.5, 5)
  spread <- log_uniform(length(sizes), 1, pick(c(1, 1, 3)))
  placed <- list()
  for (j in seq_along(sizes)) {
    x <- make_figure(sizes[j]) * spread[j]
    step <- on_circle(stats::runif(1, 0, 2 * pi))[rep(1, sizes[j]), ]
    others <- do.call(rbind, placed)
    while (j > 1) {
      nearest <- min(RANN::nn2(others, x, k = 1)$nn.dists)
      if (nearest >= gap * spread[j]) break
      x <- x + step * max(0.5, gap * spread[j] - nearest)
    }
    placed[[j]] <- x
  }
  placed
}

# `curve(u, j)` traces the j-th cluster, about 1 from the next.
make_curves <- function(sizes, curve) {
  noise <- log_uniform(1, 0.02, 0.16)
  even <- min(sizes) < 200 || stats::runif(1) < 0.4
  lapply(seq_along(sizes), function(j) {
    curve(positions(sizes[j], even), j) + noise * normal_points(sizes[j])
  })
}

make_rings <- function(sizes) {
  inner <- pick(c(0, 1))
  make_curves(sort(sizes), function(u, j) {
    (j - 1 + inner) * on_circle(2 * pi * u)
  })
}

make_spirals <- function(sizes) {
  n_arms <- length(sizes)
  turns <- stats::runif(1, 1.5, 3) / n_arms
  make_curves(sizes, function(u, j) {
    (1 + n_arms * turns * u) * on_circle(2 * pi * (turns * u + j / n_arms))
  })
}

make_waves <- function(sizes) {
  width <- stats::runif(1, 4, 14)
  height <- pick(c(0, 0.5, 1))
  make_curves(sizes, function(u, j) {
    cbind(width * u, 1.2 * j + height * sin(width * u))
  })
}

make_moons <- function(sizes) {
  make_curves(sizes, function(u, j) {
    cbind(2 * cos(pi * u) + 2.2 * j, (-1)^j * (2 * sin(pi * u) - 0.5))
  })
}

# Each family, with the numbers of clusters that it comes in.
families <- list(
  blobs = list(make_blobs, 2:6), many_blobs = list(make_blobs, 7:30),
  figures = list(make_figures, 2:9), rings = list(make_rings, 2:4),
  blobs = list(make_blobs, 2:8), spirals = list(make_spirals, 2:3),
  figures = list(make_figures, 2:6), waves = list(make_waves, 2:5),
  moons = list(make_moons, 2:4)
)

add_rows <- function(problem, x, label = 0) {
  list(x = rbind(problem$x, x), y = c(problem$y, rep(label, nrow(x))))
}

extent <- function(x) max(apply(x, 2, function(column) diff(range(column))))

troubles <- list(
  bridge = function(problem) {
    ends <- problem$x[c(pick(which(problem$y == 1)),
                        pick(which(problem$y == 2))), ]
    u <- positions(ceiling(length(problem$y) / 50), even = TRUE)
    add_rows(problem, cbind(u, 1 - u) %*% ends)
  },
  background = function(problem) {
    n <- ceiling(length(problem$y) * stats::runif(1, 0.02, 0.12))
    add_rows(problem, apply(problem$x, 2, function(column) {
      stats::runif(n, min(column), max(column))
    }))
  },
  outliers = function(problem) {
    away <- normal_points(pick(1:6), ncol(problem$x)) * extent(problem$x)
    add_rows(problem, t(t(away) + colMeans(problem$x)))
  },
  far_group = function(problem) {
    size <- extent(problem$x)
    x <- normal_points(pick(8:20), ncol(problem$x)) * size / 60
    corner <- apply(problem$x, 2, max) + size / 4
    add_rows(problem, t(t(x) + corner), max(problem$y) + 1)
  },
  ties = function(problem) {
    step <- stats::median(RANN::nn2(problem$x, k = 5)$nn.dists[, 5])
    list(x = round(problem$x / step) * step, y = problem$y)
  },
  noise_columns = function(problem) {
    step <- stats::median(RANN::nn2(problem$x, k = 5)$nn.dists[, 5])
    noise <- normal_points(length(problem$y), pick(1:6)) * step / 2
    list(x = cbind(problem$x, noise), y = problem$y)
  }
)

# list(x, y, family, troubles), the same for the same seed.
make_problem <- function(seed) {
  withr::local_seed(seed)
  family <- (seed - 1) %% length(families) + 1
  n_clusters <- pick(families[[family]][[2]])
  shares <- log_uniform(n_clusters, 1, pick(c(1, 1, 3, 10)))
  n <- max(log_uniform(1, 200, 1500), 40 * n_clusters)
  least <- if (identical(families[[family]][[1]], make_blobs)) 15 else 80
  parts <- families[[family]][[1]](pmax(round(n * shares / sum(shares)), least))
  problem <- list(
    x = do.call(rbind, parts), y = rep(seq_along(parts), vapply(parts, nrow, 1))
  )
  drawn <- names(troubles)[stats::runif(length(troubles)) < 0.15]
  for (name in drawn) problem <- troubles[[name]](problem)
  c(problem, list(family = names(families)[family], troubles = drawn))
}

# One cloud with no clusters in it, and its `kind`.
make_cloud <- function(seed) {
  withr::local_seed(seed)
  n <- round(log_uniform(1, 50, 2000))
  d <- pick(c(1, 2, 2, 3, 5, 10, 20, 50))
  z <- normal_points(n, d)
  mixing <- normal_points(d, d) / sqrt(d)
  kinds <- alist(
    Gaussian = z, uniform = stats::pnorm(z), `log-normal` = exp(z),
    exponential = -log(stats::pnorm(z)),
    rounded = round(z * stats::runif(1, 1, 4)), correlated = z %*% mixing,
    `correlated log-normal` = exp(z %*% mixing),
    `rotated uniform` = rotated(stats::pnorm(z)),
    `Student's t` = z / sqrt(stats::rchisq(n, 3) / 3),
    Cauchy = stats::qcauchy(stats::pnorm(z)),
    ratings = pmin(pmax(round(3 + 0.8 * (z + stats::rnorm(n))), 1), 5),
    heaped = ifelse(stats::runif(z) < 0.5, 5 * round(2.4 * z), round(12 * z))
  )
  kind <- seed %% length(kinds) + 1
  axes <- log_uniform(d, 1, pick(c(1, 1, 4)))
  x <- t(t(matrix(eval(kinds[[kind]]), n)) * axes)
  list(x = x, y = rep(1, n), kind = names(kinds)[kind])
}
