medoid_cost <- function(d, medoids, weights = 1) {
  mean(weights * apply(d[, medoids, drop = FALSE], 1, min))
}

best_single_swap <- function(d, medoids, weights = 1) {
  swaps <- expand.grid(slot = seq_along(medoids), row = seq_len(nrow(d)))
  min(mapply(function(slot, row) {
    medoid_cost(d, replace(medoids, slot, row), weights)
  }, swaps$slot, swaps$row))
}

test_that("no single swap lowers the cost, and rows join the nearest medoid", {
  set.seed(1)
  x <- gaussian_points(70, 2)
  d <- rooted_oracle(x, 3)
  for (n_clusters in c(1, 2, 5)) {
    result <- kmedoids(x, n_clusters, alpha = 3)
    expect_equal(result$cost, medoid_cost(d, result$medoids))
    expect_equal(best_single_swap(d, result$medoids), result$cost)
    expect_identical(
      result$cluster, max.col(-d[, result$medoids, drop = FALSE], "first")
    )
    expect_identical(result$weights, "equal")
    expect_false(result$approximate)
  }
})

test_that("a weighted search is a local optimum of the documented cost", {
  set.seed(2)
  x <- gaussian_points(60, 2) * rep(c(0.01, 1, 1, 3), 15)
  spacing <- apply(as.matrix(dist(x)), 1, sort)[11, ]
  weightings <- list(
    density = 1 / pmax(spacing, median(spacing) / 4),
    trimmed = rank(spacing) <= 54
  )
  d <- rooted_oracle(x, 2)
  for (name in names(weightings)) {
    weights <- weightings[[name]]
    medoids <- kmedoids(x, 4, alpha = 2, weights = name)$medoids
    expect_equal(
      best_single_swap(d, medoids, weights), medoid_cost(d, medoids, weights)
    )
  }
})

test_that("the cost is within 0.5% of pam's", {
  skip_if_not_installed("cluster")
  set.seed(3)
  x <- swiss_roll(400)$x
  peer <- cluster::pam(fermat_dist(x, root = TRUE), 4)$objective[["swap"]]
  expect_lt(kmedoids(x, 4, alpha = 3)$cost, 1.005 * peer)
})

test_that("weights keep a medoid from going to an outlier", {
  set.seed(4)
  rings <- two_rings(200)
  x <- rbind(rings$x, c(500, 0))
  classical <- kmedoids(x, 2, alpha = 8)
  expect_true(201 %in% classical$medoids)
  expect_same_partition(kmedoids(x, 2)$cluster[-201], rings$ring)
  for (weights in c("trimmed", "density", "auto")) {
    for (approximate in c(FALSE, TRUE)) {
      result <- kmedoids(x, 2, 8, weights = weights,
                               approximate = approximate)
      expect_same_partition(result$cluster[-201], rings$ring)
      expect_identical(result$alpha, 8)
    }
  }
})

test_that("the route without the matrix costs within 2% of the one with it", {
  set.seed(5)
  fit <- fermat(swiss_roll(1500)$x)
  exact <- kmedoids(fit, 6)
  withr::local_options(fermat.max_bytes = 8 * 1500 * 1001)
  sampled <- kmedoids(fit, 6, approximate = TRUE)
  expect_true(sampled$approximate)
  expect_lt(sampled$cost, 1.02 * exact$cost)
  to_medoids <- fermat_cross(fit, to = sampled$medoids, root = TRUE)
  expect_identical(sampled$cluster, max.col(-to_medoids, "first"))
})

test_that("ties, duplicates and one cluster a point all end with an answer", {
  set.seed(6)
  grid <- as.matrix(expand.grid(1:6, 1:6))
  for (alpha in c(1, 3, Inf)) {
    expect_setequal(kmedoids(grid, 5, alpha = alpha)$cluster, 1:5)
  }
  x <- rep(c(0, 1, 5), c(40, 1, 3))
  for (approximate in c(FALSE, TRUE)) {
    result <- kmedoids(x, 3, approximate = approximate)
    expect_same_partition(result$cluster, x)
    expect_identical(result$cost, 0)
  }
})

test_that("the bindings refuse indices and sizes that do not match", {
  run <- run_options(1, FALSE)
  d <- dist(1:4)
  weights <- matrix(1, 4)
  expect_error(cpp_kmedoids(d, weights, matrix(5L), run), "not a candidate")
  expect_error(cpp_kmedoids(d, matrix(1, 5), matrix(1L), run), "do not match")
  expect_error(cpp_kmedoids(d, weights, matrix(0L, 0, 0), run), "no medoids")
  expect_error(cpp_squared_dist_product(d, 1, 1:3), "do not match")
  expect_error(cpp_neighbor_components(matrix(c(2L, NA))), "not a row")
})
