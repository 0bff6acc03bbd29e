#' @section Threads, progress and options:
#' `threads` is a whole number, on which no result depends. `NULL` takes option
#' `fermat.threads`, or the value from [RcppParallel::setThreadOptions()], or
#' [parallelly::availableCores()], which heeds schedulers and containers.
#' `progress` is a flag; `NULL` shows a bar in long calls, except in R Markdown.
#'
#' Option `fermat.max_bytes` limits the size of a result. The default, `2e10`,
#' admits a `dist` of 70,000 points. A graph may take a quarter of it, and
#' always 1 GB. A learner left to choose takes a route that fits.
#'
#' @section Conditions:
#' An error has the classes `fermat_error` and `fermat_error_<kind>`:
#'
#' * `input`, `argument`: the data, or another argument, is wrong.
#' * `size`: a result would be too large, or memory ran out.
#' * `range`: a distance would overflow or underflow.
#' * `disconnected`: some points have no path between them.
#' * `convergence`: labels did not settle on the graph.
#' * `object`: an object is damaged, or from a newer version.
#' * `apply`: a block of [fermat_apply()] failed.
#'
#' There are no warnings. A message has the classes `fermat_message` and
#' `fermat_message_<kind>`, by which [suppressMessages()] can silence it:
#'
#' * `square`, `barcodes`: the data looks like distances, or transposed.
#' * `dropped`, `imputed`, `absent`: columns were left out, values filled in, or
#'   new counts lack columns.
#' * `levels`, `labels`: levels or labels look misspelt, new or unknown.
#' * `names`: the names of `y` or the like may not be those of the rows.
#' * `units`: only one side has a unit.
#' * `empty`: rows are all 0.
#' * `reduction`: a reduction lacks cells, or a corrected one was passed over.
#' * `assay`: an object's default assay may not hold its raw counts.
#' * `unaligned`: a batch was not moved.
#' * `search`, `quadratic`: the search was switched, or will be slow.
#' * `connected`: a restricted graph was joined.
#' * `whole`: `within` found nothing to split.
#' * `novel`, `unreached`: rows are far outside the sample, or from every label.
#' * `cycle`, `groups`, `strays`: a trajectory has a cycle, a gap or stray
#'   starts.
#' * `precision`: outliers leave some axes of a scaling no digits.
#' * `unmatched`: some cells of an object have no result.
#'
#' @section From C++:
#' The graph algorithms are C++17 headers that need only the standard library.
#' With `LinkingTo: fermat`, start from `fermat/fermat.h`.
#'
#' @references
#' Groisman, P., Jonckheere, M. and Sapienza, F. (2022). Nonhomogeneous
#' Euclidean first-passage percolation and distance learning. *Bernoulli*,
#' 28(1), 255-276. \doi{10.3150/21-BEJ1341}
#'
#' Sapienza, F., Groisman, P. and Jonckheere, M. (2018). Weighted geodesic
#' distance following Fermat's principle. *ICLR Workshop*.
#' @keywords internal
#' @useDynLib fermat, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom RcppParallel RcppParallelLibs
#' @importFrom rlang %||% caller_arg caller_env
#' @importFrom stats predict
#' @aliases fermat-package NULL
"_PACKAGE"
