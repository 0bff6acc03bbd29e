# What a trajectory starts from: its fit, its start and its tips.

trajectory_pcs <- 10L
trajectory_smooth <- 8L

#' `learner_draft()`, with a trajectory's own meaning of `prep = "auto"`
#'
#' @param x The user's data, or a fit.
#' @inheritParams learner_input
#' @noRd
trajectory_draft <- function(x, settings, run) {
  complete <- complete_settings(learner_search(settings, NULL))
  is_auto <- identical(complete$prep, "auto") &&
    complete$metric == "euclidean" && !inherits(x, c("fermat", "dist"))
  if (!is_auto) {
    return(learner_draft(x, settings, run))
  }
  values <- suppressMessages(read_sample(x, complete))$x
  settings$prep <- automatic_prep(values, "euclidean")
  settings$prep["pcs"] <- list(
    if (min(dim(values)) > trajectory_pcs) trajectory_pcs
  )
  draft <- learner_draft(x, settings, run)
  smooths <- all(
    ncol(values) > 3, draft$n_points >= 10 * trajectory_smooth,
    can_smooth(draft), is.null(settings$neighbors)
  )
  if (smooths) with_smoothing(draft, trajectory_smooth, run) else draft
}

#' Distinct rows, from the user's numbers, names or flags
#'
#' @param rows The user's value.
#' @param fit A fit or a draft.
#' @noRd
as_chosen_rows <- function(rows, fit, arg = caller_arg(rows)) {
  force(arg)
  if (is.logical(rows)) {
    if (length(rows) != fit$n || anyNA(rows)) {
      expected <- paste("rows, or TRUE or FALSE for each of the", fit$n)
      abort_argument(rows, expected, arg, environment())
    }
    rows <- which(rows)
  }
  rows <- unique(unname(as_rows(rows, fit, arg)))
  if (length(rows) == 0) {
    abort_fermat("argument", "{.arg {arg}} must have at least one row.")
  }
  rows
}

#' Refuse ends between which no path can be drawn
#'
#' @param fit A fit or a draft.
#' @param start,tips Rows. `tips` may be `NULL`.
#' @noRd
check_ends <- function(fit, start, tips) {
  if (is_direct(fit)) {
    abort_fermat("argument", c(
      "At {.code alpha = 1} every optimal path is one straight step.",
      i = "Use a larger {.arg alpha}, or restrict the graph with {.arg k}."
    ))
  }
  sources <- unique(fit$point_of_row[start])
  if (length(sources) == fit$n_points) {
    abort_fermat("argument", "{.arg start} must leave out some point.")
  }
  ends <- fit$point_of_row[tips]
  repeats <- tips[ends %in% sources | duplicated(ends)]
  if (length(repeats) > 0) {
    abort_fermat("argument", c(
      "{.arg tips} must differ from {.arg start} and from each other.",
      i = "These rows are at the same prepared point as another:
           {list_values(repeats)}."
    ))
  }
}
