# `$doubt`: the evidence that a label is wrong.

#' The share of the other labels' votes that goes to a label's best rival
#'
#' The votes are those of the labels one and two links away, and of equal rows.
#' Every link counts alike, since weights would leave the say to a few labels,
#' which may be wrong too. The held-out prediction has one more vote, so it
#' decides where labels are too few to meet.
#'
#' @param graph A result of `neighbor_graph()`.
#' @param response A result of `class_response()`.
#' @param held_out Matrix: each label's probabilities without it, or `NA`.
#' @return A number from 0 to 1 for each row, or `NA` if it has no label.
#' @noRd
label_doubt <- function(graph, response, held_out) {
  fit <- graph$fit
  sites <- label_sites(fit, response)
  at <- sites$of_label
  labels <- response$values
  is_alone <- is.na(held_out[, 1])
  held_out[is_alone, ] <- labels[is_alone, ]
  votes <- held_out + (sites$means * sites$sizes)[at, , drop = FALSE] - labels +
    nearby_votes(graph, sites)[at, , drop = FALSE]
  rival <- row_max(votes * (1 - labels))
  doubt <- rep(NA_real_, fit$n)
  doubt[response$rows] <- rival / (rival + pmax(rowSums(votes * labels), 0))
  label_rows(doubt, fit$labels)
}

# The classes that each site meets, when every link starts a walk of two steps.
nearby_votes <- function(graph, sites) {
  links <- graph$weights
  links@x[] <- 1
  share <- 1 / Matrix::colSums(links)
  own <- links[, sites$nodes, drop = FALSE]
  first <- own %*% sparse_input(sites$means)
  met <- first[sites$nodes, , drop = FALSE] +
    Matrix::crossprod(own, first * share)
  returned <- as.vector(Matrix::crossprod(own, share))
  pmax(unname(as.matrix(met)) - returned * sites$means, 0)
}
