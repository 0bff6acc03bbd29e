points_drawn <- function(expr) {
  unname(do.call(cbind, drawn_by(expr)$C_plotXY[[1]][c("x", "y")]))
}

customers <- function(n = 60) {
  data.frame(
    age = runif(n, 18, 80), income = rlnorm(n, 10, 1.5),
    plan = rep_len(c("basic", "plus", "pro"), n),
    since = as.Date("2020-01-01") + runif(n, 0, 1500)
  )
}

test_that("columns are drawn in the user's units, on free axes", {
  table <- withr::with_seed(1, customers())
  fit <- quietly(fermat(table, prep = "auto"))
  held <- read_sample(table, fit$settings)$x
  for (data in list(NULL, held)) {
    draw <- function(columns) {
      plot_learner(fit, NULL, columns = columns, data = data)
    }
    expect_equal(points_drawn(draw(1:2)), cbind(table$age, table$income))
    levels <- points_drawn(draw(c("age", "plan")))[, 2]
    expect_equal(round(levels), rep_len(1:3, 60))
    drawn <- drawn_by(draw(c("since", "plan")))
    ticks <- unlist(lapply(drawn[names(drawn) == "C_axis"], `[[`, 3))
    expect_true(all(c("pro", "2022-01-01") %in% ticks))
  }
  withr::local_pdf(NULL)
  for (columns in list(NULL, 1:2)) {
    plot(fermat(table[1:2]), columns = columns)
    expect_equal(par("usr")[1:2], extendrange(table$age, f = 0.04))
  }
})

test_that("held data shows what the preparation left out", {
  x <- withr::with_seed(2, gaussian_points(40, 6))
  fit <- fermat(x, prep = fermat_prep(pcs = 3, drop = 6))
  expect_equal(
    points_drawn(plot_learner(fit, NULL, columns = 5:6, data = x)), x[, 5:6]
  )
  expect_fermat_error(plot(fit, columns = 5:6), "argument", "column 6")
  expect_match(colnames(column_view(fit, 1:2, NULL)), "from the components")
  expect_equal(
    abs(points_drawn(plot(fit, columns = c("PC1", "PC3")))),
    abs(unname(prcomp(x[, 1:5])$x[, c(1, 3)]))
  )
})

test_that("the default view shows groups apart", {
  set.seed(3)
  agreement <- function(x, groups) {
    xy <- points_drawn(plot_learner(fermat(x), factor(groups)))
    mean(groups[apply(as.matrix(dist(xy)), 1, order)[2, ]] == groups)
  }
  roll <- swiss_roll(400)
  expect_gt(agreement(roll$x, roll$cluster), 0.85)
  side <- rep(1:2, 100)
  sheets <- cbind(gaussian_points(200, 2) * 5, side)
  expect_gt(agreement(sheets, side), 0.95)
  angle <- runif(200, 0, 2 * pi)
  rings <- cbind(cos(angle) * 3, sin(angle) * 3, cos(2 * angle + pi * side) / 2,
                 sin(2 * angle + pi * side) / 2)
  seed <- .Random.seed
  expect_gt(agreement(rings, side), 0.9)
  expect_identical(.Random.seed, seed)
})

test_that("clusters are drawn with a log axis for a long tail", {
  table <- withr::with_seed(4, customers(200))
  table$debt <- replace(table$income, 1:50, 0)
  table$gain <- table$income - 20000
  result <- quietly(fermat_cluster(table, 2))
  draw <- function(column, ...) plot(result, columns = c("age", column), ...)
  expect_equal(
    points_drawn(draw("income")), cbind(table$age, log10(table$income))
  )
  expect_equal(points_drawn(draw("gain"))[, 2], table$gain)
  expect_equal(points_drawn(draw("income", log = ""))[, 2], table$income)
  expect_equal(points_drawn(draw("income", ylim = 0:1))[, 2], table$income)

  drawn <- drawn_by(draw("debt"))
  axis <- utils::tail(drawn[names(drawn) == "C_axis"], 1)[[1]]
  ticks <- stats::setNames(axis[[2]], axis[[3]])
  heights <- drawn$C_plotXY[[1]]$y
  expect_equal(ticks[["10,000"]], 4)
  expect_equal(heights, c(rep(ticks[["0"]], 50), log10(table$debt[-(1:50)])))
  expect_lt(ticks[["0"]], min(heights[-(1:50)]))

  # What is added to the plot is in the column's unit.
  withr::local_pdf(NULL)
  draw("income")
  expect_equal(grconvertY(range(table$income), to = "npc"), c(1, 26) / 27)
  draw("gain")
  expect_false(par("ylog"))

  skip_if_not_installed("ggplot2")
  plot <- ggplot2::autoplot(result, columns = c("debt", "income"))
  expect_equal(plot$data$y, table$income)
  expect_equal(
    as.list(ggplot2::layer_data(plot)[c("x", "y")]),
    list(x = log1p(table$debt), y = log10(table$income))
  )
})
