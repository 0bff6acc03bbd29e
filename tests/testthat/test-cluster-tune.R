# Inputs on which the normalised cut alone chose a bad alpha.

test_that("thin spiral arms are not sliced", {
  set.seed(1)
  arms <- spiral_arms()
  result <- kmedoids(arms$x, 3)
  expect_same_partition(result$cluster, arms$y)
  expect_identical(result$tuning$criterion, "normalised cut across gaps")
  expect_same_partition(fermat_cluster(arms$x)$cluster, arms$y)
})

test_that("small far groups get their clusters when there are enough", {
  set.seed(2)
  for (size in c(8, 3)) {
    rings <- two_rings(if (size == 8) 1000 else 300)
    far <- matrix(rnorm(4 * size, rep(c(10, -10), each = size), 0.1), ncol = 2)
    x <- rbind(rings$x, far)
    for (method in c("kmedoids", "auto")) {
      expect_same_partition(
        fermat_cluster(x, 4, method = method)$cluster,
        c(rings$ring, rep(3:4, each = size))
      )
    }
  }
})

test_that("a far group is found although alpha is tuned on a sample", {
  skip_on_cran()
  set.seed(3)
  x <- matrix(rnorm(12000), ncol = 2) + rep(c(0, 50), c(5980, 20))
  result <- kmedoids(x, 2)
  expect_true(result$tuning$approximate)
  expect_same_partition(result$cluster, x[, 1] > 25)
})

test_that("heavy ties do no worse than pam", {
  skip_if_not_installed("mlbench")
  skip_if_not_installed("cluster")
  sets <- new.env()
  data("BreastCancer", package = "mlbench", envir = sets)
  d <- cluster::daisy(sets$BreastCancer[, 2:10], "gower")
  truth <- sets$BreastCancer$Class
  peer <- rand_index(cluster::pam(d, 2)$clustering, truth)
  result <- fermat_cluster(d, 2, method = "auto")
  expect_gt(rand_index(result$cluster, truth), peer)
  # Rows with a missing value break the triangle inequality, and paths through
  # them move 16 rows.
  result <- kmedoids(d, 2)
  expect_identical(result$alpha, 1)
  expect_identical(result$weights, "equal")
  expect_gt(rand_index(result$cluster, truth), peer - 0.1)
})

test_that("iris has one answer, whatever the seed and the order of the rows", {
  results <- lapply(1:10, function(seed) {
    set.seed(seed)
    rows <- sample(150)
    result <- kmedoids(iris[rows, 1:4], 3)
    cluster <- unname(result$cluster[order(rows)])
    list(result$alpha, match(cluster, cluster))
  })
  expect_length(unique(results), 1)
})

test_that("a repeated row is a dense place", {
  set.seed(4)
  x <- rbind(matrix(rnorm(600), ncol = 2), matrix(20, 100, 2))
  expect_same_partition(kmedoids(x, 2)$cluster, x[, 1] == 20)
  expect_same_partition(fermat_cluster(x)$cluster, x[, 1] == 20)
  for (weights in c("trimmed", "density")) {
    result <- kmedoids(x, 2, 3, weights = weights)
    expect_same_partition(result$cluster, x[, 1] == 20)
  }
})

test_that("spacing is the distance to the tenth nearest row", {
  set.seed(5)
  x <- gaussian_points(30, 2)[sample(30, 90, TRUE, prob = 1 / 1:30), ]
  expect_equal(
    row_spacing(fermat(x), 1:90, run_options(1, FALSE)),
    unname(apply(as.matrix(dist(x)), 1, sort)[11, ])
  )
})

test_that("one cluster is one cluster, wherever its centre falls", {
  for (method in names(cluster_methods)) {
    result <- fermat_cluster(c(0, 2, 11), 1, 3, method = method)
    expect_identical(result$cluster, rep(1L, 3))
  }
})

test_that("the spectral embedding keeps every copy of a repeated eigenvalue", {
  # Five equal arms on one centre: the second eigenvalue comes four times.
  x <- rbind(0, kronecker(diag(5), 1:40 + sqrt(1:40)))
  nearest <- fermat_knn(x, 15, root = TRUE)
  affinity <- as.matrix(local_affinity(nearest))
  degree <- rowSums(affinity)
  vectors <- eigen(affinity / sqrt(outer(degree, degree)))$vectors[, 1:5]
  set.seed(6)
  expect_equal(
    tcrossprod(spectral_embedding(nearest, 5)$points),
    tcrossprod(vectors / sqrt(rowSums(vectors^2))), tolerance = 1e-4
  )
  result <- fermat_cluster(x, 5, 3, method = "spectral")
  expect_same_partition(result$cluster[-1], rep(1:5, each = 40))
})

test_that("a clustering left to choose takes the route that fits in memory", {
  set.seed(7)
  rings <- two_rings(2000)
  withr::local_options(fermat.max_bytes = 1e6)
  for (method in c("kmedoids", "auto")) {
    result <- fermat_cluster(rings$x, 2, method = method)
    expect_true(result$approximate)
    expect_same_partition(result$cluster, rings$ring)
    expect_error(
      fermat_cluster(rings$x, 2, method = method, approximate = FALSE),
      class = "fermat_error_size"
    )
  }
})
