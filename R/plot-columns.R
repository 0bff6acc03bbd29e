# Views of the user's own columns, in their own units.

as_columns <- function(columns, fit) {
  if (fit$metric == "precomputed") {
    abort_fermat("argument", "A fit from a {.cls dist} has no {.arg columns}.")
  }
  found <- match_columns_of(columns, fit)
  if (length(found) != 2) {
    abort_argument(columns, "two numbers or names", "columns")
  }
  if (anyNA(found)) {
    abort_fermat("argument", "{.arg columns} has some that the data lacks:
      {list_values(columns[is.na(found)])}.")
  }
  found
}

# The numbers of columns of the data, or, if negative, of prepared columns.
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
  is_scaled <- scale_transform$is_on(fit$prep) ||
    isTRUE(fit$prep$learned$shapes$evening > 0)
  structure(xy, is_free = at[1] > 0 && is_scaled || max(spans) > 5 * min(spans))
}

aspect_of <- function(xy) if (isTRUE(attr(xy, "is_free"))) NA else 1

# The view of one or two columns `at`, numbered as by `match_columns_of()`.
column_view <- function(fit, at, data, arg = "columns") {
  axes <- lapply(seq_along(at), \(j) column_axis(fit, at[j], j, data, arg))
  if (length(axes) == 1) axes[[2]] <- list(values = numeric(fit$n), name = "")
  structure(
    cbind(axes[[1]]$values, axes[[2]]$values),
    dimnames = list(NULL, readable(c(axes[[1]]$name, axes[[2]]$name))),
    is_free = TRUE, ticks = lapply(axes, `[[`, "ticks")
  )
}

column_axis <- function(fit, at, side, data, arg) {
  if (at < 0) {
    values <- unscale(column_values(fit, -at), -fit$space$log2_scale)
    name <- prepared_columns(fit)[-at] %||% paste("Column", -at)
    return(list(values = values[fit$point_of_row], name = name))
  }
  values <- user_column(fit, at, data)
  if (all(is.na(values))) {
    abort_fermat("argument", "{.arg {arg}} cannot show
      {position('column', at, fit$schema$columns)}, which the result does not
      hold.")
  }
  name <- user_names(fit$schema)[at]
  if (is.null(data) && !is.null(fit$prep$pcs)) {
    name <- paste(name, "(from the components)")
  }
  coding <- column_coding(fit, at)
  ends <- as_typed(range(values, na.rm = TRUE), coding)
  ticks <- NULL
  if (!is.null(coding$levels)) {
    ticks <- stats::setNames(seq_along(coding$levels), readable(coding$levels))
    # Rows of one level would hide each other, so they are spread around it.
    values <- values + ((seq_len(fit$n) * sqrt(side + 1)) %% 1 - 0.5) / 2
  } else if (is.object(ends)) {
    ticks <- stats::setNames(as.double(pretty(ends)), format(pretty(ends)))
  }
  list(values = values, name = name, ticks = ticks)
}

# For each axis of a view, `NULL`, or the ticks of a log axis if its column has
# a long tail: no value is negative, and the median of the positive ones lies in
# the first tenth of a plain axis, but beyond the first fifth of a log axis.
# A tick for zeros is below all other values.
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

# A view whose long tails are logs, with the flags `is_log` of its axes, unless
# the graphical parameters that the user has `given` settle the axes.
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
