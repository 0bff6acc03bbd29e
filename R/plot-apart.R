# The default view of groups: the plainest one that shows them apart.

# A map of more points would keep the user waiting for minutes.
most_mapped_points <- 1e5

#' @param plain A matrix: the view that knows nothing of the groups.
#' @param fit A fit.
#' @param groups A factor with a value for each row.
#' @param data `NULL`, or the rows as `read_sample()` gives them.
#' @noRd
view_apart <- function(plain, fit, groups, data) {
  views <- list(plain)
  if (has_coordinates(fit$space)) {
    xy <- discriminant_coordinates(fit, groups)
    views <- c(
      views, pair_views(fit, data),
      list(at_rows(xy, fit, "Discriminant", log2_scale = 0))
    )
  }
  scores <- vapply(views, share_apart, numeric(1), groups)
  can_map <- fit$n_points >= 30 && fit$n_points <= most_mapped_points
  # A map keeps neighbours but no lengths, so it comes last.
  if (max(scores) < 0.9 && can_map) {
    map <- kept(fit, "map", fit[fit_parts], withr::with_seed(
      1, suppressMessages(fermat_embed(fit))$points
    ))
    views <- c(views, list(map))
    scores <- c(scores, share_apart(map, groups))
  }
  views[[which(scores >= max(scores) - 0.02)[1]]]
}

#' Each pair of up to four columns of numbers. A curved shape may show in a pair
#' and in no plane that means and variances can find.
#' @noRd
pair_views <- function(fit, data) {
  at <- column_sources(fit$prep$learned, fit$schema)
  at <- at[!is_nominal(fit$schema)[at]]
  if (length(at) %in% 2:4 && !is_angular(fit$settings)) {
    views <- lapply(utils::combn(at, 2, simplify = FALSE), flat_view, fit, data)
    Filter(Negate(anyNA), views)
  }
}

#' The points on the first two axes of Fisher's discriminant analysis
#'
#' Two groups give one axis. The other is the widest across it.
#' @noRd
discriminant_coordinates <- function(fit, groups) {
  points <- points_by_column(fit$space)
  if (nrow(points) > most_table_columns) {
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
  white %*% fix_signs(axes) * sqrt(nrow(white))
}

#' How often a row is drawn nearest to one of its own group, by the mean over
#' the groups, on about 1,000 rows
#' @noRd
share_apart <- function(xy, groups) {
  members <- split(seq_along(groups), groups, drop = TRUE)
  size <- max(1000 %/% length(members), 5)
  rows <- unlist(lapply(spread(members, 200), spread, size))
  xy <- xy[rows, , drop = FALSE]
  gaps <- as.matrix(stats::dist(xy / max(abs(xy), .Machine$double.xmin)))
  diag(gaps) <- Inf
  group <- as.integer(groups[rows])
  mean(tapply(group[max.col(-gaps, "first")] == group, group, mean))
}
