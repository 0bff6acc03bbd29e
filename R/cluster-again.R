# `fermat_cluster(result)`: the same tree cut again, or some clusters split.

cut_again <- function(result, allowed, min_size, run) {
  tree <- result$tree
  fit <- result$fit
  if (result$method != "auto") {
    abort_fermat("argument", c(
      "{.arg x} is a clustering by {.val {result$method}}, which cannot be cut
       again.",
      i = "Use {.code fermat_cluster(x$fit)}."
    ))
  }
  check_enough_points(fit, allowed)
  if (!is.null(result$splits)) {
    inform_fermat("splits", c(
      "The tree is cut anew, which undoes the splits made with {.arg within}.",
      i = "To keep them, split further with {.arg within}."
    ))
  }
  is_fine_enough <- !is.null(tree$runs) &&
    !(isTRUE(2 * allowed[1] > length(tree$order)) && is_on_leaves(tree, fit))
  if (!is_fine_enough) {
    return(cluster_by_consensus(result, allowed, min_size, NULL, run))
  }
  fields <- cut_fields(tree, fit, allowed, min_size %||% 1L, run)
  new_clustering(fields, fit, result$data, result$novelty_model)
}

# Cluster the rows of each cluster in `within` on their own. `$splits` has what
# `predict()` needs: the clusters and `medoids` from `before`, and for each of
# the `parts` its `rows`, its `clustering` and the `numbers` of its pieces.
split_within <- function(result, allowed, min_size, within, run) {
  each <- seq_len(result$n_clusters)
  if (is.factor(within)) within <- match(within, each)
  if (length(within) == 0 || !is.numeric(within) || !all(within %in% each)) {
    abort_fermat("argument", "{.arg within} must be clusters from 1 to
      {result$n_clusters}.")
  }
  splits <- result$splits %||%
    list(before = result$cluster, medoids = result$medoids)
  is_coarser <- result$evidence$n_clusters <= result$n_clusters
  valleys <- NULL
  for (id in which(each %in% within)) {
    rows <- which(result$cluster == id)
    part <- cluster_rows(result, rows, allowed, min_size, id, run)
    if (is.null(part)) next
    numbers <- c(id, length(result$medoids) + seq_len(part$n_clusters - 1))
    result$cluster[rows] <- numbers[part$cluster]
    result$strength[rows] <- result$strength[rows] * part$strength
    result$medoids[numbers] <- rows[part$medoids]
    result$stability[numbers] <-
      pmin(result$stability[id], part$stability, na.rm = TRUE)
    valleys <- rbind(valleys, own_evidence(part))
    part$data <- NULL
    splits$parts <- c(splits$parts, list(list(
      clustering = part, rows = rows, numbers = numbers
    )))
  }
  if (is.null(valleys)) {
    return(result)
  }
  # The new partition is the finest level, and has the weakest of the valleys.
  valleys <- rbind(valleys, own_evidence(result))
  result$n_clusters <- length(result$medoids)
  coarser <- result$levels[, is_coarser, drop = FALSE]
  result$levels <- cbind(coarser, result$cluster)
  colnames(result$levels)[ncol(result$levels)] <- result$n_clusters
  result$evidence <- rbind(result$evidence[is_coarser, ], data.frame(
    n_clusters = result$n_clusters, lapply(valleys[-1], function(x) sort(x)[1])
  ))
  result$splits <- splits
  result
}

own_evidence <- function(result) {
  result$evidence[result$evidence$n_clusters == result$n_clusters, ]
}

# A clustering of the rows of cluster `id`, or `NULL` if they stay together.
cluster_rows <- function(result, rows, allowed, min_size, id, run) {
  fit <- result$fit
  n_points <- length(unique(fit$point_of_row[rows]))
  if (isTRUE(allowed[1] > n_points)) {
    abort_fermat("argument", "{.arg n_clusters} is {allowed[1]}, but cluster
      {id} has only {n_points} distinct point{?s}.")
  }
  part <- if (n_points > 1) {
    suppressMessages(classes = "fermat_message", {
      own <- connected_fit(draft_of_rows(fit, result$data, rows, run), run)
      input <- list(fit = own, data = result$data[rows, , drop = FALSE])
      cluster_by_consensus(input, allowed, min_size, NULL, run)
    })
  }
  if (isTRUE(part$n_clusters > 1)) {
    return(part)
  }
  inform_fermat("whole", c(
    "Cluster {id} stays whole: its rows cannot be told from one cloud.",
    i = "Give {.arg n_clusters} to cut it all the same."
  ))
  NULL
}

# A draft of some rows, with the preparation learned anew if `data` is held.
draft_of_rows <- function(fit, data, rows, run) {
  settings <- changed_settings(fit, disconnected = "connect")
  if (is.null(data)) {
    prep <- fit$prep
    prep$learned$blank <- NULL
    fit <- with_parts(fit, settings = settings, prep = prep)
    return(subset_draft(fit, rows, run))
  }
  # The schema no longer says what a column that was left out held.
  prep <- asked_prep(settings)
  if (length(fit$prep$drop) > 0) prep$drop <- fit$prep$drop
  if (is.numeric(prep$pcs)) prep$pcs <- min(prep$pcs, length(rows))
  prep$counts <- fit$prep$counts
  prep$na_codes <- fit$prep$na_codes
  settings$prep <- prep
  batch <- batch_summary(fit)$batch[rows, drop = TRUE]
  parts <- prepare_input(list(
    x = data[rows, , drop = FALSE], n = length(rows), labels = fit$labels[rows],
    batch = batch, schema = fit$schema
  ), settings, run)
  parts$space <- index_space(parts$space, settings, run)
  new_draft(replace(parts, "settings", list(settings)))
}
