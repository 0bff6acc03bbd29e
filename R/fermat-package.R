#' @section Threads, progress and options:
#' No result depends on `threads`. `NULL` takes option `fermat.threads`, or else
#' [RcppParallel::setThreadOptions()] or [parallelly::availableCores()].
#' `progress = NULL` shows a bar in long calls, except in R Markdown.
#'
#' Option `fermat.max_bytes` limits a result. The default, `2e10`, admits a
#' `dist` of 70,000 points. A graph may take a quarter of it, and always 1 GB.
#'
#' @section Conditions:
#' An error has the classes `fermat_error` and `fermat_error_<kind>`:
#' * `input`, `argument`, `object`: bad data, argument or saved object.
#' * `size`, `range`: too large for memory, or out of a double's range.
#' * `disconnected`: some points have no path between them.
#' * `convergence`, `apply`: labels did not settle, or a block failed.
#'
#' There are no warnings. A message has the classes `fermat_message` and
#' `fermat_message_<kind>`, for [suppressMessages()]:
#' * `square`, `barcodes`, `logs`: data looks like distances, transposed or
#'   logged.
#' * `dropped`, `imputed`, `absent`: columns left out, filled in or lacking.
#' * `coded`, `wild`, `empty`: codes for missing, extreme values, rows of zeros.
#' * `levels`, `labels`, `names`, `units`, `unmatched`: these do not match.
#' * `reduction`, `assay`: perhaps the wrong part of a single-cell object.
#' * `totals`, `unaligned`: row totals are lost, or a batch was not moved.
#' * `search`, `quadratic`, `connected`: a switched or slow search, or a joined
#'   graph.
#' * `k`, `whole`, `splits`: `k` is not `n_clusters`; `within` split nothing, or
#'   was undone.
#' * `novel`, `unreached`: rows far from the sample, or from every label.
#' * `cycle`, `groups`, `strays`: a trajectory's loops, gaps and stray starts.
#' * `precision`: outliers leave axes of [fermat_mds()] no digits.
#'
#' @section From C++:
#' With `LinkingTo: fermat`, include `fermat/fermat.h`, which needs only C++17.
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
