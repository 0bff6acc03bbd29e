// Kernel ridge regression in the base distance of any space.

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "r_convert.h"
#include "r_executor.h"

namespace {

using fermat::kLanes;
using fermat::LaneRow;
using fermat::Span;
using fermat::Vertex;
using MatrixView = Eigen::Map<const Eigen::MatrixXd>;

// A function of a length over `scale`. "rough" and "smooth" are Matern's
// kernels of order 1/2 and 3/2, and "square" serves classical scaling.
struct Kernel {
  explicit Kernel(const Rcpp::List& kernel)
      : scale(Rcpp::as<double>(kernel["scale"])),
        is_smooth(Rcpp::as<std::string>(kernel["shape"]) == "smooth"),
        is_square(Rcpp::as<std::string>(kernel["shape"]) == "square") {}

  double operator()(double length) const {
    const double u = std::min(length / scale, is_square ? 1e100 : 500);
    return is_square ? u * u : std::exp(-u) * (is_smooth ? 1 + u : 1);
  }

  double scale;
  bool is_smooth;
  bool is_square;
};

// Calls visit(first, count, rows) for each kLanes of the sources. Lane l of
// rows[j] has the length from sources[first + l] to targets[j].
template <typename Visit>
void for_each_lanes(const fermat::Space& space, Span<Vertex> sources,
                    Span<Vertex> targets, fermat::Executor& executor,
                    const Visit& visit) {
  fermat::PerWorker<std::vector<LaneRow>> buffers(executor);
  fermat::for_each_chunk(
      executor, nullptr, sources.size(), kLanes,
      [&](std::size_t begin, std::size_t end, int worker) {
        std::vector<LaneRow>& rows = buffers.get(worker, targets.size());
        space.lengths_among(sources.slice(begin, end), targets,
                            executor.kernels(), rows.data());
        visit(begin, end - begin, rows);
      });
}

struct System {
  std::vector<Vertex> points;
  Span<double> ridge;
  Eigen::MatrixXd weights;  // the values, until it is solved
  double log_determinant;

  void solve(const fermat::Space& space, const Kernel& kernel,
             const fermat::Kernels& kernels) {
    const Span<Vertex> all(points);
    const std::size_t n = all.size();
    Eigen::MatrixXd gram(n, n);
    std::vector<LaneRow> rows(n);
    for (std::size_t first = 0; first < n; first += kLanes) {
      space.lengths_among(all.slice(first, first + kLanes), all.slice(first, n),
                          kernels, rows.data());
      for (std::size_t j = first; j < std::min(n, first + kLanes); ++j) {
        double* const column = gram.data() + j * n;
        for (std::size_t i = j; i < n; ++i) {
          column[i] = kernel(rows[i - first].lane[j - first]);
        }
        column[j] += ridge[j];
      }
    }
    const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factor(gram);
    if (factor.info() != Eigen::Success) return;
    factor.solveInPlace(weights);
    log_determinant = 2 * gram.diagonal().array().log().sum();
  }
};

}  // namespace

// Solves (K + diag(ridge)) weights = values for each list(points, ridge,
// values). Each gives its `points`, `weights` and `log_determinant`, which is
// NA if the matrix is not positive definite.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_kernel_solve(const Rcpp::List& space, const Rcpp::List& kernel,
                            const Rcpp::List& systems, const Rcpp::List& run) {
  RExecutor executor(run);
  const auto points = as_space(space);
  const Kernel shape(kernel);
  std::vector<System> work;
  for (const Rcpp::List system : systems) {
    const Rcpp::NumericMatrix values = system["values"];
    work.push_back({as_vertices(system["points"]), as_span(system["ridge"]),
                    MatrixView(values.begin(), values.nrow(), values.ncol()),
                    NA_REAL});
  }
  executor.for_each(nullptr, work.size(), [&](std::size_t i, int) {
    work[i].solve(*points, shape, executor.kernels());
  });
  Rcpp::List solved(work.size());
  for (R_xlen_t i = 0; i < solved.size(); ++i) {
    const System& system = work[i];
    solved[i] = Rcpp::List::create(
        Rcpp::Named("points") = wrap_vertices(system.points),
        Rcpp::Named("weights") = Rcpp::NumericMatrix(
            static_cast<int>(system.weights.rows()),
            static_cast<int>(system.weights.cols()), system.weights.data()),
        Rcpp::Named("log_determinant") = system.log_determinant);
  }
  return solved;
}

// The values of one solved system, with a row for each of the vertices `at`. No
// row depends on another.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_kernel_sum(const Rcpp::List& space,
                                   const Rcpp::List& kernel,
                                   const Rcpp::List& solved,
                                   const Rcpp::IntegerVector& at,
                                   const Rcpp::List& run) {
  RExecutor executor(run);
  const Kernel shape(kernel);
  const Rcpp::NumericMatrix weights = solved["weights"];
  const std::size_t columns = weights.ncol();
  const std::size_t n = at.size();
  Rcpp::NumericMatrix sums(static_cast<int>(n), weights.ncol());
  const double* const in = weights.begin();
  double* const out = sums.begin();
  for_each_lanes(
      *as_space(space), as_vertices(at), as_vertices(solved["points"]),
      executor,
      [&](std::size_t first, std::size_t count, std::vector<LaneRow>& rows) {
        for (LaneRow& row : rows) {
          for (std::size_t l = 0; l < count; ++l) {
            row.lane[l] = shape(row.lane[l]);
          }
        }
        for (std::size_t c = 0; c < columns; ++c) {
          LaneRow sum{};
          for (std::size_t j = 0; j < rows.size(); ++j) {
            const double weight = in[c * rows.size() + j];
            for (std::size_t l = 0; l < kLanes; ++l) {
              sum.lane[l] += weight * rows[j].lane[l];
            }
          }
          std::copy_n(&sum.lane[0], count, out + c * n + first);
        }
      });
  return sums;
}

// The `index` and `distance` of the `count` landmarks nearest to each of the
// vertices `at`, in rows. The earlier landmark wins a tie.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_nearest_landmarks(const Rcpp::List& space,
                                 const Rcpp::IntegerVector& landmarks,
                                 const Rcpp::IntegerVector& at, int count,
                                 const Rcpp::List& run) {
  RExecutor executor(run);
  const std::size_t n = at.size();
  Rcpp::IntegerMatrix index(static_cast<int>(n), count);
  Rcpp::NumericMatrix distance(static_cast<int>(n), count);
  int* const indices = index.begin();
  double* const distances = distance.begin();
  for_each_lanes(
      *as_space(space), as_vertices(at), as_vertices(landmarks), executor,
      [&](std::size_t first, std::size_t lanes, std::vector<LaneRow>& rows) {
        std::vector<std::pair<double, int>> ranked(rows.size());
        for (std::size_t l = 0; l < lanes; ++l) {
          for (std::size_t j = 0; j < rows.size(); ++j) {
            ranked[j] = {rows[j].lane[l], static_cast<int>(j) + 1};
          }
          std::partial_sort(ranked.begin(), ranked.begin() + count,
                            ranked.end());
          for (int j = 0; j < count; ++j) {
            distances[j * n + first + l] = ranked[j].first;
            indices[j * n + first + l] = ranked[j].second;
          }
        }
      });
  return Rcpp::List::create(Rcpp::Named("index") = index,
                            Rcpp::Named("distance") = distance);
}
