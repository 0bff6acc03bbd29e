# Learns a preparation from the sample, and replays it on new points. Both go
# through the same arithmetic, point by point, so that a new point equal to a
# row gets the row's bits.

# The steps, in the order in which they run.
# Each is a list of functions. `is_on(prep)` says whether it runs.
# `learn(data, prep, job)` gives a list of fields for `prep$learned`, and in
# `result` the sample's own rows if they come for free, or `is_idle` if it
# would leave them as they are. `apply(data, prep, job)` gives a matrix or
# `dgCMatrix`. `data` is a reader, and `job` a list of the fit's `settings` and
# `schema`, the `run` and the name `arg` of the data. For new rows it also has
# the `fit`.
prep_transforms <- function() {
  list(
    codes_step, drop_step, impute_step, counts_step, empty_step, jitter_step,
    log_step, encode_step, storage_step, robust_step, scale_step, pca_step,
    align_step, smooth_step
  )
}

#' @param is_sample Flag: the steps learn from these rows.
#' @return A list of the `prep` and the reader `data` of the prepared rows.
#' @noRd
run_steps <- function(data, prep, job, is_sample) {
  # Each pass would make counts sparse again.
  if (is_lazy(data) && isTRUE(prep$counts)) data$copy$is_sparse <- TRUE
  for (step in prep_transforms()) {
    if (!step$is_on(prep)) next
    found <- if (is_sample) step$learn(data, prep, job)
    fields <- setdiff(names(found), c("result", "is_idle"))
    prep$learned <- c(prep$learned, found[fields])
    if (isTRUE(found$is_idle)) next
    data <- if (is.null(found$result)) {
      apply_step(step, data, prep, job)
    } else {
      with_values(data, found$result)
    }
  }
  list(prep = prep, data = data)
}

# The reader of what a step makes of some rows. Rows on disk stay there until
# a step `gathers` them.
apply_step <- function(step, data, prep, job) {
  if (!is_lazy(data) || isTRUE(step$gathers)) {
    return(with_values(data, step$apply(data, prep, job)))
  }
  force(prep)
  job$run <- without_progress(job$run)
  with_pending(data, function(block) step$apply(block, prep, job))
}

#' New rows as points of a fit's kind, but in the data's own scale
#'
#' @param fit A fit or a prepared sample, from coordinates.
#' @param data A result of `read_like_sample()`.
#' @noRd
replay_prep <- function(fit, data, run, arg) {
  prep <- fit$prep
  prep$learned$is_sparse <- prep$learned$is_sparse %||%
    switch(fit$space$kind, sparse = TRUE, bits = is_sparse(data$read()), FALSE)
  job <- c(fit[c("settings", "schema")], list(run = run, arg = arg))
  job$fit <- fit
  points <- prepared_points(run_steps(data, prep, job, FALSE)$data, job)
  base_metrics[[fit$metric]]$check_pairs(
    named_points(points, data$covariates$label, arg),
    named_points(
      fit$space, fit$labels, "the sample",
      match(seq_len(fit$space$n_points), fit$point_of_row)
    )
  )
  points
}

# The reader of some rows as a fit's steps up to `scale` leave them.
before_scaling <- function(fit, data, run) {
  job <- c(fit[c("settings", "schema")], list(run = run, arg = "newdata"))
  for (step in prep_transforms()) {
    if (identical(step, scale_step)) break
    if (step$is_on(fit$prep)) data <- apply_step(step, data, fit$prep, job)
  }
  data
}

# The prepared rows as the points that the metric measures.
prepared_points <- function(data, job) {
  metric <- job$settings$metric
  base_metrics[[metric]]$check(data$read(), job$arg)
  by_column <- rows_by_column(data$read())
  encode_points(by_column, metric, data$covariates$label, job$arg)
}

#' The input column that each column before the projection comes from
#'
#' @param learned What a preparation has learned so far.
#' @noRd
column_sources <- function(learned, schema) {
  sources <- learned$kept %||% seq_len(schema$n_columns)
  if (!is.null(learned$variable)) sources <- sources[learned$variable]
  if (is.null(learned$shares)) {
    return(sources)
  }
  rep(sources, pmax(1, lengths(learned$shares)))
}

#' Where the columns that an option of `prep` names stand, before `encode`
#'
#' @param option String.
#' @noRd
numeric_columns <- function(prep, option, schema) {
  at <- find_columns(prep[[option]], schema, option)
  has_levels <- at[is_nominal(schema)[at]]
  if (length(has_levels) > 0) {
    abort_fermat("argument", "{.arg {option}} of {.arg prep} needs numbers, but
      {position('column', has_levels[1], schema$columns)} has levels.")
  }
  which(column_sources(prep$learned, schema) %in% at)
}

#' Some columns of a fit's points, in its space's scale, with a row for a point
#'
#' @param fit A fit that is not from a `dist`.
#' @param columns Integer.
#' @noRd
column_values <- function(fit, columns) {
  space <- fit$space
  values <- if (space$kind == "bits") {
    bytes <- space$values[(columns - 1) %/% 8 + 1, , drop = FALSE]
    matrix(as.integer(bytes) %/% 2^((columns - 1) %% 8) %% 2, length(columns))
  } else {
    as.matrix(points_by_column(space)[columns, , drop = FALSE])
  }
  coding <- fit$schema$coding[columns]
  for (j in seq_along(coding)) {
    values[j, ] <- decode_column(values[j, ], coding[[j]])
  }
  t(values)
}

# The names of the columns of a fit's space, or `NULL`.
prepared_columns <- function(fit) {
  learned <- fit$prep$learned
  if (!is.null(fit$prep$pcs)) {
    return(paste0("PC", seq_len(fit$prep$pcs)))
  }
  names <- fit$schema$columns[column_sources(learned, fit$schema)]
  if (is.null(names) || is.null(learned$shares)) {
    return(names)
  }
  levels <- lapply(learned$shares, function(shares) {
    if (is.null(shares)) "" else paste(":", names(shares))
  })
  paste0(names, unlist(levels))
}
