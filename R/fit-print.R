#' @export
print.fermat <- function(x, ...) {
  writeLines(c("Fermat fit", fit_lines(open_fit(x))))
  invisible(x)
}

#' @export
summary.fermat <- function(object, ...) {
  object <- open_fit(object)
  lengths <- unscale(object$graph$length, -object$space$log2_scale)
  shown <- c(
    "alpha", "k", "metric", "disconnected", "n", "n_points", "n_components",
    names(search_fields(object$space))
  )
  structure(
    c(unclass(object)[shown], list(
      n_edges = edge_count(object),
      mean_degree = 2 * edge_count(object) / object$n_points,
      lengths = if (length(lengths) > 0) stats::quantile(lengths),
      lines = fit_lines(object)
    )),
    class = "summary.fermat"
  )
}

#' @export
print.summary.fermat <- function(x, ...) {
  writeLines(c(
    "Fermat fit", x$lines,
    paste("  Mean degree:", format(x$mean_degree, digits = 3))
  ))
  if (!is.null(x$lengths)) {
    writeLines("\nEdge lengths:")
    print(x$lengths, digits = 3)
  }
  invisible(x)
}

edge_count <- function(fit) {
  if (is_direct(fit)) choose(fit$n_points, 2) else length(fit$graph$from)
}

# The lines that describe a fit.
fit_lines <- function(fit) {
  data <- c(
    count_of(fit$n, "row"),
    if (fit$n_points < fit$n) paste(format_count(fit$n_points), "distinct"),
    if (fit$schema$n_columns > 0) count_of(fit$schema$n_columns, "column"),
    paste(fit$metric, "metric")
  )
  restriction <- "exact"
  if (!is.null(fit$k)) restriction <- paste("restricted to k =", fit$k)
  n_links <- fit$graph$n_links %||% 0
  graph <- c(
    count_of(edge_count(fit), "edge"),
    if (n_links > 0) paste(format_count(n_links), "added to join it"),
    if (fit$n_components > 1) count_of(fit$n_components, "component")
  )
  c(
    paste0("  Data: ", toString(data)),
    if (has_transforms(fit$prep)) prep_lines(fit$prep, "  Preparation: ", "    "),
    paste0("  Distance: alpha = ", format(fit$alpha), ", ", restriction),
    if (fit$search == "approximate") {
      paste(
        "  Search: approximate, with a measured recall of", round(fit$recall, 3)
      )
    },
    paste0("  Graph: ", toString(graph))
  )
}
