#' Regression from few labels or many
#'
#' Predicts every row from those whose `y` is known, and says how far to trust
#' it. No random numbers are drawn.
#'
#' @section Methods:
#' `"propagate"` makes each unlabelled point the weighted mean of its Fermat
#' neighbours, so labels travel along the data and not across its gaps.
#' `"kernel"` is kernel ridge regression in the base distance, which can leave
#' the labels' range; above 1,000 labels it works around landmarks. `"vote"`
#' takes a weighted mean of the nearest labels.
#'
#' `"auto"` is `"blend"`: the first two, each in the given metric and in one
#' learned from the labels, weighted by their held-out error. The learned metric
#' stretches the directions in which the kernel fit changes. It reads up to 400
#' columns from before the usual 30 components, unless `x` is a fit, has counts
#' or has batches.
#'
#' The paths pay where labels are few and the data is curved. On a table with
#' most rows labelled they add nothing, and the kernel takes the weight.
#'
#' @section Errors and intervals:
#' Fitted values have seen their labels. `held_out` has not: the metric, the
#' models and their weights are learned again without each of 5 or 10 folds.
#' The printed error, [summary()][summary.fermat_regression], `residuals()` and
#' the intervals come from it. Intervals have one width, and hold their share of
#' rows like the labelled ones on average, not at each point.
#'
#' @inheritParams fermat
#' @param x Data, a fit, or a formula such as `y ~ . - id`, whose functions must
#'   be global or from a package. For `plot()`, a result.
#' @param y A number for each row, `NA` where unknown, matched by name if it has
#'   names. After a formula, the data.
#' @param alpha At least 1, or `"auto"`. A fit keeps its own unless you write
#'   `"auto"`.
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param method `"auto"`, or a method below.
#' @param n_neighbors The links from each point, or the labels in a vote. `NULL`
#'   chooses.
#' @param learn_metric `TRUE` uses only the learned metric, and `FALSE` only the
#'   given one. `NULL` blends them for `"auto"` and `"kernel"`.
#' @param group `NULL`, or what tells the rows that are held out together, such
#'   as one patient's: a value for each row, or the name of a column, which is
#'   then no predictor. Give it if new rows will come from new groups.
#' @param approximate `FALSE` forbids an automatic approximate search, and the
#'   cells on which labels spread above 50,000 points.
#' @param prep `"auto"`, `"none"`, or steps from [fermat_prep()].
#' @param batch The sample that each row is from; see [fermat_batches].
#' @param k,metric,search,disconnected,neighbors,reduction,dims,data
#'   See [fermat()].
#' @param object,newdata A result, and new points as in [fermat_cross()].
#' @param columns,map See [plot.fermat()].
#' @return A list of class `fermat_regression`:
#'   * `fitted`: a number for every row.
#'   * `held_out`: each labelled row's prediction without its label.
#'     `residuals()` has a value for the same rows.
#'   * `method`, `alpha`, `n_neighbors`, `learn_metric`, `prep`, `search`, `k`,
#'     `approximate`: what was used, which gives the same result if passed back.
#'   * `choices`: each model's held-out loss and weight. A vote has `cv` and
#'     `tuning`.
#'   * `importance`, as in [summary.fermat_regression()].
#'   * `fit`, and the flag `on_cells`.
#' @references
#' Dudani, S. A. (1976). The distance-weighted k-nearest-neighbor rule. *IEEE
#' Transactions on Systems, Man, and Cybernetics*, 6(4), 325-327.
#'
#' Shi, Z., Osher, S. and Zhu, W. (2017). Weighted nonlocal Laplacian on
#' interpolation from sparse data. *Journal of Scientific Computing*, 73,
#' 1164-1177.
#'
#' Radhakrishnan, A., Beaglehole, D., Pandit, P. and Belkin, M. (2024).
#' Mechanism for feature learning in neural networks and backpropagation-free
#' machine learning models. *Science*, 383.
#' @examples
#' model <- fermat_regression(mpg ~ ., mtcars[-(1:3), ])
#' summary(model)
#' predict(model, mtcars[1:3, ], interval = "prediction")
#'
#' set.seed(1)
#' roll <- swiss_roll(1000)
#' y <- replace(roll$unrolled[, 1], -sample(1000, 50), NA)
#' plot(fermat_regression(roll$x, y))
#' @export
fermat_regression <- with_settings(function(
    x, y, alpha = "auto", ..., method = "auto", n_neighbors = NULL,
    learn_metric = NULL, group = NULL, approximate = NULL, data = NULL,
    prep = "auto", search = "auto", settings, threads = NULL, progress = NULL) {
  check_dots(...)
  methods <- c("kernel", "vote")
  task <- label_task(method, methods, n_neighbors, learn_metric, approximate)
  run <- run_options(threads, progress)
  data <- with_groups(labeled_data(x, y, data), group, settings)
  model <- learn_from_labels(data, numeric_response, task, settings, run)
  fields <- c(list(fitted = model$averages[, 1]), model$fields)
  new_learner("fermat_regression", fields, model$fit, model$on_cells)
})

#' @rdname fermat_regression
#' @param interval `"none"`, or `"prediction"` for the columns `fit`, `lwr` and
#'   `upr`.
#' @param level The share of new rows that the intervals are to hold.
#' @export
predict.fermat_regression <- function(object, newdata = NULL, ...,
                                      interval = "none", level = 0.95,
                                      batch = NULL, threads = NULL,
                                      progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  object <- open_labeling(object)
  check_choice(interval, c("none", "prediction"))
  if (!is_number(level) || level <= 0 || level >= 1) {
    abort_argument(level, "a number between 0 and 1", "level", environment())
  }
  run <- run_options(threads, progress)
  fit <- object$fitted
  if (!is.null(newdata)) {
    values <- predict_from_labels(object, matrix(fit), newdata, run)
    fit <- label_rows(c(values), rownames(values))
  }
  if (interval == "none") {
    return(fit)
  }
  margin <- interval_margin(stats::residuals(object), level)
  cbind(fit, lwr = fit - margin, upr = fit + margin)
}

# Half the width of an interval: the size of error that a new one exceeds with
# chance `1 - level`. Too few errors for that are taken to be normal.
interval_margin <- function(errors, level) {
  sizes <- sort(abs(errors))
  n <- length(sizes)
  if (n == 0) {
    abort_fermat("argument", "{.arg interval} needs held-out predictions, and
      {.arg object} has none. Learn it again from at least 2 labelled points.")
  }
  if (level <= n / (n + 1)) {
    return(stats::quantile(sizes, level, type = 6, names = FALSE))
  }
  rmse <- norm(cbind(sizes), "F") / sqrt(n)
  max(sizes[n], stats::qt((1 + level) / 2, n) * rmse)
}

#' @rdname fermat_regression
#' @param type `"held_out"` or `"fitted"`: what is taken from the labels.
#' @export
residuals.fermat_regression <- function(object, ..., type = "held_out") {
  check_dots(...)
  object <- open_labeling(object)
  check_choice(type, c("held_out", "fitted"))
  rows <- object$response$rows
  predicted <- if (type == "fitted") object$fitted[rows] else object$held_out
  c(object$response$values) - predicted
}

#' @export
fitted.fermat_regression <- function(object, ...) {
  predict.fermat_regression(object, NULL, ...)
}

#' @export
print.fermat_regression <- function(x, ...) {
  result <- open_labeling(x)
  print_learner(result, "Fermat regression", labeling_details(result))
  invisible(x)
}

#' @rdname fermat_regression
#' @export
plot.fermat_regression <- function(x, ..., columns = NULL, map = NULL) {
  result <- open_labeling(x)
  plot_labeling(
    result, result$fitted, c(result$response$values), "Fitted", ...,
    columns = columns, map = map
  )
  invisible(x)
}
