#' Choose the rows to label next
#'
#' Lists the rows whose labels would teach [fermat_classifier()] or
#' [fermat_regression()] the most, most useful first. Call it without `y` for
#' the first labels, and then with the labels so far.
#'
#' Each pick most shortens the Fermat distances from all rows to their nearest
#' label. Picks therefore sit in the middle of dense groups, and a small group
#' gets one early if it lies apart. With classes in `y`, rows whose class is
#' unclear count for more. Whole numbers are classes if some repeat and at most
#' 50 differ. No random numbers are used.
#'
#' Picks are no random sample. The first are typical of their class, and later
#' ones are hard cases, so the held-out accuracy on them can be well above or
#' below the accuracy on the other rows.
#'
#' @inheritParams fermat
#' @param x The data, as for [fermat()], or a fit.
#' @param n_labels A whole number, at most that of the distinct points that have
#'   no label.
#' @param y `NULL`, or the labels so far, as in [fermat_classifier()].
#' @return An integer vector of `n_labels` rows, named if the rows are. No row
#'   is labelled, or equal to a labelled row or to another pick.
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
  y <- labels_by_name(y, if (inherits(x, "formula")) data else x)
  response <- labels_so_far(y)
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
  label_rows(rows, draft$labels[rows])
})

#' The response in `y`, or `NULL` if it has no label
#' @noRd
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

#' The first row of each distinct point that none of `rows` is at
#' @noRd
unlabeled_points <- function(fit, rows) {
  first <- distinct_rows(fit)
  first[!fit$point_of_row[first] %in% fit$point_of_row[rows]]
}
