test_that("every method and route separates two rings, old points and new", {
  set.seed(1)
  rings <- two_rings(300)
  new <- two_rings(20)
  for (method in c("kmedoids", "spectral", "mds")) {
    for (approximate in c(FALSE, TRUE)) {
      result <- fermat_cluster(rings$x, 2, method = method,
                               approximate = approximate)
      expect_same_partition(
        c(result$cluster, predict(result, new$x)), c(rings$ring, new$ring)
      )
      expect_identical(result$cluster[result$medoids], 1:2)
      expect_identical(result$approximate, approximate)
    }
  }
})

test_that("K-medoids finds the Swiss roll's clusters; alpha = 1 does not", {
  set.seed(2)
  roll <- swiss_roll(1000)
  purity <- function(result) {
    sum(apply(table(result$cluster, roll$cluster), 1, max)) / 1000
  }
  expect_gt(purity(kmedoids(roll$x, 4)), 0.9)
  expect_lt(purity(kmedoids(roll$x, 4, alpha = 1)), 0.7)
})

test_that("the spectral embedding spans the top eigenvectors of the graph", {
  set.seed(3)
  # Two components, so that one eigenvalue repeats.
  x <- gaussian_points(200, 2) + rep(c(0, 50), each = 100)
  nearest <- fermat_knn(x, 15, root = TRUE)
  scale <- nearest$distance[, 10]
  affinity <- matrix(0, 200, 200)
  for (i in 1:200) {
    j <- nearest$index[i, ]
    kernel <- exp(-nearest$distance[i, ]^2 / (scale[i] * scale[j]))
    affinity[i, j] <- pmax(kernel, 0.01)
  }
  affinity <- affinity + t(affinity)
  degree <- rowSums(affinity)
  vectors <- eigen(affinity / sqrt(outer(degree, degree)))$vectors[, 1:5]
  expect_equal(
    tcrossprod(spectral_embedding(nearest, 5)$points),
    tcrossprod(vectors / sqrt(rowSums(vectors^2))), tolerance = 1e-4
  )
})

test_that("spectral clustering gives spare components to the nearest", {
  set.seed(4)
  blob <- rep(1:3, c(60, 60, 20))
  x <- gaussian_points(140, 2) + c(0, 100, 130)[blob]
  result <- fermat_cluster(x, 2, alpha = 2, method = "spectral")
  expect_same_partition(result$cluster, blob > 1)
})

test_that("size alone picks the routes that sample", {
  set.seed(5)
  rings <- two_rings(20002)
  fit <- fermat(rings$x)
  for (method in c("kmedoids", "spectral", "mds")) {
    result <- fermat_cluster(fit, 2, method = method)
    expect_true(result$approximate)
    expect_same_partition(result$cluster, rings$ring)
  }
})

test_that("the eigengap is the largest ratio from the least dimension on", {
  expect_equal(eigengap_dimension(c(100, 9, 8, 1, 0.9), 2), 3)
  expect_equal(eigengap_dimension(c(100, 9, 8, 1, 0.9), 0), 1)
  expect_equal(eigengap_dimension(c(5, 4, 0, 0, 0), 3), 2)
})

test_that("k-means ends with each centre at the mean of its points", {
  set.seed(6)
  points <- gaussian_points(200, 2)
  centers <- kmeans_centers(points, 4, run_options(1, FALSE))
  peer <- kmeans(points, centers, algorithm = "Lloyd")
  expect_equal(centers, unname(peer$centers))
  expect_identical(nearest_center(points, centers), peer$cluster)
})

test_that("from one cluster to one a point, no cluster is empty", {
  set.seed(7)
  x <- gaussian_points(6, 2)[c(1:6, 1), ]
  for (method in c("kmedoids", "spectral", "mds")) {
    for (n_clusters in c(1, 3, 6)) {
      result <- fermat_cluster(x, n_clusters, method = method)
      expect_setequal(result$cluster, seq_len(n_clusters))
      expect_identical(result$cluster[7], result$cluster[1])
    }
    expect_error(fermat_cluster(x, 7, method = method), "only 6 distinct",
                 class = "fermat_error_argument")
  }
})

test_that("a far new point joins the cluster on its side, at any alpha", {
  set.seed(8)
  for (method in c("kmedoids", "spectral", "mds")) {
    result <- fermat_cluster(c(1:50, 54:103), 2, 16, method = method)
    found <- quietly(predict(result, c(-1e4, 104, 1e4)))
    expect_identical(found, c(1L, 2L, 2L))
  }
})
