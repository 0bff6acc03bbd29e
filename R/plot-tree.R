#' @rdname fermat_hclust
#' @param n_branches How many branches to draw. `NULL` is 30, or all of a small
#'   tree. [stats::rect.hclust()] needs `Inf`.
#' @export
plot.fermat_hclust <- function(x, ..., n_branches = NULL) {
  n <- length(x$order)
  n_branches <- n_branches %||% if (n <= 150) n else 30
  if (!identical(n_branches, Inf)) check_whole(n_branches, min = 2)
  if (n_branches >= n) {
    plot_whole_tree(`class<-`(x, "hclust"), ...)
  } else {
    # Joins at height 0 are those of equal rows, or of a supernode's rows.
    count <- min(n_branches, max(sum(x$height > 0) + 1, 2))
    plot_tree_top(tree_top(x, count), ...)
  }
  invisible(x)
}

plot_whole_tree <- function(tree, ..., sub = "", xlab = "", main = NULL) {
  # plot.hclust() fails on a single join.
  if (length(tree$order) == 2) tree <- stats::as.dendrogram(tree)
  plot(tree, ..., sub = sub, xlab = xlab, main = main)
}

# The last joins of an `hclust`, which leave `count` branches. Gives their
# `merge` and `height`, as in an `hclust` of the branches from left to right,
# and each branch's `size` and `top` height.
tree_top <- function(tree, count) {
  below <- length(tree$order) - count
  size <- integer(below)
  size_of <- function(nodes) ifelse(nodes < 0, 1L, size[abs(nodes)])
  for (i in seq_len(below)) size[i] <- sum(size_of(tree$merge[i, ]))
  merge <- tree$merge[below + seq_len(count - 1), , drop = FALSE]
  is_cut <- merge <= below
  nodes <- merge[is_cut]
  merge <- replace(merge - below, is_cut, -seq_len(count))
  order <- leaf_order(merge)
  nodes <- nodes[order]
  list(
    merge = replace(merge, is_cut, -order(order)),
    height = tree$height[below + seq_len(count - 1)], size = size_of(nodes),
    top = ifelse(nodes < 0, 0, tree$height[abs(nodes)])
  )
}

# Each branch is a triangle. `labels` and `hang` serve only a whole tree.
plot_tree_top <- function(top, ..., col = "grey80", labels = NULL, hang = NULL,
                          xlab = "Rows in each branch", ylab = "Height") {
  check_named(...)
  count <- length(top$size)
  # Large branches are wider, and the smallest still has room for its number.
  width <- 1 + count * top$size / sum(top$size)
  x <- c(cumsum(width) - width / 2, numeric(count - 1))
  y <- c(top$top, top$height)
  ends <- ifelse(top$merge < 0, -top$merge, top$merge + count)
  for (i in seq_len(count - 1)) x[count + i] <- mean(x[ends[i, ]])
  plot(
    c(0, sum(width)), c(0, max(y)), ...,
    type = "n", xaxt = "n", bty = "n", xlab = xlab, ylab = ylab
  )
  graphics::segments(x[ends], y[ends], y1 = top$height)
  graphics::segments(x[ends[, 1]], top$height, x[ends[, 2]])
  at <- x[seq_len(count)]
  graphics::polygon(
    rbind(at - 0.4 * width, at, at + 0.4 * width, NA), rbind(0, top$top, 0, NA),
    col = col
  )
  graphics::axis(
    1, at, format_count(top$size),
    tick = FALSE, las = 2, cex.axis = 0.7, line = -1, gap.axis = -0.2
  )
}
