# Clusters, levels and their stability from a result of `consensus_tree()`.

# The fields of a clustering that a cut of its tree gives.
cut_fields <- function(tree, fit, allowed, min_size, run) {
  splits <- tree_splits(tree, min_size, tabulate(tree$leaf))
  cut_rows <- function(count) cut_splits(tree, splits, count)[tree$leaf]
  # A count of the whole tree, less the splits that leave too few rows.
  kept <- function(counts) 1L + findInterval(counts - 1, splits$rank)
  if (isTRUE(allowed[1] > length(splits$rank) + 1)) {
    abort_fermat("argument", "{.arg min_size} is {min_size}, which leaves only
      {length(splits$rank) + 1} cluster{?s}.")
  }
  allowed <- allowed[allowed <= length(splits$rank) + 1]
  count <- nearest_count(allowed, kept(tree$n_usual))
  # Coarser levels are where the silhouette peaks.
  widths <- tree$counts$silhouette
  peaks <- which(diff(sign(diff(widths))) < 0) + 1L
  peaks <- peaks[peaks < tree$n_usual]
  peaks <- utils::head(intersect(order(-widths), peaks), 2)
  counts <- kept(c(peaks, tree$n_usual, tree$n_best, tree$n_finest))
  counts <- sort(unique(c(counts, count)))

  # The rows of a group that is too small follow their nearest, at every level.
  is_placed <- cut_rows(max(counts)) > 0
  leader <- seq_len(fit$n)
  if (!all(is_placed)) {
    leader <- which(is_placed)[nearest_of(fit, which(is_placed), run)]
    leader[is_placed] <- which(is_placed)
  }
  levels <- lapply(counts, function(k) cut_rows(k)[leader])
  cluster <- levels[[match(count, counts)]]
  made <- seq_len(count - 1)
  branches <- c(2 * length(tree$order) - 1, t(splits$sides[made, ]))
  medoids <- integer(count)
  # A cluster's branch is the last one listed whose centre it has.
  medoids[cluster[tree$center[branches]]] <- tree$center[branches]
  ranks <- c(0L, splits$rank) + 1L
  evidence <- lapply(tree$counts[c("evidence", "fall")], `[`, ranks[counts])
  c(recurrence(tree, cluster, ranks[count], count == kept(tree$n_usual)), list(
    cluster = cluster, medoids = medoids, levels = level_matrix(levels),
    evidence = data.frame(n_clusters = counts, evidence),
    method = "auto", tree = tree, min_size = min_size
  ))
}

# Of the `allowed` numbers of clusters, the nearest to the `usual` one.
nearest_count <- function(allowed, usual) {
  allowed[which.min(abs(allowed - usual))] %||% usual
}

# The `stability` of each cluster and the `strength` of each row, over the runs.
# Each run is cut into `count` clusters. For the default it is also cut at the
# number that it would choose itself, and the worse match counts.
recurrence <- function(tree, cluster, count, is_default) {
  if (count == 1) {
    return(list(stability = NA_real_, strength = rep(1, length(cluster))))
  }
  members <- Matrix::sparseMatrix(tree$leaf, cluster, x = 1)
  rows <- Matrix::rowSums(members)
  of_leaf <- cluster[match(seq_along(rows), tree$leaf)]
  found <- lapply(tree$runs, function(own) {
    drawn <- members * (own$mass > 0)
    sizes <- Matrix::colSums(drawn)
    cuts <- cbind(cut_leaves(own, unique(c(count, own$n_usual[is_default]))))
    matches <- apply(cuts, 2, function(cut) {
      in_cut <- Matrix::sparseMatrix(seq_along(cut), cut)
      shared <- as.matrix(Matrix::crossprod(drawn, in_cut))
      jaccard <- shared / (outer(sizes, colSums(shared), `+`) - shared)
      c(
        apply(jaccard, 1, max, 0, na.rm = TRUE) * sizes / sizes,
        shared[cbind(of_leaf, cut)] / sizes[of_leaf]
      )
    })
    apply(matches, 1, min)
  })
  means <- rowMeans(do.call(cbind, found), na.rm = TRUE)
  each <- seq_len(ncol(members))
  list(stability = means[each], strength = means[-each][tree$leaf])
}

# Partitions of the rows as the columns of a matrix, named by their numbers of
# clusters, which are numbered in the order of their first rows.
level_matrix <- function(partitions) {
  levels <- do.call(cbind, lapply(partitions, function(x) match(x, unique(x))))
  colnames(levels) <- vapply(partitions, max, numeric(1))
  levels
}
