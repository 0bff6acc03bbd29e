# Kinds of 60 rows at the corners of a simplex, 12 apart, in batches that are
# shifted along a further axis each. `kinds` has those of each batch.
shifted_kinds <- function(kinds, shift = 8, size = 60, columns = 12) {
  kind <- rep(unlist(kinds), each = size)
  batch <- rep(seq_along(kinds), size * lengths(kinds))
  truth <- gaussian_points(length(kind), columns) +
    12 / sqrt(2) * diag(columns)[kind, ]
  effect <- shift * (batch > 1) * diag(columns)[columns + 1 - batch, ]
  list(x = truth + effect, truth = truth, kind = kind, batch = letters[batch])
}

aligned_rows <- function(x, batch, ...) {
  fit <- fermat(x, 1, batch = batch, ...)
  t(fit$space$values)[fit$point_of_row, , drop = FALSE]
}

# In units of the noise of one column.
typical_error <- function(found, truth) sqrt(mean((found - truth)^2))

test_that("shifted batches return to where they were drawn", {
  set.seed(1)
  for (shift in c(4, 40)) {
    set <- shifted_kinds(list(1:4, 1:3, 2:4), shift)
    found <- expect_silent(aligned_rows(set$x, set$batch))
    expect_identical(found[set$batch == "a", ], set$x[set$batch == "a", ])
    expect_lt(typical_error(found, set$truth), 0.3)
  }
  flat <- as.matrix(three_blobs(300)$x)
  batch <- seq_len(300) > 180
  expect_lt(typical_error(aligned_rows(flat + 30 * batch, batch), flat), 0.3)
})

test_that("an effect that differs between kinds is removed from each", {
  set.seed(2)
  set <- shifted_kinds(list(1:4, 1:3), 6)
  set$x[, 10] <- set$x[, 10] + (set$batch == "b") * (set$kind - 2) * 4
  expect_lt(typical_error(aligned_rows(set$x, set$batch), set$truth), 0.3)
})

test_that("no agreement is invented", {
  set.seed(3)
  own <- shifted_kinds(list(c(1:3, 5), c(1, 2, 4)), 4)
  expect_lt(typical_error(aligned_rows(own$x, own$batch), own$truth), 0.3)
  for (kinds in list(list(1, 2), list(1:2, 3:4), list(1:3, 4:6))) {
    set <- shifted_kinds(kinds)
    expect_message(
      found <- aligned_rows(set$x, set$batch), "nothing in common",
      class = "fermat_message_unaligned"
    )
    expect_identical(found, set$x)
  }
  x <- shifted_kinds(list(1:4))$x
  for (count in c(1, 2, 10)) {
    expect_identical(aligned_rows(x, sample(count, 240, TRUE)), x)
  }
})

test_that("rows that lie on a part of the sample stay there", {
  is_old <- seq_len(150) %% 2 == 1
  model <- fermat_classifier(iris[is_old, 1:4], iris$Species[is_old])
  for (kinds in list(1, 2, 3, 1:2, 2:3)) {
    new <- iris[!is_old & as.integer(iris$Species) %in% kinds, 1:4]
    found <- quietly(predict(model, new, batch = rep("new", nrow(new))))
    expect_identical(found, quietly(predict(model, new)))
  }
  # Kinds that touch, and a sorted batch that is the smaller or the larger.
  set.seed(13)
  for (size in c(40, 600)) {
    kind <- c(rep(1:3, c(300, 100, 50)), rep(2, size))
    x <- gaussian_points(length(kind), 12) + 3 * diag(12)[kind, ]
    expect_identical(expect_silent(aligned_rows(x, seq_along(kind) > 450)), x)
  }
})

test_that("a batch of rare kinds is not moved onto the commonest", {
  set.seed(14)
  for (kinds in list(3, 2:3)) {
    set <- shifted_kinds(list(c(1, 1, 1, 1, 2, 3), kinds), 4)
    found <- quietly(aligned_rows(set$x, set$batch))
    expect_identical(max.col(found[, 1:3]), as.integer(set$kind))
  }
  expect_lt(typical_error(found, set$truth), 0.15)
})

test_that("kinds in unequal shares are aligned", {
  for (seed in 1:3) {
    set.seed(seed)
    kinds <- list(rep(1:3, c(16, 2, 2)), rep(1:3, c(2, 9, 9)))
    for (shift in c(4, 15, 40)) {
      set <- shifted_kinds(kinds, shift, size = 10)
      found <- expect_silent(aligned_rows(set$x, set$batch))
      error <- scale(found - set$truth, scale = FALSE)
      expect_lt(typical_error(error, 0), 0.3)
    }
  }
  set <- unequal_counts()
  found <- fermat_cluster(set$x, batch = set$batch)$cluster
  expect_identical(max(found), 3L)
  expect_gt(sum(apply(table(found, set$kind), 1, max)), 0.99 * length(found))
})

test_that("a kind of one batch is not drawn into a shared one beside it", {
  set.seed(15)
  set <- shifted_kinds(list(c(1:3, 1:3), c(1:3, 1)), 10)
  # Half as far from the first kind as the others are.
  set$x[541:600, 4] <- set$x[541:600, 4] + 6
  set$truth[541:600, 4] <- set$truth[541:600, 4] + 6
  found <- aligned_rows(set$x, set$batch)
  expect_lt(typical_error(found[541:600, ], set$truth[541:600, ]), 0.4)
})

test_that("a kind of one batch is not drawn past its neighbour to a lone one", {
  set.seed(17)
  set <- shifted_kinds(list(c(1:4, 1), c(1:3, 1)), 40)
  # Nearest to the first kind, and next to the fourth, which its batch lacks.
  rows <- 481:540
  move <- rep(c(-2, 0, 0, 3, 9, rep(0, 7)), each = 60)
  set$x[rows, ] <- set$x[rows, ] + move
  found <- aligned_rows(set$x, set$batch)
  expect_lt(typical_error(found[rows, ], set$truth[rows, ] + move), 0.4)
})

test_that("several batch variables are aligned together", {
  set.seed(16)
  set <- shifted_kinds(list(rep(1:3, 2)))
  batch <- data.frame(
    site = rep_len(c("x", "y"), 360), donor = rep_len(c(1, 1, 2, 2), 360)
  )
  x <- set$x + outer(batch$site == "y", 9 * (1:12 == 11)) +
    outer(batch$donor == 2, 9 * (1:12 == 12))
  found <- aligned_rows(x, batch)
  expect_lt(typical_error(scale(found - set$x, scale = FALSE), 0), 0.3)
  all <- data.frame(x, batch)
  expect_identical(aligned_rows(all, c("donor", "site")), found)
  expect_identical(aligned_rows(x, batch["site"]), aligned_rows(x, batch$site))
  fit <- fermat(~., all, batch = c("site", "donor"))
  expect_identical(fit$schema$n_columns, 12L)
  fewer <- fermat(~ . - site, all, batch = names(batch))
  expect_identical(fewer$space, fit$space)
  expect_identical(
    levels(batch_summary(fit)$batch), c("1/x", "1/y", "2/x", "2/y")
  )
  expected <- predict(fit, all[1:2, ])
  expect_identical(predict(fit, all[1:2, ], batch = names(batch)), expected)
  expect_identical(predict(fit, all[1:2, ], batch = batch[1:2, 2:1]), expected)
  rownames(x) <- rownames(batch) <- paste0("r", 1:360)
  expect_identical(aligned_rows(x, batch[360:1, ]), found)
  slashes <- list(a = c("a/b", "a"), b = c("c", "b/c"))
  expect_identical(anyDuplicated(combined(slashes)), 0L)

  refused <- function(text, x, batch) {
    expect_fermat_error(fermat(x, batch = batch), "argument", text)
  }
  refused("\"plate\" names 0", all, c("donor", "plate"))
  refused("one or more columns", x, batch[0])
  refused("plain vector", x, data.frame(a = I(as.list(1:360))))
  refused("each of the 360 rows", all[1:12], all[1:5, 13:14])
  batch$donor[3] <- NA
  refused("missing for 1 row.*r3", x, batch)
})

test_that("names, order, threads and units change nothing", {
  set.seed(4)
  set <- shifted_kinds(list(1:3, 1:3, 1:3), size = 30)
  expected <- aligned_rows(set$x, set$batch, threads = 1)
  rows <- sample(270)
  renamed <- c(a = 3, b = 1, c = 2)[set$batch]
  found <- aligned_rows(set$x[rows, ], renamed[rows], threads = 2)
  expect_identical(found, expected[rows, ])
  for (unit in c(2.54, 1e-200)) {
    d <- fermat_dist(set$x * unit, 1, batch = set$batch)
    expect_equal(c(d) / unit, c(dist(expected)))
  }
})

test_that("a batch is a vector, a named vector or a column", {
  set.seed(5)
  set <- shifted_kinds(list(1:3, 1:3), size = 20, columns = 5)
  x <- data.frame(set$x, row.names = paste0("r", 1:120))
  all <- cbind(x, site = set$batch)
  expected <- fermat_dist(x, batch = set$batch)
  by_name <- rev(stats::setNames(factor(set$batch), rownames(x)))
  expect_identical(fermat_dist(x, batch = by_name), expected)
  expect_identical(fermat_dist(all, batch = "site"), expected)
  expect_identical(fermat_dist(~., data = all, batch = "site"), expected)
  expect_identical(fermat_dist(~ . - site, all, batch = "site"), expected)
  numbers <- cbind(as.matrix(x), site = set$batch == "a")
  expect_identical(fermat_dist(numbers, batch = "site"), expected)
  fit <- fermat(~., all, batch = "site")
  expect_identical(predict(fit, x), predict(fit, all, batch = "site"))
  learn <- function(x, batch) fermat_classifier(x, set$kind, batch = batch)
  expect_identical(
    predict(learn(all, "site"), x + 0.1, type = "novelty"),
    predict(learn(x, set$batch), x + 0.1, type = "novelty")
  )

  refused <- function(text, ...) {
    expect_fermat_error(fermat(...), "argument", text)
  }
  refused("lacks \"r120\"", x, batch = by_name[-1])
  refused("missing for 1 row.*r3", x, batch = replace(set$batch, 3, NA))
  refused("missing for 1 row", x, batch = replace(set$batch, 3, " "))
  refused("\"plate\" names 0", all, batch = "plate")
  refused("needs coordinates", dist(x), batch = set$batch)
  refused("needs coordinates", x, metric = "gower", batch = set$batch)
  refused("with a fit", fit, batch = set$batch)
  expect_fermat_error(predict(fit, batch = 1), "argument", "needs rows")
})

test_that("a lone row is left, and many small batches are aligned", {
  set.seed(6)
  set <- shifted_kinds(list(1:3, 1:3), size = 30)
  expect_message(
    found <- aligned_rows(set$x, replace(set$batch, 180, "lone")),
    "too few rows.*lone",
    class = "fermat_message_unaligned"
  )
  expect_identical(found[180, ], set$x[180, ])
  truth <- shifted_kinds(list(1:3), size = 300)$x
  batch <- c(rep(1:20, 45))
  found <- aligned_rows(truth + 2 * gaussian_points(20, 12)[batch, ], batch)
  expect_lt(typical_error(scale(found - truth, scale = FALSE), 0), 0.5)
})

test_that("the sample's rows land on themselves, with or without their batch", {
  set.seed(7)
  set <- shifted_kinds(list(1:2, 1:2), 3, size = 1600, columns = 4)
  fit <- fermat(set$x, 1, batch = set$batch)
  rows <- sample(6400, 200)
  points <- function(...) {
    as_new_points(fit, with_batch(...), run_options())$points$values
  }
  own <- fit$space$values[, fit$point_of_row[rows]]
  expect_identical(points(set$x[rows, ], set$batch[rows]), own)
  expect_identical(points(set$x[rows, ], NULL), own)
  new <- set$x[rows, ] + 0.1
  expect_identical(points(new[7, ], NULL), points(new, NULL)[, 7, drop = FALSE])
})

test_that("a fit tells each row's batch and how far each was moved", {
  set.seed(8)
  set <- shifted_kinds(list(1:4, 1:3))
  fit <- fermat(set$x, batch = set$batch)
  radius <- sqrt(sum(apply(set$truth, 2, var)))
  found <- batch_summary(fit)
  expect_identical(found$batch, factor(set$batch))
  expect_equal(found$moved, c(a = 0, b = 8 / radius), tolerance = 0.1)
  expect_output(print(fit), "align 2 batches.*a by 0%, b by")
  expect_null(batch_summary(fermat(set$x)))
  expect_length(batch_summary(fermat_add(fit, set$x[1, ]))$batch, 421)
})

test_that("a new batch is mapped onto a fixed sample, in any metric", {
  set.seed(9)
  set <- shifted_kinds(list(1:3, 1:4), 5, size = 40, columns = 20)
  is_old <- set$batch == "a"
  x <- set$x + 2
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  cases <- list(
    list(x), list(x, metric = "manhattan"), list(x, metric = "cosine"),
    list(sparse), list(x, prep = fermat_prep(smooth = 3))
  )
  for (case in cases) {
    fit <- do.call(fermat, c(list(case[[1]][is_old, ], 1), case[-1]))
    gaps <- function(...) {
      tapply(apply(predict(fit, ...), 1, min), set$kind[!is_old], mean)
    }
    found <- gaps(case[[1]][!is_old, ], batch = "new")
    expect_equal(found, gaps(set$truth[!is_old, ] + 2), tolerance = 0.1)
  }
})

test_that("every learner aligns its sample and its new rows", {
  set.seed(10)
  set <- shifted_kinds(list(1:4, 1:3, 1:3), 15, size = 25)
  is_old <- set$batch != "c"
  x <- set$x[is_old, ]
  batch <- set$batch[is_old]
  aligned <- aligned_rows(x, batch)
  fit <- fermat(x, batch = batch)
  new <- set$x[!is_old, ]
  moved <- as_new_points(fit, with_batch(new, "c"), run_options())$points$values
  y <- replace(set$kind[is_old], batch == "b", NA)
  learners <- list(
    fermat_cluster, fermat_mds, fermat_density,
    function(...) fermat_embed(..., n_epochs = 5),
    function(...) fermat_trajectory(..., start = 1),
    function(x, ...) fermat_classifier(x, y, ...),
    function(x, ...) fermat_regression(x, y, ...)
  )
  for (learner in learners) {
    learn <- function(...) quietly(withr::with_seed(1, learner(...)))
    found <- learn(x, batch = batch, prep = "none")
    expected <- learn(aligned, prep = "none")
    expect_identical(predict(found), predict(expected))
    expect_identical(
      predict(found, new, batch = "c"), predict(expected, t(moved))
    )
  }
})

test_that("novelty marks a new kind, and not the new batch", {
  set.seed(11)
  for (columns in c(8, 40)) {
    set <- shifted_kinds(list(1:3, 1:4), 10, columns = columns)
    is_old <- set$batch == "a"
    model <- fermat_classifier(set$x[is_old, ], set$kind[is_old])
    ask <- function(...) predict(model, set$x[!is_old, ], batch = "b", ...)
    is_new <- set$kind[!is_old] == 4
    expect_gt(mean((ask(type = "novelty") > 0.5) == is_new), 0.97)
    found <- as.integer(quietly(ask()))
    expect_identical(found[!is_new], set$kind[!is_old][!is_new])
  }
})

test_that("a kind that differs only outside the components is novel", {
  set.seed(12)
  set <- shifted_kinds(list(1:2, c(1, 1, 2)), 10, columns = 40)
  is_old <- set$batch == "a"
  new <- set$x[!is_old, ]
  new[1:40, 20] <- new[1:40, 20] + 15
  prep <- fermat_prep(pcs = 2)
  model <- fermat_classifier(set$x[is_old, ], set$kind[is_old], prep = prep)
  novelty <- predict(model, new, batch = "b", type = "novelty")
  expect_gt(mean((novelty > 0.5) == (1:180 <= 40)), 0.97)
  expect_length(predict(model, new[0, ], batch = "b", type = "novelty"), 0)
  expect_length(quietly(predict(model, new[1:3, ], batch = c(1, 1, 2))), 3)
})
