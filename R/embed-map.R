#' Draw a map of the data
#'
#' Lays out the rows so that each stays near its Fermat neighbours, by UMAP's
#' forces or by t-SNE.
#'
#' The map gains where the data lies on thin curves or surfaces that pass close
#' to each other. On noisy clouds, such as most single-cell data, it is as good
#' as UMAP's and no better. The layout starts from the lengths of optimal paths,
#' which unrolls a surface and keeps related groups together. The sizes of
#' groups and gaps mean little; [fermat_mds()] keeps distances.
#'
#' The map obeys [set.seed()]. `predict()` puts a new point among its nearest
#' rows without moving them, even if it is unlike them all.
#'
#' @inheritParams fermat
#' @param x Data, a fit, or a learner's result, whose fit is then used.
#' @param n_dims The number of dimensions, at most 3 for t-SNE.
#' @param method `"umap"`, or `"tsne"`, which needs the Rtsne package.
#' @param n_neighbors How many neighbours hold each point. `NULL` is 15, or 45
#'   for t-SNE, whose perplexity is a third of it.
#' @param min_dist From 0 to 1: how far apart UMAP draws close points.
#' @param n_epochs The rounds of the layout, or `NULL` to choose.
#' @param alpha,k See [fermat()]. Left out, `k` is `n_neighbors`, which gives
#'   the neighbours of the exact distance.
#' @param prep `"auto"`, `"none"`, or a result of [fermat_prep()].
#' @param batch The sample that each row is from; see [fermat_batches].
#' @param metric,search,disconnected,neighbors,reduction,dims,data
#'   See [fermat()].
#' @return A list of class `fermat_embed`, with the `points`, which `fitted()`
#'   gives; the `method`, `alpha`, `n_neighbors`, `approximate` and `fit` that
#'   were used; and the `cluster` of a clustering.
#' @seealso [plot.fermat_embed()]
#' @references
#' McInnes, L., Healy, J. and Melville, J. (2018). UMAP: Uniform manifold
#' approximation and projection for dimension reduction. arXiv:1802.03426.
#'
#' van der Maaten, L. (2014). Accelerating t-SNE using tree-based algorithms.
#' *Journal of Machine Learning Research*, 15, 3221-3245.
#' @examples
#' set.seed(1)
#' map <- fermat_embed(iris[-(1:3), 1:4])
#' map
#' plot(map, iris$Species[-(1:3)])
#' points(predict(map, iris[1:3, 1:4]), pch = 4, cex = 2)
#' @export
fermat_embed <- with_settings(function(x, n_dims = 2, ..., method = "umap",
                                       alpha = 2.5, n_neighbors = NULL,
                                       min_dist = 0.01, n_epochs = NULL,
                                       prep = "auto", search = "auto", settings,
                                       threads = NULL, progress = NULL) {
  check_dots(...)
  layout <- check_layout(method, n_dims, n_neighbors, min_dist, n_epochs)
  run <- run_options(threads, progress)
  chooses_k <- !was_given(settings, "k") && is.null(neighbors)
  if (chooses_k) settings$k <- layout$n_neighbors
  draft <- learner_draft(fit_within(x), settings, run)
  check_below_points(n_dims, draft)
  if (!is.null(n_neighbors)) check_below_points(n_neighbors, draft)
  layout$n_neighbors <- min(layout$n_neighbors, draft$n_points - 1L)
  check_size(
    100 * draft$n_points * layout$n_neighbors, "The layout",
    "Use a smaller {.arg n_neighbors}."
  )
  # Links between the pieces of a graph with this `k` change no neighbour.
  fit <- suppressMessages(
    connected_fit(draft, run),
    if (chooses_k) "fermat_message_connected" else character()
  )
  nn_graph <- neighbor_graph(fit, layout$n_neighbors, run)
  points <- if (layout$method == "tsne") {
    tsne_layout(nn_graph, layout$n_dims, layout$n_epochs %||% 1000L, run)
  } else {
    epochs <- layout$n_epochs %||% if (fit$n_points < 10000) 500L else 200L
    forces <- layout_forces(layout$min_dist, repulsion = 4, epochs)
    graph_layout(nn_graph, layout$n_dims, forces, run)
  }
  points <- points[fit$point_of_row, , drop = FALSE]
  fields <- list(
    points = name_axes(points, fit$labels, map_axes[[layout$method]]),
    method = layout$method, n_neighbors = layout$n_neighbors,
    cluster = if (inherits(x, "fermat_cluster")) x$cluster
  )
  new_learner("fermat_embed", fields, fit)
})

map_axes <- c(umap = "UMAP", tsne = "tSNE")

# The user's arguments of `fermat_embed()` that shape the layout, as a list.
check_layout <- function(method, n_dims, n_neighbors, min_dist, n_epochs) {
  method <- check_choice(method, names(map_axes))
  is_tsne <- method == "tsne"
  if (is_tsne && !requireNamespace("Rtsne", quietly = TRUE)) {
    abort_fermat("argument", c(
      "{.code method = \"tsne\"} needs the Rtsne package.",
      i = "Run {.code install.packages(\"Rtsne\")}."
    ))
  }
  n_neighbors <- n_neighbors %||% if (is_tsne) 45L else 15L
  list(
    method = method,
    n_dims = check_whole(n_dims, max = if (is_tsne) 3 else Inf),
    n_neighbors = check_whole(n_neighbors, min = 2),
    min_dist = check_number(min_dist, min = 0, max = 1),
    n_epochs = if (!is.null(n_epochs)) check_whole(n_epochs)
  )
}

# The fit that a learner's result holds, or else `x` itself.
fit_within <- function(x) {
  check_supplied(x, "x")
  if (holds_fit(x)) x[["fit"]] else x
}

holds_fit <- function(x) {
  is.list(x) && is.object(x) && inherits(unclass(x)[["fit"]], "fermat")
}

# t-SNE from the start of `graph_layout()`, with a perplexity of a third of the
# neighbours.
tsne_layout <- function(nn_graph, n_dims, n_epochs, run) {
  coarse <- coarsen(nn_graph, layout_supernodes, run)
  start <- unrolled_places(coarse, n_dims, run)
  start <- start[coarse$supernode, , drop = FALSE]
  count <- ncol(nn_graph$index)
  # The weights do not depend on a row's scale, but the search for them does.
  reach <- pmax(nn_graph$distance[, count], .Machine$double.xmin)
  # Rtsne exaggerates at first only if told to, when it is given a start.
  Rtsne::Rtsne_neighbors(
    unname(nn_graph$index), unname(nn_graph$distance / reach),
    dims = n_dims, perplexity = count / 3, max_iter = n_epochs,
    Y_init = 7e-4 * start + stats::rnorm(length(start), sd = 1e-6),
    eta = max(200, nrow(start) / 12), stop_lying_iter = n_epochs %/% 4,
    mom_switch_iter = n_epochs %/% 4, num_threads = run$threads, verbose = FALSE
  )$Y
}

#' @rdname fermat_embed
#' @param object,newdata A result, and new points as in [fermat_cross()].
#' @export
predict.fermat_embed <- function(object, newdata = NULL, ..., batch = NULL,
                                 threads = NULL, progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  object <- open_learner(object, is_intact_embedding)
  run <- run_options(threads, progress)
  if (is.null(newdata)) {
    return(object$points)
  }
  nearest <- rows_near_new(object$fit, newdata, run)
  points <- place_on_map(object$points, nearest)
  dimnames(points) <- list(rownames(nearest$index), colnames(object$points))
  points
}

#' @export
fitted.fermat_embed <- function(object, ...) {
  predict.fermat_embed(object, NULL, ...)
}

#' @export
print.fermat_embed <- function(x, ...) {
  result <- open_learner(x, is_intact_embedding)
  print_learner(result, "Fermat map", c(
    method = result$method, dimensions = ncol(result$points),
    neighbours = result$n_neighbors
  ))
  invisible(x)
}

is_intact_embedding <- function(x) {
  is.matrix(x$points) && ncol(x$points) > 0 &&
    has_finite_rows(x$points, x$fit$n)
}
