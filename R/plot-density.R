#' @rdname fermat_density
#' @export
plot.fermat_density <- function(x, ..., columns = NULL, map = NULL) {
  result <- open_density(x)
  grid <- if (is.null(columns) && is.null(map)) density_grid(result)
  if (length(grid$axes) == 1) {
    check_named(...)
    rows <- row_coordinates(result$fit)
    draw <- function(..., type = "l", xlab = colnames(rows)[1],
                     ylab = "Density", ylim = c(0, max(grid$density))) {
      plot(grid$axes[[1]], grid$density, ..., type = type, xlab = xlab,
           ylab = ylab, ylim = ylim)
    }
    draw(...)
    suppressWarnings(graphics::rug(spread(rows[, 1], 2000)))
    return(invisible(x))
  }
  plot_learner(
    result$fit, result$density, ...,
    columns = columns, map = map, key_title = "Density", key_log = TRUE
  )
  if (length(grid$axes) == 2) {
    # The contours hold these shares of the rows.
    shares <- c(95, 75, 50, 25)
    graphics::contour(
      grid$axes[[1]], grid$axes[[2]], grid$density,
      levels = stats::quantile(result$density, 1 - shares / 100),
      labels = paste0(shares, "%"), labcex = 0.8, vfont = NULL, add = TRUE
    )
  }
  invisible(x)
}

# The `density` on a grid with `axes` in the data's units, or `NULL` unless the
# rows fill one or two columns that were not prepared.
density_grid <- function(result) {
  fit <- result$fit
  space <- fit$space
  d <- space$n_columns
  is_plain <- all(
    d <= 2, identical(nrow(result$whitening), d), has_dense_coordinates(space),
    !has_transforms(fit$prep), !is_angular(fit$settings)
  )
  if (!is_plain) {
    return(NULL)
  }
  axes <- lapply(seq_len(d), function(j) {
    ends <- grDevices::extendrange(space$values[j, ], f = 0.08)
    seq(ends[1], ends[2], length.out = c(400, 70)[d])
  })
  points <- as_points(unname(t(expand.grid(axes))))
  density <- local_density(result, points, run_options(progress = FALSE))
  list(
    axes = lapply(axes, unscale, -space$log2_scale),
    density = array(density, lengths(axes))
  )
}
