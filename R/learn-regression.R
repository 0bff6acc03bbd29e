#' Regression from few labels or many
#'
#' Predicts every row from those whose `y` is known, with no random numbers.
#'
#' @section Methods:
#' `"propagate"` makes each unlabelled point the weighted mean of its Fermat
#' neighbours, so labels travel along the data and not across its gaps.
#' `"kernel"` is kernel ridge regression in the base distance, which can leave
#' the labels' range. `"vote"` takes a weighted mean of the nearest labels. The
#' learner chooses alpha 1, or by [fermat_tune()] for a vote.
#'
#' `"auto"` is `"blend"`: the first two, each in the given metric and in one
#' learned from the labels, weighted by their held-out error. The paths pay
#' where labels are few and the data is curved. The learned metric stretches the
#' directions in which `y` changes. It reads up to 400 columns from before the
#' usual 30 components, unless `x` is a fit or has counts or batches.
#'
#' @section Errors and intervals:
#' For `held_out`, the whole blend is learned again without each of 5 or 10
#' folds. The printed error, [summary()][summary.fermat_regression],
#' `residuals()` and the intervals come from it. Intervals have one width, and
#' hold their level on average over rows like the labelled ones.
#'
#' @inheritParams fermat
#' @param x Data, a fit, or a formula such as `y ~ . - id`, whose functions must
#'   be global or from a package. For `plot()`, a result.
#' @param y A number for each row, `NA` where unknown, matched by any names.
#'   After a formula, the data.
#' @param alpha At least 1. With `"auto"` the learner chooses alpha, and prints
#'   and stores its choice. A fit keeps its own unless you write `"auto"`.
#' @param ... For `plot()`, named graphical parameters.
#' @param method `"auto"`, or a method below.
#' @param n_neighbors The links from each point, or the labels in a vote. `NULL`
#'   chooses.
#' @param learn_metric `TRUE` uses only the learned metric, and `FALSE` only the
#'   given one. `NULL` blends them for `"auto"` and `"kernel"`.
#' @param group A value for each row, or a column's name. A group's rows, such
#'   as one patient's, are held out together. Give it if new rows will come from
#'   new groups.
#' @param approximate `FALSE` forbids an automatic approximate search, and the
#'   sharing of predictions by close points when there are over 50,000.
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @param object,newdata A result, and new points.
#' @param columns,map See [plot.fermat()].
#' @return A list of class `fermat_regression`:
#'   * `fitted`: a number for every row.
#'   * `held_out`: each labelled row's prediction without its label.
#'   * `method`, `alpha`, `n_neighbors`, `learn_metric`, `prep`, `search`, `k`,
#'     `approximate`: what was used, which gives the same result if passed back.
#'   * `choices`: each model's loss and weight. A vote has `cv` and `tuning`.
#'   * `importance`, as in [summary.fermat_regression()].
#'   * `fit`, and `on_cells`: whether close points shared predictions.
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
#' plot(model)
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
  learn_from_labels(data, numeric_response, task, settings, run)
})

#' @rdname fermat_regression
#' @param interval `"none"`, or `"prediction"` for `fit`, `lwr` and `upr`.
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
    abort_argument(level, "a number between 0 and 1", "level")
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
  # The margin is the size of held-out error that a new one exceeds with chance
  # `1 - level`. Too few errors for that are taken to be normal.
  sizes <- sort(abs(stats::residuals(object)))
  n <- length(sizes)
  if (n == 0) {
    abort_fermat("argument", "{.arg interval} needs held-out predictions, and
      {.arg object} has none. Learn it again from at least 2 labelled points.")
  }
  margin <- if (level <= n / (n + 1)) {
    stats::quantile(sizes, level, type = 6, names = FALSE)
  } else {
    rmse <- norm(cbind(sizes), "F") / sqrt(n)
    max(sizes[n], stats::qt((1 + level) / 2, n) * rmse)
  }
  cbind(fit, lwr = fit - margin, upr = fit + margin)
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
