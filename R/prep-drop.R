# The transforms that leave columns out, and which columns are no measurements.

drop_transform <- list(
  is_on = function(prep) length(prep$drop) > 0,
  learn = function(data, prep, job) list(kept = kept_columns(prep, job$schema)),
  apply = function(data, prep, job) {
    data$read()[, prep$learned$kept, drop = FALSE]
  }
)

# Components give empty columns no weight, but would pay for them. So where most
# of a sparse matrix's are, the others are kept as the `variable` ones.
empty_transform <- list(
  is_on = function(prep) !is.null(prep$pcs) && !isTRUE(prep$counts),
  learn = function(data, prep, job) {
    if (is_sparse(data$read(1L)) && length(c(prep$log, prep$jitter)) == 0) {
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

# The columns to leave out, which a message names. `columns` is the survey of
# `data`, and `may_count` says whether that may be taken for counts.
useless_columns <- function(data, columns, may_count, job) {
  schema <- job$schema
  is_level <- is_nominal(schema)
  # Empty rows say nothing about a column.
  is_missing <- columns$known < prep_rule$least_known * max(columns$known)
  is_constant <- columns$sd == 0 & !is_missing
  is_id <- are_identifiers(data, columns, schema) & !is_missing
  if (all(is_missing | is_constant | is_id)) {
    if (any(is_id & is_level)) {
      abort_fermat("input", c(
        "{.arg x} has nothing to measure:
         {position('column', which(is_id)[1], schema$columns)} is text that
         differs from row to row.",
        i = "If it was read from a file, check the separator."
      ))
    }
    is_id[] <- is_constant[] <- FALSE
  }
  # The border of an image does no harm, and an angle depends on every column.
  if (sum(columns$sd > 0) > prep_rule$components || is_angular(job$settings)) {
    is_constant[] <- FALSE
  }
  # A few columns that cannot be counts are strays, if the others are counts.
  is_fraction <- !columns$is_whole &
    mean(columns$is_whole) > prep_rule$nearly_all &
    columns$zeros < (1 - prep_rule$nearly_all) * columns$known
  is_stray <- (is_level | columns$low < 0 | is_fraction) & !is_id & !is_missing
  is_stray <- is_stray & may_count & 1 - mean(is_stray) > prep_rule$nearly_all &
    are_counts(some_columns(columns, !is_stray & !is_id & !is_missing))
  # An infinite value is to be refused, and a term that a formula names stays.
  is_free <- !columns$infinite & (columns$known == 0 |
    !columns$at %in% match(schema$predictors$named, schema$columns))
  found <- Filter(length, lapply(list(
    `a label of the rows` = is_id, constant = is_constant,
    `mostly missing` = is_missing, `no count, among counts` = is_stray
  ), function(is) which(is & is_free)))
  if (length(found) > 0) {
    inform_fermat("dropped", c(
      "Left out {length(unlist(found))} column{?s} of {.arg x}:
       {paste0(lapply(lapply(found, column_keys, schema), list_values),
               ' (', names(found), ')', collapse = '; ')}.",
      i = "To choose, set {.arg drop} in {.code fermat_prep(auto = TRUE)}."
    ))
  }
  sort(unlist(found, use.names = FALSE))
}

# Whether each column names the rows, and does not describe them.
# Text does if most of it differs. Whole numbers do if they avoid each other,
# as measurements never would, unless another column follows them closely.
# Either does if it is called an ID or a postal code.
are_identifiers <- function(data, columns, schema) {
  is_level <- is_nominal(schema)
  is_called <- function(pattern) {
    columns$at %in% grep(pattern, schema$columns, perl = TRUE, useBytes = TRUE)
  }
  is_postal <- is_called("(?i)(^|[^a-z])(zip|post(al)?.?code|zip.?code)$")
  is_named <- is_called("(^|[\\W_])(id|Id|ID)($|[\\W_])|[a-z]I[dD]$|^[Ii]ndex$")
  is_time <- columns$at %in% which(column_types(schema) %in% time_types)
  may_count <- !is_time & columns$high - columns$low >= columns$known / 4
  at <- which(columns$is_whole & columns$known >= most_codes &
                (is_level | is_named | may_count & columns$zeros <= 2))
  x <- as.matrix(take_columns(data, at))
  # A table that is given twice names each row twice.
  is_table <- !is_lazy(data) & length(is_level) <= prep_rule$table_columns
  all <- if (is_table && length(at) > 0) as.matrix(typical_rows(data))
  if (NROW(all) == data$n) {
    is_copy <- duplicated(cpp_row_noise(replace(all, is.na(all), Inf), 1))
    if (mean(is_copy) >= 0.5) x <- x[!is_copy, , drop = FALSE]
  }
  is_id <- vapply(seq_along(at), function(j) {
    runs <- rle(sort(x[is.finite(x[, j]), j]))
    n_values <- length(runs$values)
    if (is_named[at[j]] || is_level[at[j]]) {
      least <- if (is_named[at[j]]) 0 else sum(runs$lengths) / 2
      if (any(is_level[at[j]], n_values > most_codes)) {
        return(n_values > max(most_codes, least))
      }
    }
    chance_of_few_ties(runs) < prep_rule$false_id / length(is_level) &&
      !is_followed(all, at[j], setdiff(which(!is_level & !is_named), at[j]))
  }, logical(1))
  columns$at %in% at[is_id] | is_postal & columns$is_whole & !is_level
}

# Whether one of the `others` that is no count of rows itself follows column j.
is_followed <- function(x, j, others) {
  !is.null(x) && any(vapply(others, function(other) {
    fit <- suppressWarnings(stats::cor(x[, j], x[, other], "pairwise"))
    isTRUE(fit^2 > prep_rule$nearly_all && fit^2 < 1 - 1e-9)
  }, logical(1)))
}

# How often whole measurements would tie as seldom as the sorted values whose
# `rle()` is `runs`. Under any smooth density, a pair is equal half as often as
# it is one apart.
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
