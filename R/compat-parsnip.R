#' Engines for tidymodels
#'
#' Once fermat is loaded, these models have the engine `"fermat"`, for
#' workflows, `tune_grid()` and `tune_cluster()`.
#'
#' * `parsnip::nearest_neighbor(neighbors =)` fits [fermat_classifier()] or
#'   [fermat_regression()], by its mode.
#' * `tidyclust::hier_clust(num_clusters =)` fits [fermat_cluster()].
#'
#' What you leave unset is chosen, and the models' other arguments are ignored.
#' Give those of the learner, such as `alpha`, `method` or `metric`, to
#' `set_engine()`. To `tune()` one of them, put its values in a grid.
#'
#' Factors and missing values need no recipe, and rows whose outcome is `NA`
#' serve as unlabelled rows. But tidyclust's `fit()` of a bare model drops every
#' row with an `NA`. Its `predict()` and extractors take `num_clusters`,
#' `prefix` and `labels`, but no `cut_height`.
#'
#' tidyclust's silhouette and sums of squares are Euclidean and need numeric
#' columns. They prefer round clusters, so distrust them on curved ones.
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

# The learners read factors themselves.
engine_encoding <- list(
  predictor_indicators = "none", compute_intercept = FALSE,
  remove_intercept = FALSE, allow_sparse_x = FALSE
)

#' How parsnip is to call a learner
#'
#' @param learner String: an exported function.
#' @noRd
engine_fit <- function(learner) {
  # As a data frame, it would pass on the columns that a formula subtracts.
  list(
    interface = "formula", data = c(formula = "x", data = "data"),
    protect = c("formula", "data"), func = c(pkg = "fermat", fun = learner),
    defaults = list()
  )
}

#' How parsnip and tidyclust are to predict
#'
#' @param post Function of the predictions and the fitted model.
#' @param ... Further arguments of `predict()`.
#' @noRd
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
    parsnip::set_fit(model, mode, "fermat", engine_fit(learners[[mode]]))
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
      ends <- matrix_columns(values)
      tidy_table(list(.pred_lower = ends$lwr, .pred_upper = ends$upr))
    },
    interval = "prediction", level = quote(level)
  )
  parsnip::set_pred(model, "regression", "fermat", "pred_int", ends)
  parsnip::set_pred(model, "classification", "fermat", "class", plain)
  parsnip::set_pred(model, "classification", "fermat", "prob", shares)
}
