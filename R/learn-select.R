#' Choose the rows to label next
#'
#' Lists the rows whose labels would teach [fermat_classifier()] or
#' [fermat_regression()] the most, the best first.
#'
#' Each pick most shortens the distances from all rows to their nearest label.
#' With classes in `y`, rows of unclear class count for more; whole numbers are
#' classes if some repeat and at most 50 differ. The first picks are typical and
#' later ones hard, so held-out accuracy on them can be far from that on the
#' other rows.
#'
#' @inheritParams fermat
#' @param x Data or a fit.
#' @param n_labels How many rows to pick.
#' @param y `NULL`, or the labels so far, as in [fermat_classifier()].
#' @param prep `"auto"`, `"none"`, or steps from [fermat_prep()].
#' @param batch The sample that each row is from; see [fermat_batches].
#' @param k,metric,search,disconnected,neighbors,reduction,dims,data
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
fermat_select <- with_settings(function(x, n_labels, y = NULL, ...,
                                        prep = "auto", search = "auto",
                                        settings, threads = NULL,
                                        progress = NULL) {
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
    rows <- c(rows, furthest_rows(
      fit, c(response$rows, rows), n_labels - length(rows), run
    ))
  }
  label_rows(draft$schema$cells$rows[rows] %||% rows, draft$labels[rows])
})

# The response in `y`, or `NULL` if it has no label.
labels_so_far <- function(y) {
  if (is.null(y) || is.atomic(y) && length(known_rows(plain_labels(y))) == 0) {
    return(NULL)
  }
  values <- plain_labels(y)
  known <- values[!is.na(values)]
  is_measured <- is.numeric(values) && !(
    rlang::is_integerish(known) && anyDuplicated(known) > 0 &&
      length(unique(known)) <= 50
  )
  (if (is_measured) numeric_response else class_response)(y, length(y))
}

# The first row of each distinct point that none of `rows` is at.
unlabeled_points <- function(fit, rows) {
  first <- distinct_rows(fit)
  first[!fit$point_of_row[first] %in% fit$point_of_row[rows]]
}
