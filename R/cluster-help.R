#' Named methods of clustering
#'
#' Besides its own rule, [fermat_cluster()] runs three classical methods on the
#' rooted distance. They take the columns as they are unless you give `prep`,
#' choose alpha by [fermat_tune()], and take the number of clusters from the rule
#' if you leave it open.
#'
#' * `"kmedoids"` finds the rows that minimise the summed distance of every row
#'   to the nearest of them, by FasterPAM from random starts. Above 10,000 rows
#'   it builds no `dist`, and prices cells of the rows. Its result also has the
#'   `cost`, the mean distance to the medoids, and a new point joins the nearest
#'   medoid.
#' * `"spectral"` joins each point to its 15 nearest Fermat neighbours with
#'   locally scaled affinities, and runs k-means on the leading eigenvectors.
#'   Above 20,000 rows it clusters 5,000 cells. Avoid `alpha = Inf`, at which
#'   most neighbours tie.
#' * `"mds"` runs k-means on the embedding of [fermat_mds()], cut at the largest
#'   ratio of successive eigenvalues from `n_clusters - 1` dimensions on.
#'
#' In the last two, equal rows count once, and a new point joins the nearest row.
#' A result has one level, and its `tuning`. A cluster's `stability` is its mean
#' Jaccard index with its best match in 8 resamples of up to 300 rows.
#'
#' # Weights
#'
#' At a large `alpha`, classical K-medoids (`weights = "equal"`) may spend a
#' medoid on a few outliers. Two weightings prevent that, by a row's spacing: the
#' base distance to its tenth nearest row.
#'
#' * `"trimmed"` leaves the tenth of the rows with the widest spacing out of the
#'   cost.
#' * `"density"` divides each row's cost by its spacing, or by a quarter of the
#'   median spacing if that is more.
#'
#' `"auto"` tries both, and `"equal"` too where a wide gap parts the rows into
#' `n_clusters` groups. `NULL` means `"auto"` when alpha is chosen, and otherwise
#' `"equal"`, the cost that [cluster::pam()] minimises.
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
