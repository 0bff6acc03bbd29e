test_that("every learner takes every setting, and its result serves", {
  skip_on_cran()
  withr::local_pdf(NULL)
  set.seed(1)
  group <- rep(1:2, 20)
  x <- as.data.frame(abs(gaussian_points(40, 4)) + 2 * group)
  y <- replace(group, 7:40, NA)
  learners <- list(
    fermat_cluster = list(), fermat_hclust = list(), fermat_mds = list(),
    fermat_embed = list(n_epochs = 10), fermat_density = list(),
    fermat_trajectory = list(start = 1), fermat_select = list(n_labels = 2),
    fermat_classifier = list(y = y), fermat_regression = list(y = y)
  )
  cases <- list(
    list(alpha = 2.5), list(k = 15), list(k = "auto"), list(metric = "gower"),
    list(metric = "cosine"), list(prep = "none"),
    list(prep = fermat_prep(scale = TRUE, pcs = 2, smooth = 3)),
    list(search = "approximate", k = 10), list(k = 2, disconnected = "connect"),
    list(neighbors = t(apply(as.matrix(dist(x)), 1, order))[, 1:12]),
    list(x = ~ . - V1, data = x)
  )
  for (name in names(learners)) {
    for (case in cases) {
      label <- paste(name, "with", toString(names(case)))
      arguments <- c(if (is.null(case$x)) list(x = x), learners[[name]], case)
      result <- quietly(do.call(name, arguments))
      if (name == "fermat_select") {
        expect_length(unique(result), 2)
      } else if (name == "fermat_hclust") {
        expect_length(cutree(result, 2), 40)
      } else {
        new <- quietly(predict(result, x[1:3, ] + 0.01))
        expect_true(NROW(new) == 3 && !anyNA(new), label = label)
        expect_identical(plot(result), result, label = label)
      }
    }
  }
})
