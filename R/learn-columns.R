# The user's columns, as a result holds them or as its fit can give them back.

# Column `at` in its own unit, with levels as their numbers: a value or `NA` for
# each row, or `NULL` if the fit left it out. `data` is `NULL`, or the rows as
# they were read.
user_column <- function(fit, at, data) {
  if (!is.null(fit$schema$coding)) {
    column_values(fit, at)[fit$point_of_row]
  } else if (!is.null(data)) {
    unname(data[, at])
  } else if (is_nominal(fit$schema)[at]) {
    encoded_levels(fit, at)[fit$point_of_row]
  } else {
    input_values(fit, at)[fit$point_of_row]
  }
}

# The prepared columns `j` at each point, turned back from any components.
unrotated_values <- function(fit, j) {
  if (is.null(fit$prep$pcs)) {
    return(column_values(fit, j))
  }
  rotation <- fit$prep$learned$rotation[j, , drop = FALSE]
  column_values(fit, seq_len(fit$prep$pcs)) %*% t(rotation)
}

# The level of each point, from the columns that `encode` made of it.
encoded_levels <- function(fit, at) {
  prep <- fit$prep
  learned <- prep$learned
  j <- which(column_sources(learned, fit$schema) == at)
  if (length(j) == 0) {
    return(NULL)
  }
  values <- unrotated_values(fit, j)
  if (isTRUE(prep$scale) || !is.null(prep$pcs)) {
    values <- t(t(values) + (learned$center * column_weights(prep))[j])
  }
  shares <- learned$shares[[match(at, learned$kept %||% seq_len(at))]]
  levels <- names(shares)[max.col(values, "first")]
  match(levels, fit$schema$table[[at]]$levels)
}

column_coding <- function(fit, at) {
  (fit$schema$coding %||% fit$schema$table)[[at]]
}

user_names <- function(schema) {
  schema$columns %||% sprintf("Column %d", seq_len(schema$n_columns))
}

# Numbers as the dates or times that a column's `coding` says they are.
as_typed <- function(values, coding) {
  switch(coding$type %||% "numbers",
    dates = .Date(values),
    times = .POSIXct(values, "UTC"),
    values
  )
}

# Column `at` of each point in its own unit, or `NULL` if it was left out or has
# levels. What jitter, projection and smoothing changed stays changed, and
# counts stay logs.
input_values <- function(fit, at) {
  prep <- fit$prep
  learned <- prep$learned
  j <- which(column_sources(learned, fit$schema) == at)
  if (length(j) == 0 || is_nominal(fit$schema)[at]) {
    return(NULL)
  }
  values <- unscale(drop(unrotated_values(fit, j)), -fit$space$log2_scale)
  if (scale_transform$is_on(prep)) {
    weight <- column_weights(prep)[j]
    if (weight > 0) values <- values / weight
    is_centered <- !is.null(prep$pcs) ||
      isTRUE(prep$scale) && !learned$is_sparse
    if (is_centered) values <- values + learned$center[j]
  }
  if (robust_transform$is_on(prep)) {
    values <- unshaped(values, learned$shapes, j, learned$is_sparse)
  }
  knee <- learned$knees[match(at, learned$kept %||% seq_len(at))]
  if (isTRUE(knee > 0)) sign(values) * expm1(abs(values)) * knee else values
}

# The inverse of `reshape_columns()`, for values of column `j`.
unshaped <- function(values, shapes, j, is_sparse) {
  zero <- beyond_far(straightened(0, shapes, j), shapes$far[j], asinh)
  z <- values / shapes$factor[j] + if (is_sparse) zero else 0
  z <- beyond_far(z, shapes$far[j], sinh)
  share <- (z * shapes$room[j] + 2) / 4
  if (shapes$bend[j] > 0) {
    logs <- share * log1p(shapes$bend[j])
    share <- (expm1(pmax(logs, 0)) + pmin(logs, 0)) / shapes$bend[j]
  }
  shapes$from[j] + share * (shapes$to[j] - shapes$from[j])
}
