#' Choose alpha
#'
#' Scores each of `alphas` for a clustering, a regression or a classification,
#' and picks the lowest score. It is what `alpha = "auto"` does with the
#' methods `"kmedoids"`, `"spectral"`, `"mds"` and `"vote"`.
#'
#' With `n_clusters`, the data are clustered at each alpha, and each partition
#' gets its normalised cut on one fixed graph, which joins every point to its 10
#' nearest in the base distance: the share of a cluster's links that leave it,
#' averaged over the clusters. The graph does not depend on alpha, so the scores
#' are comparable. Silhouettes of unrooted Fermat distances are not: they rise
#' with alpha whatever the partition.
#'
#' That cut is cheap across a thin curve and dear around a small group, so gaps
#' come first. Each link is also weighed by \eqn{\exp(-2 l^2 / (s_i s_j))}, for
#' a length \eqn{l} and the distances \eqn{s} from its ends to their fifth
#' neighbours. If some partition cuts under 0.005 of those weights, or follows a
#' gap half as long again as any step within its clusters, each score is the
#' geometric mean of the plain and the weighted cut. The search has its own
#' random numbers, so the choice depends on no seed.
#'
#' On scores or categories, where many rows repeat and many lengths tie, every
#' step between two values looks like a gap. Unless one is wide, the score there
#' is the mean base distance from the rows to their medoids.
#'
#' With `y`, each labelled row is predicted from the other labelled rows, with
#' the best number of neighbours for that alpha. The score is the root mean
#' squared error for a numeric `y`, and otherwise the Brier score.
#'
#' Of several alphas that tie, the middle one wins. An alpha at which the
#' distance does not fit in a double or in memory is scored `NA`. Above 3,000
#' rows the scores come from a sample of about that size, in which labelled rows
#' are preferred.
#'
#' @inheritParams fermat_cluster
#' @param x A numeric matrix, data frame, sparse `Matrix`, `dist`, or a fit from
#'   [fermat()], whose settings other than alpha are then used.
#' @param alphas Numbers of at least 1, which may include `Inf`.
#' @param n_clusters A whole number, to tune [fermat_cluster()].
#' @param y One value a row, `NA` where unknown: numeric to tune
#'   [fermat_regression()], or a factor, character or logical vector to tune
#'   [fermat_classifier()]. Give either `y` or `n_clusters`.
#' @param method,weights As in [fermat_cluster()], with `n_clusters` only. The
#'   method is `"kmedoids"`, `"spectral"` or `"mds"`.
#' @return A list of class `fermat_tune`:
#'   * `alpha`: the choice, and for K-medoids `weights`, the best at that alpha.
#'   * `scores`: a data frame of each `alpha` and its `score`.
#'   * `criterion`: the score's name.
#'   * `n`, `approximate`: how many rows were scored, and if they were a sample.
#'
#'   `plot()` draws the scores and marks the choice.
#' @references
#' Shi, J. and Malik, J. (2000). Normalized cuts and image segmentation. *IEEE
#' Transactions on Pattern Analysis and Machine Intelligence*, 22(8), 888-905.
#' @examples
#' set.seed(1)
#' roll <- swiss_roll(500)
#' tuning <- fermat_tune(roll$x, n_clusters = 4)
#' tuning
#' plot(tuning)
#' @export
fermat_tune <- with_settings(function(x, ...,
                                      alphas = c(1, 2, 3, 5, 8, 16, 32),
                                      n_clusters = NULL, y = NULL,
                                      method = "kmedoids", weights = NULL,
                                      approximate = NULL, settings,
                                      threads = NULL, progress = NULL) {
  check_dots(...)
  check_alphas(alphas)
  if (is.null(n_clusters) == is.null(y)) {
    abort_fermat("argument", "Give either {.arg n_clusters} or {.arg y}.")
  }
  if (is.null(y)) {
    check_whole(n_clusters)
    check_method(method, weights, partition_methods)
  } else if (!missing(method) || !is.null(weights)) {
    abort_fermat(
      "argument",
      "{.arg method} and {.arg weights} go with {.arg n_clusters}, not
       {.arg y}."
    )
  }
  check_optional_flag(approximate)
  run <- run_options(threads, progress)
  if (!is.null(y)) y <- labels_by_name(y, x)
  as_response <- if (is.numeric(y)) numeric_response else class_response
  response <- NULL
  settings$alpha <- "auto"
  attr(settings, "given")["alpha"] <- TRUE
  fit <- learner_input(x, settings, run, approximate, function(draft) {
    check_enough_points(draft, n_clusters)
    if (!is.null(y)) response <<- as_response(y, draft$n)
  })$fit
  alphas <- sort(unique(as.double(alphas)))
  if (is.null(y)) {
    search <- tune_clustering(fit, alphas, list(
      n_clusters = n_clusters, method = method, approximate = approximate,
      weights = weights %||% "auto"
    ), run)
  } else {
    search <- tune_averaging(fit, alphas, response, NULL, approximate, run)
  }
  search$tuning
}, except = "alpha")

default_alphas <- function() {
  eval(formals(fermat_tune)$alphas)
}

check_alphas <- function(alphas) {
  if (!is.numeric(alphas) || length(alphas) == 0 || !isTRUE(all(alphas >= 1))) {
    abort_fermat(
      "argument",
      "{.arg alphas} must be one or more numbers of at least 1, with no NA."
    )
  }
}

#' @export
print.fermat_tune <- function(x, ...) {
  open_tuning(x)
  writeLines(paste0(
    "Fermat alpha by ", x$criterion, " on ", format_count(x$n),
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

open_tuning <- function(tuning, arg = "x") {
  open_saved(tuning, arg, learner_format, function(x, opened) {
    first_failure(
      "table of scores" = is.data.frame(x$scores) && is.numeric(x$scores$score),
      "choice" = x$alpha %in% x$scores$alpha && rlang::is_bool(x$approximate)
    )
  })
}
