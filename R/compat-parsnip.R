#' Engines for tidymodels
#'
#' Once fermat is loaded, two models have the engine `"fermat"`:
#'
#' * `parsnip::nearest_neighbor(neighbors =)` fits [fermat_classifier()] or
#'   [fermat_regression()].
#' * `tidyclust::hier_clust(num_clusters =)` fits [fermat_cluster()].
#'
#' Their other arguments are ignored. Give the learner's, such as `alpha`, to
#' `set_engine()`, and to `tune()` one, put its values in a grid.
#'
#' Factors and missing values need no recipe, and rows whose outcome is `NA` are
#' unlabelled. But tidyclust's `fit()` of a bare model drops rows with an `NA`.
#' Its `predict()` and extractors take no `cut_height`. Its silhouette and sums
#' of squares are Euclidean, so distrust them on curved clusters.
#'
#' @examplesIf requireNamespace("parsnip", quietly = TRUE)
#' \donttest{
#' parsnip::nearest_neighbor("classification", neighbors = 10) |>
#'   parsnip::set_engine("fermat", alpha = 2) |>
#'   parsnip::fit(Species ~ ., iris[-c(1, 51, 101), ]) |>
#'   predict(iris[c(1, 51, 101), ], type = "prob")
#' }
#' @name fermat_engines
NULL

# The engines are registered whichever package is loaded first.
.onLoad <- function(libname, pkgname) {
  rlang::on_package_load("parsnip", register_with_parsnip())
  rlang::on_package_load("tidyclust", register_with_tidyclust())
}

# The learners read factors themselves.
engine_encoding <- list(
  predictor_indicators = "none", compute_intercept = FALSE,
  remove_intercept = FALSE, allow_sparse_x = FALSE
)

# How parsnip and tidyclust are to call `predict()`, with further arguments in
# `...`. They pass its result and the fitted model to `post`.
engine_prediction <- function(post, ...) {
  list(
    pre = NULL, post = post, func = c(fun = "predict"),
    args = list(object = quote(object$fit), newdata = quote(new_data), ...)
  )
}

register_with_parsnip <- function() {
  model <- "nearest_neighbor"
  learners <- c(
    classification = "fermat_classifier", regression = "fermat_regression"
  )
  for (mode in names(learners)) {
    parsnip::set_model_engine(model, mode, "fermat")
    parsnip::set_dependency(model, "fermat", "fermat", mode)
    # As a data frame, it would pass on the columns that a formula subtracts.
    parsnip::set_fit(model, mode, "fermat", list(
      interface = "formula", data = c(formula = "x", data = "data"),
      protect = c("formula", "data"),
      func = c(pkg = "fermat", fun = learners[[mode]]), defaults = list()
    ))
    parsnip::set_encoding(model, mode, "fermat", engine_encoding)
  }
  parsnip::set_model_arg(
    model, "fermat", "neighbors", "n_neighbors",
    list(pkg = "dials", fun = "neighbors", range = c(5L, 30L)),
    has_submodel = FALSE
  )
  plain <- engine_prediction(function(values, object) unname(values))
  shares <- engine_prediction(
    function(values, object) as.data.frame(values),
    type = "prob"
  )
  parsnip::set_pred(model, "regression", "fermat", "numeric", plain)
  ends <- engine_prediction(
    function(values, object) {
      ends <- named_columns(values)
      tidy_table(list(.pred_lower = ends$lwr, .pred_upper = ends$upr))
    },
    interval = "prediction", level = quote(level)
  )
  parsnip::set_pred(model, "regression", "fermat", "pred_int", ends)
  parsnip::set_pred(model, "classification", "fermat", "class", plain)
  parsnip::set_pred(model, "classification", "fermat", "prob", shares)
}
