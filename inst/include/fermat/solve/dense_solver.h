// Answers from a matrix of all pairs, for graphs too dense to search.

#ifndef FERMAT_SOLVE_DENSE_SOLVER_H_
#define FERMAT_SOLVE_DENSE_SOLVER_H_

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "fermat/core/cost.h"
#include "fermat/graph/graph.h"
#include "fermat/graph/path_tree.h"
#include "fermat/solve/floyd_warshall.h"
#include "fermat/solve/insertion.h"
#include "fermat/solve/solver.h"
#include "fermat/space/measured_space.h"
#include "fermat/space/space.h"

namespace fermat {

// The costs of a graph's steps, with vertex v in row slot_of[v].
inline TiledMatrix graph_matrix(const Graph& graph, Span<Vertex> slot_of,
                                Executor& executor) {
  TiledMatrix costs(graph.size(), executor);
  executor.for_each(nullptr, graph.size(), [&](std::size_t v, int) {
    const Vertex row = slot_of[v];
    costs.lower(row, row) = 0;
    for (const Arc& arc : graph[v]) {
      if (slot_of[arc.to] < row) costs.lower(row, slot_of[arc.to]) = arc.value;
    }
  });
  return costs;
}

inline TiledMatrix graph_matrix(const Graph& graph, Executor& executor) {
  return graph_matrix(graph, vertex_range(0, graph.size()), executor);
}

// Each vertex's rank by its total cost from a few others.
inline std::vector<Vertex> rank_by_centrality(const Graph& graph,
                                              Executor& executor) {
  const std::vector<Vertex> sources = spread_vertices(graph.size(), 8);
  std::vector<std::vector<double>> from(sources.size());
  executor.for_each(nullptr, sources.size(), [&](std::size_t s, int) {
    from[s] = path_tree(graph, Combine::kSum, sources[s]).cost;
  });
  std::vector<Arc> totals;
  for (const Vertex v : vertex_range(0, graph.size())) {
    totals.push_back({0, v});
    for (const std::vector<double>& cost : from) totals.back().value += cost[v];
  }
  std::sort(totals.begin(), totals.end());
  std::vector<Vertex> rank(totals.size());
  for (const Vertex r : vertex_range(0, rank.size())) rank[totals[r].to] = r;
  return rank;
}

// The costs of all steps in a space, and their scale.
inline std::pair<TiledMatrix, StepCost> complete_matrix(const Space& space,
                                                        double alpha,
                                                        Executor& executor) {
  const std::size_t n = space.size();
  TiledMatrix matrix = measure_all(space, executor);
  std::vector<LengthRange> ranges(n);
  executor.for_each(nullptr, n, [&](std::size_t i, int) {
    LengthRange range;
    for (std::size_t j = 0; j < i; ++j) range.include(matrix.lower(i, j));
    ranges[i] = range;
  });
  LengthRange whole;
  for (const LengthRange& range : ranges) {
    whole.shortest = std::min(whole.shortest, range.shortest);
    whole.longest = std::max(whole.longest, range.longest);
  }
  const StepCost cost(alpha, whole, executor.kernels());
  executor.for_each(nullptr, matrix.side(), [&](std::size_t i, int) {
    for (std::size_t j = 0; j <= i; ++j) {
      cost.apply(matrix.tile(i, j), kTile * kTile);
    }
  });
  return {std::move(matrix), cost};
}

// For a finite alpha only.
class DenseSolver final : public Solver {
 public:
  DenseSolver(TiledMatrix step_costs, Executor& executor)
      : slot_of_(vertex_range(0, step_costs.size())),
        costs_(std::move(step_costs)),
        scratch_(executor) {
    floyd_warshall(costs_, executor);
  }

  DenseSolver(const Graph& graph, Executor& executor)
      : slot_of_(rank_by_centrality(graph, executor)),
        costs_(graph_matrix(graph, slot_of_, executor)),
        scratch_(executor) {
    // An arc takes about as long as Floyd-Warshall does for three pairs.
    if (3 * graph.mean_size() < graph.size()) {
      Insertion(graph, slot_of_, costs_, executor).run();
    } else {
      floyd_warshall(costs_, executor);
    }
  }

  Vertex slot(Vertex v) const override { return slot_of_[v]; }
  Vertex place(Vertex v) const override { return slot_of_[v]; }

  const LaneRow* solve(Span<Span<Arc>> sources, Span<Vertex> wanted,
                       int worker) override {
    std::vector<LaneRow>& rows = scratch_.get(worker, costs_.size());
    std::vector<Vertex> starts;
    for (const Span<Arc>& source : sources) {
      if (source.size() == 1 && source[0].value == 0)
        starts.push_back(slot(source[0].to));
    }
    if (wanted.empty() && !starts.empty() && starts.size() == sources.size()) {
      costs_.copy_rows(starts, 0, costs_.size(), rows.data());
      return rows.data();
    }
    for_each_wanted(wanted, costs_.size(), [&](Vertex v) {
      for (std::size_t lane = 0; lane < sources.size(); ++lane) {
        double best = kInfinity;
        for (const Arc& entry : sources[lane]) {
          best =
              std::min(best, entry.value + costs_.at(slot(entry.to), slot(v)));
        }
        rows[slot(v)].lane[lane] = best;
      }
    });
    return rows.data();
  }

 private:
  std::vector<Vertex> slot_of_;
  TiledMatrix costs_;
  PerWorker<std::vector<LaneRow>> scratch_;
};

}  // namespace fermat

#endif  // FERMAT_SOLVE_DENSE_SOLVER_H_
