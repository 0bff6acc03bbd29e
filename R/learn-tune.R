#' Choose alpha
#'
#' Scores each of `alphas`, and picks the lowest score. The methods
#' `"kmedoids"`, `"spectral"`, `"mds"` and `"vote"` choose their alpha this way.
#'
#' A partition is scored by its normalised cut on the base neighbours, which no
#' alpha changes, with cuts along gaps preferred; on ratings, by the base
#' distance to the medoids. With `y` the score is the leave-one-out RMSE or
#' Brier score. Of alphas that tie, the middle one wins. Large data is scored on
#' about 3,000 points.
#'
#' @inheritParams fermat
#' @param x Data or a fit. For `plot()`, a result.
#' @param alphas Numbers of at least 1, or `Inf`. One that is out of range for
#'   the data scores `NA`.
#' @param n_clusters,y A number of clusters, or else labels.
#' @param method,weights,approximate As in [fermat_cluster()].
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @return A list of class `fermat_tune`, with the chosen `alpha` and `weights`,
#'   the `scores`, their `criterion`, the number `n` of rows scored, and the
#'   flag `approximate`.
#' @references
#' Shi, J. and Malik, J. (2000). Normalized cuts and image segmentation. *IEEE
#' Transactions on Pattern Analysis and Machine Intelligence*, 22(8), 888-905.
#' @examples
#' set.seed(1)
#' plot(fermat_tune(swiss_roll(500)$x, n_clusters = 4))
#' @export
fermat_tune <- with_settings(function(
    x, ..., alphas = c(1, 2, 3, 5, 8, 16, 32), n_clusters = NULL, y = NULL,
    method = "kmedoids", weights = NULL, approximate = NULL, prep = "auto",
    search = "auto", settings, threads = NULL, progress = NULL) {
  check_dots(...)
  if (!is.numeric(alphas) || !isTRUE(all(length(alphas) > 0, alphas >= 1))) {
    abort_fermat("argument", "{.arg alphas} must be one or more numbers of at
      least 1, with no NA.")
  }
  if (is.null(n_clusters) == is.null(y)) {
    abort_fermat("argument", "Give either {.arg n_clusters} or {.arg y}.")
  }
  if (is.null(y)) {
    check_whole(n_clusters)
    check_method(method, weights, partition_methods)
  } else if (!missing(method) || !is.null(weights)) {
    abort_fermat("argument", "{.arg method} and {.arg weights} go with
      {.arg n_clusters}, not {.arg y}.")
  }
  check_optional_flag(approximate)
  run <- run_options(threads, progress)
  if (!is.null(y)) y <- labels_of_rows(y, x, settings)
  as_response <- if (is.numeric(y)) numeric_response else class_response
  response <- NULL
  settings$alpha <- "auto"
  attr(settings, "given")["alpha"] <- TRUE
  fit <- learner_input(x, settings, run, approximate, function(draft) {
    check_enough_points(draft, n_clusters)
    if (!is.null(y)) response <<- as_response(y, draft$n)
  })$fit
  alphas <- sort(unique(as.double(alphas)))
  task <- list(
    n_clusters = n_clusters, method = method, approximate = approximate,
    weights = weights %||% "auto"
  )
  if (is.null(y)) {
    tune_clustering(fit, alphas, task, run)$tuning
  } else {
    tune_vote(fit, alphas, response, task, run)
  }
}, except = "alpha")

default_alphas <- function() eval(formals(fermat_tune)$alphas)

tuning_rows <- 3000

# The value of `trial`, or its `error` and no `score` if its alpha is out of
# range or needs too much memory.
try_alpha <- function(trial) {
  failed <- function(error) list(score = NA_real_, error = error)
  tryCatch(trial, fermat_error_range = failed, fermat_error_size = failed)
}

# Picks the lowest `score` among `trials`, a `try_alpha()` of each alpha on a
# `sample` of the fit. It gives the public result as `tuning`, and that trial's
# `model` if it saw all rows and so can be kept.
choose_alpha <- function(fit, sample, alphas, criterion, trials) {
  scores <- vapply(trials, `[[`, numeric(1), "score")
  if (all(is.na(scores))) stop(trials[[1]]$error)
  tied <- which(scores <= min(scores, na.rm = TRUE) * (1 + 1e-9))
  best <- tied[ceiling(length(tied) / 2)]
  sampled <- sample$n < fit$n
  tuning <- structure(class = "fermat_tune", list(
    alpha = alphas[best], scores = data.frame(alpha = alphas, score = scores),
    criterion = criterion, n = sample$n, approximate = sampled,
    format = learner_format
  ))
  tuning$weights <- trials[[best]]$model$weights
  list(tuning = tuning, model = if (!sampled) trials[[best]]$model)
}

# The base neighbours of some distinct points, which no alpha changes.
reference_neighbors <- function(fit, run, points = seq_len(fit$n_points)) {
  base_neighbors(fit, min(10L, fit$n_points - 1L), run, points)
}

#' @export
print.fermat_tune <- function(x, ...) {
  open_tuning(x)
  writeLines(paste0(
    "Fermat alpha, chosen by ", x$criterion, " on ", format_count(x$n),
    if (x$approximate) " sampled", " rows: ", format(x$alpha),
    if (!is.null(x$weights)) paste0(", with ", x$weights, " weights")
  ))
  print(x$scores, digits = 3, row.names = FALSE)
  invisible(x)
}

#' @rdname fermat_tune
#' @export
plot.fermat_tune <- function(x, ...) {
  open_tuning(x)
  scores <- x$scores
  # Evenly spaced, so that Inf has a place.
  at <- seq_len(nrow(scores))
  draw <- function(..., type = "b", xlab = "alpha", ylab = x$criterion) {
    plot(at, scores$score, ..., type = type, xlab = xlab, ylab = ylab,
         xaxt = "n")
  }
  draw(...)
  graphics::axis(1, at, signif(scores$alpha, 3))
  mark_rows(cbind(at, scores$score), match(x$alpha, scores$alpha),
            group_colors(1), cex = 2)
  invisible(x)
}
