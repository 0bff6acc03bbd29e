# A set of points, as C++ reads it, is a list of `n_points`, `n_columns` and, by
# its `kind`:
#   "dense"   `values`, a matrix with a column for each point;
#   "sparse"  `start`, `column` and `values`, compressed rows counted from 0;
#   "bits"    `values`, a raw matrix with whole 64-bit words for each point;
#   "table"   `values`, a `dist` of `size` rows, and `rows`, the points' rows.
# `by_column` is a matrix or `dgCMatrix` with a column for each point.

as_points <- function(by_column) {
  shape <- list(n_points = ncol(by_column), n_columns = nrow(by_column))
  if (!is_sparse(by_column)) {
    return(c(shape, list(kind = "dense", values = by_column)))
  }
  by_column <- sparse_input(by_column)
  c(shape, list(
    kind = "sparse", start = by_column@p, column = by_column@i,
    values = by_column@x
  ))
}

# The rows of a `dist`.
table_points <- function(x) {
  n <- as.integer(attr(x, "Size"))
  list(
    n_points = n, n_columns = 0L, kind = "table", values = x, size = n,
    rows = seq_len(n)
  )
}

points_by_column <- function(points) {
  if (points$kind != "sparse") {
    return(points$values)
  }
  shape <- c(points$n_columns, points$n_points)
  new_sparse(points$column, points$start, points$values, shape)
}

# The transpose, without names.
rows_by_column <- function(x) {
  by_column <- if (is_sparse(x)) Matrix::t(x) else t(x)
  dimnames(by_column) <- if (is_sparse(x)) list(NULL, NULL)
  by_column
}

# It also serves a space, whose other fields it keeps.
select_points <- function(points, which) {
  if (points$kind %in% c("dense", "bits")) {
    points$values <- points$values[, which, drop = FALSE]
  } else if (points$kind == "table") {
    points$rows <- points$rows[which]
  } else {
    sizes <- diff(points$start)[which]
    entries <- sequence(sizes, from = points$start[which] + 1L)
    points$start <- c(0L, cumsum(sizes))
    points$column <- points$column[entries]
    points$values <- points$values[entries]
  }
  points$n_points <- length(which)
  points
}

# At most `size` points, spread over the order of a space.
some_points <- function(space, size) {
  select_points(space, spread(seq_len(space$n_points), size))
}

# The points of `first`, then those of `second`, which are of the same kind.
bind_points <- function(first, second) {
  both <- as_points(cbind(points_by_column(first), points_by_column(second)))
  # Bits are bound as a dense matrix of their bytes.
  shape <- c("n_columns", "kind")
  if (first$kind == "bits") replace(both, shape, first[shape]) else both
}

# Divide by 2 to a power that may itself be out of range.
unscale <- function(values, log2_scale) {
  if (log2_scale == 0) {
    return(values)
  }
  half <- log2_scale %/% 2
  values / 2^half / 2^(log2_scale - half)
}

rescale_points <- function(points, log2_scale) {
  if (log2_scale != 0) points$values <- unscale(points$values, log2_scale)
  points
}
