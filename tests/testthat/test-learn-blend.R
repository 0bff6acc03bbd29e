test_that("the choices of \"auto\" are printed, and give the same result", {
  set.seed(1)
  wide <- gaussian_classes(c(60, 40, 30), columns = 40)
  rings <- two_rings(200)
  cases <- list(
    list(fermat_classifier, wide$x, keep_labels(wide$y, 3)),
    list(fermat_classifier, rings$x, keep_labels(rings$ring, 1)),
    list(fermat_regression, wide$x, replace(wide$x[, 1], -(1:13 * 10), NA)),
    list(fermat_regression, rings$x, rings$x[, 1] + rnorm(200))
  )
  chosen <- c(
    "method", "alpha", "n_neighbors", "learn_metric", "prep", "search", "k"
  )
  for (case in cases) {
    model <- quietly(case[[1]](case[[2]], case[[3]]))
    again <- quietly(do.call(case[[1]], c(case[-1], model[chosen])))
    same <- c("class", "probabilities", "fitted", "held_out", "models")
    expect_identical(again[same], model[same])
    expect_equal(sum(model$choices$weight), 1)
    expect_output(print(model), paste0(
      "alpha: ", model$alpha, ".*method: ", model$method,
      ".*neighbours: ", model$n_neighbors
    ))
  }
  model <- fermat_classifier(wide$x, cases[[1]][[3]])
  expect_output(print(model), "principal components")
})

test_that("\"auto\" keeps what the call or a fit has set", {
  set.seed(2)
  data <- gaussian_classes(c(40, 40), columns = 40)
  y <- keep_labels(data$y, 3)
  model <- fermat_classifier(data$x, y, 2.5, n_neighbors = 9, prep = "none")
  expect_identical(c(model$alpha, model$n_neighbors), c(2.5, 9))
  expect_identical(model$fit$space$n_columns, 40L)
  expect_identical(
    fermat_classifier(fermat(data$x, 5), y)$alpha, 5
  )
  for (model in list(
    fermat_classifier(data$x, y, 2.5),
    fermat_classifier(data$x, y, n_neighbors = 9)
  )) {
    expect_setequal(model$choices$method, c("propagate", "kernel"))
    expect_identical(model$fit$space$n_columns, 30L)
  }
  expect_error(fermat_regression(data$x, 1:80, method = "nearest"), "method",
               class = "fermat_error_argument")
})

test_that("with one label a class, the labels follow the unlabelled rows", {
  set.seed(3)
  turn <- seq(1, 12, length.out = 150)
  arm <- turn * cbind(cos(turn), sin(turn))
  truth <- rep(1:2, each = 150)
  y <- replace(truth, -c(1, 151), NA)
  model <- quietly(fermat_classifier(rbind(arm, -arm), y))
  expect_identical(as.integer(fitted(model)), truth)

  noisy <- gaussian_classes(c(200, 200), columns = 20, gap = 3)
  y <- keep_labels(noisy$y, 1)
  accuracy <- function(method) {
    mean(fitted(fermat_classifier(noisy$x, y, method = method)) == noisy$y)
  }
  expect_gt(accuracy("auto"), accuracy("nearest") + 0.05)
})

test_that("regression by \"auto\" is no worse than by Isomap's distance", {
  set.seed(4)
  roll <- swiss_roll(2000)
  truth <- rowSums(roll$unrolled)
  y <- replace(truth, -sample(2000, 100), NA)
  error <- function(...) {
    mean((fitted(quietly(fermat_regression(roll$x, y, ...))) - truth)^2)
  }
  expect_lt(error(), error(alpha = 1, k = 10, method = "vote"))
})

test_that("the given metric needs one neighbour graph, or none", {
  set.seed(5)
  data <- gaussian_classes(c(60, 60))
  y <- keep_labels(data$y, 4)
  count <- 0
  build <- neighbor_graph
  local_function("neighbor_graph", function(...) {
    count <<- count + 1
    build(...)
  })
  quietly(fermat_classifier(data$x, y, learn_metric = FALSE))
  quietly(fermat_regression(data$x, as.integer(y), learn_metric = FALSE))
  fermat_regression(data$x, as.integer(y), method = "kernel")
  fermat_select(data$x, 2, y)
  fermat_classifier(data$x, y, method = "vote")
  fermat_regression(data$x, as.integer(y), method = "vote")
  expect_identical(count, 4)
})

test_that("the blend is its models' weighted mean, at rows and new points", {
  set.seed(6)
  x <- gaussian_points(150, 3)
  new <- gaussian_points(9, 3)
  y <- replace(sin(2 * x[, 1]) + rnorm(150, sd = 0.5), 41:150, NA)
  model <- fermat_regression(x, y)
  expect_identical(nrow(model$choices), 4L)
  expect_gt(sum(model$choices$weight > 0), 1)
  each <- mapply(function(method, learned) {
    alone <- fermat_regression(x, y, method = method, learn_metric = learned)
    c(fitted(alone), predict(alone, new))
  }, model$choices$method, model$choices$learned)
  expect_close(
    c(fitted(model), predict(model, new)), c(each %*% model$choices$weight)
  )
})

test_that("no other weights have less error, and a bad model gets none", {
  for (seed in 1:10) {
    set.seed(seed)
    labels <- list(values = cbind(rnorm(200)))
    errors <- cbind(rnorm(200), rnorm(200, sd = runif(1, 0.5, 2)))
    errors <- cbind(errors, 3 * rowSums(errors) + rnorm(200))
    held_out <- lapply(1:3, function(j) labels$values + errors[, j])
    loss <- function(w) {
      w <- c(w, 1 - w)
      sum((errors[, 1:2] %*% w)^2) + 10 * min(colMeans(errors^2)) * sum(w^2)
    }
    best <- optimize(loss, 0:1, tol = 1e-9)$minimum
    expect_equal(
      least_square_weights(held_out, labels), c(best, 1 - best, 0),
      tolerance = 1e-6
    )
  }
})

test_that("the learned metric clears the paths of noise columns", {
  set.seed(7)
  roll <- swiss_roll(2000)
  x <- cbind(roll$x, gaussian_points(2000, 3) / 5)
  truth <- roll$unrolled[, 2] * sin(10 * roll$unrolled[, 1])
  y <- replace(truth, -sample(2000, 100), NA)
  error <- function(...) {
    model <- quietly(fermat_regression(x, y, prep = "none", ...))
    sqrt(mean((fitted(model) - truth)^2))
  }
  given <- error(method = "propagate")
  expect_lt(error(method = "propagate", learn_metric = TRUE), 0.8 * given)
  expect_lt(error(), 0.8 * given)
})

test_that("the order of the rows and the threads change nothing", {
  for (seed in 1:6) {
    set.seed(seed)
    x <- with_duplicates(gaussian_points(60, seed), 15)
    if (seed %% 2 == 0) x <- round(2 * x)
    y <- replace(round(x[, 1] + rnorm(75, sd = seed %% 3)), 1:40, NA)
    order <- sample(75)
    for (learner in list(fermat_regression, fermat_classifier)) {
      answers <- function(rows, threads) {
        model <- quietly(
          learner(x[rows, , drop = FALSE], y[rows], prep = "none",
                  threads = threads)
        )
        list(
          cbind(model$fitted, model$probabilities)[order(rows), ],
          model$held_out[order(rows[model$response$rows])]
        )
      }
      expect_identical(answers(order, 2), answers(1:75, 1))
    }
  }
})

test_that("a damaged model is refused before C++ reads it", {
  set.seed(8)
  x <- gaussian_points(60, 3)
  model <- fermat_regression(dist(x), x[, 1])
  refuses <- function(edit) {
    eval(substitute(edit))
    expect_error(predict(model), "damaged", class = "fermat_error_object")
  }
  refuses(model$models[[2]]$kernel$sums[[1]]$points[1] <- 61L)
  refuses(model$models[[2]]$kernel$sums[[1]]$weights <- diag(2))
  refuses(model$models[[2]]$kernel$landmarks <- 1:3)
  refuses(model$models[[3]]$map <- diag(5))
  refuses(model$chart$points[1] <- 0L)
  refuses(model$chart <- list())
  refuses(model$models <- NULL)
  refuses(model$unprojected <- fermat(1:3))
})
