# A clustering as an object: how it is opened, printed and drawn.

open_clustering <- function(object, arg) {
  open_learner(object, is_intact_clustering, function(old) {
    with_choices(old, old$fit)
  }, arg)
}

is_intact_clustering <- function(x) {
  n <- x$fit$n
  n_clusters <- length(x$medoids)
  all(
    isTRUE(x$method %in% names(c(cluster_methods, saved_methods))),
    are_indices(x$medoids, n), are_indices(x$cluster, n_clusters),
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
  title <- c(cluster_methods, saved_methods)[[result$method]]
  print_learner(result, paste("Fermat", title), c(
    describe_saved_choices(result), describe_levels(result),
    sizes = format_head(tabulate(result$cluster, length(result$medoids))),
    stability = if (!is.null(result$stability)) {
      format_head(round(result$stability, 2))
    },
    medoids = format_head(result$medoids),
    weights = result$weights
  ))
  invisible(x)
}

describe_levels <- function(result) {
  if (result$method != "auto") {
    return(NULL)
  }
  others <- setdiff(result$evidence$n_clusters, c(1, result$n_clusters))
  evidence <- own_evidence(result)$evidence
  c(
    search = if (result$search != "exact") result$search,
    clusters = paste0(result$n_clusters, if (result$n_clusters == 1) {
      if (result$tree$n_finest == 1) " (no valley of density parts the rows)"
    } else if (evidence <= real_valley) {
      " (not all are parted by valleys of density)"
    }),
    `other levels` = if (length(others) > 0) toString(others)
  )
}

#' @rdname fermat_cluster
#' @param columns,map See [plot.fermat()].
#' @param which `"clusters"` draws the rows, and `"counts"` the evidence for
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

#' The weakest valley of each cut, or a saved result's scores
#' @noRd
plot_counts <- function(result, ..., type = "b", pch = 20,
                        xlab = "Number of clusters", ylab = NULL) {
  tree <- result$tree
  if (!is.null(result$counts)) {
    xy <- cbind(result$counts$n_clusters, result$counts$score)
    marked <- seq_len(min(nrow(xy), 4))
  } else if (!is.null(tree$valleys)) {
    most <- min(max(result$evidence$n_clusters) + 4, length(tree$order))
    xy <- cbind(2:most, vapply(2:most, function(count) {
      weakest_valley(cut_leaves(tree, count), tree$valleys)$evidence
    }, numeric(1)))
    marked <- which(xy[, 1] %in% result$evidence$n_clusters)
    ylab <- ylab %||% "Evidence of the weakest valley"
  } else {
    abort_fermat("argument", "{.arg which} cannot be {.val counts} for a
      clustering by {.val {result$method}} into a given number.")
  }
  plot(xy[order(xy[, 1]), , drop = FALSE], ..., type = type, pch = pch,
       xlab = xlab, ylab = ylab %||% "Score")
  if (is.null(result$counts)) graphics::abline(h = real_valley, lty = 2)
  is_own <- xy[marked, 1] == result$n_clusters
  mark_rows(xy, marked, ifelse(is_own, group_colors(1), "white"), cex = 1.6)
  for (at in marked) {
    graphics::text(
      xy[at, 1], xy[at, 2], xy[at, 1],
      pos = 3, cex = 0.8, xpd = NA
    )
  }
}
