# `y` with only `count` random labels of each class, or `count[i]` of the i-th.
keep_labels <- function(y, count) {
  kept <- Map(
    function(rows, size) rows[sample.int(length(rows), size)],
    split(seq_along(y), y), count
  )
  replace(y, -unlist(kept), NA)
}

gaussian_classes <- function(sizes, columns = 5, gap = 4) {
  y <- rep(seq_along(sizes), sizes)
  list(
    x = gaussian_points(length(y), columns) + gap * diag(columns)[y, ],
    y = factor(letters[y])
  )
}

# The link weights between distinct points, as a dense matrix.
link_oracle <- function(x, alpha, count) {
  d <- rooted_oracle(x, alpha)
  reach <- apply(d, 1, function(row) sort(row)[count + 1])
  listed <- d <= reach
  forth <- exp(-4 * (d / reach)^2) * listed
  diag(forth) <- 0
  shared <- tcrossprod(listed) / count
  (sqrt(forth * t(forth)) + (forth + t(forth)) / 20) * shared
}

# Replaces one of the package's functions until the end of a test.
local_function <- function(name, value, frame = parent.frame()) {
  namespace <- asNamespace("fermat")
  set <- function(value) {
    rlang::env_binding_unlock(namespace, name)
    assign(name, value, namespace)
    rlang::env_binding_lock(namespace, name)
  }
  original <- namespace[[name]]
  set(value)
  withr::defer(set(original), frame)
}
