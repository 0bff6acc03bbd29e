# A site is a distinct point with labels on it. Averages run over sites, so all
# the labels of equal rows count, whatever their order.

# The first labelled row at each site, its node, its number of labels and their
# means, and the site of each label.
label_sites <- function(fit, response) {
  points <- fit$point_of_row[response$rows]
  of_label <- match(points, unique(points))
  sizes <- tabulate(of_label)
  list(
    rows = response$rows[!duplicated(points)], nodes = unique(points),
    sizes = sizes, of_label = of_label,
    means = unname(rowsum(response$values / sizes[of_label], of_label))
  )
}

some_sites <- function(sites, at) {
  list(
    rows = sites$rows[at], nodes = sites$nodes[at], sizes = sites$sizes[at],
    means = sites$means[at, , drop = FALSE]
  )
}

# The `$index` and `$distance` of up to `count` sites nearest to each row or new
# point.
nearest_sites <- function(fit, sites, count, run, newdata = NULL) {
  count <- min(count, length(sites$rows))
  if (!is.null(newdata) || count == 1 || !is_each_point(fit, sites$rows)) {
    nearest <- nearest_rows(fit, count, run, sites$rows, newdata)
    nearest$index[] <- match(nearest$index, sites$rows)
    return(nearest)
  }
  site_of_row <- match(fit$point_of_row, sites$nodes)
  others <- nearest_rows(points_as_rows(fit, sites$nodes), count - 1L, run)
  others <- take_lists(others, site_of_row)
  list(
    index = cbind(site_of_row, others$index, deparse.level = 0),
    distance = cbind(0, others$distance)
  )
}

take_lists <- function(nearest, rows) {
  lapply(nearest, function(entries) entries[rows, , drop = FALSE])
}

# The weight of one label at each of the first `count` sites listed. Weights
# fall linearly with distance, to 0 at the first site left out (Dudani, 1976).
# They are equal if there is none, or if all tie with it to within rounding.
label_weights <- function(nearest, sites, count) {
  used <- seq_len(min(count, ncol(nearest$index)))
  weights <- matrix(1, nrow(nearest$index), length(used))
  if (count < ncol(nearest$index)) {
    reach <- nearest$distance[, count + 1]
    weights <- pmax(1 - nearest$distance[, used, drop = FALSE] / reach, 0)
    weights[reach == 0 | weights[, 1] < 1e-12, ] <- 1
  }
  weights / rowSums(weights * sites$sizes[c(nearest$index[, used])])
}

weighted_average <- function(nearest, sites, count) {
  by_row_blocks(nrow(nearest$index), function(rows) {
    lists <- take_lists(nearest, rows)
    weights <- label_weights(lists, sites, count)
    total <- 0
    for (j in seq_len(ncol(weights))) {
      site <- lists$index[, j]
      total <- total +
        weights[, j] * sites$sizes[site] * sites$means[site, , drop = FALSE]
    }
    total
  })
}

# The average at each of the sites `own`, without its label in that row of
# `values`. `nearest` has a list for each row of the fit.
left_out_average <- function(nearest, sites, own, values, count) {
  lists <- take_lists(nearest, sites$rows[own])
  averages <- values
  shared <- which(sites$sizes[own] > 1)
  if (length(shared) > 0) {
    whole <- take_lists(lists, shared)
    weights <- label_weights(whole, sites, count)
    is_own <- whole$index[, seq_len(ncol(weights))] == own[shared]
    share <- rowSums(weights * is_own)
    own_part <- share * values[shared, , drop = FALSE]
    averages[shared, ] <- (weighted_average(whole, sites, count) - own_part) /
      (1 - share)
  }
  # A site goes with its only label, and the next one moves up.
  alone <- which(sites$sizes[own] == 1)
  if (length(alone) > 0) {
    others <- without_site(take_lists(lists, alone), own[alone])
    averages[alone, ] <- weighted_average(others, sites, count)
  }
  averages
}

# Each list without its site in `own`, or without its last entry if free steps
# crowded that site out.
without_site <- function(nearest, own) {
  keep <- t(nearest$index != own)
  keep[nrow(keep), colSums(keep) == nrow(keep)] <- FALSE
  lapply(nearest, function(entries) {
    matrix(t(entries)[keep], length(own), byrow = TRUE)
  })
}
