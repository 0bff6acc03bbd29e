#' Hierarchical clustering with the Fermat distance
#'
#' The tree behind [fermat_cluster()], for [stats::cutree()] and
#' [stats::as.dendrogram()], at any number of rows. `plot()` draws the top of a
#' large tree, with a triangle for each branch that is cut off.
#'
#' A large sample is gathered in cells, whose rows join at height 0, so only
#' cuts into fewer clusters than cells mean anything. The automatic tree's cuts
#' are the clusters of [fermat_cluster()], and its heights only rank the joins.
#' Up to 3,000 distinct points, `"ward"` gives
#' `hclust(fermat_dist(fit, root = TRUE), "ward.D2")`.
#'
#' @inheritParams fermat
#' @param x Data, a fit, or an automatic clustering. For `plot()`, a tree.
#' @param alpha,approximate As in [fermat_cluster()].
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param method `"auto"`, or the plain linkage `"ward"` or `"single"`.
#' @param prep `"auto"`, `"none"`, or steps from [fermat_prep()].
#' @param batch The sample that each row is from; see [fermat_batches].
#' @param k,metric,search,disconnected,neighbors,reduction,dims,data
#'   See [fermat()].
#' @return An `hclust` of class `fermat_hclust`, whose `alpha`, `tree_method`,
#'   `approximate` and `fit` say what was used.
#' @examples
#' set.seed(1)
#' roll <- swiss_roll(1000)
#' tree <- fermat_hclust(roll$x)
#' plot(tree)
#' table(cutree(tree, 4), roll$cluster)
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
    return(as_fermat_hclust(held_tree(x), match.call()))
  }
  input <- tree_input(x, settings, NULL, approximate, run)
  fit <- input$fit
  tree <- if (method == "auto") {
    consensus_tree(cluster_graph(fit, run), input$data, NULL, approximate, run)
  } else {
    linkage_tree(fit, linkage_of(method), approximate, run)
  }
  as_fermat_hclust(list(
    tree = tree, method = method, fit = fit,
    approximate = is_on_leaves(tree, fit) || fit$search != "exact"
  ), match.call())
})

linkage_of <- function(method) if (method == "single") "single" else "ward.D2"

held_tree <- function(x) {
  result <- open_clustering(x, "x")
  if (is.null(result$tree)) {
    abort_fermat("argument", c(
      "{.arg x} is a clustering by {.val {result$method}}, which has no tree.",
      i = "Use {.code fermat_hclust(x$fit)}."
    ))
  }
  result
}

is_intact_tree <- function(tree, n) {
  n_leaves <- length(tree$order)
  has_parts <- all(
    length(tree$leaf) == n, are_indices(tree$leaf, n_leaves),
    has_finite_rows(tree$height, n_leaves - 1),
    has_finite_rows(tree$merge, n_leaves - 1)
  )
  has_parts && all(abs(tree$merge) <= n_leaves) &&
    (is.null(tree$runs) || is_intact_consensus(tree, n))
}

is_intact_consensus <- function(tree, n) {
  n_leaves <- length(tree$order)
  joined <- c(-seq_len(n_leaves), seq_len(n_leaves - 2))
  is_tree <- function(tree) {
    is.matrix(tree$merge) && setequal(tree$merge, joined) &&
      all(tree$merge < row(tree$merge)) &&
      are_indices(c(tree$n_usual, tree$n_finest), n_leaves)
  }
  all(
    vapply(c(list(tree), tree$runs), is_tree, logical(1)),
    are_indices(tree$center, n), length(tree$center) == 2 * n_leaves - 1
  )
}

#' @param result A list of `tree`, `method`, `fit` and `approximate`.
#' @param call The user's call.
#' @noRd
as_fermat_hclust <- function(result, call) {
  fit <- result$fit
  structure(c(expand_leaves(result$tree), list(
    labels = fit$labels, method = linkage_of(result$method), call = call,
    dist.method = paste0("rooted Fermat, alpha ", format(fit$alpha)),
    alpha = fit$alpha, tree_method = result$method,
    approximate = result$approximate, fit = fit
  )), class = c("fermat_hclust", "hclust"))
}

#' `merge`, `height` and `order` for the rows, by the conventions of `hclust()`
#'
#' The rows of a leaf join in pairs, round after round, so the tree is shallow.
#'
#' @param tree A result of `consensus_tree()` or `linkage_tree()`.
#' @noRd
expand_leaves <- function(tree) {
  node <- -order(tree$leaf)
  leaf <- tree$leaf[-node]
  merge <- matrix(0L, 0, 2)
  while (anyDuplicated(leaf)) {
    second <- which(sequence(tabulate(leaf)) %% 2 == 0)
    joined <- nrow(merge) + seq_along(second)
    merge <- rbind(merge, cbind(node[second - 1], node[second]))
    node[second - 1] <- joined
    node <- node[-second]
    leaf <- leaf[-second]
  }
  above <- tree$merge + nrow(merge)
  above[tree$merge < 0] <- node[-tree$merge[tree$merge < 0]]
  height <- c(numeric(nrow(merge)), tree$height)
  merge <- rbind(merge, above)
  # Rows come before branches, and of two alike the earlier comes first.
  rank <- ifelse(merge < 0, -merge, merge + length(tree$leaf))
  swapped <- rank[, 1] > rank[, 2]
  merge[swapped, ] <- merge[swapped, 2:1]
  list(merge = merge, height = height, order = leaf_order(merge))
}

# The leaves of an `hclust`'s `merge` from left to right.
leaf_order <- function(merge) {
  order <- nrow(merge)
  while (any(order > 0)) {
    is_branch <- order > 0
    children <- t(merge[order[is_branch], , drop = FALSE])
    order <- rep(order, is_branch + 1L)
    order[order > 0] <- children
  }
  -order
}

#' @export
print.fermat_hclust <- function(x, ...) {
  print_learner(x, "Tree of a Fermat clustering", c(
    method = x$tree_method, search = x$fit$search,
    `top heights` = format_head(rev(x$height), 6)
  ))
  invisible(x)
}
