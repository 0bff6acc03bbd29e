# The colours and symbols of groups, and the colours of values.

missing_color <- "grey80"

# Colours that stay apart, for colour-blind readers too. Past 48 they repeat.
# Okabe and Ito's come first. Each further one is the farthest from those before
# it and from the background, for the reader who sees it as nearest.
group_colors <- function(n_groups) {
  okabe_ito <- unname(grDevices::palette.colors(8, "Okabe-Ito"))
  colors <- okabe_ito[c(6, 2, 4, 7, 3, 8, 1, 5)]
  if (n_groups > length(colors)) {
    taken <- c("white", missing_color, colors)
    pool <- c(taken, grDevices::rgb(expand.grid(rep(list(0:8 / 8), 3))))
    views <- color_views(pool)
    gaps_to <- function(i) {
      do.call(pmin, lapply(views, function(lab) colSums((lab - lab[, i])^2)))
    }
    gap <- do.call(pmin, lapply(seq_along(taken), gaps_to))
    # A small point needs a colour darker than the paper.
    gap[views$full["L", ] > 85] <- 0
    while (length(colors) < min(n_groups, 48)) {
      colors <- c(colors, pool[which.max(gap)])
      gap <- pmin(gap, gaps_to(which.max(gap)))
    }
  }
  rep_len(colors, n_groups)
}

# Colours as seen with full vision and without each kind of cone, by Machado,
# Oliveira and Fernandes (2009): a list of matrices with the rows L, a and b.
color_views <- function(colors) {
  visions <- list(
    full = diag(3),
    protan = c(0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.05),
    deutan = c(0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969),
    tritan = c(1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304)
  )
  linear <- (t(grDevices::col2rgb(colors)) / 255)^2.2
  lapply(visions, function(vision) {
    seen <- pmin(pmax(linear %*% matrix(vision, 3), 0), 1)^(1 / 2.2)
    t(grDevices::convertColor(seen, "sRGB", "Lab"))
  })
}

# A new symbol after every eight colours.
group_symbols <- function(n_groups) {
  rep_len(rep(c(16, 17, 15, 18, 3, 4, 1), each = 8), n_groups)
}

# Values beyond the two `limits` get the colour of the limit.
value_colors <- function(values, limits) {
  palette <- grDevices::hcl.colors(64, "viridis")
  # Halves, so that no difference overflows.
  share <- (values / 2 - limits[1] / 2) / (limits[2] / 2 - limits[1] / 2)
  share[values == limits[1]] <- 0
  palette[findInterval(share, 0:64 / 64, all.inside = TRUE)]
}
