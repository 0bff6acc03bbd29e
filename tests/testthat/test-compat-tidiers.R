flowers <- iris[1:4]
labeled <- c(1:6, 51:56, 101:106)
species <- replace(iris$Species, -labeled, NA)
widths <- replace(iris$Petal.Width, -labeled, NA)

every_learner <- function(x = flowers) {
  withr::local_seed(1)
  suppressMessages(list(
    fermat_cluster(x, 3), fermat_classifier(x, species, method = "auto"),
    fermat_regression(x, widths), fermat_density(x), fermat_mds(x),
    fermat_embed(x, n_epochs = 20), fermat_trajectory(x, 1)
  ))
}
learners <- every_learner()

test_that("tidy() gives the parts of each result", {
  groups <- tidy(learners[[1]])
  expect_equal(groups$size, as.vector(table(learners[[1]]$cluster)))
  expect_equal(learners[[1]]$cluster[groups$medoid], 1:3)

  classes <- tidy(learners[[2]])
  is_right <- learners[[2]]$held_out == iris$Species[labeled]
  expect_equal(classes$n_labels, c(6, 6, 6))
  expect_equal(classes$accuracy, colMeans(matrix(is_right, 6)))
  expect_equal(tidy(learners[[3]])$observed, widths[labeled])
  expect_equal(tidy(learners[[4]])$density, learners[[4]]$density)
  expect_equal(
    tidy(learners[[5]])$eigenvalue, unname(colSums(learners[[5]]$points^2))
  )
  expect_named(tidy(learners[[6]]), c("row", "UMAP1", "UMAP2"))
  expect_equal(sum(tidy(learners[[7]])$size), 150)
})

test_that("glance() gives one row, with the held-out score", {
  for (result in learners) {
    expect_equal(glance(result)$nobs, 150)
    expect_s3_class(glance(result), "tbl_df")
  }
  expect_equal(
    glance(learners[[2]])$accuracy,
    mean(learners[[2]]$held_out == iris$Species[labeled])
  )
  expect_equal(
    glance(learners[[3]])$rmse,
    sqrt(mean((learners[[3]]$held_out - widths[labeled])^2))
  )
})

test_that("augment() keeps the data, and agrees with predict()", {
  new <- flowers[c(3, 80), ] + 0.01
  for (result in learners) {
    own <- augment(result, iris)
    expect_equal(as.list(own[names(iris)]), as.list(iris))
    expect_equal(own[-(1:5)], augment(result))
    added <- augment(result, newdata = new)
    columns <- setdiff(names(own)[-(1:5)], ".doubt")
    expect_named(added, c(".rownames", names(new), columns))
    expect_equal(augment(result, new_data = new), added)
    expect_equal(nrow(augment(result, newdata = new[0, ])), 0)
    expect_equal(nrow(augment(result, newdata = new[1, ])), 1)
  }
  shares <- augment(learners[[2]], newdata = new)
  expect_equal(shares$.pred_class, unname(predict(learners[[2]], new)))
  expect_equal(
    shares$.pred_setosa, unname(predict(learners[[2]], new, type = "prob")[, 1])
  )
  expect_equal(augment(learners[[5]])$.MDS2, learners[[5]]$points[, 2])
})

test_that("augment() says how well each row fits", {
  groups <- learners[[1]]
  expect_equal(augment(groups)$.strength, groups$strength)
  expect_equal(
    tidy(groups)$strength[2], mean(groups$strength[groups$cluster == 2])
  )
  expect_identical(glance(groups)$n_levels, ncol(groups$levels))
  expect_equal(augment(learners[[2]])$.doubt, learners[[2]]$doubt)
  new <- flowers[c(1, 1), ] + c(0.01, 100)
  expect_length(capture_messages(added <- augment(groups, newdata = new)), 1)
  expect_identical(added$.novelty > 0.5, c(FALSE, TRUE))
  expect_equal(added$.strength[1], 1)
})

test_that("augment() refuses data that are not the rows it learned from", {
  groups <- fermat_cluster(USArrests, 2, 3)
  expect_equal(augment(groups, USArrests)$.rownames, rownames(USArrests))
  for (data in list(USArrests[50:1, ], USArrests[1:3, ], "a")) {
    expect_error(augment(groups, data), "data", class = "fermat_error_argument")
  }
  expect_error(augment(groups, USArrests, USArrests), "not both")
})

test_that("results of every format are tidied and drawn", {
  for (file in Sys.glob(test_path("fixtures", "learners-*.rds"))) {
    saved <- readRDS(file)
    expect_gt(length(saved$results), 4)
    for (result in saved$results) {
      expect_gt(nrow(tidy(result)), 0)
      expect_equal(nrow(augment(result)), glance(result)$nobs)
      expect_equal(nrow(quietly(augment(result, newdata = saved$newdata))), 5)
      if (requireNamespace("ggplot2", quietly = TRUE)) {
        expect_equal(nrow(ggplot2::autoplot(result)$data), result$fit$n)
      }
    }
  }
})

test_that("autoplot() draws every row, in the colours of plot()", {
  skip_if_not_installed("ggplot2")
  for (result in learners) {
    drawn <- ggplot2::layer_data(ggplot2::autoplot(result))
    expect_equal(nrow(drawn), 150)
  }
  map <- learners[[6]]
  drawn <- ggplot2::layer_data(ggplot2::autoplot(learners[[1]], map = map))
  expect_equal(drawn$x, map$points[, 1])
  expect_equal(drawn$colour, group_colors(3)[learners[[1]]$cluster])
  drawn <- ggplot2::layer_data(ggplot2::autoplot(map, by = species))
  expect_equal(drawn$colour == missing_color, is.na(species))
})

test_that("autoplot() has a key for an unused level, and the user's axes", {
  skip_if_not_installed("ggplot2")
  withr::local_pdf(NULL)
  count_points <- function(grob) {
    inner <- c(grob$grobs, grob$children)
    inherits(grob, "points") + sum(vapply(inner, count_points, numeric(1)))
  }
  keys <- function(by) {
    drawn <- ggplot2::ggplotGrob(ggplot2::autoplot(learners[[5]], by = by))
    count_points(drawn) - 1
  }
  expect_equal(keys(iris$Species), 3)
  expect_equal(keys(factor(iris$Species, c("none", levels(iris$Species)))), 4)

  model <- fermat_regression(Sepal.Length ~ ., iris)
  plot <- ggplot2::autoplot(model, columns = c("Petal.Width", "Species"))
  expect_lt(max(abs(plot$data$x - iris$Petal.Width)), 0.051)
  axes <- ggplot2::ggplot_build(plot)$layout$panel_params[[1]]
  expect_equal(axes$y$get_labels(), levels(iris$Species), ignore_attr = TRUE)
  expect_null(plot$coordinates$ratio)
})
