#' @rdname summary.fermat_cluster
#' @export
plot.summary.fermat_cluster <- function(x, ..., n_columns = NULL) {
  check_named(...)
  rows <- x$columns
  n_clusters <- nrow(x$clusters)
  if (nrow(rows) == 0) {
    abort_fermat("argument", "{.arg x} has no columns to draw. Pass some to
      {.fn summary} as {.arg data}.")
  }
  # About as many lines as a page holds.
  n_columns <- check_whole(n_columns %||% max(24 %/% n_clusters, 1))
  at <- unique(x$at[rows$rank <= n_columns])
  shown <- which(x$at %in% at)
  names <- short_labels(rows$column[match(at, x$at)])
  margin <- min(text_inches(names) + 0.3, graphics::par("fin")[1] / 2)
  withr::local_par(mai = replace(graphics::par("mai"), 2, margin))
  draw_effect_frame(n_clusters, names, ...)
  text <- shown_means(x, shown, "mean")
  level <- rows$level[shown]
  text <- ifelse(is.na(level), text, paste(short_labels(level), text))
  draw_effect_cells(
    as.integer(rows$cluster[shown]), match(x$at[shown], at), rows$effect[shown],
    text
  )
  invisible(x)
}

draw_effect_frame <- function(n_clusters, names, ..., xlab = "Cluster",
                              ylab = "") {
  plot(
    NA, ...,
    xlim = c(0, n_clusters) + 0.5, ylim = c(length(names), 0) + 0.5,
    xaxs = "i", yaxs = "i", axes = FALSE, xlab = xlab, ylab = ylab
  )
  graphics::axis(1, seq_len(n_clusters), tick = FALSE, line = -0.7)
  graphics::axis(
    2, seq_along(names), names,
    tick = FALSE, las = 1, line = -0.7, cex.axis = key_cex, gap.axis = -0.2
  )
  graphics::mtext(
    "Means. Red is above the other rows, and blue below.",
    line = 0.2, cex = key_cex * graphics::par("cex")
  )
}

#' @param x,y Integer: the places of the cells.
#' @param text Character, written if it can be made to fit.
#' @noRd
draw_effect_cells <- function(x, y, effect, text) {
  effect[is.na(effect)] <- 0
  palette <- grDevices::hcl.colors(41, "Blue-Red")
  graphics::rect(
    x - 0.5, y - 0.5, x + 0.5, y + 0.5,
    col = palette[round(20 * effect) + 21], border = "white"
  )
  cex <- pmin(
    key_cex, 0.92 / graphics::strwidth(text),
    0.7 / abs(graphics::strheight("M"))
  )
  graphics::text(
    x, y, ifelse(cex < 0.45, "", text),
    cex = cex, col = ifelse(abs(effect) > 0.6, "white", "black")
  )
}
