#' @section Options:
#' \describe{
#'   \item{`fermat.threads`}{The default for `threads`. Without it, the value
#'     from [RcppParallel::setThreadOptions()] or else the cores that
#'     [parallelly::availableCores()] allows, which heeds schedulers and
#'     containers; at most 2 under `R CMD check`. No result depends on it.}
#'   \item{`fermat.max_bytes`}{The largest result, in bytes, that a function
#'     will try to make. The default, `2e10`, admits a `dist` of 70,000 points.
#'     A graph may take a quarter of it, and always 1 GB. A learner left to
#'     choose takes a route that fits.}
#' }
#'
#' @section Conditions:
#' Every error has the class `fermat_error` and one of these:
#' \describe{
#'   \item{`fermat_error_input`}{The data cannot be used as it is.}
#'   \item{`fermat_error_argument`}{Another argument is wrong.}
#'   \item{`fermat_error_size`}{A result would pass `fermat.max_bytes` or
#'     [mem.maxVSize()], or memory ran out.}
#'   \item{`fermat_error_range`}{A distance would overflow or underflow.}
#'   \item{`fermat_error_disconnected`}{Some points have no path between them.}
#'   \item{`fermat_error_object`}{An object is damaged, or from a newer
#'     version.}
#'   \item{`fermat_error_apply`}{A block of [fermat_apply()] failed.}
#' }
#' Every message has the class `fermat_message` and one of these, by which
#' [suppressMessages()] can silence it:
#' \describe{
#'   \item{`fermat_message_connected`}{A restricted graph was joined.}
#'   \item{`fermat_message_quadratic`}{A fit will take quadratic time, and how
#'     long.}
#'   \item{`fermat_message_search`}{The search was switched, or is short of its
#'     recall.}
#'   \item{`fermat_message_square`}{The data looks like a distance matrix.}
#'   \item{`fermat_message_barcodes`}{The columns look like cells.}
#'   \item{`fermat_message_imputed`}{Missing values were replaced.}
#'   \item{`fermat_message_dropped`}{Columns were left out.}
#'   \item{`fermat_message_levels`}{Levels differ only in case, or are new.}
#'   \item{`fermat_message_absent`}{New counts lack some columns.}
#'   \item{`fermat_message_units`}{Only one of the sample and the new points has
#'     a unit.}
#'   \item{`fermat_message_empty`}{Rows of counts, abundances or fingerprints
#'     are 0.}
#'   \item{`fermat_message_precision`}{Outliers leave some axes of a scaling no
#'     digits.}
#'   \item{`fermat_message_unreached`}{No label reaches some rows.}
#'   \item{`fermat_message_cycle`, `fermat_message_groups`}{A trajectory has a
#'     cycle, or crosses a gap.}
#'   \item{`fermat_message_unmatched`}{Some cells of an object have no result.}
#' }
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
