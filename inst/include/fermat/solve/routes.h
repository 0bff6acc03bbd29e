// Chooses how to search a graph, from its measured size and the number of
// sources. The choice never depends on threads or clocks.

#ifndef FERMAT_SOLVE_ROUTES_H_
#define FERMAT_SOLVE_ROUTES_H_

#include <cstddef>

#include <memory>
#include <utility>

#include "fermat/graph/graph.h"
#include "fermat/graph/prune.h"
#include "fermat/solve/dense_solver.h"
#include "fermat/solve/hierarchy.h"

#include "fermat/solve/sparse_solver.h"

namespace fermat {

// Whether a matrix of all pairs beats sweeping a core of `arcs` arcs for
// `sources`.
inline bool dense_route_pays(std::size_t n, double arcs, std::size_t sources,
                             const Executor& executor) {
  // The time to sweep one arc for one source, in relaxations of Floyd-Warshall.
  constexpr double kSweepCost = 16;
  return TiledMatrix::bytes(n) <= 4 * executor.max_bytes() &&
         kSweepCost * arcs * sources > 1.0 * n * n * n / 5 + 1e7;
}

// A `dist` of n vertices reuses its own entries, and takes about as long as
// this many separate sources.
inline std::size_t dist_sources(std::size_t n) { return n / 3; }

// A solver for about `sources` sources on a graph. With Combine::kMax the graph
// should be a forest.
inline std::unique_ptr<Solver> make_solver(Graph graph, Combine combine,
                                           std::size_t sources,
                                           Executor& executor,
                                           Route route = Route::kAuto) {
  constexpr std::size_t kFewSources = 2;
  constexpr std::size_t kMaxSweeps = 64;
  const std::size_t n = graph.size();
  const auto sparse = [&](Hierarchy hierarchy, std::size_t max_sweeps) {
    return std::make_unique<SparseSolver>(std::move(hierarchy), combine,
                                          max_sweeps, executor);
  };
  const auto dense = [&] {
    return std::make_unique<DenseSolver>(graph, executor);
  };
  const bool is_auto = route == Route::kAuto;
  if (route == Route::kHeap || (is_auto && sources <= kFewSources)) {
    return sparse(flat_hierarchy(graph), 0);
  }
  if (route == Route::kSweep) {
    return sparse(flat_hierarchy(graph), kMaxSweeps);
  }
  if (combine == Combine::kSum) {
    if (route == Route::kDense) return dense();
    if (has_local_detours(graph)) graph = drop_local_detours(graph, executor);
    if (is_auto && dense_route_pays(n, graph.arc_count(), sources, executor)) {
      return dense();
    }
  }
  Contraction contraction(graph, combine);
  graph = Graph();
  return sparse(contraction.run(executor), kMaxSweeps);
}

}  // namespace fermat

#endif  // FERMAT_SOLVE_ROUTES_H_
