#' Regression from a few labels
#'
#' Predicts every row from those whose `y` is known. Unlabelled rows carry the
#' labels along the data and not across its gaps.
#'
#' `"propagate"` makes each unlabelled point the weighted mean of its
#' neighbours. `"vote"` takes a weighted mean of the nearest labels. `"auto"`
#' propagates, unless the vote's held-out error is clearly lower. No random
#' numbers are drawn.
#'
#' No prediction leaves the range of the labels. Fitted values have seen their
#' labels, so judge a model by `held_out`, which is itself a little hopeful when
#' the same labels chose the model.
#'
#' @inheritParams fermat
#' @param x Data, a fit, or a formula such as `y ~ . - id`, whose functions must
#'   be global or from a package. For `plot()`, a result.
#' @param y A number for each row, `NA` where unknown, matched by name if it has
#'   names. After a formula, the data.
#' @param alpha At least 1, or `"auto"`. A fit keeps its own unless you write
#'   `"auto"`.
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param method `"auto"`, `"propagate"` or `"vote"`.
#' @param n_neighbors The links from each point, or the labels in a vote. `NULL`
#'   chooses.
#' @param approximate `FALSE` forbids an automatic approximate search, and the
#'   cells in which rows share a prediction above 50,000 points.
#' @param prep `"auto"`, `"none"`, or steps from [fermat_prep()].
#' @param batch The sample that each row is from; see [fermat_batches].
#' @param k,metric,search,disconnected,neighbors,reduction,dims,data
#'   See [fermat()].
#' @param object,newdata A result, and new points as in [fermat_cross()].
#' @param columns,map See [plot.fermat()].
#' @return A list of class `fermat_regression`:
#'   * `fitted`: a number for every row.
#'   * `held_out`: each labelled row's prediction without its label.
#'   * `method`, `alpha`, `n_neighbors`, `prep`, `search`, `k`, `approximate`:
#'     what was used, which gives the same result if passed back.
#'   * `choices`, `cv`, `tuning`: the scores of what was tried.
#'   * `fit`, and the flag `on_cells`.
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
    prep = "auto", search = "auto", settings, threads = NULL, progress = NULL) {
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
