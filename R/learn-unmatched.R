# The evidence of novelty in a new batch: rows that find few mutual neighbours
# in the sample.

#' The excess of each new row, as in learn-novelty.R
#'
#' Novelty is one half where pairs are a fifth as dense as in the whole batch.
#'
#' @param fit A fit.
#' @param newdata The user's new rows.
#' @param run A result of `run_options()`.
#' @return `NULL` if they came without `batch`.
#' @noRd
unmatched_of_new <- function(fit, newdata, run) {
  batch <- attr(newdata, "fermat_batch")
  if (is.null(batch)) {
    return(NULL)
  }
  new <- as_new_points(fit, newdata, run)
  values <- function(points) as.matrix(points_by_column(points))
  sample <- values(some_points(fit$space, 2 * most_anchors))
  density <- rep(Inf, new$n)
  batch <- as_batch(batch, new$n, new$labels, "newdata")
  for (rows in split(seq_len(new$n), batch)) {
    points <- select_points(new$points, rows)
    distinct <- call_core(cpp_distinct(points, run))$first_row
    anchors <- values(select_points(points, spread(distinct, most_anchors)))
    if (ncol(anchors) < n_averaged) next
    count <- tabulate(mutual_pairs(anchors, sample, run)$from, ncol(anchors))
    around <- function(x, at) {
      column_means(x, nearest_columns(anchors, at, n_averaged, run), run)
    }
    density[rows] <- around(around(rbind(count), anchors), values(points)) /
      mean(count)
  }
  4 - log(pmax(5 * density, 1e-6))
}
