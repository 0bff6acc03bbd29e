# Groups in 8 dimensions, turned into 24 columns.
wide_points <- function(n, groups = 4, apart = 1.5) {
  centers <- matrix(stats::rnorm(8 * groups, sd = apart), groups)
  (centers[rep_len(seq_len(groups), n), ] + stats::rnorm(8 * n)) %*%
    matrix(stats::rnorm(8 * 24), 8)
}

# Lengths from each row of `from` to the rows of `x`, in increasing order.
sorted_lengths <- function(from, x, metric = "euclidean") {
  by_column <- t(x)
  t(apply(from, 1, function(row) {
    gaps <- abs(by_column - row)
    sort(if (metric == "manhattan") colSums(gaps) else sqrt(colSums(gaps^2)))
  }))
}

# The share of the true lengths that a matrix of found ones holds.
recall_of <- function(found, truth) {
  mean(found <= truth[, ncol(truth)] * (1 + 1e-12))
}

base_lengths <- function(fit, rows, k) {
  base_neighbors(fit, k, run_options(), fit$point_of_row[rows])$distance
}

approximate_fit <- function(x, k = 10, ...) {
  suppressMessages(fermat(x, k = k, search = "approximate", ...))
}

set.seed(1)
wide <- wide_points(8200)
unseen <- wide[8001:8200, ]
wide <- wide[1:8000, ]
wide_fit <- approximate_fit(wide)

test_that("the stored recall is that of the neighbours, in every metric", {
  skip_on_cran()
  rows <- seq(1, 8000, by = 25)
  for (metric in c("euclidean", "manhattan", "cosine")) {
    fit <- approximate_fit(wide, metric = metric)
    x <- if (metric == "cosine") wide / sqrt(rowSums(wide^2)) else wide
    truth <- sorted_lengths(x[rows, ], x, metric)[, 1 + 1:10]
    expect_identical(fit$search, "approximate")
    expect_gte(fit$recall, 0.98)
    expect_lt(fit$recall, 1)
    found <- recall_of(base_lengths(fit, rows, 10), truth)
    expect_lt(abs(found - fit$recall), 0.01)
  }
  expect_output(print(wide_fit), "approximate, with a measured recall of 0.9")
  expect_identical(summary(wide_fit)$recall, wide_fit$recall)
})

test_that("any number of neighbours is found in full, and at that recall", {
  rows <- seq(1, 8000, by = 40)
  truth <- sorted_lengths(wide[rows, ], wide)[, -1]
  for (k in c(1, 50, 100, 700)) {
    found <- base_lengths(wide_fit, rows, k)
    expect_equal(dim(found), c(200, k))
    expect_gte(recall_of(found, truth[, seq_len(k), drop = FALSE]), 0.975)
  }
})

test_that("edges are measured in double precision", {
  x <- wide + 1e9
  edges <- fermat_edges(approximate_fit(x))
  lengths <- sqrt(rowSums((x[edges$from, ] - x[edges$to, ])^2))
  expect_lt(max(abs(edges$length / lengths - 1)), 1e-14)
})

test_that("a fit depends on no threads, kernel, seed or order of rows", {
  set.seed(2)
  before <- .Random.seed
  expect_identical(approximate_fit(wide, threads = 1), wide_fit)
  expect_identical(.Random.seed, before)
  expect_identical(approximate_fit(wide[sample(8000), ])$graph, wide_fit$graph)
  rlang::local_options(fermat.kernel = "baseline")
  expect_identical(approximate_fit(wide, threads = 2), wide_fit)
})

test_that("outliers and extreme scales cost no recall", {
  rows <- seq(1, 8000, by = 40)
  for (x in list(wide * 1e-25, rbind(wide, wide[1:40, ] * 1e25))) {
    truth <- sorted_lengths(x[rows, ], x)[, 1 + 1:10]
    fit <- approximate_fit(x, alpha = 1)
    expect_gte(recall_of(base_lengths(fit, rows, 10), truth), 0.975)
  }
})

test_that("data without structure is searched exactly", {
  set.seed(3)
  x <- matrix(stats::rnorm(4000 * 60), 4000)
  fit <- approximate_fit(x)
  expect_identical(fit$recall, 1)
  expect_identical(fit$graph, fermat(x, k = 10)$graph)
})

test_that("new points find their neighbours, whatever their batch", {
  found <- fermat_knn(wide_fit, 1, newdata = unseen, root = TRUE)$distance
  truth <- sorted_lengths(unseen, wide)[, 1, drop = FALSE]
  expect_gte(recall_of(found, truth), 0.97)
  together <- fermat_knn(wide_fit, 5, newdata = unseen)$index
  for (i in 1:5) {
    alone <- fermat_knn(wide_fit, 5, newdata = unseen[i, , drop = FALSE])
    expect_identical(alone$index[1, ], together[i, ])
  }
  own <- fermat_knn(wide_fit, 1, newdata = wide)
  expect_identical(c(own$index), 1:8000)
  distant <- unseen[1, , drop = FALSE] * 1e60
  expect_equal(
    c(fermat_knn(wide_fit, 1, newdata = distant, root = TRUE)$distance),
    sqrt(sum(distant^2))
  )
})

test_that("adding rows equals a refit, and the index is saved and checked", {
  expect_identical(
    fermat_add(wide_fit, unseen)$graph,
    approximate_fit(rbind(wide, unseen))$graph
  )
  saved <- unserialize(serialize(wide_fit, NULL))
  expect_identical(
    fermat_knn(saved, 3, newdata = unseen),
    fermat_knn(wide_fit, 3, newdata = unseen)
  )
  saved$space$index$levels[[1]]$members[1] <- 99999L
  expect_error(
    fermat_knn(saved, 3, newdata = unseen),
    class = "fermat_error_object"
  )
})

test_that("components are joined by links about as short as the shortest", {
  link_lengths <- function(fit) utils::tail(fit$graph$length, fit$graph$n_links)
  set.seed(4)
  x <- wide_points(9000, groups = 150, apart = 30)
  expect_message(
    fit <- fermat(x, k = 5, search = "approximate"), "components",
    class = "fermat_message_connected"
  )
  expect_true(all(is.finite(fermat_cross(fit, from = 1))))
  shortest <- link_lengths(suppressMessages(fermat(x, k = 5)))
  expect_gte(length(link_lengths(fit)), 149)
  expect_lt(sum(link_lengths(fit)) / sum(shortest), 1.01)

  pairs <- approximate_fit(wide, k = 1)
  expect_gt(pairs$graph$n_links, 1000)
  expect_true(all(is.finite(fermat_cross(pairs, from = 1))))
})

test_that("small and tied data give the exact restricted distances", {
  grid <- as.matrix(expand.grid(1:30, 1:30))
  for (x in list(as.matrix(iris[, 1:4]), grid, cbind(1:3), cbind(rep(1, 9)))) {
    expect_equal(
      c(fermat_dist(approximate_fit(x, k = 4))),
      c(suppressMessages(fermat_dist(x, k = 4)))
    )
  }
})

test_that("an approximate search needs a k, and passes over some data", {
  expect_error(
    fermat(wide, search = "approximate"), "needs a `k`",
    class = "fermat_error_argument"
  )
  skip_if_not_installed("Matrix")
  x <- wide[1:300, ]
  for (input in list(stats::dist(x), Matrix::Matrix(x, sparse = TRUE))) {
    expect_message(
      fit <- fermat(input, k = 20, search = "approximate"), "exact",
      class = "fermat_message_search"
    )
    expect_identical(fit$search, "exact")
    expect_identical(fit$graph, fermat(input, k = 20)$graph)
  }
})

test_that("search = \"auto\" switches by size, says so, and can be repeated", {
  expect_silent(few <- fermat(wide[1:500, ], search = "auto"))
  expect_identical(few$graph, fermat(wide[1:500, ])$graph)
  set.seed(5)
  x <- wide_points(20001)
  expect_silent(narrow <- fermat(x[, 1:2], search = "auto"))
  expect_identical(narrow$search, "exact")
  expect_message(
    fit <- fermat(x, search = "auto"), "approximate.*k = 15.*20,001",
    class = "fermat_message_search"
  )
  expect_identical(fermat(x, k = fit$k, search = fit$search)$graph, fit$graph)
  part <- subset_draft(fit, 1:100, run_options())
  expect_identical(part$search, "exact")
  expect_null(part$k)
})

test_that("a long search says once how long it will take", {
  now <- 0
  watch <- function() {
    space <- fermat(wide[1:50, ])$space
    with_forecast(run_options(progress = FALSE), space, function() now)$report
  }
  long <- watch()
  short <- watch()
  expect_silent(long("", 10, 6030))
  expect_silent(short("", 10, 600))
  now <- 2
  expect_silent(short("", 30, 600))
  expect_message(
    long("", 30, 6030), "10 minutes.*approximate",
    class = "fermat_message_quadratic"
  )
  expect_silent(long("", 31, 6030))
})

test_that("exact neighbours are right at any width, offset and spread", {
  set.seed(6)
  for (columns in c(1, 7, 16, 17, 70)) {
    x <- matrix(stats::rnorm(700 * columns), 700)
    lumps <- x * 10^(-8 * (1:700 %% 3)) + 1e3 * (1:700 %% 2)
    for (metric in c("euclidean", "manhattan")) {
      for (points in list(x, lumps, rbind(x, 1e25), round(x + 1e6))) {
        points <- unique(points)
        draft <- as_draft(points, list(metric = metric), run_options())
        rows <- seq_len(min(40, nrow(points)))
        truth <- sorted_lengths(points[rows, , drop = FALSE], points, metric)
        found <- base_lengths(draft, seq_len(nrow(points)), 4)[rows, ]
        expect_lt(max(abs(found / truth[, 2:5] - 1)), 1e-13)
      }
    }
  }
})
