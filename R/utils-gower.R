# The codes that space/gower_space.h reads, and the pairs that have no length.

gower_label <- 2^400
gower_absent <- 2^499
gower_missing <- 2^500

# Refuses two rows that have a value in no common column. The arguments come
# from `named_points()`. Without `second`, the pairs are those within `first`.
check_shared_columns <- function(first, second = NULL) {
  n <- first$points$n_points
  other <- second %||% first
  pair <- first_disjoint_pair(
    first$points$values != gower_missing, other$points$values != gower_missing
  )
  if (is.null(pair) || is.null(second) && n == 1) {
    return(invisible())
  }
  if (is.null(second)) {
    # A row with no values shares none with itself, nor with any other.
    if (pair[1] == pair[2]) pair[2] <- pair[1] %% n + 1
    pair <- sort(pair)
  }
  abort_fermat("input", c(
    "Gower's distance needs a column in common, but {first$name(pair[1])} and
     {other$name(pair[2])} have none: in each, one of them is missing.",
    i = "Drop or impute the rows that have few values."
  ))
}

# `NULL`, or a column of each logical matrix that are nowhere both `TRUE`.
first_disjoint_pair <- function(a, b) {
  # Columns that together have more than the rows must overlap.
  patterns <- function(x, other) {
    few <- which(colSums(x) <= nrow(x) - min(colSums(other), Inf))
    points <- packed_points(as_points(x[, few, drop = FALSE] + 0))
    run <- run_options(progress = FALSE)
    few[sort(call_core(cpp_distinct(points, run))$first_row)]
  }
  if (any(rowSums(a) == ncol(a) & rowSums(b) == ncol(b))) {
    return(NULL)
  }
  from <- patterns(a, b)
  to <- patterns(b, a)
  targets <- b[, to, drop = FALSE] + 0
  for (block in split(from, seq_along(from) %/% ceiling(1e6 / length(to)))) {
    shared <- crossprod(targets, a[, block, drop = FALSE] + 0)
    apart <- which(shared == 0, arr.ind = TRUE)
    if (nrow(apart) > 0) {
      return(c(block[apart[1, 2]], to[apart[1, 1]]))
    }
  }
}
