# The steps that leave columns out, and which columns are no measurements.

drop_step <- list(
  is_on = function(prep) length(prep$drop) > 0,
  learn = function(data, prep, job) list(kept = kept_columns(prep, job$schema)),
  apply = function(data, prep, job) {
    data$read()[, prep$learned$kept, drop = FALSE]
  }
)

# Components give empty columns no weight, but would pay for them. So where most
# of a sparse matrix's are, the others are kept as the `variable` ones.
empty_step <- list(
  is_on = function(prep) !is.null(prep$pcs) && !isTRUE(prep$counts),
  learn = function(data, prep, job) {
    if (is_sparse(first_row(data)) && length(c(prep$log, prep$jitter)) == 0) {
      columns <- survey_rows(data, job$run)
      filled <- which(columns$zeros < data$n)
      is_worth <- length(filled) >= prep$pcs &&
        2 * length(filled) < length(columns$at)
      if (is_worth) list(variable = filled)
    }
  },
  apply = function(data, prep, job) {
    at <- prep$learned$variable
    if (is.null(at)) data$read() else data$read()[, at, drop = FALSE]
  }
)

kept_columns <- function(prep, schema) {
  dropped <- find_columns(prep$drop, schema, "drop")
  if (length(dropped) == schema$n_columns) {
    abort_fermat("argument", "{.arg drop} of {.arg prep} leaves no column.")
  }
  setdiff(seq_len(schema$n_columns), dropped)
}

#' The columns to leave out, which a message names
#'
#' @param x A matrix or `dgCMatrix`.
#' @param columns Its survey.
#' @param job As a step has it.
#' @noRd
useless_columns <- function(x, columns, job) {
  is_level <- is_nominal(job$schema)
  # Empty rows say nothing about a column.
  is_missing <- columns$known < max(columns$known) / 2
  is_constant <- columns$sd == 0 & !is_missing
  is_id <- are_identifiers(x, columns, job$schema) & !is_missing
  if (all(is_missing | is_constant | is_id)) {
    if (any(is_id & is_level)) abort_only_labels(which(is_id)[1], job$schema)
    is_id[] <- is_constant[] <- FALSE
  }
  # The border of an image does no harm, and an angle depends on every column.
  if (sum(columns$sd > 0) > most_table_columns || is_angular(job$settings)) {
    is_constant[] <- FALSE
  }
  found <- list(
    `a label of the rows` = is_id, constant = is_constant,
    `mostly missing` = is_missing
  )
  # An infinite value is to be refused, and not hidden.
  found <- Filter(length, lapply(found, \(is) which(is & !columns$infinite)))
  if (length(found) > 0) note_dropped(found, job$schema)
  sort(unlist(found, use.names = FALSE))
}

#' Whether each column names the rows, and does not describe them
#'
#' Text does if most of it differs. Whole numbers do if they avoid each other,
#' as measurements never would. Either does if it is called an ID.
#' @noRd
are_identifiers <- function(x, columns, schema) {
  is_level <- is_nominal(schema)
  pattern <- "(^|[^[:alnum:]])(id|Id|ID)($|[^[:alnum:]])|[a-z]I[dD]$|^[Ii]ndex$"
  is_named <- logical(ncol(x))
  is_named[grep(pattern, schema$columns, useBytes = TRUE)] <- TRUE
  may_count <- columns$high - columns$low >= columns$known / 2 &
    columns$zeros <= 1
  is_id <- columns$is_whole & columns$known >= 10 &
    (is_level | is_named | may_count)
  at <- which(is_id)
  candidates <- take_columns(x, at)
  for (j in at) {
    runs <- rle(sort(finite_column(candidates, match(j, at))))
    n_values <- length(runs$values)
    is_id[j] <- is_named[j] && n_values > most_coarse_values ||
      if (is_level[j]) {
        n_values > max(most_coarse_values, columns$known[j] / 2)
      } else {
        chance_of_few_ties(runs) < 1e-3 / ncol(x)
      }
  }
  is_id
}

#' How often whole measurements would tie as seldom as these
#'
#' Under any smooth density, a pair is equal half as often as it is one apart.
#'
#' @param runs The `rle()` of the sorted values.
#' @noRd
chance_of_few_ties <- function(runs) {
  sizes <- as.double(runs$lengths)
  gaps <- diff(runs$values)
  equal <- sum(choose(sizes, 2))
  beside <- sum((sizes[-1] * sizes[-length(sizes)])[gaps == min(gaps, Inf)])
  if (equal == 0 && beside == length(gaps)) {
    return(exp(lfactorial(length(sizes)) - length(sizes) * log(length(sizes))))
  }
  if (equal > beside / 10) 1 else stats::pbinom(equal, equal + beside, 1 / 3)
}

#' @param found A list of columns, named by the reason.
#' @noRd
note_dropped <- function(found, schema) {
  found[] <- lapply(found, column_keys, schema)
  inform_fermat("dropped", c(
    "Left out {length(unlist(found))} column{?s} of {.arg x}:
     {paste0(lapply(found, list_values), ' (', names(found), ')',
             collapse = '; ')}.",
    i = "To choose, set {.arg drop} in {.code fermat_prep(auto = TRUE)}."
  ))
}

abort_only_labels <- function(at, schema) {
  abort_fermat("input", c(
    "{.arg x} has nothing to measure: {position('column', at, schema$columns)}
     is text that differs from row to row.",
    i = "If it was read from a file, check the separator."
  ))
}
