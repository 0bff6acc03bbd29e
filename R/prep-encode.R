# The transforms that turn levels into coordinates, and that keep the rows
# sparse or make them dense. New rows take the form of the sample's.

# It learns the `shares` of each column's levels, which stand for a missing one.
encode_transform <- list(
  is_on = function(prep) TRUE,
  learn = function(data, prep, job) {
    sources <- column_sources(prep$learned, job$schema)
    at <- which(are_levels(prep, job))
    shares <- lapply(at, function(j) {
      levels <- job$schema$table[[sources[j]]]$levels
      sizes <- tabulate(data$read()[, j], length(levels))
      stats::setNames(sizes / sum(sizes), levels)[commonest(sizes)]
    })
    if (length(at) > 0) list(shares = shares[match(seq_along(sources), at)])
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

# The numbers of the levels that get columns, from the `sizes` of all.
commonest <- function(sizes) sort(utils::head(order(-sizes), prep_rule$levels))

storage_transform <- list(
  is_on = function(prep) TRUE,
  learn = function(data, prep, job) {
    x <- data$read(1L)
    stays <- is_sparse(x) && ncol(x) > prep_rule$dense_columns
    needs_center <- stays && !isFALSE(prep$scale) && is.null(prep$pcs) &&
      is_angular(job$settings)
    if (needs_center) {
      check_dense_size(8 * data$n * ncol(x), "The centred matrix")
    }
    list(is_sparse = stays && !needs_center)
  },
  apply = function(data, prep, job) {
    x <- data$read()
    if (prep$learned$is_sparse) sparse_input(x) else as.matrix(x)
  }
)
