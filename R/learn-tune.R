#' Choose alpha
#'
#' Scores each of `alphas`, and picks the lowest score. It is what
#' `alpha = "auto"` does with the methods `"kmedoids"`, `"spectral"`, `"mds"`
#' and `"vote"`.
#'
#' The default learners do not call it. [fermat_cluster()] takes alpha 3, and
#' [fermat_embed()] 2.5. [fermat_classifier()] takes 2, and
#' [fermat_regression()] 1.
#'
#' A partition is scored by its normalised cut on a graph of base neighbours,
#' which no alpha changes, with cuts along gaps preferred. A silhouette would
#' rise with alpha whatever the partition. On ratings, where every step looks
#' like a gap, the score is the base distance to the medoids. With `y` it is the
#' leave-one-out root mean squared error or Brier score. Of alphas that tie, the
#' middle one wins. Large data is scored on about 3,000 rows or cells.
#'
#' @inheritParams fermat
#' @param x Data or a fit. For `plot()`, a result.
#' @param alphas Numbers of at least 1, or `Inf`. One that is out of range for
#'   the data scores `NA`.
#' @param n_clusters,y A number of clusters, or else labels as in
#'   [fermat_regression()] or [fermat_classifier()].
#' @param method,weights,approximate As in [fermat_cluster()].
#' @param prep `"auto"`, `"none"`, or steps from [fermat_prep()].
#' @param k,metric,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @return A list of class `fermat_tune`, with the chosen `alpha` and `weights`,
#'   the `scores`, their `criterion`, the number `n` of rows scored, and the
#'   flag `approximate`.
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
                                      approximate = NULL, prep = "auto",
                                      search = "auto", settings,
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

open_tuning <- function(tuning, arg = "x") {
  open_saved(tuning, arg, learner_format, function(x, opened) {
    first_failure(
      "table of scores" = is.data.frame(x$scores) && is.numeric(x$scores$score),
      "choice" = x$alpha %in% x$scores$alpha && rlang::is_bool(x$approximate)
    )
  })
}
