# What serves a matrix and a `dgCMatrix` alike.

is_sparse <- function(x) isS4(x)

stored_values <- function(x) if (is_sparse(x)) x@x else x

sparse_input <- function(x) {
  # A plain matrix does not load the methods that convert it.
  loadNamespace("Matrix")
  # General first: Matrix takes any square matrix of tiny values for symmetric.
  for (class in c("generalMatrix", "CsparseMatrix", "dMatrix")) {
    x <- methods::as(x, class)
  }
  if (cpp_survey(x@x)$has_zero) Matrix::drop0(x) else x
}

# A `dgCMatrix` from its slots.
new_sparse <- function(i, p, x, dim, dimnames = list(NULL, NULL)) {
  methods::new(
    methods::getClass("dgCMatrix", where = asNamespace("Matrix")),
    i = i, p = p, x = x, Dim = as.integer(dim), Dimnames = dimnames
  )
}

stored_counts <- function(x) {
  as.double(if (is_sparse(x)) diff(x@p) else rep(nrow(x), ncol(x)))
}

label_rows <- function(values, labels) {
  if (is.matrix(values)) rownames(values) <- labels else names(values) <- labels
  values
}

# Calls `f` on blocks of 1 to `n`, to bound the size of its temporaries.
by_row_blocks <- function(n, f, combine = rbind, size = 10000) {
  do.call(combine, lapply(seq(1, max(n, 1), by = size), function(first) {
    collect_garbage(n, full = FALSE)
    f(first - 1 + seq_len(min(size, n - first + 1)))
  }))
}

row_max <- function(x) x[cbind(seq_len(nrow(x)), max.col(x, "first"))]
