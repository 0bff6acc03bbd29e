# The evidence for each number of clusters.

# Cuts score their prominence times their agreement with the valleys. Gives the
# `n_best` number, the choices `of_runs`, and the `score` of each one `scored`.
count_clusters <- function(tree, runs, terrain) {
  n_parted <- typical_count(runs, "n_parted")
  # In up to three dimensions valleys show plainly, and they alone decide.
  is_plain <- terrain$is_flat && typical_count(runs, "n_finest") > 1
  scored <- seq_len(min(cluster_rule$most_counts, length(tree$order)))
  scored <- union(scored, n_parted)
  agreement <- agreement_with_valleys(tree, runs, scored)
  if (n_parted == 1) agreement[] <- 1
  score_cuts <- function(tree, at) {
    pmax(agreement[at], 0) * prominence(tree, terrain, scored[at])$score
  }
  # The runs choose among the leading numbers, as their mean is the steadier.
  score <- score_cuts(tree, seq_along(scored))
  leading <- sort(union(1, utils::head(order(-score[-1]) + 1, 5)))
  own_scores <- vapply(runs, score_cuts, numeric(length(leading)), leading)
  choose <- function(scores, n_own) {
    best <- leading[which.max(scores[-1]) + 1]
    # No score sees a rare group, so the valleys' finer cut wins a close call.
    is_close <- n_parted > 1 && n_own > scored[best] && agreement[best] >
      cluster_rule$close_agreement * agreement[match(n_parted, scored)]
    if (is_close || is_plain) n_own else scored[best]
  }
  list(
    n_best = choose(rowMeans(own_scores), n_parted),
    of_runs = vapply(seq_along(runs), function(i) {
      choose(own_scores[, i], runs[[i]]$n_parted)
    }, integer(1)),
    scored = scored, score = score
  )
}

# The mean adjusted Rand index of a tree's cuts with the runs' finest cuts.
agreement_with_valleys <- function(tree, runs, counts) {
  cuts <- cbind(cut_leaves(tree, counts))
  # A column for each cluster of each cut.
  of_column <- rep(seq_along(counts), counts)
  members <- Matrix::sparseMatrix(
    c(row(cuts)), c(cuts) + (cumsum(counts) - counts)[col(cuts)]
  )
  pairs <- function(sizes) sizes * (sizes - 1) / 2
  rowMeans(vapply(runs, function(own) {
    valleys <- cut_leaves(own, own$n_finest)
    drawn <- outer(valleys, seq_len(own$n_finest), `==`) * own$mass
    shared <- as.matrix(Matrix::crossprod(members, drawn))
    both <- c(rowsum(rowSums(pairs(shared)), of_column))
    in_cut <- c(rowsum(pairs(rowSums(shared)), of_column))
    in_run <- sum(pairs(colSums(drawn)))
    chance <- in_cut * in_run / max(pairs(sum(own$mass)), 1)
    (both - chance) / pmax((in_cut + in_run) / 2 - chance, 1e-9)
  }, numeric(length(counts))))
}

# For `counts` that rise from 1, each cut's mean `silhouette` by the base
# distance, and its `score`: that times its modularity, less a toll on its
# number. Sums are taken once, over the pieces of the finest cut.
prominence <- function(tree, terrain, counts) {
  mass <- terrain$leaf_mass
  cuts <- cbind(cut_leaves(tree, counts))
  finest <- cuts[, length(counts)]
  sums <- rowsum(terrain$summed_lengths, finest)
  links <- proportions(rowsum(t(rowsum(terrain$links, finest)), finest))
  scores <- cbind(0, apply(cuts[, -1, drop = FALSE], 2, function(cut) {
    of_piece <- cut[match(seq_len(max(finest)), finest)]
    sizes <- c(rowsum(mass, cut))
    means <- t(rowsum(sums, of_piece) / pmax(sizes, 1))
    means[, sizes == 0] <- Inf
    own <- cbind(seq_along(cut), cut)
    inner <- means[own] * (sizes / pmax(sizes - 1, 1))[cut]
    outer <- -row_max(-replace(means, own, Inf))
    widths <- (outer - inner) / pmax(outer, inner) *
      (sizes[cut] >= cluster_rule$least_rows)
    between <- rowsum(t(rowsum(links, of_piece)), of_piece)
    c(
      sum(widths * mass, na.rm = TRUE) / max(sum(mass), 1),
      sum(diag(between)) - sum(rowSums(between)^2)
    )
  }))
  # In many dimensions silhouettes say less, and if all are negative, nothing.
  product <- pmax(scores[1, ], 1e-3)^(if (terrain$is_wide) 0.5 else 1) *
    scores[2, ] / counts^cluster_rule$thrift
  list(silhouette = unname(scores[1, ]), score = unname(product))
}

# For each of `counts`, the least `evidence` and `fall` of the valleys between
# the two sides of the splits that make it.
weakest_valleys <- function(tree, terrain, counts, run) {
  place <- order(tree$order)
  splits <- tree_splits(tree)
  sides <- vapply(counts[-1] - 1, function(i) {
    (place >= splits$first[i] & place <= splits$last[i]) *
      (1L + (place >= splits$middle[i]))
  }, integer(length(place)))
  found <- call_core(cpp_valleys(c(terrain, cluster_rule), sides, run))
  # Two sides that do not touch have other groups between them, and no border.
  steps <- lapply(terrain$steps[c("from", "to")], \(node) terrain$leaf[node])
  steps <- lapply(steps, `[`, steps$from != steps$to)
  touch <- apply(sides, 2, \(side) any(side[steps$from] * side[steps$to] == 2))
  least <- function(x) c(NA, cummin(replace(x, !touch, Inf)))
  data.frame(
    n_clusters = counts, evidence = least(found[, 1]),
    fall = exp(least(found[, 2]))
  )
}

# Whether k-means parts the rows better than it parts reference clouds.
# A reference has the data's own margins and rank correlations, and unrelated
# factors. That of a table is prepared as the table was, rounding and all.
beats_one_cloud <- function(fit, data, terrain, run) {
  at <- spread(rep(seq_len(fit$n_points), terrain$mass), cluster_rule$most_rows)
  is_table <- all(
    !is.null(data), has_coordinates(fit$space),
    ncol(data) <= 2 * prep_rule$components, is.null(fit$prep$learned$batches)
  )
  x <- t(terrain$points[, at, drop = FALSE])
  kept <- fit$prep$learned$kept %||% seq_len(fit$schema$n_columns)
  if (is_table) {
    rows <- which(fit$point_of_row %in% at)
    x <- as.matrix(as_input(data[rows, kept, drop = FALSE], "x"))
    # Rows that differ as read can be one point. Their values choose among them.
    ranked <- do.call(order, asplit(unname(x), 2))
    x <- x[ranked[match(at, fit$point_of_row[rows[ranked]])], , drop = FALSE]
  }
  # A grid differs from any smooth reference, if that is not rounded likewise.
  is_grid <- !is_table & mean(terrain$blur > 0) > 0.5
  if (any(is_grid, ncol(x) < 2, nrow(x) < 2 * cluster_rule$least_rows)) {
    return(FALSE)
  }
  sorted <- apply(x, 2, sort, na.last = TRUE)
  correlation <- function(x) {
    found <- suppressWarnings(stats::cor(apply(x, 2, rank, na.last = "keep"),
                                         use = "pairwise.complete.obs"))
    found[if (is_table) is_nominal(fit$schema)[kept] else FALSE, ] <- 0
    found[is.na(found) | t(found) %in% c(0, NA)] <- 0
    `diag<-`(found, 1)
  }
  # A row less leaves the other rows of each reference as they were.
  reference <- function(number, normal) {
    set.seed(number)
    z <- matrix(stats::rnorm(length(x)), nrow(x), byrow = TRUE)
    if (nrow(z) > ncol(z) + 1) z <- qr.Q(qr(scale(z)))
    axes <- eigen(normal, symmetric = TRUE)
    z <- z %*% (axes$vectors %*% (t(axes$vectors) * sqrt(pmax(axes$values, 0))))
    array(sorted[cbind(c(apply(z, 2, rank, ties.method = "first")), c(col(z)))],
          dim(x))
  }
  gain <- function(x) {
    if (is_table) {
      x <- spread_columns(x, kept, ncol(data), NULL)
      points <- quietly(replay_prep(fit, as_reader(x), run, "x"))
      x <- t(as.matrix(points_by_column(points)))
    }
    kmeans_gain(x)
  }
  with_fixed_seed({
    # Ties weaken a correlation, so that of the normal is raised to match.
    normal <- wanted <- correlation(x)
    for (i in 1:3) {
      normal <- normal + wanted - correlation(reference(-i, normal))
    }
    is_outstanding(gain(x), function(i) gain(reference(i, normal)))
  })
}

# Whether `value` lies well above the values of `draw(1)`, `draw(2)` and so on.
# A close call takes up to four times as many draws, so luck does not decide it.
is_outstanding <- function(value, draw) {
  drawn <- numeric()
  for (round in 1:4) {
    more <- length(drawn) + seq_len(cluster_rule$n_references)
    drawn <- c(drawn, vapply(more, draw, numeric(1)))
    excess <- (value - mean(drawn)) / stats::sd(drawn) -
      cluster_rule$real_division
    if (!isTRUE(abs(excess) < 1 / sqrt(round))) break
  }
  isTRUE(excess > 0)
}

# The mean log of how much nearer rows are to 2 to 6 centres than to one. Each
# new centre halves the widest cluster across its main axis.
kmeans_gain <- function(x) {
  offsets <- x <- scale(x / max(abs(x), .Machine$double.xmin), scale = FALSE)
  cluster <- rep(1L, nrow(x))
  reach <- numeric(min(6, nrow(x) %/% cluster_rule$least_rows))
  for (count in seq_along(reach)) {
    reach[count] <- mean(sqrt(rowSums(offsets^2)))
    if (reach[count] < 1e-9 || count == length(reach)) break
    rows <- which(cluster == which.max(rowsum(rowSums(offsets^2), cluster)))
    side <- svd(offsets[rows, , drop = FALSE], 1, 0)$u > 0
    cluster[rows[side]] <- count + 1L
    starts <- rowsum(x, cluster) / tabulate(cluster)
    found <- suppressWarnings(stats::kmeans(x, starts, 20, algorithm = "Lloyd"))
    cluster <- match(found$cluster, unique(found$cluster))
    offsets <- x - stats::fitted(found)
  }
  mean(log(reach[1] / pmax(reach[-1], 1e-9)))
}
