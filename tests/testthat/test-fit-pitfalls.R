# Inputs on which other implementations of the distance go wrong.

test_that("equal rows are at distance 0, and alike to all others", {
  expect_all_queries(c(0, 0, 1), as.matrix(dist(c(0, 0, 1))))
  expect_all_queries(c(0, -0, 1), as.matrix(dist(c(0, 0, 1))))
  x <- c(0, 1, 2, 3, 3, 3)
  for (input in list(x, dist(x))) {
    expect_all_queries(input, as.matrix(dist(x)), alpha = 2, k = 2)
  }
})

test_that("a tiny step keeps its cost", {
  x <- c(0, 1e-6, 1)
  expect_close(fermat_dist(x)[1], 1e-18)
  expect_all_queries(x, oracle(x))
  expect_close(fermat_edges(fermat(x))$weight[1], 1e-18)
  expect_close(predict(fermat(c(0, 1)), 1e-6)[1], 1e-18)
})

test_that("the scale and the origin of the data cost no accuracy", {
  set.seed(1)
  check <- function(columns, k) {
    x <- gaussian_points(50, columns)
    expected <- oracle(x, 8, k)
    for (scale in c(1e-6, 1e6)) {
      expect_all_queries(x * scale, expected * scale^8, alpha = 8, k = k)
    }
    expect_all_queries(x + 1e9, oracle(x + 1e9, 8, k), alpha = 8, k = k)
    new <- gaussian_points(40, columns) + 1e9
    expect_close(
      predict(quietly(fermat(x + 1e9, 8, k)), new),
      oracle_new(x + 1e9, new, 8, k)$rows
    )
  }
  for_each_case(check, c(3, 30), list(NULL, 4))
})

test_that("the root works at the ends of the range of doubles", {
  set.seed(2)
  x <- gaussian_points(20, 3)
  expected <- oracle(x)^(1 / 3)
  for (scale in c(1e-300, 1e300)) {
    for (input in list(x * scale, dist(x) * scale)) {
      expect_all_queries(input, expected * scale, units = list(root = TRUE))
    }
  }
})

test_that("a distance out of range is an error that says what to do", {
  for (scale in c(1e-150, 1e150)) {
    x <- c(0, 1, 3) * scale
    fit <- fermat(x)
    index <- fermat_landmarks(fit, 2)
    calls <- alist(
      fermat_dist(x), fermat_dist(dist(x)), fermat_dist(index),
      fermat_cross(fit), fermat_pairs(fit, 1, 2), fermat_path(fit, 1, 2),
      fermat_knn(x, 1), predict(fit, 2 * scale), fermat_apply(fit, c)
    )
    advice <- paste0(if (scale < 1) "under" else "over", "flow.*root = TRUE")
    for (call in calls) expect_fermat_error(eval(call), "range", advice)
    expect_fermat_error(fermat_edges(fit), "range", "Rescale")
  }
  expect_fermat_error(
    fermat_dist(c(0, 1e-100, 1), 8, root = TRUE), "range", "alpha = Inf"
  )
})

test_that("distinct points are never silently at distance 0", {
  fit <- fermat(c(0, 1))
  expect_fermat_error(fermat(c(0, 1e-200, 1)), "range", "so close")
  expect_fermat_error(fermat(c(0, 1e-300, 1e300)), "range", "so close")
  expect_fermat_error(predict(fit, 1e-200, root = TRUE), "range", "so close")
  expect_fermat_error(predict(fermat(c(1e-200, 1)), 0), "range", "so close")
  expect_fermat_error(predict(fermat(c(0, 1e300)), 1e-300), "range", "so close")
  expect_fermat_error(predict(fit, 1e200), "range", "so far")
  far <- fermat(c(1, 2))
  expect_fermat_error(
    fermat_cross(far, new_from = 0, new_to = 1e-200), "range", "so close"
  )
  expect_fermat_error(
    fermat_cross(far, new_from = 0, new_to = 1e-120), "range", "underflow"
  )
})

test_that("tiny values are welcome where no distance depends on them", {
  x <- cbind(c(1e-200, 0, 1e-250), 1:3, matrix(0, 3, 20))
  for (input in list(x, Matrix::Matrix(x, sparse = TRUE))) {
    expect_close(predict(fermat(input), input), oracle(1:3))
  }
})

test_that("a k that reaches every point gives the exact distance", {
  set.seed(3)
  x <- gaussian_points(25, 2)
  for (k in c(24, 25, 1e12)) expect_all_queries(x, oracle(x), k = k)
})

test_that("a disconnected graph loses no row, whatever is asked", {
  x <- iris[, 1:4]
  expect_message(
    d <- fermat_dist(x, k = 5), "100 and 50",
    class = "fermat_message_connected"
  )
  expect_identical(attr(d, "Size"), 150L)
  expect_true(all(is.finite(d)))
  apart <- as.matrix(fermat_dist(x, k = 5, disconnected = "inf")) == Inf
  is_setosa <- iris$Species == "setosa"
  expect_identical(unname(apart), outer(is_setosa, is_setosa, `!=`))
  error <- expect_fermat_error(
    fermat(x, k = 5, disconnected = "error"), "disconnected"
  )
  expect_identical(error$sizes, c(100L, 50L))
})

test_that("the blobs of a dist are joined by their shortest edge", {
  set.seed(4)
  d <- dist(two_blobs(12))
  expect_all_queries(d, oracle(d, k = 3), k = 3)
  edges <- fermat_edges(quietly(fermat(d, k = 3)))
  expect_identical(
    edges$length[edges$from <= 12 & edges$to > 12],
    min(as.matrix(d)[1:12, 13:24])
  )
})

test_that("a row among its equals is not its own neighbour", {
  x <- c(rep(0, 10), 1:5)
  nn <- fermat_knn(x, 9)
  expect_identical(nn$index[1:10, ], t(sapply(1:10, setdiff, x = 1:10)))
  expect_identical(as_neighbors(nn, "uwot")$idx[, 1], 1:15)
})

test_that("20,000 equal rows are one point", {
  x <- matrix(1, 20000, 3)
  for (k in list(NULL, 5)) {
    fit <- fermat(x, k = k)
    expect_identical(fit$n_points, 1L)
    expect_identical(range(fermat_cross(fit, c(1, 20000))), c(0, 0))
  }
  expect_identical(range(fermat_knn(x, 3)$distance), c(0, 0))
  expect_identical(range(fermat_dist(x[1:2000, ])), c(0, 0))
})

test_that("ties do not make a result depend on the order of the rows", {
  set.seed(5)
  parallel_rows <- cbind(rep(1:12, 2), rep(c(0, 5), each = 12))
  check <- function(x, k) {
    expected <- oracle(x, k = k)
    rows <- sample(nrow(x))
    expect_all_queries(x[rows, ], expected[rows, rows], k = k)
    expect_close(
      quietly(fermat_dist(dist(x[rows, ]), k = k)), expected[rows, rows]
    )
  }
  for_each_case(check, list(grid_points(7, 6), parallel_rows), list(NULL, 1, 3))
})

test_that("a path along 5,000 points of a line is the sum of its gaps", {
  set.seed(6)
  x <- sort(runif(5000))
  expected <- c(0, cumsum(diff(x)^3))
  fit <- fermat(x)
  expect_close(fermat_dist(x)[1:4999], expected[-1])
  expect_close(fermat_pairs(fit, 1, 1:5000), expected)
  expect_identical(fermat_path(fit, 1, 5000)$index, 1:5000)
  expect_close(fermat_cross(fermat_landmarks(fit, 1), 1), expected)
  for (route in c("contract", "sweep", "heap")) {
    withr::local_options(fermat.route = route)
    expect_close(fermat_cross(fit, 1:16)[1, ], expected)
  }
})

test_that("a value that is not finite is reported by row and column", {
  takers <- list(
    fermat, fermat_dist, intrinsic_dim,
    function(x) fermat_knn(x, 1), function(x) fermat_landmarks(x, 1),
    function(x) predict(fermat(diag(3)), x)
  )
  forms <- list(
    identity, as.data.frame, function(x) Matrix::Matrix(x, sparse = TRUE)
  )
  check <- function(taker, form, value) {
    x <- replace(matrix(1, 4, 3), cbind(c(4, 2, 2), 1:3), value)
    expected <- paste0("has ", value, " in row 2, column 2")
    expect_fermat_error(taker(form(x)), "input", expected)
  }
  for_each_case(check, takers, forms[1], NA)
  for_each_case(check, takers[1], forms, c(NA, NaN, Inf, -Inf))
})

test_that("positions in a dist are right past 2^31 entries", {
  n <- 66000
  i <- c(1, 2, 40000, 60000, n - 1)
  j <- c(2, n, 40001, 65000, n)
  entries_before <- function(row) sum(n - seq_len(row - 1))
  expected <- vapply(i, entries_before, 0) + j - i
  expect_identical(mapply(cpp_triangle_index, n, i, j), expected)
  expect_identical(expected[5], choose(n, 2))
  expect_silent(check_dist_size(n))
})

test_that("a result that is too large is refused, with the alternatives", {
  x <- seq_len(200000)
  expect_fermat_error(fermat_dist(x), "size", "160 GB.*fermat_knn")
  fit <- fermat(x)
  expect_fermat_error(fermat_dist(fit), "size", "160 GB")
  expect_fermat_error(predict(fit), "size", "320 GB.*fermat_pairs")
  expect_fermat_error(fermat_knn(fit, 1e5), "size", "240 GB")
  expect_fermat_error(fermat_landmarks(fit, 1e5), "size", "240 GB")
  expect_fermat_error(fermat_apply(fit, c, block_size = 1e5), "size", "160 GB")
  expect_fermat_error(fermat_edges(fermat(x, 1)), "size", "480 GB")
})

test_that("an option sets the largest result", {
  withr::local_options(fermat.max_bytes = 8 * choose(10, 2))
  expect_length(fermat_dist(1:10), 45)
  expect_fermat_error(fermat_dist(1:11), "size", "440 B")
  expect_fermat_error(fermat_dist(dist(1:11)), "size", "440 B")
})
