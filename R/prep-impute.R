# The transforms `na_codes` and `impute`. Without the second, this is where a
# missing value is refused. A level that stays missing is 0, as `encode` reads.

codes_transform <- list(
  is_on = function(prep) length(prep$na_codes) > 0,
  learn = function(data, prep, job) {
    # Within a column's range, the number is a value like any other.
    columns <- survey_rows(data, job$run)
    codes <- ifelse(columns$low %in% prep$na_codes, columns$low, columns$high)
    is_coded <- codes %in% prep$na_codes & !is_nominal(job$schema)
    list(na_codes = replace(codes, !is_coded, NA))
  },
  apply = function(data, prep, job) {
    without_codes(data$read(), prep$learned$na_codes)
  }
)

# `codes` has a number or `NA` for each column of a matrix or `dgCMatrix`.
without_codes <- function(x, codes) {
  codes <- rep(rep_len(codes, ncol(x)), stored_counts(x))
  at <- which(stored_values(x) == codes)
  if (is_sparse(x)) x@x[at] <- NA else x[at] <- NA
  x
}

# The numbers such as -999 that lie apart from the rest of some column.
find_na_codes <- function(data, job) {
  columns <- survey_rows(data, job$run)
  nines <- 10^(2:9) - 1
  is_low <- -columns$low %in% c(9, nines)
  # Among many columns, some end at 99 by chance.
  is_high <- columns$high %in% nines & length(is_low) <= prep_rule$table_columns
  at <- which((is_low | is_high) & !is_nominal(job$schema))
  rest <- profile_columns(take_columns(data, at), job$run)
  low <- columns$low[at]
  high <- columns$high[at]
  is_low <- is_low[at] & rest$n_values > 2 &
    (rest$second - low > high - rest$second | rest$second >= 0)
  is_high <- is_high[at] & rest$n_values > 2 &
    high - rest$second_last > rest$second_last - low
  codes <- sort(unique(c(low[is_low], high[is_high])))
  if (length(codes) > 0) {
    inform_fermat("coded", c(
      "Took {list_values(codes)} to mean missing, as it lies apart from all else
       in {list_values(column_keys(at[is_low | is_high], job$schema))}.",
      i = "To choose, set {.arg na_codes} in {.code fermat_prep(auto = TRUE)}."
    ))
    codes
  }
}

impute_transform <- list(
  is_on = function(prep) TRUE,
  learn = function(data, prep, job) {
    is_level <- are_levels(prep, job)
    is_open <- identical(asked_prep(job$settings)$impute, "auto")
    if (isFALSE(prep$impute) && !is_open) {
      return(NULL)
    }
    columns <- survey_rows(data, job$run)
    if (isFALSE(prep$impute) && length(is_level) > prep_rule$components) {
      # Only new rows can need them, and medians would take a sort of each.
      means <- replace(columns$center, is_level, 0)
      return(list(means = means, is_idle = all(columns$infinite == 0)))
    }
    x <- data$read()
    c(
      list(medians = replace(column_medians(x), is_level, 0)),
      if (!isFALSE(prep$impute)) list(blank = blank_rows(x)),
      if (is.character(prep$impute)) {
        learn_donors(typical_rows(as_reader(x)), is_level, job$run)
      }
    )
  },
  apply = function(data, prep, job) {
    x <- data$read()
    learned <- prep$learned
    kind <- intersect(c("donors", "medians", "means"), names(learned))
    if (length(kind) > 0 && anyNA(stored_values(x))) {
      note_gaps(x, kind[1], job$arg)
      x <- fill_gaps(x, learned, job$run)
    }
    if (!cpp_survey(stored_values(x))$is_finite) {
      # The message counts columns as the user does.
      kept <- learned$kept %||% seq_len(ncol(x))
      width <- job$schema$n_columns
      check_finite(spread_columns(x, kept, width, job$schema$columns), job$arg)
    }
    x
  }
)

# The median of each column, without making a sparse matrix dense.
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

blank_rows <- function(x) unname(which(Matrix::rowSums(is.na(x)) == ncol(x)))

# The `donors`, distinct rows that lend their values, in a column each, and the
# `donor_spreads` by which columns are compared. A hash picks and orders them.
learn_donors <- function(x, is_level, run) {
  limits <- column_ranges(x, run)
  x <- as.matrix(x[setdiff(seq_len(nrow(x)), blank_rows(x)), , drop = FALSE])
  keys <- c(row_noise(replace(x, !is.finite(x), Inf), limits, 1))
  profile <- profile_columns(x, run)
  rows <- setdiff(order(keys), which(duplicated(keys)))
  list(
    donors = t(unname(x[utils::head(rows, prep_rule$donors), , drop = FALSE])),
    donor_spreads = (profile$high - profile$low) / 4 * !is_level
  )
}

# Fill missing values from the `donors`, and else by the `medians` or `means`.
fill_gaps <- function(x, learned, run) {
  at <- which(is.na(stored_values(x)))
  column <- findInterval(at - 1, c(0, cumsum(stored_counts(x))))
  row <- if (is_sparse(x)) x@i[at] + 1L else (at - 1) %% nrow(x) + 1
  fill <- (learned$medians %||% learned$means %||% numeric(ncol(x)))[column]
  if (!is.null(learned$donors) && length(at) > 0) {
    rows <- unique(row)
    like <- call_core(cpp_fill_from_donors(
      t(as.matrix(x[rows, , drop = FALSE])), learned$donors,
      learned$donor_spreads, prep_rule$like_rows, run
    ))[cbind(column, match(row, rows))]
    fill <- ifelse(is.na(like), fill, like)
  }
  # A median of infinite values must not be blamed on a missing one.
  fill[!is.finite(fill)] <- 0
  if (is_sparse(x)) x@x[at] <- fill else x[at] <- fill
  x
}

note_gaps <- function(x, kind, arg) {
  gaps <- Matrix::colSums(is.na(x))
  gaps <- gaps[gaps > 0]
  blank <- blank_rows(x)
  if (kind == "donors") kind <- "rows that are most alike"
  inform_fermat("imputed", c(
    "Filled {sum(gaps)} missing value{?s} in {length(gaps)} column{?s} of
     {.arg {arg}} from the sample's {kind}.",
    i = if (length(blank) > 0) {
      "{length(blank)} row{?s} ha{?s/ve} no value at all, from
       {position('row', blank[1], rownames(x))} on."
    }
  ))
}
