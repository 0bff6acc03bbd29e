#' What tells each cluster from the rest
#'
#' Ranks the columns by how well each parts a cluster from all other rows, and
#' gives both sides' means in the columns' own units.
#'
#' The `effect` is Cliff's delta: the chance that a row of the cluster is above
#' another row, less the chance that it is below. At 1 or -1 the column alone
#' parts them. A factor is described by the share of its most telling level.
#' Counts are scaled to the median total, and raised genes come first. Missing
#' values are left out. There are no p-values: even clusters of noise differ in
#' the columns that they came from.
#'
#' @param object,x A result of [fermat_cluster()], and its summary.
#' @param data `NULL`, or other columns of the same rows: a table, a matrix or
#'   an object of cells. Give it for a clustering of a `dist`, or of a fit that
#'   holds only components.
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param n_columns How many columns to show for each cluster.
#' @return A list of class `summary.fermat_cluster`:
#'   * `clusters`: each cluster's `size` and `stability`.
#'   * `columns`, which `tidy()` gives: each `cluster` and `column` with its
#'     `rank`, `level`, `mean`, `mean_rest` and `effect`, and for counts the
#'     shares `detected`.
#'   * `batches`, `moved`: the rows by cluster and batch, and how far each batch
#'     was moved, in radii of the data. Distrust a cluster from one batch.
#' @examples
#' groups <- fermat_cluster(iris[1:4], 3)
#' summary(groups)
#' plot(summary(groups))
#' tidy(summary(groups, iris["Species"]))
#' @export
summary.fermat_cluster <- function(object, data = NULL, ...) {
  check_dots(...)
  result <- open_clustering(object, "object")
  each <- seq_along(result$medoids)
  table <- described_table(result, data)
  columns <- column_effects(table, unname(result$cluster), length(each))
  columns$cluster <- factor(columns$cluster, each)
  clusters <- data.frame(
    cluster = factor(each), size = tabulate(result$cluster, length(each))
  )
  clusters$stability <- unname(result$stability)
  types <- vapply(table$coding, function(x) x$type %||% "numbers", "")
  aligned <- batch_summary(result$fit)
  batches <- if (!is.null(aligned)) {
    table(cluster = factor(result$cluster, each), batch = aligned$batch)
  }
  structure(list(
    clusters = clusters, columns = columns[names(columns) != "at"],
    batches = batches, moved = aligned$moved, at = columns$at, types = types
  ), class = "summary.fermat_cluster")
}

#' @rdname summary.fermat_cluster
#' @export
tidy.summary.fermat_cluster <- function(x, ...) {
  check_dots(...)
  tidy_table(as.list(x$columns))
}

#' @rdname summary.fermat_cluster
#' @export
print.summary.fermat_cluster <- function(x, ..., n_columns = 4) {
  shown <- which(x$columns$rank <= check_whole(n_columns))
  clusters <- x$clusters
  header <- effect_lines(x, shown)
  lines <- split(header[-1], x$columns$cluster[shown])
  titles <- paste0(
    "Cluster ", clusters$cluster, ": ",
    vapply(clusters$size, count_of, "", "row"),
    " (", as_percent(clusters$size / sum(clusters$size)), ")",
    if (!is.null(clusters$stability)) {
      sprintf(", stability %.2f", clusters$stability)
    }
  )
  if (!is.null(x$batches)) {
    shares <- apply(proportions(x$batches, 1), 1, format_shares)
    titles <- paste0(titles, "; from ", shares)
  }
  writeLines(c(
    paste(count_of(nrow(clusters), "cluster"), "of",
          count_of(sum(clusters$size), "row")),
    if (!is.null(x$moved)) {
      paste("Batches moved, as a share of the radius:", format_shares(x$moved))
    },
    if (length(shown) == 0) "No columns describe them. Pass some as `data`.",
    if (length(shown) > 0) header[1], unlist(Map(c, titles, lines))
  ))
  invisible(x)
}

# Named shares on one line, the largest first.
format_shares <- function(shares) {
  shares <- sort(shares, decreasing = TRUE)
  format_head(paste(short_labels(names(shares)), as_percent(shares)), most = 4)
}

#' A line of headings, and one for each of some rows of a summary's `columns`
#' @noRd
effect_lines <- function(x, shown) {
  rows <- x$columns[shown, ]
  level <- ifelse(is.na(rows$level), "", paste(" =", short_labels(rows$level)))
  cells <- list(
    cluster = shown_means(x, shown, "mean"),
    rest = shown_means(x, shown, "mean_rest"),
    effect = sprintf("%+.2f", rows$effect)
  )
  if (!is.null(rows$detected)) {
    cells$`detected in` <- as_percent(rows$detected)
    cells$`of rest` <- as_percent(rows$detected_rest)
  }
  if (nrow(x$clusters) == 1) cells <- cells[1]
  aligned <- Map(function(name, text) {
    format(c(name, text), justify = "right")
  }, names(cells), cells)
  names <- format(c("", paste0(short_labels(rows$column), level)))
  do.call(paste, c(list("", names), unname(aligned), sep = "  "))
}

#' Means as text, each in the manner of its column
#'
#' @param field String: `"mean"` or `"mean_rest"`.
#' @noRd
shown_means <- function(x, shown, field) {
  vapply(shown, function(i) {
    value <- x$columns[[field]][i]
    type <- x$types[x$at[i]]
    if (type %in% c("levels", "logical values")) {
      return(as_percent(value))
    }
    # Years and the like differ only in their last digits.
    gap <- abs(x$columns$mean[i] - x$columns$mean_rest[i])
    digits <- min(max(ceiling(log10(abs(value) / gap)) + 1, 3, na.rm = TRUE), 7)
    typed <- as_typed(value, list(type = type))
    if (is.object(typed)) format(typed) else format(value, digits = digits)
  }, "")
}
