# The points on which trees are grown and clusterings are judged. They are
# distinct and in the fit's own order, which for coordinates does not depend on
# the order of the rows, and they are sampled without random numbers.

most_view_points <- 20000

# The alpha of every step that must be the same whichever alpha is chosen.
neutral_alpha <- 3

#' A fit's distinct points, or a sample of them if they are many
#'
#' @param fit A fit.
#' @param size Number: the most points to keep.
#' @param run A result of `run_options()`.
#' @return A list of `fit`, which has a row for each point that was kept; their
#'   `mass`, the number of rows at each; the first of those `rows`; for each row
#'   of `whole` the `nearest` point; and the points' base `neighbors`.
#' @noRd
clustering_view <- function(fit, size, run) {
  points <- seal_fit(points_as_rows(fit), run)
  kept <- nearest <- seq_len(fit$n_points)
  if (fit$n_points > size) {
    neutral <- with_alpha(points, neutral_alpha, run)
    kept <- covering_sample(neutral, size, run)
    nearest <- cell_of_row(neutral, kept, run)
    # The sample is searched as the whole was, however that was asked for.
    settings <- changed_settings(fit, k = fit$k, search = fit$search)
    points <- sample_fit(with_parts(points, settings = settings), kept, run)
  }
  list(
    whole = fit, fit = points, mass = point_masses(fit)[kept],
    rows = first_rows(fit)[kept], nearest = nearest[fit$point_of_row],
    neighbors = base_neighbors(
      points, min(40L, points$n - 1L), run, seq_len(points$n)
    )
  )
}

#' Rows at `size` distinct points, which leave out no far group
#'
#' Most are an even sample. The rest are the points farthest from those.
#'
#' @param fit A fit with more than `size` points.
#' @noRd
covering_sample <- function(fit, size, run) {
  rows <- first_rows(fit)
  even <- spread(rows, size - min(size %/% 20, 200))
  others <- setdiff(rows, even)
  reach <- nearest_rows(fit, 1L, run, among = even)$distance[others]
  sort(c(even, others[order(-reach)[seq_len(size - length(even))]]))
}

#' For each row, the position of the nearest of sorted `rows`, which is their
#' own for those even where a `dist` has zeros
#' @noRd
cell_of_row <- function(fit, rows, run) {
  replace(unname(nearest_of(fit, rows, run)), rows, seq_along(rows))
}

#' The side of the largest square matrix that may be held, up to `limit`
#' @noRd
affordable_side <- function(limit) {
  floor(min(limit, sqrt(min(max_bytes(), vector_room(8 * limit^2)) / 8)))
}

#' Run `code` on the same random numbers each time, and leave the user's alone
#'
#' A choice that is passed back must give the same clusters.
#' @noRd
with_fixed_seed <- function(code) {
  withr::with_seed(
    1, code,
    .rng_kind = "Mersenne-Twister", .rng_normal_kind = "Inversion",
    .rng_sample_kind = "Rejection"
  )
}
