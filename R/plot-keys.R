# Keys: what colours mean, and the legend or bar that says so.
#
# A key is a list of `color(by)`, `symbol(by)`, the `width` in inches that it
# needs at the right of the points, and `draw(xy, by)`.

key_cex <- 0.8

#' @param levels Character: the names of the groups.
#' @param title `NULL` or a string.
#' @noRd
group_key <- function(levels, title) {
  colors <- group_colors(length(levels))
  symbols <- group_symbols(length(levels))
  labels <- short_labels(levels)
  letter <- key_cex * graphics::par("cex") * graphics::par("cin")
  room <- graphics::par("pin")
  n_columns <- ceiling(length(levels) / max(room[2] %/% letter[2] - 2, 1))
  width <- max(
    n_columns * (text_inches(labels) + 2 * letter[1]), text_inches(title)
  ) + letter[1]
  has_legend <- width <= 0.45 * room[1]
  list(
    color = function(by) colors[by], symbol = function(by) symbols[by],
    width = if (has_legend) width else 0,
    draw = function(xy, by) {
      if (has_legend) {
        graphics::legend(
          "topright",
          legend = labels, col = colors, pch = symbols, ncol = n_columns,
          title = title, cex = key_cex, bty = "n"
        )
      }
      if (!has_legend || length(levels) > 8) label_groups(xy, by, labels)
    }
  )
}

#' @param labels Character, cut to a length that a key can hold.
#' @noRd
short_labels <- function(labels) {
  vapply(readable(labels), toString, "", width = 28, USE.NAMES = FALSE)
}

# Text that is invalid in its encoding is most often Latin-1, read as UTF-8.
readable <- function(text) {
  text <- as.character(text)
  is_invalid <- !validEnc(text) | Encoding(text) == "bytes"
  replace(text, is_invalid, iconv(text[is_invalid], "latin1", "UTF-8"))
}

text_inches <- function(text) {
  max(graphics::strwidth(c("", text), "inches", cex = key_cex))
}

#' Write each group's name on it, unless that would cover a larger group's
#'
#' @param xy A matrix with two columns.
#' @param groups A factor with a value for each row.
#' @param labels Character: the name of each level.
#' @noRd
label_groups <- function(xy, groups, labels) {
  drawn <- which(stats::complete.cases(xy))
  members <- split(drawn, groups[drawn])
  widths <- graphics::strwidth(paste0(labels, "i"), cex = key_cex) / 2
  height <- 1.5 * graphics::strheight("M", cex = key_cex)
  boxes <- matrix(0, 0, 3)
  for (group in order(-lengths(members))[seq_len(sum(lengths(members) > 0))]) {
    at <- middle_point(xy[members[[group]], , drop = FALSE])
    is_covered <- abs(boxes[, 1] - at[1]) < boxes[, 3] + widths[group] &
      abs(boxes[, 2] - at[2]) < height
    if (any(is_covered)) next
    boxes <- rbind(boxes, c(at, widths[group]))
    draw_haloed(at[1], at[2] + height, labels[group])
  }
}

# Text with a white rim, which can be read over points.
draw_haloed <- function(x, y, label) {
  angles <- 1:12 * pi / 6
  graphics::text(
    x + c(graphics::xinch(0.015) * cos(angles), 0),
    y + c(graphics::yinch(0.015) * sin(angles), 0), label,
    col = rep(c("white", "black"), c(12, 1)), cex = key_cex, xpd = NA
  )
}

# The row nearest to the median, which itself may lie outside a curved group.
middle_point <- function(xy) {
  xy[which.min(colSums(abs(t(xy) - apply(xy, 2, stats::median)))), ]
}

#' @param limits Two numbers: the ends of the scale.
#' @param title `NULL` or a string.
#' @param log A flag: whether the scale is logarithmic.
#' @noRd
value_key <- function(limits, title, log) {
  to_scale <- if (log) log10 else identity
  ends <- to_scale(limits)
  ticks <- if (log) 10^pretty(ends) else pretty(ends)
  ticks <- if (log) signif(ticks, 1) else ticks
  ticks <- unique(ticks[ticks >= limits[1] & ticks <= limits[2]])
  if (length(ticks) < 2) ticks <- unique(limits)
  labels <- format(ticks, digits = 3, trim = TRUE)
  heights <- (to_scale(ticks) - ends[1]) / diff(ends)
  heights[!is.finite(heights)] <- 0
  width <- max(text_inches(labels) + 0.25, text_inches(title)) + 0.1
  list(
    color = function(by) value_colors(to_scale(by), ends),
    symbol = function(by) 16, width = width,
    draw = function(xy, by) draw_color_bar(heights, labels, title, width)
  )
}

#' @param heights Numbers from 0 to 1: where the labels go along the bar.
#' @param labels Character.
#' @param title `NULL` or a string.
#' @param width A number of inches, from the right edge of the plot.
#' @noRd
draw_color_bar <- function(heights, labels, title, width) {
  x_at <- function(inches) {
    graphics::grconvertX(1 - (width - inches) / graphics::par("pin")[1], "npc")
  }
  y_at <- function(share) graphics::grconvertY(0.45 + 0.42 * share, "npc")
  steps <- 0:64 / 64
  graphics::rect(
    x_at(0), y_at(steps[-65]), x_at(0.15), y_at(steps[-1]),
    col = value_colors(steps[-65], 0:1), border = NA
  )
  graphics::text(x_at(0.2), y_at(heights), labels, adj = 0, cex = key_cex)
  graphics::text(x_at(0), y_at(1.17), title %||% "", adj = 0, cex = key_cex)
}

#' Limits of the x axis that leave room for a key at the right
#'
#' Wider margins would have to outlast the call, or `lines()` would miss.
#'
#' @param xy A matrix with two columns.
#' @param width A number of inches.
#' @param asp The plot's aspect ratio, or `NA`.
#' @noRd
limits_beside_key <- function(xy, width, asp) {
  room <- graphics::par("pin")
  width <- min(width, room[1] / 2)
  free <- room[1] - width
  x <- range(xy[, 1], na.rm = TRUE)
  y <- range(xy[, 2], na.rm = TRUE)
  per_inch <- max(diff(x) / free, diff(y) * asp / room[2], na.rm = TRUE)
  mean(x) + per_inch * (c(-free, free) / 2 + c(0, width))
}
