# The branches of data so noisy that one round of averaging leaves its forks
# blurred. Pseudotime does not depend on any of this.

# Whether a neighbourhood is wider than the shortest branch is long.
is_blurred <- function(skeleton) {
  length(skeleton$mass) >= 160 &&
    stats::median(skeleton$radius) > least_branch_share * max(skeleton$height)
}

#' The `skeleton_tree()` after a second, wider round of averaging
#'
#' @param fit A result of `denoised_fit()` on `noisy`, and `sharp` its
#'   skeleton.
#' @inheritParams skeleton_tree
#' @return `NULL` if that round puts two of the ends at one point.
#' @noRd
blurred_tree <- function(sharp, fit, noisy, start, tips, run) {
  smooth <- denoised_fit(fit, fit$space$n_columns, run, smooth = 24)
  point <- smooth$point_of_row
  sources <- unique(point[start])
  if (anyDuplicated(c(sources, point[tips])) ||
        length(sources) == smooth$n_points) {
    return(NULL)
  }
  skeleton <- build_skeleton(smooth, sources, point[tips], run)
  tree <- skeleton_tree(skeleton, smooth, start, tips, run)
  if (is.null(tips)) {
    # The wide means gather a branch's last rows, which the first round orders.
    ends <- sharp$supernode[fit$point_of_row[tree$tips]]
    ends <- vapply(ends, settled_tip, 1L, skeleton = sharp)
    rows <- first_rows(fit)[sharp$center[ends]]
    is_own <- tree$branch[rows] == seq_along(rows) &
      !sharp$center[ends] %in% fit$point_of_row[start]
    tree$tips[is_own] <- rows[is_own]
  }
  x <- if (is.null(fit$prep$pcs)) {
    t(as.matrix(points_by_column(noisy$space)))
  } else {
    project_points(noisy$space, fit$prep, list(run = run, arg = "x"))
  }
  x <- x[noisy$point_of_row, , drop = FALSE]
  means <- t(as.matrix(points_by_column(smooth$space)))[point, , drop = FALSE]
  means <- unscale(means, -fit$space$log2_scale - smooth$space$log2_scale)
  height <- skeleton$height[skeleton$supernode[point]]
  for (stem in unique(stats::na.omit(tree$parent))) {
    arms <- c(stem, which(tree$parent == stem))
    tree$branch <- sharpen_fork(x, means, tree$branch, arms, height)
  }
  tree$branch[tree$tips] <- seq_along(tree$tips)
  tree
}

#' Give the rows near a fork to the likeliest of the rays that fit them best
#'
#' Averaging rounds a fork off, so the rays are fitted to the rows themselves.
#'
#' @param x,means Matrices: the rows before and after averaging.
#' @param branch,height Vectors with a value for each row.
#' @param arms Integer: the branch that leads to the fork, then those from it.
#' @return `branch`, with some changes.
#' @noRd
sharpen_fork <- function(x, means, branch, arms, height) {
  stem <- which(branch == arms[1])
  last <- stem[height[stem] >= stats::quantile(height[stem], 0.8)]
  center <- colMeans(means[last, , drop = FALSE])
  noise <- sqrt(stats::median(rowMeans((x - means)^2)))
  # Eight deviations of the noise reach well past the blur.
  is_near <- colSums((t(means) - center)^2) < (8 * noise)^2
  rows <- which(branch %in% arms & is_near)
  x <- t(t(x[rows, , drop = FALSE]) - center) / noise
  arm <- likeliest_rays(x, match(branch[rows], arms), length(arms))
  replace(branch, rows, arms[arm])
}

#' Fit rays from one point by expectation-maximisation
#'
#' Rows lie evenly along each ray, with Gaussian noise. Giving each row wholly
#' to its nearest ray would split a thick stem between the arms.
#'
#' @param x A matrix of rows around the fork, in deviations of the noise.
#' @param arm Integer: each row's ray at the start, from 1 to `n_arms`.
#' @return Each row's ray, which is `arm` if one has too few rows to fit.
#' @noRd
likeliest_rays <- function(x, arm, n_arms) {
  shares <- diag(n_arms)[arm, , drop = FALSE]
  # The first row is the fork, and the others are the directions.
  fitted <- rbind(0, crossprod(shares, x))
  density <- rep(1, n_arms)
  for (round in 1:20) {
    rays <- fitted[-1, , drop = FALSE]
    along <- t(rays %*% (t(x) - fitted[1, ]) / sqrt(rowSums(rays^2)))
    if (anyNA(along) || any(colSums(shares) < 3)) {
      return(arm)
    }
    fit <- stats::pnorm(along, log.p = TRUE) - stats::dnorm(along, log = TRUE)
    shares <- t(t(exp(fit - apply(fit, 1, max))) * density)
    shares <- shares / rowSums(shares)
    # A row's true place on a ray is normal about `along`, and positive.
    place <- along + exp(-fit)
    totals <- colSums(shares * place)
    gram <- diag(c(nrow(x), colSums(shares * (1 + along * place))))
    gram[1, -1] <- gram[-1, 1] <- totals
    sums <- crossprod(cbind(1, shares * place), x)
    fitted <- qr.coef(qr(gram), sums)
    density <- colSums(shares)^2 / totals
    noise <- sqrt(max(sum(x^2) - sum(fitted * sums), 0) / length(x))
    x <- x / noise
    fitted <- fitted / noise
  }
  max.col(shares, "first")
}
