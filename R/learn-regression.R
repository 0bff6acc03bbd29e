#' Regression from a few labels
#'
#' Predicts every row from the rows whose `y` is known. Unlabelled rows carry
#' the labels along the data and not across its gaps. [fermat_select()] says
#' which rows to label.
#'
#' @section Methods:
#' `"propagate"` makes each unlabelled point the weighted mean of its neighbours
#' in the graph. `"vote"` takes a weighted mean of the nearest labels, and
#' chooses their number and alpha by leaving one out. `"auto"` propagates,
#' unless the vote's held-out error is lower by a standard error.
#'
#' No prediction leaves the range of the labels. Fitted values at labelled rows
#' have seen their labels, so judge a model by `held_out`. That is itself a
#' little hopeful when the same labels chose among the models.
#'
#' @section Formulas and large data:
#' `x` can be a formula such as `y ~ . - id` or `y ~ a + log(b)`, followed by
#' the data. No row is dropped: those whose response is `NA` are unlabelled. A
#' function in it must be global or come from a package.
#'
#' Above 50,000 distinct points, neighbours are gathered into cells whose rows
#' share a prediction, unless `approximate = FALSE`. No random numbers are
#' drawn.
#'
#' @inheritParams fermat_cluster
#' @inheritParams plot.fermat
#' @param x The data, as for [fermat()]; a fit; or a formula.
#' @param y A numeric vector with one value a row, `NA` where it is unknown. If
#'   it and the rows have names, they are matched. After a formula, the data.
#' @param alpha A number, at least 1, or `"auto"` to choose one. A fit keeps its
#'   own unless you write `"auto"`.
#' @param method A string: `"auto"`, or one of the methods below.
#' @param n_neighbors A whole number, or `NULL` to choose one: the links from
#'   each point, or for the vote the labels in a mean.
#' @param data `NULL`, or a data frame for the formula in `x`.
#' @return A list of class `fermat_regression`:
#'   * `fitted`: a number for every row, labelled or not.
#'   * `held_out`: for each labelled row, its prediction without its label.
#'   * `method`, `alpha`, `n_neighbors`, `prep`, `search`, `k`, `approximate`:
#'     what was used. Passed back as arguments, they give the same result.
#'   * `on_cells`: whether the predictions are those of cells.
#'   * `choices`, `cv`, `tuning`: the scores of the models, numbers of
#'     neighbours and alphas that were tried.
#'   * `fit`: the fit at that alpha.
#'
#'   `predict()` gives a number for each new point, and `fitted()` for each row.
#' @references
#' Dudani, S. A. (1976). The distance-weighted k-nearest-neighbor rule. *IEEE
#' Transactions on Systems, Man, and Cybernetics*, 6(4), 325-327.
#'
#' Bijral, A. S., Ratliff, N. and Srebro, N. (2011). Semi-supervised learning
#' with density based distances. *Uncertainty in Artificial Intelligence*, 27.
#'
#' Shi, Z., Osher, S. and Zhu, W. (2017). Weighted nonlocal Laplacian on
#' interpolation from sparse data. *Journal of Scientific Computing*, 73,
#' 1164-1177.
#'
#' Calder, J., Cook, B., Thorpe, M. and Slepcev, D. (2020). Poisson learning:
#' graph based semi-supervised learning at very low label rates. *International
#' Conference on Machine Learning*, PMLR 119, 1306-1316.
#' @examples
#' set.seed(1)
#' roll <- swiss_roll(1000)
#' truth <- roll$unrolled[, 1]
#' y <- replace(truth, -sample(1000, 50), NA)
#' model <- fermat_regression(roll$x, y)
#' model
#' cor(fitted(model), truth)
#' plot(model)
#' @export
fermat_regression <- with_settings(function(
    x, y, alpha = "auto", ..., method = "auto", n_neighbors = NULL,
    approximate = NULL, data = NULL,
    prep = if (identical(method, "auto")) "auto" else "none",
    search = if (identical(method, "auto")) "auto" else "exact",
    settings, threads = NULL, progress = NULL) {
  check_dots(...)
  methods <- c("auto", "propagate", "vote")
  task <- label_task(method, methods, n_neighbors, approximate)
  run <- run_options(threads, progress)
  model <- learn_from_labels(
    labeled_data(x, y, data), numeric_response, task, settings, run
  )
  fields <- c(list(fitted = model$averages[, 1]), model$fields)
  new_learner("fermat_regression", fields, model$fit, model$on_cells)
})

#' @rdname fermat_regression
#' @export
predict.fermat_regression <- function(object, newdata = NULL, ..., batch = NULL,
                                      threads = NULL, progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  object <- open_learner(object, is_intact_regression)
  run <- run_options(threads, progress)
  newdata <- formula_newdata(object$predictors, newdata)
  if (is.null(newdata)) {
    return(object$fitted)
  }
  averages <- predict_from_labels(object, matrix(object$fitted), newdata, run)
  label_rows(c(averages), rownames(averages))
}

#' @export
fitted.fermat_regression <- function(object, ...) {
  predict.fermat_regression(object, NULL, ...)
}

#' @export
print.fermat_regression <- function(x, ...) {
  result <- open_learner(x, is_intact_regression)
  print_learner(result, "Fermat regression", labeling_details(result))
  invisible(x)
}

#' @rdname fermat_regression
#' @export
plot.fermat_regression <- function(x, ..., columns = NULL, map = NULL) {
  result <- open_learner(x, is_intact_regression)
  plot_labeling(
    result, result$fitted, c(result$response$values), "Fitted", ...,
    columns = columns, map = map
  )
  invisible(x)
}

is_intact_regression <- function(x) {
  is_intact_labeling(x) && has_finite_rows(x$fitted, x$fit$n)
}
