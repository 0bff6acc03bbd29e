# Spectral clustering (Ng, Jordan and Weiss, 2002) on the graph of Fermat
# neighbours, with the local scales of Zelnik-Manor and Perona (2004).

spectral_exact_rows <- 20000

# Equal rows count once. The approximate route clusters the centres of cells,
# and every other row joins the one nearest to it in the whole graph.
cluster_spectral <- function(fit, n_clusters, approximate, run) {
  approximate <- is_approximate(approximate, fit, spectral_exact_rows)
  rows <- distinct_rows(fit)
  if (approximate) {
    rows <- coarse_rows(fit, max(5000, 20 * n_clusters), run)$rows
  }
  neighbors <- nearest_rows(
    sample_fit(fit, rows, run), neighbor_count(length(rows), n_clusters), run
  )
  embedding <- spectral_embedding(neighbors, n_clusters)
  anchors <- rows[embedding$rows]
  centers <- kmeans_centers(embedding$points, n_clusters, run)
  cluster <- nearest_center(embedding$points, centers)
  anchor_of_row <- match(fit$point_of_row, fit$point_of_row[anchors])
  if (anyNA(anchor_of_row)) {
    anchor_of_row <- nearest_of(fit, anchors, run)
  }
  list(
    cluster = cluster[anchor_of_row],
    medoids = anchors[central_rows(embedding$points, cluster, n_clusters)],
    approximate = approximate
  )
}

# Fewer than a cluster of average size holds, or every cluster would be cut.
neighbor_count <- function(n, n_clusters) {
  as.integer(max(1, min(15, n %/% n_clusters - 1)))
}

# The leading eigenvectors with rows scaled to length 1, and the `rows` they
# cover. Each component repeats the eigenvalue 1, which Lanczos iterations miss,
# so those vectors are written down and the solver looks only for the rest. Of
# more components than clusters, the largest are kept.
spectral_embedding <- function(neighbors, n_clusters) {
  component <- call_core(cpp_neighbor_components(neighbors$index))
  sizes <- tabulate(component)
  kept <- utils::head(order(sizes, decreasing = TRUE), n_clusters)
  rows <- which(component %in% kept)
  vectors <- outer(component[rows], kept, "==") + 0
  if (length(kept) < n_clusters) {
    affinity <- local_affinity(neighbors)
    root_degree <- sqrt(Matrix::rowSums(affinity))
    known <- vectors * root_degree
    known <- sweep(known, 2, sqrt(colSums(known^2)), "/")
    # The shift by 1 keeps the wanted eigenvalues clear of 0, near which the
    # solver's relative tolerance cannot be met.
    multiply <- function(v) {
      as.vector(affinity %*% (v / root_degree)) / root_degree + v -
        3 * drop(known %*% crossprod(known, v))
    }
    rest <- top_eigen(multiply, length(rows), n_clusters - length(kept), 1e-7)
    vectors <- cbind(known, rest$vectors)
  }
  list(points = vectors / sqrt(rowSums(vectors^2)), rows = rows)
}

# exp(-d^2 / (s_i s_j)) between neighbours, made symmetric, where s is the
# distance to the tenth neighbour. The floor keeps a few outliers from forming
# what is numerically a component.
local_affinity <- function(neighbors) {
  n <- nrow(neighbors$index)
  distance <- c(neighbors$distance)
  scale <- neighbors$distance[, min(10, ncol(neighbors$index))]
  from <- rep_len(seq_len(n), length(distance))
  to <- c(neighbors$index)
  exponent <- (distance / scale[from]) * (distance / scale[to])
  exponent[distance == 0] <- 0
  weight <- pmax(exp(-exponent), 0.01)
  Matrix::sparseMatrix(
    c(from, to), c(to, from), x = c(weight, weight), dims = c(n, n)
  )
}
