#' Classification from few labels or many
#'
#' Gives every row a class and probabilities. Unlabelled rows carry the labels
#' along the data, so a few a class can be enough. [fermat_select()] says which
#' rows to label.
#'
#' @section Methods:
#' `"propagate"` starts a random walk from each class's labels, as in Poisson
#' learning. Classes need not be labelled in proportion. `"nearest"` follows the
#' nearest label, which suits thin, curved classes. `"kernel"` fits each class's
#' column of 0 and 1. All three calibrate their probabilities. `"vote"` gives
#' each class its share of the nearest labels.
#'
#' `"auto"` blends propagation and the kernel, with a metric learned from the
#' labels, as in [fermat_regression()]. With one label a class it propagates. On
#' a table with most rows labelled the paths add nothing.
#'
#' @section Odd rows and doubtful labels:
#' Probabilities cannot say "none of these". Novelty can: it is near 1 for a
#' point that no class reaches, that is isolated, or that is extreme in what the
#' preparation discards. Values above 0.5 deserve a look.
#'
#' `doubt` is the share of the nearby labels' votes for a label's best rival.
#' Where classes overlap, right labels have doubt too. Both scores only rank.
#'
#' @inheritParams fermat
#' @param x,alpha,n_neighbors,learn_metric,group,approximate,data
#'   As in [fermat_regression()].
#' @param y A class for each row, `NA` or blank where unknown, matched by name
#'   if it has names. After a formula, the data.
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param method `"auto"`, or a method below.
#' @param prep `"auto"`, `"none"`, or steps from [fermat_prep()].
#' @param batch The sample that each row is from; see [fermat_batches].
#' @param k,metric,search,disconnected,neighbors,reduction,dims
#'   See [fermat()].
#' @param object,newdata A result, and new points as in [fermat_cross()].
#' @param columns,map See [plot.fermat()].
#' @return A list of class `fermat_classifier`:
#'   * `class`, which `fitted()` gives, and `probabilities`, for every row.
#'     Unused levels of `y` are kept.
#'   * `held_out`: each labelled row's class as predicted without its label, or
#'     `NA` if no other fold has its class.
#'     [summary()][summary.fermat_classifier] gives the errors.
#'   * `doubt`: from 0 to 1, or `NA` for an unlabelled row.
#'   * The choices and their scores, as in [fermat_regression()].
#' @references
#' Calder, J., Cook, B., Thorpe, M. and Slepcev, D. (2020). Poisson learning:
#' graph based semi-supervised learning at very low label rates. *International
#' Conference on Machine Learning*, PMLR 119, 1306-1316.
#' @examples
#' flowers <- iris
#' flowers$Species[-c(1:5, 51:55, 101:105)] <- NA
#' model <- fermat_classifier(Species ~ ., flowers)
#' table(fitted(model), iris$Species)
#' predict(model, iris[c(60, 120), 1:4] * c(1, 3), type = "novelty")
#' @export
fermat_classifier <- with_settings(function(
    x, y, alpha = "auto", ..., method = "auto", n_neighbors = NULL,
    learn_metric = NULL, group = NULL, approximate = NULL, data = NULL,
    prep = "auto", search = "auto", settings, threads = NULL, progress = NULL) {
  check_dots(...)
  methods <- c("kernel", "nearest", "vote")
  task <- label_task(method, methods, n_neighbors, learn_metric, approximate)
  run <- run_options(threads, progress)
  data <- with_groups(labeled_data(x, y, data), group, settings)
  model <- learn_from_labels(data, class_response, task, settings, run)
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
#' @param type `"class"`, `"prob"` or `"novelty"`.
#' @export
predict.fermat_classifier <- function(object, newdata = NULL, ..., batch = NULL,
                                      type = "class", threads = NULL,
                                      progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  object <- open_labeling(object)
  check_choice(type, c("class", "prob", "novelty"))
  run <- run_options(threads, progress)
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
  result <- open_labeling(x)
  sizes <- paste0(levels(result$class), " (", table(result$class), ")")
  print_learner(result, "Fermat classification", c(
    labeling_details(result), classes = format_head(sizes, most = 6)
  ))
  invisible(x)
}

#' @rdname fermat_classifier
#' @export
plot.fermat_classifier <- function(x, ..., columns = NULL, map = NULL) {
  result <- open_labeling(x)
  classes <- likeliest_class(result$response$values, result$response)
  plot_labeling(
    result, result$class, classes, "Class", ...,
    columns = columns, map = map
  )
  invisible(x)
}

is_intact_classifier <- function(x) {
  all(
    has_finite_rows(x$probabilities, x$fit$n),
    identical(ncol(x$probabilities), length(x$response$levels)),
    identical(ncol(x$probabilities), ncol(x$response$values)),
    rlang::is_bool(x$response$ordered),
    is.null(x$novelty_model) || is_intact_novelty(x$novelty_model, x$fit)
  )
}
