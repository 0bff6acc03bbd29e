// Products with centred points, for principal components. The centre is taken
// out on the way, so no copy is made and sparse points stay sparse.

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "r_convert.h"
#include "r_executor.h"

namespace {

using Vector = Eigen::VectorXd;
using VectorView = Eigen::Map<const Vector>;
using MatrixView = Eigen::Map<const Eigen::MatrixXd>;

// A view of a dense or sparse set of points.
struct Points {
  explicit Points(const Rcpp::List& points)
      : size(Rcpp::as<std::size_t>(points["n_points"])),
        columns(Rcpp::as<Eigen::Index>(points["n_columns"])),
        values(as_span(points["values"])),
        is_sparse(Rcpp::as<std::string>(points["kind"]) == "sparse"),
        sparse(is_sparse ? as_sparse_rows(points) : fermat::SparseRows()) {}

  VectorView dense(std::size_t i) const {
    return {values.begin() + i * columns, columns};
  }

  std::size_t size;
  Eigen::Index columns;
  fermat::Span<double> values;
  bool is_sparse;
  fermat::SparseRows sparse;
};

void add_dense_scatter(const Points& points, std::size_t begin, std::size_t end,
                       const Vector& center, const Vector& v, Vector& sum) {
  Vector centered(points.columns);
  for (std::size_t i = begin; i < end; ++i) {
    centered = points.dense(i) - center;
    sum += centered.dot(v) * centered;
  }
}

void add_sparse_scatter(const Points& points, std::size_t begin,
                        std::size_t end, const Vector& center, const Vector& v,
                        Vector& sum) {
  const double offset = center.dot(v);
  double total = 0;
  for (std::size_t i = begin; i < end; ++i) {
    const fermat::SparseRow row = points.sparse[i];
    double score = -offset;
    for (std::size_t j = 0; j < row.column.size(); ++j) {
      score += row.value[j] * v[row.column[j]];
    }
    for (std::size_t j = 0; j < row.column.size(); ++j) {
      sum[row.column[j]] += score * row.value[j];
    }
    total += score;
  }
  sum -= total * center;
}

}  // namespace

// The sum over points x of (x - center) (x - center)' v.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_scatter_product(const Rcpp::List& points,
                                        const Rcpp::NumericVector& center,
                                        const Rcpp::NumericVector& v,
                                        const Rcpp::List& run) {
  RExecutor executor(run);
  const Points data(points);
  const Vector origin = VectorView(center.begin(), data.columns);
  const Vector direction = VectorView(v.begin(), data.columns);
  // The data alone fix the parts, so threads cannot change the rounding. Each
  // reads many more values than its sum holds.
  const std::size_t parts = std::clamp<std::size_t>(
      data.values.size() / (64 * data.columns + 65536), 1, 64);
  const std::size_t chunk = data.size / parts + 1;
  std::vector<Vector> sums(parts, Vector::Zero(data.columns));
  const auto add = data.is_sparse ? add_sparse_scatter : add_dense_scatter;
  fermat::for_each_chunk(executor, nullptr, data.size, chunk,
                         [&](std::size_t begin, std::size_t end, int) {
                           add(data, begin, end, origin, direction,
                               sums[begin / chunk]);
                         });
  for (std::size_t part = 1; part < parts; ++part) sums[0] += sums[part];
  return {sums[0].data(), sums[0].data() + data.columns};
}

// The sum over dense points x of y y', where y is weights * (x - center).
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_scatter_matrix(const Rcpp::List& points,
                                       const Rcpp::NumericVector& center,
                                       const Rcpp::NumericVector& weights,
                                       const Rcpp::List& run) {
  constexpr std::size_t kPointsAtOnce = 512;
  constexpr std::size_t kPanelColumns = 96;
  RExecutor executor(run);
  const Points data(points);
  const Eigen::Index p = data.columns;
  const VectorView origin(center.begin(), p);
  const VectorView weight(weights.begin(), p);
  Eigen::MatrixXd sum = Eigen::MatrixXd::Zero(p, p);
  Eigen::MatrixXd block;
  for (std::size_t first = 0; first < data.size; first += kPointsAtOnce) {
    block.resize(p, std::min(kPointsAtOnce, data.size - first));
    for (Eigen::Index i = 0; i < block.cols(); ++i) {
      block.col(i) = (data.dense(first + i) - origin).cwiseProduct(weight);
    }
    // Each task has its own columns of the lower triangle.
    fermat::for_each_chunk(
        executor, nullptr, p, kPanelColumns,
        [&](Eigen::Index begin, Eigen::Index end, int) {
          sum.block(begin, begin, p - begin, end - begin).noalias() +=
              block.bottomRows(p - begin) *
              block.middleRows(begin, end - begin).transpose();
        });
    executor.report("Finding components", first + block.cols(), data.size);
  }
  Rcpp::NumericVector result = allocate<REALSXP>(p * p);
  result.attr("dim") = Rcpp::IntegerVector::create(p, p);
  Eigen::Map<Eigen::MatrixXd>(result.begin(), p, p) =
      sum.selfadjointView<Eigen::Lower>();
  return result;
}

// Its lower triangle for sparse points, which `by_column` holds transposed. A
// task makes a few columns dense, and multiplies the later ones by them.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_sparse_scatter(const Rcpp::List& by_column,
                                       const Rcpp::NumericVector& center,
                                       const Rcpp::NumericVector& weights,
                                       const Rcpp::List& run) {
  RExecutor executor(run);
  const fermat::SparseRows columns = as_sparse_rows(by_column);
  const auto n = Rcpp::as<Eigen::Index>(by_column["n_columns"]);
  const Eigen::Index p = center.size();
  const VectorView weight(weights.begin(), p);
  const Vector origin = VectorView(center.begin(), p).cwiseProduct(weight);
  Vector total = Vector::Zero(p);
  for (Eigen::Index j = 0; j < p; ++j) {
    const fermat::SparseRow column = columns[j];
    for (std::size_t i = 0; i < column.column.size(); ++i) {
      total[j] += column.value[i] * weight[j];
    }
  }
  Rcpp::NumericVector result = allocate_block<REALSXP>(p * (p + 1) / 2);
  double* const sums = result.begin();
  const auto multiply = [&](Eigen::Index begin, Eigen::Index end, int) {
    std::vector<fermat::LaneRow> panel(n);
    for (Eigen::Index j = begin; j < end; ++j) {
      const fermat::SparseRow column = columns[j];
      for (std::size_t i = 0; i < column.column.size(); ++i) {
        panel[column.column[i]].lane[j - begin] = column.value[i] * weight[j];
      }
    }
    for (Eigen::Index later = begin; later < p; ++later) {
      const fermat::SparseRow column = columns[later];
      fermat::LaneRow products;
      executor.kernels().sparse_products(panel.data(), column.column,
                                         column.value, &products);
      for (Eigen::Index j = begin; j < std::min(end, later + 1); ++j) {
        sums[j * p - j * (j + 1) / 2 + later] =
            products.lane[j - begin] * weight[later] -
            origin[j] * total[later] +
            (n * origin[j] - total[j]) * origin[later];
      }
    }
  };
  fermat::for_each_chunk(executor, nullptr, p, fermat::kLanes, multiply);
  return result;
}

// axes (x - center) for each point x. Each goes through the same buffers, so
// its bits do not depend on its place in the batch.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_project(const Rcpp::List& points,
                                const Rcpp::NumericVector& center,
                                const Rcpp::NumericMatrix& axes,
                                const Rcpp::List& run) {
  RExecutor executor(run);
  const Points data(points);
  const Eigen::MatrixXd matrix =
      MatrixView(axes.begin(), axes.nrow(), data.columns);
  const Vector origin = VectorView(center.begin(), data.columns);
  const Vector of_zero = -(matrix * origin);
  Rcpp::NumericVector result = allocate<REALSXP>(data.size * matrix.rows());
  result.attr("dim") = Rcpp::IntegerVector::create(matrix.rows(), data.size);
  double* const out = result.begin();
  fermat::for_each_chunk(
      executor, "Projecting", data.size, 256,
      [&](std::size_t begin, std::size_t end, int) {
        Vector centered(data.is_sparse ? 0 : data.columns);
        Vector scores(matrix.rows());
        for (std::size_t i = begin; i < end; ++i) {
          if (data.is_sparse) {
            const fermat::SparseRow row = data.sparse[i];
            scores = of_zero;
            for (std::size_t j = 0; j < row.column.size(); ++j) {
              scores += row.value[j] * matrix.col(row.column[j]);
            }
          } else {
            centered = data.dense(i) - origin;
            scores.noalias() = matrix * centered;
          }
          std::copy_n(scores.data(), scores.size(), out + i * scores.size());
        }
      });
  return result;
}

// The length of the part of weights * (x - center) that the orthonormal rows of
// `axes` do not span, for each point x. It is infinite if a square overflows.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_residual_lengths(const Rcpp::List& points,
                                         const Rcpp::NumericVector& center,
                                         const Rcpp::NumericVector& weights,
                                         const Rcpp::NumericMatrix& axes,
                                         const Rcpp::List& run) {
  RExecutor executor(run);
  const Points data(points);
  const Eigen::MatrixXd matrix =
      MatrixView(axes.begin(), axes.nrow(), data.columns);
  const Vector weight = VectorView(weights.begin(), data.columns);
  const Vector origin = VectorView(center.begin(), data.columns);
  const Vector zero = -origin.cwiseProduct(weight);
  const Vector scores_of_zero = matrix * zero;
  const double square_of_zero = zero.squaredNorm();
  Rcpp::NumericVector result = allocate<REALSXP>(data.size);
  double* const out = result.begin();
  fermat::for_each_chunk(
      executor, nullptr, data.size, 256,
      [&](std::size_t begin, std::size_t end, int) {
        Vector centered(data.is_sparse ? 0 : data.columns);
        Vector scores(matrix.rows());
        for (std::size_t i = begin; i < end; ++i) {
          double square = square_of_zero;
          if (data.is_sparse) {
            const fermat::SparseRow row = data.sparse[i];
            scores = scores_of_zero;
            for (std::size_t j = 0; j < row.column.size(); ++j) {
              const double value = row.value[j] * weight[row.column[j]];
              square += value * (value + 2 * zero[row.column[j]]);
              scores += value * matrix.col(row.column[j]);
            }
          } else {
            centered = (data.dense(i) - origin).cwiseProduct(weight);
            square = centered.squaredNorm();
            scores.noalias() = matrix * centered;
          }
          out[i] = std::isfinite(square)
                       ? std::sqrt(std::max(square - scores.squaredNorm(), 0.0))
                       : R_PosInf;
        }
      });
  return result;
}
