# The step `log`, and which columns have long tails.

log_step <- list(
  is_on = function(prep) length(prep$log) > 0,
  learn = function(data, prep, job) {
    at <- numeric_columns(prep, "log", job$schema)
    x <- data$read()
    knees <- vapply(at, function(j) log_knee(column_of_matrix(x, j)), 0)
    list(knees = replace(numeric(ncol(x)), at, knees))
  },
  apply = function(data, prep, job) {
    x <- data$read()
    knees <- prep$learned$knees
    if (is_sparse(x)) {
      knees <- rep(knees, diff(x@p))
      x@x[knees > 0] <- tamed(x@x[knees > 0], knees[knees > 0])
    } else {
      for (j in which(knees > 0)) x[, j] <- tamed(x[, j], knees[j])
    }
    check_prepared(x, job$arg)
  }
)

#' A log that is linear below its `knee`, so that it takes any number
#' @noRd
tamed <- function(values, knee) sign(values) * log1p(abs(values) / knee)

log_knee <- function(values) {
  sizes <- abs(values[values != 0])
  if (length(sizes) == 0) 1 else stats::quantile(sizes, 0.05, names = FALSE)
}

#' The columns to take the log of
#'
#' @param x A matrix or `dgCMatrix`.
#' @param columns The survey of the columns of numbers that vary.
#' @param together Flag: they share a unit, so it is all of them or none.
#' @noRd
long_tailed_columns <- function(x, columns, together) {
  have_tails <- function(at) {
    x <- take_columns(x, at)
    vapply(seq_along(at), \(j) has_long_tail(finite_column(x, j)), logical(1))
  }
  if (!together) {
    at <- columns$at[columns$low >= 0]
    return(at[have_tails(at)])
  }
  if (all(columns$low >= 0)) {
    tried <- columns$at[spread_points(length(columns$at), 100)]
    if (mean(have_tails(tried)) > 0.5) columns$at
  }
}

#' Whether the positive values have a skewness over 1.5 that the log halves
#'
#' A far group or many zeros give skewness too, but the log does not cure it.
#' @noRd
has_long_tail <- function(values) {
  values <- values[values > 0]
  skewness <- function(values) {
    values <- values / max(values)
    mean((values - mean(values))^3) / stats::sd(values)^3
  }
  if (!is.null(few_values(values, most_coarse_values))) {
    return(FALSE)
  }
  before <- skewness(values)
  isTRUE(before > 1.5 && skewness(tamed(values, log_knee(values))) < before / 2)
}
