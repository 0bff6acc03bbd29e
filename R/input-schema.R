# A schema says what new points must look like: `n_columns`, which is 0 for a
# `dist`, and the names of the `columns`, if they have any. Where they apply, it
# also has the columns' `units` (input-units.R), the `spelling` of their text
# (input-text.R), their `coding` for Gower's distance (input-gower.R) or as a
# `table` to prepare (input-table.R), the `predictors` of a formula
# (input-formula.R), and where the `cells` came from (input-cells.R).

#' Read the sample. This runs once a call.
#'
#' @return A list: `x`, a result of `as_input()`, which may be on disk; its
#'   number of rows `n`; their `labels` and `batch`; and the `schema`.
#' @noRd
read_sample <- function(x, settings, data = NULL) {
  model <- unlabeled_data(x, data)
  x <- model$x
  check_not_similarity(x, "x")
  batch <- sample_batch(x, model$data %||% x, settings)
  x <- without_batch_column(x, settings)
  schema <- list(
    units = column_units(if (has_typed_columns(x)) as_frame(x)),
    cells = describe_cells(x, settings, "x"),
    predictors = without_term(model$predictors, batch_column(settings))
  )
  table <- read_table(x, settings)
  may_stay <- !is.null(asked_prep(settings)$pcs)
  x <- as_input(table$x %||% x, "x", settings = settings, may_stay = may_stay)
  if (inherits(x, "dist")) {
    shape <- list(n_columns = 0L, columns = NULL)
  } else {
    if (nrow(x) == 0) abort_fermat("input", "{.arg x} has no rows.")
    if (ncol(x) == 0) abort_fermat("input", "{.arg x} has no columns.")
    if (is.null(table) && !is_on_disk(x)) note_if_distance_matrix(x)
    note_if_barcodes(colnames(x))
    shape <- list(n_columns = ncol(x), columns = unname(colnames(x)))
  }
  n <- as.integer(attr(x, "Size") %||% nrow(x))
  labels <- if (shape$n_columns == 0) attr(x, "Labels") else rownames(x)
  labels <- if (length(labels) > 0) as.character(labels)
  list(
    x = x, n = n, labels = labels, batch = as_batch(batch, n, labels, "x"),
    schema = c(shape, Filter(Negate(is.null), c(schema, table[-1])))
  )
}

has_typed_columns <- function(x) {
  is.data.frame(x) || inherits(x, "units") && is_numbers(x)
}

#' New rows and their batches, in an environment that keeps what is read of them
#'
#' @param newdata,batch The user's values. `NULL` stays `NULL`.
#' @noRd
with_batch <- function(newdata, batch = NULL) {
  if (!is.null(check_batch(batch, "batch"))) {
    if (!typeof(newdata) %in% c("list", "S4") && !rlang::is_atomic(newdata)) {
      abort_fermat("argument", "{.arg batch} needs rows in {.arg newdata}.")
    }
    check_readable(newdata, "newdata")
    if (!names_one_batch(batch, newdata)) {
      batch <- batch_values(batch, newdata, newdata, "newdata")
    }
  }
  if (is.null(newdata) || inherits(newdata, "fermat_newdata")) {
    return(newdata)
  }
  `class<-`(list2env(list(x = newdata, batch = batch)), "fermat_newdata")
}

# Whether `batch` is a string that is not likely to be meant as a column. It is
# in a data frame, and in metadata that has it but for a slip of one letter.
names_one_batch <- function(batch, newdata) {
  if (is.data.frame(newdata) || !is_column_name(batch)) {
    return(FALSE)
  }
  if (!is_cells(newdata)) {
    return(!batch %in% colnames(newdata))
  }
  columns <- as.character(colnames(cell_access(newdata)$columns(newdata)))
  # A name and a number, as in "donor2", is the label of one of that column's.
  is_label <- grepl("[0-9]$", batch) & !grepl("[0-9]$", columns)
  slips <- c(utils::adist(batch, columns, ignore.case = TRUE))
  all(slips > 1 | is_label)
}

#' A reader of new rows, which may have none
#'
#' It has the sample's columns, or one for each row of a sample that was a
#' `dist`.
#'
#' @param newdata The user's value, or a result of `with_batch()`, which is read
#'   only once.
#' @param fit A fit or a prepared sample.
#' @noRd
read_like_sample <- function(newdata, fit, arg,
                             run = run_options(progress = FALSE)) {
  if (!inherits(newdata, "fermat_newdata")) {
    return(read_new_rows(newdata, NULL, fit, arg, run))
  }
  newdata$data <- newdata$data %||%
    read_new_rows(newdata$x, newdata$batch, fit, arg, run)
  newdata$data
}

read_new_rows <- function(newdata, batch, fit, arg, run) {
  is_table <- fit$metric == "precomputed"
  schema <- fit$schema
  width <- if (is_table) fit$n else schema$n_columns
  names <- if (is_table) fit$labels else schema$columns
  if (!is.null(batch)) check_alignable(fit$metric)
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
