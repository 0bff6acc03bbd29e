# The choice of method, alpha and number of neighbours for learning from labels.
# It uses no random numbers, so the choices, passed back, give the same result.

#' The models worth trying
#'
#' Alpha 2 follows curved classes. In few columns it breaks the graph into
#' strands, and numbers interpolate badly along those. The classifier's vote is
#' left out, as its probabilities are not calibrated.
#'
#' @param task A result of `label_task()`.
#' @param alpha A number, or `NULL` to choose.
#' @return A data frame of `method`, `alpha` and `n_neighbors`, which is `NA`
#'   where the vote chooses its own. The first is preferred in a tie, and no
#'   other propagates.
#' @noRd
candidate_models <- function(fit, response, task, alpha) {
  degree <- usual_degree(fit, response)
  is_wide <- !has_coordinates(fit$space) || fit$space$n_columns > 3
  models <- if (task$method == "vote") {
    data.frame(method = "vote", alpha = alpha, n_neighbors = NA)
  } else if (is_classes(response)) {
    data.frame(
      method = c("propagate", "nearest"),
      alpha = c(if (is_wide) 2 else 1, untuned_alpha), n_neighbors = degree
    )
  } else {
    data.frame(
      method = c("propagate", "vote", "vote"), alpha = c(1, 1, 3),
      n_neighbors = c(degree, NA, NA)
    )
  }
  if (!is.null(alpha)) models$alpha <- alpha
  if (!is.null(task$n_neighbors)) models$n_neighbors <- task$n_neighbors
  is_asked <- task$method == "auto" | task$method == models$method
  lacks_labels <- models$method == "vote" &
    (task$n_neighbors %||% 1) > length(response$rows)
  `rownames<-`(unique(models[is_asked & !lacks_labels, ]), NULL)
}

#' Learn each of `choices` on one stage, and keep the best
#'
#' @param fit A connected fit.
#' @param choices A result of `candidate_models()`.
#' @param size A result of `stage_size()`.
#' @param plain The `plain_graph()`, which R evaluates only if it is needed.
#' @return A result of `learn_choice()`, with the `stage`, the `graph` if it
#'   propagates, and the `choices` with their scores if there were several.
#' @noRd
choose_model <- function(fit, response, choices, size, run,
                         plain = plain_graph(fit, run)) {
  first <- choices[1, ]
  spreads <- first$method == "propagate"
  if (spreads) fit <- with_alpha(fit, first$alpha, run)
  graph <- if (spreads) neighbor_graph(fit, first$n_neighbors, run)
  stage <- label_stage(fit, response, graph %||% plain, size, run)
  links <- if (spreads) stage_links(stage, graph)
  models <- list(learn_choice(first, stage, links, run))
  best <- 1
  if (nrow(choices) > 1) {
    models[2:nrow(choices)] <- lapply(2:nrow(choices), function(i) {
      model <- try_alpha(learn_choice(choices[i, ], stage, NULL, run))
      if (is.null(model$error)) model
    })
    judge <- if (is_classes(response)) judge_classes else judge_values
    choices <- judge(choices, models, response, links)
    best <- which(choices$chosen)
  }
  model <- models[[best]]
  if (best > 1 && stage$on_cells) {
    # Named in a call, the winner would get the plain graph's cells.
    model <- choose_model(fit, response, choices[best, ], size, run, plain)
  } else {
    model$stage <- stage
    model$graph <- if (best == 1) graph
    if (stage$on_cells) model$fit <- with_alpha(fit, model$fit$alpha, run)
  }
  model$choices <- if (nrow(choices) > 1) choices
  model
}

#' @param choice One row of `candidate_models()`.
#' @inheritParams propagate_labels
#' @return A result of `cross_validate()` or `propagate_labels()`, with the
#'   `method`, `n_neighbors`, `cv`, and the stage's `fit` at the choice's alpha.
#' @noRd
learn_choice <- function(choice, stage, links, run) {
  stage$fit <- with_alpha(stage$fit, choice$alpha, run)
  count <- if (!is.na(choice$n_neighbors)) choice$n_neighbors
  if (choice$method == "vote") {
    model <- cross_validate(stage$fit, stage$response, count, run)
  } else {
    model <- propagate_labels(stage, links, run)
    score <- held_out_loss(stage$response, model$held_out)
    model$n_neighbors <- count
    model$cv <- data.frame(n_neighbors = count, score = score)
  }
  c(model, list(method = choice$method, fit = stage$fit))
}

#' A number from each of `models`, or `NA` for one that is `NULL`
#' @noRd
measure_models <- function(models, measure) {
  vapply(models, function(model) {
    if (is.null(model)) NA_real_ else as.double(measure(model))
  }, numeric(1))
}

#' Score classifiers by the unlabelled rows and by the held-out labels
#'
#' Good classes lose little of their links' weight to other classes. The
#' held-out loss counts for nothing at one label a class, and as much at eleven.
#' @noRd
judge_classes <- function(choices, models, response, links) {
  choices$leakage <- measure_models(models, function(model) {
    class <- max.col(model$averages, "first")
    within <- Matrix::diag(links_between(links$weights, class))
    mean(1 - within[sort(unique(class))] / rowsum(links$degree, class))
  })
  choices$loss <- measure_models(models, function(model) {
    held_out_loss(response, model$held_out)
  })
  counts <- colSums(response$values)
  weight <- (stats::median(counts[counts > 0]) - 1) / 10
  ran <- lengths(models) > 0
  loss <- if (anyNA(choices$loss[ran])) 0 else weight * choices$loss
  choices$chosen <- seq_along(models) == which.min(choices$leakage + loss)
  choices
}

#' Score regressions by the held-out labels
#'
#' The first stays unless another beats it by a standard error.
#' @noRd
judge_values <- function(choices, models, response, links) {
  choices$n_neighbors <- measure_models(models, function(m) m$n_neighbors)
  choices$loss <- measure_models(models, function(model) {
    held_out_loss(response, model$held_out)
  })
  best <- 1
  unit <- choices$loss[1]
  if (isTRUE(unit > 0)) {
    squares <- function(model) ((model$held_out - response$values) / unit)^2
    lead <- measure_models(models, function(model) {
      gain <- c(squares(models[[1]]) - squares(model))
      mean(gain) - stats::sd(gain) / sqrt(length(gain))
    })
    if (any(lead > 0, na.rm = TRUE)) best <- which.max(lead)
  }
  choices$chosen <- seq_along(models) == best
  choices
}
