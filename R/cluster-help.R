#' Named methods of clustering
#'
#' [fermat_cluster()] also runs three classical methods on the rooted distance.
#' They choose alpha by [fermat_tune()], and take an open number of clusters
#' from the automatic rule.
#'
#' * `"kmedoids"` minimises the summed distance to the medoids by FasterPAM, on
#'   cells of the rows if those are many. `cost` is the mean distance. A new
#'   point joins the nearest medoid.
#' * `"spectral"` runs k-means on the eigenvectors of a locally scaled graph of
#'   Fermat neighbours. Avoid `alpha = Inf`, at which most neighbours tie.
#' * `"mds"` runs k-means on the leading axes of [fermat_mds()].
#'
#' In the last two, equal rows count once, and a new point joins the nearest
#' row. With all three, `stability` comes from 8 subsamples of up to 300 rows,
#' and `strength` is the share of a row's neighbours that are in its cluster.
#'
#' # Weights
#'
#' At a large `alpha`, classical K-medoids (`weights = "equal"`) may spend a
#' medoid on a few outliers. `"trimmed"` leaves out the sparsest tenth of the
#' rows, and `"density"` weighs sparse rows less. `"auto"` tries both, and
#' `"equal"` too where a wide gap parts the rows. `NULL` means `"auto"` when
#' alpha is chosen, and otherwise `"equal"`.
#'
#' @references
#' Schubert, E. and Rousseeuw, P. J. (2021). Fast and eager k-medoids
#' clustering: O(k) runtime improvement of the PAM, CLARA, and CLARANS
#' algorithms. *Information Systems*, 101, 101804.
#'
#' Zelnik-Manor, L. and Perona, P. (2004). Self-tuning spectral clustering.
#' *Advances in Neural Information Processing Systems*, 17.
#' @name fermat_cluster_methods
NULL
