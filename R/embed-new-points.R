# New points get the places and the pseudotimes of the rows nearest to them.

# The `index` and `weight` of the rows nearest to each new point. Weights fall
# from 1 with the squared distance, so a point that equals a row gives it all.
rows_near_new <- function(fit, newdata, run) {
  nearest <- nearest_rows(fit, min(10L, fit$n), run, newdata = newdata)
  weight <- (nearest$distance[, 1] / nearest$distance)^2
  weight[nearest$distance == 0] <- 0
  weight[, 1] <- 1
  list(index = nearest$index, weight = weight)
}

# The values of some rows, in the shape of the matrix that lists them.
values_at <- function(values, index) {
  `dim<-`(as.vector(values)[index], dim(index))
}

# Where new points go on a map whose islands are more than 1 apart. A point's
# `nearest` rows may lie on several islands, and their mean in the space between
# them. So each row's weight is cut by its distance from the most central one.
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
