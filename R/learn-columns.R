# The user's columns, as a result holds them or as its fit can give them back.

#' One column in its own unit, with levels as their numbers
#'
#' @param fit A fit from coordinates.
#' @param at Integer: the column.
#' @param data `NULL`, or the rows as `read_sample()` gives them.
#' @return A number or `NA` for each row, or `NULL` if the fit left it out.
#' @noRd
user_column <- function(fit, at, data) {
  if (!is.null(fit$schema$coding)) {
    return(column_values(fit, at)[fit$point_of_row])
  }
  if (!is.null(data)) {
    return(unname(data[, at]))
  }
  if (is_nominal(fit$schema)[at]) {
    return(encoded_levels(fit, at)[fit$point_of_row])
  }
  input_values(fit, at)[fit$point_of_row]
}

# The level of each point, from the columns that `encode` made of it.
encoded_levels <- function(fit, at) {
  prep <- fit$prep
  learned <- prep$learned
  j <- which(column_sources(learned, fit$schema) == at)
  if (length(j) == 0) {
    return(NULL)
  }
  values <- if (is.null(prep$pcs)) {
    column_values(fit, j)
  } else {
    column_values(fit, seq_len(prep$pcs)) %*%
      t(learned$rotation[j, , drop = FALSE])
  }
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

#' One input column as a fit's points hold it, in the column's own unit
#'
#' What jitter, projection and smoothing changed stays changed, and counts stay
#' logs.
#'
#' @param fit A fit from coordinates.
#' @param at Integer: the column.
#' @return A number for each point, or `NULL` if the column was left out or has
#'   levels.
#' @noRd
input_values <- function(fit, at) {
  prep <- fit$prep
  learned <- prep$learned
  j <- which(column_sources(learned, fit$schema) == at)
  if (length(j) == 0 || is_nominal(fit$schema)[at]) {
    return(NULL)
  }
  values <- if (is.null(prep$pcs)) {
    column_values(fit, j)
  } else {
    column_values(fit, seq_len(prep$pcs)) %*% learned$rotation[j, ]
  }
  values <- unscale(drop(values), -fit$space$log2_scale)
  if (scale_step$is_on(prep)) {
    weight <- column_weights(prep)[j]
    if (weight > 0) values <- values / weight
    is_centered <- !is.null(prep$pcs) ||
      isTRUE(prep$scale) && !learned$is_sparse
    if (is_centered) values <- values + learned$center[j]
  }
  if (robust_step$is_on(prep)) {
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
