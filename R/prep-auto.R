#' @rdname fermat_prep
#' @name fermat_prep
#' @section Text:
#' Spaces at the ends are ignored, and `""` and `"n/a"` are missing, as is a
#' level that only new rows have. Levels that differ in case stay apart, with a
#' message. Only the 50 commonest levels get columns.
#'
#' Text that mostly spells numbers, dates or times is read as such, with decimal
#' commas, marks for thousands, and currency or percent signs. Marks such as `?`
#' or `-` are then missing, and any other cell is an error, as is one like
#' `1,234` or `01/02/2024` that its column does not settle. Whole numbers stay
#' levels if they are a factor, have leading zeros, or take up to 10 values.
NULL

# Up to this many columns are judged one by one, as those of a table. More are
# the components' to reduce, to as many.
most_table_columns <- 30L

#' Settle each step that is `"auto"`
#'
#' @param data A reader.
#' @param prep A result of `asked_prep()`.
#' @param job As a step has it.
#' @return A result of `fermat_prep()`.
#' @noRd
choose_prep <- function(data, prep, job) {
  if (!any(vapply(prep, identical, logical(1), "auto"))) {
    return(prep)
  }
  x <- data$source %||% data$read()
  schema <- job$schema
  columns <- survey_rows(data, job$run)
  is_raw <- is.null(schema$cells)
  keys <- function(at) if (length(at) > 0) column_keys(at, schema)
  prep <- settle(prep, drop = if (is_raw) {
    keys(useless_columns(x, columns, job))
  })
  columns <- some_columns(columns, kept_columns(prep, schema))
  prep <- settle(prep, impute = any(columns$known < data$n))
  varying <- some_columns(columns, columns$sd > 0)
  has_levels <- any(is_nominal(schema)[columns$at])
  is_open <- all(
    is_raw, length(varying$at) > 0, has_levels || !is_angular(job$settings)
  )
  prep <- settle(prep, counts = !is.null(schema$cells$assay) || all(
    is_open, !has_levels, !is_chosen(prep$log), !is_chosen(prep$jitter)
  ) && are_counts(varying))
  if (is_open && !isTRUE(prep$counts)) {
    prep <- choose_for_table(data, prep, varying, job)
  }
  is_wide <- job$settings$metric == "euclidean" &&
    min(data$n, encoded_width(columns$at, schema)) > most_table_columns
  prep <- check_prep(settle(
    prep,
    scale = FALSE, log = NULL, weights = NULL, jitter = NULL,
    pcs = if (is_wide) most_table_columns
  ), "prep")
  # Passed back, no steps at all would refuse columns such as dates.
  needs_reading <- !is.null(schema$table) && identical(prep, no_steps)
  if (needs_reading) fermat_prep(drop = character()) else prep
}

#' Settle `scale`, `log`, `weights` and `jitter`
#'
#' @param columns The survey of the columns that are kept and vary.
#' @noRd
choose_for_table <- function(data, prep, columns, job) {
  x <- data$source %||% data$read()
  schema <- job$schema
  is_level <- is_nominal(schema)[columns$at]
  is_flag <- columns$is_whole & columns$low == 0 & columns$high == 1
  is_narrow <- length(columns$at) <= most_table_columns
  is_mixed <- any(is_level, all(is_narrow, any(is_flag), !all(is_flag)))
  prep <- settle(prep, scale = is_mixed || !all(is_flag) &&
                   have_own_units(x, columns))
  numbers <- some_columns(columns, !is_level)
  at <- if (identical(prep$log, "auto") && !all(is_level)) {
    long_tailed_columns(x, numbers, together = !prep$scale)
  }
  prep <- settle(prep, log = if (length(at) > 0) column_keys(at, schema))
  if (!is_narrow && !(prep$scale && identical(prep$weights, "auto"))) {
    return(prep)
  }
  choose_for_coarse(data, prep, columns, job)
}

#' Settle `weights` and `jitter`
#' @noRd
choose_for_coarse <- function(data, prep, columns, job) {
  x <- data$read()
  schema <- job$schema
  is_level <- is_nominal(schema)[columns$at]
  numbers <- some_columns(columns, !is_level)
  # The rows as the steps so far would leave them.
  try_steps <- function() {
    steps <- settle(prep, weights = NULL)
    steps[c("jitter", "pcs", "smooth")] <- list(NULL, NULL, 0L)
    data$covariates$batch <- NULL
    suppressMessages(run_steps(data, steps, job, TRUE), "fermat_message")
  }
  n_values <- vapply(numbers$at, function(j) {
    length(few_values(finite_column(x, j), min(most_coarse_values, data$n / 3)))
  }, numeric(1))
  coarse <- c(columns$at[is_level], numbers$at[n_values > 0])
  prep <- settle(prep, weights = if (prep$scale && length(coarse) > 0) {
    weights <- coarse_weights(coarse, try_steps(), job)
    is_named <- are_keys(schema$columns)
    if (is_named) names(weights) <- schema$columns
    if (is_named) weights[sort(coarse)] else weights
  })
  settle(prep, jitter = if (length(columns$at) <= most_table_columns) {
    is_rounded <- vapply(numbers$at, function(j) {
      rounding_step(finite_column(x, j)) > 0
    }, logical(1))
    at <- numbers$at[is_rounded & n_values != 2]
    # Among short scales alone most lengths tie, and rounding would rank them.
    if (length(at) > 0 && any(n_values == 0)) {
      at <- striped_columns(at, try_steps(), job)
    }
    if (any(is_rounded, is_level)) column_keys(at, schema)
  })
}

#' Give a value to those of the steps in `...` that are `"auto"`. The other
#' values are not evaluated.
#' @noRd
settle <- function(prep, ...) {
  for (i in seq_len(...length())) {
    name <- ...names()[i]
    if (identical(prep[[name]], "auto")) prep[name] <- list(...elt(i))
  }
  prep
}

is_chosen <- function(columns) {
  length(columns) > 0 && !identical(columns, "auto")
}

is_angular <- function(settings) {
  !is.null(base_metrics[[settings$metric]]$encode)
}

#' Columns by name if their names tell them apart, and else by number
#' @noRd
column_keys <- function(at, schema) {
  names <- schema$columns
  if (are_keys(names) && !"auto" %in% names) names[at] else at
}
