# The steps `scale` and `weights`. Before `pcs` they only learn, and the
# projection applies them.

scale_step <- list(
  is_on = function(prep) {
    prep$scale || !is.null(prep$pcs) || length(prep$weights) > 0
  },
  learn = function(data, prep, job) {
    learned <- if (isTRUE(prep$counts)) {
      list(center = prep$learned$log_means, sd = prep$learned$log_sds)
    } else {
      survey_rows(data, job$run)[c("center", "sd")]
    }
    sources <- column_sources(prep$learned, job$schema)
    if (!is.null(prep$learned$shares)) {
      learned$is_level <- is_nominal(job$schema)[sources]
    }
    if (length(prep$weights) > 0) {
      learned$weights <- input_weights(prep$weights, job$schema)[sources]
    }
    learned
  },
  apply = function(data, prep, job) {
    x <- data$read()
    if (!is.null(prep$pcs)) {
      return(x)
    }
    weights <- column_weights(prep)
    if (is_sparse(x)) {
      # Centring would fill the matrix, and changes no length.
      x@x <- x@x * rep(weights, diff(x@p))
    } else {
      x <- t((t(x) - prep$scale * prep$learned$center) * weights)
    }
    check_prepared(x, job$arg)
  }
)

#' What each centred column is multiplied by
#' @noRd
column_weights <- function(prep) {
  learned <- prep$learned
  weights <- rep(1, length(learned$sd))
  if (prep$scale) weights <- ifelse(learned$sd > 0, 1 / learned$sd, 0)
  replace(weights, learned$is_level, 1) * (learned[["weights"]] %||% 1)
}

#' The user's `weights`, as a number for each input column
#' @noRd
input_weights <- function(weights, schema) {
  if (is.null(names(weights)) && length(weights) != schema$n_columns) {
    abort_fermat("argument", "{.arg weights} of {.arg prep} must have names, or
      a number for each of the {schema$n_columns} columns of {.arg x}.")
  }
  if (is.null(names(weights))) {
    return(weights)
  }
  at <- find_columns(names(weights), schema, "weights")
  replace(rep(1, schema$n_columns), at, weights[schema$columns[at]])
}

check_prepared <- function(x, arg) {
  if (!cpp_survey(stored_values(x))$is_finite) {
    abort_fermat("range", "Preparing {.arg {arg}} overflows the range of a
      double.")
  }
  x
}

#' Whether the columns are in units of their own, and so need scaling
#'
#' @param x A matrix or `dgCMatrix`.
#' @param columns Its survey, for the columns `at` that vary.
#' @noRd
have_own_units <- function(x, columns) {
  sd <- columns$sd
  if (length(sd) > most_table_columns) {
    return(has_dominant_column(columns))
  }
  # Measurements have one sign. Coordinates and components have both, and may be
  # far thinner one way than another. A long axis may just start at 0.
  margin <- 3 * min(sd) * (sd > 10 * min(sd) & !columns$is_whole)
  is_centered <- all(columns$low < margin & columns$high > -margin)
  is_apart <- max(columns$low) > min(columns$high)
  limit <- if (is_centered) 100 else if (is_apart) 5 else 10
  max(sd) > limit * min(sd) && !(is_centered && are_components(x, columns))
}

are_components <- function(x, columns) {
  values <- as.matrix(take_columns(x, columns$at))
  values <- scale(values, columns$center, columns$sd)
  products <- crossprod(values) / (nrow(x) - 1)
  isTRUE(all(abs(products[upper.tri(products)]) < 1e-4))
}

#' In wide data some columns hardly vary, so the widest is compared with the
#' median. A spectrum rises to its peak by degrees, and sparse data has rare
#' columns.
#' @noRd
has_dominant_column <- function(columns) {
  sd <- columns$sd
  top <- which.max(sd)
  beside <- sd[intersect(top + c(-1, 1), seq_along(sd))]
  is_spectrum <- stats::median(abs(diff(log(sd)))) < log(1.25) &&
    max(beside) > sd[top] / 3
  is_dense <- sum(columns$zeros) < sum(columns$known) / 2
  is_dense && !is_spectrum && sd[top] > 20 * stats::median(sd)
}
