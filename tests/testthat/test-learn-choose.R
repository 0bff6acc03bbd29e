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
  chosen <- c("method", "alpha", "n_neighbors", "prep", "search", "k")
  for (case in cases) {
    model <- quietly(case[[1]](case[[2]], case[[3]]))
    again <- quietly(do.call(case[[1]], c(case[-1], model[chosen])))
    same <- c("class", "probabilities", "fitted", "held_out", "propagation")
    expect_identical(again[same], model[same])
    expect_identical(model$method, model$choices$method[model$choices$chosen])
    expect_output(print(model), paste0(
      "alpha: ", model$alpha, ".*method: ", model$method,
      ".*search: exact.*neighbours: ", model$n_neighbors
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
    expect_identical(model$choices$method, c("propagate", "nearest"))
    expect_identical(model$fit$space$n_columns, 30L)
  }
  expect_error(fermat_regression(data$x, 1:80, method = "nearest"), "method",
               class = "fermat_error_argument")
})

test_that("with one label a class, the unlabelled rows choose the model", {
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

test_that("a call builds one graph of neighbours, or none", {
  set.seed(5)
  data <- gaussian_classes(c(60, 60))
  y <- keep_labels(data$y, 4)
  count <- 0
  build <- neighbor_graph
  local_function("neighbor_graph", function(...) {
    count <<- count + 1
    build(...)
  })
  quietly(fermat_classifier(data$x, y))
  quietly(fermat_regression(data$x, as.integer(y)))
  fermat_select(data$x, 2, y)
  fermat_classifier(data$x, y, method = "vote")
  fermat_regression(data$x, as.integer(y), method = "vote")
  expect_identical(count, 4)
})
