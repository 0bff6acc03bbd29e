#' @rdname summary.fermat_cluster
#' @export
plot.summary.fermat_cluster <- function(x, ..., n_columns = NULL) {
  check_named(...)
  x <- open_summary(x)
  clusters <- x$clusters
  n_clusters <- nrow(clusters)
  if (nrow(x$columns) == 0) {
    abort_fermat("argument", "{.arg x} has no columns to draw. Pass some to
      {.fn summary} as {.arg data}.")
  }
  # About as many lines as a page holds.
  n_columns <- check_whole(n_columns %||% max(18 %/% n_clusters, 1))
  leading <- leading_effects(x, n_columns)
  # Either of two levels tells the other's share.
  is_binary <- leading$n_levels == 2 & leading$code > 0
  leading <- leading[!duplicated(ifelse(is_binary, leading$at, NA), NA), ]
  leading <- leading[order(match(leading$at, leading$at)), ]
  feature <- function(rows) paste(rows$at, rows$code)
  rows <- x$effects[is.na(x$effects$sibling) & x$effects$at %in% leading$at, ]
  lines <- intersect(feature(leading), feature(rows))
  rows <- rows[feature(rows) %in% lines, ]
  first <- rows[match(lines, feature(rows)), ]
  names <- c("Rows", effect_labels(first))
  margin <- min(text_inches(names) + 0.3, graphics::par("fin")[1] / 2)
  withr::local_par(mai = replace(graphics::par("mai"), 2, margin))
  cex <- key_cex * min((margin - 0.3) / text_inches(names), 1)
  draw_effect_frame(c(levels(clusters$cluster), "All"), names, cex, ...)
  # The tiles: each cluster's means, the means of all rows, and the sizes.
  last <- n_clusters + 1
  draw_effect_tiles(
    c(match(rows$cluster, clusters$cluster), rep(last, length(lines)), 1:last),
    c(match(feature(rows), lines), seq_along(lines), rep(0, last)) + 1,
    c(rows$effect, numeric(length(lines) + last)),
    c(
      shown_means(rows, "mean"), shown_means(first, "overall"),
      vapply(c(clusters$size, sum(clusters$size)), format_count, "")
    )
  )
  invisible(x)
}

# The dots keep graphical parameters from matching these arguments in part.
draw_effect_frame <- function(.heads, .names, .cex, ..., xlab = "Cluster",
                              ylab = "") {
  plot(
    NA, ...,
    xlim = c(0, length(.heads)) + 0.5, ylim = c(length(.names), 0) + 0.5,
    xaxs = "i", yaxs = "i", axes = FALSE, xlab = xlab, ylab = ylab
  )
  # `axis()` would leave out labels that touch.
  write <- function(text, side, cex, ...) {
    cex <- cex * graphics::par("cex")
    graphics::mtext(text, side, line = 0.3, cex = cex, ...)
  }
  write(.heads, 1, fitting_cex(.heads), at = seq_along(.heads))
  write(.names, 2, min(.cex, fitting_cex("")), at = seq_along(.names), las = 1)
  write("Means. Red is above the others, blue below.", 3, key_cex, adj = 1)
}

# The size at which each text fits a tile of one unit.
fitting_cex <- function(text) {
  height <- abs(graphics::strheight("M"))
  pmin(key_cex, 0.88 / graphics::strwidth(text), 0.7 / height)
}

draw_effect_tiles <- function(x, y, effect, text) {
  effect[is.na(effect)] <- 0
  palette <- grDevices::hcl.colors(41, "Blue-Red")
  graphics::rect(
    x - 0.5, y - 0.5, x + 0.5, y + 0.5,
    col = palette[round(20 * effect) + 21], border = "white"
  )
  graphics::text(
    x, y, text,
    cex = fitting_cex(text), col = ifelse(abs(effect) > 0.6, "white", "black")
  )
}

#' @rdname summary.fermat_regression
#' @export
plot.summary.fermat_labels <- function(x, ..., n_columns = 12) {
  check_named(...)
  columns <- utils::head(x$columns, check_whole(n_columns))
  if (nrow(x$held_out) == 0) {
    abort_fermat("argument", "{.arg x} has no held-out labels to draw.")
  }
  if (nrow(columns) > 0) withr::local_par(mfrow = c(1, 2))
  if (is.null(x$classes)) {
    xy <- cbind(
      `Held-out prediction` = x$held_out$predicted, Label = x$held_out$observed
    )
    plot_rows(xy, group_colors(1), ...)
    graphics::abline(0, 1, col = "grey50")
  } else {
    draw_shares(x$classes$error, x$classes$class, "Held-out error rate", ...)
  }
  if (nrow(columns) > 0) {
    draw_shares(columns$importance, columns$column, "Importance")
  }
  invisible(x)
}

# Named bars, the first on top.
draw_shares <- function(.shares, .names, .title, ..., xlab = .title,
                        xlim = c(0, max(.shares, 0.05)),
                        col = group_colors(1)) {
  names <- rev(short_labels(.names))
  margin <- min(text_inches(names) + 0.3, graphics::par("fin")[1] / 2)
  withr::local_par(mai = replace(graphics::par("mai"), 2, margin))
  graphics::barplot(
    rev(.shares), ...,
    names.arg = names, horiz = TRUE, las = 1, cex.names = key_cex, border = NA,
    xlab = xlab, xlim = xlim, col = col
  )
}
