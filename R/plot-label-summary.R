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
    draw_shares(x$classes$error, x$classes$class, "Share missed, held out", ...)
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
