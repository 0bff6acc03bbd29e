#' Base distances
#'
#' The `metric` gives the length of a step between two rows. Unlike a `dist`
#' passed as `x`, it needs no n by n table, and lets a fit measure new rows.
#'
#' | `metric` | For | The length of a step |
#' |---|---|---|
#' | `"euclidean"` | Measurements | As [dist()] |
#' | `"manhattan"` | Measurements | The sum of the absolute differences |
#' | `"cosine"` | Directions | Euclidean between rows scaled to length 1 |
#' | `"correlation"` | Profiles | `sqrt(2 * (1 - cor(t(x))))` |
#' | `"gower"` | Mixed tables | As `cluster::daisy(x, "gower")` |
#' | `"bray"` | Abundances | As `vegan::vegdist(x)` |
#' | `"jaccard"` | Fingerprints | 1 - Tanimoto, as `dist(x, "binary")` |
#'
#' The last three read the columns as they are, and take no `prep`. `"gower"`
#' and `"bray"` need not obey the triangle inequality, so even at `alpha = 1` a
#' path may be shorter than the direct step.
#'
#' `"cosine"` refuses a row of zeros, and `"correlation"` a constant row.
#' `"correlation"` and `"gower"` make a sparse matrix dense.
#'
#' @section Mixed tables:
#' Gower's distance is the mean difference over the columns in which neither row
#' is `NA`. Two rows with no such column are an error. A row with few values is
#' close to many others, and can be a short cut between groups: drop it.
#'
#' * Numbers, dates, times and the ranks of an ordered factor differ by their
#'   gap over the column's range. The fit keeps the ranges of `x`, so a new
#'   value far outside one differs by more than 1.
#' * Factors differ by 0 or 1, as do strings that spell no numbers or dates, and
#'   numbers that are constant in `x`. Levels are matched by their text. One
#'   that `x` lacks differs by 1 from every other, in an ordered factor too.
#' * A logical column marks a presence: where both rows are `FALSE` it is left
#'   out of the mean, and rows that share nothing else are at 0. So is a column
#'   that has no `FALSE`. If `FALSE` tells as much as `TRUE`, use a factor.
#'
#' @section Abundances and fingerprints:
#' `"bray"` takes values of 0 or more, and keeps a sparse matrix sparse.
#' `"jaccard"` takes 0 and 1 or logical values, and stores them as bits; for the
#' presences in counts, pass `x > 0`. In both, a row of zeros is at 1 from every
#' other row but its equals, and gets a message.
#'
#' @section Columns with units or labels:
#' New points are converted to the units of the `units` columns of `x`. Where
#' only one side has a unit, the numbers are taken as they are, with a message.
#' A value that a `haven::labelled_spss()` column declares to be missing is
#' `NA`.
#'
#' @seealso `vignette("tables")`
#' @examples
#' fit <- fermat(iris[-1, ], metric = "gower")
#' fermat_knn(fit, 3, newdata = iris[1, ], root = TRUE)$distance
#'
#' counts <- rbind(a = c(9, 1, 0), b = c(4, 6, 0), c = c(0, 5, 5))
#' fermat_dist(counts, alpha = 2, metric = "bray", root = TRUE)
#' @name fermat_metrics
NULL
