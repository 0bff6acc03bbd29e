test_that("prepared data is a valid `x` everywhere, with the same result", {
  skip_on_cran()
  set.seed(1)
  blobs <- three_blobs(60)
  x <- cbind(blobs$x * c(1, 50)[col(blobs$x)], f = c("u", "v"), id = 1:60)
  x$a[1] <- NA
  rownames(x) <- paste0("r", 1:60)
  ready <- quietly(fermat_prepare(x))
  y <- replace(blobs$group, 13:60, NA)
  calls <- list(
    function(x) fermat_cluster(x)[c("cluster", "stability", "data")],
    function(x) fermat_hclust(x)$merge,
    function(x) predict(fermat_embed(x, n_epochs = 5)),
    function(x) predict(fermat_trajectory(x, "r2")),
    function(x) fermat_classifier(x, y)$probabilities,
    function(x) fitted(fermat_regression(x, y)),
    function(x) fermat_select(x, 3),
    function(x) fermat_tune(x, n_clusters = 3, alphas = 2:3)$scores
  )
  for (call in calls) {
    expect_identical(
      withr::with_seed(1, quietly(call(ready))),
      withr::with_seed(1, quietly(call(x)))
    )
  }
  expect_identical(fermat(ready, 2), quietly(fermat(x, 2, prep = "auto")))
  expect_close(fermat_dist(ready, 1), dist(as.matrix(ready)))
  expect_identical(predict(ready, x[5:2, 4:1]), as.matrix(ready)[5:2, ])
  expect_identical(colnames(predict(ready)), c("a", "b", "f: u", "f: v"))
  expect_output(print(ready), "60 rows: 4 columns from 4.*left out: id")
})

test_that("prepared data keeps its settings, and is checked when it returns", {
  ready <- fermat_prepare(trees, "none", metric = "manhattan")
  saved <- unserialize(serialize(ready, NULL))
  expect_close(fermat_dist(saved), oracle(trees, metric = "manhattan"))
  expect_fermat_error(fermat(ready, prep = "auto"), "argument", "prep")
  expect_fermat_error(fermat(ready, metric = "cosine"), "argument", "metric")
  saved$point_of_row[1] <- 99L
  expect_fermat_error(fermat(saved), "object", "damaged")
  lengths <- fermat_prepare(eurodist)
  expect_close(fermat_dist(lengths), oracle(eurodist))
  expect_fermat_error(as.matrix(lengths), "argument", "no columns")
  expect_fermat_error(predict(lengths, 1:21), "argument", "no columns")
})

test_that("what a call sets fixes that one thing", {
  flowers <- transform(iris, Sepal.Length = 1000 * Sepal.Length)
  asked <- chosen(flowers)
  expect_identical(fermat_cluster(flowers, 3, method = "mds")$prep, asked)
  model <- fermat_regression(flowers, 1:150, method = "propagate")
  expect_identical(check_prep(model$prep, "prep"), asked)
  expect_message(
    fermat_cluster(faithful, k = 3), "not the number of clusters"
  ) |> quietly()
  expect_no_message(fermat_cluster(faithful, 2, k = 14))
})

test_that("a batch may be a bare column name, beside a formula or not", {
  x <- cbind(iris[1:4] + 0:1, site = c("a", "b"))
  expected <- fermat_dist(x, batch = "site")
  expect_close(fermat_dist(~., x, batch = site), expected)
  expect_close(fermat_dist(x, batch = site), expected)
  own <- x$site
  expect_close((\(...) fermat_dist(...))(x[1:4], batch = own), expected)
})
