#' @rdname fermat_cluster
#' @param prep `"auto"`, `"none"`, or steps from [fermat_prep()].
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

# The cluster of the nearest medoid for K-medoids, and else of the nearest row.
nearest_cluster <- function(object, newdata, run) {
  if (object$method == "kmedoids") {
    medoids <- object$splits$medoids %||% object$medoids
    return(nearest_of(object$fit, medoids, run, newdata))
  }
  nearest <- nearest_row_to_new(object$fit, newdata, run)
  cluster <- clusters_before(object)
  label_rows(cluster[nearest], names(nearest))
}

#' The `cluster` of each new point, and its sparse `shares`
#'
#' @param nearest `NULL`, or the points' `weighted_neighbors()`.
#' @noRd
place_in_clusters <- function(object, newdata, run, nearest = NULL) {
  nearest <- nearest %||% weighted_neighbors(
    object$fit, object$novelty_model$n_neighbors, newdata, run
  )
  before <- clusters_before(object)
  shares <- cluster_shares(nearest, before)
  if (object$method == "auto") {
    entries <- Matrix::mat2triplet(shares)
    rising <- order(entries$x)
    cluster <- replace(integer(), entries$i[rising], entries$j[rising])
    cluster[nearest$is_row] <- before[nearest$index[nearest$is_row, 1]]
  } else {
    cluster <- quietly(nearest_cluster(object, newdata, run))
  }
  is_table <- object$fit$metric == "precomputed" && !is.null(object$splits)
  if (is_table) {
    newdata <- read_like_sample(newdata, object$fit, "newdata", run)$read()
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

# The shares of the rows themselves. One that was split has its strength in its
# piece, and the rest of its cluster's share as that clustering divides it.
row_shares <- function(object, run) {
  fit <- object$fit
  cluster <- clusters_before(object)
  nearest <- own_neighbors(cluster_graph(fit, run), fit$point_of_row)
  shares <- dense_shares(cluster_shares(nearest, cluster))
  for (part in object$splits$parts) {
    id <- part$numbers[1]
    pieces <- part$clustering$cluster
    inner <- matrix(
      proportions(tabulate(pieces)), fit$n, max(pieces),
      byrow = TRUE
    )
    inner[part$rows, ] <- row_shares(part$clustering, run)
    shares <- split_shares(shares, id, inner)
  }
  label_rows(dense_shares(shares), fit$labels)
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
