# New points get the places and the pseudotimes of the rows nearest to them.

#' The nearest rows to new points, with weights
#'
#' Weights fall with the square of the distance, so a new point that equals a
#' row gives all its weight to that row.
#'
#' @param fit A connected fit.
#' @return A list of matrices `index` and `weight`, with a row for each new
#'   point. The first weight of each is 1.
#' @noRd
rows_near_new <- function(fit, newdata, run) {
  nearest <- nearest_rows(fit, min(10L, fit$n), run, newdata = newdata)
  distance <- nearest$distance
  weight <- (distance[, 1] / distance)^2
  weight[distance == 0] <- 0
  weight[, 1] <- 1
  list(index = nearest$index, weight = weight)
}

# The values of some rows, in the shape of the matrix that lists them.
values_at <- function(values, index) {
  `dim<-`(as.vector(values)[index], dim(index))
}

#' Where new points go on a map
#'
#' A point's neighbours may lie on several islands, and their mean in the empty
#' space between. So the most central of them chooses the island.
#'
#' @param points A matrix: the map of the rows, in which islands are more than 1
#'   apart.
#' @param nearest A result of `rows_near_new()`.
#' @noRd
place_on_map <- function(points, nearest) {
  by_row_blocks(nrow(nearest$index), function(rows) {
    weight <- nearest$weight[rows, , drop = FALSE]
    index <- nearest$index[rows, , drop = FALSE]
    axes <- lapply(seq_len(ncol(points)), function(axis) {
      values_at(points, index + (axis - 1) * nrow(points))
    })
    squares_from <- function(column) {
      at <- cbind(seq_along(rows), rep_len(column, length(rows)))
      Reduce(`+`, lapply(axes, function(axis) (axis - axis[at])^2))
    }
    spread <- do.call(cbind, lapply(seq_len(ncol(index)), function(column) {
      rowSums(weight * sqrt(squares_from(column)))
    }))
    weight <- weight / (1 + squares_from(max.col(-spread, "first")))^2
    do.call(cbind, lapply(axes, weighted_row_means, weight))
  })
}

weighted_row_means <- function(x, weight) rowSums(x * weight) / rowSums(weight)
