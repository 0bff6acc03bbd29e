#' Hierarchical clustering with the Fermat distance
#'
#' The tree behind [fermat_cluster()], for [stats::cutree()],
#' [stats::as.dendrogram()] and `plot()`, at any number of rows.
#'
#' Up to 3,000 distinct points, `method = "ward"` gives
#' `hclust(fermat_dist(fit, root = TRUE), "ward.D2")`. Above that there is no n
#' by n matrix. The rows are gathered in 1,500 cells, whose distances go through
#' the whole graph of up to 20,000 points. The rows of a cell join at height 0,
#' so only cuts into fewer clusters than cells mean anything.
#'
#' [fermat_cluster()] does more than `cutree()`: it gives no cluster to a branch
#' of under five rows, and it polishes the borders. With `"merged_ward"`, whose
#' tree is that of `"ward"`, it also regroups the branches.
#'
#' @inheritParams fermat_cluster
#' @param x Data or a fit, as in [fermat_cluster()]. Or a result of
#'   [fermat_cluster()] by a method that has a tree, with no other argument.
#' @param alpha A number of at least 1, or `"auto"`. A fit keeps its own alpha
#'   unless you pass `"auto"`.
#' @param ... Must be empty.
#' @param method A string: a method with a tree in [fermat_cluster_methods],
#'   or `"auto"` for the tree that `fermat_cluster(x)` chooses. `NULL` means
#'   `"auto"`, but `"ward"` for a fit or a given alpha.
#' @return An `hclust` that also has the class `fermat_hclust` and the fields
#'   `alpha`, `tree_method`, `approximate` and `fit`, which say what was used.
#' @examples
#' set.seed(1)
#' roll <- swiss_roll(300)
#' tree <- fermat_hclust(roll$x, alpha = 3)
#' plot(tree, labels = FALSE)
#' table(cutree(tree, 4), roll$cluster)
#' @export
fermat_hclust <- with_settings(function(x, alpha = "auto", ..., method = NULL,
                                        approximate = NULL,
                                        prep = "auto", search = "auto",
                                        settings,
                                        threads = NULL, progress = NULL) {
  check_dots(...)
  check_supplied(x, "x")
  check_optional_flag(approximate)
  run <- run_options(threads, progress)
  if (inherits(x, "fermat_cluster")) {
    check_tree_alone(c(which(attr(settings, "given")), method = method, approximate = approximate))
    return(as_fermat_hclust(held_tree(x), match.call()))
  }
  is_open <- is_alpha_open(x, settings)
  method <- method %||% if (is_open) "auto" else "ward"
  check_choice(method, c("auto", tree_methods))
  task <- list(method = method, approximate = approximate)
  open <- open_models(x, alpha, settings, task, run)
  model <- open$models[[1]]
  if (length(open$models) > 1) {
    n_clusters <- choose_count(open, NULL, run)$n_clusters
    model <- best_tree_model(open, n_clusters, run)$model
  }
  as_fermat_hclust(list(
    tree = row_tree(model), method = model$method, fit = whole_fit(model, run),
    approximate = is_sampled(model)
  ), match.call())
})

check_tree_alone <- function(given) {
  if (length(given) > 0) {
    abort_fermat("argument", "{.arg {names(given)[1]}} cannot be given with a
      clustering, whose tree is grown already.")
  }
}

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

#' What a result keeps of a model's tree: `merge`, `height` and `order` as in an
#' `hclust` of the leaves, and the `leaf` of each of the user's rows
#' @noRd
row_tree <- function(model) {
  c(
    model$tree$hclust[c("merge", "height", "order")],
    list(leaf = model$tree$leaf[model$view$nearest])
  )
}

is_intact_tree <- function(tree, n) {
  n_leaves <- length(tree$order)
  length(tree$leaf) == n && are_indices(tree$leaf, n_leaves) &&
    has_finite_rows(tree$height, n_leaves - 1) &&
    has_finite_rows(tree$merge, n_leaves - 1) &&
    all(abs(tree$merge) <= n_leaves)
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
#' @param tree A result of `row_tree()`.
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

#' The leaves of an `hclust`'s `merge` from left to right
#' @noRd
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
  title <- paste("Tree of Fermat", cluster_methods[[x$tree_method]])
  print_learner(x, title, c(
    method = x$tree_method, search = x$fit$search,
    `top heights` = format_head(rev(x$height), 6)
  ))
  invisible(x)
}
