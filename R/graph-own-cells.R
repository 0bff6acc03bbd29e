#' Cells in which each of some points is alone
#'
#' A label or a tip says something of its point, not of the points around it.
#'
#' @param cells A result of `coarsen()`.
#' @param points Integer.
#' @return A list of the `fit`, the `cell` of each of its points, and each
#'   cell's `center`. The centres increase, so the points of a `coarse_fit()` are
#'   numbered as the cells are.
#' @noRd
with_own_supernodes <- function(cells, points) {
  leader <- cells$center[cells$supernode]
  is_own <- replace(logical(length(leader)), points, TRUE)
  orphans <- which(is_own[leader] & !is_own)
  leader[orphans] <- orphans[match(leader[orphans], leader[orphans])]
  leader[points] <- points
  center <- which(leader == seq_along(leader))
  list(fit = cells$fit, supernode = match(leader, center), center = center)
}
