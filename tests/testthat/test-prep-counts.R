# The logs of `new` in plain R, for the `most` variable columns of `x`.
oracle_counts <- function(x, new = x, most = 2000) {
  logs <- function(rows) log1p(rows / rowSums(rows) * median(rowSums(x)))
  logs(new)[, head(order(-apply(logs(x), 2, var)), most), drop = FALSE]
}

test_that("counts are recognised in any class, and equal the oracle", {
  set.seed(1)
  all <- simulated_counts(45, 2100)$x
  x <- all[1:40, ]
  pca <- prcomp(oracle_counts(x), rank. = 30)
  expected <- as.matrix(dist(predict(pca, oracle_counts(x, all))))
  for (form in list(x, sparse_input(x), data.frame(x))) {
    expect_silent(fit <- fermat(form, 1, prep = "auto"))
    expect_close(fermat_dist(fit), expected[1:40, 1:40], 1e-7)
    expect_close(predict(fit, all[41:45, 2100:1]), expected[41:45, 1:40], 1e-7)
  }
  expect_identical(unname(diag(predict(fit, x))), numeric(40))
  expect_identical(prepared_dist(form, chosen(form)), fermat_dist(fit))
  expect_output(print(fit), "depth, log, 2,000 variable columns, 30 princ")
  expect_true(chosen(cbind(x, id = 1:40))$counts)
})

test_that("counts in several blocks give what they give in one", {
  set.seed(2)
  x <- simulated_counts(2200, 2010)$x
  fit <- prepared(x, fermat_prep(counts = TRUE))
  expect_close(
    fermat_cross(fit, 2200, 1:3),
    as.matrix(dist(oracle_counts(x, x[c(2200, 1:3), ])))[1, -1]
  )
})

test_that("counts are never made dense", {
  set.seed(3)
  draw_counts <- function(n) rgeom(n, 0.6) + 1
  x <- Matrix::rsparsematrix(300, 1e5, nnz = 9000, rand.x = draw_counts)
  withr::local_options(fermat.max_bytes = 1e7)
  fit <- prepared(x)
  expect_true(fit$prep$counts)
  expect_true(fit$prep$learned$is_sparse)
})

test_that("new rows get their own depth, and may lack columns", {
  set.seed(4)
  x <- simulated_counts()$x
  fit <- prepared(x, fermat_prep(counts = TRUE))
  expect_close(
    predict(fit, cbind(x[1:2, ] * 7, other = 1000))[, -(1:2)],
    as.matrix(fermat_dist(fit))[1:2, -(1:2)]
  )
  some <- x[1:2, -(1:20)]
  logs <- log1p(x / rowSums(x) * median(rowSums(x)))
  depth <- rowSums(some) * sum(x) / sum(x[, -(1:20)])
  filled <- cbind(
    rbind(colMeans(logs[, 1:20]))[c(1, 1), ],
    log1p(some / depth * median(rowSums(x)))
  )
  for (new in list(some, sparse_input(some), data.frame(some))) {
    expect_message(
      found <- predict(fit, new), "lacks 20 of",
      class = "fermat_message_absent"
    )
    expect_close(found, as.matrix(dist(rbind(filled, logs)))[1:2, -(1:2)])
  }
  expect_fermat_error(quietly(predict(fit, x[, 1:5])), "input", "lacks 115")
  expect_fermat_error(predict(fit, cars), "input", "missing columns")
  expect_fermat_error(predict(fit, -x), "input", "0 or more")
  expect_identical(dim(predict(fit, x[0, ])), c(0L, 90L))
})

test_that("a row with no counts is kept and named, and so are barcodes", {
  set.seed(5)
  x <- simulated_counts()$x
  x[7, ] <- 0
  expect_message(
    fit <- fermat(x, prep = "auto"), "cell7",
    class = "fermat_message_empty"
  )
  expect_true(fit$n == 90 && all(is.finite(fermat_dist(fit))))
  genes <- t(x[-7, ])
  colnames(genes) <- replicate(89, {
    paste(c(sample(c("A", "C", "G", "T"), 16, TRUE), "-1"), collapse = "")
  })
  expect_message(fermat(genes), "rows are", class = "fermat_message_barcodes")
})

test_that("dense counts go in before anything has loaded Matrix", {
  skip_unless_installed()
  set.seed(9)
  found <- callr::r(function(x) {
    fermat::fermat(x, 1, prep = "auto")$prep$counts
  }, list(simulated_counts(genes = 300)$x))
  expect_true(found)
})
