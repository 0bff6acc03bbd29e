test_that("columns in one unit keep it, and are left alone", {
  set.seed(1)
  pixels <- matrix(sample(0:255, 6000, TRUE, c(900, rep(1, 254), 60)), 60)
  roll <- swiss_roll(300)$x
  for (x in list(
    roll / rep(apply(roll, 2, sd), each = 300), grid_points(20, 14), c(1:20),
    cbind(runif(600), runif(600), rnorm(600, sd = 0.01))
  )) {
    expect_silent(fit <- fermat(x, 1, prep = "auto"))
    expect_output(print(fit), "columns keep their own units")
    expect_close(fermat_dist(fit), dist(x))
  }
  genotypes <- matrix(rbinom(6000, 2, 0.1), 60)
  for (x in list(pixels, genotypes, log1p(simulated_counts()$x))) {
    expect_null(chosen(x)$counts)
    expect_identical(chosen(x)$pcs, 30L)
  }
  expect_close(
    prepared_dist(pixels), prepared_dist(pixels, fermat_prep(pcs = 30)), 1e-7
  )
})

test_that("columns in units of their own are scaled, whatever the units", {
  set.seed(2)
  for (i in 1:5) {
    x <- cbind(rlnorm(80, sdlog = 1.5), rnorm(80, 500, 50), runif(80))
    other <- x * rep(10^c(sample(3:6, 1), -4, sample(-2:0, 1)), each = 80)
    expect_close(prepared_dist(other), prepared_dist(x), 1e-7)
  }
  for (width in c(3, 30, 31, 40)) {
    x <- matrix(runif(200 * width), 200)
    x[, 1] <- 1000 * x[, 1]
    asked <- fermat_prep(pcs = NULL, auto = TRUE)
    expect_close(prepared_dist(x, asked), dist(scale(x)) / sqrt(0.995), 1e-7)
  }
})

test_that("the robust scale is the documented one", {
  set.seed(3)
  x <- cbind(rlnorm(500, sdlog = 2), 1e4 * c(runif(499), 40))
  expected <- apply(x, 2, function(values) {
    sorted <- sort(values)
    ends <- c(mean(sorted[11:20]), mean(sorted[481:490]))
    share <- (values - ends[1]) / diff(ends)
    if (values[1] == x[1, 1]) {
      share <- ifelse(share > 0, log1p(99 * abs(share)), 99 * share) / log(100)
    }
    z <- 4 * share - 2
    z <- ifelse(abs(z) > 3, sign(z) * (3 + asinh(abs(z) - 3)), z)
    z / sqrt(mean((z - mean(z))^2))
  })
  expect_message(found <- fermat_prepare(x), "row 500 in column 2")
  expect_close(c(as.matrix(found)), c(expected))
  expect_output(print(found), "tails shortened: column 1")
  far_group <- cbind(c(rnorm(190, 100), rnorm(10, 130)), rnorm(200, 100, 5))
  expect_null(prepared(far_group)$prep$learned$bent)
})

test_that("the transform `log` is the documented one", {
  set.seed(3)
  x <- matrix(rlnorm(1000), 200)
  knees <- apply(x, 2, quantile, 0.05)
  fit <- prepared(x, fermat_prep(log = 1:5))
  expect_close(fermat_dist(fit), dist(log1p(t(t(x) / knees))), 1e-9)
  far <- sqrt(sum((-log1p(1 / knees) - log1p(x[1, ] / knees))^2))
  expect_close(predict(fit, rep(-1, 5))[1], far)
  x <- cbind(x[, 1]^2, rnorm(200, 9))
  expect_identical(chosen(x, fermat_prep(log = "auto"))$log, 1L)
})

test_that("labels of the rows are left out by name, and can be kept", {
  set.seed(4)
  x <- three_blobs()$x
  useless <- list(
    row = 1001:1150, row = sample(150) * 10, name = paste0("r", 1:150),
    patient_id = sample(1e6, 150), batch = "first", note = c(1, NA, NA),
    code = as.character(sample(1e6, 150))
  )
  for (i in seq_along(useless)) {
    table <- cbind(useless[i], x)
    expect_message(
      fit <- fermat(table, 1, prep = "auto"), names(useless)[i],
      class = "fermat_message_dropped"
    )
    expect_close(fermat_dist(fit), dist(x))
    expect_output(print(fit), paste("left out:", names(useless)[i]))
    expect_close(predict(fit, x[1:3, ]), as.matrix(dist(x))[1:3, ])
    expect_close(predict(fit, table[1:3, ]), predict(fit, x[1:3, ]))
  }
  table <- cbind(x, id = 1:150)
  keep <- fermat_prep(drop = NULL, scale = TRUE, jitter = NULL, auto = TRUE)
  expect_close(prepared_dist(table, keep), dist(scale(table)))
  for (sd in c(3, 30, 300, 3000)) {
    expect_null(chosen(cbind(x, size = round(rnorm(150, 1e4, sd))))$drop)
  }
  expect_fermat_error(
    prepared(data.frame(a = paste0(1:20, ";x"))), "input", "separator"
  )
})

test_that("levels, ranks, dates and missing values equal their plain coding", {
  set.seed(5)
  x <- data.frame(
    size = c(NA, rnorm(39)), kind = c(sample(letters[1:3], 39, TRUE), NA),
    grade = ordered(sample(3, 40, TRUE), 3:1), flag = runif(40) < 0.5,
    day = as.Date("2020-01-01") + sample(900, 40)
  )
  levels <- outer(x$kind, letters[1:3], `==`) + 0
  levels[40, ] <- colMeans(levels[-40, ])
  numbers <- data.matrix(x[-2])
  numbers[1, 1] <- median(x$size, na.rm = TRUE)
  asked <- fermat_prep(TRUE, impute = TRUE, weights = c(kind = 2, day = 0.5))
  expected <- cbind(scale(numbers) %*% diag(c(1, 1, 1, 0.5)), 2 * levels)
  fit <- prepared(x, asked)
  expect_close(fermat_dist(fit), dist(expected))
  new <- transform(x[2, ], kind = "z")
  expect_message(unseen <- suppressMessages(
    predict(fit, new), "fermat_message_imputed"
  ), "\"z\"", class = "fermat_message_levels")
  expect_identical(unseen, quietly(predict(fit, replace(new, 2, NA))))
  expect_identical(prepared_columns(fit)[2:5], c(
    "kind: a", "kind: b", "kind: c", "grade"
  ))
})

test_that("a factor weighs as much as the other columns confirm", {
  set.seed(6)
  blobs <- three_blobs(300)
  x <- cbind(
    blobs$x,
    f = sample(letters[1:4], 300, TRUE), g = runif(300) < 0.5,
    kind = letters[blobs$group]
  )
  weights <- chosen(x)$weights
  expect_gt(weights[["kind"]], 0.9)
  expect_true(all(weights[c("f", "g")] > 0 & weights[c("f", "g")] < 0.15))
  tree <- hclust(prepared_dist(x[1:4]), "single")
  expect_same_partition(unname(cutree(tree, 3)), blobs$group)
})

test_that("a rounded value stands for its interval", {
  set.seed(7)
  x <- cbind(round(rnorm(600, 45, 2)), rnorm(600, 45, 2))
  fit <- prepared(x)
  expect_identical(fit$prep$jitter, 1L)
  offsets <- input_values(fit, 1)[fit$point_of_row] - x[, 1]
  expect_gt(ks.test(offsets, "punif", -0.5, 0.5)$p.value, 0.001)
  expect_close(input_values(fit, 2)[fit$point_of_row], x[, 2])
  heaped <- ifelse(runif(600) < 0.5, 5 * round(x[, 2] * 0.8), round(4 * x[, 2]))
  grains <- profile_columns(cbind(2 * x[, 1], heaped), run_options())$grain
  expect_identical(grains, c(2, 5))
})

test_that("short scales give one geometry in any unit, coding and order", {
  nearest <- function(x) fermat_knn(x, 10, prep = "auto")$index
  # With the second seed, a column's mean is the middle of its scale.
  for (seed in c(1, 3)) {
    set.seed(seed)
    x <- matrix(1 + rbinom(1800, 4, c(0.25, 0.5, 0.75)), 300)
    d <- as.matrix(prepared_dist(x))
    expect_close(as.matrix(prepared_dist(x * 2.54)), d * 2.54)
    for (same in list(6 - x, cbind(6 - x[, 1], x[, -1]), x[, 6:1])) {
      expect_close(as.matrix(prepared_dist(same)), d)
    }
    expect_close(as.matrix(prepared_dist(x[300:1, ])), d[300:1, 300:1])
    expect_identical(nearest(x * 2.54), nearest(x))
  }
  balanced <- cbind(x, rep(1:2, 150), rep(1:5, 60), rep(1:5, each = 60))
  d <- as.matrix(prepared_dist(balanced))
  for (same in list(6 - balanced, balanced[, 9:1])) {
    expect_close(as.matrix(prepared_dist(same)), d)
  }
})

random_table <- function(n) {
  kind <- sample(letters[1:3], n, TRUE)
  makers <- list(
    function() round(rnorm(n, 40, 3)), function() rlnorm(n, sdlog = 2),
    function() replace(rnorm(n), sample(n, 5), NA), function() kind,
    function() runif(n) < 0.3, function() ordered(sample(4, n, TRUE)),
    function() rnorm(n) + (kind == "a") * 3, function() sample(n),
    function() as.Date("2020-01-01") + sample(50, n, TRUE), function() rep(1, n)
  )
  columns <- lapply(c(sample(makers, 4, TRUE), makers[7]), function(f) f())
  data.frame(stats::setNames(columns, paste0("v", 1:5)))
}

test_that("any table is replayed, reordered and passed back exactly", {
  skip_on_cran()
  set.seed(8)
  for (i in 1:12) {
    x <- random_table(70)[c(1:70, 3), ]
    fit <- prepared(x)
    found <- as.matrix(fermat_dist(fit))
    expect_identical(found[3, 71], 0)
    replayed <- quietly(predict(fit, x[5:1]))
    expect_identical(unname(diag(replayed))[-71], numeric(70))
    expect_close(quietly(predict(fit, x[9, ])), found[9, ])
    order <- sample(71)
    expect_close(prepared_dist(x[order, ]), found[order, order], 1e-7)
    expect_identical(prepared_dist(x, chosen(x)), fermat_dist(fit))
    numbers <- data.matrix(x)
    expected <- prepared_dist(numbers)
    expect_identical(c(prepared_dist(data.frame(numbers))), c(expected))
    sparse <- general_sparse(numbers)
    colnames(sparse) <- colnames(numbers)
    expect_close(prepared_dist(sparse), expected, 1e-7)
  }
})

test_that("a missing value in new rows is imputed, though `x` had none", {
  set.seed(9)
  for (x in list(as.matrix(trees), gaussian_points(40, 35))) {
    fit <- prepared(x)
    usual <- if (ncol(x) > 30) mean(x[, 2]) else median(x[, 2])
    expect_message(
      found <- predict(fit, replace(x[1, ], 2, NA)),
      class = "fermat_message_imputed"
    )
    expect_close(found, predict(fit, replace(x[1, ], 2, usual)))
  }
  expect_message(fermat(rbind(trees, NA), prep = "auto"), "no value at all")
})

test_that("an input column can be read back in its own unit", {
  set.seed(10)
  x <- data.frame(id = 1:50, f = c("u", "v"), a = rlnorm(50), b = rnorm(50))
  for (pcs in list(NULL, 3)) {
    fit <- prepared(x, fermat_prep(
      TRUE, pcs,
      drop = "id", log = "a", weights = c(a = 3)
    ))
    expect_close(input_values(fit, 3)[fit$point_of_row], x$a, 1e-7)
    expect_null(input_values(fit, 1))
    expect_null(input_values(fit, 2))
  }
})

test_that("columns that a transform cannot take are refused by name", {
  refuses <- function(cause, ..., x = iris) {
    expect_fermat_error(prepared(x, fermat_prep(...)), "argument", cause)
  }
  refuses("`drop`.*\"Colour\"", drop = "Colour")
  refuses("`log`.*9", log = 9)
  refuses("`weights`.*\"b\"", weights = c(b = 1))
  refuses("each of the 5", weights = 1:2)
  refuses("Species", log = "Species")
  refuses("no column", drop = 1:5)
  refuses("`counts`", counts = TRUE)
  x <- cbind(1:20, sqrt(1:20), c(1, Inf))
  expect_fermat_error(prepared(x), "input", "Inf in row 2, column 3")
})

test_that("every learner takes a table as it comes, or by a formula", {
  set.seed(11)
  blobs <- three_blobs(60)
  x <- cbind(blobs$x, f = sample(c("u", "v"), 60, TRUE), id = 1:60)
  x$a[1] <- NA
  y <- replace(blobs$group, 13:60, NA)
  calls <- list(
    function(x, ...) fermat_cluster(x, ...),
    function(x, ...) fermat_embed(x, ..., n_epochs = 5),
    function(x, ...) fermat_trajectory(x, ..., start = 2),
    function(x, ...) fermat_classifier(x, y, ..., prep = "auto"),
    function(x, ...) fermat_regression(x, y, ..., prep = "auto")
  )
  answer <- function(call, ...) {
    quietly(withr::with_seed(1, predict(call(...), x[1:5, ])))
  }
  for (call in calls) {
    expect_identical(answer(call, ~ . - id, data = x), answer(call, x))
  }
  expect_identical(
    quietly(fermat_select(~ . - id, x, 3)), quietly(fermat_select(x, 3))
  )
  expect_same_partition(
    unname(quietly(fermat_cluster(~ . - id, x[-1, ], 3))$cluster),
    blobs$group[-1]
  )
})
