#' Draw a learner's result with ggplot2
#'
#' `ggplot2::autoplot()` draws what `plot()` does, as a ggplot.
#'
#' @inheritParams plot.fermat
#' @param object The result of a learner.
#' @param by `NULL` for the result's own colours, or as in [plot.fermat()].
#' @param ... Must be empty.
#' @return A ggplot, whose data has `x`, `y` and any `by`.
#' @seealso [fermat_tidiers]
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' ggplot2::autoplot(fermat_cluster(iris[1:4], 3))
#' ggplot2::autoplot(fermat_mds(iris[1:4]), by = iris$Species)
#' @name fermat_autoplot
NULL

# nolint start: object_name_linter. The generic is not imported.

#' @rdname fermat_autoplot
#' @exportS3Method ggplot2::autoplot
autoplot.fermat_cluster <- function(object, by = NULL, ..., columns = NULL,
                                    map = NULL) {
  check_dots(...)
  result <- open_result(object, "object")
  if (is.null(columns)) map <- map %||% result[["points"]]
  own <- own_coloring(result)
  coloring <- if (is.null(by)) own else as_coloring(by, result$fit)
  has_groups <- is.factor(own$by) && !inherits(result, "fermat_trajectory")
  xy <- row_coordinates(
    result$fit, columns, map, result[["data"]], if (has_groups) own$by
  )
  rows <- data.frame(x = unname(xy[, 1]), y = unname(xy[, 2]))
  rows$by <- unname(coloring$by)
  ggplot2::ggplot(rows, mapping(x = "x", y = "y")) +
    point_layers(rows, coloring) +
    mark_layers(result, rows) +
    ggplot2::labs(x = colnames(xy)[1], y = colnames(xy)[2]) +
    axis_layers(xy, if (has_groups) log_ticks(xy))
}

#' @exportS3Method ggplot2::autoplot
autoplot.fermat_classifier <- autoplot.fermat_cluster

#' @exportS3Method ggplot2::autoplot
autoplot.fermat_regression <- autoplot.fermat_cluster

#' @exportS3Method ggplot2::autoplot
autoplot.fermat_density <- autoplot.fermat_cluster

#' @exportS3Method ggplot2::autoplot
autoplot.fermat_mds <- autoplot.fermat_cluster

#' @exportS3Method ggplot2::autoplot
autoplot.fermat_embed <- autoplot.fermat_cluster

#' @exportS3Method ggplot2::autoplot
autoplot.fermat_trajectory <- autoplot.fermat_cluster

# nolint end

# `aes()` for columns that are named by strings.
mapping <- function(...) do.call(ggplot2::aes, lapply(list(...), as.name))

# The aspect and ticks that `plot()` gives `xy`. `logs` is from `log_ticks()`.
axis_layers <- function(xy, logs) {
  scales <- list(ggplot2::scale_x_continuous, ggplot2::scale_y_continuous)
  ticks <- attr(xy, "ticks")
  c(
    lapply(which(lengths(ticks) > 0), function(side) {
      at <- ticks[[side]]
      scales[[side]](breaks = unname(at), labels = names(at))
    }),
    lapply(which(lengths(logs) > 0), function(side) {
      at <- replace(logs[[side]], names(logs[[side]]) == "0", 0)
      trans <- if (at[1] == 0) "log1p" else "log10"
      scales[[side]](breaks = unname(at), labels = names(at), trans = trans)
    }),
    if (!is.na(aspect_of(xy))) list(ggplot2::coord_fixed())
  )
}

point_layers <- function(rows, coloring) {
  size <- if (nrow(rows) > 500) 0.8 else 1.5
  if (is.null(rows$by)) {
    return(ggplot2::geom_point(size = size, colour = "grey30"))
  }
  if (is.numeric(rows$by)) {
    return(list(
      ggplot2::geom_point(mapping(colour = "by"), size = size),
      ggplot2::scale_colour_viridis_c(
        coloring$title,
        trans = if (isTRUE(coloring$log)) "log10" else "identity",
        na.value = missing_color
      )
    ))
  }
  n_groups <- nlevels(rows$by)
  legend <- ggplot2::guide_legend(override.aes = list(size = 2))
  list(
    # Since ggplot2 3.5, an unused level has no key unless this is asked for.
    ggplot2::geom_point(
      mapping(colour = "by", shape = "by"),
      size = size, show.legend = TRUE
    ),
    ggplot2::scale_colour_manual(
      coloring$title,
      values = group_colors(n_groups), na.value = missing_color, drop = FALSE
    ),
    ggplot2::scale_shape_manual(
      coloring$title,
      values = group_symbols(n_groups), na.value = 16, drop = FALSE
    ),
    ggplot2::guides(colour = legend)
  )
}

# A trajectory's paths, and rings on medoids, tips or labelled rows.
mark_layers <- function(result, rows) {
  ringed <- result[["medoids"]] %||% result[["tips"]] %||% result$response$rows
  c(
    lapply(result[["paths"]], function(path) {
      if (length(path) > 1) ggplot2::geom_path(data = rows[path, ])
    }),
    if (length(ringed) > 0 && length(ringed) < nrow(rows)) {
      ggplot2::geom_point(data = rows[ringed, ], shape = 1, size = 3)
    }
  )
}
