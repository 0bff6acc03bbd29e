test_that("every route, kernel and thread count equals the oracle", {
  ways <- expand.grid(
    route = c("auto", "contract", "sweep", "heap", "dense"),
    kernel = c("auto", "baseline"), stringsAsFactors = FALSE
  )
  data <- varied_data()
  for (name in names(data)) {
    for (alpha in c(1.3, 3, Inf)) {
      expected <- oracle(data[[name]], alpha)
      errors <- mapply(function(route, kernel) {
        withr::local_options(fermat.route = route, fermat.kernel = kernel)
        serial <- fermat_dist(data[[name]], alpha, threads = 1)
        threaded <- fermat_dist(data[[name]], alpha, threads = 2)
        if (identical(serial, threaded)) relative_error(serial, expected) else 1
      }, ways$route, ways$kernel)
      expect_lt(max(errors), 1e-10, label = paste(name, alpha))
    }
  }
})

test_that("each metric is exact at whole, half and fractional alphas", {
  for (x in varied_data()[c("roll", "wide", "grid")]) {
    for (metric in c("euclidean", "manhattan", "cosine")) {
      for (alpha in c(1, 1.01, 2, 2.5, 7.3, 20)) {
        if (metric == "cosine" && alpha == 20) next
        expect_close(
          fermat_dist(x, alpha, metric = metric),
          oracle(x, alpha, NULL, metric),
          info = paste(metric, alpha)
        )
      }
    }
  }
})

test_that("a restricted distance equals the oracle, connected or not", {
  data <- varied_data()
  check <- function(name, k, disconnected, alpha) {
    x <- data[[name]]
    if (alpha == 3 || nrow(x) <= 70) {
      expect_close(
        quietly(fermat_dist(x, alpha, k, disconnected = disconnected)),
        oracle(x, alpha, k, disconnected = disconnected),
        info = paste(name, k, disconnected, alpha)
      )
    }
  }
  for_each_case(check, names(data), c(1, 4), c("connect", "inf"), c(1, 3, Inf))
})

test_that("a dist need not be a metric, and its zeros are free steps", {
  set.seed(2)
  d <- non_metric_dist(60)
  d[sample(length(d), 12)] <- 0
  for (alpha in c(1, 2, Inf)) {
    expect_close(fermat_dist(d, alpha), oracle(d, alpha))
    expect_close(quietly(fermat_dist(d, alpha, k = 2)), oracle(d, alpha, 2))
  }
  expect_equal(fermat(d)$n_points, 60)
  expect_equal(fermat(dist(c(1, 5, 1, 7, 5)))$n_points, 3)
})

test_that("a dense graph gives the same distances from data and from a fit", {
  set.seed(3)
  x <- matrix(runif(330 * 100), 330)
  expected <- oracle(x, 1.5)
  expect_close(fermat_dist(x, 1.5), expected)
  expect_close(fermat_dist(fermat(x, 1.5)), expected)
  d <- dist(x)
  expect_close(fermat_dist(d, 1), d)
})

test_that("a larger sample equals vegan's shortest paths", {
  skip_if_not_installed("vegan")
  set.seed(4)
  for (x in list(swiss_roll(500)$x, gaussian_points(500, 8))) {
    weights <- dist(x)^3
    paths <- vegan::stepacross(
      weights / max(weights),
      toolong = 0, trace = FALSE
    )
    expect_close(fermat_dist(x), as.vector(paths) * max(weights))
  }
})

test_that("the root is the distance to the power 1 / alpha", {
  x <- varied_data()$roll
  for (alpha in c(1, 1.7, 2, 3, 4, 9)) {
    for (kernel in c("auto", "baseline")) {
      withr::local_options(fermat.kernel = kernel)
      expect_close(
        fermat_dist(x, alpha, root = TRUE), oracle(x, alpha)^(1 / alpha), 1e-13
      )
    }
  }
})

test_that("an infinite alpha gives the heights of single linkage", {
  set.seed(5)
  for (x in list(gaussian_points(700, 2), gaussian_points(700, 25))) {
    heights <- cophenetic(hclust(dist(x), "single"))
    expect_close(fermat_dist(x, Inf), as.vector(heights))
    expect_identical(fermat_dist(x, Inf, root = TRUE), fermat_dist(x, Inf))
  }
})

test_that("a restricted alpha of 1 gives Isomap's distance", {
  skip_if_not_installed("vegan")
  set.seed(6)
  x <- gaussian_points(150, 3)
  expect_close(fermat_dist(x, 1, k = 7), vegan::isomapdist(dist(x), k = 7))
})

test_that("k = \"auto\" grows with the logarithm of the distinct points", {
  set.seed(7)
  x <- gaussian_points(200, 2)
  expect_identical(fermat(rbind(x, x), k = "auto")$k, 22L)
  expect_null(fermat(x[1:8, ], k = "auto")$k)
})

test_that("one point and two points work", {
  for (alpha in c(1, 3, Inf)) {
    one <- fermat_dist(cbind(1, 2), alpha)
    expect_identical(c(length(one), attr(one, "Size")), c(0L, 1L))
    expect_length(fermat_dist(dist(1), alpha, k = 1), 0)
  }
  expect_equal(c(fermat_dist(c(1, 3))), 8)
  expect_equal(c(fermat_dist(dist(c(1, 3)), k = 1, root = TRUE)), 2)
})

test_that("a fit's settings hold, and conflicting ones are refused", {
  x <- varied_data()$roll
  fit <- quietly(fermat(x, alpha = 2, k = 9, metric = "manhattan"))
  expect_close(fermat_dist(fit), oracle(x, 2, 9, "manhattan"))
  expect_identical(fermat_dist(fit, alpha = 2L, k = 9), fermat_dist(fit))
  expect_identical(fermat(fit), fit)
  conflicts <- list(
    list(alpha = 3), list(k = NULL), list(k = 8), list(metric = "euclidean"),
    list(disconnected = "inf"), list(neighbors = matrix(1))
  )
  for (conflict in conflicts) {
    expect_error(
      do.call(fermat_dist, c(list(fit), conflict)), names(conflict),
      class = "fermat_error_argument"
    )
  }
})

test_that("a fit moves to another alpha or to some of its rows", {
  x <- varied_data()$grid
  run <- run_options()
  for (k in list(NULL, 5)) {
    for (from in c(1, 2, Inf)) {
      for (to in c(1, 4, Inf)) {
        moved <- with_alpha(fermat(x, from, k), to, run)
        expect_close(fermat_dist(moved), oracle(x, to, k))
      }
    }
    part <- quietly(finish_fit(subset_draft(fermat(x, 3, k), 40:11, run), run))
    expect_close(fermat_dist(part), oracle(x[40:11, ], 3, k))
  }
})
