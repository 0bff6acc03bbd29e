#' Pass Fermat neighbours to other packages
#'
#' Puts the result of [fermat_knn()] in the form that another package reads.
#' Find the neighbours with `root = TRUE`: Rtsne and uwot silently distort
#' distances of a very large or very small scale.
#'
#' @param nn A result of [fermat_knn()].
#' @param format A string: `"Rtsne"`, `"uwot"`, `"dbscan"`, `"Seurat"`,
#'   `"Seurat_nn"` or `"Seurat_snn"`.
#'
#' @return For each format:
#'   * `"Rtsne"`: `index` and `distance`, the first two arguments of
#'     `Rtsne::Rtsne_neighbors()`, which expects three times its `perplexity`
#'     neighbours.
#'   * `"uwot"`: `idx` and `dist`, for the argument `nn_method` of
#'     `uwot::umap()`. Each row comes first in its own list, so there is one
#'     more column. New points get one more neighbour in its place, so the
#'     same `n_neighbors` serves `uwot::umap_transform()`.
#'   * `"dbscan"`: an object of class `kNN`, for `dbscan::sNNclust()` and
#'     `dbscan::jpclust()`. `dbscan::dbscan()` itself needs a `dist`.
#'   * `"Seurat"`: a `Neighbor` object with the lists of `"uwot"`, for
#'     `Seurat::RunUMAP()`.
#'   * `"Seurat_nn"`, `"Seurat_snn"`: a `Graph`, as `Seurat::FindNeighbors()`
#'     makes them with a `k.param` of one more, for `Seurat::FindClusters()`.
#'     The first has 1 for each row and its neighbours. The second has the
#'     Jaccard index of two such lists, where it is at least 1/15.
#' @seealso [fermat_annotate()], which stores all three in a Seurat object.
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
  index <- nn$index
  distance <- nn$distance
  switch(format,
    Rtsne = list(index = index, distance = distance),
    uwot = lists_with_self(nn),
    dbscan = structure(
      list(dist = distance, id = index, k = ncol(index), sort = TRUE),
      class = c("kNN", "NN")
    ),
    seurat_neighbors(nn, format)
  )
}

# `idx` and `dist`, with each row first in its own list, or one more if new.
lists_with_self <- function(nn) {
  if (!is.null(nn$n_rows)) {
    beyond <- if (!anyNA(nn$beyond$index)) nn$beyond
    return(list(
      idx = cbind(nn$index, beyond$index),
      dist = cbind(nn$distance, beyond$distance)
    ))
  }
  rows <- seq_len(nrow(nn$index))
  list(
    idx = cbind(rows, nn$index, deparse.level = 0), dist = cbind(0, nn$distance)
  )
}

check_within_sample <- function(nn, arg) {
  if (!is.null(nn$n_rows)) {
    abort_fermat("argument", "A graph joins the rows of one sample, but
      {.arg {arg}} has the neighbours of new points.")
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
    abort_argument(nn, "a result of `fermat_knn()`", arg, environment())
  }
}
