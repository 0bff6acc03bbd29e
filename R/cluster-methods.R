#' @rdname fermat_cluster
#' @param object A result of this function.
#' @param newdata New points, as in [fermat_cross()], or `NULL` for the rows.
#' @export
predict.fermat_cluster <- function(object, newdata = NULL, ..., batch = NULL,
                                   threads = NULL, progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  object <- open_clustering(object, "object")
  run <- run_options(threads, progress)
  if (is.null(newdata)) {
    return(object$cluster)
  }
  if (object$method == "kmedoids") {
    return(nearest_of(object$fit, object$medoids, run, newdata))
  }
  nearest <- nearest_row_to_new(object$fit, newdata, run)
  label_rows(object$cluster[nearest], names(nearest))
}

#' @importFrom stats fitted
#' @export
fitted.fermat_cluster <- function(object, ...) {
  predict.fermat_cluster(object, NULL, ...)
}

#' @export
print.fermat_cluster <- function(x, ...) {
  result <- open_clustering(x, "x")
  print_learner(result, paste("Fermat", cluster_methods[[result$method]]), c(
    if (result$method %in% tree_methods) describe_choices(result),
    clusters = describe_counts(result$counts),
    sizes = format_head(tabulate(result$cluster, length(result$medoids))),
    stability = if (!is.null(result$stability)) {
      format_head(round(result$stability, 2))
    },
    medoids = format_head(result$medoids),
    weights = result$weights
  ))
  invisible(x)
}

describe_choices <- function(result) {
  tried <- NROW(result$candidates)
  c(
    preparation = if (!has_steps(result$fit$prep)) "none",
    search = result$fit$search,
    method = paste0(
      result$method, if (tried > 1) paste0(" (the best of ", tried, " tried)")
    )
  )
}

describe_counts <- function(counts) {
  if (is.null(counts)) {
    return(NULL)
  }
  best <- utils::head(counts, 4)
  scored <- sprintf("%d (score %.2f)", best$n_clusters, best$score)
  others <- if (length(scored) > 1) paste("; runners-up", toString(scored[-1]))
  paste0(scored[1], others)
}

#' @rdname fermat_cluster
#' @inheritParams plot.fermat
#' @param which A string: `"clusters"` draws the rows, and `"counts"` the score
#'   of each number of clusters that was tried.
#' @export
plot.fermat_cluster <- function(x, ..., which = "clusters", columns = NULL,
                                map = NULL) {
  result <- open_clustering(x, "x")
  if (check_choice(which, c("clusters", "counts")) == "counts") {
    plot_counts(result$counts, ...)
  } else {
    plot_learner(
      result$fit, factor(result$cluster, seq_along(result$medoids)), ...,
      columns = columns, map = map, key_title = "Cluster",
      marked = result$medoids
    )
  }
  invisible(x)
}

plot_counts <- function(counts, ..., type = "b", pch = 20,
                        xlab = "Number of clusters", ylab = "Score") {
  if (is.null(counts)) {
    abort_fermat("argument", c(
      "{.arg which} cannot be {.val counts}: the number of clusters was given.",
      i = "Leave {.arg n_clusters} out, or give a range."
    ))
  }
  xy <- cbind(counts$n_clusters, counts$score)
  plot(xy[order(xy[, 1]), , drop = FALSE], ..., type = type, pch = pch,
       xlab = xlab, ylab = ylab)
  best <- seq_len(min(nrow(xy), 4))
  mark_rows(xy, best, c(group_colors(1), rep("white", 3))[best], cex = 1.6)
  graphics::text(xy[best, , drop = FALSE], labels = xy[best, 1], pos = 3,
                 cex = 0.8, xpd = NA)
}

open_clustering <- function(object, arg) {
  open_learner(object, is_intact_clustering, function(old) {
    with_choices(old, old$fit)
  }, arg)
}

is_intact_clustering <- function(x) {
  n <- x$fit$n
  n_clusters <- length(x$medoids)
  all(
    isTRUE(x$method %in% names(cluster_methods)), are_indices(x$medoids, n),
    are_indices(x$cluster, n_clusters), length(x$cluster) == n,
    identical(x$n_clusters %||% n_clusters, n_clusters),
    is.null(x$tree) || is_intact_tree(x$tree, n),
    is.null(x$counts) || is.numeric(x$counts$score)
  )
}
