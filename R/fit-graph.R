# The graph of a fit. Its last `n_links` edges were added to join components.
new_graph <- function(edges, n_components = 1L, n_links = 0L) {
  edges <- edges[c("from", "to", "length")]
  c(edges, list(n_components = n_components, n_links = n_links))
}

# Gives a draft its graph. One that is `for_all_pairs` serves one `dist` and no
# more, so a dense graph may be left `NULL`, for Floyd-Warshall to do without.
add_graph <- function(draft, run, for_all_pairs = FALSE) {
  graph <- if (!is.null(draft$k)) {
    restricted_graph(draft, run)
  } else if (!is_direct(draft)) {
    before_scan <- function() note_if_long_scan(draft$space, for_all_pairs, run)
    edges <- call_core(
      cpp_exact_graph(draft$space, draft$alpha, for_all_pairs, before_scan, run)
    )
    if (!is.null(edges)) new_graph(edges)
  }
  with_parts(draft, graph = graph)
}

# The component of each point of a fit.
point_components <- function(fit) {
  if (is.null(fit$graph)) {
    return(rep(1L, fit$n_points))
  }
  call_core(cpp_components(fit$n_points, fit$graph))
}

# The steps to each point's `k` nearest, among the draft's `candidates` if it
# has the user's lists. Its setting `disconnected` deals with any pieces.
restricted_graph <- function(draft, run) {
  collect_garbage(draft$n_points)
  edges <- call_core(cpp_neighbor_graph(
    draft$space, draft$k, draft$candidates, with_forecast(run, draft$space)
  ))
  component <- call_core(cpp_components(draft$n_points, edges))
  n_components <- max(component)
  if (n_components == 1 || draft$disconnected == "inf") {
    return(new_graph(edges, n_components))
  }
  sizes <- sort(tabulate(component[draft$point_of_row]), decreasing = TRUE)
  shown <- if (n_components > 10) c(sizes[1:10], "fewer") else sizes
  pieces <- paste(
    "With {.code k = {draft$k}} the graph is disconnected: it has
     {n_components} components, of",
    toString(shown[-length(shown)]), "and", shown[length(shown)], "rows."
  )
  if (draft$disconnected == "error") {
    abort_fermat("disconnected", c(
      pieces,
      i = "Use a larger {.arg k}, {.code k = NULL} or
           {.code disconnected = \"connect\"}."
    ), sizes = sizes)
  }
  outside <- draft$n_points - max(tabulate(component))
  added <- call_core(cpp_connecting_links(draft$space, edges, outside, run))
  n_added <- length(added$from)
  joined <- if (draft$search == "exact") {
    "Joined them by {n_added} shortest edge{?s}."
  } else {
    "Joined them by {n_added} edge{?s}, the shortest that the search found."
  }
  inform_fermat("connected", c(pieces, i = joined))
  new_graph(Map(c, edges, added), n_links = n_added)
}
