#' Read and prepare the data once
#'
#' Gives the rows as a learner would measure them. Every function takes the
#' result in place of the data, so several calls can share one preparation.
#'
#' @inheritParams fermat
#' @param x Data, as for [fermat()]. For the methods, a result.
#' @param prep `"auto"`, `"none"`, or a [fermat_prep()].
#' @param object,newdata A result, and new rows or `NULL` for its own.
#' @return A list of class `fermat_prepared`, with the `prep` that was used.
#'   `as.matrix()` gives the prepared rows, and `predict()` prepares new ones.
#' @examples
#' ready <- fermat_prepare(airquality)
#' ready
#' head(as.matrix(ready))
#' fermat_cluster(ready)
#' @export
fermat_prepare <- with_settings(function(x, prep = "auto", ..., settings,
                                         threads = NULL, progress = NULL) {
  check_dots(...)
  check_supplied(x, "x")
  run <- run_options(threads, progress)
  if (inherits(x, "fermat_prepared")) {
    return(open_prepared(x, "x", settings))
  }
  sample <- prepare(x, complete_settings(settings), run, settings$data)
  sample$format <- prepared_format
  fields <- setdiff(names(sample), "data")
  sample$checksum <- field_checksums(sample, run, fields)
  structure(sample, class = "fermat_prepared")
}, except = c("alpha", "k", "search", "disconnected", "neighbors"))

prepared_format <- 1L

# The settings that a prepared sample has used up.
prepared_settings <- c("metric", "prep", "reduction", "assay", "dims", "batch")

# The one way from the user's data to every later stage. It gives a prepared
# sample: the `settings`, `schema`, `prep`, `space`, `point_of_row`, `labels`,
# `n` and `metric` as a fit has them, and the `data` as it was read, unless that
# is a `dist`. `check_rows()` gets the number of rows before any work.
prepare <- function(x, settings, run, data = NULL, check_rows = identity) {
  input <- read_sample(x, settings, data)
  check_rows(input$n)
  settings["batch"] <- list(batch_column(settings))
  prepare_input(input, settings, run)
}

# The same from a result of `read_sample()`.
prepare_input <- function(input, settings, run) {
  job <- list(settings = settings, schema = input$schema, run = run, arg = "x")
  prep <- fermat_prep()
  metric <- "precomputed"
  if (inherits(input$x, "dist")) {
    check_dist_settings(settings)
    points <- table_points(input$x)
  } else {
    metric <- settings$metric
    data <- sample_reader(input$x, run)
    data$covariates$batch <- input$batch
    prep <- choose_prep(data, asked_prep(settings), job)
    done <- run_transforms(data, prep, job, is_sample = TRUE)
    if (reads_tables(settings) || has_transforms(done$prep)) prep <- done$prep
    limits <- c(prep_rule$typical_rows, prep_rule$table_columns)
    if (robust_transform$is_on(prep) && all(dim(input$x) <= limits)) {
      x <- without_codes(as_input(input$x, "x"), prep$learned$na_codes %||% NA)
      x <- as.matrix(x[, prep$learned$kept %||% TRUE, drop = FALSE])
      prep$learned$keys <- row_keys(x, run)
    }
    prep$learned$reduction <- input$schema$cells$reduction
    prep$learned$assay <- assay_label(input$schema$cells$assay)
    points <- prepared_points(done$data, job)
    rm(done)
    base_metrics[[metric]]$check_pairs(named_points(points, input$labels, "x"))
  }
  c(merge_points(points, metric, list(search = "exact"), run), list(
    settings = settings[prepared_settings], prep = prep, labels = input$labels,
    schema = without_unused_levels(input$schema, prep$learned$kept),
    n = input$n, metric = metric, data = if (metric != "precomputed") input$x
  ))
}

check_dist_settings <- function(settings) {
  if (settings$metric != "euclidean") {
    abort_fermat("argument", "{.arg metric} cannot be used when {.arg x} is a
      {.cls dist}.")
  }
  if (is.list(settings$prep) && has_transforms(settings$prep)) {
    abort_fermat("argument", c(
      "{.arg prep} cannot be used when {.arg x} is a {.cls dist}, which has no
       columns to prepare.",
      i = "Pass the coordinates, or prepare them before taking the distances."
    ))
  }
}

# Any settings that were `given` with it must agree.
open_prepared <- function(x, arg, given = NULL) {
  x <- open_saved(x, arg, prepared_format, function(saved, opened) {
    checksum_fault(unclass(saved), c("space", "prep", "point_of_row")) %||%
      first_failure(data = NROW(saved$data) %in% c(0, saved$n))
  })
  check_no_conflict(x, given, c(prepared_settings, "data"))
  x
}

#' @rdname fermat_prepare
#' @export
as.matrix.fermat_prepared <- function(x, ...) {
  check_dots(...)
  x <- open_prepared(x, "x")
  points <- rescale_points(x$space, -x$space$log2_scale)
  as_prepared_rows(select_points(points, x$point_of_row), x, x$labels)
}

#' @rdname fermat_prepare
#' @export
predict.fermat_prepared <- function(object, newdata = NULL, ..., batch = NULL,
                                    threads = NULL, progress = NULL) {
  check_dots(...)
  newdata <- with_batch(newdata, batch)
  object <- open_prepared(object, "object")
  run <- run_options(threads, progress)
  if (is.null(newdata) || object$metric == "precomputed") {
    return(as.matrix(object))
  }
  data <- read_like_sample(newdata, object, "newdata", run)
  points <- replay_prep(object, data, run, "newdata")
  as_prepared_rows(points, object, data$covariates$label)
}

as_prepared_rows <- function(points, sample, labels) {
  if (points$kind == "table") {
    abort_fermat("argument", "A {.cls dist} has no columns to prepare.")
  }
  check_dense_size(8 * points$n_points * points$n_columns, "The prepared rows")
  sample$space <- points
  x <- column_values(sample, seq_len(points$n_columns))
  `dimnames<-`(x, list(labels, prepared_columns(sample)))
}

#' @export
print.fermat_prepared <- function(x, ...) {
  sample <- open_prepared(x, "x")
  writeLines(c(
    paste0(
      "Prepared data of ", count_of(sample$n, "row"), ": ",
      count_of(sample$space$n_columns, "column"), " from ",
      format_count(sample$schema$n_columns)
    ),
    prep_lines(sample$prep, "  preparation: ", "    ")
  ))
  invisible(x)
}
