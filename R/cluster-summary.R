#' What tells each cluster from the rest
#'
#' Ranks the columns by how well each parts a cluster from all other rows, and
#' from its siblings: the one to three clusters most like it. Means are in the
#' columns' own units.
#'
#' The `effect` is Cliff's delta: the chance that a row of the cluster is above
#' another row, less the chance that it is below. At 1 or -1 the column alone
#' parts them. A factor is described by its most telling level. Missing values
#' are left out of means, and get the level `"(missing)"` where their share
#' marks a cluster. There are no p-values, as even clusters of noise differ.
#'
#' With `batch`, a cluster is compared with the other rows of each batch, or
#' with all rows if it shares no batch. `mean_rest` is then for the cluster's
#' own mix of batches.
#'
#' Counts are scaled to the median total, and `fold` is the ratio of the means.
#' Genes that are raised in the cluster and rare elsewhere come first.
#'
#' @param object,x A result of [fermat_cluster()], and its summary.
#' @param data `NULL`, or other columns of the same rows: a table, a matrix or
#'   an object of cells. Give it for a clustering of a `dist` or of components.
#' @param ... For `plot()`, named graphical parameters. Otherwise empty.
#' @param between `NULL`, or clusters to compare only with one another.
#' @param n_columns How many columns to show for each cluster.
#' @return A list of class `summary.fermat_cluster`:
#'   * `clusters`: each cluster's `size`, `share` and `stability`.
#'   * `columns`, which `tidy()` gives: each `cluster` and `column` with its
#'     `rank`, `level`, `mean`, `mean_rest` and `effect`, and for counts the
#'     `fold` and the shares of cells, `detected` and `detected_rest`.
#'   * `siblings`: the ten leading columns for each `cluster` against each
#'     `sibling`, or `NULL` for fewer than three clusters.
#'   * `batches`: the rows by cluster and batch. Distrust a cluster from one
#'     batch.
#'   * `moved`: how far each batch was moved to align it, where 1 is a typical
#'     row's distance from the centre of the data.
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
  table <- if (is.null(data)) {
    own_table(result$fit, result[["data"]])
  } else {
    given_table(data, result$fit)
  }
  table$batch <- aligned$batch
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

check_between <- function(between, each) {
  if (!is.numeric(between) && !is.character(between) && !is.factor(between)) {
    abort_argument(between, "numbers of clusters", "between")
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

# The columns that describe the clusters: a matrix or `dgCMatrix` `x`; its
# columns `at`, with their `names` and `coding`; and for counts each row's
# `depth`, its total over the median total.
new_table <- function(x, at, names, coding = NULL, is_counts = FALSE) {
  depth <- if (is_counts) {
    totals <- Matrix::rowSums(x[, at, drop = FALSE], na.rm = TRUE)
    totals / stats::median(totals[totals > 0])
  }
  coding <- coding %||% vector("list", length(at))
  list(x = x, at = at, names = names, coding = coding, depth = depth)
}

# A clustering's own table: the rows as read, or else the fit's points, turned
# back into the user's columns where that can be done.
own_table <- function(fit, held) {
  learned <- fit$prep$learned
  kept <- learned$kept %||% seq_len(fit$schema$n_columns)
  names <- user_names(fit$schema)[kept]
  coding <- lapply(kept, column_coding, fit = fit)
  if (!is.null(held) && is.null(fit$schema$coding)) {
    codes <- learned$na_codes
    if (!is.null(codes)) held <- without_codes(held, codes)
    return(new_table(held, kept, names, coding, isTRUE(fit$prep$counts)))
  }
  if (is.null(fit$prep$pcs) && fit$space$kind != "sparse") {
    x <- vapply(kept, user_column, numeric(fit$n), fit = fit, data = NULL)
    return(new_table(x, seq_along(kept), names, coding))
  }
  x <- Matrix::t(points_by_column(fit$space))[fit$point_of_row, , drop = FALSE]
  names <- prepared_columns(fit) %||%
    paste("Column", column_sources(learned, fit$schema))
  new_table(unscale(x, -fit$space$log2_scale), seq_len(ncol(x)), names)
}

# The user's `data`, which may be any table of the same rows.
given_table <- function(data, fit) {
  if (inherits(data, "dist")) {
    abort_argument(data, "a table or a matrix", "data")
  }
  coding <- NULL
  if (has_other_types(data)) {
    frame <- mixed_frame(data, "data", fit$settings)
    coding <- learn_coding(frame, "data")
    x <- code_table(frame, coding, "data")
  } else {
    x <- described_values(data, fit$schema$cells$assay, "data")
  }
  rows <- label_rows(seq_len(nrow(x)), rownames(x))
  rows <- in_order_of_rows(rows, fit, "data")
  if (is.unsorted(rows)) x <- x[rows, , drop = FALSE]
  columns <- survey_columns(x, run_options(progress = FALSE))
  is_counts <- is.null(coding) && are_counts(columns)
  coding <- coding %||% vector("list", ncol(x))
  names <- user_names(list(columns = colnames(x), n_columns = ncol(x)))
  new_table(x, columns$at, names, coding, is_counts)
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
      paste("Batches moved, relative to the data's spread:",
            format_shares(x$moved))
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

# The rows of a summary's `effects` to show: `n_columns` for a cluster against
# the rest, half as many for all its siblings, and missing values that mark it.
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
  entries <- list(
    cluster = shown_means(rows, "mean"),
    others = shown_means(rows, "mean_rest"),
    effect = sprintf("%+.2f", rows$effect)
  )
  if (!is.null(rows$fold)) {
    entries$fold <- vapply(signif(rows$fold, 2), format, "", scientific = 3)
    entries$`detected in` <- as_percent(rows$detected)
    entries$`of others` <- as_percent(rows$detected_rest)
  }
  if (!has_others) entries <- entries[1]
  aligned <- Map(function(name, text) {
    format(c(name, text), justify = "right")
  }, names(entries), entries)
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

# A `field` of means as text, each in the manner of its column.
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
