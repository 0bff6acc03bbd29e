# What clusterings of format 2 hold and later ones do not: the methods that the
# automatic choice had, the `candidates` and the `counts`.

saved_methods <- c(
  ward = "Ward clustering", dense_ward = "density-weighted Ward clustering",
  merged_ward = "Ward clustering with merged pieces",
  single = "single-linkage clustering", layout = "Ward clustering in a layout"
)

#' The lines that `print()` has for them
#' @noRd
describe_saved_choices <- function(result) {
  tried <- NROW(result$candidates)
  best <- utils::head(result$counts, 4)
  scored <- sprintf("%d (score %.2f)", best$n_clusters, best$score)
  others <- if (length(scored) > 1) paste("; runners-up", toString(scored[-1]))
  c(if (tried > 0) c(
    preparation = if (!has_steps(result$fit$prep)) "none",
    search = result$fit$search,
    method = paste0(
      result$method, if (tried > 1) paste0(" (the best of ", tried, " tried)")
    )
  ), clusters = if (length(scored) > 0) paste0(scored[1], others))
}
