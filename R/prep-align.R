#' Batches: samples, donors, plates and sites
#'
#' `batch` says which sample each row is from, so that rows group by kind and
#' not by sample. It is a vector, matched by name if it has names, or names a
#' column of the data or of an object's metadata. With several names, or a data
#' frame, each combination is a batch, and needs some tens of rows. Its name is
#' like `"ann/york"`, with the variables in alphabetical order. Give `predict()`
#' the same variables.
#'
#' The largest batch stays. Each other moves by the gaps between the kinds that
#' match, however common they are. A kind that only one batch has stays apart.
#' A batch stays if it already lies on a part of the others. So, with a message,
#' does a tiny one, or one whose mutual neighbours (Haghverdi et al. 2018) show
#' nothing in common with them.
#'
#' Distrust the result if batch and kind are confounded: two similar kinds that
#' are each in one batch are merged, as are treatments given as batches.
#'
#' @section New rows:
#' `predict(object, newdata, batch = )` aligns each new batch to the sample,
#' which need not have had batches. A batch named as one of the sample's moves
#' as that did. Novelty marks new kinds, and kinds far commoner than they were,
#' but may miss a new kind in the place of a missing one. Without `batch`, each
#' row on its own is taken to be from the nearest batch.
#'
#' @seealso `vignette("single-cell")`
#' @references
#' Haghverdi, L., Lun, A., Morgan, M. and Marioni, J. (2018). Batch effects in
#' single-cell RNA-sequencing data are corrected by matching mutual nearest
#' neighbors. *Nature Biotechnology*, 36, 421-427.
#' @examples
#' # A second laboratory reads every length 2 cm too long.
#' lab <- rep(c("first", "second"), 75)
#' x <- iris[1:4] + 2 * (lab == "second")
#' table(fermat_cluster(x, 3, batch = lab)$cluster, iris$Species)
#' @name fermat_batches
NULL

# The transform learns `batches`, a list of:
#   of_row, keys  each row's batch, as a factor, and a hash of its values
#   limits        the columns' ranges, for that hash
#   turns         the batches in the order in which they were aligned
#   anchors       a space of some points of each batch, before they moved
#   of_anchor     the batch of each
#   offsets       a matrix of how far each moves, in the space's scale
#   moved         each batch's mean offset, over the radius of the aligned rows
align_transform <- list(
  is_on = function(prep) TRUE,
  gathers = TRUE,
  learn = function(data, prep, job) {
    batch <- data$covariates$batch
    if (nlevels(batch) > 1) learn_batches(rows_to_align(data, job), batch, job)
  },
  apply = function(data, prep, job) {
    batches <- prep$learned$batches
    batch <- data$covariates$batch
    is_new <- !is.null(job$fit) && !is.null(batch)
    if (data$n == 0 || is.null(batches) && !is_new) {
      return(data$read())
    }
    x <- rows_to_align(data, job)
    if (is.null(batch)) batch <- likeliest_batch(x, batches, job)
    x <- align_new_rows(x, batch, batches, job)
    if (is.null(batches) && is_sparse(data$read())) sparse_input(x) else x
  }
)

# The rows as a matrix, and as directions for a metric of angles.
rows_to_align <- function(data, job) {
  check_dense_size(24 * prod(dim(data$read())), "The aligned rows")
  if (!is_angular(job$settings)) {
    return(as.matrix(data$read()))
  }
  t(as.matrix(points_by_column(prepared_points(data, job))))
}

# `batch` is a factor with no unused level.
learn_batches <- function(x, batch, job) {
  # 1. Each batch's anchors, and its turn: the largest goes first. Points are
  # numbered by their coordinates, so they can break a tie of sizes.
  merged <- euclidean_space(x, job$run, job$arg)
  members <- lapply(split(merged$point_of_row, batch), \(at) sort(unique(at)))
  turns <- order(-tabulate(batch), vapply(members, mean, numeric(1)))
  members <- lapply(unname(members), spread, most_anchors)
  anchors <- select_points(merged$space, unlist(members[turns]))
  of_anchor <- rep(turns, lengths(members[turns]))
  rm(merged)
  # 2. Each batch moves onto those before it. One that finds nothing in common
  # waits for a second round, as later ones may bring it.
  offsets <- matrix(0, ncol(x), length(of_anchor))
  found <- rep(list("agree"), length(turns))
  aligned <- anchors$values[, of_anchor == turns[1], drop = FALSE]
  waiting <- turns[-1]
  for (is_last in c(FALSE, TRUE)) {
    for (b in waiting) {
      job$run$report("Aligning", length(turns) - length(waiting), length(turns))
      own <- anchors$values[, of_anchor == b, drop = FALSE]
      reference <- spread_by_column(aligned, 2 * most_anchors)
      found[[b]] <- batch_offsets(own, reference, without_progress(job$run))
      if (!is_last && identical(found[[b]], "apart")) next
      if (is.matrix(found[[b]])) offsets[, of_anchor == b] <- found[[b]]
      aligned <- cbind(aligned, own + offsets[, of_anchor == b])
      waiting <- setdiff(waiting, b)
    }
  }
  job$run$report("Aligning", length(turns), length(turns))
  note_unaligned(found, levels(batch), job$arg)
  # 3. All rows follow their anchors.
  moves <- as.vector(tapply(sqrt(colSums(offsets^2)), of_anchor, mean))
  limits <- column_ranges(x, job$run)
  batches <- list(
    of_row = batch, keys = row_noise(x, limits, 1), limits = limits,
    turns = turns, anchors = anchors, of_anchor = of_anchor, offsets = offsets,
    moved = moves / max(rms_radius(anchors$values + offsets), 1e-300)
  )
  list(batches = batches, result = align_new_rows(x, batch, batches, job))
}

# Move each row of `x` by the mean offset of its batch's nearest anchors. A
# batch that `batches` lacks is aligned to the fit.
align_new_rows <- function(x, batch, batches, job) {
  rows <- split(seq_len(nrow(x)), batch, drop = TRUE)
  known <- match(names(rows), levels(batches$of_row))
  offsets <- vector("list", length(rows))
  for (b in seq_along(rows)) {
    own <- x[rows[[b]], , drop = FALSE]
    if (is.na(known[b])) {
      # The fit's points as they were before any smoothing.
      sample <- job$fit$prep$learned[["anchors"]] %||% job$fit$space
      values <- points_by_column(some_points(sample, 2 * most_anchors))
      values <- as.matrix(values)
      anchors <- anchors_in_scale(own, values, sample$log2_scale, job)
      found <- batch_offsets(anchors$values, values, without_progress(job$run))
    } else {
      at <- which(batches$of_anchor == known[b])
      anchors <- select_points(batches$anchors, at)
      found <- batches$offsets[, at, drop = FALSE]
    }
    offsets[[b]] <- found
    if (is.matrix(found) && any(found != 0)) {
      nearest <- nearest_anchors(own, anchors, n_averaged, job)
      moves <- column_means(found, nearest, job$run)
      x[rows[[b]], ] <- own + t(unscale(moves, -anchors$log2_scale))
    }
  }
  note_unaligned(offsets, names(rows), job$arg)
  x
}

# A space of some rows of `x`, in the scale of the sample's `values`.
anchors_in_scale <- function(x, values, log2_scale, job) {
  space <- euclidean_space(x, job$run, job$arg)$space
  anchors <- rescale_points(some_points(space, most_anchors), -space$log2_scale)
  reference <- c(as_points(values), space["metric"], log2_scale = log2_scale)
  replace(in_scale_of(anchors, reference, job$arg), "log2_scale", log2_scale)
}

nearest_anchors <- function(x, anchors, k, job) {
  points <- in_scale_of(as_points(rows_by_column(x)), anchors, job$arg)
  nearest_columns(anchors$values, points$values, k, job$run)
}

# For each row, the batch of the sample's row that it equals, or else of the
# nearest anchor. Of equal rows, the one whose batch had the first turn counts.
likeliest_batch <- function(x, batches, job) {
  of_row <- as.integer(batches$of_row)
  in_turn <- order(match(of_row, batches$turns))
  keys <- row_noise(x, batches$limits, 1)
  batch <- of_row[in_turn][match(keys, batches$keys[in_turn])]
  others <- x[is.na(batch), , drop = FALSE]
  batch[is.na(batch)] <-
    batches$of_anchor[nearest_anchors(others, batches$anchors, 1L, job)]
  structure(batch, levels = levels(batches$of_row), class = "factor")
}

# `offsets` has a result of `batch_offsets()` for each of the batches `names`.
note_unaligned <- function(offsets, names, arg) {
  reasons <- c(
    apart = "nothing in common with the other rows",
    few = "too few rows to show an effect"
  )
  for (reason in names(reasons)) {
    left <- names[vapply(offsets, identical, logical(1), reason)]
    if (length(left) > 0) {
      inform_fermat("unaligned", "Left {length(left)} batch{?es} of
        {.arg {arg}} unaligned, with {reasons[[reason]]}: {list_values(left)}.")
    }
  }
}

# `NULL`, or each row's `batch`, which is `NA` for rows from `fermat_add()`, and
# how far each batch was `moved`.
batch_summary <- function(fit) {
  batches <- fit$prep$learned$batches
  if (!is.null(batches)) {
    moved <- stats::setNames(batches$moved, levels(batches$of_row))
    list(batch = batches$of_row[seq_len(fit$n)], moved = moved)
  }
}
