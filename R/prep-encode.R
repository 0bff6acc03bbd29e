# The steps that turn levels into coordinates, and that keep the rows sparse or
# make them dense. New rows take the form of the sample's.

# More would make the rows wide, and say little: each of the rest has under 2%
# of the rows.
most_encoded_levels <- 50

encode_step <- list(
  is_on = function(prep) TRUE,
  learn = function(data, prep, job) {
    sources <- column_sources(prep$learned, job$schema)
    is_level <- is_nominal(job$schema)[sources]
    if (any(is_level)) {
      list(shares = lapply(seq_along(sources), function(j) {
        if (is_level[j]) {
          levels <- job$schema$table[[sources[j]]]$levels
          sizes <- tabulate(data$read()[, j], length(levels))
          kept <- common_codes(data$read()[, j], length(levels))
          stats::setNames(sizes / sum(sizes), levels)[kept]
        }
      }))
    }
  },
  apply = function(data, prep, job) {
    x <- data$read()
    if (is.null(prep$learned$shares)) {
      return(x)
    }
    sources <- prep$learned$kept %||% seq_len(ncol(x))
    do.call(cbind, Map(function(j, shares) {
      if (is.null(shares)) {
        return(x[, j, drop = FALSE])
      }
      codes <- match(names(shares), job$schema$table[[sources[j]]]$levels)
      encode_levels(x[, j], codes) + outer(x[, j] == 0, unname(shares))
    }, seq_len(ncol(x)), prep$learned$shares))
  }
)

encode_levels <- function(values, codes) outer(values, codes, `==`) + 0

# The numbers of the commonest levels.
common_codes <- function(values, n_levels = max(values, 1)) {
  sort(utils::head(order(-tabulate(values, n_levels)), most_encoded_levels))
}

# How many columns the input columns `at` become.
encoded_width <- function(at, schema) {
  n_levels <- lengths(lapply(schema$table[at], `[[`, "levels"))
  n_levels <- pmin(n_levels, most_encoded_levels)
  length(at) + sum(n_levels[is_nominal(schema)[at]] - 1)
}

# A kd-tree serves up to this many columns, and needs them dense.
most_dense_columns <- 16

storage_step <- list(
  is_on = function(prep) TRUE,
  learn = function(data, prep, job) {
    x <- data$read(1L)
    stays <- is_sparse(x) && ncol(x) > most_dense_columns
    needs_center <- stays && !isFALSE(prep$scale) && is.null(prep$pcs) &&
      is_angular(job$settings)
    if (needs_center) {
      check_size(
        8 * data$n * ncol(x), "The centred matrix",
        "Set {.arg pcs} in {.arg prep}."
      )
    }
    list(is_sparse = stays && !needs_center)
  },
  apply = function(data, prep, job) {
    x <- data$read()
    if (prep$learned$is_sparse) sparse_input(x) else as.matrix(x)
  }
)
