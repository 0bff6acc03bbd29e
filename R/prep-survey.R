# What the transforms read from the columns of a matrix or `dgCMatrix`. Nothing
# here makes a sparse matrix dense.

# For each column: its number `at`; how many values are `infinite`, `known`
# (finite) and `zeros`; and of the known ones the `low`, `high`, `center`, `sd`,
# which is exactly 0 for a constant column, and whether each `is_whole`.
survey_columns <- function(x, run) {
  start <- c(0, cumsum(stored_counts(x)))
  found <- call_core(cpp_survey_columns(stored_values(x), start, nrow(x), run))
  fields <- c(
    "known", "zeros", "low", "high", "center", "sd", "is_whole", "infinite"
  )
  columns <- split(found, factor(fields, fields))
  columns$is_whole <- columns$is_whole == 1
  c(list(at = seq_len(ncol(x))), columns)
}

# A matrix of each column's two ends.
column_ranges <- function(x, run) {
  columns <- survey_columns(x, run)
  rbind(columns$low, columns$high)
}

# `survey_columns()` of a reader, which reads a disk at most once.
# The same pass keeps the rows' `totals`, which spares counts one of their own.
survey_rows <- function(data, run) {
  if (!is_lazy(data)) {
    return(survey_columns(data$read(), run))
  }
  run <- without_progress(run)
  if (is.null(data$surveyed$columns)) {
    list2env(fold_blocks(data, function(x, ...) {
      list(columns = survey_columns(x, run), totals = Matrix::rowSums(x))
    }, function(a, b) {
      list(
        columns = join_surveys(a$columns, b$columns),
        totals = c(a$totals, b$totals, use.names = FALSE)
      )
    }), data$surveyed)
  }
  data$surveyed$columns
}

# The survey of the rows of two.
join_surveys <- function(a, b) {
  both <- a
  for (count in c("known", "zeros", "infinite")) {
    both[[count]] <- a[[count]] + b[[count]]
  }
  limit <- function(field, of) {
    known <- function(x) replace(x[[field]], x$known == 0, NA)
    replace(of(known(a), known(b), na.rm = TRUE), both$known == 0, 0)
  }
  both$low <- limit("low", pmin)
  both$high <- limit("high", pmax)
  both$is_whole <- a$is_whole & b$is_whole
  share <- b$known / pmax(both$known, 1)
  both$center <- a$center + (b$center - a$center) * share
  # In this unit the squares stay in range.
  unit <- pmax(-both$low, both$high, .Machine$double.xmin)
  squares <- function(x) (x$sd / unit)^2 * pmax(x$known - 1, 0)
  between <- (b$center / unit - a$center / unit)^2 * a$known * share
  variance <- (squares(a) + squares(b) + between) / pmax(both$known - 1, 1)
  both$sd <- sqrt(variance) * unit
  both
}

# For each column's finite values: the `low` and `high` ends of their central
# range; the quartiles `lower`, `middle` and `upper`; the `second` and
# `second_last` different values; the `grain` to which they are rounded, or a
# tiny one; the `tie_chance` of two rows; and the `n_values`.
profile_columns <- function(x, run) {
  fields <- c(
    "low", "lower", "middle", "upper", "high", "second", "second_last", "grain",
    "tie_chance", "n_values"
  )
  found <- call_core(cpp_profile_columns(
    stored_values(x), c(0, cumsum(stored_counts(x))), nrow(x), prep_rule$tail,
    run
  ))
  split(found, factor(rep_len(fields, length(found)), fields))
}

# All the rows of a reader, or some that their values pick if they are many.
typical_rows <- function(data) {
  width <- ncol(data$read(1L))
  size <- min(prep_rule$typical_rows, max(4 * block_values %/% width, 1000))
  if (data$n <= size) {
    return(data$read())
  }
  keys <- map_blocks(data, function(x, ...) {
    x[is.na(x)] <- 0
    as.vector(x %*% sqrt(seq_len(width)))
  })
  some_rows(data, sort(spread(order(unlist(keys, use.names = FALSE)), size)))
}

# The columns `at` of a reader.
take_columns <- function(data, at) {
  if (length(at) == 0) {
    return(matrix(0, data$n, 0))
  }
  take <- function(x, ...) x[, at, drop = FALSE]
  if (is_lazy(data)) bind_blocks(map_blocks(data, take)) else take(data$read())
}

# The part of a survey that is about the columns `which`.
some_columns <- function(columns, which) lapply(columns, `[`, which)

# Column `j`. Of a sparse matrix, its values come in no order.
column_of_matrix <- function(x, j) {
  if (!is_sparse(x)) {
    return(unname(x[, j]))
  }
  stored <- x@p[j + 1] - x@p[j]
  c(x@x[x@p[j] + seq_len(stored)], numeric(nrow(x) - stored))
}
