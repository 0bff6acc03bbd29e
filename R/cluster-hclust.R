#' Hierarchical clustering with the Fermat distance
#'
#' The tree behind [fermat_cluster()], for [stats::cutree()] and
#' [stats::as.dendrogram()], at any number of rows. `plot()` draws the top of a
#' large tree.
#'
#' Many rows are first gathered in leaves, within which they join at height 0.
#' The automatic tree's heights only rank the joins. Up to 3,000 distinct
#' points, `"ward"` gives `hclust(fermat_dist(fit, root = TRUE), "ward.D2")`.
#' Every method chooses alpha 3.
#'
#' @inheritParams fermat_cluster
#' @param x Data, a fit, or an automatic clustering. For `plot()`, a tree.
#' @param alpha,approximate As in [fermat_cluster()].
#' @param method `"auto"`, or the plain linkage `"ward"` or `"single"`.
#' @return An `hclust` of class `fermat_hclust`, with the `alpha`,
#'   `tree_method`, `approximate` and `fit` that were used.
#' @examples
#' tree <- fermat_hclust(faithful)
#' plot(tree)
#' table(cutree(tree, 2))
#' @export
fermat_hclust <- with_settings(function(
    x, alpha = "auto", ..., method = "auto", approximate = NULL, prep = "auto",
    search = "auto", settings, threads = NULL, progress = NULL) {
  check_dots(...)
  check_supplied(x, "x")
  method <- check_choice(method, c("auto", "ward", "single"))
  check_optional_flag(approximate)
  run <- run_options(threads, progress)
  if (inherits(x, "fermat_cluster")) {
    check_tree_alone(settings, method, approximate)
    input <- open_clustering(x, "x")
    method <- input$method
    tree <- input$tree %||% abort_fermat("argument", c(
      "{.arg x} is a clustering by {.val {method}}, which has no tree.",
      i = "Use {.code fermat_hclust(x$fit)}."
    ))
  } else {
    input <- tree_input(x, settings, NULL, approximate, run)
    tree <- if (method == "auto") {
      nn_graph <- cluster_graph(input$fit, run)
      consensus_tree(nn_graph, input$data, run, approximate = approximate)
    } else {
      linkage_tree(input$fit, method, approximate, run)
    }
  }
  fit <- input$fit
  approximate <- is_on_leaves(tree, fit) || fit$search != "exact"
  structure(c(expand_leaves(tree), list(
    labels = fit$labels, method = linkage_of(method), call = match.call(),
    dist.method = paste0("rooted Fermat, alpha ", format(fit$alpha)),
    alpha = fit$alpha, tree_method = method, approximate = approximate,
    fit = fit
  )), class = c("fermat_hclust", "hclust"))
})

# `merge`, `height` and `order` for the rows, by the conventions of `hclust()`.
# The rows of a leaf join in pairs, round after round, so the tree is shallow.
expand_leaves <- function(tree) {
  branch <- -order(tree$leaf)
  leaf <- tree$leaf[-branch]
  merge <- matrix(0L, 0, 2)
  while (anyDuplicated(leaf)) {
    second <- which(sequence(tabulate(leaf)) %% 2 == 0)
    joined <- nrow(merge) + seq_along(second)
    merge <- rbind(merge, cbind(branch[second - 1], branch[second]))
    branch[second - 1] <- joined
    branch <- branch[-second]
    leaf <- leaf[-second]
  }
  above <- tree$merge + nrow(merge)
  above[tree$merge < 0] <- branch[-tree$merge[tree$merge < 0]]
  height <- c(numeric(nrow(merge)), tree$height)
  merge <- rbind(merge, above)
  # Rows come before joins, and of two alike the earlier comes first.
  rank <- ifelse(merge < 0, -merge, merge + length(tree$leaf))
  swapped <- rank[, 1] > rank[, 2]
  merge[swapped, ] <- merge[swapped, 2:1]
  list(merge = merge, height = height, order = leaf_order(merge))
}

#' @export
print.fermat_hclust <- function(x, ...) {
  print_learner(x, "Tree of a Fermat clustering", c(
    method = x$tree_method,
    `heights of the last joins` = format_head(rev(x$height), 6)
  ))
  invisible(x)
}
