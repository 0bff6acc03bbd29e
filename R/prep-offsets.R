# How far each point of one batch must move to lie among its kind in a
# reference. Both are matrices with a column for each distinct point.
#
# The reference is cut into small patches. An offset is the gap between a
# patch's mean and the batch's points in it, which does not depend on how many
# either side has there. Tests keep offsets from inventing agreement: the
# batches must differ in more than their shares of the kinds, they must have
# something in common, and an offset must resemble the others.

# Partners are sought among this many neighbours, as is usual for mutual ones.
n_partners <- 20L

# A mean over this many points has a third of their noise, and stays within a
# small kind. Fewer than half as many cannot show an offset.
n_averaged <- 10L

# The tests need no more points than this from each side.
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
  if (!are_told_apart(few[[1]], few[[2]], run) || is_part(few, run)) {
    return("agree")
  }
  batch <- with_patches(x, run)
  reference <- with_patches(reference, run)
  noise <- max((batch$noise + reference$noise) / 2, 1e-300)
  shift <- common_shift(batch, reference, noise)
  if (!is_credible(shift, batch, reference, run)) {
    return("apart")
  }
  local_offsets(batch, reference, shift, noise, run)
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

# The squared distances of the columns of `a`, by row, to those of `b`.
squares_between <- function(a, b) {
  a <- a - rowMeans(b)
  b <- b - rowMeans(b)
  pmax(outer(colSums(a^2), colSums(b^2), "+") - 2 * crossprod(a, b), 0)
}

#' The means of the points that share a patch
#'
#' @param patch Integer: each point's.
#' @return A list: the patches that are `used`, with the `size` and `centers` of
#'   their points, and each point's `patch` among those.
#' @noRd
gather <- function(x, patch) {
  used <- sort(unique(patch))
  size <- tabulate(patch)[used]
  list(
    used = used, size = size, patch = match(patch, used),
    centers = unname(t(rowsum(t(x), patch) / size))
  )
}

#' Points cut into patches by k-means
#'
#' It starts from local means that are far apart, so a rare kind gets a patch.
#'
#' @return As `gather()`, with the `points`, their `nearest`, the `means` of
#'   those, and the `noise`: a point's usual squared distance to its centre.
#' @noRd
with_patches <- function(x, run) {
  nearest <- nearest_columns(x, x, n_averaged, run)
  # In a small batch the farther ones are of other kinds.
  closest <- utils::head(nearest, ceiling(ncol(x) / n_averaged))
  means <- column_means(x, closest, run)
  seeds <- which.max(colSums((means - rowMeans(means))^2))
  squares <- Inf
  for (i in seq_len(1.5 * sqrt(ncol(x)) - 1)) {
    squares <- pmin(squares, colSums((means - means[, seeds[i]])^2))
    seeds[i + 1] <- which.max(squares)
  }
  found <- list(centers = means[, seeds, drop = FALSE])
  for (at in list(means, x, x, x)) {
    found <- gather(x, c(nearest_columns(found$centers, at, 1L, run)))
  }
  size <- found$size[found$patch]
  squares <- colSums((x - found$centers[, found$patch, drop = FALSE])^2)
  noise <- stats::median((squares * size / (size - 1))[size > 1])
  c(found, list(points = x, nearest = nearest, means = means, noise = noise))
}

#' Each point's patch of the reference
#'
#' A crowded patch counts as a little farther, and passes points to those that
#' touch it. So a kind spreads as its match does, but cannot spill into another.
#' Crowding says less the more the two sides' shares of the patches differ.
#'
#' @param reference A result of `with_patches()`.
#' @noRd
nearest_patches <- function(x, reference) {
  centers <- reference$centers
  between <- squares_between(centers, centers)
  spacing <- stats::median(apply(between, 2, \(v) sort(v)[min(2, length(v))]))
  closeness <- -t(squares_between(x, centers))
  expected <- ncol(x) * proportions(reference$size)
  patch <- max.col(t(closeness), "first")
  count <- function() tabulate(patch, ncol(centers))
  overlap <- sum(pmin(count(), expected)) / ncol(x)
  price <- 0
  for (round in 1:5) {
    crowding <- log((count() + 1) / (expected + 1))
    price <- (price + overlap^4 * spacing * crowding) / 2
    patch <- max.col(t(closeness - price), "first")
  }
  patch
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

#' Whether one of two sets of points lies on a part of the other
#'
#' Neighbours then share their batch, though no effect parts them. A point's gap
#' is its distance to the mean of its nearest on the other side, less its own
#' noise. The more of the other side a set leaves uncovered, the less a short
#' gap tells an effect from a choice of kinds, so the longer its gaps must be.
#'
#' @param sides A list of two matrices.
#' @noRd
is_part <- function(sides, run) {
  found <- Map(function(x, other) {
    own <- nearest_columns(x, x, n_averaged + 1L, run)
    facing <- nearest_columns(other, x, n_averaged, run)
    gaps <- column_means(x - column_means(other, facing, run), own, run)
    noise <- x - column_means(x, own[-1, , drop = FALSE], run)
    list(facing = facing, gaps = colSums(gaps^2), noise = colSums(noise^2))
  }, sides, rev(sides))
  any(unlist(Map(function(own, other) {
    noise <- column_means(rbind(other$noise), own$facing, run)
    uncovered <- mean(other$gaps > 2^2 * stats::median(own$gaps))
    mean(own$gaps < min(2 * uncovered, 1)^2 * noise) > 0.5
  }, found, rev(found))))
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

#' The one shift that lays most kinds of a batch on the reference
#'
#' @param batch,reference Results of `with_patches()`.
#' @param noise Number: the mean of theirs.
#' @noRd
common_shift <- function(batch, reference, noise) {
  x <- batch$points
  shift <- rough_shift(batch, reference, noise)
  for (round in 1:6) {
    found <- gather(x, nearest_patches(x + shift, reference))
    offsets <- reference$centers[, found$used, drop = FALSE] - found$centers
    # A patch counts less if its means are unsure, or it disagrees.
    unsure <- 1 / found$size + 1 / reference$size[found$used] + 1 / 20
    weight <- 1 / (unsure + colSums((offsets - shift)^2) / noise)
    shift <- colSums(t(offsets) * weight) / sum(weight)
  }
  shift
}

#' The cheapest of no shift, that of the means, and those that put one of the
#' batch's main patches on any of the reference's
#'
#' Each kind costs the logarithm of the gap that is left, however common it is.
#' The shift costs as much as one kind, so a long one must serve several.
#'
#' @inheritParams common_shift
#' @noRd
rough_shift <- function(batch, reference, noise) {
  own <- batch$centers
  # The patches of one kind share a weight of 1.
  mass <- batch$size / (batch$size + 3)
  around <- colSums(exp(-squares_between(own, own) / noise / 2) * mass)
  weight <- mass / pmax(around, 1)
  main <- utils::head(order(-batch$size * weight), 8)
  shifts <- do.call(cbind, c(
    list(0, rowMeans(reference$points) - rowMeans(batch$points)),
    lapply(main, function(i) reference$centers - own[, i])
  ))
  cost_of <- function(squares) log1p(2 * squares / noise)
  cost <- cost_of(colSums(shifts^2))
  for (i in seq_along(weight)) {
    left <- squares_between(shifts + own[, i], reference$centers)
    least <- left[cbind(seq_along(cost), max.col(-left, "first"))]
    cost <- cost + weight[i] * cost_of(least)
  }
  shifts[, which.min(cost)]
}

# Whether a shift is a batch's effect, and no mere gap between two kinds.
# It is if the pairs show one pattern of kinds on both sides, by twice the
# cosine that chance gives. Otherwise it must be short: within the noise, or
# half of the data's radius and three times that of what it joins.
is_credible <- function(shift, batch, reference, run) {
  pairs <- mutual_pairs(batch$points + shift, reference$points, run)
  centered <- function(x) x - rowMeans(x)
  radius <- function(x) sqrt(sum(centered(x)^2) / ncol(x))
  from <- centered(batch$means[, pairs$from, drop = FALSE])
  to <- centered(reference$means[, pairs$to, drop = FALSE])
  # What is left unpaired on both sides counts against the pattern.
  whole <- min(radius(batch$means), radius(reference$means))
  likeness <- sum(from * to) / ncol(to) / max(radius(from), radius(to), whole)^2
  limit <- max(radius(batch$points - batch$means), min(
    max(radius(batch$points), radius(reference$points)) / 2,
    3 * radius(batch$points[, pairs$from, drop = FALSE])
  ))
  isTRUE(likeness > min(2 / sqrt(nrow(to)), 0.9)) ||
    sum(shift^2) < limit^2
}

#' Each point's offset: that of the patches around it, or else the common one
#'
#' @inheritParams common_shift
#' @param common Numbers: the common shift.
#' @noRd
local_offsets <- function(batch, reference, common, noise, run) {
  x <- batch$points
  centers <- reference$centers
  smooth <- function(values) column_means(values, batch$nearest, run)
  spread_out <- function(gaps, weight) {
    sums <- t(cbind(1, t(gaps - common)) * weight)
    for (step in 1:3) sums <- smooth(sums)
    # Where the weights are under a twentieth, the common shift leads.
    common + t(t(sums[-1, , drop = FALSE]) / (sums[1, ] + 1 / 20))
  }
  means <- smooth(batch$means)
  aims <- first_aims(means + common, reference, noise)
  offsets <- spread_out(aims$at - means, aims$weight)
  claims <- claims_to(squares_between(means + offsets, centers), noise)
  for (round in 1:3) {
    nearest <- nearest_patches(x + offsets, reference)
    claim <- c(smooth(rbind(claims[cbind(seq_along(nearest), nearest)]))) + 1e-6
    # A small patch says little about many points.
    size <- reference$size[nearest]
    weight <- claim * size / (size + stats::ave(claim, nearest, FUN = sum))
    gaps <- centers[, nearest, drop = FALSE] - batch$means
    offsets <- spread_out(gaps, weight)
    paired <- which(claim >= min(0.5, stats::median(claim)))
    offsets[, !are_usual(offsets, batch, paired, run)] <- common
  }
  offsets
}

#' How far each patch belongs to each point, from 0 to 1
#'
#' A patch belongs to the points that are nearly its nearest. A kind that only
#' the batch has stands behind another, and so has no claim.
#'
#' @param squares A matrix of squared distances, of points by patches.
#' @noRd
claims_to <- function(squares, noise) {
  lengths <- t(sqrt(squares / noise))
  t(exp(-((lengths - apply(lengths, 1, min)) / 0.4)^2))
}

#' Where each point heads at first
#'
#' A kind that is still far from its match is nearest to that one's fringe. So
#' it aims at all the patches that it claims within that distance of the fringe.
#' A kind with no claim to its nearest patch has no match, and no weight.
#'
#' @param x A matrix of local means.
#' @inheritParams common_shift
#' @return A list: a matrix `at` like `x`, and each point's `weight`.
#' @noRd
first_aims <- function(x, reference, noise) {
  centers <- reference$centers
  squares <- squares_between(x, centers)
  nearest <- max.col(-squares, "first")
  fringe <- cbind(seq_along(nearest), nearest)
  reach <- squares[fringe] + 1e-6 * noise
  around <- squares_between(centers, centers)[nearest, , drop = FALSE]
  pull <- claims_to(squares, noise) * exp(-around / reach)
  shares <- proportions(t(pull) * reference$size + 1e-300, 2)
  list(at = centers %*% shares, weight = pull[fringe])
}

#' Whether each offset resembles those of the `paired` points
#'
#' Two kinds that are each in one batch can be nearest to each other too, across
#' a gap. The shorter half of the offsets is trusted. A batch may move a kind
#' four times as far as their limit in their direction, and twice as far in
#' another, if the kind keeps its place among the rest.
#'
#' @param batch A result of `with_patches()`.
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
