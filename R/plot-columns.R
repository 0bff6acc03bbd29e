# Views of the user's own columns, in their own units.

# The user's `columns` as numbers: of the data's columns, or if negative of the
# prepared ones.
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

# The default view of a fit that has one or two prepared columns.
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
    dimnames = list(NULL, readable(c(axes[[1]]$name, axes[[2]]$name))),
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
    return(stats::setNames(seq_along(coding$levels), readable(coding$levels)))
  }
  ends <- as_typed(range(values, na.rm = TRUE), coding)
  if (is.object(ends)) {
    ticks <- pretty(ends)
    stats::setNames(as.double(ticks), format(ticks))
  }
}

#' The log axes of a view of columns
#'
#' A column has a long tail if it has no negative values, and the median of the
#' positive ones lies in the first tenth of a plain axis, but beyond the first
#' fifth of a log axis.
#'
#' @param xy A result of `row_coordinates()`.
#' @return For each axis, `NULL` or its ticks, named by their labels. One for
#'   zeros is below all other values.
#' @noRd
log_ticks <- function(xy) {
  lapply(1:2, function(j) {
    values <- xy[is.finite(xy[, j]), j]
    # Undoing a preparation leaves zeros with rounding errors.
    is_zero <- abs(values) <= 1e-13 * max(abs(values), 0)
    ends <- stats::quantile(values[!is_zero], 0:2 / 2, names = FALSE)
    place <- function(ends) (ends[2] - ends[1]) / (ends[3] - ends[1])
    is_plain <- is.na(aspect_of(xy)) && is.null(attr(xy, "ticks")[[j]])
    if (isTRUE(is_plain && ends[1] > 0 && place(ends) < 0.1 &&
                 place(log(ends)) > 0.2)) {
      logs <- log10(ends[-2])
      at <- grDevices::axisTicks(logs, log = TRUE)
      if (diff(logs) > 3) at <- at[round(log10(at), 9) %% 1 == 0]
      names(at) <- vapply(at, format, "", big.mark = ",", scientific = 3)
      c(`0` = if (any(is_zero)) 10^(logs[1] - diff(logs) / 10), at)
    }
  })
}

#' A view whose long tails are logs, with the flags `is_log` of its axes
#'
#' @param given Character: the names of the user's graphical parameters.
#' @noRd
log_view <- function(xy, given) {
  ticks <- if (!any(c("xlim", "ylim", "log", "asp") %in% given)) log_ticks(xy)
  for (j in which(lengths(ticks) > 0)) {
    zero <- max(ticks[[j]]["0"], 0, na.rm = TRUE)
    xy[, j] <- log10(pmax(xy[, j], zero))
    attr(xy, "ticks")[[j]] <- log10(ticks[[j]])
  }
  structure(xy, is_log = lengths(ticks) > 0)
}

# Let what the user adds to a plot of `log_view()` be in the columns' units.
declare_log_axes <- function(is_log) {
  frame <- graphics::par("usr")
  if (any(is_log)) {
    graphics::par(xlog = is_log[1], ylog = is_log[2], usr = frame)
  }
}
