# Learns a preparation from the sample, and replays it on new points. Both go
# through the same arithmetic, point by point, so that a new point equal to a
# row gets the row's bits.

#' The steps, in the order in which they run
#'
#' Each is a list of functions. `is_on(prep)` says whether it runs.
#' `learn(data, prep, job)` gives a list of fields for `prep$learned`, and in
#' `result` the sample's own rows if they come for free. `apply(data, prep,
#' job)` gives a matrix or `dgCMatrix`. `data` is a reader, and `job` a list of
#' the fit's `settings`, the `run` and the name `arg` of the data.
#' @noRd
prep_steps <- function() {
  list(impute_step, storage_step, scale_step, pca_step, smooth_step)
}

#' @param is_sample Flag: the steps learn from these rows.
#' @return A list of the `prep` and the reader `data` of the prepared rows.
#' @noRd
run_steps <- function(data, prep, job, is_sample) {
  for (step in prep_steps()) {
    if (!step$is_on(prep)) next
    found <- if (is_sample) step$learn(data, prep, job)
    prep$learned <- c(prep$learned, found[names(found) != "result"])
    data <- with_values(data, found$result %||% step$apply(data, prep, job))
  }
  list(prep = prep, data = data)
}

#' The parts `prep`, `space` and `point_of_row` of a fit
#'
#' @param x A result of `as_input()`, with at least one row.
#' @param settings Checked settings.
#' @param run A result of `run_options()`.
#' @noRd
prepare_sample <- function(x, settings, run) {
  if (inherits(x, "dist")) {
    check_dist_settings(settings)
    merged <- merge_points(table_points(x), "precomputed", settings, run)
    return(c(list(prep = fermat_prep()), merged))
  }
  prep <- settings$prep
  metric <- base_metrics[[settings$metric]]
  if (identical(prep, "auto")) {
    prep <- fermat_prep()
    if (metric$has_coordinates) prep <- automatic_prep(x, settings$metric)
  }
  check_prep_suits(prep, dim(x), settings$metric)
  job <- list(settings = settings, run = run, arg = "x")
  done <- run_steps(as_reader(x), prep, job, is_sample = TRUE)
  if (has_steps(prep)) prep <- done$prep
  points <- prepared_points(done$data, job)
  rm(done)
  metric$check_pairs(named_points(points, rownames(x), "x"))
  c(list(prep = prep), merge_points(points, settings$metric, settings, run))
}

#' New rows as points of a fit's kind, but in the data's own scale
#'
#' @param fit A fit from coordinates.
#' @param x A result of `read_like_sample()`.
#' @param run A result of `run_options()`.
#' @param arg String.
#' @noRd
replay_prep <- function(fit, x, run, arg) {
  prep <- fit$prep
  prep$learned$is_sparse <- prep$learned$is_sparse %||%
    switch(fit$space$kind, sparse = TRUE, bits = is_sparse(x), FALSE)
  job <- list(settings = fit$settings, run = run, arg = arg)
  points <- prepared_points(run_steps(as_reader(x), prep, job, FALSE)$data, job)
  base_metrics[[fit$metric]]$check_pairs(
    named_points(points, rownames(x), arg),
    named_points(fit$space, fit$labels, "the sample", first_rows(fit))
  )
  points
}

#' The prepared rows as the points that the metric measures
#' @noRd
prepared_points <- function(data, job) {
  metric <- job$settings$metric
  base_metrics[[metric]]$check(data$read(), job$arg)
  by_column <- rows_by_column(data$read())
  encode_points(by_column, metric, data$covariates$label, job$arg)
}

check_dist_settings <- function(settings) {
  if (settings$metric != "euclidean") {
    abort_fermat("argument", "{.arg metric} cannot be used when {.arg x} is a
      {.cls dist}.")
  }
  if (is.list(settings$prep) && has_steps(settings$prep)) {
    abort_fermat("argument", c(
      "{.arg prep} cannot be used when {.arg x} is a {.cls dist}, which has no
       columns to prepare.",
      i = "Pass the coordinates, or prepare them before taking the distances."
    ))
  }
}

#' @param shape Integer: the numbers of rows and of columns.
#' @noRd
check_prep_suits <- function(prep, shape, metric) {
  if (has_steps(prep) && !base_metrics[[metric]]$has_coordinates) {
    abort_fermat("argument", "{.arg prep} cannot be used with the {metric}
      metric, which reads the columns as they are.")
  }
  if (!is.null(prep$pcs) && prep$pcs > min(shape)) {
    abort_fermat("argument", "{.arg prep} asks for {.code pcs = {prep$pcs}}, but
      {.arg x} has only {shape[1]} row{?s} and {shape[2]} column{?s}.")
  }
}
