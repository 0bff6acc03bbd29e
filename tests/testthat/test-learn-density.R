# The log density that maximises the Gaussian-weighted likelihood at 0, among
# quadratics, by numerical integration. Half a row of the kernel is added to the
# second moments about the mean.
local_likelihood <- function(offsets, h) {
  w <- exp(-(offsets / h)^2 / 2)
  center <- weighted.mean(offsets, w)
  spread <- (sum(w * (offsets - center)^2) + h^2 / 2) / (sum(w) + 0.5)
  moments <- sum(w) * c(1, center / h, (center^2 + spread) / h^2)
  u <- seq(-12, 12, 0.01)
  basis <- cbind(1, u, u^2)
  loss <- \(a) h * sum(exp(basis %*% a - u^2 / 2)) / 100 - sum(a * moments)
  fit <- optim(c(0, 0, 0), loss, control = list(reltol = 1e-15, maxit = 5000))
  fit$par[1]
}

test_that("the quadratic fit maximises the local likelihood", {
  set.seed(1)
  x <- rnorm(80)
  result <- fermat_density(x, n_neighbors = 50)
  result$shape <- "quadratic"
  at <- c(x[1:3], -1.3, 0.2, 2)
  expected <- vapply(at, function(z) {
    offsets <- (x - z)[order(abs(x - z))[1:51]]
    local_likelihood(offsets, sqrt(3 * mean(offsets^2) / qchisq(0.9995, 1)))
  }, numeric(1))
  found <- predict(result, at)
  expect_close(found / found[1], exp(expected - expected[1]), 1e-5)
})

test_that("faithful has two dimensions in any units, and integrates to 1", {
  withr::local_pdf(NULL)
  result <- fermat_density(faithful)
  expect_identical(result$intrinsic_dim, 2)
  grid <- expand.grid(eruptions = seq(0, 7, 0.1), waiting = seq(20, 120, 2))
  expect_equal(sum(predict(result, grid)) * 0.2, 1, tolerance = 0.06)
  seconds <- fermat_density(transform(faithful, eruptions = 60 * eruptions))
  expect_close(seconds$density * 60, result$density, 1e-6)
  expect_identical(predict(result, faithful), result$density)
  expect_identical(plot(result), result)

  curve <- plot(fermat_density(faithful$eruptions))
  expect_equal(par("usr")[4], 1.04 * max(curve$density), tolerance = 0.01)
  expect_equal(sum(predict(curve, seq(-2, 9, 0.02))) / 50, 1, tolerance = 0.05)
})

test_that("the choices pass back, and ignore the rows' order and threads", {
  for (seed in 1:4) {
    set.seed(seed)
    x <- with_duplicates(swiss_roll(150)$x[, 1:min(seed, 3), drop = FALSE], 10)
    read <- if (seed == 4) dist else identity
    result <- fermat_density(read(x), threads = 1)
    again <- do.call(fermat_density, c(
      list(read(x[160:1, , drop = FALSE]), threads = 2),
      result[c("alpha", "n_neighbors", "intrinsic_dim")]
    ))
    expect_close(rev(again$density), result$density, 1e-8)
  }
})

test_that("it beats Euclidean neighbours on a helix, and in many columns", {
  set.seed(7)
  turn <- rnorm(1000, sd = 5)
  z <- gaussian_points(1000, 5)
  cases <- list(
    list(
      x = cbind(cos(turn), sin(turn), turn / 10), d = 1,
      f = dnorm(turn, sd = 5) / sqrt(1.01)
    ),
    list(
      x = z %*% t(qr.Q(qr(gaussian_points(60, 5)))), d = 5,
      f = apply(dnorm(z), 1, prod)
    )
  )
  for (case in cases) {
    radii <- apply(as.matrix(dist(case$x)), 1, sort)
    error <- function(f) sqrt(mean(log(f / case$f)^2))
    plain <- vapply(c(5, 10, 20, 50, 100), function(m) {
      ball <- (sqrt(pi) * radii[m + 1, ])^case$d / gamma(case$d / 2 + 1)
      error(m / 1000 / ball)
    }, numeric(1))
    result <- fermat_density(case$x, intrinsic_dim = case$d)
    expect_lt(error(result$density), 0.8 * min(plain))
    expect_close(predict(result, case$x[1:20, ]), result$density[1:20], 1e-8)
  }
})

test_that("it recovers the density on the Swiss roll's surface", {
  set.seed(2)
  roll <- swiss_roll(3000)
  result <- fermat_density(roll$x)
  errors <- log(result$density / roll$density)
  expect_identical(result$intrinsic_dim, 2)
  expect_lt(abs(mean(errors)), 0.06)
  expect_lt(sqrt(mean(errors^2)), 0.26)
})

test_that("the uniform square has density 1 in either metric", {
  set.seed(3)
  x <- matrix(runif(4000), ncol = 2)
  for (metric in c("euclidean", "manhattan")) {
    density <- fermat_density(x, metric = metric)$density
    expect_equal(median(density), 1, tolerance = 0.08)
  }
})

test_that("equal rows add their mass and stay finite", {
  set.seed(4)
  x <- runif(400)
  once <- fermat_density(x)$density
  expect_equal(fermat_density(rep(x, 30))$density, rep(once, 30))

  # Three copies of the left half triple it against the right.
  density <- function(x) fermat_density(x, n_neighbors = 30)
  result <- density(c(x, x[x < 0.5], x[x < 0.5]))
  expect_equal(
    mean(result$density[1:400][x < 0.4]) / mean(result$density[1:400][x > 0.6]),
    3 * mean(density(x)$density[x < 0.4]) / mean(density(x)$density[x > 0.6]),
    tolerance = 0.02
  )
  expect_equal(mean(predict(result, ppoints(200))), 1, tolerance = 0.05)
})

test_that("a density out of range is an error, never 0 or Inf", {
  set.seed(5)
  x <- gaussian_points(30, 2)
  for (scale in c(1e-100, 1e100)) {
    expect_error(fermat_density(x * scale, intrinsic_dim = 5),
                 class = "fermat_error_range")
  }
  free_steps <- dist(x)
  free_steps[1:29] <- 0
  expect_error(fermat_density(free_steps, intrinsic_dim = 2), "distance 0",
               class = "fermat_error_input")
})

test_that("rounded and gridded data keep their mass", {
  line <- fermat_density(1:1000)
  expect_equal(1000 * median(line$density), 1, tolerance = 0.02)
  grid <- fermat_density(expand.grid(1:40, 1:40))
  expect_equal(1600 * median(grid$density), 1, tolerance = 0.15)
  set.seed(6)
  rounded <- fermat_density(round(rnorm(2000), 2))
  mass <- sum(predict(rounded, seq(-3, 3, 0.005))) * 0.005
  expect_equal(mass, 1, tolerance = 0.06)
})
