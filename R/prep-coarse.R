# The automatic choices for coarse columns: factors, flags, short scales, spikes
# of one value, and rounded measurements.

# Settle `log`, `weights` and `jitter`. `columns` surveys the kept columns.
choose_for_table <- function(data, prep, columns, job) {
  schema <- job$schema
  at <- columns$at[columns$sd > 0]
  is_level <- is_nominal(schema)[at]
  delayedAssign("x", typical_rows(data)[, at, drop = FALSE])
  delayedAssign("profile", profile_columns(x, job$run))
  # The robust scale takes its own logs.
  prep <- settle(prep, log = if (is.logical(prep$scale)) {
    is_long <- tail_ratio(profile) > prep_rule$skewed[2] &
      profile$high > prep_rule$far * profile$middle
    column_keys(at[is_long & !is_level & columns$low[columns$sd > 0] >= 0],
                schema)
  })
  if (length(at) > prep_rule$table_columns) {
    return(prep)
  }
  coarse <- ramp(profile$tie_chance, prep_rule$coarse)
  coarse[is_level | profile$n_values == 2] <- 1
  if (all(coarse == 0, profile$n_values > nrow(x) / 2)) {
    return(prep)
  }
  choose_for_coarse(x, at, profile, coarse, prep, job)
}

# Settle `weights` and `jitter`, from some rows `x` in the input columns `at`.
# `coarse` says how coarse each of those is, from 0 to 1.
choose_for_coarse <- function(x, at, profile, coarse, prep, job) {
  schema <- job$schema
  is_level <- is_nominal(schema)[at]
  # 1. The rows `z` in comparable units, and each column's `source` in `at`.
  x <- fill_gaps(as.matrix(x), learn_donors(x, is_level, job$run), job$run)
  z <- lapply(seq_along(at), function(j) {
    codes <- if (is_level[j]) commonest(tabulate(x[, j]))
    if (is_level[j]) encode_levels(x[, j], codes) else x[, j]
  })
  source <- rep(seq_along(at), vapply(z, NCOL, 1))
  z <- do.call(cbind, z)
  if (!isFALSE(prep$scale)) {
    shapes <- learn_shapes(z, is_level[source], job$run)
    z <- reshape_columns(z, shapes)
  }
  # 2. Weights. Measurements that keep their own units keep their weight too.
  weights <- rep(1, length(at))
  if (!isFALSE(prep$scale) && identical(prep$weights, "auto")) {
    is_flag <- is_level | profile$n_values == 2 & profile$grain == 1
    degree <- coarse * pmax(is_flag, shapes$evening, isTRUE(prep$scale))
    weights <- coarse_weights(z, source, degree, profile$tie_chance, job$run)
    all <- replace(rep(1, schema$n_columns), at, weights)
    if (are_keys(schema$columns)) {
      all <- stats::setNames(all, schema$columns)[all != 1]
    }
    prep["weights"] <- list(if (any(weights != 1)) all)
  }
  # 3. Jitter. A grain longer than the way to a near row lays rows in stripes.
  # Among short scales alone most lengths tie, and rounding would rank them.
  z <- z * rep(weights[source], each = nrow(z))
  grains <- profile_columns(z, job$run)$grain[match(seq_along(at), source)]
  spacing <- point_radius(z, job$run)
  is_rounded <- !is_level & profile$n_values > 2 &
    profile$n_values <= spacing$n_points / 2
  is_striped <- grains > spacing$radius * (1 + 1e-6) |
    all(profile$n_values <= most_codes)
  settle(prep, jitter = column_keys(at[is_rounded & is_striped], schema))
}

# At full weight a coarse column cuts every group into slices, one for each of
# its values. So it keeps only the share that the other columns confirm, by
# predicting it. A change of value stays as long as the step to a near
# neighbour, so that labels can still follow it, but the columns that nothing
# confirms share one such step.
coarse_weights <- function(z, source, coarse, tie_chance, run) {
  if (ncol(z) > prep_rule$table_columns) {
    return(rep(1, length(coarse)))
  }
  n <- point_radius(z, run)$n_points
  z <- z / max(abs(z), .Machine$double.xmin)
  covariance <- stats::cov.wt(z, method = "ML")$cov
  variance <- c(rowsum(diag(covariance), source))
  shares <- vapply(seq_along(coarse), function(j) {
    if (coarse[j] == 0) 1 else confirmed_share(covariance, source, j, coarse, n)
  }, numeric(1))
  # The root mean square gap between two rows that differ in the column.
  jump <- sqrt(2 * variance / (1 - tie_chance))
  bearing <- (1 - coarse * (1 - sqrt(shares)))[source]
  radius <- point_radius(z * rep(bearing, each = nrow(z)), run)$radius
  radius <- radius / sqrt(pmax((shares == 0) * sum(coarse[shares == 0]), 1))
  signif(1 - coarse * (1 - pmin(pmax(sqrt(shares), radius / jump), 1)), 2)
}

# The share of column `j`'s variance that a regression on the others explains
# beyond chance, in `n` points. A coarse column that all but repeats it confirms
# nothing, so such a copy is drowned in noise.
confirmed_share <- function(covariance, source, j, coarse, n) {
  is_own <- source == j
  explained <- function(by, noise = 0) {
    others <- covariance[by, by, drop = FALSE]
    others <- qr(others + diag(diag(others) * noise, sum(by)))
    cross <- covariance[by, is_own, drop = FALSE]
    fitted <- sum(qr.coef(others, cross) * cross, na.rm = TRUE)
    c(share = fitted / sum(diag(covariance)[is_own]), rank = others$rank)
  }
  if (all(is_own) || all(covariance[is_own, is_own] == 0)) {
    return(0)
  }
  copy <- coarse * vapply(seq_along(coarse), function(other) {
    if (coarse[other] > 0) explained(source == other)[[1]]^4 else 0
  }, numeric(1))
  found <- explained(!is_own, (1 / pmax(1 - copy, 1e-4) - 1)[source[!is_own]])
  chance <- (found[[2]] + prep_rule$far * sqrt(2 * found[[2]])) / n
  if (chance < 1) max(0, (found[[1]] - chance) / (1 - chance)) else 0
}

# The `n_points` among the rows of `x`, and the median `radius` from one to its
# third nearest, which is `Inf` if there are too few.
point_radius <- function(x, run) {
  k <- prep_rule$like_rows
  space <- euclidean_space(x, run)$space
  radius <- Inf
  if (space$n_points > k) {
    lists <- base_lists(space, spread_points(space$n_points, 500), k, run)
    radius <- stats::median(matrix(lists$length, k)[k, ])
  }
  list(radius = unscale(radius, -space$log2_scale), n_points = space$n_points)
}
