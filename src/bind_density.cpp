// Density by local likelihood. With Gaussian weights and a quadratic log
// density it has a closed form (Loader 1996; Hjort and Jones 1996): the weight
// of the neighbours, times the normal density that has their mean and
// covariance.

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "r_convert.h"
#include "r_executor.h"

namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using MatrixView = Eigen::Map<const MatrixXd>;

// Each neighbour's weight, from its length in bandwidths. One that the paths
// rank further off than the straight line does takes the length of its rank.
ArrayXd rank_weights(const ArrayXd& lengths, bool is_ranked) {
  ArrayXd ranked = lengths;
  if (is_ranked) std::sort(ranked.data(), ranked.data() + ranked.size());
  return (-0.5 * lengths.max(ranked).square()).exp();
}

// The offsets in the d axes of the surface, unbent to their full lengths.
MatrixXd on_surface(const MatrixXd& offsets, const ArrayXd& lengths,
                    const ArrayXd& weights, Index d) {
  MatrixXd flat = offsets;
  if (d < offsets.cols()) {
    const VectorXd pull = (lengths > 0).select(weights / lengths, 0);
    const MatrixXd directions = pull.asDiagonal() * offsets;
    const MatrixXd scatter = directions.transpose() * directions;
    const Eigen::SelfAdjointEigenSolver<MatrixXd> axes(scatter);
    flat = offsets * axes.eigenvectors().rightCols(d);
  }
  const ArrayXd norms = flat.rowwise().norm();
  const VectorXd stretch = (norms > 0).select(lengths / norms, 0);
  return stretch.asDiagonal() * flat;
}

// What the slope and curvature add to the log of a kernel estimate.
double quadratic_term(const MatrixXd& flat, const ArrayXd& weights) {
  // Half a row with the kernel's own covariance keeps the matrix regular.
  constexpr double kPrior = 0.5;
  // Far from the sample, the density stays within the range of a double.
  constexpr double kLowest = -20;
  const double total = weights.sum();
  const VectorXd mean = flat.transpose() * weights.matrix() / total;
  const MatrixXd weighted = weights.matrix().asDiagonal() * flat;
  MatrixXd covariance = weighted.transpose() * flat;
  covariance -= total * mean * mean.transpose();
  covariance.diagonal().array() += kPrior;
  const Eigen::LLT<MatrixXd> factor(covariance / (total + kPrior));
  return std::max(kLowest, -factor.matrixLLT().diagonal().array().log().sum() -
                               mean.dot(factor.solve(mean)) / 2);
}

}  // namespace

// The log of the rows to a unit of volume, at each new point of `space`. A row
// has the round fit, which is the first order of the quadratic one and needs
// only lengths; the quadratic fit; and both again without the rows at the point
// itself. It is NaN where every neighbour is at distance 0.
//
// `lists` has a column of neighbours for each new point, nearest first, or one
// in no order for all. The bandwidth is `width` times their root mean square
// length. `chart` and `new_chart` have a column of coordinates for each point,
// or no rows for no quadratic fit.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_local_density(
    const Rcpp::List& space, const Rcpp::IntegerMatrix& lists, bool is_ranked,
    const Rcpp::NumericVector& mass, const Rcpp::NumericMatrix& chart,
    const Rcpp::NumericMatrix& new_chart, double d, double width,
    const Rcpp::List& run) {
  RExecutor executor(run);
  const auto points = as_space(space);
  const std::size_t n = points->new_size();
  const Index count = lists.nrow();
  const int* const listed = lists.begin();
  const double* const masses = mass.begin();
  const MatrixView from(new_chart.begin(), new_chart.nrow(), new_chart.ncol());
  const MatrixView to(chart.begin(), chart.nrow(), chart.ncol());
  Rcpp::NumericMatrix result(static_cast<int>(n), 4);
  double* const out = result.begin();
  executor.for_each(nullptr, n, [&](std::size_t i, int) {
    const int* const list = listed + (is_ranked ? i * count : 0);
    ArrayXd lengths(count);
    ArrayXd weights(count);
    MatrixXd offsets(count, to.rows());
    for (Index j = 0; j < count; ++j) {
      lengths[j] =
          points->length(static_cast<fermat::Vertex>(points->size() + i),
                         static_cast<fermat::Vertex>(list[j] - 1));
      weights[j] = masses[list[j] - 1];
      if (to.rows() == 0) continue;
      offsets.row(j) = to.col(list[j] - 1) - from.col(static_cast<Index>(i));
    }
    const double bandwidth = width * std::sqrt(lengths.square().mean());
    if (bandwidth == 0) {
      for (std::size_t c = 0; c < 4; ++c) out[c * n + i] = R_NaN;
      return;
    }
    lengths /= bandwidth;
    weights *= rank_weights(lengths, is_ranked);
    if (to.rows() > 0) {
      offsets = on_surface(offsets / bandwidth, lengths, weights,
                           static_cast<Index>(d));
    }
    for (const std::size_t c : {0, 2}) {
      const double total = weights.sum();
      const double level =
          std::log(total) - d * (std::log(bandwidth) + M_LN_SQRT_2PI);
      double round = (d - (weights * lengths.square()).sum() / total) / 2;
      double quadratic = NA_REAL;
      if (to.rows() > 0) {
        quadratic = quadratic_term(offsets, weights);
        // Alone, the round fit would leave too much mass outside the sample.
        round = std::min(round, quadratic + 0.5);
      }
      out[c * n + i] = level + round;
      out[(c + 1) * n + i] = level + quadratic;
      weights = (lengths > 0).select(weights, 0);
    }
  });
  return result;
}
