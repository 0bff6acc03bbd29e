# Each argument of each function of the core, with values that it must refuse.

never_valid <- list(mean, list(list()), 1i)
not_numbers <- c(never_valid, list("1", TRUE, NA_real_, 2:3, integer()))
not_counts <- c(not_numbers, list(0, -1, 2.5, Inf))
not_sizes <- c(not_counts, 2^31)
not_flags <- c(never_valid, list(NA, 1, "TRUE", c(TRUE, TRUE), logical()))
not_choices <- c(never_valid, list(1, NA, NA_character_, "", "?", letters))
not_rows <- c(never_valid, list(0, -1, 1.5, 99, Inf, NA, TRUE, "?", diag(2)))
not_data <- c(never_valid, list("1", NA_real_, Inf, numeric(), iris))
not_objects <- c(never_valid, list(NULL, NA, 1, cars))
not_colors <- c(never_valid, list("no colour", -1, character(), NULL))
not_columns <- c(never_valid, list(0, 1.5, Inf, TRUE, NA_character_))
or_null <- function(values) c(values, list(NULL))

refused <- list(
  x = or_null(not_data), newdata = not_data, new_from = not_data,
  new_to = not_data, fit = not_objects, object = not_objects, nn = not_objects,
  alpha = or_null(c(not_numbers, 0.99, -Inf)), k = not_counts,
  metric = or_null(not_choices), disconnected = or_null(not_choices),
  method = or_null(not_choices), format = or_null(not_choices),
  estimator = not_choices, neighbors = c(not_numbers, list(diag(2), cars)),
  root = or_null(not_flags), normalize = or_null(not_flags),
  progress = not_flags, intrinsic_dim = c(not_numbers, 0, -1, Inf),
  threads = not_sizes, block_size = not_sizes, n = or_null(not_sizes),
  n_samples = c(not_sizes, 1), d = c(not_sizes, 17),
  n_neighbors = or_null(not_sizes), n_landmarks = c(not_sizes, 99),
  from = not_rows, to = not_rows, landmarks = not_rows,
  FUN = list(NULL, NA, 1, "", "no such function", c("c", "c"), list(c)),
  columns = c(not_rows, list(1, 1:3, c(1, 9), c(1, NA), c("a", "b"))),
  map = list(1, "a", NA, list(1), matrix(0, 1, 2)),
  col = not_colors, edge_col = not_colors, path_col = not_colors,
  lwd = c(not_numbers, -1), prep = or_null(not_choices),
  search = or_null(not_choices), reduction = c(never_valid, list(1, NA, "")),
  assay = c(never_valid, list(1, NA, "")),
  scale = or_null(not_flags), impute = or_null(not_flags), pcs = not_sizes,
  smooth = or_null(c(not_numbers, -1, 2.5, Inf)), data = not_data,
  counts = or_null(not_flags), auto = or_null(not_flags), log = not_columns,
  drop = not_columns, jitter = not_columns, dims = c(not_columns, "a"),
  batch = c(never_valid, list("?", 1:2, diag(2), character())),
  na_codes = c(never_valid, list("1", TRUE, NA_real_, 0, Inf)),
  weights = c(never_valid, list("1", TRUE, NA_real_, -1, Inf, c(a = 1, a = 2)))
)

valid_arguments <- function() {
  x <- as.matrix(trees)
  fit <- fermat(x)
  index <- fermat_landmarks(fit, landmarks = 1)
  list(
    fermat = list(x = x), fermat_dist = list(x = x),
    fermat_edges = list(fit = fit), fermat_cross = list(fit = index),
    predict.fermat = list(object = fit),
    fermat_pairs = list(fit = index, from = 1, to = 2),
    fermat_path = list(fit = fit, from = 1, to = 2),
    fermat_knn = list(x = x, n_neighbors = 2),
    as_neighbors = list(nn = fermat_knn(fit, 2), format = "uwot"),
    fermat_landmarks = list(x = x, n_landmarks = 1),
    fermat_apply = list(fit = fit, FUN = c), intrinsic_dim = list(x = x),
    fermat_mu = list(alpha = 2, d = 1), swiss_roll = list(n = 5),
    fermat_add = list(fit = fit, newdata = x), fermat_prep = list(),
    fermat_prepare = list(x = x),
    predict.fermat_prepared = list(object = fermat_prepare(x)),
    plot.fermat = list(x = fit),
    plot.fermat_path = list(x = fermat_path(fit, 1, 2)),
    lines.fermat_path = list(x = fermat_path(fit, 1, 2))
  )
}

# What is wrong with how a call is refused, or NULL.
fault_in_refusal <- function(name, arguments, arg) {
  condition <- rlang::catch_cnd(do.call(name, arguments))
  is_clear <- inherits(condition, "fermat_error") &&
    grepl(paste0("`", arg, "`"), condition$message, fixed = TRUE)
  if (!is_clear) {
    value <- substr(deparse(arguments[[arg]])[1], 1, 30)
    sprintf("%s(%s = %s): %s", name, arg, value, class(condition)[1])
  }
}

test_that("each argument refuses a wrong type, length, NA or range by name", {
  skip_on_cran()
  withr::local_pdf(NULL)
  withr::local_seed(1)
  valid <- valid_arguments()
  # Errors are slow to format, so an argument that comes back in another
  # function gets two of its values, unless FERMAT_SLOW_TESTS is "true".
  seen <- character()
  values_for <- function(arg) {
    is_sampled <- arg %in% seen && Sys.getenv("FERMAT_SLOW_TESTS") != "true"
    if (is_sampled) sample(refused[[arg]], 2) else refused[[arg]]
  }
  for (name in names(valid)) {
    expect_null(rlang::catch_cnd(do.call(name, valid[[name]])))
    args <- setdiff(names(formals(name)), "...")
    expect_identical(setdiff(args, names(refused)), character())
    faults <- lapply(args, function(arg) {
      values <- values_for(arg)
      # Its default preparation takes a table with a factor.
      if (name == "fermat_prepare" && arg == "x") {
        values <- Filter(Negate(is.data.frame), values)
      }
      lapply(values, function(value) {
        fault_in_refusal(name, replace(valid[[name]], arg, list(value)), arg)
      })
    })
    expect_null(unlist(faults))
    seen <- c(seen, args)
  }
})

test_that("a required argument that is left out is named", {
  valid <- valid_arguments()
  for (name in intersect(names(valid), getNamespaceExports("fermat"))) {
    for (arg in names(valid[[name]])) {
      others <- valid[[name]][names(valid[[name]]) != arg]
      expect_null(fault_in_refusal(name, others, arg))
    }
  }
})

test_that("a misspelt argument is refused", {
  valid <- valid_arguments()
  passes_dots_on <- grepl("^(plot|lines)|apply", names(valid))
  for (name in names(valid)[!passes_dots_on]) {
    if ("..." %in% names(formals(name))) {
      expect_null(fault_in_refusal(name, c(valid[[name]], rot = TRUE), "rot"))
    }
  }
})

test_that("a wrong option is named", {
  wrong <- list(
    fermat.threads = 0, fermat.max_bytes = "1 GB", fermat.route = "fast",
    fermat.kernel = 1
  )
  for (name in names(wrong)) {
    withr::with_options(
      wrong[name], expect_fermat_error(fermat_dist(1:3), "argument", name)
    )
  }
})

test_that("arguments that do not go together are refused", {
  expect_fermat_error(fermat_dist(1:3, estimator = "upper"), "argument", "only")
  expect_fermat_error(
    fermat_cross(fermat(1:3), estimator = "upper"), "argument", "only"
  )
  expect_fermat_error(
    fermat_dist(1:3, Inf, normalize = TRUE), "argument", "finite"
  )
  expect_fermat_error(fermat_mu(Inf, 2), "argument", "finite")
  expect_fermat_error(fermat_path(fermat(1:3), 1:2, 3), "argument", "one row")
})

test_that("the arguments of learning from labels refuse bad values by name", {
  withr::local_pdf(NULL)
  data <- list(x = trees[1:2], y = trees$Volume)
  model <- do.call(fermat_regression, data)
  not_groups <- list(mean, list(1), "?", 1:2, diag(31), rep(1, 31), c(NA, 1:30))
  cases <- list(
    list("fermat_regression", data, learn_metric = not_flags),
    list("fermat_regression", data, group = not_groups),
    list("fermat_regression", c(data, method = "vote"), learn_metric = TRUE),
    list(
      "predict", list(model), interval = or_null(not_choices),
      level = or_null(c(not_numbers, 0, 1, 95))
    ),
    list("residuals", list(model), type = or_null(not_choices)),
    list("tidy", list(summary(model)), type = c(not_choices, "classes")),
    list("print", list(summary(model)), n_columns = not_sizes),
    list("plot", list(summary(model)), n_columns = not_sizes)
  )
  for (case in cases) {
    for (arg in names(case)[-(1:2)]) {
      expect_null(unlist(lapply(case[[arg]], function(value) {
        fault_in_refusal(case[[1]], replace(case[[2]], arg, list(value)), arg)
      })))
    }
  }
})
