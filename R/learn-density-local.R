# The local likelihood behind fermat_density(). src/bind_density.cpp fits it.

density_shapes <- c("round", "quadratic")

# What a density is measured on: the `intrinsic_dim`, which is `d` if the user
# gave it, and a `chart`. If the data fills that, the `whitening` matrix frees
# its neighbourhoods of the units, and the `log_constant` brings them back.
learn_surface <- function(fit, d, run) {
  chart <- learn_chart(fit, 30, run)
  values <- charted_space(chart, fit$space, run)$values
  values <- values - rowMeans(values)
  spreads <- sqrt(rowMeans(values^2))
  spreads[spreads <= 1e-12 * max(spreads)] <- Inf
  axes <- eigen(tcrossprod(values / spreads) / fit$n_points, symmetric = TRUE)
  rank <- sum(axes$values > 1e-10)
  if (is.null(d) && length(chart) == 0 && rank <= 15) {
    scales <- diag(1 / spreads, length(spreads))
    space <- charted_space(chart, fit$space, run, scales)
    scaled <- estimate_dimension(with_parts(fit, space = space), 10L, run)
    # The estimate falls short by more, the higher it is.
    if (scaled >= min(rank - 0.5, 0.85 * rank)) d <- as.double(rank)
  }
  d <- d %||% max(1, round(estimate_dimension(fit, 10L, run)))
  surface <- list(intrinsic_dim = d, chart = chart)
  if (d == rank) {
    vectors <- axes$vectors[, seq_len(d), drop = FALSE]
    span <- vectors * replace(spreads, spreads == Inf, 0)
    surface$whitening <- t(vectors / spreads) / sqrt(axes$values[seq_len(d)])
    # A unit of whitened volume, in the data's own.
    surface$log_constant <- -sum(log(abs(diag(qr.R(qr(span, tol = 0)))))) -
      sum(log(axes$values[seq_len(d)])) / 2
  }
  surface
}

# Completes a `model` of `learn_surface()` with the likeliest shape and number
# of neighbours, and each row's `density`. Local fits do not integrate to 1, so
# each is divided by its integral.
learn_density <- function(model, fit, n_neighbors, run) {
  n <- fit$n_points
  surface <- density_surface(model, fit, NULL, run)
  # 1. Leave out each of some points, at every number of neighbours.
  counts <- n_neighbors %||%
    as.integer(c(unique(pmin(20 * 2^(0:9), longest_list(n), n - 1)), n))
  at <- spread(surface$sample, 1000)
  mass <- surface$mass[at]
  integral <- log_integral(surface, at, run)
  scores <- vapply(local_fits(surface, at, counts, run), function(logs) {
    colSums(mass * logs[, 3:4]) / sum(mass) - apply(logs[, 1:2], 2, integral)
  }, numeric(2))
  if (all(is.na(scores))) abort_crowded()
  choices <- data.frame(
    n_neighbors = rep(counts, each = 2), shape = density_shapes,
    log_likelihood = c(scores)
  )
  model <- c(as.list(choices[which.max(scores), 1:2]), model)
  # 2. Fit the best at every point.
  logs <- local_logs(model, surface, run)
  # 3. Divide by its integral, as far as that differs from 1 beyond chance.
  at <- spread(surface$sample, 20000)
  excess <- log_integral(surface, at, run)(logs[at])
  excess <- excess * max(1 - 1.5 / length(at) / excess^2, 0)
  # What a line loses past its two ends is not missing from its middle.
  if (surface$d == 1 && !is.null(model$whitening)) excess <- max(excess, 0)
  model$log_constant <- (model$log_constant %||% 0) - excess -
    surface$d * fit$space$log2_scale * log(2)
  density <- density_from_log(logs + model$log_constant)[fit$point_of_row]
  c(list(density = label_rows(density, fit$labels), choices = choices), model)
}

# A function from the log of a density at the points `at` to that of its
# integral. Each point stands for its share of a small ball, which must hold
# fewer points in more dimensions to stay small.
log_integral <- function(surface, at, run) {
  d <- surface$d
  lengths <- base_lists(surface$space, at, 24L, run)$length
  lengths <- matrix(lengths, length(at), byrow = TRUE)
  radii <- lengths[, min(ceiling(5 / d), ncol(lengths))]
  inside <- rowSums(lengths < radii * (1 - 1e-9))
  on <- rowSums(lengths <= radii * (1 + 1e-9)) - inside
  # Ties mark a grid, where a ball holds its centre and half of its surface.
  held <- (1 + inside + (on > 1) * on / 2) * length(at) / surface$space$n_points
  log_volumes <- d * log(radii * sqrt(pi)) - lgamma(d / 2 + 1) - log(held)
  function(logs) {
    terms <- logs + log_volumes
    max(terms) + log(sum(exp(terms - max(terms))))
  }
}

# The work is the number of points times the length of their lists.
longest_list <- function(n) max(5e7 %/% n, 128)

# The density at new `points`.
local_density <- function(object, points, run) {
  if (points$n_points == 0) {
    return(numeric())
  }
  surface <- density_surface(object, object$fit, points, run)
  density_from_log(local_logs(object, surface, run) + object$log_constant)
}

# Its log, up to a constant, at a surface's new points or else at its own.
local_logs <- function(model, surface, run) {
  n <- (surface$space$new_points %||% surface$space)$n_points
  shape <- match(model$shape, density_shapes)
  logs <- by_row_blocks(n, function(at) {
    fits <- local_fits(surface, at, model$n_neighbors, without_progress(run))
    fits[[1]][, shape]
  }, c, size = ceiling(2e6 / min(model$n_neighbors, 1e4)))
  if (anyNA(logs)) abort_crowded()
  logs
}

# The `space` that is searched and the `chart` that is fitted, with the new
# `points`; the `fit` if paths rank the neighbours; each point's `mass`; the
# dimension `d`; and the `sample` in an order to spread over.
density_surface <- function(model, fit, points, run) {
  space <- with_new_points(fit$space, points)
  chart <- charted_space(model$chart, space, run, model$whitening)
  is_flat <- !is.null(model$whitening)
  d <- model$intrinsic_dim
  list(
    space = if (is_flat) chart else replace(space, "index", NULL),
    chart = if (d %in% seq_len(chart$n_columns)) chart,
    fit = if (!is_flat && !is_direct(fit)) points_as_rows(fit),
    mass = as.double(point_masses(fit)), d = d,
    sample = points_in_order(fit, run)
  )
}

# A result of `cpp_local_density()` for each of `counts`, `at` some of the
# surface's new points, or else of its own.
local_fits <- function(surface, at, counts, run) {
  space <- surface$space
  n <- space$n_points
  d <- surface$d
  take <- function(space) select_points(space$new_points %||% space, at)
  points <- take(space)
  if (points$kind == "table") points <- as_points(lengths_to(space, at, run))
  space$new_points <- NULL
  # A row is its own nearest neighbour, as a new point that equals it would be.
  longest <- max(counts[counts < n], 0L) + 1L
  lists <- if (is.null(surface$fit)) {
    matrix(base_lists(space, points, longest, run)$to, longest)
  } else {
    t(nearest_from_ends(
      surface$fit, longest, seq_len(n), list(n = length(at), points = points),
      distance_units(surface$fit, root = TRUE), run
    )$index)
  }
  charts <- list(diag(0), diag(0))
  if (!is.null(surface$chart)) {
    charts <- list(surface$chart$values, take(surface$chart)$values)
  }
  lapply(counts, function(count) {
    if (count < n) {
      listed <- lists[seq_len(count + 1), , drop = FALSE]
      # Evenly spread neighbours hold all but a trace of this kernel's weight.
      width <- sqrt((d + 2) / d / stats::qchisq(0.9995, d))
      rows <- sum(surface$mass)
    } else {
      # A kernel as wide as the data needs no search, nor every point.
      listed <- cbind(spread(surface$sample, max(longest_list(n), 500)))
      width <- 0.7
      rows <- sum(surface$mass[listed])
    }
    call_core(cpp_local_density(
      with_new_points(space, points), listed, count < n, surface$mass,
      charts[[1]], charts[[2]], d, width, run
    )) - log(rows)
  })
}

# Only a `dist` can put distinct points at distance 0.
abort_crowded <- function() {
  abort_fermat("input", c(
    "A point of {.arg x} is at distance 0 from all its neighbours, although
     they are not equal to it, so its density would be infinite.",
    i = "Use a larger {.arg n_neighbors}, or merge those points."
  ))
}

density_from_log <- function(log_density) {
  density <- exp(log_density)
  if (!all(is.finite(density) & density > 0)) {
    abort_fermat("range", c(
      "The density per unit of volume does not fit in a double.",
      i = "Rescale {.arg x}, or give a smaller {.arg intrinsic_dim}."
    ))
  }
  density
}
