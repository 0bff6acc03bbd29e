for (package in c("parsnip", "rsample", "tune", "workflows")) {
  skip_if_not_installed(package)
}

is_test <- seq_len(150) %% 5 == 0
train <- iris[!is_test, ]
test <- iris[is_test, ]
folds <- withr::with_seed(1, rsample::vfold_cv(train, 2))
neighbor_model <- function(mode, ...) {
  parsnip::nearest_neighbor(mode, "fermat", ...)
}

# The mean over the folds of score(rows to learn from, rows to judge by).
over_folds <- function(score) {
  mean(vapply(folds$splits, function(split) {
    score(rsample::analysis(split), rsample::assessment(split))
  }, numeric(1)))
}

test_that("parsnip's classes and probabilities are the classifier's", {
  model <- neighbor_model("classification", neighbors = 7) |>
    parsnip::set_engine("fermat", alpha = 2) |>
    parsnip::fit(Species ~ ., train)
  own <- fermat_classifier(train[1:4], train$Species, 2, n_neighbors = 7)
  expect_identical(predict(model, test)$.pred_class, unname(predict(own, test)))
  for (rows in list(1:30, 3)) {
    found <- predict(model, test[rows, ], type = "prob")
    expect_named(found, paste0(".pred_", levels(iris$Species)))
    expect_close(as.matrix(found), predict(own, test[rows, ], type = "prob"))
  }
})

test_that("a workflow passes on factors, gaps and unlabelled rows", {
  withr::local_options(rlib_message_verbosity = "quiet")
  train$Sepal.Length[-seq(1, 120, 4)] <- NA
  train$Petal.Width[5] <- test$Sepal.Width[2] <- NA
  spec <- neighbor_model("regression")
  expected <- unname(predict(fermat_regression(Sepal.Length ~ ., train), test))
  flow <- parsnip::fit(workflows::workflow(Sepal.Length ~ ., spec), train)
  expect_identical(predict(flow, test)$.pred, expected)
  model <- parsnip::fit_xy(spec, train[-1], train$Sepal.Length)
  expect_identical(predict(model, test)$.pred, expected)
  expect_true("fermat" %in% generics::required_pkgs(flow))
})

test_that("tune_grid() scores each number of neighbours and alpha", {
  spec <- neighbor_model("classification", neighbors = parsnip::tune())
  open <- tune::tune_grid(spec, Species ~ ., folds, grid = 2)
  expect_length(unique(tune::collect_metrics(open)$neighbors), 2)

  spec <- neighbor_model("regression", neighbors = parsnip::tune()) |>
    parsnip::set_engine("fermat", alpha = parsnip::tune())
  grid <- data.frame(neighbors = c(4L, 9L), alpha = c(3, 1))
  found <- tune::tune_grid(spec, Sepal.Length ~ ., folds, grid = grid) |>
    tune::show_best(metric = "rmse")
  expect_setequal(found$alpha, grid$alpha)
  for (i in 1:2) {
    expect_equal(found$mean[i], over_folds(function(old, new) {
      own <- fermat_regression(
        old[-1], old$Sepal.Length, found$alpha[i],
        n_neighbors = found$neighbors[i]
      )
      sqrt(mean((predict(own, new) - new$Sepal.Length)^2))
    }))
  }
})

skip_if_not_installed("tidyclust")
tree_model <- function(...) tidyclust::hier_clust(engine = "fermat", ...)

test_that("tidyclust's clusters, centroids and predictions are fermat's", {
  for (count in list(NULL, 11)) {
    model <- parsnip::fit(tree_model(num_clusters = !!count), ~., train[1:4])
    own <- fermat_cluster(train[1:4], count)
    found <- tidyclust::extract_cluster_assignment(model)$.cluster
    expect_identical(as.integer(found), unname(own$cluster))
    expect_identical(
      predict(model, test)$.pred_cluster,
      factor(paste0("Cluster_", predict(own, test)), levels(found))
    )
    means <- aggregate(train[1:4], list(.cluster = found), mean)
    expect_equal(as.data.frame(tidyclust::extract_centroids(model)), means)
    gaps <- function(by) sum(resid(lm(as.matrix(train[1:4]) ~ 0 + by))^2)
    expect_equal(
      tidyclust::sse_ratio_vec(model), gaps(found) / gaps(rep(1, 120))
    )
  }
})

test_that("the centroids of a mixed table are those of its numbers", {
  withr::local_options(rlib_message_verbosity = "quiet")
  train$Sepal.Width[3] <- NA
  for (metric in c("euclidean", "gower")) {
    model <- tree_model(num_clusters = 3) |>
      parsnip::set_engine("fermat", metric = !!metric) |>
      parsnip::fit_xy(train)
    found <- tidyclust::extract_centroids(model)
    own <- fermat_cluster(train, 3, metric = metric)
    means <- tapply(train$Sepal.Width, own$cluster, mean, na.rm = TRUE)
    expect_equal(found$Sepal.Width, as.vector(means))
    expect_identical(is.na(found$Species), rep(TRUE, 3))
  }
  own$data <- NULL
  expect_fermat_error(tidyclust::extract_centroids(own), "argument", "data")
})

test_that("a column that the formula subtracts is left out", {
  model <- parsnip::fit(tree_model(num_clusters = 4), ~ . - Species, train)
  expect_identical(model$fit$cluster, fermat_cluster(train[1:4], 4)$cluster)
  expect_identical(nrow(predict(model, test)), 30L)

  spec <- neighbor_model("regression")
  model <- parsnip::fit(spec, Sepal.Length ~ . - Species, train)
  own <- fermat_regression(train[2:4], train$Sepal.Length)
  ends <- predict(own, test, interval = "prediction", level = 0.8)
  expect_identical(predict(model, test)$.pred, unname(ends[, "fit"]))
  found <- predict(model, test, type = "pred_int", level = 0.8)
  expect_identical(found$.pred_upper, unname(ends[, "upr"]))
})

test_that("tidyclust's num_clusters, labels and prefix are obeyed", {
  model <- parsnip::fit(tree_model(num_clusters = 3), ~., train[1:4])
  own <- fermat_cluster(model$fit, 5)
  expect_identical(
    predict(model, test, num_clusters = 5, prefix = "g")$.pred_cluster,
    factor(paste0("g", predict(own, test)), paste0("g", 1:5))
  )
  labels <- c("e", "d", "c", "b", "a")
  expected <- factor(labels[own$cluster], labels)
  five <- function(f, ...) f(model, ..., num_clusters = 5, labels = labels)
  expect_identical(five(predict, train)$.pred_cluster, expected)
  expect_identical(
    five(tidyclust::extract_cluster_assignment)$.cluster, expected
  )
  expect_equal(
    as.data.frame(five(tidyclust::extract_centroids)),
    aggregate(train[1:4], list(.cluster = expected), mean)
  )
  for (bad in list(
    list(labels = "a"), list(labels = c("a", "a", "b")), list(cut_height = 2),
    list(num_clusters = 0), list(prefix = 1)
  )) {
    for (f in list(tidyclust::extract_centroids, \(...) predict(..., test))) {
      expect_error(do.call(f, c(list(model), bad)), names(bad),
                   class = "fermat_error")
    }
  }
})

test_that("tune_cluster() scores each number of clusters", {
  flow <- workflows::workflow(
    ~ Petal.Length + Petal.Width, tree_model(num_clusters = parsnip::tune())
  )
  found <- tune::collect_metrics(tidyclust::tune_cluster(
    flow, folds,
    grid = data.frame(num_clusters = 2:3),
    metrics = tidyclust::cluster_metric_set(tidyclust::silhouette_avg)
  ))
  expect_equal(found$num_clusters, 2:3)
  for (count in 2:3) {
    expect_equal(found$mean[count - 1], over_folds(function(old, new) {
      cluster <- predict(fermat_cluster(old[3:4], count), new)
      mean(cluster::silhouette(cluster, dist(new[3:4]))[, 3])
    }))
  }
})

test_that("saved models predict when fermat is loaded last, or again", {
  skip_unless_installed()
  models <- list(
    parsnip::fit(neighbor_model("classification"), Species ~ ., train),
    parsnip::fit(tree_model(), ~., train[1:4])
  )
  found <- callr::r(function(saved, test) {
    loadNamespace("tidyclust")
    loadNamespace("fermat")
    unloadNamespace("fermat")
    lapply(unserialize(saved), stats::predict, test)
  }, list(serialize(models, NULL), test))
  expect_identical(found, lapply(models, predict, test))
})
