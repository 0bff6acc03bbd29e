# Views: where to draw the rows of a fit.
#
# A view is a matrix with a row for each row and two named columns. Its flag
# `is_free` lets the axes differ in unit. Its `ticks` has, for each axis, `NULL`
# or places named by their labels.

# The user's `map` or `columns`, or else the default view, which shows the
# factor `apart` apart. `data` is `NULL`, or the rows from `read_sample()`.
row_coordinates <- function(fit, columns = NULL, map = NULL, data = NULL,
                            apart = NULL) {
  if (!is.null(columns)) {
    if (!is.null(map)) {
      abort_fermat("argument", "Give {.arg columns} or {.arg map}, not both.")
    }
    column_view(fit, as_columns(columns, fit), data)
  } else if (!is.null(map)) {
    map_view(fit, map)
  } else if (!has_coordinates(fit$space)) {
    view_apart(scaling_view(fit), fit, apart)
  } else if (fit$space$n_columns > 2) {
    view_apart(principal_view(fit), fit, apart)
  } else {
    flat_view(fit, data)
  }
}

map_view <- function(fit, map) {
  is_result <- inherits(map, c("fermat_embed", "fermat_mds")) && is.list(map)
  points <- if (is_result) map$points else map
  if (!is.matrix(points) || ncol(points) == 0 ||
        !has_finite_rows(points, nrow(points))) {
    expected <- "a result of `fermat_embed()` or a finite matrix"
    abort_argument(map, expected, "map")
  }
  names <- colnames(points) %||% paste("Axis", seq_len(ncol(points)))
  xy <- cbind(in_order_of_rows(points, fit, "map"), 0)[, 1:2, drop = FALSE]
  `colnames<-`(xy, c(names, "")[1:2])
}

# The view of `xy`, which has up to two columns and a row for each point.
at_rows <- function(xy, fit, axis_name, log2_scale = fit$space$log2_scale) {
  xy <- cbind(unscale(xy, -log2_scale), 0, 0)
  `colnames<-`(xy[fit$point_of_row, 1:2, drop = FALSE], paste(axis_name, 1:2))
}

principal_view <- function(fit) {
  points <- points_by_column(fit$space)
  if (!is_sparse(points)) points <- points - rowMeans(points)
  is_small <- !is_sparse(points) && min(dim(points)) <= 16
  axes <- svd(if (is_small) points else leading_span(points), nu = 2, nv = 0)$u
  at_rows(project(points, fix_signs(axes)), fit, "Principal component")
}

# The centred coordinates of `points` along `axes`. Each is a column.
project <- function(points, axes) {
  scale(t(as.matrix(t(axes) %*% points)), scale = FALSE)
}

# Eight columns that span the leading principal axes, by subspace iteration,
# which keeps sparse points sparse. `RSpectra::svds()` fails when variances tie,
# and gives wrong axes for data of a tiny scale or of rank 1.
leading_span <- function(points) {
  span <- function(scores) {
    as.matrix(points %*% scale(svd(scores, nv = 0)$u, scale = FALSE))
  }
  axes <- span(sin(outer(seq_len(ncol(points))^2, sqrt(1:8))))
  for (round in 1:20) axes <- span(project(points, axes))
  axes
}

# Classical scaling of up to 200 points; the others are placed by them.
scaling_view <- function(fit) {
  pivots <- spread_points(fit$space$n_points, 200)
  lengths <- lengths_to(fit$space, pivots)
  unit <- max(lengths, .Machine$double.xmin)
  products <- -(lengths / unit)^2 / 2
  products <- sweep(products, 2, colMeans(products[pivots, , drop = FALSE]))
  products <- products - rowMeans(products)
  axes <- eigen(products[pivots, , drop = FALSE], symmetric = TRUE)
  kept <- utils::head(which(axes$values > 1e-12), 2)
  scaled <- t(t(axes$vectors[, kept, drop = FALSE]) / sqrt(axes$values[kept]))
  at_rows(unit * products %*% scaled, fit, "Coordinate")
}

# The plainest view that shows the `groups` apart, starting from `plain`.
view_apart <- function(plain, fit, groups) {
  if (length(unique(groups[!is.na(groups)])) < 2 || fit$n_points < 3) {
    return(plain)
  }
  best <- list(score = -1)
  # A surface unrolls with its lengths. A map keeps none, so it comes last.
  for (kind in c("plain", "discriminant", "unrolled", "map")) {
    xy <- if (kind == "plain") plain else other_view(kind, fit, groups)
    score <- if (is.null(xy)) -1 else share_apart(xy, groups)
    if (score > best$score + 0.02) best <- list(xy = xy, score = score)
    if (best$score >= 0.9) break
  }
  best$xy
}

# A view of this `kind`, or `NULL` if the fit allows none.
other_view <- function(kind, fit, groups) {
  is_linear <- has_coordinates(fit$space)
  # A map of more points would keep the user waiting for minutes.
  can_map <- fit$n_points >= 30 && fit$n_points <= 1e5
  cached <- function(xy) {
    kept(fit, kind, fit[fit_parts], withr::with_seed(1, suppressMessages(xy)))
  }
  switch(kind,
    discriminant = if (is_linear) discriminant_view(fit, groups),
    unrolled = if (can_map && is_linear && fit$space$n_columns == 3) {
      # Isomap, as a larger alpha would shrink each group to a line.
      points <- Matrix::t(points_by_column(fit$space))
      xy <- cached(fermat_mds(points, alpha = 1, k = 8)$points)
      at_rows(xy, fit, "Unrolled axis")
    },
    map = if (can_map) {
      # Above alpha 2, a map breaks groups into strands.
      alpha <- min(fit$alpha, 2)
      cached(fermat_embed(with_alpha(fit, alpha, run_options()))$points)
    }
  )
}

# The rows on the first two axes of Fisher's discriminant analysis.
# Two groups give one axis. The other is the widest across it.
discriminant_view <- function(fit, groups) {
  points <- points_by_column(fit$space)
  if (nrow(points) > prep_rule$components) {
    points <- t(project(points, svd(leading_span(points), nv = 0)$u))
  }
  parts <- svd(scale(t(as.matrix(points)), scale = FALSE), nv = 0)
  white <- parts$u[, parts$d > 1e-8 * parts$d[1], drop = FALSE]
  known <- which(!is.na(groups))
  group <- as.integer(factor(groups[known]))
  sums <- rowsum(white[fit$point_of_row[known], , drop = FALSE], group)
  axes <- svd(sums / sqrt(tabulate(group)), nu = 0)$v
  axes <- axes[, seq_len(min(2, max(group) - 1, ncol(axes))), drop = FALSE]
  if (ncol(axes) == 1) {
    across <- (diag(nrow(axes)) - tcrossprod(axes)) * parts$d[seq_along(axes)]
    axes <- cbind(axes, svd(across, nu = 0, nv = 1)$v)
  }
  xy <- white %*% fix_signs(axes) * sqrt(nrow(white))
  at_rows(xy, fit, "Discriminant", log2_scale = 0)
}

# How often a row is drawn nearest to one of its own group, by the mean over
# the groups, on about 1,000 rows.
share_apart <- function(xy, groups) {
  members <- split(seq_along(groups), groups, drop = TRUE)
  size <- max(1000 %/% length(members), 5)
  rows <- unlist(lapply(spread(members, 200), spread, size))
  span <- max(diff(apply(xy, 2, range)), .Machine$double.xmin)
  # The eye cannot part rows that are within a symbol's width.
  blur <- outer(seq_along(rows), sqrt(2:3)) %% 1 / 50
  gaps <- as.matrix(stats::dist(xy[rows, , drop = FALSE] / span + blur))
  diag(gaps) <- Inf
  group <- as.integer(groups[rows])
  mean(tapply(group[max.col(-gaps, "first")] == group, group, mean))
}
