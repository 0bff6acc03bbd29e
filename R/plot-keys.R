# Keys: what colours mean, and the legend or bar that says so.
#
# A key is a list of `color(by)`, `symbol(by)`, the `width` in inches that it
# needs at the right of the points, and `draw(xy, by)`.

key_cex <- 0.8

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

# Write each group's name on it, unless that would cover a larger group's.
label_groups <- function(xy, groups, labels) {
  drawn <- which(stats::complete.cases(xy))
  members <- split(drawn, groups[drawn])
  widths <- graphics::strwidth(paste0(labels, "i"), cex = key_cex) / 2
  height <- 1.5 * graphics::strheight("M", cex = key_cex)
  boxes <- matrix(0, 0, 3)
  for (group in order(-lengths(members))[seq_len(sum(lengths(members) > 0))]) {
    # The row nearest to the median, which may lie outside a curved group.
    own <- t(xy[members[[group]], , drop = FALSE])
    at <- own[, which.min(colSums(abs(own - apply(own, 1, stats::median))))]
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

# A colour bar between two `limits`, on a log scale if `log`.
value_key <- function(limits, title, log) {
  to_scale <- if (log) log10 else identity
  ends <- to_scale(limits)
  ticks <- if (log) signif(10^pretty(ends), 1) else pretty(ends)
  ticks <- unique(ticks[ticks >= limits[1] & ticks <= limits[2]])
  if (length(ticks) < 2) ticks <- unique(limits)
  labels <- format(ticks, digits = 3, trim = TRUE)
  heights <- (to_scale(ticks) - ends[1]) / diff(ends)
  heights[!is.finite(heights)] <- 0
  width <- max(text_inches(labels) + 0.25, text_inches(title)) + 0.1
  x_at <- function(inches) {
    graphics::grconvertX(1 - (width - inches) / graphics::par("pin")[1], "npc")
  }
  y_at <- function(share) graphics::grconvertY(0.45 + 0.42 * share, "npc")
  list(
    color = function(by) value_colors(to_scale(by), ends),
    symbol = function(by) 16, width = width,
    draw = function(xy, by) {
      graphics::rect(
        x_at(0), y_at(0:63 / 64), x_at(0.15), y_at(1:64 / 64),
        col = value_colors(0:63 / 64, 0:1), border = NA
      )
      graphics::text(x_at(0.2), y_at(heights), labels, adj = 0, cex = key_cex)
      graphics::text(x_at(0), y_at(1.17), title %||% "", adj = 0, cex = key_cex)
    }
  )
}

# Limits of the x axis that leave `width` inches for a key at the right. Wider
# margins would have to outlast the call, or `lines()` would miss.
limits_beside_key <- function(xy, width, asp) {
  room <- graphics::par("pin")
  width <- min(width, room[1] / 2)
  free <- room[1] - width
  x <- range(xy[, 1], na.rm = TRUE)
  y <- range(xy[, 2], na.rm = TRUE)
  per_inch <- max(diff(x) / free, diff(y) * asp / room[2], na.rm = TRUE)
  mean(x) + per_inch * (c(-free, free) / 2 + c(0, width))
}
