#' Choose the rows to label next
#'
#' Lists the rows whose labels would teach [fermat_classifier()] or
#' [fermat_regression()] the most, the best first.
#'
#' Each pick most shortens the distances from all rows to their nearest label.
#' Rows of unclear class count for more; whole numbers are classes if some
#' repeat and at most 50 differ. The first picks are typical and later ones
#' hard, so held-out accuracy on them can mislead.
#'
#' @inheritParams fermat
#' @param x Data or a fit.
#' @param n_labels How many rows to pick.
#' @param y `NULL`, or the labels so far.
#' @param k,metric,prep,search,disconnected,neighbors,reduction,dims,batch,data
#'   See [fermat()].
#' @return Row numbers, of distinct points that have no label.
#' @examples
#' x <- iris[, 1:4]
#' y <- factor(rep(NA, 150), levels(iris$Species))
#' for (round in 1:3) {
#'   rows <- fermat_select(x, 3, y)
#'   y[rows] <- iris$Species[rows]
#' }
#' table(fitted(fermat_classifier(x, y)), iris$Species)
#' @export
fermat_select <- with_settings(function(
    x, n_labels, y = NULL, ..., prep = "auto", search = "auto", settings,
    threads = NULL, progress = NULL) {
  check_dots(...)
  n_labels <- check_whole(n_labels)
  run <- run_options(threads, progress)
  check_supplied(x, "x")
  y <- labels_of_rows(y, x, settings)
  response <- labels_so_far(y)
  if (!inherits(x, "fermat")) settings <- learner_search(settings, NULL)
  draft <- as_draft(x, settings, run, function(n) {
    if (!is.null(y)) check_label_count(y, n)
  })
  open <- unlabeled_points(draft, response$rows)
  if (n_labels > length(open)) {
    abort_fermat("argument", "{.arg n_labels} is {n_labels}, but {.arg x} has
      only {length(open)} distinct row{?s} with no label.")
  }
  rows <- open
  if (length(open) > 1) {
    fit <- connected_fit(draft, run)
    rows <- covering_rows(fit, min(n_labels, 1000), response, run)
  }
  # Any further picks come in rounds. Each takes the furthest point from each
  # row that is labelled or picked, the furthest first.
  while (length(rows) < n_labels) {
    taken <- c(response$rows, rows)
    open <- unlabeled_points(fit, taken)
    nearest <- nearest_rows(fit, 1L, run, taken)
    open <- open[order(nearest$distance[open, 1], decreasing = TRUE)]
    furthest <- open[!duplicated(nearest$index[open, 1])]
    rows <- utils::head(c(rows, furthest), n_labels)
  }
  label_rows(draft$schema$cells$rows[rows] %||% rows, draft$labels[rows])
})

# The response in `y`, or `NULL` if it has no label.
labels_so_far <- function(y) {
  values <- if (!is.null(y)) plain_labels(y)
  known <- values[!is.na(values)]
  # `NaN` is no missing label, and is left for the response to refuse.
  if (length(known) == 0 && !(is.numeric(values) && any(is.nan(values)))) {
    return(NULL)
  }
  are_codes <- rlang::is_integerish(known) && anyDuplicated(known) > 0 &&
    length(unique(known)) <= 50
  is_measured <- is.numeric(values) && !are_codes
  (if (is_measured) numeric_response else class_response)(y, length(y))
}

# The first row of each distinct point that none of `rows` is at.
unlabeled_points <- function(fit, rows) {
  first <- distinct_rows(fit)
  first[!fit$point_of_row[first] %in% fit$point_of_row[rows]]
}

selecting_points <- 3000

# Up to `count` rows that, one after another, most shorten the way to the
# nearest label: greedy facility location. `response` may be `NULL`.
covering_rows <- function(fit, count, response, run) {
  # 1. Measure between the unlabelled nodes, and from each to its nearest label.
  delayedAssign("nn_graph", neighbor_graph(
    with_alpha(fit, 1, run), usual_degree(fit, response), run
  ))
  size <- max(2, min(selecting_points, floor(sqrt(max_bytes() / 8))))
  nodes <- label_nodes(fit, response, nn_graph, size, run)
  labeled <- nodes$response$rows
  open <- unlabeled_points(nodes$fit, labeled)
  distances <- cross_rows(nodes$fit, open, open, run)
  current <- rep(max(distances), length(open))
  if (!is.null(response)) {
    current <- nearest_rows(nodes$fit, 1L, run, labeled)$distance[open, 1]
  }
  # 2. A node counts by its rows, and more if two classes tie for it or none
  # reaches it. A clear node counts a little: its true class may have no label.
  weights <- tabulate(nodes$of_row)
  if (is_classes(response)) {
    sites <- label_sites(nodes$fit, nodes$response)
    model <- spread_classes(nodes$fit, node_links(nodes, nn_graph), sites, run)
    scores <- sharpen(model$scores, 2)
    best <- cbind(seq_len(nrow(scores)), max.col(scores, "first"))
    margin <- scores[best] - row_max(replace(scores, best, 0))
    weights <- weights * (0.1 + pmax(1 - margin, reach_novelty(model$reach)))
  }
  open <- nodes$fit$point_of_row[open]
  weights <- weights[open] / sum(weights[open])
  # 3. Pick. A node's gain only falls as others are picked, so an old gain is a
  # bound, and few nodes are measured again for each pick.
  gain <- function(node) sum(weights * pmax(current - distances[, node], 0))
  bounds <- vapply(seq_along(open), gain, numeric(1))
  picks <- integer()
  while (length(picks) < min(count, length(open))) {
    best <- which.max(bounds)
    bounds[best] <- gain(best)
    if (bounds[best] == max(bounds)) {
      picks <- c(picks, best)
      current <- pmin(current, distances[, best])
      bounds[best] <- -Inf
    }
  }
  first_rows(fit)[nodes$center[open[picks]]]
}
