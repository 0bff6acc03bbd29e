// All pairs of a dense graph: Floyd-Warshall in tiles, on the lower triangle.

#ifndef FERMAT_SOLVE_FLOYD_WARSHALL_H_
#define FERMAT_SOLVE_FLOYD_WARSHALL_H_

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "fermat/core/executor.h"
#include "fermat/core/tiled_matrix.h"
#include "fermat/core/types.h"
#include "fermat/kernels/dispatch.h"

namespace fermat {

inline constexpr char kAllPairsPhase[] = "Searching all pairs";

inline void copy_tile(const double* from, bool transposed, double* to) {
  for (std::size_t i = 0; i < kTile; ++i) {
    for (std::size_t j = 0; j < kTile; ++j) {
      to[i * kTile + j] = from[transposed ? j * kTile + i : i * kTile + j];
    }
  }
}

// Plain Floyd-Warshall within a diagonal tile, from its lower half.
inline void close_tile(double* tile) {
  for (std::size_t i = 0; i < kTile; ++i) {
    tile[i * kTile + i] = 0;
    for (std::size_t j = 0; j < i; ++j)
      tile[j * kTile + i] = tile[i * kTile + j];
  }
  for (std::size_t k = 0; k < kTile; ++k) {
    double via[kTile];
    std::copy_n(tile + k * kTile, kTile, via);
    for (std::size_t i = 0; i < kTile; ++i) {
      const double to_via = via[i];
      for (std::size_t j = 0; j < kTile; ++j) {
        const double offer = to_via + via[j];
        double& cost = tile[i * kTile + j];
        cost = cost < offer ? cost : offer;
      }
    }
  }
}

// Lets the paths among the vertices of tiles `first` to `last` - 1 pass
// through those of tile k.
inline void offer_pivots(TiledMatrix& costs, std::size_t k, std::size_t first,
                         std::size_t last, Executor& executor) {
  const auto min_plus = executor.kernels().min_plus;
  // panel[i - first] holds the costs from the vertices of tile k to those of
  // tile i.
  std::vector<TiledMatrix::Tile> panel(last - first);
  PerWorker<TiledMatrix::Tile> scratch(executor);
  close_tile(costs.tile(k, k));
  executor.for_each(nullptr, last - first, [&](std::size_t task, int worker) {
    const std::size_t i = first + task;
    if (i == k) return;
    double* const stored = costs.tile(std::max(i, k), std::min(i, k));
    double* const before = scratch.get(worker).value;
    copy_tile(stored, i > k, before);
    copy_tile(before, false, panel[i - first].value);
    min_plus(panel[i - first].value, costs.tile(k, k), before);
    copy_tile(panel[i - first].value, i > k, stored);
  });
  executor.for_each(nullptr, last - first, [&](std::size_t task, int) {
    const std::size_t i = last - 1 - task;  // the longest rows first
    for (std::size_t j = first; j <= i && i != k; ++j) {
      if (j != k)
        min_plus(costs.tile(i, j), panel[i - first].value,
                 panel[j - first].value);
    }
  });
}

// Turns step costs into path costs.
inline void floyd_warshall(TiledMatrix& costs, Executor& executor) {
  for (std::size_t k = 0; k < costs.side(); ++k) {
    offer_pivots(costs, k, 0, costs.side(), executor);
    executor.report(kAllPairsPhase, k + 1, costs.side());
  }
}

}  // namespace fermat

#endif  // FERMAT_SOLVE_FLOYD_WARSHALL_H_
