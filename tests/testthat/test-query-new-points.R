test_that("the nearest rows to new points equal the oracle", {
  set.seed(1)
  for_each_case(function(columns, alpha, k) {
    x <- with_duplicates(gaussian_points(50, columns), 5)
    new <- rbind(gaussian_points(40, columns), x[3, ])
    expected <- oracle_new(x, new, alpha, k)$rows
    fit <- quietly(fermat(x, alpha, k))
    for (nn in list(
      fermat_knn(fit, 6, newdata = new),
      quietly(fermat_knn(x, 6, newdata = new, alpha = alpha, k = k))
    )) {
      expect_close(nn$distance, t(apply(expected, 1, sort))[, 1:6])
      expect_close(nn$distance, expected[cbind(c(row(nn$index)), c(nn$index))])
      expect_false(any(apply(nn$index, 1, anyDuplicated) > 0))
    }
  }, c(2, 20), c(1, 3, Inf), list(NULL, 3))
})

test_that("a new point may list every row, in a fit from a dist too", {
  nn <- fermat_knn(dist(c(0, 1, 3)), 3, newdata = rbind(z = c(4, 3, 1)))
  expect_identical(nn$index, rbind(z = 3:1))
  expect_close(nn$distance, c(1, 9, 10))
  expect_output(print(nn), "1 new point")
  expect_fermat_error(fermat_knn(1:3, 4, newdata = 0), "argument", "at most")
})

test_that("uwot and dbscan read the neighbours of new points", {
  skip_on_cran()
  skip_if_not_installed("dbscan")
  set.seed(2)
  x <- gaussian_points(60, 3)
  new <- gaussian_points(5, 3)
  nn <- fermat_knn(x, 8, newdata = new, alpha = 1)
  peer <- dbscan::kNN(x, 8, query = new)
  expect_equal(as_neighbors(nn, "dbscan")$id, peer$id, ignore_attr = TRUE)
  expect_close(as_neighbors(nn, "uwot")$dist, dbscan::kNN(x, 9, new)$dist)
  model <- uwot::umap(
    NULL,
    nn_method = as_neighbors(fermat_knn(x, 8, alpha = 1), "uwot"),
    ret_model = TRUE, n_epochs = 10, n_threads = 1
  )
  placed <- uwot::umap_transform(
    NULL, model,
    nn_method = as_neighbors(nn, "uwot"), n_threads = 1
  )
  expect_identical(dim(placed), c(5L, 2L))
})

test_that("a point's answer never depends on its batch", {
  set.seed(3)
  x <- c(0.3, 1:20, 30:50)
  new <- c(1000, 0.1 + 0.2, 25, -900, 0.1 + 0.2)
  fit <- fermat(x, 32)
  y <- replace(x, 5:35, NA)
  queries <- c(
    function(z) predict(fit, z, root = TRUE),
    function(z) t(fermat_cross(fit, new_to = z, root = TRUE)),
    function(z) fermat_cross(fit, new_from = z, new_to = 7.5, root = TRUE),
    function(z) fermat_knn(fit, 2, newdata = z, root = TRUE)$distance,
    lapply(
      list(
        fermat_cluster(x, 2, 32), fermat_mds(fit, 1), fermat_density(fit),
        fermat_regression(fit, y), fermat_classifier(fit, y > 20)
      ),
      function(model) function(z) as.matrix(quietly(predict(model, z)))
    )
  )
  for (query in queries) {
    expect_equal(query(new), do.call(rbind, lapply(new, query)))
  }
})

test_that("new data without rows gives an empty result of the right type", {
  set.seed(4)
  x <- as.data.frame(uneven_columns(37, 3))
  steps <- fermat_prep(TRUE, 2, 3, TRUE)
  for (fit in list(fermat(x), fermat(x, 1), fermat(x, 2, 9, prep = steps))) {
    expect_identical(dim(predict(fit, x[0, ])), c(0L, 40L))
    expect_identical(dim(fermat_cross(fit, 1:2, new_to = x[0, ])), c(2L, 0L))
    nn <- fermat_knn(fit, 3, newdata = x[0, ])
    expect_identical(nn$index, matrix(0L, 0, 3))
    for (learner in learner_calls(40)) {
      model <- learner(fit)
      expect_identical(
        unname(predict(model, x[0, ])), unname(head(predict(model, x[1, ]), 0))
      )
    }
  }
  expect_identical(dim(predict(fermat(dist(x)), matrix(0, 0, 40))), c(0L, 40L))
})
