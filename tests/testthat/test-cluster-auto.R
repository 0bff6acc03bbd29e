set.seed(1)
narrow <- gaussian_groups(c(60, 40, 20), 2)
wide <- gaussian_groups(c(70, 40, 25, 15), 40, 12)

count_of_clusters <- function(...) quietly(fermat_cluster(...))$n_clusters

passed_back <- function(x, result) {
  fermat_cluster(
    x, result$n_clusters, result$alpha,
    method = result$method, prep = result$prep, search = result$search
  )
}

test_that("groups and their number are found in every kind of input", {
  for (data in list(narrow, wide)) {
    sparse <- Matrix::Matrix(data$x, sparse = TRUE)
    for (x in list(data$x, sparse, dist(data$x), fermat(data$x))) {
      result <- fermat_cluster(x)
      expect_same_partition(result$cluster, data$y)
      expect_identical(result$n_clusters, max(data$y))
    }
  }
})

test_that("one cloud is one cluster", {
  set.seed(2)
  for (d in c(1, 2, 5, 40)) {
    for (draw_values in c(rnorm, runif, rexp)) {
      x <- t(matrix(draw_values(200 * d), d) / sqrt(1:d))
      expect_identical(fermat_cluster(x)$cluster, rep(1L, 200))
    }
  }
  expect_identical(count_of_clusters(dist(x)), 1L)
  expect_identical(count_of_clusters(matrix(rlnorm(10000), 500)), 1L)
})

test_that("rounding and levels make no clusters", {
  skip_on_cran()
  set.seed(3)
  flags <- matrix(rbinom(2500, 1, 0.5), 500)
  levels <- as.data.frame(matrix(sample(letters[1:5], 4800, TRUE), 600))
  for (x in list(
    flags, dist(flags), levels, matrix(sample(5, 1000, TRUE), 500),
    as.matrix(expand.grid(1:8, 1:8))
  )) {
    expect_identical(count_of_clusters(x), 1L)
  }
  counts <- replicate(8, count_of_clusters(
    cbind(round(rnorm(1000, 45, 10)), rnorm(1000, 1, 0.15))
  ))
  expect_identical(counts, rep(1L, 8))
  expect_identical(count_of_clusters(levels[1:3], metric = "gower"), 1L)
  blobs <- gaussian_groups(c(100, 100, 100), 2)
  result <- fermat_cluster(data.frame(blobs$x, levels[1:300, 1:2]))
  expect_same_partition(result$cluster, blobs$y)
})

test_that("tables in their own units get their groups", {
  expect_gt(
    rand_index(fermat_cluster(faithful)$cluster, faithful$eruptions > 3), 0.97
  )
  first <- fermat_cluster(scale(swiss))$cluster
  for (n_zeros in 4:5) {
    x <- cbind(scale(swiss), matrix(0, 47, n_zeros))
    expect_identical(quietly(fermat_cluster(x))$cluster, first)
    expect_identical(fermat_cluster(x, prep = "none")$cluster, first)
  }
})

test_that("groups that overlap are found", {
  counts <- vapply(1:5, function(seed) {
    count_of_clusters(withr::with_seed(seed, swiss_roll(1000))$x)
  }, integer(1))
  expect_gte(sum(counts == 4), 4)
  set.seed(4)
  data <- gaussian_groups(c(300, 300), 12, 2.8)
  expect_gt(rand_index(fermat_cluster(data$x)$cluster, data$y), 0.75)
})

test_that("there is no cap on the number of clusters", {
  set.seed(5)
  group <- rep(1:100, each = 15)
  x <- as.matrix(expand.grid(1:10, 1:10))[group, ] + rnorm(3000, sd = 0.06)
  expect_same_partition(unname(fermat_cluster(x)$cluster), group)
  group <- rep(1:120, each = 15)
  x <- matrix(rnorm(3840, sd = 3), 120)[group, ] + rnorm(57600)
  expect_same_partition(fermat_cluster(x)$cluster, group)
  skip_on_cran()
  group <- rep(1:900, each = 15)
  x <- as.matrix(expand.grid(1:30, 1:30))[group, ] + rnorm(27000, sd = 0.03)
  # The matrices of all 13,500 points would take 7 GB.
  withr::local_options(fermat.max_bytes = 1e9)
  expect_same_partition(unname(fermat_cluster(x)$cluster), group)
  expect_fermat_error(fermat_cluster(x, approximate = FALSE), "size", "7.3 GB")
})

test_that("a thin bridge joins no groups", {
  group <- rep(1:3, each = 200)
  for (seed in 1:3) {
    set.seed(seed)
    x <- rbind(
      cbind(rnorm(600, sd = 0.8), rnorm(600, group / 2, 0.08)),
      cbind(0, seq(0.5, 1, length.out = 20))
    )
    result <- fermat_cluster(x)
    expect_identical(result$n_clusters, 3L)
    expect_gt(rand_index(result$cluster[1:600], group), 0.85)
  }
})

test_that("a rare group is kept among many rows, and comes out first", {
  skip_on_cran()
  set.seed(6)
  group <- c(sample(6, 99850, TRUE, 6:1), rep(7, 150))
  centers <- rbind(12 * diag(8)[1:6, ], c(12, rep(0, 6), 6))
  result <- fermat_cluster(centers[group, ] + rnorm(8e5))
  expect_true(result$approximate)
  expect_identical(result$n_clusters, 7L)
  is_found <- result$cluster == result$cluster[1e5]
  expect_gt(sum(is_found & group == 7) / sum(is_found | group == 7), 0.8)
})

test_that("outliers take no cluster, and small far groups none of the large", {
  set.seed(7)
  rings <- two_rings(400)
  far <- matrix(rnorm(48, rep(c(30, -30), each = 12), 0.1), ncol = 2)
  for (others in list(rbind(c(500, 0), c(0, -300), c(0, -301)), far)) {
    result <- fermat_cluster(rbind(rings$x, others), 2, prep = "none")
    expect_same_partition(result$cluster[1:400], rings$ring)
  }
})

test_that("large far groups are the last to join", {
  set.seed(13)
  group <- rep(1:8, each = 60)
  x <- cbind(c(0:5 * 9, 200, -200)[group], 0) + gaussian_points(480, 2)
  expect_same_partition(
    fermat_cluster(x, 3, prep = "none")$cluster, pmax(group, 6L)
  )
})

test_that("the necks of an even shape part only its finest level", {
  set.seed(1)
  x <- matrix(runif(12000, 0, 10), ncol = 2)
  result <- fermat_cluster(x[x[, 1] < 2 | x[, 2] %% 3 < 1, ])
  expect_identical(result$n_clusters, 1L)
  expect_gt(max(result$levels), 2)
})

test_that("one wide gap does not hide the groups on its side", {
  set.seed(8)
  group <- rep(1:4, c(500, 500, 500, 40))
  x <- cbind(c(0, 9, 18, 1e4)[group], 0) + gaussian_points(1540, 2)
  expect_same_partition(fermat_cluster(x, prep = "none")$cluster, group)
})

test_that("of several numbers the nearest to the default is taken", {
  expect_identical(count_of_clusters(narrow$x, 5:12), 5L)
  expect_identical(count_of_clusters(narrow$x, c(2, 3, 500)), 3L)
  expect_same_partition(kmedoids(narrow$x, 2:6)$cluster, narrow$y)
  expect_error(fermat_cluster(narrow$x, 500:501), "at least 500",
               class = "fermat_error_argument")
  expect_error(fermat_cluster(narrow$x, 2:1e9), "at most 10,000",
               class = "fermat_error_argument")
})

test_that("what the call gives fixes that alone, and can be passed back", {
  skip_on_cran()
  set.seed(9)
  # Overlapping groups, so that any other route would move some rows.
  for (x in list(
    gaussian_groups(c(80, 50, 30), 2, 3)$x,
    gaussian_groups(c(80, 50, 30), 40, 3)$x,
    gaussian_groups(c(2000, 1100), 12, 3)$x
  )) {
    open <- fermat_cluster(x)
    given <- fermat_cluster(x, 4)
    expect_identical(given[c("prep", "search", "alpha", "tree")],
                     open[c("prep", "search", "alpha", "tree")])
    expect_identical(passed_back(x, open)$cluster, open$cluster)
    expect_identical(fermat_cluster(given$fit, 4)$cluster, given$cluster)
  }
  expect_identical(open$search, "approximate")
  expect_false(fermat_cluster(x[1:800, ], approximate = FALSE)$approximate)
  expect_identical(fermat_cluster(wide$x, alpha = 2)$prep$pcs, 30L)
  expect_identical(fermat_cluster(fermat(narrow$x, 1.5))$alpha, 1.5)
  expect_identical(fermat_cluster(fermat(narrow$x, 1), NULL, "auto")$alpha, 3)
})

test_that("seeds, threads, units and the order of the rows change nothing", {
  skip_on_cran()
  set.seed(10)
  for (d in c(3, 40)) {
    x <- gaussian_groups(c(500, 200, 100), d, 3)$x
    rows <- sample(nrow(x))
    expected <- fermat_cluster(x, 5, threads = 1)
    other <- fermat_cluster(x[rows, ] * 2^-200, 5, threads = 2)
    expect_same_partition(other$cluster, expected$cluster[rows])
    expect_setequal(rows[other$medoids], expected$medoids)
  }
})

test_that("a medoid has the least summed distance to its cluster", {
  x <- narrow$x[c(1:120, rep(7, 30)), ]
  result <- fermat_cluster(x, 3)
  d <- rooted_oracle(x, 3)
  for (j in 1:3) {
    sums <- colSums(d[result$cluster == j, ])
    expect_equal(sums[[result$medoids[j]]], min(sums[result$cluster == j]))
  }
})

test_that("stability tells whole groups from pieces of one", {
  set.seed(5)
  data <- gaussian_groups(c(200, 12, 12), 3, 20)
  for (method in c("auto", "kmedoids")) {
    result <- fermat_cluster(data$x, 6, 3, method = method)
    is_piece <- data$y[result$medoids] == 1
    expect_gt(min(result$stability[!is_piece]), 0.99)
    expect_lt(mean(result$stability[is_piece]), 0.85)
  }
  expect_equal(best_jaccard(c(1, 1, 1, 2, 2), c(2, 2, 1, 1, 1)), c(2, 2) / 3)
})

test_that("tiny and tied inputs get as many clusters as are asked for", {
  set.seed(12)
  for (n in c(2, 3, 7)) {
    x <- gaussian_points(n, if (n == 7) 12 else 2)[c(1:n, 1), ]
    for (input in list(x, dist(x))) {
      expect_identical(fermat_cluster(input)$cluster, rep(1L, n + 1))
      expect_same_partition(fermat_cluster(input, n)$cluster, c(1:n, 1L))
    }
  }
  grid <- as.matrix(expand.grid(1:8, 1:8))
  expect_setequal(fermat_cluster(grid, 5)$cluster, 1:5)
  expect_setequal(fermat_cluster(rnorm(2000), 900)$cluster, 1:900)
})
