#' Classification from a few labels
#'
#' Gives every row a class and probabilities, from the rows whose `y` is known.
#' Unlabelled rows carry the labels along the data, so a few a class can be
#' enough. [fermat_select()] says which rows to label.
#'
#' @section Methods:
#' `"propagate"` starts a random walk from each class's labels on the graph of
#' Fermat neighbours, as in Poisson learning. Classes need not be equally large,
#' nor labelled in proportion. `"nearest"` follows the one nearest label at
#' alpha 8, which suits thin, curved classes. Both calibrate their probabilities
#' on `held_out`. `"vote"` gives each class its share of the nearest labels.
#'
#' `"auto"` keeps the better of the first two. A few labels cannot tell which
#' that is, so it also asks whose classes cut fewer links between neighbours.
#'
#' @section Odd rows and doubtful labels:
#' `predict(type = "novelty")` is near 1 for a point that no class's walk
#' reaches, that lies further from its neighbours than is usual, or that is
#' extreme in what the preparation discards. Values above 0.5 deserve a look,
#' and `predict()` names the new rows that are far outside the sample. The class
#' probabilities cannot tell this, since they sum to 1 over the known classes.
#'
#' `doubt` is the share of the nearby labels' votes that goes to a label's best
#' rival. Check the highest first. Where classes overlap, right labels have
#' doubt too. Both scores rank rows, and are no probabilities.
#'
#' @inheritSection fermat_regression Formulas and large data
#' @inheritParams fermat_regression
#' @param y A factor, or a character, logical or whole-number vector, with one
#'   value a row, `NA` or blank where it is unknown. If it and the rows have
#'   names, they are matched. After a formula, the data.
#' @return A list of class `fermat_classifier`:
#'   * `class`: a factor with the levels of `y`, unused ones included, and a
#'     value for every row, labelled or not.
#'   * `probabilities`: a matrix of rows by levels.
#'   * `held_out`: a factor with the class of each labelled row, as predicted
#'     without its label. It is `NA` for the only label of a class.
#'   * `doubt`: a number from 0 to 1 for each row, or `NA` if it has no label.
#'   * The choices and their scores, as in [fermat_regression()].
#'
#'   `predict()` gives classes, probabilities or novelty, and `fitted()` gives
#'   `class`.
#' @inherit fermat_regression references
#' @examples
#' flowers <- iris
#' flowers$Species[-c(1:5, 51:55, 101:105)] <- NA
#' model <- fermat_classifier(Species ~ ., flowers)
#' model
#' table(fitted(model), iris$Species)
#' plot(model)
#'
#' new <- rbind(iris[c(60, 120), 1:4] + 0.05, c(8, 5, 1, 3))
#' predict(model, new, type = "prob")
#' predict(model, new, type = "novelty")
#' @export
fermat_classifier <- with_settings(function(
    x, y, alpha = "auto", ..., method = "auto", n_neighbors = NULL,
    approximate = NULL, data = NULL,
    prep = if (identical(method, "auto")) "auto" else "none",
    search = if (identical(method, "auto")) "auto" else "exact",
    settings, threads = NULL, progress = NULL) {
  check_dots(...)
  methods <- c("auto", "propagate", "nearest", "vote")
  task <- label_task(method, methods, n_neighbors, approximate)
  run <- run_options(threads, progress)
  model <- learn_from_labels(
    labeled_data(x, y, data), class_response, task, settings, run
  )
  response <- model$fields$response
  probabilities <- model$averages
  colnames(probabilities) <- response$levels
  fields <- c(list(
    class = likeliest_class(probabilities, response),
    probabilities = probabilities
  ), model$fields)
  new_learner("fermat_classifier", fields, model$fit, model$on_cells)
})

likeliest_class <- function(probabilities, response) {
  structure(
    max.col(probabilities, "first"),
    names = rownames(probabilities), levels = response$levels,
    class = c(if (response$ordered) "ordered", "factor")
  )
}

#' @rdname fermat_classifier
#' @param type A string: `"class"` for a factor, `"prob"` for a matrix of
#'   probabilities, or `"novelty"` for numbers from 0 to 1.
#' @export
predict.fermat_classifier <- function(object, newdata = NULL, ..., batch = NULL,
                                      type = "class", threads = NULL,
                                      progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  object <- open_learner(object, is_intact_classifier)
  check_choice(type, c("class", "prob", "novelty"))
  run <- run_options(threads, progress)
  newdata <- formula_newdata(object$predictors, newdata)
  if (type == "novelty") {
    return(predict_novelty(object, newdata, run))
  }
  probabilities <- object$probabilities
  if (!is.null(newdata)) {
    probabilities <- predict_from_labels(object, probabilities, newdata, run)
    colnames(probabilities) <- object$response$levels
  }
  if (type == "prob") {
    return(probabilities)
  }
  likeliest_class(probabilities, object$response)
}

#' @export
fitted.fermat_classifier <- function(object, ...) {
  predict.fermat_classifier(object, NULL, ...)
}

#' @export
print.fermat_classifier <- function(x, ...) {
  result <- open_learner(x, is_intact_classifier)
  sizes <- paste0(levels(result$class), " (", table(result$class), ")")
  print_learner(result, "Fermat classification", c(
    labeling_details(result), classes = format_head(sizes, most = 6)
  ))
  invisible(x)
}

#' @rdname fermat_classifier
#' @export
plot.fermat_classifier <- function(x, ..., columns = NULL, map = NULL) {
  result <- open_learner(x, is_intact_classifier)
  classes <- likeliest_class(result$response$values, result$response)
  plot_labeling(
    result, result$class, classes, "Class", ...,
    columns = columns, map = map
  )
  invisible(x)
}

is_intact_classifier <- function(x) {
  is_intact_labeling(x) && all(
    has_finite_rows(x$probabilities, x$fit$n),
    identical(ncol(x$probabilities), length(x$response$levels)),
    identical(ncol(x$probabilities), ncol(x$response$values)),
    rlang::is_bool(x$response$ordered),
    is.null(x$novelty_model) || is_intact_novelty(x$novelty_model, x$fit)
  )
}
