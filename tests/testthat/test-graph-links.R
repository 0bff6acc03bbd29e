run <- run_options(1, FALSE)

test_that("a link's weight falls with length and with unshared neighbours", {
  set.seed(1)
  x <- gaussian_points(40, 3)
  graph <- neighbor_graph(fermat(x, 2), 6, run)
  rows <- first_rows(graph$fit)
  d <- rooted_oracle(x, 2)[rows, rows]
  ranks <- t(apply(d, 1, rank))
  is_listed <- ranks <= 7
  close <- is_listed * exp(-4 * (d / apply(d * is_listed, 1, max))^2)
  diag(close) <- 0
  shared <- tcrossprod(is_listed)
  expected <- (sqrt(close * t(close)) + (close + t(close)) / 20) * shared / 6
  expect_equal(as.matrix(graph$weights), expected, ignore_attr = TRUE)
})

test_that("cells cover every row, carry its mass, and keep a small group", {
  set.seed(2)
  x <- rbind(gaussian_points(3000, 4)[c(1:3000, 1:50), ], diag(4) / 10 + 30)
  graph <- neighbor_graph(fermat(x), 3, run)
  cells <- coarsen(coarsen(graph, 400, run), 40, run_options(2, FALSE))
  of_row <- cells$supernode[graph$fit$point_of_row]
  expect_identical(cells$mass, tabulate(of_row, 40))
  expect_identical(cells$supernode[cells$center], 1:40)
  expect_identical(which(of_row == of_row[3054]), 3051:3054)
  group <- cells$supernode
  summed <- rowsum(t(rowsum(as.matrix(graph$weights), group)), group)
  expect_equal(as.matrix(cells$weights), summed, ignore_attr = TRUE)
})

test_that("the links between groups are sums of weights, or of their roots", {
  set.seed(3)
  weights <- neighbor_graph(fermat(gaussian_points(50, 2)), 5, run)$weights
  group <- sample(c(1L, 2L, 4L), 50, TRUE)
  members <- outer(group, 1:5, "==")
  for (soft in c(FALSE, TRUE)) {
    expect_equal(
      as.matrix(links_between(weights, group, 5, soft)),
      t(members) %*% as.matrix(weights)^(1 / (1 + soft)) %*% members,
      ignore_attr = TRUE
    )
  }
})

test_that("polishing is kernel k-means on three steps of the walk", {
  set.seed(9)
  graph <- neighbor_graph(fermat(gaussian_points(60, 2)), 8, run)
  links <- sqrt(graph$weights)
  place <- graph$fit$space$values[1, ]
  start <- 1L + (place > 0) + (place > 0.7)
  cluster <- cpp_polish(graph$weights, start, rep(1L, 3), run)
  degree <- Matrix::rowSums(links)
  walk <- as.matrix(links / degree)
  kernel <- sweep(walk %*% walk %*% walk, 2, degree, "/")
  centers <- proportions(outer(cluster, 1:3, "==") * degree, 2)
  cost <- rep(diag(t(centers) %*% kernel %*% centers), each = 60) -
    2 * kernel %*% centers
  expect_false(identical(cluster, start))
  expect_identical(cluster, max.col(-cost, "first"))
  expect_identical(cpp_polish(graph$weights, start, 1:3, run), start)
})
