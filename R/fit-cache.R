# What one call has checked or prepared, kept with the object for the next, so
# that a small query costs what it visits. r_cache.cpp hides the cache.

# `value`, which is evaluated only if it was not kept under the same key.
kept <- function(object, name, key, value) {
  store <- store_for(object, name, key)
  if (is.null(store$value)) store$value <- value
  store$value
}

# Up to this many new points or sources make a query small. A larger one repays
# its own preparation, and leaves no memory behind.
few_points <- 16L

#' A store for what is prepared from a fit's graph
#'
#' @param name String.
#' @param n_points Integer: how many points the query has.
#' @param ... Whatever else goes into the store's contents.
#' @noRd
graph_store <- function(fit, name, n_points, ...) {
  key <- list(fit$space, fit$graph, fit$alpha, ...)
  store_for(if (n_points <= few_points) fit, name, key)
}
