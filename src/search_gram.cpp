#include "search_gram.h"

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <limits>
#include <utility>
#include <vector>

namespace {

using fermat::Vertex;

// Offers a shortlist the vertices that products leave a chance.
class Screen {
 public:
  // No product, and no squared norm, has more than `terms` terms.
  Screen(std::vector<double> squares, std::size_t terms)
      : squares_(std::move(squares)),
        relative_((terms + 16) * std::numeric_limits<double>::epsilon()),
        absolute_((terms + 16) * std::numeric_limits<double>::min()) {}

  // products[v] is that of the source and vertex v. The test and the bounds
  // round differently, by less than the 16 spare terms.
  void offer(Vertex source, const Eigen::VectorXd& products,
             fermat::Shortlist& list) const {
    const double keep = 1 - relative_;
    const double base = squares_[source] * keep - absolute_;
    double bar = list.limit() - base;
    for (Vertex v = 0; v < products.size(); ++v) {
      if (squares_[v] * keep - 2 * products[v] > bar) continue;
      const double sum = squares_[source] + squares_[v];
      const double square = sum - 2 * products[v];
      const double error = relative_ * sum + absolute_;
      list.offer(v, square - error, square + error);
      bar = list.limit() - base;
    }
  }

 private:
  std::vector<double> squares_;
  double relative_;
  double absolute_;
};

}  // namespace

fermat::ArcLists gram_neighbors(const fermat::SparseSpace& space,
                                fermat::Span<Vertex> sources,
                                fermat::NeighborCount count,
                                fermat::Executor& executor) {
  const auto n = static_cast<Eigen::Index>(space.size());
  const fermat::SparseRows& rows = space.sample();
  const Eigen::SparseMatrix<double> by_column =
      Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>>(
          n, static_cast<Eigen::Index>(space.columns()), rows.start[n],
          rows.start, rows.column, rows.value);
  std::vector<double> squares(space.size() + space.new_size());
  for (std::size_t v = 0; v < squares.size(); ++v) {
    const fermat::SparseRow row = space.point(v);
    for (std::size_t i = 0; i < row.column.size(); ++i) {
      squares[v] += row.value[i] * row.value[i];
    }
  }
  // The direct sums round too, by as much as the products.
  const Screen screen(std::move(squares), 4 * space.columns());
  return fermat::ArcLists::collect(
      executor, fermat::kNeighborPhase, sources.size(), 8,
      [&](std::size_t begin, std::size_t end, fermat::ListWriter& out, int) {
        Eigen::VectorXd products(n);
        for (const Vertex source : sources.slice(begin, end)) {
          products.setZero();
          const fermat::SparseRow row = space.point(source);
          for (std::size_t i = 0; i < row.column.size(); ++i) {
            products += row.value[i] * by_column.col(row.column[i]);
          }
          fermat::Shortlist list(source, count);
          screen.offer(source, products, list);
          out.add(list.finish(space));
        }
      });
}
