#' The graph of a fit
#'
#' Undirected edges whose shortest paths are the fit's distances. Which edges
#' appear may change between versions. Equal rows hang on the first by edges of
#' length 0.
#'
#' @param fit A fit from [fermat()].
#' @return A data frame of the rows `from` and `to`, the base `length`, and the
#'   `weight`: `length^alpha`, or the length if `alpha = Inf`.
#' @examples
#' edges <- fermat_edges(fermat(iris[, 1:4]))
#' @examplesIf requireNamespace("igraph", quietly = TRUE)
#' # `vertices` keeps igraph's vertices in the order of the rows.
#' graph <- igraph::graph_from_data_frame(edges, FALSE, vertices = 1:150)
#' igraph::distances(graph, 1, 150)
#' @export
fermat_edges <- function(fit) {
  run <- run_options()
  fit <- open_fit(fit)
  graph <- fit$graph
  if (is.null(graph)) {
    n <- fit$n_points
    check_size(
      24 * choose(n, 2), "At `alpha = 1` every pair is an edge, and the list",
      "Restrict the graph with {.arg k}, or use a larger {.arg alpha}."
    )
    graph <- graph_for_nearest(fit, max(1L, n - 1L), run)
  }
  first <- first_rows(fit)
  repeats <- setdiff(seq_len(fit$n), first)
  one <- c(first[graph$from], first[fit$point_of_row[repeats]])
  other <- c(first[graph$to], repeats)
  length <- c(unscale(graph$length, -fit$space$log2_scale), 0 * repeats)
  weight <- if (fit$alpha == Inf) length else length^fit$alpha
  if (any(length > 0 & (weight == Inf | weight < .Machine$double.xmin))) {
    abort_fermat("range", c(
      "Some weights would overflow or underflow the range of a double.",
      i = "Rescale the data, or use a smaller {.arg alpha}."
    ))
  }
  from <- pmin(one, other)
  to <- pmax(one, other)
  data.frame(from, to, length, weight)[order(from, to), ] |> `row.names<-`(NULL)
}
