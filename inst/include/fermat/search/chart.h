// The coordinates in which the buckets of a space are drawn. They only choose
// the buckets to search: neighbours are always measured in the space itself.

#ifndef FERMAT_SEARCH_CHART_H_
#define FERMAT_SEARCH_CHART_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fermat/core/executor.h"
#include "fermat/core/types.h"
#include "fermat/space/space.h"

namespace fermat {

// A view: the space, pivots and weights must outlive it.
class Chart {
 public:
  // A dense space's own coordinates.
  Chart(const DenseSpace& space)
      : space_(&space), dense_(&space), columns_(space.columns()) {}

  // Weighted sums of a vertex's lengths to the `pivots`. `weights` has those of
  // one coordinate after another.
  Chart(const Space& space, Span<Vertex> pivots, Span<double> weights)
      : space_(&space),
        pivots_(pivots),
        weights_(weights),
        columns_(weights.size() / pivots.size()) {}

  const Space& space() const { return *space_; }
  std::size_t columns() const { return columns_; }

  // The space if the coordinates are its own, or else null.
  const DenseSpace* dense() const { return dense_; }

  // Writes the coordinates of one vertex after another. Each depends on its own
  // vertex alone, so a new point that equals one of the sample has its home.
  void place(Span<Vertex> vertices, const Kernels& kernels, double* out) const {
    if (dense_ != nullptr) {
      for (const Vertex v : vertices) {
        out = std::copy_n(dense_->point(v), columns_, out);
      }
      return;
    }
    std::vector<LaneRow> lengths(pivots_.size());
    for (std::size_t first = 0; first < vertices.size(); first += kLanes) {
      const Span<Vertex> block = vertices.slice(first, first + kLanes);
      space_->lengths_among(block, pivots_, kernels, lengths.data());
      for (std::size_t c = 0; c < columns_; ++c) {
        const LaneRow sums = weighted_sums(lengths, c);
        for (std::size_t lane = 0; lane < block.size(); ++lane) {
          out[(first + lane) * columns_ + c] =
              std::clamp(sums.lane[lane], -kFarthest, kFarthest);
        }
      }
    }
  }

  // The coordinates of the whole sample.
  std::vector<double> place_sample(Executor& executor) const {
    std::vector<double> points(space_->size() * columns_);
    for_each_chunk(executor, nullptr, space_->size(), 4 * kLanes,
                   [&](std::size_t begin, std::size_t end, int) {
                     place(vertex_range(begin, end), executor.kernels(),
                           &points[begin * columns_]);
                   });
    return points;
  }

 private:
  // Squares of coordinates must stay finite.
  static constexpr double kFarthest = 0x1p480;

  LaneRow weighted_sums(Span<LaneRow> lengths, std::size_t column) const {
    LaneRow sums = {};
    for (std::size_t p = 0; p < lengths.size(); ++p) {
      const double weight = weights_[column * lengths.size() + p];
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        sums.lane[lane] += weight * lengths[p].lane[lane];
      }
    }
    return sums;
  }

  const Space* space_;
  const DenseSpace* dense_ = nullptr;
  Span<Vertex> pivots_;
  Span<double> weights_;
  std::size_t columns_;
};

}  // namespace fermat

#endif  // FERMAT_SEARCH_CHART_H_
