layout_of <- function(x, n_neighbors, n_dims = 2, threads = 1, epochs = 200) {
  run <- run_options(threads, FALSE)
  nn_graph <- neighbor_graph(fermat(x), n_neighbors, run)
  forces <- layout_forces(0.01, 4, epochs)
  points <- withr::with_seed(1, graph_layout(nn_graph, n_dims, forces, run))
  points[nn_graph$fit$point_of_row, , drop = FALSE]
}

test_that("a layout obeys the seed, and not the threads or the units", {
  x <- withr::with_seed(1, swiss_roll(2500))$x
  points <- layout_of(x, 10, epochs = 30)
  expect_identical(layout_of(x, 10, threads = 2, epochs = 30), points)
  for (unit in 2^c(-900, 900)) {
    expect_identical(layout_of(x * unit, 10, epochs = 30), points)
  }
})

test_that("the forces have UMAP's curve", {
  skip_if_not_installed("uwot")
  peer <- uwot::umap(iris[1:4], min_dist = 0.3, n_epochs = 0, ret_model = TRUE)
  expect_equal(
    unlist(layout_forces(0.3, 1, 1)[c("a", "b")]), c(peer$a, peer$b),
    tolerance = 0.01, ignore_attr = TRUE
  )
})

test_that("the components of a graph stay apart", {
  withr::local_seed(1)
  group <- rep(1:5, each = 30)
  points <- layout_of(matrix(rnorm(300), 150) + 50 * group, 5)
  apart <- as.matrix(dist(points)) + diag(Inf, 150)
  expect_equal(group[max.col(-apart)], group)
})

test_that("groups stay beside those of their family, however tight they are", {
  family <- rep(1:3, each = 4)
  group <- rep(1:12, each = 40)
  for (gap in c(3, 30)) {
    withr::local_seed(1)
    centers <- gap * (5 * matrix(rnorm(60), 3)[family, ] + rnorm(12 * 20))
    points <- layout_of(centers[group, ] + rnorm(480 * 20), 15)
    apart <- as.matrix(dist(rowsum(points, group))) + diag(Inf, 12)
    expect_equal(family[max.col(-apart)], family)
  }
})

test_that("an outlier leaves the order of a curve as it is", {
  along <- seq(0, 1, length.out = 500)
  points <- layout_of(rbind(cbind(cos(4 * along), sin(4 * along)), 1e6), 10)
  expect_gt(cor(dist(points[1:500, ]), dist(along), method = "spearman"), 0.8)
})

test_that("a few rows, and equal rows, get finite places", {
  for (x in list(1:2, c(1, 2, 5), c(0, 0, 0, 0, 1))) {
    points <- layout_of(x, 1, n_dims = length(x) - 1, epochs = 20)
    expect_equal(dim(points), length(x) - 0:1)
    expect_true(all(is.finite(points)))
  }
})
