# Learns a preparation from the sample, and replays it on new points. Both go
# through the same arithmetic, point by point, so that a new point equal to a
# row gets the row's bits.

# The transforms, in the order in which they run. Each is a list of:
#   is_on(prep)             whether it runs
#   learn(data, prep, job)  a list of fields for `prep$learned`; and the rows
#                           as `result` if they come for free, or `is_idle` if
#                           it would leave them as they are
#   apply(data, prep, job)  any rows transformed, as a matrix or `dgCMatrix`
#   gathers                 `TRUE` if it brings rows on disk into memory
# `data` is a reader. `job` has the fit's `settings` and `schema`, the `run`,
# the name `arg` of the data, and for new rows the `fit`.
prep_transforms <- function() {
  list(
    codes_transform, drop_transform, impute_transform, counts_transform,
    empty_transform, jitter_transform, log_transform, encode_transform,
    storage_transform, robust_transform, scale_transform, pca_transform,
    align_transform, smooth_transform
  )
}

# The reader `data` of the prepared rows, and the `prep`, which learns from them
# if they are the sample. It stops short of the transform `until`.
run_transforms <- function(data, prep, job, is_sample = FALSE, until = NULL) {
  # Each pass would make counts sparse again.
  if (is_lazy(data) && isTRUE(prep$counts)) data$copy$is_sparse <- TRUE
  for (transform in prep_transforms()) {
    if (identical(transform, until)) break
    if (!transform$is_on(prep)) next
    found <- if (is_sample) transform$learn(data, prep, job)
    fields <- setdiff(names(found), c("result", "is_idle"))
    prep$learned <- c(prep$learned, found[fields])
    if (isTRUE(found$is_idle)) next
    data <- if (is.null(found$result)) {
      apply_transform(transform, data, prep, job)
    } else {
      with_values(data, found$result)
    }
  }
  list(prep = prep, data = data)
}

# The reader of some transformed rows. On disk, each block is transformed as it
# is read, until a transform `gathers` them.
apply_transform <- function(transform, data, prep, job) {
  if (!is_lazy(data) || isTRUE(transform$gathers)) {
    return(with_values(data, transform$apply(data, prep, job)))
  }
  force(prep)
  job$run <- without_progress(job$run)
  with_pending(data, function(block) transform$apply(block, prep, job))
}

# New rows from `read_like_sample()` as points of the kind that a fit or a
# prepared sample has, but in the data's own scale.
replay_prep <- function(fit, data, run, arg) {
  prep <- fit$prep
  prep$learned$is_sparse <- prep$learned$is_sparse %||%
    switch(fit$space$kind, sparse = TRUE, bits = is_sparse(data$read()), FALSE)
  job <- c(fit[c("settings", "schema")], list(run = run, arg = arg))
  job$fit <- fit
  points <- prepared_points(run_transforms(data, prep, job)$data, job)
  base_metrics[[fit$metric]]$check_pairs(
    named_points(points, data$covariates$label, arg),
    named_points(
      fit$space, fit$labels, "the sample",
      match(seq_len(fit$space$n_points), fit$point_of_row)
    )
  )
  points
}

# The reader of some rows as a fit's transforms before `scale` leave them.
before_scaling <- function(fit, data, run) {
  job <- c(fit[c("settings", "schema")], list(run = run, arg = "newdata"))
  run_transforms(data, fit$prep, job, until = scale_transform)$data
}

# The prepared rows as the points that the metric measures.
prepared_points <- function(data, job) {
  metric <- job$settings$metric
  base_metrics[[metric]]$check(data$read(), job$arg)
  by_column <- rows_by_column(data$read())
  encode_points(by_column, metric, data$covariates$label, job$arg)
}

check_dense_size <- function(bytes, what) {
  check_size(bytes, what, "Set {.arg pcs} in {.arg prep}.")
}

# The input column that each column before the projection comes from.
column_sources <- function(learned, schema) {
  sources <- learned$kept %||% seq_len(schema$n_columns)
  if (!is.null(learned$variable)) sources <- sources[learned$variable]
  if (is.null(learned$shares)) {
    return(sources)
  }
  rep(sources, pmax(1, lengths(learned$shares)))
}

# Whether each column, as far as `prep` has learned, comes from one of levels.
are_levels <- function(prep, job) {
  is_nominal(job$schema)[column_sources(prep$learned, job$schema)]
}

# Where the columns that an `option` of `prep` names stand, before `encode`.
numeric_columns <- function(prep, option, schema) {
  at <- find_columns(prep[[option]], schema, option)
  has_levels <- at[is_nominal(schema)[at]]
  if (length(has_levels) > 0) {
    abort_fermat("argument", "{.arg {option}} of {.arg prep} needs numbers, but
      {position('column', has_levels[1], schema$columns)} has levels.")
  }
  which(column_sources(prep$learned, schema) %in% at)
}

# Some columns of a fit's points, in its space's scale, with a row for a point.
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
