#' Batches: samples, donors, plates and sites
#'
#' `batch` says which sample each row is from. The batches are then aligned, so
#' that rows group by kind and not by sample.
#'
#' The largest batch stays, and each other one moves onto those before it. It is
#' moved by the gaps between the kinds that match, however common each kind is
#' on either side. Names and order do not matter. A kind that only one batch has
#' stays apart.
#'
#' A batch is not moved if it cannot be told from the others, or if it already
#' lies on a part of them, as a sorted population does. A tiny batch, or one
#' whose mutual neighbours (Haghverdi et al. 2018) show nothing in common with
#' the others, stays as it is, with a message. So does a batch of one kind that
#' is far from all others, as it may be a new kind.
#'
#' Distrust the result if batch and kind are confounded: two similar kinds that
#' are each in one batch are merged. Treatments given as batches lose their
#' differences.
#'
#' @section Several variables:
#' With `batch = c("donor", "site")`, or a data frame, each combination that
#' occurs is a batch, so both effects go, and their interaction. It is named as
#' `"ann/york"`, with the variables in alphabetical order. Each combination
#' needs rows of its own, some tens or more. Give `predict()` the same
#' variables.
#'
#' @section New rows:
#' `predict(object, newdata, batch = )` aligns each new batch to the sample,
#' which stays fixed and need not have had batches. A batch named as one of the
#' sample's gets that one's offsets. Novelty marks rows that find few partners:
#' new kinds, and kinds far commoner than they were. A new kind in the place of
#' a missing one may stay under 0.5.
#'
#' Without `batch`, each row's answer depends on that row alone: it is taken to
#' be from the nearest batch.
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

# The step learns `batches`, a list of:
#   of_row, keys  each row's batch, as a factor, and a hash of its values
#   limits        the columns' ranges, for that hash
#   turns         the batches in the order in which they were aligned
#   anchors       a space of some points of each batch, before they moved
#   of_anchor     the batch of each
#   offsets       a matrix of how far each moves, in the space's scale
#   moved         each batch's mean offset, over the radius of the aligned rows

# Offsets vary slowly, so this many points of a batch stand for all of it. A
# kind of 0.3% of the rows still has `n_averaged` of them.
most_anchors <- 3000L

align_step <- list(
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
  check_size(
    24 * prod(dim(data$read())), "The aligned rows",
    "Set {.arg pcs} in {.arg prep}."
  )
  if (!is_angular(job$settings)) {
    return(as.matrix(data$read()))
  }
  t(as.matrix(points_by_column(prepared_points(data, job))))
}

#' @param x A matrix.
#' @param batch A factor with a value for each row, and no unused level.
#' @noRd
learn_batches <- function(x, batch, job) {
  merged <- euclidean_space(x, job$run, job$arg)
  # Points are numbered by their coordinates, so they can break a tie of sizes.
  members <- lapply(split(merged$point_of_row, batch), \(at) sort(unique(at)))
  turns <- order(-tabulate(batch), vapply(members, mean, numeric(1)))
  members <- lapply(unname(members), spread, most_anchors)
  offsets <- offsets_in_turn(
    lapply(members, function(at) merged$space$values[, at, drop = FALSE]),
    turns, job$run
  )
  note_unaligned(offsets, levels(batch), job$arg)
  columns <- survey_columns(x, job$run)
  limits <- rbind(columns$low, columns$high)
  batches <- list(
    of_row = batch, keys = row_noise(x, limits, 1), limits = limits,
    turns = turns,
    anchors = select_points(merged$space, unlist(members[turns])),
    of_anchor = rep(turns, lengths(members[turns])),
    offsets = do.call(cbind, Map(function(found, at) {
      if (is.matrix(found)) found else matrix(0, ncol(x), length(at))
    }, offsets[turns], members[turns]))
  )
  rm(merged)
  batches$moved <- relative_moves(batches)
  list(batches = batches, result = align_new_rows(x, batch, batches, job))
}

# A result of `batch_offsets()` for each matrix in the list `points`.
# A batch that finds nothing in common waits, as later ones may bring it.
offsets_in_turn <- function(points, turns, run) {
  offsets <- rep(list("agree"), length(points))
  aligned <- points[[turns[1]]]
  waiting <- turns[-1]
  for (is_last in c(FALSE, TRUE)) {
    for (b in waiting) {
      run$report("Aligning", length(turns) - length(waiting), length(turns))
      reference <- spread_by_column(aligned, 2 * most_anchors)
      found <- batch_offsets(points[[b]], reference, without_progress(run))
      offsets[[b]] <- found
      if (is_last || !identical(found, "apart")) {
        moved <- if (is.matrix(found)) points[[b]] + found else points[[b]]
        aligned <- cbind(aligned, moved)
        waiting <- setdiff(waiting, b)
      }
    }
  }
  run$report("Aligning", length(turns), length(turns))
  offsets
}

relative_moves <- function(batches) {
  aligned <- batches$anchors$values + batches$offsets
  radius <- sqrt(sum((aligned - rowMeans(aligned))^2) / ncol(aligned))
  lengths <- sqrt(colSums(batches$offsets^2))
  as.vector(tapply(lengths, batches$of_anchor, mean)) / max(radius, 1e-300)
}

#' Rows, each moved by the mean offset of its batch's nearest anchors
#'
#' @param x A matrix.
#' @param batch A factor. Levels that `batches` lacks are aligned to the fit.
#' @param batches What the step learned, or `NULL`.
#' @noRd
align_new_rows <- function(x, batch, batches, job) {
  rows <- split(seq_len(nrow(x)), batch, drop = TRUE)
  known <- match(names(rows), levels(batches$of_row))
  offsets <- vector("list", length(rows))
  for (b in seq_along(rows)) {
    own <- x[rows[[b]], , drop = FALSE]
    if (is.na(known[b])) {
      field <- field_of_new_batch(own, job)
    } else {
      at <- which(batches$of_anchor == known[b])
      field <- list(
        anchors = select_points(batches$anchors, at),
        offsets = batches$offsets[, at, drop = FALSE]
      )
    }
    offsets[[b]] <- field$offsets
    if (is.matrix(field$offsets) && any(field$offsets != 0)) {
      nearest <- nearest_anchors(own, field$anchors, n_averaged, job)
      moves <- column_means(field$offsets, nearest, job$run)
      x[rows[[b]], ] <- own + t(unscale(moves, -field$anchors$log2_scale))
    }
  }
  note_unaligned(offsets, names(rows), job$arg)
  x
}

nearest_anchors <- function(x, anchors, k, job) {
  points <- in_scale_of(as_points(rows_by_column(x)), anchors, job$arg)
  nearest_columns(anchors$values, points$values, k, job$run)
}

# The `anchors` of a batch that the fit lacks, and their `offsets` to the fit.
field_of_new_batch <- function(x, job) {
  # The fit's points as they were before any smoothing.
  sample <- job$fit$prep$learned[["anchors"]] %||% job$fit$space
  anchors <- euclidean_space(x, job$run, job$arg)$space
  anchors <- some_points(anchors, most_anchors)
  anchors <- rescale_points(anchors, -anchors$log2_scale)
  reference <- some_points(sample, 2 * most_anchors)
  values <- as.matrix(points_by_column(reference))
  reference <- c(as_points(values), anchors["metric"], sample["log2_scale"])
  anchors <- in_scale_of(anchors, reference, job$arg)
  anchors$log2_scale <- sample$log2_scale
  offsets <- batch_offsets(anchors$values, values, without_progress(job$run))
  list(anchors = anchors, offsets = offsets)
}

# For each row, the batch of the sample's row that it equals, or else of the
# nearest anchor.
likeliest_batch <- function(x, batches, job) {
  of_row <- as.integer(batches$of_row)
  # Of equal rows, the one whose batch had the first turn.
  in_turn <- order(match(of_row, batches$turns))
  keys <- row_noise(x, batches$limits, 1)
  batch <- of_row[in_turn][match(keys, batches$keys[in_turn])]
  others <- x[is.na(batch), , drop = FALSE]
  batch[is.na(batch)] <-
    batches$of_anchor[nearest_anchors(others, batches$anchors, 1L, job)]
  structure(batch, levels = levels(batches$of_row), class = "factor")
}

#' @param offsets A list of results of `batch_offsets()`.
#' @param names Character: their batches.
#' @noRd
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

#' Each row's batch, and how far each batch was moved
#'
#' @return `NULL` if it has no batches. Otherwise a list: `batch`, a factor that
#'   is `NA` for rows from `fermat_add()`; and `moved`, each batch's mean offset
#'   as a share of the data's radius.
#' @noRd
batch_summary <- function(fit) {
  batches <- fit$prep$learned$batches
  if (!is.null(batches)) {
    list(
      batch = batches$of_row[seq_len(fit$n)],
      moved = stats::setNames(batches$moved, levels(batches$of_row))
    )
  }
}
