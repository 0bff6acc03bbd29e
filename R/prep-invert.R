#' One input column as a fit's points hold it, in the column's own unit
#'
#' What jitter, projection and smoothing changed stays changed, and counts stay
#' logs.
#'
#' @param fit A fit from coordinates.
#' @param at Integer: the column.
#' @return A number for each point, or `NULL` if the column was left out or has
#'   levels.
#' @noRd
input_values <- function(fit, at) {
  prep <- fit$prep
  learned <- prep$learned
  j <- which(column_sources(learned, fit$schema) == at)
  if (length(j) == 0 || is_nominal(fit$schema)[at]) {
    return(NULL)
  }
  values <- if (is.null(prep$pcs)) {
    column_values(fit, j)
  } else {
    column_values(fit, seq_len(prep$pcs)) %*% learned$rotation[j, ]
  }
  values <- unscale(drop(values), -fit$space$log2_scale)
  if (scale_step$is_on(prep)) {
    weight <- column_weights(prep)[j]
    if (weight > 0) values <- values / weight
    is_centered <- !is.null(prep$pcs) || prep$scale && !learned$is_sparse
    if (is_centered) values <- values + learned$center[j]
  }
  knee <- learned$knees[match(at, learned$kept %||% seq_len(at))]
  if (isTRUE(knee > 0)) sign(values) * expm1(abs(values)) * knee else values
}
