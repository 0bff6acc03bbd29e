#' What tells each cluster from the rest
#'
#' Ranks the columns by how well each parts a cluster from all other rows, and
#' from each of its siblings: the one to three clusters most like it in those
#' columns. It gives both sides' means in the columns' own units.
#'
#' The `effect` is Cliff's delta: the chance that a row of the cluster is above
#' another row, less the chance that it is below. At 1 or -1 the column alone
#' parts them. A factor is described by the share of its most telling level.
#' Missing values are left out of means. Where a cluster's share of them differs
#' from the others' by 0.25, the column gets a second row, of level
#' `"(missing)"`. There are no p-values: even clusters of noise differ in the
#' columns that they came from.
#'
#' With `batch`, a cluster is compared with the other rows of each batch, so
#' what a batch does to all its rows marks no cluster. `effect` is then a
#' weighted mean over the batches, and `mean_rest` is for other rows in the
#' cluster's own mix of batches. A cluster that shares no batch is compared with
#' all rows.
#'
#' Counts are scaled to the median total. `fold` is the ratio of the means, each
#' raised by 1 / rows. Raised genes come first, in the order of
#' `effect * (fold - 1) / (fold + 1)`, so that specific markers lead.
#'
#' @param object,x A result of [fermat_cluster()], and its summary.
#' @param data `NULL`, or other columns of the same rows: a table, a matrix or
#'   an object of cells. Give it for a clustering of a `dist`, or of a fit that
#'   holds only components.
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param between `NULL`, or two or more clusters to compare with one another,
#'   leaving out all other rows.
#' @param n_columns How many columns to show for each cluster.
#' @return A list of class `summary.fermat_cluster`:
#'   * `clusters`: each cluster's `size`, `share` and `stability`.
#'   * `columns`, which `tidy()` gives: each `cluster` and `column` with its
#'     `rank`, `level`, `mean`, `mean_rest` and `effect`, and for counts the
#'     `fold` and the shares of cells, `detected` and `detected_rest`.
#'   * `siblings`: the ten leading columns for each `cluster` and `sibling`,
#'     which is then the rest. `NULL` for fewer than three clusters.
#'   * `batches`, `moved`: the rows by cluster and batch, and how far each batch
#'     was moved, in radii of the data. Distrust a cluster from one batch.
#' @examples
#' groups <- fermat_cluster(iris[1:4], 3)
#' summary(groups)
#' summary(groups, between = c(2, 3))
#' plot(summary(groups))
#' tidy(summary(groups, iris["Species"]))
#' @export
summary.fermat_cluster <- function(object, data = NULL, ..., between = NULL) {
  check_dots(...)
  result <- open_clustering(object, "object")
  cluster <- placed_clusters(result)
  each <- seq_len(max(cluster))
  chosen <- if (is.null(between)) each else check_between(between, each)
  aligned <- batch_summary(result$fit)
  table <- c(described_table(result, data), list(batch = aligned$batch))
  effects <- column_effects(table, cluster, chosen)
  rows <- rank_effects(effects, table, chosen)
  siblings <- sibling_effects(effects, table, cluster, chosen)
  size <- tabulate(result$cluster)[chosen]
  clusters <- data.frame(cluster = factor(chosen), size = size)
  clusters$stability <- unname(result$stability)[chosen]
  clusters$share <- size / length(cluster)
  batches <- if (!is.null(aligned)) {
    table(cluster = factor(cluster, chosen), batch = aligned$batch)
  }
  fields <- c(
    "rank", "column", "level", "mean", "mean_rest",
    if (!is.null(table$depth)) c("detected", "detected_rest"), "effect",
    if (!is.null(table$depth)) "fold"
  )
  public <- function(rows, ids) {
    rows[ids] <- lapply(rows[ids], factor, chosen)
    data.frame(rows[!is.na(rows$rank), c(ids, fields)], row.names = NULL)
  }
  structure(list(
    clusters = clusters, columns = public(rows, "cluster"),
    siblings = if (!is.null(siblings)) {
      public(siblings, c("cluster", "sibling"))
    },
    batches = batches, moved = aligned$moved,
    # With what `print()` and `plot()` need besides.
    effects = rbind(cbind(rows, sibling = rep(NA, nrow(rows))), siblings)
  ), class = "summary.fermat_cluster")
}

#' @param each Integer: all clusters.
#' @return Some of them, in order.
#' @noRd
check_between <- function(between, each) {
  if (!is.numeric(between) && !is.character(between) && !is.factor(between)) {
    abort_argument(between, "numbers of clusters", "between", environment())
  }
  unknown <- between[!between %in% each]
  if (length(unknown) > 0) {
    abort_fermat("argument", "{.arg between} must hold clusters from 1 to
      {length(each)}, not {list_values(unknown)}.")
  }
  chosen <- which(each %in% between)
  if (length(chosen) < 2) {
    abort_fermat("argument", "{.arg between} must hold at least two different
      clusters, not {length(chosen)}.")
  }
  chosen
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
  x <- open_summary(x)
  rows <- leading_effects(x, check_whole(n_columns))
  clusters <- x$clusters
  header <- effect_lines(rows, nrow(clusters) > 1)
  lines <- split(header[-1], factor(rows$cluster, clusters$cluster))
  stability <- clusters$stability %||% NA
  titles <- paste0(
    "Cluster ", clusters$cluster, ": ",
    vapply(clusters$size, count_of, "", "row"),
    " (", as_percent(clusters$share), ")",
    ifelse(is.na(stability), "", sprintf(", stability %.2f", stability))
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
    if (nrow(rows) == 0) "No columns describe them. Pass some as `data`.",
    if (nrow(rows) > 0) header[1], unlist(Map(c, titles, lines))
  ))
  invisible(x)
}

# A summary in today's layout. One of 0.3.0 has its `types` apart.
open_summary <- function(x) {
  if (is.null(x$types)) {
    return(x)
  }
  rows <- x$columns
  x$clusters$share <- proportions(x$clusters$size)
  share <- x$clusters$share[rows$cluster]
  rest <- replace(rows$mean_rest, share == 1, 0)
  if (!is.null(rows$detected)) rows$fold <- rows$mean / rows$mean_rest
  rows$cluster <- as.integer(rows$cluster)
  x$effects <- data.frame(
    rows,
    at = x$at, type = x$types[x$at], sibling = NA * x$at, n_levels = 0 * x$at,
    code = ifelse(is.na(rows$level), 0, match(rows$level, rows$level)),
    overall = share * rows$mean + (1 - share) * rest
  )
  x
}

# Named shares on one line, the largest first.
format_shares <- function(shares) {
  shares <- sort(shares, decreasing = TRUE)
  format_head(paste(short_labels(names(shares)), as_percent(shares)), most = 4)
}

#' The rows of a summary's `effects` to show
#'
#' @param n_columns Integer: how many for a cluster against the rest. Its
#'   siblings share half as many, and missing values that mark it always show.
#' @noRd
leading_effects <- function(x, n_columns) {
  rows <- x$effects
  is_rest <- is.na(rows$sibling)
  n_siblings <- tabulate(rows$cluster[!is_rest & rows$rank == 1])[rows$cluster]
  most <- ifelse(is_rest, n_columns, ceiling(n_columns / 2 / n_siblings))
  marks <- is_rest & rows$code < 0 & rows$effect >= marking_gap
  rows[which(rows$rank <= most | marks), ]
}

# A line of headings, and one for each of some rows of a summary's `effects`.
effect_lines <- function(rows, has_others) {
  cells <- list(
    cluster = shown_means(rows, "mean"),
    others = shown_means(rows, "mean_rest"),
    effect = sprintf("%+.2f", rows$effect)
  )
  if (!is.null(rows$fold)) {
    cells$fold <- vapply(signif(rows$fold, 2), format, "", scientific = 3)
    cells$`detected in` <- as_percent(rows$detected)
    cells$`of others` <- as_percent(rows$detected_rest)
  }
  if (!has_others) cells <- cells[1]
  aligned <- Map(function(name, text) {
    format(c(name, text), justify = "right")
  }, names(cells), cells)
  versus <- ifelse(is.na(rows$sibling), "", paste0("vs ", rows$sibling, ": "))
  names <- format(c("", paste0(versus, effect_labels(rows))))
  do.call(paste, c(list("", names), unname(aligned), sep = "  "))
}

effect_labels <- function(rows) {
  # Long names, such as a survey's questions, often differ only at their ends.
  cut <- \(text) sub("^(.{16}).{4,}(.{13})$", "\\1...\\2", readable(text))
  level <- ifelse(is.na(rows$level), "", paste(" =", cut(rows$level)))
  paste0(cut(rows$column), level)
}

#' Means as text, each in the manner of its column
#'
#' @param field String: `"mean"`, `"mean_rest"` or `"overall"`.
#' @noRd
shown_means <- function(rows, field) {
  vapply(seq_len(nrow(rows)), function(i) {
    value <- rows[[field]][i]
    if (is.na(value)) {
      return("NA")
    }
    if (rows$code[i] != 0 || rows$type[i] == "logical values") {
      return(as_percent(value))
    }
    # Years and the like differ only in their last digits.
    gap <- abs(rows$mean[i] - rows$mean_rest[i])
    digits <- min(max(ceiling(log10(abs(value) / gap)) + 1, 3, na.rm = TRUE), 7)
    typed <- as_typed(value, list(type = rows$type[i]))
    if (is.object(typed)) format(typed) else format(value, digits = digits)
  }, "")
}
