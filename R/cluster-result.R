# A clustering as an object: how it is made, opened, printed and drawn.

# `fields` has at least `cluster`, `medoids`, `stability`, `strength`, `levels`
# and `method`, and a `tree` or the flag `approximate`.
new_clustering <- function(fields, fit, data, novelty) {
  is_coarse <- fields$approximate %||% is_on_leaves(fields$tree, fit)
  fields$approximate <- NULL
  # Clusters are numbered in the order of their first rows.
  seen <- unique(fields$cluster)
  fields$cluster <- match(fields$cluster, seen)
  fields$medoids <- fields$medoids[seen]
  fields$stability <- fields$stability[seen]
  fields <- with_choices(fields, fit)
  # A blank row was filled in to have a place, but its cluster is not known.
  blank <- setdiff(fit$prep$learned$blank, fields$medoids)
  if (length(blank) > 0) {
    fields$blank_clusters <- fields$cluster[blank]
    fields$cluster[blank] <- fields$levels[blank, ] <- NA
    fields$strength[blank] <- NA
  }
  by_row <- c("cluster", "levels", "strength")
  fields[by_row] <- lapply(fields[by_row], label_rows, fit$labels)
  new_learner("fermat_cluster", Filter(Negate(is.null), c(fields, list(
    novelty = novelty$rows, novelty_model = novelty,
    data = if (!is_on_disk(data)) data
  ))), fit, is_coarse)
}

# A clustering's fields with the choices that its medoids and fit imply.
with_choices <- function(fields, fit) {
  fields[c("n_clusters", "prep", "search")] <- list(
    length(fields$medoids), check_prep(fit$prep, "prep"), fit$search
  )
  fields
}

# The clusters without names, in which a blank row has that of its place.
placed_clusters <- function(result, cluster = result$cluster) {
  replace(unname(cluster), is.na(cluster), result$blank_clusters)
}

open_clustering <- function(object, arg) {
  open_learner(object, is_intact_clustering, migrate_clustering, arg)
}

# Formats 1 and 2 lack the levels and the novelty, and hold the scores of their
# numbers of clusters in `counts`. A tree of format 3 has no runs, so it is
# grown anew if it is cut again.
migrate_clustering <- function(old) {
  old <- with_choices(old, old$fit)
  if (old$format < 3) {
    run <- run_options(progress = FALSE)
    nn_graph <- cluster_graph(old$fit, run)
    old$novelty_model <- learn_novelty(nn_graph, NULL, run)
    old$novelty <- old$novelty_model$rows
    old$strength <- row_strength(nn_graph, old$cluster)
    old$levels <- label_rows(level_matrix(list(old$cluster)), old$fit$labels)
    old$evidence <- no_evidence(old$n_clusters)
    old$stability <- old$stability %||% rep(NA_real_, old$n_clusters)
  } else if (!is.null(old$tree)) {
    old$tree$n_best <- old$tree$n_usual
    old$counts <- data.frame(
      n_clusters = old$evidence$n_clusters, score = old$evidence$evidence
    )
  }
  for (i in seq_along(old$splits$parts)) {
    old$splits$parts[[i]]$clustering <-
      open_clustering(old$splits$parts[[i]]$clustering, "x")
  }
  old
}

no_evidence <- function(n_clusters) {
  data.frame(n_clusters = n_clusters, evidence = NA_real_, fall = NA_real_)
}

is_intact_clustering <- function(x) {
  n <- x$fit$n
  n_clusters <- length(x$medoids)
  all(
    rlang::is_string(x$method), are_indices(x$medoids, n),
    sum(is.na(x$cluster)) == length(x$blank_clusters),
    are_indices(c(stats::na.omit(x$cluster), x$blank_clusters), n_clusters),
    length(x$cluster) == n, identical(x$n_clusters %||% n_clusters, n_clusters),
    is.null(x$tree) || is_intact_tree(x$tree, n),
    is.null(x$counts) || is.numeric(x$counts$score),
    is.null(x$data) || NROW(x$data) == n,
    is.null(x$novelty_model) || is_intact_novelty(x$novelty_model, x$fit)
  ) && all(vapply(x$splits$parts, function(part) {
    inherits(open_clustering(part$clustering, "x"), "fermat_cluster")
  }, logical(1)))
}

#' @export
print.fermat_cluster <- function(x, ...) {
  result <- open_clustering(x, "x")
  title <- c(stats::na.omit(cluster_methods[result$method]), "clustering")[1]
  others <- setdiff(result$evidence$n_clusters, c(1, result$n_clusters))
  n_blank <- length(result$blank_clusters)
  print_learner(result, paste("Fermat", title), c(
    clusters = paste0(result$n_clusters, describe_parting(result)),
    `other levels` = if (result$n_clusters > 1 && length(others) > 0) {
      paste(toString(others), "clusters")
    },
    sizes = format_head(tabulate(result$cluster, length(result$medoids))),
    `unknown, for lack of any value` = if (n_blank > 0) {
      count_of(n_blank, "row")
    },
    stability = if (!anyNA(result$stability)) {
      format_head(round(result$stability, 2))
    },
    medoids = format_head(result$medoids),
    weights = result$weights
  ))
  invisible(x)
}

# Whether valleys part the clusters, in words.
describe_parting <- function(result) {
  tree <- result$tree
  if (result$method != "auto" || !is.null(result$splits)) {
    ""
  } else if (result$n_clusters == 1 && tree$n_usual == 1) {
    best <- max(tree$n_best, tree$n_finest)
    paste0(
      if (tree$n_finest == 1) ", as the rows cannot be told from one cloud",
      if (best > 1) paste0(" (the best division is n_clusters = ", best, ")")
    )
  } else if (result$n_clusters > tree$n_finest) {
    if (tree$n_finest == 1) {
      ", which overlap: no valley of density parts them"
    } else {
      ", of which some overlap: not all are parted by valleys of density"
    }
  } else if (result$n_clusters > 1) {
    ", parted by valleys of density"
  }
}

#' @rdname fermat_cluster
#' @param columns,map See [plot.fermat()].
#' @param which `"clusters"` draws the rows, and `"counts"` the score of
#'   each number of clusters.
#' @export
plot.fermat_cluster <- function(x, ..., which = "clusters", columns = NULL,
                                map = NULL) {
  result <- open_clustering(x, "x")
  if (check_choice(which, c("clusters", "counts")) == "counts") {
    plot_counts(result, ...)
  } else {
    plot_learner(
      result$fit, factor(result$cluster, seq_along(result$medoids)), ...,
      data = result$data, columns = columns, map = map, key_title = "Cluster",
      marked = result$medoids
    )
  }
  invisible(x)
}

# The score of each number of clusters, with the levels marked.
plot_counts <- function(result, ..., type = "b", pch = 20,
                        xlab = "Number of clusters", ylab = "Score") {
  counts <- result$counts %||% result$tree$counts[-1, ]
  most <- 2 * max(result$evidence$n_clusters) + 4
  counts <- counts[which(is.finite(counts$score) & counts$n_clusters <= most), ]
  if (NROW(counts) == 0) {
    abort_fermat("argument", "{.arg which} cannot be {.val counts} for a
      clustering by {.val {result$method}} into a given number.")
  }
  xy <- cbind(counts$n_clusters, counts$score)
  plot(xy[order(xy[, 1]), , drop = FALSE], ..., type = type, pch = pch,
       xlab = xlab, ylab = ylab)
  marked <- which(xy[, 1] %in% result$evidence$n_clusters)
  is_own <- xy[marked, 1] == result$n_clusters
  mark_rows(xy, marked, ifelse(is_own, group_colors(1), "white"), cex = 1.6)
  if (length(marked) > 0) {
    at <- xy[marked, , drop = FALSE]
    graphics::text(at, labels = at[, 1], pos = 3, cex = 0.8, xpd = NA)
  }
}
