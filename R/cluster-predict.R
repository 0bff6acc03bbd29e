#' @rdname fermat_cluster
#' @param prep `"auto"`, `"none"`, or a [fermat_prep()].
#' @param batch The sample that each row is from; see [fermat_batches].
#' @param k,metric,search,disconnected,neighbors,reduction,dims,data
#'   See [fermat()].
#' @param object,newdata A result, and new points or `NULL` for its rows.
#' @param type `"cluster"`, `"novelty"`, or `"prob"` for each cluster's share of
#'   a point's neighbours.
#' @export
predict.fermat_cluster <- function(object, newdata = NULL, ...,
                                   type = "cluster", batch = NULL,
                                   threads = NULL, progress = NULL) {
  check_dots(...)
  type <- check_choice(type, c("cluster", "prob", "novelty"))
  newdata <- with_batch(newdata, batch)
  object <- open_clustering(object, "object")
  run <- run_options(threads, progress)
  fit <- object$fit
  model <- object$novelty_model
  if (is.null(newdata)) {
    return(switch(type,
      cluster = object$cluster, novelty = model$rows,
      prob = row_shares(object, run)
    ))
  }
  nearest <- weighted_neighbors(fit, model$n_neighbors, newdata, run)
  novelty <- novelty_of_new(model, fit, newdata, run, nearest)
  if (type == "novelty") {
    return(novelty)
  }
  note_novel(novelty, model, "cluster")
  found <- place_in_clusters(object, newdata, run, nearest)
  found$cluster[blank_new_rows(fit, newdata, run)] <- NA
  label_rows(
    if (type == "prob") dense_shares(found$shares) else found$cluster,
    rownames(nearest$index)
  )
}

#' @importFrom stats fitted
#' @export
fitted.fermat_cluster <- function(object, ...) {
  predict.fermat_cluster(object, NULL, ...)
}

# The `cluster` of each new point, and its sparse `shares`. `nearest` is the
# points' `weighted_neighbors()`, if they are at hand.
place_in_clusters <- function(object, newdata, run, nearest = NULL) {
  fit <- object$fit
  nearest <- nearest %||%
    weighted_neighbors(fit, object$novelty_model$n_neighbors, newdata, run)
  before <- clusters_before(object)
  shares <- cluster_shares(nearest, before)
  if (object$method == "auto") {
    # Each point's largest share is written last.
    entries <- Matrix::mat2triplet(shares)
    rising <- order(entries$x)
    cluster <- replace(integer(), entries$i[rising], entries$j[rising])
    cluster[nearest$is_row] <- before[nearest$index[nearest$is_row, 1]]
  } else if (object$method == "kmedoids") {
    medoids <- object$splits$medoids %||% object$medoids
    cluster <- quietly(nearest_of(fit, medoids, run, newdata))
  } else {
    cluster <- before[quietly(nearest_row_to_new(fit, newdata, run))]
  }
  # New points that come as distances have a column for each row, and a part
  # takes only those of its own rows.
  is_table <- fit$metric == "precomputed" && !is.null(object$splits)
  if (is_table) {
    newdata <- read_like_sample(newdata, fit, "newdata", run)$read()
  }
  for (part in object$splits$parts) {
    own <- if (is_table) unname(newdata[, part$rows, drop = FALSE]) else newdata
    inner <- quietly(place_in_clusters(part$clustering, own, run))
    shares <- split_shares(shares, part$numbers[1], inner$shares)
    is_in <- cluster == part$numbers[1]
    cluster[is_in] <- part$numbers[inner$cluster[is_in]]
  }
  list(cluster = unname(cluster), shares = shares)
}

# The shares of the rows themselves. A row's share in a cluster that was split
# is divided by that clustering if the row is in it, and else by the sizes.
row_shares <- function(object, run) {
  fit <- object$fit
  nearest <- own_neighbors(cluster_graph(fit, run), fit$point_of_row)
  shares <- dense_shares(cluster_shares(nearest, clusters_before(object)))
  for (part in object$splits$parts) {
    sizes <- proportions(tabulate(part$clustering$cluster))
    inner <- matrix(sizes, fit$n, length(sizes), byrow = TRUE)
    inner[part$rows, ] <- row_shares(part$clustering, run)
    shares <- split_shares(shares, part$numbers[1], inner)
  }
  label_rows(dense_shares(shares), fit$labels)
}

# A sparse matrix of points by clusters: each cluster's share of the weights of
# the point's `nearest` rows.
cluster_shares <- function(nearest, cluster) {
  Matrix::sparseMatrix(
    c(row(nearest$index)), cluster[c(nearest$index)],
    x = c(nearest$weights), dims = c(nrow(nearest$index), max(cluster))
  )
}

# What `weighted_neighbors()` would give to some of the fit's own points. Each
# is its own first neighbour.
own_neighbors <- function(nn_graph, points) {
  kept <- seq_len(ncol(nn_graph$index) - 1)
  index <- cbind(points, nn_graph$index[points, kept, drop = FALSE])
  index[] <- first_rows(nn_graph$fit)[c(index)]
  distance <- cbind(0, nn_graph$distance[points, kept, drop = FALSE])
  list(index = index, weights = neighbor_weights(distance))
}

# Divide the shares of cluster `id` among its pieces, the others of which are
# added as the last columns.
split_shares <- function(shares, id, pieces) {
  pieces <- shares[, id] * pieces
  shares[, id] <- pieces[, 1]
  cbind(shares, pieces[, -1, drop = FALSE])
}

dense_shares <- function(shares) {
  check_size(
    8 * prod(dim(shares)), "The shares", "Predict fewer rows at a time."
  )
  `colnames<-`(as.matrix(shares), seq_len(ncol(shares)))
}

# Each row's cluster before any `within`.
clusters_before <- function(object) {
  placed_clusters(object, object$splits$before %||% object$cluster)
}
