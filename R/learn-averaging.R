# `method = "vote"`: weighted averages over the nearest `label_sites()`.

# The alpha for labels that cannot choose one. The nearest label then has to
# follow a whole class, which takes a large alpha.
untuned_alpha <- 8

# As `learn_blend()`, with the `fit` at the alpha used. `labels` is `NULL` to
# leave out single labels, or else has the folds of the user's groups.
learn_vote <- function(fit, response, task, tune, labels, run) {
  first <- fit
  delayedAssign("nn_graph", plain_graph(first, run))
  tuning <- if (tune) {
    tune_vote(fit, default_alphas(), response, task, run, nn_graph)
  }
  fit <- with_alpha(fit, tuning$alpha %||% fit$alpha, run)
  size <- most_nodes(fit, response, task$approximate)
  nodes <- label_nodes(fit, response, nn_graph, size, run)
  model <- cross_validate(nodes$fit, nodes$response, task$n_neighbors, run)
  if (!is.null(labels)) {
    labels$rows <- nodes$response$rows[labels$place]
    found <- held_out_scores(labels, nodes$fit, function(kept, points) {
      sites <- label_sites(nodes$fit, some_labels(labels, kept))
      nearest <- nearest_sites(nodes$fit, sites, model$n_neighbors + 1L, run)
      nearest <- take_lists(nearest, first_rows(nodes$fit)[points])
      list(weighted_average(nearest, sites, model$n_neighbors))
    })
    model$held_out[labels$place, ] <- found[[1]] %||% NA
  }
  list(
    fit = fit, averages = model$averages[nodes$of_point, , drop = FALSE],
    held_out = model$held_out, fields = list(
      n_neighbors = model$n_neighbors, cv = model$cv, tuning = tuning,
      on_cells = nodes$is_coarse
    )
  )
}

# A result of `fermat_tune()`, on supernodes if there are many points.
tune_vote <- function(fit, alphas, response, task, run,
                      nn_graph = plain_graph(fit, run)) {
  if (length(response$rows) < 2) {
    abort_fermat("argument", c(
      "Choosing alpha needs at least 2 labels in {.arg y}, not 1.",
      i = "Label more rows, or give a number as {.arg alpha}."
    ))
  }
  size <- if (isFALSE(task$approximate)) Inf else tuning_rows
  apart <- if (length(response$rows) <= size) response$rows
  nodes <- label_nodes(fit, response, nn_graph, size, run, apart)
  trial <- function(alpha) {
    sample <- with_alpha(nodes$fit, alpha, run)
    model <- cross_validate(sample, nodes$response, task$n_neighbors, run)
    list(score = min(model$cv$score))
  }
  search <- function(alphas) {
    trials <- lapply(alphas, function(alpha) try_alpha(trial(alpha)))
    choose_alpha(fit, nodes$fit, alphas, response$loss, trials)$tuning
  }
  if (can_validate(response)) {
    return(search(alphas))
  }
  tryCatch(
    search(alphas[which.min(abs(log(alphas / untuned_alpha)))]),
    fermat_error_range = function(error) search(alphas)
  )
}

# Whether leaving labels out can choose between models. It cannot speak for
# classes with one label, and would favour whatever blurs them.
can_validate <- function(response) {
  counts <- colSums(response$values)
  !is_classes(response) || sum(counts > 1) > sum(counts == 1)
}

# Chooses how many sites vote by leaving out each label in turn; its row still
# carries paths. `$averages` has a row for each point.
cross_validate <- function(fit, response, n_neighbors, run) {
  sites <- label_sites(fit, response)
  most <- if (can_validate(response)) max(length(sites$rows) - 1, 1) else 1
  usual <- c(1, 2, 3, 5, 7, 10, 15, 20)
  counts <- as.integer(n_neighbors %||% usual[usual <= most])
  nearest <- nearest_sites(fit, sites, max(counts) + 2L, run)
  left_out <- function(labels, count) {
    values <- response$values[labels, , drop = FALSE]
    found <- array(NA_real_, dim(response$values))
    found[labels, ] <-
      left_out_average(nearest, sites, sites$of_label[labels], values, count)
    found
  }
  # The only label of a class is always missed when it is left out.
  class <- label_classes(response)
  peered <- which(tabulate(class)[class] > 1)
  judged <- peered
  if (length(peered) == 0 && length(class) > 1) judged <- seq_along(class)
  scores <- vapply(counts, function(count) {
    held_out_loss(response, left_out(judged, count))
  }, numeric(1))
  best <- counts[order(scores)[1]]
  lists <- take_lists(nearest, first_rows(fit))
  list(
    n_neighbors = best, cv = data.frame(n_neighbors = counts, score = scores),
    held_out = left_out(peered, best),
    averages = weighted_average(lists, sites, best)
  )
}

# `fitted` is the matrix of averages at the rows.
predict_vote <- function(object, fitted, newdata, run) {
  if (object$on_cells) {
    nearest <- nearest_row_to_new(object$fit, newdata, run)
    return(label_rows(fitted[nearest, , drop = FALSE], names(nearest)))
  }
  count <- object$n_neighbors
  sites <- label_sites(object$fit, object$response)
  nearest <- nearest_sites(object$fit, sites, count + 1L, run, newdata)
  label_rows(weighted_average(nearest, sites, count), rownames(nearest$index))
}

# The `index` and `distance` of the sites nearest to each row or new point.
nearest_sites <- function(fit, sites, count, run, newdata = NULL) {
  count <- min(count, length(sites$rows))
  if (!is.null(newdata) || count == 1 || !is_each_point(fit, sites$rows)) {
    nearest <- nearest_rows(fit, count, run, sites$rows, newdata)
    nearest$index[] <- match(nearest$index, sites$rows)
    return(nearest)
  }
  # Every point is a site, so its list is itself and then its neighbours.
  site_of_row <- match(fit$point_of_row, sites$nodes)
  others <- nearest_rows(points_as_rows(fit, sites$nodes), count - 1L, run)
  others <- take_lists(others, site_of_row)
  list(
    index = cbind(site_of_row, others$index, deparse.level = 0),
    distance = cbind(0, others$distance)
  )
}

# The weight of one label at each of the first `count` sites listed. Weights
# fall linearly with distance, to 0 at the first site left out (Dudani, 1976).
# They are equal if there is none, or if all tie with it to within rounding.
label_weights <- function(nearest, sites, count) {
  used <- seq_len(min(count, ncol(nearest$index)))
  weights <- matrix(1, nrow(nearest$index), length(used))
  if (count < ncol(nearest$index)) {
    reach <- nearest$distance[, count + 1]
    weights <- pmax(1 - nearest$distance[, used, drop = FALSE] / reach, 0)
    weights[reach == 0 | weights[, 1] < 1e-12, ] <- 1
  }
  weights / rowSums(weights * sites$sizes[c(nearest$index[, used])])
}

weighted_average <- function(nearest, sites, count) {
  by_row_blocks(nrow(nearest$index), function(rows) {
    lists <- take_lists(nearest, rows)
    weights <- label_weights(lists, sites, count)
    weights <- weights * sites$sizes[lists$index[seq_along(weights)]]
    neighbor_mean(lists$index, weights, sites$means)
  })
}

# The average at each of the sites `own`, without its label in that row of
# `values`. `nearest` has a list for each row of the fit.
left_out_average <- function(nearest, sites, own, values, count) {
  lists <- take_lists(nearest, sites$rows[own])
  averages <- values
  # A site with other labels stays, and this label's share is taken out.
  shared <- which(sites$sizes[own] > 1)
  if (length(shared) > 0) {
    whole <- take_lists(lists, shared)
    weights <- label_weights(whole, sites, count)
    is_own <- whole$index[, seq_len(ncol(weights))] == own[shared]
    share <- rowSums(weights * is_own)
    own_part <- share * values[shared, , drop = FALSE]
    averages[shared, ] <- (weighted_average(whole, sites, count) - own_part) /
      (1 - share)
  }
  # A site goes with its only label, and the next one moves up. If steps of no
  # cost crowded it out of its own list, the last entry goes instead.
  alone <- which(sites$sizes[own] == 1)
  if (length(alone) > 0) {
    lists <- take_lists(lists, alone)
    keep <- t(lists$index != own[alone])
    keep[nrow(keep), colSums(keep) == nrow(keep)] <- FALSE
    others <- lapply(lists, \(x) t(matrix(t(x)[keep], ncol = length(alone))))
    averages[alone, ] <- weighted_average(others, sites, count)
  }
  averages
}
