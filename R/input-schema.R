# A schema says what new points must look like: `n_columns`, which is 0 for a
# `dist`, and the names of the `columns`, if they have any. Where they apply, it
# also has the columns' `units` (input-units.R), the `spelling` of their text
# (input-text.R), their `coding` for Gower's distance (input-gower.R) or as a
# `table` to prepare (input-table.R), the `predictors` of a formula
# (input-formula.R), and where the `cells` came from (input-cells.R).

#' Read the sample
#'
#' @param x The user's value.
#' @param settings Checked settings.
#' @return A list: `x`, a result of `as_input()`, which may be on disk; its
#'   number of rows `n`; their `labels`; and the `schema`.
#' @noRd
read_sample <- function(x, settings) {
  check_not_similarity(x, "x")
  x <- without_batch_column(x, settings)
  cells <- describe_cells(x, settings, "x")
  units <- column_units(if (has_typed_columns(x)) as_frame(x))
  table <- read_table(x, settings)
  x <- table$x %||% x
  may_stay <- !is.null(asked_prep(settings)$pcs)
  x <- as_input(x, "x", settings = settings, may_stay = may_stay)
  if (inherits(x, "dist")) {
    return(describe_sample(x, attr(x, "Size"), attr(x, "Labels"), 0L, NULL))
  }
  if (nrow(x) == 0) abort_fermat("input", "{.arg x} has no rows.")
  if (ncol(x) == 0) abort_fermat("input", "{.arg x} has no columns.")
  if (is.null(table) && !is_on_disk(x)) note_if_distance_matrix(x)
  note_if_barcodes(colnames(x))
  describe_sample(
    x, nrow(x), rownames(x), ncol(x), colnames(x),
    units = units, spelling = table$spelling, coding = table$coding,
    table = table$table, cells = cells
  )
}

#' @param ... The schema's other fields, of which `NULL` ones are left out.
#' @noRd
describe_sample <- function(x, n, labels, n_columns, columns, ...) {
  list(
    x = x, n = as.integer(n),
    labels = if (length(labels) > 0) as.character(labels),
    schema = c(
      list(n_columns = n_columns, columns = unname(columns)),
      Filter(Negate(is.null), list(...))
    )
  )
}

has_typed_columns <- function(x) {
  is.data.frame(x) || inherits(x, "units") && is_numbers(x)
}

#' Read new points
#'
#' @param newdata The user's value.
#' @param fit A fit.
#' @param arg String.
#' @param run A result of `run_options()`.
#' @return A reader with the sample's columns, or with a column for each row of
#'   a sample that was a `dist`. It may have no rows.
#' @noRd
read_like_sample <- function(newdata, fit, arg,
                             run = run_options(progress = FALSE)) {
  is_table <- fit$metric == "precomputed"
  schema <- fit$schema
  width <- if (is_table) fit$n else schema$n_columns
  names <- if (is_table) fit$labels else schema$columns
  batch <- attr(newdata, "fermat_batch")
  if (!is.null(batch)) {
    check_alignable(fit$metric)
    attr(newdata, "fermat_batch") <- NULL
  }
  x <- formula_newdata(schema$predictors, newdata)
  x <- as_new_rows(x, fit, width, arg)
  used <- used_columns(colnames(x), names, width, fit$prep)
  x <- in_units(match_columns(x, names[used], arg), schema$units[used], arg)
  coding <- (schema$coding %||% schema$table)[used]
  if (is.null(coding) && reads_tables(fit$settings) && has_other_types(x)) {
    coding <- rep(list(list(type = "numbers")), length(used))
  }
  x <- if (is.null(coding)) {
    may_stay <- !is.null(fit$prep$pcs)
    as_input(x, arg, settings = fit$settings, may_stay = may_stay)
  } else {
    mixed_frame(x, arg, fit$settings)
  }
  check_width(x, length(used), is_table, arg)
  if (!is.null(coding)) {
    x <- respell_like(x, schema$spelling[used], coding, arg)
    code <- if (is.null(schema$coding)) code_table else code_frame
    x <- code(x, coding, arg)
  }
  widen <- function(x, ...) spread_columns(x, used, width, names)
  data <- if (is_on_disk(x)) {
    disk_reader(x, arg, run, widen)
  } else {
    as_reader(widen(x))
  }
  data$covariates$batch <- as_batch(batch, data$n, data$covariates$label, arg)
  c(data, list(absent = setdiff(seq_len(width), used)))
}

#' The user's new points with a row for each, and as a frame if they have types
#'
#' @param width Integer: the number of columns that they need.
#' @noRd
as_new_rows <- function(newdata, fit, width, arg) {
  check_not_similarity(newdata, arg)
  check_readable(newdata, arg)
  if (inherits(newdata, "dist")) {
    abort_fermat("input", "{.arg {arg}} must have a row for each new point, and
      cannot be a {.cls dist}.")
  }
  if (is_cells(newdata)) {
    return(new_cells(newdata, fit, arg))
  }
  if (is_numbers(newdata) && is.null(dim(newdata)) && width > 1) {
    newdata <- if (inherits(newdata, "haven_labelled")) {
      t(as_input(newdata, arg))
    } else {
      t(newdata)
    }
  }
  if (has_typed_columns(newdata)) as_frame(newdata) else newdata
}

check_width <- function(x, width, is_table, arg) {
  if (ncol(x) != width) {
    abort_fermat("input", c(
      "{.arg {arg}} must have {width} column{?s}, not {ncol(x)}.",
      i = if (is_table) {
        "For a fit from a {.cls dist}, a new point is its base distance to each
         row of the sample."
      }
    ))
  }
}
