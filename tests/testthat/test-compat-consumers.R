skip_on_cran()

# Other packages' functions, on our results and on the oracle's.

roll <- withr::with_seed(1, swiss_roll(120)$x)
rownames(roll) <- paste0("p", 1:120)
rooted <- oracle(roll)^(1 / 3)
dimnames(rooted) <- list(rownames(roll), rownames(roll))

test_that("a result has the attributes of a dist", {
  expect_mapequal(attributes(fermat_dist(roll)), list(
    Size = 120L, Labels = rownames(roll), Diag = FALSE, Upper = FALSE,
    method = "fermat", class = "dist"
  ))
})

test_that("hclust and cmdscale read the distance", {
  d <- fermat_dist(roll, root = TRUE)
  expect_identical(
    cutree(hclust(d, "ward.D2"), 4),
    cutree(hclust(as.dist(rooted), "ward.D2"), 4)
  )
  expect_equal(abs(cmdscale(d)), abs(cmdscale(rooted)))
})

test_that("pam and silhouette read the distance", {
  skip_if_not_installed("cluster")
  d <- fermat_dist(roll, root = TRUE)
  found <- cluster::pam(d, 4)
  expect_equal(found$objective, cluster::pam(as.dist(rooted), 4)$objective)
  expect_named(found$clustering, rownames(roll))
  expect_equal(
    cluster::silhouette(found$clustering, d)[, 3],
    cluster::silhouette(found$clustering, dmatrix = rooted)[, 3]
  )
})

test_that("Rtsne reads the distance and the neighbours alike", {
  skip_if_not_installed("Rtsne")
  set.seed(2)
  start <- gaussian_points(120, 2)
  embed <- function(fun, ...) {
    fun(..., perplexity = 10, Y_init = start, max_iter = 10)$Y
  }
  expected <- embed(Rtsne::Rtsne, rooted, is_distance = TRUE)
  expect_gt(max(abs(expected - scale(start, scale = FALSE))), 0.1)
  d <- fermat_dist(roll, root = TRUE)
  expect_equal(embed(Rtsne::Rtsne, d, is_distance = TRUE), expected)
  nn <- as_neighbors(fermat_knn(roll, 30, root = TRUE), "Rtsne")
  expect_equal(embed(Rtsne::Rtsne_neighbors, nn$index, nn$distance), expected)
})

test_that("uwot builds one graph from the distance and from the neighbours", {
  skip_if_not_installed("uwot")
  embed <- function(...) {
    uwot::umap(
      ...,
      n_neighbors = 10, n_epochs = 5, init = "random", n_threads = 1,
      ret_extra = "fgraph"
    )
  }
  graph <- function(result) unname(as.matrix(result$fgraph))
  expected <- graph(embed(as.dist(rooted)))
  expect_equal(graph(embed(fermat_dist(roll, root = TRUE))), expected)
  nn <- as_neighbors(fermat_knn(roll, 9, root = TRUE), "uwot")
  found <- embed(NULL, nn_method = nn)
  expect_equal(graph(found), expected)
  expect_identical(dim(found$embedding), c(120L, 2L))
})

test_that("dbscan reads the distance and the neighbours", {
  skip_if_not_installed("dbscan")
  d <- fermat_dist(roll, root = TRUE)
  expected <- dbscan::dbscan(as.dist(rooted), 0.2, 4)$cluster
  expect_gt(max(expected), 1)
  expect_identical(dbscan::dbscan(d, 0.2, 4)$cluster, expected)
  nn <- as_neighbors(fermat_knn(roll, 12, root = TRUE), "dbscan")
  own <- dbscan::kNN(as.dist(rooted), 12)
  for (k in c(8, 12)) {
    expected <- dbscan::sNNclust(own, k, 5, 5)$cluster
    expect_gt(max(expected), 1)
    expect_identical(dbscan::sNNclust(nn, k, 5, 5)$cluster, expected)
    expect_identical(
      dbscan::jpclust(nn, k, 5)$cluster, dbscan::jpclust(own, k, 5)$cluster
    )
  }
  expect_output(print(nn), "120 objects")
})

test_that("igraph finds the distances in the edges", {
  skip_if_not_installed("igraph")
  x <- varied_data()$grid
  check <- function(alpha, k) {
    graph <- igraph::graph_from_data_frame(
      fermat_edges(quietly(fermat(x, alpha, k))),
      directed = FALSE, vertices = data.frame(row = seq_len(nrow(x)))
    )
    expect_true(igraph::is_simple(graph))
    expect_close(igraph::distances(graph), oracle(x, alpha, k))
  }
  for_each_case(check, c(1, 3), list(NULL, 2))
})
