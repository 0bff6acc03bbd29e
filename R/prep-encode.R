# The step that turns levels into coordinates, and how much they should weigh.

# More would make the rows wide, and say little: each of the rest has under 2%
# of the rows.
most_encoded_levels <- 50

encode_step <- list(
  is_on = function(prep) TRUE,
  learn = function(data, prep, job) {
    sources <- column_sources(prep$learned, job$schema)
    is_level <- is_nominal(job$schema)[sources]
    if (any(is_level)) {
      list(shares = lapply(seq_along(sources), function(j) {
        levels <- job$schema$table[[sources[j]]]$levels
        if (is_level[j]) level_shares(data$read()[, j], levels)
      }))
    }
  },
  apply = function(data, prep, job) {
    x <- data$read()
    if (is.null(prep$learned$shares)) {
      return(x)
    }
    sources <- prep$learned$kept %||% seq_len(ncol(x))
    do.call(cbind, Map(function(j, shares) {
      if (is.null(shares)) {
        return(x[, j, drop = FALSE])
      }
      codes <- match(names(shares), job$schema$table[[sources[j]]]$levels)
      outer(x[, j], codes, `==`) + outer(x[, j] == 0, unname(shares))
    }, seq_len(ncol(x)), prep$learned$shares))
  }
)

#' How many columns the input columns `at` become
#' @noRd
encoded_width <- function(at, schema) {
  n_levels <- lengths(lapply(schema$table[at], `[[`, "levels"))
  n_levels <- pmin(n_levels, most_encoded_levels)
  length(at) + sum(n_levels[is_nominal(schema)[at]] - 1)
}

#' The share of the rows at each of the commonest levels, named by it
#'
#' @param codes The number of each row's level, or 0 where it is missing.
#' @param levels Character.
#' @noRd
level_shares <- function(codes, levels) {
  sizes <- tabulate(codes, length(levels))
  kept <- sort(utils::head(order(-sizes), most_encoded_levels))
  stats::setNames(sizes / sum(sizes), levels)[kept]
}
