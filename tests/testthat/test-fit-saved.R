expect_usable <- function(saved) {
  x <- saved_data()
  exact <- oracle(x[, 1:3])
  expected <- list(
    dense = exact, sparse = oracle(x, 2, metric = "cosine"),
    dist = oracle(x, Inf), restricted = oracle(x, 3, 1, "manhattan"),
    direct = oracle(x * 1e40, 1)
  )
  for (name in names(expected)) {
    expect_close(fermat_dist(saved[[name]]), expected[[name]], info = name)
    expect_output(print(summary(saved[[name]])), "25 rows")
  }
  expect_close(predict(saved$dense, x[, 18:1]), exact)
  expect_close(predict(saved$sparse, x), expected$sparse)
  expect_close(fermat_cross(saved$landmarks, "r9"), exact[9, ])
  expect_close(
    fermat_pairs(saved$landmarks, 1, 3, estimator = "through"),
    min(exact[1, c(2, 9)] + exact[3, c(2, 9)])
  )
  expect_close(saved$path$distance, exact[1, 7])
  expect_output(print(saved$path), "r1, .*r7")
  withr::with_pdf(NULL, expect_invisible(plot(saved$path)))
  expect_close(
    as_neighbors(saved$neighbors, "uwot")$dist, t(apply(exact, 1, sort))[, 1:4]
  )
}

test_that("the objects that every release saved still work", {
  for (format in seq_len(fit_format)) {
    file <- test_path("fixtures", sprintf("core-%d.rds", format))
    expect_usable(readRDS(file))
  }
})

test_that("a saved fit or index works in a new process", {
  skip_unless_installed()
  objects <- objects_to_save()[1:6]
  file <- withr::local_tempfile()
  saveRDS(objects, file)
  found <- callr::r(
    function(file) lapply(readRDS(file), fermat::fermat_dist), list(file)
  )
  expect_identical(found, lapply(objects, fermat_dist))
})

# The places of all the vectors within a list, as indices for `[[`.
leaf_paths <- function(x, path = integer()) {
  if (!is.list(x)) {
    return(list(path))
  }
  do.call(c, lapply(seq_along(x), function(i) leaf_paths(x[[i]], c(path, i))))
}

# Copies of an object, each with the vector at `path` changed in one way.
damaged_copies <- function(object, path) {
  value <- object[[path]]
  changes <- list(NULL, list(value), c(value, value[1]))
  if (is.numeric(value)) {
    edits <- list(NA, -1L, value[1] + 1L)
    changes <- c(changes, lapply(edits, replace, x = value, list = 1))
  }
  changes <- Filter(function(change) !identical(change, value), changes)
  lapply(changes, function(change) `[[<-`(object, path, change))
}

test_that("no damage to any field goes unnoticed", {
  objects <- lapply(objects_to_save()[c(2:4, 6)], unclass)
  run <- run_options()
  is_noticed <- function(object) {
    if ("method" %in% names(object)) {
      return(!is.null(landmarks_fault(object, run)))
    }
    !is.null(fit_fault(object, run))
  }
  for (name in names(objects)) {
    object <- objects[[name]]
    expect_false(is_noticed(object))
    # The next tests cover the format and an index's fit.
    fields <- which(!names(object) %in% c("format", "fit", "method"))
    paths <- Filter(function(path) path[1] %in% fields, leaf_paths(object))
    for (path in paths) {
      noticed <- vapply(damaged_copies(object, path), is_noticed, NA)
      expect_true(all(noticed), info = paste(name, names(object)[path[1]]))
    }
  }
})

test_that("every function refuses a damaged object before it uses it", {
  objects <- objects_to_save()
  fit <- objects$dense
  fit$graph$to[1] <- 1000000L
  index <- replace(objects$landmarks, "fit", list(fit))
  path <- replace(objects$path, "fit", list(fit))
  other_fit <- replace(index, "fit", list(fermat(objects$restricted)))
  lost_path <- replace(objects$path, "index", 99L)
  calls <- alist(
    fermat(fit), fermat_dist(fit), fermat_cross(fit), predict(fit), print(fit),
    fermat_pairs(fit, 1, 2), fermat_path(fit, 1, 2), fermat_knn(fit, 1),
    fermat_landmarks(fit, 1), fermat_edges(fit), fermat_apply(fit, c),
    intrinsic_dim(fit), summary(fit), plot(fit), fermat_dist(index),
    fermat_cross(index), fermat_pairs(index, 1, 2), print(index), plot(path),
    lines(path), plot(lost_path), fermat_dist(other_fit),
    fermat_dist(structure(1, class = "fermat")),
    fermat_dist(structure(list(format = 1L), class = "fermat_landmarks"))
  )
  for (call in calls) expect_fermat_error(eval(call), "object", "damaged")
})

test_that("an object from a newer version asks for an update", {
  for (object in objects_to_save()[c("dense", "landmarks")]) {
    object$format <- object$format + 1L
    expect_fermat_error(fermat_dist(object), "object", "newer version")
    object$format <- NULL
    expect_fermat_error(fermat_dist(object), "object", "its format")
  }
})

test_that("a fit saved as rounded text is refused, with that cause", {
  file <- withr::local_tempfile()
  old <- readRDS(test_path("fixtures", "core-1.rds"))$dense
  for (fit in list(old, objects_to_save()$dense)) {
    saveRDS(fit, file, ascii = TRUE)
    expect_fermat_error(fermat_dist(readRDS(file)), "object", "ascii = TRUE")
    saveRDS(fit, file, ascii = NA)
    expect_identical(fermat_dist(readRDS(file)), fermat_dist(fit))
  }
})

test_that("an object of format 1 migrates to what this release would make", {
  saved <- readRDS(test_path("fixtures", "core-1.rds"))
  fresh <- objects_to_save()
  for (name in c("dense", "sparse", "dist", "restricted", "direct")) {
    parts <- setdiff(names(fresh[[name]]), c("graph", "checksum"))
    expect_equal(fermat(saved[[name]])[parts], fresh[[name]][parts])
  }
  expect_identical(summary(saved$restricted), summary(fresh$restricted))
  index <- open_landmarks(saved$landmarks, "x")
  expect_identical(index$fit$format, fit_format)
  expect_null(landmarks_fault(index, run_options()))
})

test_that("a fit of format 2 migrates to what this release would make", {
  saved <- readRDS(test_path("fixtures", "core-2.rds"))
  fresh <- objects_to_save()
  for (name in c("dense", "sparse", "dist", "restricted", "direct")) {
    parts <- setdiff(names(fresh[[name]]), c("graph", "checksum"))
    migrated <- fermat(saved[[name]])
    expect_equal(migrated[parts], fresh[[name]][parts])
    expect_null(fit_fault(unclass(migrated), run_options()))
  }
})

test_that("no damage to a fit of format 1 goes unnoticed", {
  saved <- readRDS(test_path("fixtures", "core-1.rds"))
  run <- run_options()
  for (old in lapply(saved[c("sparse", "dist", "restricted")], unclass)) {
    expect_null(format_1_fault(old, run))
    for (path in Filter(function(path) path[1] > 1, leaf_paths(old))) {
      faults <- lapply(damaged_copies(old, path), format_1_fault, run)
      expect_true(all(lengths(faults) == 1), info = names(old)[path[1]])
    }
  }
  # C++ must not see a bad index, even under a checksum that matches it.
  forged <- saved$dense
  forged$graph$to[1] <- 1000000L
  forged$checksum <- format_1_checksum(forged, run)
  expect_fermat_error(fermat_dist(forged), "object", "its graph")
  edited <- replace(saved$dense, "alpha", 4)
  expect_fermat_error(fermat_dist(edited), "object", "its checksum")
})
