# The routes for large data, on data that is quick to learn from.
local_few_nodes <- function(size = 400, frame = parent.frame()) {
  local_function("most_nodes", function(fit, response, approximate) {
    if (isFALSE(approximate)) Inf else size
  }, frame)
}

test_that("supernodes cover every row, and chosen points are alone in theirs", {
  run <- run_options(1, FALSE)
  for (seed in 1:10) {
    set.seed(seed)
    fit <- fermat(with_duplicates(gaussian_points(150, sample(4, 1)), 20))
    nn_graph <- neighbor_graph(fit, 6, run)
    whole <- coarsen(nn_graph, 20, run)
    points <- union(whole$center[1:3], sample(150, seed^2))
    coarse <- with_own_supernodes(whole, points)
    expect_identical(coarse$supernode[coarse$center], seq_along(coarse$center))
    apart <- replace(whole$supernode, points, -points)
    expect_same_partition(coarse$supernode, apart)

    response <- list(rows = match(points, fit$point_of_row))
    nodes <- label_nodes(fit, response, nn_graph, 20, run)
    members <- outer(nodes$of_point, seq_along(nodes$center), "==")
    expect_equal(
      as.matrix(node_links(nodes, nn_graph)$weights),
      t(members) %*% as.matrix(nn_graph$weights) %*% members
    )
    expect_identical(nodes$fit$space$values[, , drop = FALSE],
                     fit$space$values[, nodes$center, drop = FALSE])
  }
})

test_that("on supernodes, each method is close to its result on all points", {
  local_few_nodes(1000)
  set.seed(1)
  roll <- swiss_roll(4000)
  truth <- roll$unrolled[, 1]
  y <- replace(truth, -sample(4000, 100), NA)
  error <- function(model) sqrt(mean((fitted(model) - truth)^2))
  for (method in c("vote", "propagate")) {
    learn <- function(...) {
      quietly(fermat_regression(roll$x, y, 1.5, method = method, ...))
    }
    exact <- learn(approximate = FALSE)
    coarse <- learn()
    expect_identical(c(exact$approximate, coarse$approximate), c(FALSE, TRUE))
    expect_lt(error(coarse), 1.5 * error(exact))
    expect_identical(predict(coarse, roll$x[1:9, ]), fitted(coarse)[1:9])
  }
})

test_that("small far groups survive the supernodes, with or without a label", {
  local_few_nodes()
  set.seed(2)
  data <- gaussian_classes(c(2000, 1000, 8, 8), gap = 25)
  y <- keep_labels(data$y, c(20, 20, 1, 0))
  seed <- .Random.seed
  for (method in c("propagate", "nearest", "vote")) {
    model <- quietly(
      fermat_classifier(data$x, y, method = method, prep = "none")
    )
    expect_true(model$on_cells)
    expect_identical(fitted(model)[1:3008], data$y[1:3008])
    # Novelty measures isolation, with a label or without. The two groups of
    # eight are drawn alike and lie equally far out, so chance decides which of
    # them is the more novel. Both must be more novel than every other row.
    novelty <- predict(model, type = "novelty")
    expect_gt(min(novelty[3001:3016]), max(novelty[1:3000]))
  }
  expect_identical(.Random.seed, seed)
})

test_that("choices made on supernodes give the same result when passed back", {
  local_few_nodes(150)
  set.seed(3)
  x <- gaussian_points(600, 2)
  chosen <- c("method", "alpha", "n_neighbors", "approximate")
  for (data in list(x, fermat(x))) {
    for (noise in c(0, 3)) {
      y <- replace(x[, 1] + rnorm(600, sd = noise), -(1:200), NA)
      model <- quietly(fermat_regression(data, y))
      again <- do.call(fermat_regression, c(list(data, y), model[chosen]))
      expect_identical(fitted(again), fitted(model))
      expect_true(model$on_cells)
    }
  }
})

test_that("an approximate search does not change how the vote predicts", {
  set.seed(4)
  x <- gaussian_points(80, 2)
  y <- replace(x[, 1], -(1:20), NA)
  learn <- function(...) {
    fermat_regression(x, y, 2, method = "vote", k = 10, ...)
  }
  searched <- learn(search = "approximate")
  expect_true(searched$approximate)
  expect_equal(predict(searched, x + 0.1), predict(learn(), x + 0.1))
})

test_that("supernodes are used above 50,000 points, unless that is forbidden", {
  x <- seq_len(50001)
  y <- replace(x, -c(1, 20000, 50001), NA)
  learn <- function(...) fermat_regression(x, y, 1, method = "vote", ...)
  expect_true(learn()$on_cells)
  expect_false(learn(approximate = FALSE)$approximate)
})
