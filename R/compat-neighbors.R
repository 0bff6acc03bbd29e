#' Pass Fermat neighbours to other packages
#'
#' Find the neighbours with `root = TRUE`: Rtsne and uwot silently distort very
#' large or small distances.
#'
#' @param nn A result of [fermat_knn()].
#' @param format A string: one of those below.
#' @return For each format:
#'   * `"Rtsne"`: `index` and `distance`, for `Rtsne::Rtsne_neighbors()`, which
#'     expects three times its `perplexity` neighbours.
#'   * `"uwot"`: `idx` and `dist`, for `uwot::umap(nn_method =)`. Each row comes
#'     first in its own list. New points get one more neighbour instead, so the
#'     same `n_neighbors` serves `uwot::umap_transform()`.
#'   * `"dbscan"`: a `kNN`, for `dbscan::sNNclust()` and `dbscan::jpclust()`.
#'     `dbscan::dbscan()` needs a `dist`.
#'   * `"Seurat"`: those of `"uwot"` as a `Neighbor`, for `Seurat::RunUMAP()`.
#'   * `"Seurat_nn"`, `"Seurat_snn"`: a `Graph` for `Seurat::FindClusters()`, as
#'     from `Seurat::FindNeighbors()` with a `k.param` of one more.
#' @seealso [fermat_annotate()], which stores Seurat's three.
#' @inherit fermat_knn references
#' @examples
#' nn <- fermat_knn(iris[, 1:4], 15, root = TRUE)
#' str(as_neighbors(nn, "uwot"))
#' @examplesIf requireNamespace("dbscan", quietly = TRUE)
#' groups <- dbscan::sNNclust(as_neighbors(nn, "dbscan"), 15, 5, minPts = 8)
#' table(groups$cluster, iris$Species)
#' @export
as_neighbors <- function(nn, format) {
  check_knn(nn)
  format <- check_choice(format, c(
    "Rtsne", "uwot", "dbscan", "Seurat", "Seurat_nn", "Seurat_snn"
  ))
  switch(format,
    Rtsne = list(index = nn$index, distance = nn$distance),
    uwot = lists_with_self(nn),
    dbscan = structure(
      list(dist = nn$distance, id = nn$index, k = ncol(nn$index), sort = TRUE),
      class = c("kNN", "NN")
    ),
    seurat_neighbors(nn, format)
  )
}

# `idx` and `dist`, with each row first in its own list, or one more if new.
lists_with_self <- function(nn) {
  if (is.null(nn$n_rows)) {
    idx <- cbind(seq_len(nrow(nn$index)), nn$index)
    return(list(idx = idx, dist = cbind(0, nn$distance)))
  }
  beyond <- if (!anyNA(nn$beyond$index)) nn$beyond
  list(
    idx = cbind(nn$index, beyond$index),
    dist = cbind(nn$distance, beyond$distance)
  )
}

check_within_sample <- function(nn, arg) {
  if (!is.null(nn$n_rows)) {
    abort_fermat("argument", "A neighbour graph joins the rows of one sample,
      but {.arg {arg}} has the neighbours of new points.")
  }
}

check_knn <- function(nn, arg = "nn") {
  check_supplied(nn, arg)
  has_lists <- is.list(nn) && is.matrix(nn$index) &&
    identical(dim(nn$index), dim(nn$distance))
  if (has_lists && anyNA(nn$index)) {
    abort_fermat("disconnected", c(
      "Some rows of {.arg {arg}} have too few neighbours that a path reaches.",
      i = "Find them with {.code disconnected = \"connect\"}."
    ))
  }
  is_valid <- has_lists && are_doubles(nn$distance, lengths = TRUE) &&
    are_integers(nn$index, length(nn$index), 1, nn$n_rows %||% nrow(nn$index))
  if (!is_valid) {
    abort_argument(nn, "a result of `fermat_knn()`", arg)
  }
}
