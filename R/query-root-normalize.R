#' How a query is to return its distances
#'
#' @param root,normalize,intrinsic_dim The user's arguments.
#' @return A list, read by `as_units()` in C++.
#' @noRd
distance_units <- function(fit, root, normalize = FALSE, intrinsic_dim = NULL,
                           run = NULL) {
  check_units(root, normalize, intrinsic_dim, fit$alpha)
  units <- list(
    root = root, log2_length = fit$space$log2_scale, log2_factor = 0,
    intrinsic_dim = NULL
  )
  if (normalize) {
    d <- intrinsic_dim %||% max(1, round(estimate_dimension(fit, 10L, run)))
    units$log2_factor <- (fit$alpha - 1) / d * log2(fit$n_points)
    units$intrinsic_dim <- d
  }
  units
}

#' @param alpha The setting, if it is known.
#' @noRd
check_units <- function(root, normalize, intrinsic_dim, alpha) {
  check_flag(root)
  check_flag(normalize)
  if (normalize && identical(alpha, Inf)) {
    abort_fermat("argument", "{.arg normalize} needs a finite {.arg alpha}.")
  }
  is_positive <- is_number(intrinsic_dim) && is.finite(intrinsic_dim) &&
    intrinsic_dim > 0
  if (!is.null(intrinsic_dim) && !is_positive) {
    abort_argument(
      intrinsic_dim, "a positive number or NULL", "intrinsic_dim", environment()
    )
  }
}

#' The distance that single steps cost
#'
#' @param lengths Numeric, in the data's units.
#' @param alpha Number.
#' @param units A result of `distance_units()`.
#' @noRd
step_distances <- function(lengths, alpha, units) {
  if (alpha == Inf) {
    return(lengths)
  }
  rooted <- lengths * 2^(units$log2_factor / alpha)
  if (units$root) rooted else rooted^alpha
}

#' Refuse distances that have left the range of doubles
#'
#' @param distances Numeric: each should be positive and finite.
#' @noRd
check_in_range <- function(distances) {
  if (any(distances == Inf)) abort_range("overflow")
  if (any(distances < .Machine$double.xmin)) abort_range("underflow")
}
