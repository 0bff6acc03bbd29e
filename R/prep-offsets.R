# How far each point of one batch must move to lie among its kind in a
# reference. Both are matrices with a column for each distinct point.
#
# The reference is cut into small patches. An offset is the gap between a
# patch's mean and the batch's points in it, which does not depend on how many
# either side has there. Tests keep offsets from inventing agreement: the
# batches must differ in more than their shares of the kinds, they must have
# something in common, and an offset must resemble the others.

# Offsets vary slowly, so this many points of a batch stand for all of it. A
# kind of 0.3% of the rows still has `n_averaged` of them.
most_anchors <- 3000L

# A mean over this many points has a third of their noise, and stays within a
# small kind. Fewer than half as many cannot show an offset.
n_averaged <- 10L

# A matrix like `x`, or why there is none: "agree", "few" or "apart".
batch_offsets <- function(x, reference, run) {
  if (min(ncol(x), ncol(reference)) < n_averaged / 2) {
    return("few")
  }
  if (sides_agree(x, reference, run)) {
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

column_means <- function(x, sets, run) call_core(cpp_average(x, sets, run))

rms_radius <- function(x) sqrt(sum((x - rowMeans(x))^2) / ncol(x))

# The squared distances of the columns of `a`, by row, to those of `b`.
squares_between <- function(a, b) {
  a <- a - rowMeans(b)
  b <- b - rowMeans(b)
  pmax(outer(colSums(a^2), colSums(b^2), "+") - 2 * crossprod(a, b), 0)
}

# From each point's `patch`: the patches that are `used`, the `size` and
# `centers` of their points, and each point's `patch` among those.
patch_means <- function(x, patch) {
  used <- sort(unique(patch))
  size <- tabulate(patch)[used]
  centers <- unname(t(rowsum(t(x), patch) / size))
  list(used = used, size = size, patch = match(patch, used), centers = centers)
}

# Points cut into patches by k-means, which starts from local means that are far
# apart, so that a rare kind gets a patch. The result is as `patch_means()`,
# with the `points`, their `nearest`, the `means` of those, and the `noise`: a
# point's usual squared distance to its centre.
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
    found <- patch_means(x, c(nearest_columns(found$centers, at, 1L, run)))
  }
  size <- found$size[found$patch]
  squares <- colSums((x - found$centers[, found$patch, drop = FALSE])^2)
  noise <- stats::median((squares * size / (size - 1))[size > 1])
  c(found, list(points = x, nearest = nearest, means = means, noise = noise))
}

# Each point's patch of the reference. A crowded patch counts as a little
# farther, and passes points to those that touch it. So a kind spreads as its
# match does, but cannot spill into another. Crowding says less the more the two
# sides' shares of the patches differ.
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

# Whether no effect parts two sets of points.
sides_agree <- function(x, reference, run) {
  sides <- lapply(list(x, reference), spread_by_column, prep_rule$tested_points)
  # 1. Neighbours must share their batch four standard errors more often than
  # after a split at random. A mutual pair at most doubles the variance.
  all <- do.call(cbind, sides)
  side <- rep(c(1, 0), vapply(sides, ncol, integer(1)))
  side <- (side - mean(side)) / stats::sd(side)
  nearest <- nearest_columns(all, all, n_averaged + 1L, run)
  products <- (side[nearest] * side[col(nearest)])[nearest != col(nearest)]
  if (sum(products) <= 4 * sqrt(2 * length(products))) {
    return(TRUE)
  }
  # 2. But they also share it if one side lies on a part of the other. A point's
  # gap is its distance to the mean of its nearest on the other side, less its
  # own noise. The more of the other side a set leaves uncovered, the less a
  # short gap tells an effect from a choice of kinds, so the longer it must be.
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
    nearest_columns(among, new, min(prep_rule$partners, ncol(among) %/% 5), run)
  }
  to <- lists(reference, x)
  from <- lists(x, reference)
  n <- as.double(ncol(x))
  is_mutual <- (col(to) + n * to) %in% (from + n * col(from))
  list(from = col(to)[is_mutual], to = to[is_mutual])
}

# The one shift that lays most kinds of a batch on the reference. From here on
# both are results of `with_patches()`, and `noise` is the mean of theirs.
common_shift <- function(batch, reference, noise) {
  x <- batch$points
  own <- batch$centers
  # 1. Try no shift, that of the means, and those that put one of the batch's
  # main patches on any of the reference's. One kind's patches weigh 1 in all.
  mass <- batch$size / (batch$size + 3)
  around <- colSums(exp(-squares_between(own, own) / noise / 2) * mass)
  weight <- mass / pmax(around, 1)
  main <- utils::head(order(-batch$size * weight), 8)
  shifts <- do.call(cbind, c(
    list(0, rowMeans(reference$points) - rowMeans(x)),
    lapply(main, function(i) reference$centers - own[, i])
  ))
  # 2. Each kind costs the log of the gap that is left, however common it is.
  # The shift costs as much as one kind, so a long one must serve several.
  cost_of <- function(squares) log1p(2 * squares / noise)
  cost <- cost_of(colSums(shifts^2))
  for (i in seq_along(weight)) {
    left <- squares_between(shifts + own[, i], reference$centers)
    cost <- cost + weight[i] * cost_of(-row_max(-left))
  }
  # 3. Refine the cheapest, to a weighted mean of the patches' offsets. A patch
  # counts less if its means are unsure, or it disagrees.
  shift <- shifts[, which.min(cost)]
  for (round in 1:6) {
    found <- patch_means(x, nearest_patches(x + shift, reference))
    offsets <- reference$centers[, found$used, drop = FALSE] - found$centers
    unsure <- 1 / found$size + 1 / reference$size[found$used] + 1 / 20
    weight <- 1 / (unsure + colSums((offsets - shift)^2) / noise)
    shift <- colSums(t(offsets) * weight) / sum(weight)
  }
  shift
}

# Whether a shift is a batch's effect, and no mere gap between two kinds.
# It is if the pairs show one pattern of kinds on both sides, by twice the
# cosine that chance gives. Otherwise it must be short: within the noise, or
# half of the data's radius and three times that of what it joins.
is_credible <- function(shift, batch, reference, run) {
  pairs <- mutual_pairs(batch$points + shift, reference$points, run)
  centered <- function(x) x - rowMeans(x)
  from <- centered(batch$means[, pairs$from, drop = FALSE])
  to <- centered(reference$means[, pairs$to, drop = FALSE])
  # What is left unpaired on both sides counts against the pattern.
  whole <- min(rms_radius(batch$means), rms_radius(reference$means))
  size <- max(rms_radius(from), rms_radius(to), whole)
  likeness <- sum(from * to) / ncol(to) / size^2
  limit <- max(rms_radius(batch$points - batch$means), min(
    max(rms_radius(batch$points), rms_radius(reference$points)) / 2,
    3 * rms_radius(batch$points[, pairs$from, drop = FALSE])
  ))
  isTRUE(likeness > min(2 / sqrt(nrow(to)), 0.9)) || sum(shift^2) < limit^2
}

# Each point's offset: that of the patches around it, or else the `common` one.
local_offsets <- function(batch, reference, common, noise, run) {
  centers <- reference$centers
  smooth <- function(values) column_means(values, batch$nearest, run)
  spread_out <- function(gaps, weight) {
    sums <- t(cbind(1, t(gaps - common)) * weight)
    for (round in 1:3) sums <- smooth(sums)
    # Where the weights are under a twentieth, the common shift leads.
    common + t(t(sums[-1, , drop = FALSE]) / (sums[1, ] + 1 / 20))
  }
  # A point has a claim, from 0 to 1, to a patch if it is nearly its nearest. A
  # kind that only the batch has stands behind another, and so has none.
  claims_to <- function(squares) {
    lengths <- t(sqrt(squares / noise))
    t(exp(-((lengths - apply(lengths, 1, min)) / 0.4)^2))
  }
  # 1. A kind that is still far from its match is nearest to that one's fringe.
  # So it aims at all the patches that it claims within that distance of the
  # fringe. With no claim to its nearest patch it has no match, and no weight.
  means <- smooth(batch$means)
  squares <- squares_between(means + common, centers)
  nearest <- max.col(-squares, "first")
  fringe <- cbind(seq_along(nearest), nearest)
  around <- squares_between(centers, centers)[nearest, , drop = FALSE]
  pull <- claims_to(squares) * exp(-around / (squares[fringe] + 1e-6 * noise))
  aims <- centers %*% proportions(t(pull) * reference$size + 1e-300, 2)
  offsets <- spread_out(aims - means, pull[fringe])
  # 2. Then each point heads for its own patch, as far as it claims that.
  claims <- claims_to(squares_between(means + offsets, centers))
  for (round in 1:3) {
    nearest <- nearest_patches(batch$points + offsets, reference)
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

# Whether each offset resembles those of the `paired` points. Two kinds that are
# each in one batch can be nearest to each other too, across a gap.
are_usual <- function(offsets, batch, paired, run) {
  # 1. The shorter half of the offsets is trusted. A batch may move a kind four
  # times as far as their limit in their direction, and twice as far in another.
  squares <- colSums(offsets^2)
  limit <- stats::median(squares[paired])
  usual <- rowMeans(offsets[, paired[squares[paired] <= limit], drop = FALSE])
  along <- colSums(offsets * usual)^2 / max(sum(usual^2), 1e-300)
  is_short <- (squares - along) / 2^2 + along / 4^2 <= limit
  # 2. But the kind must keep its place: it lies much the same way from the
  # centre before and after, or its own part of the move is within the noise.
  centered <- function(x) x - rowMeans(x[, paired, drop = FALSE])
  before <- column_means(centered(batch$means), batch$nearest, run)
  own <- centered(offsets)
  noise <- sum((batch$points - batch$means)^2) / ncol(own)
  sizes <- colSums(before^2) + colSums((before + own)^2)
  allowed <- pmax((1 - prep_rule$same_way) * sizes, noise)
  squares <= limit | is_short & colSums(own^2) <= allowed
}
