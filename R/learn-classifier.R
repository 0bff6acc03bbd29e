#' Classification from few labels or many
#'
#' Gives every row a class and probabilities. Unlabelled rows carry the labels
#' along the data, so a few a class can be enough; see [fermat_select()].
#'
#' @section Methods:
#' `"propagate"` starts a random walk from each class's labels, as in Poisson
#' learning; classes need not be labelled in proportion. `"nearest"` follows the
#' nearest label, which suits thin, curved classes. `"kernel"`, `"vote"` and the
#' blend `"auto"` are as in [fermat_regression()]. All but the vote calibrate
#' their probabilities. The learner chooses alpha 2, or 8 for `"nearest"`, or by
#' [fermat_tune()] for a vote.
#'
#' @section Odd rows and doubtful labels:
#' Novelty is near 1 for a point that no class reaches, that is isolated, or
#' that is extreme in what the preparation discards. Above 0.5 it deserves a
#' look. `doubt` is the share of nearby labels' votes for a label's best rival.
#' Where classes overlap, right labels have doubt too. Both scores only rank.
#'
#' @inheritParams fermat
#' @param x,alpha,method,n_neighbors,learn_metric,group,approximate,data,prep
#'   As in [fermat_regression()].
#' @param y A class for each row, `NA` or blank where unknown, matched by any
#'   names. After a formula, the data.
#' @param ... For `plot()`, named graphical parameters.
#' @param k,metric,search,disconnected,neighbors,reduction,dims,batch
#'   See [fermat()].
#' @param object,newdata A result, and new points.
#' @param columns,map See [plot.fermat()].
#' @return A list of class `fermat_classifier`, with every row's `class`,
#'   `probabilities` and `doubt`, which is `NA` without a label. Unused levels
#'   are kept. The other fields are as in [fermat_regression()]; `held_out` is
#'   `NA` if no other fold has the class.
#' @references
#' Calder, J., Cook, B., Thorpe, M. and Slepcev, D. (2020). Poisson learning:
#' graph based semi-supervised learning at very low label rates. *ICML*, PMLR
#' 119, 1306-1316.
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
  learn_from_labels(data, class_response, task, settings, run)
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
  shares <- object$probabilities
  if (!is.null(newdata)) {
    shares <- predict_from_labels(object, shares, newdata, run)
    colnames(shares) <- object$response$levels
  }
  if (type == "prob") shares else likeliest_class(shares, object$response)
}

# For each labelled row, the share of the other labels' votes that goes to its
# best rival. `held_out` has each label's probabilities without it, or `NA`.
label_doubt <- function(nn_graph, response, held_out) {
  fit <- nn_graph$fit
  sites <- label_sites(fit, response)
  # 1. Labels one and two links away vote, less the walks that return. All links
  # count alike: weights would let a few labels decide, which may be wrong.
  links <- nn_graph$weights
  links@x[] <- 1
  share <- 1 / Matrix::colSums(links)
  own <- links[, sites$nodes, drop = FALSE]
  first <- own %*% sparse_input(sites$means)
  met <- first[sites$nodes, , drop = FALSE] +
    Matrix::crossprod(own, first * share)
  returned <- as.vector(Matrix::crossprod(own, share))
  nearby <- pmax(unname(as.matrix(met)) - returned * sites$means, 0)
  # 2. So do the labels of equal rows, and the held-out prediction, which thus
  # decides where labels are too few to meet.
  at <- sites$of_label
  labels <- response$values
  is_alone <- is.na(held_out[, 1])
  held_out[is_alone, ] <- labels[is_alone, ]
  votes <- held_out + (sites$means * sites$sizes)[at, , drop = FALSE] - labels +
    nearby[at, , drop = FALSE]
  rival <- row_max(votes * (1 - labels))
  doubt <- rep(NA_real_, fit$n)
  doubt[response$rows] <- rival / (rival + pmax(rowSums(votes * labels), 0))
  label_rows(doubt, fit$labels)
}

# A point is novel if it is unlike the rest (learn-novelty.R), or if no labelled
# class reaches it. A classifier of format 2 knows only the second.
predict_novelty <- function(object, newdata, run) {
  fit <- object$fit
  model <- object$models[[1]]
  degree <- object$n_neighbors
  if (is.null(model)) degree <- usual_degree(fit, object$response)
  if (is.null(model$reach) || !is.null(model[["map"]])) {
    # Only a propagation in the given metric has the reach, so one is made.
    task <- list(
      method = "propagate", n_neighbors = degree, approximate = object$on_cells
    )
    model <- kept(
      object, "reach", list(fit, object$response, task),
      label_spreader(fit, object$response, task, run)(TRUE)
    )
  }
  odd <- object[["novelty_model"]]
  if (is.null(newdata)) {
    reach <- label_rows(model$reach[model$node_of_row], fit$labels)
    unlike <- odd$rows
  } else {
    # A new point has its neighbours' reach, less if it is further from them
    # than they are from theirs. At 1.6 times as far its novelty passes 1/2.
    nearest <- weighted_neighbors(fit, degree, newdata, run)
    nodes <- values_at(model$node_of_row, nearest$index)
    values <- cbind(model$reach, model$radius)
    around <- neighbor_mean(nodes, nearest$weights, values)
    remoteness <- pmax(rowMeans(nearest$distance) / around[, 2], 1)
    reach <- 1 / (1 / around[, 1] + (remoteness^4 - 1) / 3)
    reach[nearest$is_row] <- model$reach[nodes[nearest$is_row, 1]]
    names(reach) <- rownames(nearest$index)
    unlike <- if (!is.null(odd)) novelty_of_new(odd, fit, newdata, run, nearest)
  }
  # A class without labels may have a low novelty that is still the highest. So
  # that ordinary rows do not hide it, the odds of being unlike are squared.
  pmax(reach_novelty(reach), stats::plogis(2 * stats::qlogis(unlike %||% 0)))
}

# One half where the walks come half as often as one that has spread evenly.
reach_novelty <- function(reach) 1 / (1 + (2 * reach)^2)
