novelty_model <- function(x, prep = "auto", is_grown = FALSE) {
  run <- run_options()
  fit <- quietly(fermat(x, 2, prep = prep))
  if (is_grown) fit <- fermat_add(fit, x[2, , drop = FALSE])
  data <- if (!is_grown) read_sample(x, fit$settings)$x
  model <- learn_novelty(neighbor_graph(fit, 15, run), data, run)
  of_new <- function(new) novelty_of_new(model, fit, new, run)
  list(
    fit = fit, rows = model$rows, of_new = of_new,
    note = function(new) note_novel(of_new(new), model, "cluster")
  )
}

# Five wide columns and 45 thin ones, of which the components leave some out.
thin_columns <- function(n) {
  gaussian_points(n, 50) * rep(rep(c(5, 1), c(5, 45)), each = n)
}

test_that("novelty compares a row's radius with its neighbours'", {
  set.seed(1)
  x <- gaussian_points(80, 3)
  d <- rooted_oracle(x, 2)
  nearest <- apply(d, 1, order)[2:16, ]
  radius <- colMeans(apply(d, 1, sort)[2:16, ])
  logs <- log(radius / sqrt(colMeans(matrix(radius[nearest], 15))))
  usual <- sort(logs)[c(40, 72)]
  expected <- plogis((logs - usual[1]) / diff(usual) - 4)
  for (scale in c(1, 1e-150, 1e150)) {
    model <- novelty_model(x * scale)
    expect_equal(model$rows, expected, ignore_attr = TRUE)
    expect_identical(model$of_new(x * scale), model$rows)
  }
  expect_identical(model$of_new(x[0, ]), numeric())
})

test_that("a lone row is novel, and a row with many copies is not", {
  set.seed(2)
  x <- rbind(gaussian_points(200, 2), 20, matrix(-20, 30, 2))
  rows <- novelty_model(x)$rows
  expect_gt(rows[201], 0.95)
  expect_lt(max(rows[-201]), 0.6)
  expect_lt(max(novelty_model(grid_points(9, 9), "none")$rows), 0.9)
})

test_that("residuals are those of prcomp(), for dense and sparse rows", {
  set.seed(3)
  x <- thin_columns(60) * rbinom(3000, 1, 0.5)
  for (scale in c(FALSE, TRUE)) {
    parts <- prcomp(x, scale. = scale)
    expected <- sqrt(rowSums(parts$x[, -(1:4)]^2) / sum(parts$sdev^2))
    for (input in list(x, general_sparse(x))) {
      fit <- fermat(input, 1, prep = fermat_prep(scale, 4))
      expect_equal(exp(fit$prep$learned$log_residuals), expected)
    }
  }
})

test_that("what the components leave out counts", {
  set.seed(4)
  x <- cbind(thin_columns(300), 0)
  for (is_grown in c(FALSE, TRUE)) {
    model <- novelty_model(x, is_grown = is_grown)
    new <- rbind(x[1, ], replace(x[1, ], 51, 1e6), replace(x[1, ], 51, 1e140))
    expect_equal(model$of_new(new), c(model$rows[1], 1, 1))
    expect_message(model$note(new), "2 rows", class = "fermat_message_novel")
  }
  x[7, 6:50] <- x[7, 6:50] * 3
  model <- novelty_model(x, fermat_prep(pcs = 5))
  expect_identical(which.max(model$rows), 7L)
  expect_gt(fermat_cluster(model$fit)$novelty[7], 0.5)
})

test_that("a value beyond its column's range counts, whatever shrinks it", {
  set.seed(5)
  people <- data.frame(
    age = runif(300, 18, 80), income = rlnorm(300, 10),
    region = sample(c("north", "south"), 300, TRUE)
  )
  new <- people[1:3, ]
  new$age[2:3] <- c(400, NA)
  shrunk <- list(
    "auto", fermat_prep(auto = TRUE, log = c("age", "income")),
    fermat_prep(auto = TRUE, weights = c(age = 0.001))
  )
  for (prep in shrunk) {
    model <- novelty_model(people, prep)
    expect_identical(unname(expect_silent(model$of_new(new)) > 0.9), 1:3 == 2)
    expect_message(model$note(new), "1 row", class = "fermat_message_novel")
  }
})

test_that("new rows like the sample's get no message", {
  set.seed(6)
  for (n in c(31, 40, 500)) {
    for (columns in c(1, 3, 200)) {
      model <- novelty_model(gaussian_points(n, columns))
      new <- gaussian_points(100, columns)
      expect_silent(model$note(new))
      expect_lt(mean(model$of_new(new) > 0.5), 0.1)
    }
  }
  counts <- simulated_counts(200)$x
  expect_silent(novelty_model(counts[1:100, ])$note(counts[101:200, ]))
})

test_that("every classifier names a far row as it predicts", {
  set.seed(7)
  x <- cbind(thin_columns(120), 0)
  new <- rbind(usual = x[1, ] + 0.1, odd = replace(x[1, ], 51, 1e6))
  for (method in c("propagate", "nearest", "vote")) {
    model <- fermat_classifier(x, x[, 1] > 0, method = method, prep = "auto")
    expect_message(predict(model, new), "odd", class = "fermat_message_novel")
    novelty <- expect_silent(predict(model, new, type = "novelty"))
    expect_identical(novelty > 0.9, c(usual = FALSE, odd = TRUE))
  }
  model$novelty_model$radius <- 1
  expect_fermat_error(predict(model, new), "object", "damaged")
})

test_that("doubt is the best rival's share of the votes", {
  set.seed(8)
  data <- gaussian_classes(c(20, 20, 20), gap = 2)
  y <- keep_labels(data$y, 12)
  known <- which(!is.na(y))
  labels <- outer(y, levels(y), function(a, b) !is.na(a) & a == b)
  links <- link_oracle(data$x, 2, 6) > 0
  walks <- links + links %*% (links / rowSums(links))
  diag(walks) <- 0
  held_out <- proportions(matrix(runif(108), 36), 1)
  votes <- (walks %*% labels)[known, ] + held_out
  rival <- apply(votes * !labels[known, ], 1, max)
  expected <- rival / (rival + rowSums(votes * labels[known, ]))
  graph <- neighbor_graph(fermat(data$x, 2), 6, run_options())
  expect_equal(
    label_doubt(graph, class_response(y, 60), held_out),
    replace(rep(NA, 60), known, expected)
  )
})

test_that("doubt finds flipped labels, among many or few", {
  set.seed(9)
  data <- gaussian_classes(c(200, 200, 200), gap = 6)
  for (count in c(200, 10)) {
    y <- keep_labels(data$y, count)
    flipped <- vapply(split(seq_along(y), y), `[`, 1L, 1)
    y[flipped] <- c("b", "c", "a")
    for (method in c("auto", "vote")) {
      doubt <- fermat_classifier(data$x, y, method = method)$doubt
      expect_setequal(order(-doubt)[1:3], flipped)
      expect_gt(min(doubt[flipped]), 0.5)
      expect_identical(is.na(doubt), is.na(y))
    }
  }
  x <- c(rep(1, 9), 2:20)
  doubt <- fermat_classifier(x, c("b", rep("a", 8), rep(NA, 18), "c"))$doubt
  expect_identical(doubt[c(1:9, 28)] > 0.5, 1:10 == 1)
})

test_that("what a whole batch shares is not novel", {
  set.seed(10)
  data <- gaussian_classes(c(150, 150), columns = 40, gap = 12)
  is_new <- rep_len(c(TRUE, FALSE), 300)
  model <- fermat_classifier(cbind(data$x[!is_new, ], 0), data$y[!is_new])
  new <- cbind(data$x[is_new, ], c(1e6, rep(200, 149)))
  expect_gt(min(predict(model, new, type = "novelty")), 0.9)
  novelty <- quietly(predict(model, new, batch = "late", type = "novelty"))
  expect_gt(novelty[1], 0.9)
  expect_lt(mean(novelty > 0.5), 0.1)
})
