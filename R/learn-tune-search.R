# The search over alphas behind fermat_tune() and `alpha = "auto"`.
#
# A search returns `$tuning`, the public result, and `$model`, the learner at
# the chosen alpha, if it was scored on all rows and so can be kept.

tuning_rows <- 3000

# `trial(fit)` returns a `$model` and its `$score`, the lower the better.
search_alphas <- function(fit, sample, alphas, criterion, run, trial) {
  trials <- lapply(alphas, function(alpha) {
    try_alpha(trial(with_alpha(sample, alpha, run)))
  })
  choose_alpha(fit, sample, alphas, criterion, trials)
}

# The value of `trial`, or its `$error` and no `$score` if its alpha is out of
# range or needs too much memory.
try_alpha <- function(trial) {
  failed <- function(error) list(score = NA_real_, error = error)
  tryCatch(trial, fermat_error_range = failed, fermat_error_size = failed)
}

# `trials` has a `$model` and `$score` for each alpha, or `NA` and an `$error`.
choose_alpha <- function(fit, sample, alphas, criterion, trials) {
  scores <- vapply(trials, `[[`, numeric(1), "score")
  if (all(is.na(scores))) {
    stop(trials[[1]]$error)
  }
  tied <- which(scores <= min(scores, na.rm = TRUE) * (1 + 1e-9))
  best <- tied[ceiling(length(tied) / 2)]
  sampled <- sample$n < fit$n
  tuning <- list(
    alpha = alphas[best], scores = data.frame(alpha = alphas, score = scores),
    criterion = criterion, n = sample$n, approximate = sampled,
    format = learner_format
  )
  tuning$weights <- trials[[best]]$model$weights
  list(
    tuning = structure(tuning, class = "fermat_tune"),
    model = if (!sampled) trials[[best]]$model
  )
}

# The base neighbours of some distinct points, which no alpha changes.
reference_neighbors <- function(fit, run, points = seq_len(fit$n_points)) {
  base_neighbors(fit, min(10L, fit$n_points - 1L), run, points)
}
