# The parts of `print()` and `plot()` that all learners share.

print_learner <- function(x, title, details) {
  tuned <- if (NROW(x$tuning$scores) > 1) {
    paste0(" (the best of ", nrow(x$tuning$scores), " tried)")
  }
  prep <- x$fit$prep
  # The search is worth a line only if it may have missed neighbours.
  search <- if (x$fit$search == "approximate") {
    found <- floor(100 * x$fit$recall)
    paste0("approximate, finding about ", found, "% of the nearest neighbours")
  }
  details <- c(search = search, details)
  writeLines(c(
    paste0(title, " of ", format_count(x$fit$n), " rows"),
    paste0("  alpha: ", format(x$alpha), tuned),
    if (has_transforms(prep)) prep_lines(prep, "  preparation: ", "    "),
    paste0("  ", names(details), ": ", details)
  ))
}

# The first few of some values, on one line.
format_head <- function(values, most = 12) {
  if (is.double(values)) values <- signif(values, 3)
  shown <- c(utils::head(values, most), if (length(values) > most) "...")
  paste(shown, collapse = ", ")
}

# Draws a learner's rows, and invisibly gives where.
# * `by` has a value for each row to colour by: a factor gives a legend, numbers
#   a colour bar, logarithmic with `key_log`, and `NULL` no key. `NA` is grey.
#   The user's `col` replaces the colours and the key.
# * `data` is `NULL`, or the rows as they were read.
# * `apart` is `NULL`, or a factor whose groups the default view shows apart.
#   With it, columns with long tails get log axes.
# * The rows `marked` are ringed, and filled by their values `marked_by`.
plot_learner <- function(fit, by, ..., columns = NULL, map = NULL,
                         data = NULL, apart = if (is.factor(by)) by,
                         key_title = NULL, key_log = FALSE, marked = NULL,
                         marked_by = by[marked]) {
  xy <- row_coordinates(fit, columns, map, data, apart)
  if (!is.null(apart)) xy <- log_view(xy, ...names())
  key <- if (nlevels(by) > 0) {
    group_key(levels(by), key_title)
  } else if (is.numeric(by) && any(is.finite(by))) {
    value_key(range(by, marked_by, finite = TRUE), key_title, key_log)
  }
  if (is.null(key) || "col" %in% ...names()) {
    plot_rows(xy, "grey30", ...)
  } else {
    plot_with_key(xy, by, key, ...)
  }
  if (length(marked) > 0) {
    fill <- if (is.null(key)) "white" else key$color(marked_by)
    mark_rows(xy, marked, fill, cex = if (length(marked) > 30) 1.2 else 1.8)
  }
  declare_log_axes(attr(xy, "is_log"))
  invisible(xy)
}

# `key` is a result of `group_key()` or `value_key()`.
plot_with_key <- function(xy, by, key, ..., asp = aspect_of(xy), pch = NULL,
                          xlim = limits_beside_key(xy, key$width, asp)) {
  colors <- replace(key$color(by), is.na(by), missing_color)
  symbols <- replace(rep_len(key$symbol(by), nrow(xy)), is.na(by), 16)
  pch <- pch %||% if (nrow(xy) > 20000) "." else symbols
  plot_rows(xy, colors, ..., asp = asp, pch = pch, xlim = xlim)
  key$draw(xy, by)
}

# `fill` is the learner's colour for each row; the user's `col` overrides it.
plot_rows <- function(coordinates, fill, ..., col = fill,
                      pch = if (nrow(coordinates) > 20000) "." else 16,
                      cex = if (nrow(coordinates) > 500) 0.6 else 1) {
  draw_points(coordinates, ..., col = col, pch = pch, cex = cex)
}

mark_rows <- function(coordinates, rows, fill, cex = 1.2) {
  graphics::points(coordinates[rows, , drop = FALSE], pch = 21, bg = fill,
                   cex = cex)
}
