gower <- function(x, ...) fermat(x, metric = "gower", ...)

test_that("random mixed tables have the steps of daisy", {
  skip_if_not_installed("cluster")
  set.seed(1)
  for (n in c(9, 16, 17, 50)) {
    x <- mixed_table(n)[sample(6)]
    x$blank <- addNA(factor(sample(c("a", NA), n, TRUE)))
    expect_close(step_lengths(gower(x)), as.matrix(peer_dist(x, "gower")))
    shuffled <- sample(n)
    expect_identical(
      unname(predict(gower(x[shuffled, ], k = 6))),
      unname(predict(gower(x, k = 6)))[shuffled, shuffled]
    )
  }
})

test_that("a logical column with one value is left out, as in daisy", {
  skip_if_not_installed("cluster")
  for (flag in list(TRUE, FALSE, c(TRUE, NA, TRUE))) {
    x <- data.frame(a = c(0, 1, 4), flag = flag)
    expect_close(step_lengths(gower(x)), as.matrix(peer_dist(x, "gower")))
  }
  new <- data.frame(a = 0, flag = FALSE)
  expect_close(step_lengths(gower(x), new), c(0.5, 0.25, 1))
})

test_that("strings, dates, times and matrices are read as what they hold", {
  days <- c(0, 1, 4)
  columns <- list(
    as.Date("2020-01-01") + days, .POSIXct(days, "UTC"), I(days), cbind(days),
    as.difftime(days, units = "days"), cbind(days, 2 * days)
  )
  for (column in columns) {
    x <- data.frame(row.names = 1:3)
    x$column <- column
    expect_close(step_lengths(gower(x)), as.matrix(dist(days)) / 4)
  }
  text <- c("b", "a", "b")
  for (x in list(text, factor(text), cbind(text, text), data.frame(text))) {
    expect_close(fermat_dist(gower(x)), c(1, 0, 1))
  }
  fit <- gower(data.frame(wait = as.difftime(c(0, 2), units = "hours")))
  new <- data.frame(wait = as.difftime(30, units = "mins"))
  expect_close(step_lengths(fit, new), c(1, 3) / 4)
  x$odd <- list(1, 2, 3)
  expect_fermat_error(gower(x), "input", "column 2 \\(\"odd\"\\) must hold")
  expect_fermat_error(gower(iris[0, ]), "input", "no rows")
  expect_fermat_error(gower(iris[0]), "input", "no columns")
  expect_fermat_error(gower(list(1)), "input", "must be a")
})

test_that("new rows are measured by the ranges of the sample", {
  fit <- gower(data.frame(a = c(0, 10), same = 5, none = NA))
  new <- data.frame(none = "x", same = c(5, 5, 500), a = c(1, 30, NA))
  expect_close(
    step_lengths(fit, new), rbind(c(0.1, 0.9) / 2, c(3, 2) / 2, c(1, 1))
  )
  new$a[1] <- 1e200
  expect_fermat_error(predict(fit, new), "range", "column 1")
})

test_that("levels are matched by their text, whatever their order or type", {
  x <- data.frame(cyl = factor(c(4, 6)), size = ordered(1:2, 1:2, c("S", "L")))
  fit <- gower(x)
  forms <- list(
    data.frame(cyl = 6, size = "S"),
    data.frame(cyl = factor(6, c(8, 6)), size = ordered("S", c("XS", "S")))
  )
  for (new in forms) expect_close(step_lengths(fit, new), c(0.5, 0.5))
  accented <- c("caf\u00e9", "tea")
  new <- iconv(accented[1], "UTF-8", "latin1")
  expect_close(predict(gower(accented), new), c(0, 1))
})

test_that("an unseen level differs from every other, in any batch", {
  for (kind in list(factor, ordered, identity)) {
    fit <- gower(data.frame(f = kind(c("a", "b", "c"))))
    new <- data.frame(f = c("y", "z", "y"))
    expect_close(step_lengths(fit, new), matrix(1, 3, 3))
    expect_close(
      fermat_cross(fit, new_from = new, new_to = new[2:3, , drop = FALSE]),
      cbind(c(1, 0, 1), c(0, 1, 0))
    )
    grown <- fermat_add(fit, new[1, , drop = FALSE])
    expect_close(predict(grown, new)[, 4], c(0, 1, 0))
  }
})

test_that("a new column of another type is named", {
  fit <- gower(data.frame(a = 1:2, b = c(TRUE, FALSE)))
  expect_close(step_lengths(fit, c(a = 1, b = 1)), c(0, 1))
  expect_close(step_lengths(fit, data.frame(a = NA, b = TRUE)), c(0, 1))
  expect_fermat_error(
    predict(fit, data.frame(a = "x", b = TRUE)), "input", "\"a\".* has levels"
  )
  expect_fermat_error(predict(fit, c(1, 2)), "input", "column 2 has numbers")
  expect_fermat_error(predict(fit, 1:3), "input", "must have 2 columns")
})

test_that("two rows with no column in common are named", {
  x <- data.frame(
    a = c(1, 2, NA, 4), b = c("u", NA, "v", "v"), row.names = letters[1:4]
  )
  expect_fermat_error(
    gower(x), "input", "row 2 (\"b\") of `x` and row 3 (\"c\") of `x`",
    fixed = TRUE
  )
  expect_fermat_error(
    predict(gower(x[-3, ]), x[c(1, 3), ]), "input",
    "row 2 (\"c\") of `newdata` and row 2 (\"b\") of the sample",
    fixed = TRUE
  )
  fit <- gower(x[c(1, 4), ])
  expect_close(predict(fit, x[2:3, ]), rbind(c(1, 8) / 27, c(1, 0)))
  expect_fermat_error(fermat_add(fit, x[2:3, ]), "input", "row 1.*row 2")
  expect_fermat_error(
    fermat_cross(fit, new_from = x[2, ], new_to = x[3, ]), "input",
    "of `new_from` and row 1.*of `new_to`"
  )
  expect_fermat_error(gower(c(NA, 1, 2)), "input", "row 1 of `x` and row 2")
  expect_fermat_error(gower(c(NA, NA)), "input", "row 1 of `x` and row 2")
})

test_that("rows are refused exactly when daisy cannot compare some pair", {
  skip_if_not_installed("cluster")
  set.seed(1)
  outcomes <- replicate(30, {
    x <- replace(gaussian_points(12, 7), sample(84, 26), NA)
    c(
      anyNA(cluster::daisy(x, "gower", warnType = FALSE)),
      inherits(rlang::catch_cnd(gower(x), "error"), "fermat_error_input")
    )
  })
  expect_identical(outcomes[2, ], outcomes[1, ])
  expect_setequal(outcomes, c(TRUE, FALSE))
})

test_that("rows that share only absences are at 0", {
  x <- data.frame(a = c(FALSE, FALSE, TRUE), b = c(1, NA, 3))
  expect_close(step_lengths(gower(x))[2, ], c(0, 0, 1))
})

test_that("columns are drawn as the user has them", {
  x <- withr::with_seed(1, mixed_table(20))
  fit <- gower(x)
  expect_equal(
    column_values(fit, 1:6)[fit$point_of_row, ], unname(data.matrix(x))
  )
})
