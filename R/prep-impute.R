# The step `impute`. Without it, this is where a missing value is refused.

impute_step <- list(
  is_on = function(prep) TRUE,
  learn = function(data, prep, job) {
    if (prep$impute) list(medians = column_medians(data$read()))
  },
  apply = function(data, prep, job) fill_missing(data$read(), prep, job$arg)
)

#' Summarise each column, without making a sparse matrix dense
#'
#' @param x A matrix or `dgCMatrix`.
#' @param size Integer: how many numbers `f` gives, all 0 for a column of zeros.
#' @param f Function of a column's stored values and its number of other zeros.
#' @return A matrix with `size` rows.
#' @noRd
summarize_columns <- function(x, size, f) {
  summaries <- matrix(0, size, ncol(x))
  if (!is_sparse(x)) {
    for (j in seq_len(ncol(x))) summaries[, j] <- f(x[, j], 0)
    return(summaries)
  }
  stored <- diff(x@p)
  for (j in which(stored > 0)) {
    summaries[, j] <- f(x@x[x@p[j] + seq_len(stored[j])], nrow(x) - stored[j])
  }
  summaries
}

column_medians <- function(x) {
  medians <- summarize_columns(x, 1, function(values, n_zeros) {
    if (n_zeros > length(values)) {
      return(0)
    }
    stats::median(c(values, numeric(n_zeros)), na.rm = TRUE)
  })[1, ]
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

#' Impute if `prep` says so, and refuse whatever is then not finite
#'
#' @param x A matrix or `dgCMatrix`.
#' @param prep A preparation, with any medians that it needs.
#' @param arg String.
#' @noRd
fill_missing <- function(x, prep, arg) {
  if (prep$impute && anyNA(stored_values(x))) {
    at <- which(is.na(stored_values(x)))
    column <- if (is_sparse(x)) {
      findInterval(at - 1, x@p)
    } else {
      (at - 1) %/% nrow(x) + 1
    }
    # A median of infinite values must not be blamed on a missing one.
    fill <- ifelse(is.finite(prep$learned$medians), prep$learned$medians, 0)
    if (is_sparse(x)) x@x[at] <- fill[column] else x[at] <- fill[column]
    inform_fermat("imputed", "Replaced {length(at)} missing value{?s} in
      {length(unique(column))} column{?s} of {.arg {arg}} by the sample's
      medians.")
  }
  check_finite(x, arg)
  x
}
