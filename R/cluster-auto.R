# `method = "auto"`: which models are tried, and how one is chosen.

#' The models that a call leaves open
#'
#' @param x,alpha The user's values.
#' @param settings A list of the settings that the user gave.
#' @param task A list of `method`, `approximate` and `n_clusters`, which is
#'   `NULL` or the numbers to choose from.
#' @param run A result of `run_options()`.
#' @return A list of the `models`; the flag `is_wide`; the `view` of the points
#'   before any automatic smoothing; and the `links` on it that judge them all.
#' @noRd
open_models <- function(x, alpha, settings, task, run) {
  input <- tree_input(x, alpha, settings, task, run)
  size <- max(most_view_points, 10 * task$n_clusters,
              if (isFALSE(task$approximate)) Inf)
  view_of <- function(fit) with_links(clustering_view(fit, size, run), run)
  view <- view_of(input$fit)
  wide <- is_wide(view)
  smooth <- if (wide && input$may_smooth) automatic_smoothing(input$fit)
  plan <- model_plan(task$method, input$alpha, wide, !is.null(smooth))
  if (!is.null(smooth) && any(plan$method %in% smoothed_methods)) {
    smoothed <- smoothed_fit(input$fit, smooth, task, run)
  } else {
    smoothed <- NULL
  }
  ward_view <- if (is.null(smoothed)) view else view_of(smoothed)
  models <- within_reach(Map(function(method, alpha) {
    own <- if (method %in% smoothed_methods) ward_view else view
    try_in_reach(tree_model(method, alpha, own, task, run))
  }, plan$method, plan$alpha, USE.NAMES = FALSE))
  if (task$method == "auto" && models[[1]]$method == "ward") {
    # It has the same tree, and so costs next to nothing.
    models <- c(models, list(replace(models[[1]], "method", "merged_ward")))
  }
  list(
    models = models, is_wide = wide, view = view,
    links = if (wide) wide_links(models, view, run) else view$links
  )
}

smoothed_methods <- c("ward", "merged_ward")

#' A list of the `fit`, the user's `alpha` or `NULL`, and the flag `may_smooth`
#' @noRd
tree_input <- function(x, alpha, settings, task, run) {
  tune <- is_alpha_open(x, settings)
  draft <- learner_draft(x, settings, run, task$approximate, neutral_alpha)
  check_enough_points(draft, task$n_clusters)
  list(
    fit = connected_fit(draft, run), alpha = if (!tune) draft$alpha,
    may_smooth = !inherits(x, "fermat") && is.null(settings$neighbors) &&
      identical(draft$settings$prep, "auto") && can_smooth(draft)
  )
}

#' A data frame of each `method` and `alpha` to try. Earlier ones win ties.
#' @noRd
model_plan <- function(method, alpha, is_wide, is_smoothed) {
  ward_alphas <- if (is_wide) neutral_alpha else c(5, 8, 3)
  alphas <- list(
    ward = ward_alphas, dense_ward = ward_alphas, merged_ward = ward_alphas,
    layout = neutral_alpha, single = Inf
  )
  methods <- if (method != "auto") {
    method
  } else if (is_wide) {
    c(if (is_smoothed) "ward" else "dense_ward", "layout")
  } else {
    c("dense_ward", "single")
  }
  alphas <- lapply(alphas[methods], function(own) alpha %||% own)
  data.frame(
    method = rep(methods, lengths(alphas)), alpha = unname(unlist(alphas))
  )
}

#' How many points to smooth over, or `NULL` if there are too few
#' @noRd
automatic_smoothing <- function(fit) {
  if (fit$n_points >= 50) min(max(round(sqrt(fit$n_points) / 3), 4), 12)
}

#' The smoothed fit, or `NULL` if smoothing merges too many points
#' @noRd
smoothed_fit <- function(fit, smooth, task, run) {
  draft <- with_smoothing(fit, smooth, run)
  if (draft$n_points >= max(task$n_clusters, 2)) {
    suppressMessages(connected_fit(draft, run), "fermat_message_connected")
  }
}

wide_links <- function(models, view, run) {
  layout <- Find(function(model) model$method == "layout", models)
  layout$links %||% hubless_links(view$fit, view$mass, run)
}

#' The value of `code`, or the error if a distance did not fit in a double or in
#' memory
#' @noRd
try_in_reach <- function(code) {
  tryCatch(code, fermat_error_range = identity, fermat_error_size = identity)
}

#' The results of `try_in_reach()` that are no errors, of which there must be
#' one
#' @noRd
within_reach <- function(results) {
  failed <- vapply(results, inherits, logical(1), "error")
  if (all(failed)) stop(results[[1]])
  results[!failed]
}

#' The best of the models at one number of clusters
#'
#' @param open A result of `open_models()`.
#' @param n_clusters Integer.
#' @return A list of the `model`, the `cluster` of each point of its view, and a
#'   data frame of the `candidates`.
#' @noRd
best_tree_model <- function(open, n_clusters, run) {
  # Single linkage chains clusters together unless a wide gap parts them.
  is_single_at <- function(groups) {
    vapply(open$models, function(model) {
      model$method == "single" && !is.null(groups(model$tree, n_clusters))
    }, logical(1))
  }
  has_large <- is_single_at(large_groups)
  at_gap <- has_large | is_single_at(gap_clusters)
  methods <- vapply(open$models, `[[`, character(1), "method")
  kept <- at_gap | methods != "single" | all(methods == "single")
  models <- open$models[kept]
  clusters <- lapply(models, model_clusters, n_clusters, run)
  criterion <- if (open$is_wide) modularity_loss else normalized_cut
  scores <- unlist(Map(function(model, cluster) {
    on_view <- cluster[model$view$nearest[open$view$rows]]
    criterion(open$links, on_view, n_clusters)
  }, models, clusters))
  scores[at_gap[kept]] <- pmin(scores[at_gap[kept]], gap_score)
  best <- which(scores <= min(scores) * (1 + 1e-9) + 1e-9)[1]
  # Small far groups have the cleanest cuts of all, but may not take the
  # clusters that large groups need.
  if (any(has_large)) best <- which(has_large[kept])
  list(
    model = models[[best]], cluster = clusters[[best]],
    candidates = data.frame(
      method = methods[kept], alpha = vapply(models, `[[`, 1, "alpha"),
      score = scores
    )
  )
}

# The most that the clusters at a wide gap score. A group of three has few links
# of its own, yet should beat any cut through a cluster, and lose to a cleaner
# gap between large ones.
gap_score <- 1e-4

#' A clustering by one of `tree_methods`, or the best of them
#'
#' @param x,alpha,settings,task,run As in `open_models()`.
#' @return A list of the result's `fields`, its `fit` and the flag
#'   `approximate`.
#' @noRd
cluster_by_tree <- function(x, alpha, settings, task, run) {
  open <- open_models(x, alpha, settings, task, run)
  count <- choose_count(open, task$n_clusters, run)
  choice <- best_tree_model(open, count$n_clusters, run)
  model <- choice$model
  view <- model$view
  cluster <- choice$cluster
  list(
    fields = list(
      cluster = cluster[view$nearest],
      medoids = view$rows[model_medoids(model, cluster, run)],
      stability = tree_stability(model, cluster, run), method = model$method,
      candidates = choice$candidates, counts = count$counts,
      tree = row_tree(model)
    ),
    fit = whole_fit(model, run), approximate = is_sampled(model)
  )
}

whole_fit <- function(model, run) with_alpha(model$view$whole, model$alpha, run)

is_sampled <- function(model) {
  length(model$tree$rows) < model$view$whole$n_points
}
