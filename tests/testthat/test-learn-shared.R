# What every learner promises.

set.seed(1)
cloud <- gaussian_points(40, 2)
rownames(cloud) <- paste0("p", 1:40)
new_points <- rbind(a = c(0.1, 0.2), b = c(-1, 0.5))
learners <- learner_calls(40)
learn <- function(learner, ...) withr::with_seed(1, learner(...))
row_labels <- function(x) if (is.matrix(x)) rownames(x) else names(x)

test_that("every row and new point gets an answer, under its name", {
  for (learner in learners) {
    result <- learner(cloud)
    expect_identical(predict(result), fitted(result))
    expect_identical(row_labels(fitted(result)), rownames(cloud))
    expect_false(anyNA(fitted(result)))
    expect_identical(row_labels(predict(result, new_points)), c("a", "b"))
    one <- new_points[2, , drop = FALSE]
    expect_identical(row_labels(predict(result, one)), "b")
    expect_error(predict(result, matrix(0, 2, 3)), class = "fermat_error")
  }
})

test_that("the form of the input and the thread count change nothing", {
  to_sample <- as.matrix(dist(rbind(new_points, cloud)))[1:2, -(1:2)]
  for (learner in learners) {
    expected <- learn(learner, cloud, alpha = 3, threads = 1)
    threaded <- learn(learner, cloud, alpha = 3, threads = 2)
    expect_identical(fitted(threaded), fitted(expected))
    sparse <- Matrix::Matrix(cloud, sparse = TRUE)
    for (x in list(as.data.frame(cloud), sparse)) {
      expect_equal(fitted(learn(learner, x, alpha = 3)), fitted(expected))
    }
    expect_equal(fitted(learn(learner, fermat(cloud))), fitted(expected))
    # A learned metric favours the columns' directions, which a dist lacks.
    given <- if (!is.null(expected$models)) {
      list(learn_metric = FALSE)
    }
    again <- function(x) do.call(learn, c(list(learner, x, alpha = 3), given))
    expect_equal(
      predict(again(dist(cloud)), to_sample), predict(again(cloud), new_points)
    )
  }
})

test_that("the data's units change no cluster or prediction", {
  for (learner in learners[setdiff(names(learners), c("mds", "density"))]) {
    expected <- fitted(learn(learner, cloud))
    for (scale in 2^c(-300, 300)) {
      expect_equal(fitted(learn(learner, cloud * scale)), expected)
    }
  }
})

test_that("a disconnected graph is joined, or refused if left infinite", {
  skip_on_cran()
  apart <- cloud + rep(c(0, 100), each = 20)
  for (learner in learners) {
    expect_error(learner(apart, k = 5, disconnected = "inf"), "infinite",
                 class = "fermat_error_disconnected")
    expect_error(learner(apart, k = 5, disconnected = "error"),
                 class = "fermat_error_disconnected")
    messages <- capture_messages(result <- learner(apart, k = 5))
    expect_length(messages, 1)
    expect_false(anyNA(fitted(result)))
    expect_error(learner(matrix(1, 40, 2)), "2 distinct",
                 class = "fermat_error_input")
  }
})

test_that("results print their alpha and draw every row", {
  withr::local_pdf(NULL)
  for (learner in learners) {
    result <- learner(cloud, alpha = 2.5)
    expect_output(print(result), "of 40 rows\n  alpha: 2.5\n")
    expect_identical(plot(result, main = "title", col = 2, asp = NA), result)
    drawn <- if (inherits(result, "fermat_mds")) result$points else cloud
    expect_equal(par("usr")[1:2], extendrange(drawn[, 1], f = 0.04))
  }
  line <- plot(fermat_mds(cloud, 1))
  expect_equal(par("usr")[1:2], extendrange(line$points, f = 0.04))
  expect_output(print(kmedoids(cloud, 2, approximate = TRUE)),
                "40 rows\n.*best of 7.*weights: (trimmed|density)")
  tuning <- fermat_tune(cloud, n_clusters = 2, alphas = c(1, 2, Inf))
  expect_output(print(tuning), "normalised cut on 40 rows")
  plot(tuning)
  expect_equal(par("usr")[3:4], extendrange(tuning$scores$score, f = 0.04))
})

test_that("a printout names the search once, and only if it was approximate", {
  for (learner in learners) {
    exact <- capture.output(learner(cloud, alpha = 2))
    expect_false(any(grepl("search|approximate", exact)))
    result <- quietly(learner(cloud, alpha = 2, search = "approximate", k = 10))
    lines <- grep("search|approximate", capture.output(result), value = TRUE)
    expect_length(lines, 1)
    expect_match(lines, "finding about [0-9]+% of the nearest neighbours")
  }
})

test_that("a bad argument gets a classed error that names it", {
  skip_on_cran()
  any_bad <- list("a", NA, NA_real_, c(2, 3), list(2), -1, numeric())
  whole <- c(any_bad, 0, 2.5, Inf)
  refuses <- function(f, fixed, bad) {
    for (name in names(bad)) {
      for (value in bad[[name]]) {
        arguments <- fixed
        arguments[[name]] <- value
        expect_error(do.call(f, arguments), name, class = "fermat_error")
      }
    }
  }
  graph <- list(
    k = list(0), metric = list("taxi"), disconnected = list(NA),
    neighbors = list(3), threads = list(0), progress = list("yes"),
    misspelt = list(1)
  )
  shared <- c(graph, list(alpha = c(any_bad, 0.5)))
  route <- list(approximate = any_bad)
  clustering <- list(
    n_clusters = c(whole[-4], 41, list(c(2, NA))), method = any_bad,
    weights = any_bad
  )
  counts <- list(n_neighbors = c(whole, 41))
  data <- list(x = cloud)
  labels <- list(x = cloud, y = rep(1:2, 20))
  groups <- list(x = cloud, n_clusters = 2)
  refuses(fermat_cluster, groups, c(shared, route, clustering))
  refuses(fermat_tune, groups, c(
    graph, route, clustering, list(alphas = c(any_bad[-4], 0.5), y = list(1:40))
  ))
  refuses(fermat_tune, labels, list(method = "mds", weights = "equal"))
  refuses(fermat_cluster, c(groups, method = "mds"), list(weights = "equal"))
  refuses(fermat_mds, data, c(shared, route, list(n_dims = c(whole, 40))))
  refuses(fermat_density, data, c(
    shared, counts, list(intrinsic_dim = c(any_bad, 0, Inf))
  ))
  refuses(fermat_regression, labels, c(shared, route, counts))
  refuses(fermat_classifier, labels, c(shared, route, counts))
  expect_error(fermat_tune(cloud), "either", class = "fermat_error")

  for (learner in learners) {
    result <- learner(cloud, alpha = 2)
    refuses(predict, list(result), c(graph[5:7], list(newdata = list("a"))))
    if (!inherits(result, "fermat_mds")) {
      refuses(plot, list(result), list(columns = list(c(1, 9), NA)))
    }
  }
  refuses(predict, list(learners$classifier(cloud)), list(type = any_bad))
})
