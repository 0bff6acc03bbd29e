// A sample whose lengths are all measured once, where each is dear.

#ifndef FERMAT_SPACE_MEASURED_SPACE_H_
#define FERMAT_SPACE_MEASURED_SPACE_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fermat/core/executor.h"
#include "fermat/core/tiled_matrix.h"
#include "fermat/space/space.h"

namespace fermat {

// Fills rows `begin` to `end` - 1 up to the diagonal. Each run of points serves
// all of the rows while it is in the cache.
inline void measure_rows(const DenseSpace& space, std::size_t begin,
                         std::size_t end, const Kernels& kernels,
                         TiledMatrix& matrix) {
  constexpr std::size_t kRun = 16;
  const std::size_t columns = space.columns();
  const auto lengths = space.metric() == Metric::kEuclidean ? kernels.euclidean
                                                            : kernels.manhattan;
  std::vector<LaneRow> sources((end - begin + kLanes - 1) / kLanes * columns);
  for (std::size_t i = 0; i < end - begin; ++i) {
    for (std::size_t c = 0; c < columns; ++c) {
      sources[i / kLanes * columns + c].lane[i % kLanes] =
          space.point(begin + i)[c];
    }
  }
  LaneRow run[kRun];
  for (std::size_t first = 0; first < end; first += kRun) {
    const std::size_t count = std::min(kRun, end - first);
    for (std::size_t row = begin; row < end; row += kLanes) {
      lengths(&sources[(row - begin) / kLanes * columns], space.point(first),
              count, columns, run);
      for (std::size_t i = row; i < std::min(end, row + kLanes); ++i) {
        for (std::size_t j = first; j < std::min(first + count, i + 1); ++j) {
          matrix.lower(i, j) = run[j - first].lane[i - row];
        }
      }
    }
  }
}

// The lengths between the points of the sample, each within lane_error().
inline TiledMatrix measure_all(const Space& space, Executor& executor) {
  const std::size_t n = space.size();
  const auto* const dense = dynamic_cast<const DenseSpace*>(&space);
  TiledMatrix matrix(n, executor);
  PerWorker<std::vector<LaneRow>> scratch(executor);
  const bool are_tasks_short = dense != nullptr && n * space.work() < 2e7;
  for_each_chunk(
      executor, "Measuring steps", n, are_tasks_short ? 4 * kLanes : kLanes,
      [&](std::size_t begin, std::size_t end, int worker) {
        if (dense != nullptr) {
          measure_rows(*dense, begin, end, executor.kernels(), matrix);
          return;
        }
        std::vector<LaneRow>& rows = scratch.get(worker, n);
        space.lengths(vertex_range(begin, end), executor.kernels(),
                      rows.data());
        for (std::size_t i = begin; i < end; ++i) {
          for (std::size_t j = 0; j < i; ++j) {
            matrix.lower(i, j) = rows[j].lane[i - begin];
          }
          matrix.lower(i, i) = 0;
        }
      });
  return matrix;
}

// It has no new points, and its ties need not be those of the space measured.
class MeasuredSpace final : public Space {
 public:
  MeasuredSpace(const Space& space, Executor& executor)
      : Space(space.size(), 0), matrix_(measure_all(space, executor)) {}

  double work() const override { return 8; }
  double length(Vertex a, Vertex b) const override { return matrix_.at(a, b); }

  void lengths(Span<Vertex> sources, const Kernels& /*kernels*/,
               LaneRow* out) const override {
    Vertex lanes[kLanes];
    for (std::size_t l = 0; l < kLanes; ++l) lanes[l] = source_in(l, sources);
    matrix_.copy_rows({lanes, kLanes}, 0, size(), out);
  }

 private:
  TiledMatrix matrix_;
};

}  // namespace fermat

#endif  // FERMAT_SPACE_MEASURED_SPACE_H_
