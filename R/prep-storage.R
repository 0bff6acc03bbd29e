# The step that keeps the rows sparse or makes them dense. New rows take the
# form of the sample's.

# A kd-tree serves up to this many columns, and needs them dense.
most_dense_columns <- 16

storage_step <- list(
  is_on = function(prep) TRUE,
  learn = function(data, prep, job) {
    list(is_sparse = stays_sparse(data, prep, job$settings$metric))
  },
  apply = function(data, prep, job) {
    x <- data$read()
    if (prep$learned$is_sparse) sparse_input(x) else as.matrix(x)
  }
)

stays_sparse <- function(data, prep, metric) {
  x <- first_row(data)
  if (!is_sparse(x) || ncol(x) <= most_dense_columns) {
    return(FALSE)
  }
  needs_centre <- prep$scale && is.null(prep$pcs) &&
    !is.null(base_metrics[[metric]]$encode)
  if (needs_centre) {
    check_size(
      8 * data$n * ncol(x), "The centred matrix",
      "Set {.arg pcs} in {.arg prep}."
    )
  }
  !needs_centre
}
