points <- withr::with_seed(1, gaussian_points(80, 3))
with_self <- t(apply(oracle_lengths(points), 1, order))[, 1:7]

expect_six_nearest <- function(neighbors) {
  fit <- fermat(points, neighbors = neighbors)
  expect_identical(fit$k, 6L)
  expect_close(fermat_dist(fit), oracle(points, k = 6))
}

test_that("lists work with or without each row, in any order", {
  for (index in list(with_self, with_self[, -1], with_self[, 7:1] + 0)) {
    expect_six_nearest(index)
  }
  expect_all_queries(points, oracle(points, k = 6), neighbors = with_self)
})

test_that("the shapes of rnndescent work, and their distances are ignored", {
  graph <- list(idx = with_self, dist = with_self * NA)
  expect_six_nearest(graph)
  expect_six_nearest(list(data = points, graph = graph, metric = "euclidean"))
})

test_that("RANN's lists work", {
  skip_if_not_installed("RANN")
  expect_six_nearest(RANN::nn2(points, k = 7))
})

test_that("0 and NA mean that a search found no more", {
  skip_if_not_installed("RANN")
  lengths <- oracle_lengths(points)
  for (radius in c(0.001, 0.8, 3)) {
    found <- RANN::nn2(points, k = 80, searchtype = "radius", radius = radius)
    expected <- oracle_paths(ifelse(lengths <= radius, lengths^1.1, Inf))
    with_na <- replace(found$nn.idx, found$nn.idx == 0, NA)
    for (index in list(found, with_na, with_na[, 80:2])) {
      fit <- fermat(points, 1.1, neighbors = index, disconnected = "inf")
      expect_close(fermat_dist(fit), expected)
    }
    joined <- quietly(fermat_dist(points, neighbors = found))
    expect_true(all(is.finite(joined)))
  }
})

test_that("dbscan's lists work", {
  skip_if_not_installed("dbscan")
  expect_six_nearest(dbscan::kNN(points, 6))
  expect_fermat_error(
    fermat(points, neighbors = dbscan::frNN(points, 1)), "argument", "matrix"
  )
})

test_that("uwot's lists work", {
  skip_on_cran()
  skip_if_not_installed("uwot")
  result <- uwot::umap(points, 7, n_epochs = 1, ret_nn = TRUE, n_threads = 1)
  for (neighbors in list(result, result$nn, result$nn$euclidean)) {
    expect_six_nearest(neighbors)
  }
})

test_that("RcppHNSW's lists work", {
  skip_if_not_installed("RcppHNSW")
  expect_six_nearest(RcppHNSW::hnsw_knn(points, 7, ef = 80))
})

test_that("approximate lists are the steps, measured on the data", {
  set.seed(2)
  index <- t(sapply(1:80, function(row) sample(setdiff(1:80, row), 4)))
  allowed <- replace(diag(80) > 0, cbind(c(row(index)), c(index)), TRUE)
  for (metric in c("euclidean", "manhattan", "cosine")) {
    lengths <- oracle_lengths(points, metric)
    expected <- oracle_paths(ifelse(allowed | t(allowed), lengths^3, Inf))
    found <- fermat_dist(points, metric = metric, neighbors = index)
    expect_close(found, expected)
    expect_close(fermat_dist(as.dist(lengths), neighbors = index), expected)
  }
})

test_that("k keeps the nearest of longer lists, and the pieces are joined", {
  expect_close(
    quietly(fermat_dist(points, k = 1, neighbors = with_self[, 7:1])),
    oracle(points, k = 1)
  )
  expect_fermat_error(
    fermat(points, k = 7, neighbors = with_self), "argument", "only 6"
  )
})

test_that("equal rows share their lists, even when they fill them", {
  x <- c(0, 0, 0, 0, 1, 3, 3)
  index <- t(apply(oracle_lengths(x), 1, order))[, 1:3]
  expect_close(quietly(fermat_dist(x, neighbors = index)), oracle(x))
  only_equals <- cbind(c(2, 1, 4, 3), 1:4)
  expect_close(
    quietly(fermat_dist(c(0, 0, 2, 2), neighbors = only_equals)),
    oracle(c(0, 0, 2, 2))
  )
})

test_that("bad indices are reported by their place", {
  for (value in c(-1, 81, 1.5, Inf)) {
    expect_fermat_error(
      fermat(points, neighbors = replace(with_self, cbind(9, 2), value)),
      "argument", paste("has", value, "in row 9, column 2")
    )
  }
  expect_fermat_error(
    fermat(points, neighbors = with_self[-1, ]), "argument", "79 rows"
  )
  for (index in list(cbind(1:80), with_self[, 0])) {
    expect_fermat_error(fermat(points, neighbors = index), "argument", "other")
  }
})

test_that("lists with row names in another order are renumbered", {
  set.seed(1)
  x <- gaussian_points(60, 3)
  rownames(x) <- paste0("row", 1:60)
  lists <- function(x) t(apply(as.matrix(dist(x)), 1, order))[, 1:9]
  expect_identical(
    fermat_edges(fermat(x, neighbors = lists(x[sample(60), ]))),
    fermat_edges(fermat(x, neighbors = lists(x)))
  )
})

test_that("lists that are in order are not renumbered", {
  labels <- paste0("row", 1:80)
  named <- `rownames<-`(with_self + 0, labels)
  expect_identical(read_neighbors(named, 80, labels), named)
  expect_identical(
    read_neighbors(replace(named, 3, 0), 80, NULL), replace(named, 3, NA)
  )
})
