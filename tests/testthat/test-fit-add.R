test_that("adding rows gives the distances of a refit", {
  set.seed(1)
  check <- function(x, alpha, k, metric) {
    x <- x[rowSums(abs(x)) > 0, , drop = FALSE]
    # The new rows repeat an old one and each other.
    n_old <- nrow(x) - 8
    x <- x[c(seq_len(nrow(x)), 1, nrow(x)), , drop = FALSE]
    fit <- quietly(fermat(head(x, n_old), alpha, k, metric = metric))
    grown <- quietly(fermat_add(fit, tail(x, 10, keepnums = FALSE)))
    expect_close(fermat_dist(grown), oracle(x, alpha, k, metric))
    expect_false(anyDuplicated(fermat_edges(grown)[1:2]) > 0)
  }
  data <- varied_data()
  for_each_case(check, data, c(1.5, 3, Inf), list(NULL), "euclidean")
  for_each_case(
    check, data[c("roll", "wide")], c(1, 8), list(NULL, 4),
    c("manhattan", "cosine")
  )
})

test_that("a fit grows many times, and by more than it has", {
  set.seed(2)
  x <- gaussian_points(150, 20)
  for (form in list(identity, general_sparse)) {
    fit <- fermat(form(x[1:30, ]), 4)
    for (rows in list(31:110, 111, 112:120, 121:135, 136:150)) {
      fit <- fermat_add(fit, x[rows, ])
    }
    expect_close(fermat_dist(fit), oracle(x, 4))
    new <- x[1:2, ] + 1
    expect_close(predict(fit, new), oracle_new(x, new, 4)$rows)
  }
})

test_that("new points join two components", {
  apart <- c(1:5, 12:16)
  for (disconnected in c("inf", "connect")) {
    fit <- quietly(fermat(apart, k = 2, disconnected = disconnected))
    expect_silent(grown <- fermat_add(fit, 6:11))
    expect_identical(grown$n_components, 1L)
    expect_close(fermat_dist(grown), oracle(c(apart, 6:11), k = 2))
  }
})

test_that("k is resolved again, as it was asked for", {
  set.seed(3)
  x <- gaussian_points(90, 5)
  for (k in list("auto", 12)) {
    small <- fermat(x[1:8, ], k = k)
    expect_null(small$k)
    expect_identical(fermat_add(small, x[-(1:8), ]), fermat(x, k = k))
  }
  part <- sample_fit(fermat(x, k = "auto"), 1:30, run_options())
  expect_identical(part$k, as.integer(ceiling(4 * log(30))))
})

test_that("the learned preparation stays as it is", {
  set.seed(4)
  x <- uneven_columns(50, 7)
  new <- rbind(gaussian_points(5, 7) * 3, x[2, ])
  steps <- list(scale = TRUE, pcs = 3, smooth = 3)
  fit <- fermat(x, prep = do.call(fermat_prep, steps))
  grown <- fermat_add(fit, new)
  prepared <- do.call(oracle_prep, c(list(x, new), steps))
  expect_close(fermat_dist(grown), oracle(do.call(rbind, prepared)), 1e-8)
  expect_identical(grown$prep, fit$prep)
  expect_identical(diag(predict(grown, rbind(x, new))), numeric(59))
})

test_that("a far row may change the scale of a fit", {
  x <- c(1:20, 2^110)
  expect_close(fermat_dist(fermat_add(fermat(x[1:20]), x[21])), oracle(x))
})

test_that("names carry through, and nothing new changes nothing", {
  fit <- fermat(c(a = 0, b = 2))
  expect_identical(fermat_add(fit, c(c = 1))$labels, c("a", "b", "c"))
  expect_identical(fermat_add(fit, 1)$labels, c("a", "b", ""))
  expect_null(fermat_add(fermat(1:2), 3)$labels)
  expect_identical(fermat_add(fit, numeric()), fit)
  expect_fermat_error(fermat_add(fermat(eurodist), 1:21), "argument", "dist")
})

test_that("a fit of an earlier release grows", {
  saved <- readRDS(test_path("fixtures", "core-1.rds"))
  x <- saved_data()
  new <- x[1:2, ] + 0.5
  all <- rbind(x, new)
  expect_close(fermat_dist(fermat_add(saved$dense, new)), oracle(all[, 1:3]))
  expect_close(
    fermat_dist(fermat_add(saved$sparse, new)), oracle(all, 2, NULL, "cosine")
  )
})
