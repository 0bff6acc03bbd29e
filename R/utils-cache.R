# What one call has checked or prepared, kept with the object for the next, so
# that a small query costs what it visits. r_cache.cpp hides the cache.

# The environment that a result keeps for the purpose `name`, for as long as
# `key`, all that its contents are made from, stays the same. Any other `object`
# gets a new one. Comparing a key with itself takes no time, as `identical()`
# stops at equal addresses, and while the key is held an edit has to copy it.
store_for <- function(object, name, key) {
  cache <- cpp_cache(object)
  store <- cache[[name]]
  if (is.null(store) || !identical(store$key, key)) {
    store <- new.env(parent = emptyenv())
    store$key <- key
    if (!is.null(cache)) cache[[name]] <- store
  }
  store
}

# `value`, which is evaluated only if it was not kept under the same key.
kept <- function(object, name, key, value) {
  store <- store_for(object, name, key)
  if (is.null(store$value)) store$value <- value
  store$value
}

# Up to this many new points or sources make a query small. A larger one repays
# its own preparation, and leaves no memory behind.
few_points <- 16L

# A store for what a query of `n_points` prepares from a fit's graph and `...`.
graph_store <- function(fit, name, n_points, ...) {
  key <- list(fit$space, fit$graph, fit$alpha, ...)
  store_for(if (n_points <= few_points) fit, name, key)
}
