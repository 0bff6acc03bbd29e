# The step `impute`. Without it, this is where a missing value is refused. A
# missing level becomes the code 0, which `encode` reads.

impute_step <- list(
  is_on = function(prep) TRUE,
  learn = function(data, prep, job) {
    sources <- column_sources(prep$learned, job$schema)
    width <- length(sources)
    is_open <- identical(asked_prep(job$settings)$impute, "auto")
    if (!prep$impute && is_open && width > most_table_columns) {
      # Only new rows can need them, and medians would take a sort of each.
      columns <- survey_rows(data, job$run)
      return(list(
        means = columns$center,
        is_idle = all(columns$known == data$n, columns$infinite == 0)
      ))
    }
    if (prep$impute || is_open) {
      is_level <- is_nominal(job$schema)[sources]
      list(medians = replace(column_medians(data$read()), is_level, 0))
    }
  },
  apply = function(data, prep, job) {
    x <- fill_missing(data$read(), prep$learned, job$arg)
    if (!cpp_survey(stored_values(x))$is_finite) {
      # The message counts columns as the user does.
      kept <- prep$learned$kept %||% seq_len(ncol(x))
      width <- job$schema$n_columns
      check_finite(spread_columns(x, kept, width, job$schema$columns), job$arg)
    }
    x
  }
)

#' The median of each column, without making a sparse matrix dense
#' @noRd
column_medians <- function(x) {
  medians <- numeric(ncol(x))
  # Where most values are 0, so is the median.
  for (j in which(stored_counts(x) >= nrow(x) / 2)) {
    medians[j] <- stats::median(column_of_matrix(x, j), na.rm = TRUE)
  }
  empty <- which(is.na(medians))
  if (length(empty) > 0) {
    abort_fermat("input", c(
      "Cannot impute {position('column', empty[1], colnames(x))} of {.arg x},
       which has no values.",
      i = "Drop it."
    ))
  }
  medians
}

#' @param x A matrix or `dgCMatrix`.
#' @param learned A list that has `medians` or `means` if values are to be
#'   imputed.
#' @param arg String.
#' @noRd
fill_missing <- function(x, learned, arg) {
  kind <- intersect(c("medians", "means"), names(learned))
  if (length(kind) == 0 || !anyNA(stored_values(x))) {
    return(x)
  }
  at <- which(is.na(stored_values(x)))
  column <- findInterval(at - 1, c(0, cumsum(stored_counts(x))))
  row <- if (is_sparse(x)) x@i[at] + 1L else (at - 1) %% nrow(x) + 1
  empty <- which(tabulate(row) == ncol(x))
  # A median of infinite values must not be blamed on a missing one.
  fill <- ifelse(is.finite(learned[[kind]]), learned[[kind]], 0)
  if (is_sparse(x)) x@x[at] <- fill[column] else x[at] <- fill[column]
  inform_fermat("imputed", c(
    "Replaced {length(at)} missing value{?s} in {length(unique(column))}
     column{?s} of {.arg {arg}} by the sample's {kind}.",
    i = if (length(empty) > 0) {
      "{length(empty)} row{?s} ha{?s/ve} no value at all, from
       {position('row', empty[1], rownames(x))} on."
    }
  ))
  x
}
