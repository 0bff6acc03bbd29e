# The branches of data so noisy that one round of averaging leaves its forks
# blurred. Pseudotime does not depend on any of this.

# The `skeleton_tree()` after a second, wider round of averaging. `fit` is the
# `denoised_fit()` of `noisy`, and `sharp` its skeleton. It is `NULL` if the
# neighbourhoods are narrower than the shortest branch, or if two ends merge.
blurred_tree <- function(sharp, fit, noisy, start, tips, run) {
  shortest <- least_branch_share * max(sharp$height)
  if (length(sharp$mass) < 160 || stats::median(sharp$radius) <= shortest) {
    return(NULL)
  }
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
    ends <- sharp$vertex[fit$point_of_row[tree$tips]]
    ends <- sharp$center[vapply(ends, settled_tip, 1L, skeleton = sharp)]
    rows <- first_rows(fit)[ends]
    is_own <- tree$branch[rows] == seq_along(rows) &
      !ends %in% fit$point_of_row[start]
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
  height <- skeleton$height[skeleton$vertex[point]]
  tree$branch <- sharpen_forks(tree, x, means, height)
  tree
}

# Each row's branch, after those near a fork go to the likeliest of the rays
# from it. Averaging rounds a fork off, so the rays are fitted to the rows `x`,
# and their `means` only say where the fork is.
sharpen_forks <- function(tree, x, means, height) {
  branch <- tree$branch
  noise <- sqrt(stats::median(rowMeans((x - means)^2)))
  for (stem in unique(stats::na.omit(tree$parent))) {
    arms <- c(stem, which(tree$parent == stem))
    last <- branch == stem &
      height >= stats::quantile(height[branch == stem], 0.8)
    center <- colMeans(means[last, , drop = FALSE])
    # Eight deviations of the noise reach well past the blur.
    is_near <- colSums((t(means) - center)^2) < (8 * noise)^2
    rows <- which(branch %in% arms & is_near)
    around <- t(t(x[rows, , drop = FALSE]) - center) / noise
    arm <- likeliest_rays(around, match(branch[rows], arms), length(arms))
    branch[rows] <- arms[arm]
  }
  replace(branch, tree$tips, seq_along(tree$tips))
}

# Each row's ray, by expectation-maximisation from its `arm`, which is kept if a
# ray has too few rows. Rows lie evenly along rays from one point, with Gaussian
# noise, in whose deviations `x` is given. Giving each row wholly to its nearest
# ray would split a thick stem between the arms.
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
