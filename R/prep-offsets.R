# How far each point of one batch must move to lie among its kind in a
# reference. Both are matrices with a column for each distinct point.
#
# Mutual neighbours give the offsets (Haghverdi et al. 2018), which are spread
# along the batch's own graph. Three tests keep them from inventing agreement:
# the batches must differ, they must have something in common, and an offset
# must resemble the others.

# Partners are sought among this many neighbours, as is usual for mutual ones.
n_partners <- 20L

# A mean over this many points has a third of their noise, and stays within a
# small kind. Fewer than half as many cannot show an offset.
n_averaged <- 10L

# The tests and the common shift need no more points than this from each side.
most_tested_points <- 1000L

#' @param x,reference Matrices.
#' @return A matrix like `x`, or a string that says why there is none:
#'   `"agree"`, `"few"` or `"apart"`.
#' @noRd
batch_offsets <- function(x, reference, run) {
  if (min(ncol(x), ncol(reference)) < n_averaged / 2) {
    return("few")
  }
  few <- lapply(list(x, reference), spread_by_column, most_tested_points)
  if (!are_told_apart(few[[1]], few[[2]], run)) {
    return("agree")
  }
  few <- lapply(few, with_local_means, run)
  shift <- common_shift(few[[1]], few[[2]], run)
  if (!is_credible(shift, few[[1]], few[[2]])) {
    return("apart")
  }
  local_offsets(
    with_local_means(x, run), with_local_means(reference, run), shift$by, run
  )
}

spread_by_column <- function(x, size) {
  x[, spread(seq_len(ncol(x)), size), drop = FALSE]
}

# The `k` nearest columns of `x` to each column of `new`, in a column each.
nearest_columns <- function(x, new, k, run) {
  space <- c(as_points(x), list(metric = "euclidean", log2_scale = 0))
  k <- as.integer(max(1, min(k, ncol(x))))
  matrix(base_lists(space, as_points(new), k, run)$to, k)
}

column_means <- function(x, members, run) {
  call_core(cpp_average(x, members, run))
}

# A list of the `points`, their `nearest`, and the `means` of those.
with_local_means <- function(x, run) {
  nearest <- nearest_columns(x, x, n_averaged, run)
  # In a small batch the farther ones are of other kinds.
  closest <- utils::head(nearest, ceiling(ncol(x) / n_averaged))
  list(points = x, nearest = nearest, means = column_means(x, closest, run))
}

# Whether neighbours share their batch four standard errors more often than
# they would after a split at random.
are_told_apart <- function(x, reference, run) {
  all <- cbind(x, reference)
  side <- rep(c(1, 0), c(ncol(x), ncol(reference)))
  side <- (side - mean(side)) / stats::sd(side)
  nearest <- nearest_columns(all, all, n_averaged + 1L, run)
  products <- (side[nearest] * side[col(nearest)])[nearest != col(nearest)]
  # A mutual pair counts twice, which at most doubles the variance.
  sum(products) > 4 * sqrt(2 * length(products))
}

# The pairs of a column `from` of `x` and a column `to` of `reference` that are
# among each other's nearest. No list takes over a fifth of a side.
mutual_pairs <- function(x, reference, run) {
  lists <- function(among, new) {
    nearest_columns(among, new, min(n_partners, ncol(among) %/% 5), run)
  }
  to <- lists(reference, x)
  from <- lists(x, reference)
  n <- as.double(ncol(x))
  is_mutual <- (col(to) + n * to) %in% (from + n * col(from))
  list(from = col(to)[is_mutual], to = to[is_mutual])
}

#' The one shift that lays most of a batch on the reference
#'
#' It is sought from where the batch is, and from where the means coincide. The
#' second presumes equal shares of the kinds, so it must pair clearly more.
#'
#' @param batch,reference Results of `with_local_means()`.
#' @return A list of the shift `by`, and its pairs `from` and `to`.
#' @noRd
common_shift <- function(batch, reference, run) {
  starts <- list(0, rowMeans(reference$points) - rowMeans(batch$points))
  found <- lapply(starts, function(by) {
    for (round in 1:3) {
      pairs <- mutual_pairs(batch$points + by, reference$points, run)
      by <- rowMeans(reference$means[, pairs$to, drop = FALSE]) -
        rowMeans(batch$means[, pairs$from, drop = FALSE])
    }
    c(pairs, list(by = by))
  })
  found[[1 + (length(found[[2]]$to) > 1.1 * length(found[[1]]$to))]]
}

# Whether a shift is a batch's effect, and no mere gap between two kinds.
# It is if the pairs show one pattern of kinds on both sides, by twice the
# cosine that chance gives. Otherwise it must be short: within the noise, or
# half of the data's radius and three times that of what it joins.
is_credible <- function(shift, batch, reference) {
  centered <- function(x) x - rowMeans(x)
  radius <- function(x) sqrt(sum(centered(x)^2) / ncol(x))
  from <- centered(batch$means[, shift$from, drop = FALSE])
  to <- centered(reference$means[, shift$to, drop = FALSE])
  # What is left unpaired on both sides counts against the pattern.
  whole <- min(radius(batch$means), radius(reference$means))
  likeness <- sum(from * to) / ncol(to) / max(radius(from), radius(to), whole)^2
  limit <- max(radius(batch$points - batch$means), min(
    max(radius(batch$points), radius(reference$points)) / 2,
    3 * radius(batch$points[, shift$from, drop = FALSE])
  ))
  isTRUE(likeness > min(2 / sqrt(nrow(to)), 0.9)) ||
    sum(shift$by^2) < limit^2
}

#' Each point's offset: that of the pairs around it, or else the common one
#'
#' @param batch,reference Results of `with_local_means()`.
#' @param common Numbers: the common shift.
#' @noRd
local_offsets <- function(batch, reference, common, run) {
  x <- batch$points
  by_point <- function(values) rep(values, each = nrow(x))
  offsets <- common
  for (round in 1:4) {
    pairs <- mutual_pairs(x + offsets, reference$points, run)
    links <- Matrix::sparseMatrix(
      pairs$to, pairs$from,
      x = 1, dims = c(ncol(reference$points), ncol(x))
    )
    count <- tabulate(pairs$from, ncol(x))
    sums <- as.matrix(reference$means %*% links) - batch$means * by_point(count)
    sums <- rbind(count, sums, deparse.level = 0)
    for (step in 1:5) sums <- column_means(sums, batch$nearest, run)
    local <- sums[-1, , drop = FALSE] / by_point(pmax(sums[1, ], 1e-9))
    is_usual <- are_usual(local, batch, pairs$from, run)
    common <- rowMeans(local[, pairs$from[is_usual[pairs$from]], drop = FALSE])
    # Where pairs are under a twentieth as dense as usual, the common one leads.
    weight <- is_usual * sums[1, ] / (sums[1, ] + mean(count) / 20)
    offsets <- common + (local - common) * by_point(weight)
  }
  offsets
}

#' Whether each offset resembles those of the `paired` points
#'
#' Two kinds that are each in one batch find mutual neighbours too, but across a
#' gap. The shorter half of the offsets is trusted. A batch may move a kind four
#' times as far as their limit in their direction, and twice as far in another,
#' if the kind keeps its place among the rest.
#'
#' @param batch A result of `with_local_means()`.
#' @noRd
are_usual <- function(offsets, batch, paired, run) {
  squares <- colSums(offsets^2)
  limit <- stats::median(squares[paired])
  usual <- rowMeans(offsets[, paired[squares[paired] <= limit], drop = FALSE])
  along <- colSums(offsets * usual)^2 / max(sum(usual^2), 1e-300)
  squares <= limit | (squares - along) / 2^2 + along / 4^2 <= limit &
    keeps_place(offsets, batch, paired, run)
}

# Whether a point lies much the same way from the centre before and after it
# moves, or its own part of the move is within the noise.
# The cosine must be 0.45: two of several equidistant kinds have at most a
# third, and a kind seen in two species about a half.
keeps_place <- function(offsets, batch, paired, run) {
  centered <- function(x) x - rowMeans(x[, paired, drop = FALSE])
  before <- column_means(centered(batch$means), batch$nearest, run)
  own <- centered(offsets)
  noise <- sum((batch$points - batch$means)^2) / ncol(own)
  sizes <- colSums(before^2) + colSums((before + own)^2)
  colSums(own^2) <= pmax((1 - 0.45) * sizes, noise)
}
