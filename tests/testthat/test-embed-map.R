embed <- function(x, ..., n_epochs = 50) {
  withr::with_seed(1, fermat_embed(x, ..., n_epochs = n_epochs))
}

nearest_on_map <- function(points) {
  max.col(-as.matrix(dist(points)) - diag(1e9, nrow(points)), "first")
}

test_that("curves that run close together come apart", {
  side <- rep(1:2, each = 150)
  x <- cbind(rep(1:150, 2), 4 * side)
  apart <- as.matrix(dist(embed(x, prep = "none", n_epochs = 200)$points))
  closest <- apply(apart, 1, order)[2:11, ]
  expect_gt(mean(side[closest] == rep(side, each = 10)), 0.98)
})

test_that("a map keeps the order along a roll", {
  roll <- withr::with_seed(1, swiss_roll(2000))
  map <- expect_silent(embed(roll$x, n_epochs = 100))
  some <- 1:200 * 10
  expect_gt(cor(dist(map$points[some, ]), dist(roll$unrolled[some, ])), 0.8)
})

test_that("both methods obey the seed, and not the threads", {
  skip_if_not_installed("Rtsne")
  x <- as.matrix(iris[, 1:4]) * 1e-100
  for (method in c("umap", "tsne")) {
    points <- embed(x, method = method, threads = 1, n_epochs = 200)$points
    same <- embed(x, method = method, threads = 2, n_epochs = 200)
    expect_identical(same$points, points)
    expect_gt(mean(iris$Species[nearest_on_map(points)] == iris$Species), 0.9)
    expect_identical(points[102, ], points[143, ])
    for (n in c(2, 3, 5, 8)) {
      expect_true(all(is.finite(embed((1:n)^2, 1, method = method)$points)))
    }
  }
})

test_that("the default restriction gives the exact distance's neighbours", {
  x <- withr::with_seed(1, gaussian_points(200, 6))
  expect_equal(fermat_knn(embed(x)$fit, 15), fermat_knn(x, 15, alpha = 2.5))
})

test_that("a new point lands on its row, or on its neighbours' island", {
  withr::local_seed(2)
  group <- rep(1:3, 50)
  x <- gaussian_points(150, 40) + 3 * diag(40)[group, ] * 3
  rownames(x) <- paste0("r", 1:150)
  map <- embed(x[1:120, ])
  expect_identical(predict(map, x[1:120, ]), fitted(map))
  new <- predict(map, x[121:150, ])
  expect_identical(predict(map, x[125, , drop = FALSE]), new[5, , drop = FALSE])
  expect_identical(dim(predict(map, x[0, ])), c(0L, 2L))
  between <- predict(map, (x[1:30, ] + x[2:31, ]) / 2)
  gaps <- as.matrix(dist(rbind(new, between, map$points)))[1:60, -(1:60)]
  expect_identical(group[max.col(-gaps[1:30, ], "first")], group[121:150])
  expect_lt(max(apply(gaps, 1, min)), 1)

  from_dist <- embed(dist(x))
  expect_identical(predict(from_dist, as.matrix(dist(x))), from_dist$points)
})

test_that("a saved map predicts the same in a new process", {
  skip_if_not_installed("callr")
  map <- embed(trees)
  found <- callr::r(function(map, new) {
    loadNamespace("fermat")
    predict(map, new)
  }, list(map, trees + 0.5))
  expect_identical(found, predict(map, trees + 0.5))
})

test_that("a fit or a clustering is used as it is", {
  for (alpha in c(1, 4, Inf)) {
    fit <- fermat(trees, alpha)
    expect_identical(embed(fit, 3)$fit, fit)
  }
  clustering <- fermat_cluster(trees, 2, alpha = 2)
  map <- embed(clustering)
  expect_identical(map$fit, clustering$fit)
  expect_setequal(text_drawn_by(plot(map)), c("1", "2"))
  expect_output(print(map), "Fermat map of 31 rows\n  alpha: 2\n")
  expect_fermat_error(embed(clustering, alpha = 3), "argument", "alpha")
})

test_that("bad arguments and damaged maps are refused by name", {
  bad <- list(
    n_dims = 31, n_dims = 0, method = "pca", n_neighbors = 31, n_neighbors = 1,
    min_dist = 2, n_epochs = 0, alpha = 0, perplexity = 5
  )
  for (i in seq_along(bad)) {
    expect_fermat_error(
      do.call(fermat_embed, c(list(trees), bad[i])), "argument", names(bad)[i]
    )
  }
  map <- embed(trees)
  map$points <- map$points[-1, ]
  expect_fermat_error(predict(map, trees), "object", "damaged")
})
