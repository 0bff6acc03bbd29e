# The default view of groups: the plainest one that shows them apart.

# A map of more points would keep the user waiting for minutes.
most_mapped_points <- 1e5

#' @param plain A matrix: the view that knows nothing of the groups.
#' @param groups A factor with a value for each row.
#' @noRd
view_apart <- function(plain, fit, groups) {
  is_linear <- has_coordinates(fit$space)
  can_map <- fit$n_points >= 30 && fit$n_points <= most_mapped_points
  is_surface <- can_map && is_linear && fit$space$n_columns == 3
  drawn <- function(name, map) {
    kept(fit, name, fit[fit_parts], withr::with_seed(1, suppressMessages(map)))
  }
  # A surface unrolls with its lengths. A map keeps none, so it comes last.
  makers <- list(
    function() plain,
    function() if (is_linear) discriminant_view(fit, groups),
    function() if (is_surface) drawn("unrolled", unrolled_view(fit)),
    function() if (can_map) drawn("map", map_view(fit))
  )
  best <- list(score = -1)
  for (make in makers) {
    xy <- make()
    score <- if (is.null(xy)) -1 else share_apart(xy, groups)
    if (score > best$score + 0.02) best <- list(xy = xy, score = score)
    if (best$score >= 0.9) break
  }
  best$xy
}

# Isomap, as a larger alpha would shrink each group to a line.
unrolled_view <- function(fit) {
  points <- Matrix::t(points_by_column(fit$space))
  at_rows(fermat_mds(points, alpha = 1, k = 8)$points, fit, "Unrolled axis")
}

# Above alpha 2, a map breaks groups into strands.
map_view <- function(fit) {
  fermat_embed(with_alpha(fit, min(fit$alpha, 2), run_options()))$points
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
