#' Add rows to a fit
#'
#' Gives the fit of the old rows followed by the new ones, with the distances of
#' a refit. Unlike the new points of [fermat_cross()], added rows carry paths.
#'
#' The preparation and Gower's ranges stay as they were learned. An exact fit
#' looks only for steps from the new points, which is cheap. A restricted fit
#' searches all neighbours again, without any `neighbors` that it was made from.
#'
#' @inheritParams fermat
#' @param fit A fit, but not from a `dist`.
#' @param newdata New rows, as in [fermat_cross()].
#' @return A fit. If only the old or the new rows have names, the others are
#'   named `""`.
#' @examples
#' fit <- fermat(c(a = 0, b = 2))
#' fermat_dist(fit)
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
  check_pairs <- base_metrics[[fit$metric]]$check_pairs
  check_pairs(named_points(new, labels, "newdata"))
  points <- bind_points(rescale_points(fit$space, -fit$space$log2_scale), new)
  merged <- merge_points(points, fit$metric, fit$settings, run, "newdata")
  # The old points come first, and each has a new number.
  moved <- merged$point_of_row[seq_len(fit$n_points)]
  added <- merged$point_of_row[-seq_len(fit$n_points)]
  draft <- with_parts(
    fit,
    space = merged$space, point_of_row = c(moved[fit$point_of_row], added),
    labels = joined_labels(fit$labels, fit$n, labels, data$n),
    graph = NULL
  )
  if (!can_grow_graph(fit, draft)) {
    return(finish_fit(draft, run))
  }
  seal_fit(with_parts(draft, graph = grow_graph(fit, draft, moved, run)), run)
}

joined_labels <- function(old, n_old, new, n_new) {
  if (!is.null(old) || !is.null(new)) {
    c(old %||% character(n_old), new %||% character(n_new))
  }
}

# Whether the old graph is exact, and the new points few enough to gain by it.
can_grow_graph <- function(fit, draft) {
  is.null(fit$k) && is.null(draft$k) && !is.null(fit$graph) &&
    draft$n_points <= 1.25 * fit$n_points
}

#' @param fit The old fit.
#' @param draft The draft of all rows.
#' @param moved Integer: the draft's number for each point of the fit.
#' @noRd
grow_graph <- function(fit, draft, moved, run) {
  old <- list(
    from = moved[fit$graph$from], to = moved[fit$graph$to],
    length = unscale(
      fit$graph$length, draft$space$log2_scale - fit$space$log2_scale
    )
  )
  new_graph(call_core(cpp_grow_graph(
    draft$space, old, seq_len(draft$n_points)[-moved], draft$alpha, run
  )))
}
