# A schema says what new points must look like: `n_columns`, which is 0 for a
# `dist`, and the names of the `columns`, if they have any. Where they apply, it
# also has the columns' `units` (input-frames.R), the `spelling` of their text
# (input-text.R), their `coding` for Gower's distance or as a `table` to prepare
# (input-table.R), the `predictors` of a formula (input-formula.R), and where
# the `cells` came from (input-cells.R).

# Read the sample, once a call. Gives `x`, a result of `as_input()` that may be
# on disk; its number of rows `n`; their `labels` and `batch`; and the `schema`.
read_sample <- function(x, settings, data = NULL) {
  # 1. Evaluate a formula, and take the batches out of the data.
  model <- if (inherits(x, "formula")) read_formula(x, data)
  if (is.null(model)) check_no_data(data) else x <- model$x
  check_not_similarity(x, "x")
  batch <- settings$batch
  if (!is.null(batch)) {
    check_alignable(if (inherits(x, "dist")) "precomputed" else settings$metric)
    batch <- batch_values(batch, x, model$data %||% x, "x")
    x <- without_batch_column(x, settings)
  }
  # 2. Note what the values mean, while they still have their classes.
  schema <- list(
    units = column_units(if (has_typed_columns(x)) as_frame(x)),
    cells = describe_cells(x, settings),
    predictors = without_terms(model$predictors, batch_column(settings))
  )
  # 3. Make numbers of them.
  table <- read_table(x, settings)
  may_stay <- !is.null(asked_prep(settings)$pcs)
  x <- as_input(table$x %||% x, "x", settings = settings, may_stay = may_stay)
  shape <- sample_shape(x, is_coded = !is.null(table))
  n <- as.integer(attr(x, "Size") %||% nrow(x))
  labels <- if (shape$n_columns == 0) attr(x, "Labels") else rownames(x)
  labels <- if (length(labels) > 0) as.character(labels)
  list(
    x = x, n = n, labels = labels,
    batch = if (!is.null(batch)) as_batch(batch, n, labels, "x"),
    schema = c(shape, Filter(Negate(is.null), c(schema, table[-1])))
  )
}

sample_shape <- function(x, is_coded) {
  if (inherits(x, "dist")) {
    return(list(n_columns = 0L, columns = NULL))
  }
  if (nrow(x) == 0) abort_fermat("input", "{.arg x} has no rows.")
  if (ncol(x) == 0) abort_fermat("input", "{.arg x} has no columns.")
  note_if_mistaken(x, may_be_distances = !is_coded && !is_on_disk(x))
  list(n_columns = ncol(x), columns = unname(colnames(x)))
}

has_typed_columns <- function(x) {
  is.data.frame(x) || inherits(x, "units") && is_numbers(x)
}

# A reader of new rows, which may have none. It has the columns of `fit`, a fit
# or a prepared sample, or one for each row of a sample that was a `dist`. A
# result of `with_batch()` is read only once.
read_like_sample <- function(newdata, fit, arg,
                             run = run_options(progress = FALSE)) {
  if (!inherits(newdata, "fermat_newdata")) newdata <- list(x = newdata)
  newdata$data <- newdata$data %||%
    read_new_rows(newdata$x, newdata$batch, fit, arg, run)
  newdata$data
}

read_new_rows <- function(x, batch, fit, arg, run) {
  schema <- fit$schema
  is_dist <- fit$metric == "precomputed"
  width <- if (is_dist) fit$n else schema$n_columns
  names <- if (is_dist) fit$labels else schema$columns
  if (!is.null(batch)) check_alignable(fit$metric)
  # 1. Find the columns that the fit uses, in its units.
  if (!is.null(schema$predictors)) x <- formula_newdata(schema$predictors, x)
  x <- as_new_rows(x, fit, width, arg)
  used <- used_columns(colnames(x), names, width, fit$prep)
  x <- in_units(match_columns(x, names[used], arg), schema$units[used], arg)
  # 2. Make numbers of them, and put zeros in the other columns.
  x <- code_like_sample(x, fit, used, arg)
  widen <- function(x, ...) spread_columns(x, used, width, names)
  data <- if (is_on_disk(x)) {
    disk_reader(x, arg, run, widen)
  } else {
    as_reader(widen(x))
  }
  if (!is.null(batch)) {
    data$covariates$batch <- as_batch(batch, data$n, data$covariates$label, arg)
  }
  c(data, list(absent = setdiff(seq_len(width), used)))
}

# The user's new points with a row for each, and as a frame if they have types.
as_new_rows <- function(x, fit, width, arg) {
  check_not_similarity(x, arg)
  check_readable(x, arg)
  if (inherits(x, "dist")) {
    abort_fermat("input", "{.arg {arg}} must have a row for each new point, and
      cannot be a {.cls dist}.")
  }
  if (is_cells(x)) x <- read_new_cells(x, fit, arg)
  # A vector is one point, unless the fit has one column.
  if (is_numbers(x) && is.null(dim(x)) && width > 1) {
    x <- t(if (inherits(x, "haven_labelled")) as_input(x, arg) else x)
  }
  if (has_typed_columns(x)) as_frame(x) else x
}

# The columns `used` of the sample, as new rows have them, as numbers.
code_like_sample <- function(x, fit, used, arg) {
  coding <- (fit$schema$coding %||% fit$schema$table)[used]
  # The sample was all numbers, which new rows may spell as text.
  if (is.null(coding) && reads_tables(fit$settings) && has_other_types(x)) {
    coding <- rep(list(list(type = "numbers")), length(used))
  }
  x <- if (is.null(coding)) {
    as_input(x, arg, settings = fit$settings, may_stay = !is.null(fit$prep$pcs))
  } else {
    mixed_frame(x, arg, fit$settings)
  }
  if (ncol(x) != length(used)) {
    abort_fermat("input", c(
      "{.arg {arg}} must have {length(used)} column{?s}, not {ncol(x)}.",
      i = if (fit$metric == "precomputed") {
        "For a fit from a {.cls dist}, a new point is its base distance to each
         row of the sample."
      }
    ))
  }
  if (is.null(coding)) {
    return(x)
  }
  code <- if (is.null(fit$schema$coding)) code_table else code_frame
  code(respell_like(x, fit$schema$spelling[used], coding, arg), coding, arg)
}
