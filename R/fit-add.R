#' Add rows to a fit
#'
#' Gives the distances of a refit on the old rows and then the new. Unlike the
#' new points of [fermat_cross()], added rows carry paths. The preparation and
#' Gower's ranges stay as they were learned. An exact fit grows cheaply; a
#' restricted one searches again, without any `neighbors` that it was made from.
#'
#' @inheritParams fermat
#' @param fit A fit, but not from a `dist`.
#' @param newdata New rows, as in [fermat_cross()].
#' @return A fit. If only some rows have names, the others are named `""`.
#' @examples
#' fit <- fermat(c(a = 0, b = 2))
#' fermat_dist(fermat_add(fit, c(c = 1)))
#' @export
fermat_add <- function(fit, newdata, ..., threads = NULL, progress = NULL) {
  check_dots(...)
  run <- run_options(threads, progress)
  fit <- open_fit(fit)
  check_supplied(newdata)
  if (fit$metric == "precomputed") {
    abort_fermat("argument", c(
      "{.arg fit} is from a {.cls dist}, and does not know the steps between
       new rows.",
      i = "Fit a {.cls dist} of all the rows."
    ))
  }
  data <- read_like_sample(newdata, fit, "newdata")
  if (data$n == 0) {
    return(fit)
  }
  labels <- data$covariates$label
  new <- replay_prep(fit, data, run, "newdata")
  base_metrics[[fit$metric]]$check_pairs(named_points(new, labels, "newdata"))
  points <- bind_points(rescale_points(fit$space, -fit$space$log2_scale), new)
  merged <- merge_points(points, fit$metric, fit$settings, run, "newdata")
  # The old points come first, and each has a new number.
  moved <- merged$point_of_row[seq_len(fit$n_points)]
  added <- merged$point_of_row[-seq_len(fit$n_points)]
  if (!is.null(fit$labels) || !is.null(labels)) {
    labels <- c(fit$labels %||% character(fit$n), labels %||% character(data$n))
  }
  draft <- with_parts(
    fit,
    space = merged$space, point_of_row = c(moved[fit$point_of_row], added),
    labels = labels, graph = NULL
  )
  # An exact graph needs only the steps from the new points, if they are few.
  is_exact <- is.null(c(fit$k, draft$k)) && !is.null(fit$graph)
  if (!is_exact || draft$n_points > 1.25 * fit$n_points) {
    return(finish_fit(draft, run))
  }
  shift <- draft$space$log2_scale - fit$space$log2_scale
  old <- list(
    from = moved[fit$graph$from], to = moved[fit$graph$to],
    length = unscale(fit$graph$length, shift)
  )
  edges <- call_core(cpp_grow_graph(
    draft$space, old, seq_len(draft$n_points)[-moved], draft$alpha, run
  ))
  seal_fit(with_parts(draft, graph = new_graph(edges)), run)
}
