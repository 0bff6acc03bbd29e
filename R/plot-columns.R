# Views of the user's own columns, in their own units.

#' The user's `columns` as numbers: of the data's columns, or if negative of the
#' prepared ones
#' @noRd
as_columns <- function(columns, fit) {
  if (fit$metric == "precomputed") {
    abort_fermat("argument", "A fit from a {.cls dist} has no {.arg columns}.")
  }
  found <- match_columns_of(columns, fit)
  if (length(found) != 2) {
    abort_argument(columns, "two numbers or names", "columns", environment())
  }
  if (anyNA(found)) {
    abort_fermat("argument", "{.arg columns} has some that the data lacks:
      {list_values(columns[is.na(found)])}.")
  }
  found
}

match_columns_of <- function(columns, fit) {
  if (is.character(columns)) {
    own <- match(columns, fit$schema$columns)
    ifelse(is.na(own), -match(columns, prepared_columns(fit)), own)
  } else if (is.numeric(columns)) {
    match(columns, seq_len(fit$schema$n_columns))
  }
}

#' The default view of a fit that has one or two prepared columns
#' @noRd
flat_view <- function(fit, data) {
  at <- unique(column_sources(fit$prep$learned, fit$schema))
  if (!is.null(fit$prep$pcs) || is_angular(fit$settings)) {
    at <- -seq_len(fit$space$n_columns)
  }
  xy <- column_view(fit, at, data)
  spans <- apply(xy, 2, function(values) diff(range(values, na.rm = TRUE)))
  # Shapes stay true, unless the units differ or one axis would be a sliver.
  attr(xy, "is_free") <- at[1] > 0 && (
    scale_step$is_on(fit$prep) || isTRUE(fit$prep$learned$shapes$evening > 0)
  ) ||
    max(spans) > 5 * min(spans)
  xy
}

aspect_of <- function(xy) if (isTRUE(attr(xy, "is_free"))) NA else 1

#' @param at Integer: one or two results of `as_columns()`.
#' @param data `NULL`, or the rows as `read_sample()` gives them.
#' @param arg String: the argument that named the columns.
#' @return A matrix of two named columns, with the flag `is_free` and a list of
#'   each axis's `ticks`: `NULL`, or their places named by their labels.
#' @noRd
column_view <- function(fit, at, data, arg = "columns") {
  axes <- lapply(at, column_axis, fit, data, arg)
  if (length(axes) == 1) axes[[2]] <- list(values = numeric(fit$n), name = "")
  for (j in which(vapply(axes, function(axis) isTRUE(axis$is_level), NA))) {
    # Rows of one level would hide each other.
    turns <- (seq_len(fit$n) * sqrt(j + 1)) %% 1
    axes[[j]]$values <- axes[[j]]$values + (turns - 0.5) / 2
  }
  structure(
    cbind(unname(axes[[1]]$values), unname(axes[[2]]$values)),
    dimnames = list(NULL, c(axes[[1]]$name, axes[[2]]$name)),
    is_free = TRUE, ticks = lapply(axes, `[[`, "ticks")
  )
}

column_axis <- function(at, fit, data, arg) {
  if (at < 0) {
    values <- unscale(column_values(fit, -at), -fit$space$log2_scale)
    return(list(
      values = values[fit$point_of_row],
      name = prepared_columns(fit)[-at] %||% paste("Column", -at)
    ))
  }
  values <- user_column(fit, at, data)
  if (all(is.na(values))) {
    abort_fermat("argument", "{.arg {arg}} cannot show
      {position('column', at, fit$schema$columns)}, which the result does not
      hold.")
  }
  coding <- column_coding(fit, at)
  name <- user_names(fit$schema)[at]
  if (is.null(data) && !is.null(fit$prep$pcs)) {
    name <- paste(name, "(from the components)")
  }
  list(
    values = values, name = name,
    ticks = column_ticks(values, coding), is_level = !is.null(coding$levels)
  )
}

column_ticks <- function(values, coding) {
  if (!is.null(coding$levels)) {
    return(stats::setNames(seq_along(coding$levels), coding$levels))
  }
  ends <- as_typed(range(values, na.rm = TRUE), coding)
  if (is.object(ends)) {
    ticks <- pretty(ends)
    stats::setNames(as.double(ticks), format(ticks))
  }
}
