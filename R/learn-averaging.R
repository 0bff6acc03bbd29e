# `method = "vote"`: weighted averages over the nearest labelled rows.

neighbor_counts <- c(1L, 2L, 3L, 5L, 7L, 10L, 15L, 20L)

# The alpha for labels that cannot choose one. The nearest label then has to
# follow a whole class, which takes a large alpha.
untuned_alpha <- 8

#' @param task A result of `label_task()`.
#' @param tune Flag: choose alpha.
#' @param labels `NULL` to leave out single labels, or the folds of groups.
#' @return As `learn_blend()`, with the `fit` at the alpha used.
#' @noRd
learn_vote <- function(fit, response, task, tune, labels, run) {
  first <- fit
  delayedAssign("plain", plain_graph(first, run))
  tuning <- if (tune) {
    tune_averaging(
      fit, default_alphas(), response, task$n_neighbors, task$approximate, run,
      plain
    )$tuning
  }
  fit <- with_alpha(fit, tuning$alpha %||% fit$alpha, run)
  size <- stage_size(fit, response, task$approximate)
  stage <- label_stage(fit, response, plain, size, run)
  model <- cross_validate(stage$fit, stage$response, task$n_neighbors, run)
  if (!is.null(labels)) {
    labels$rows <- stage$response$rows[labels$place]
    found <- held_out_scores(labels, stage$fit, function(kept, points) {
      sites <- label_sites(stage$fit, some_labels(labels, kept))
      nearest <- nearest_sites(stage$fit, sites, model$n_neighbors + 1L, run)
      nearest <- take_lists(nearest, first_rows(stage$fit)[points])
      list(weighted_average(nearest, sites, model$n_neighbors))
    })
    model$held_out[labels$place, ] <- found[[1]] %||% NA
  }
  list(
    fit = fit, averages = model$averages[stage$node, , drop = FALSE],
    held_out = model$held_out, fields = list(
      n_neighbors = model$n_neighbors, cv = model$cv, tuning = tuning,
      on_cells = stage$on_cells
    )
  )
}

check_vote_count <- function(n_neighbors, response) {
  if (!is.null(n_neighbors) && n_neighbors > length(response$rows)) {
    abort_fermat(
      "argument",
      "{.arg n_neighbors} is {n_neighbors}, but {.arg y} has only
       {length(response$rows)} label{?s}."
    )
  }
}

#' Choose the vote's alpha, on cells if there are many points
#'
#' @inheritParams label_stage
#' @return A result of `choose_alpha()`.
#' @noRd
tune_averaging <- function(fit, alphas, response, n_neighbors, approximate,
                           run, graph = plain_graph(fit, run)) {
  if (length(response$rows) < 2) {
    abort_fermat("argument", c(
      "Choosing alpha needs at least 2 labels in {.arg y}, not 1.",
      i = "Label more rows, or give a number as {.arg alpha}."
    ))
  }
  size <- if (isFALSE(approximate)) Inf else tuning_rows
  apart <- if (length(response$rows) <= size) response$rows
  stage <- label_stage(fit, response, graph, size, run, apart)
  search <- function(alphas) {
    search_alphas(fit, stage$fit, alphas, response$loss, run, function(fit) {
      model <- cross_validate(fit, stage$response, n_neighbors, run)
      list(model = model, score = min(model$cv$score))
    })
  }
  if (can_validate(response)) {
    return(search(alphas))
  }
  tryCatch(
    search(alphas[which.min(abs(log(alphas / untuned_alpha)))]),
    fermat_error_range = function(error) search(alphas)
  )
}

# For each label, whether the others can predict it: the only label of a class
# is always missed when it is left out.
has_peer <- function(response) {
  if (!is_classes(response)) {
    return(rep(length(response$rows) > 1, length(response$rows)))
  }
  unname(colSums(response$values) > 1)[label_classes(response)]
}

# Whether leaving labels out can choose between models. It cannot speak for
# classes with one label, and would favour whatever blurs them.
can_validate <- function(response) {
  if (!is_classes(response)) {
    return(TRUE)
  }
  counts <- colSums(response$values)
  sum(counts > 1) > sum(counts == 1)
}

# Leaves out each label in turn; its row still carries paths. `$averages` has a
# row for each point.
cross_validate <- function(fit, response, n_neighbors, run) {
  sites <- label_sites(fit, response)
  counts <- as.integer(n_neighbors)
  if (is.null(n_neighbors)) {
    most <- if (can_validate(response)) max(length(sites$rows) - 1, 1) else 1
    counts <- neighbor_counts[neighbor_counts <= most]
  }
  nearest <- nearest_sites(fit, sites, max(counts) + 2L, run)
  left_out <- function(labels, count) {
    values <- response$values[labels, , drop = FALSE]
    left_out_average(nearest, sites, sites$of_label[labels], values, count)
  }
  peered <- which(has_peer(response))
  scores <- NA_real_
  if (length(response$rows) > 1) {
    judged <- if (length(peered) > 0) peered else seq_along(response$rows)
    scores <- vapply(counts, function(count) {
      response_loss(response, left_out(judged, count), judged)
    }, numeric(1))
  }
  best <- counts[order(scores)[1]]
  held_out <- array(NA_real_, dim(response$values))
  held_out[peered, ] <- left_out(peered, best)
  list(
    n_neighbors = best, cv = data.frame(n_neighbors = counts, score = scores),
    held_out = held_out, averages = weighted_average(
      take_lists(nearest, first_rows(fit)), sites, best
    )
  )
}

# `fitted` is the matrix of averages at the rows.
predict_averages <- function(object, fitted, newdata, run) {
  if (object$on_cells) {
    nearest <- nearest_row_to_new(object$fit, newdata, run)
    return(label_rows(fitted[nearest, , drop = FALSE], names(nearest)))
  }
  count <- object$n_neighbors
  sites <- label_sites(object$fit, object$response)
  nearest <- nearest_sites(object$fit, sites, count + 1L, run, newdata)
  label_rows(weighted_average(nearest, sites, count), rownames(nearest$index))
}
