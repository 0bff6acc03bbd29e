#' The graph part of a fit
#'
#' @param edges A list of `from`, `to` and `length`, as C++ gives them.
#' @param n_components Integer.
#' @param n_links Integer: how many of the edges, the last, join components.
#' @noRd
new_graph <- function(edges, n_components = 1L, n_links = 0L) {
  c(
    edges[c("from", "to", "length")],
    list(n_components = n_components, n_links = n_links)
  )
}

#' Give a draft its graph
#'
#' @param draft A draft, which may have the `candidates` of the user's lists.
#' @param for_all_pairs Flag: the draft serves one `dist` and no more, so a
#'   dense graph may be left `NULL` for the dense route.
#' @noRd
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
  pieces <- "With {.code k = {draft$k}} the graph is disconnected: it has
    {n_components} components, of {list_sizes(sizes)} rows."
  if (draft$disconnected == "error") {
    abort_fermat("disconnected", c(
      pieces,
      i = "Use a larger {.arg k}, {.code k = NULL} or
           {.code disconnected = \"connect\"}."
    ), sizes = sizes)
  }
  outside <- draft$n_points - max(tabulate(component))
  links <- call_core(cpp_connecting_links(draft$space, edges, outside, run))
  n_links <- length(links$from)
  joined <- if (draft$search == "exact") {
    "Joined them by {n_links} shortest link{?s}."
  } else {
    "Joined them by {n_links} link{?s}, the shortest that the search found."
  }
  inform_fermat("connected", c(pieces, i = joined))
  new_graph(Map(c, edges, links), n_links = n_links)
}

#' @param sizes Integer, largest first.
#' @noRd
list_sizes <- function(sizes) {
  if (length(sizes) > 10) sizes <- c(sizes[1:10], "fewer")
  last <- length(sizes)
  paste(toString(sizes[-last]), "and", sizes[last])
}
