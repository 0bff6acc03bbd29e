# The transforms `log`, `scale = TRUE` and `weights`. Before `pcs` the last two
# only learn, and the projection applies them.

log_transform <- list(
  is_on = function(prep) length(prep$log) > 0,
  learn = function(data, prep, job) {
    at <- numeric_columns(prep, "log", job$schema)
    x <- data$read()
    knees <- vapply(at, function(j) {
      sizes <- abs(column_of_matrix(x, j))
      if (any(sizes > 0)) stats::quantile(sizes[sizes > 0], 0.05) else 1
    }, numeric(1))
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

# A log that is linear below its `knee`, so that it takes any number.
tamed <- function(values, knee) sign(values) * log1p(abs(values) / knee)

scale_transform <- list(
  is_on = function(prep) {
    isTRUE(prep$scale) || !is.null(prep$pcs) || length(prep$weights) > 0
  },
  learn = function(data, prep, job) {
    learned <- if (isTRUE(prep$counts)) {
      list(center = prep$learned$log_means, sd = prep$learned$log_sds)
    } else {
      survey_rows(data, job$run)[c("center", "sd")]
    }
    if (!is.null(prep$learned$shares)) learned$is_level <- are_levels(prep, job)
    if (length(prep$weights) > 0) {
      sources <- column_sources(prep$learned, job$schema)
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
      x <- t((t(x) - isTRUE(prep$scale) * prep$learned$center) * weights)
    }
    check_prepared(x, job$arg)
  }
)

# What each centred column is multiplied by.
column_weights <- function(prep) {
  learned <- prep$learned
  weights <- rep(1, length(learned$sd))
  if (isTRUE(prep$scale)) weights <- ifelse(learned$sd > 0, 1 / learned$sd, 0)
  replace(weights, learned$is_level, 1) * (learned[["weights"]] %||% 1)
}

# The user's `weights`, as a number for each input column.
input_weights <- function(weights, schema) {
  if (!is.null(names(weights))) {
    at <- find_columns(names(weights), schema, "weights")
    return(replace(rep(1, schema$n_columns), at, weights[schema$columns[at]]))
  }
  if (length(weights) != schema$n_columns) {
    abort_fermat("argument", "{.arg weights} of {.arg prep} must have names, or
      a number for each of the {schema$n_columns} columns of {.arg x}.")
  }
  weights
}

check_prepared <- function(x, arg) {
  if (!cpp_survey(stored_values(x))$is_finite) {
    abort_fermat("range", "Preparing {.arg {arg}} overflows the range of a
      double.")
  }
  x
}
