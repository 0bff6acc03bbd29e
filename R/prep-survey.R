# What the steps read from the columns of a matrix or `dgCMatrix`. Nothing here
# makes a sparse matrix dense.

#' A summary of the finite values in each column
#'
#' @param run A result of `run_options()`.
#' @return A list of vectors: the column's number `at`, how many values are
#'   `known` and how many are `zeros`, their `low`, `high`, `center` and `sd`,
#'   which is exactly 0 for a constant column, and whether each `is_whole`.
#'   `infinite` counts the values that are.
#' @noRd
survey_columns <- function(x, run) {
  start <- c(0, cumsum(stored_counts(x)))
  found <- call_core(cpp_survey_columns(stored_values(x), start, nrow(x), run))
  fields <- c(
    "known", "zeros", "low", "high", "center", "sd", "is_whole", "infinite"
  )
  columns <- split(found, factor(fields, fields))
  columns$is_whole <- columns$is_whole == 1
  c(list(at = seq_len(ncol(x))), columns)
}

#' The part of a survey that is about the columns `which`
#' @noRd
some_columns <- function(columns, which) lapply(columns, `[`, which)

stored_counts <- function(x) {
  as.double(if (is_sparse(x)) diff(x@p) else rep(nrow(x), ncol(x)))
}

#' Column `j`. Of a sparse matrix, its values come in no order.
#' @noRd
column_of_matrix <- function(x, j) {
  if (!is_sparse(x)) {
    return(unname(x[, j]))
  }
  stored <- x@p[j + 1] - x@p[j]
  c(x@x[x@p[j] + seq_len(stored)], numeric(nrow(x) - stored))
}

finite_column <- function(x, j) {
  values <- column_of_matrix(x, j)
  values[is.finite(values)]
}

#' The different values in order, or `NULL` if there are more than `most`
#' @noRd
few_values <- function(values, most) {
  if (length(unique(utils::head(values, 2 * most))) <= most) {
    values <- unique(values)
    if (length(values) <= most) sort(values)
  }
}

#' The median distance from a prepared point to its `k`-th nearest
#'
#' @param x A matrix.
#' @param k Integer.
#' @param run A result of `run_options()`.
#' @return A number, which is `Inf` if there are too few points.
#' @noRd
neighbor_radius <- function(x, k, run) {
  points <- as_points(rows_by_column(x))
  space <- merge_points(points, "euclidean", list(search = "exact"), run)$space
  if (space$n_points <= k) {
    return(Inf)
  }
  lists <- base_lists(space, spread_points(space$n_points, 500), k, run)
  radius <- stats::median(matrix(lists$length, k)[k, ])
  unscale(radius, -space$log2_scale)
}
