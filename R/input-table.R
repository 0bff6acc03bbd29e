# Reads a table whose columns are of any type into a matrix. For Gower's
# distance it holds the codes of input-gower.R. For the preparation it holds
# numbers, the number of each level, and NA.

#' @return `NULL` if `x` is to be read as numbers. Otherwise a list of the
#'   matrix `x`, the schema's `spelling`, and its `coding` or `table`.
#' @noRd
read_table <- function(x, settings) {
  is_gower <- base_metrics[[settings$metric]]$is_mixed && !inherits(x, "dist")
  if (!is_gower && !(has_other_types(x) && reads_tables(settings))) {
    return(NULL)
  }
  frame <- mixed_frame(x, "x", settings)
  dropped <- asked_prep(settings)$drop
  if (is_chosen(dropped)) {
    shape <- list(n_columns = length(frame), columns = names(frame))
    for (j in find_columns(dropped, shape, "drop")) {
      frame[[j]] <- rep(NA, nrow(frame))
    }
  }
  spelling <- lapply(seq_along(frame), learn_spelling, frame, "x")
  frame <- respell(frame, spelling, "x")
  coding <- learn_coding(frame, "x")
  note_case_variants(coding, names(frame))
  code <- if (is_gower) code_frame else code_table
  list(
    x = code(frame, coding, "x"), coding = if (is_gower) coding,
    table = if (!is_gower) coding,
    spelling = if (any(lengths(spelling) > 0)) spelling
  )
}

# Whether the user's value is a table with columns that are not numbers.
has_other_types <- function(x) {
  if (is.data.frame(x)) {
    return(!all(vapply(x, is_numbers, logical(1))))
  }
  is_other <- is.atomic(x) && !is.numeric(x) && !is.logical(x)
  is_other && !is.na(column_type(x)) && (NROW(x) > 1 || is.matrix(x))
}

#' @param frame A result of `mixed_frame()`, with the sample's columns.
#' @param coding A result of `learn_coding()`.
#' @noRd
code_table <- function(frame, coding, arg) {
  columns_as_matrix(lapply(seq_along(coding), function(j) {
    column <- position("column", j, names(frame))
    values <- comparable_values(frame[[j]], coding[[j]]$type, column, arg)
    if (coding[[j]]$type != "levels") {
      return(values)
    }
    codes <- match(values, coding[[j]]$levels)
    unseen <- values[is.na(codes) & !is.na(values)]
    if (length(unseen) > 0) {
      inform_fermat("levels", "In {.arg {arg}}, {column} has levels that the fit
        lacks, which count as missing: {list_values(unseen)}.")
    }
    codes
  }), frame)
}

# Whether each column of a schema has levels in no order.
is_nominal <- function(schema) {
  is_ranked <- lengths(lapply(schema$table, `[[`, "low")) > 0
  seq_len(schema$n_columns) %in%
    which(column_types(schema) == "levels" & !is_ranked)
}

column_types <- function(schema) vapply(schema$table, `[[`, "", "type")

time_types <- c("dates", "times", "durations")

#' A schema that neither keeps nor reads the values of columns that are left out
#'
#' @param kept `NULL` for all, or integer: the other columns.
#' @noRd
without_unused_levels <- function(schema, kept) {
  if (!is.null(kept) && !is.null(schema$table)) {
    schema$table[-kept] <- list(list(type = "nothing"))
  }
  schema
}

note_case_variants <- function(coding, names) {
  for (j in seq_along(coding)) {
    levels <- coding[[j]]$levels
    folded <- tolower(clean_text(levels))
    twins <- levels[folded %in% folded[duplicated(folded)]]
    if (length(twins) > 0) {
      inform_fermat("levels", "In {.arg x}, {position('column', j, names)} has
        levels that differ only in case, which stay apart:
        {list_values(twins)}.")
    }
  }
}
