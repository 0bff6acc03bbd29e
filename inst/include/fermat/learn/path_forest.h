// The optimal paths from the nearest of several sources, and sums along them.

#ifndef FERMAT_LEARN_PATH_FOREST_H_
#define FERMAT_LEARN_PATH_FOREST_H_

#include <queue>
#include <tuple>
#include <vector>

#include "fermat/core/executor.h"
#include "fermat/core/types.h"
#include "fermat/graph/graph.h"

namespace fermat {

struct PathForest {
  std::vector<Vertex> order;   // what paths reach, cheapest first
  std::vector<Vertex> parent;  // kNoVertex at a source, and out of reach
};

// Dijkstra's search. A cost is kept as two doubles, so that one long step does
// not absorb the steps that follow it.
inline PathForest path_forest(const Graph& graph, Span<Vertex> sources,
                              Executor& executor) {
  struct Cost {
    double high;
    double low;

    Cost plus(double step) const {
      const double sum = high + step;
      const double lost =
          high >= step ? (high - sum) + step : (step - sum) + high;
      const double total = sum + (lost + low);
      return {total, (sum - total) + (lost + low)};
    }
    bool operator<(const Cost& other) const {
      return std::tie(high, low) < std::tie(other.high, other.low);
    }
  };
  struct Label {
    Cost cost;
    Vertex vertex;

    // The greatest leaves the heap first.
    bool operator<(const Label& other) const { return other.cost < cost; }
  };
  constexpr Cost kSettled = {-1, 0};

  PathForest forest{{}, std::vector<Vertex>(graph.size(), kNoVertex)};
  forest.order.reserve(graph.size());
  std::vector<Cost> best(graph.size(), {kInfinity, 0});
  std::priority_queue<Label> heap;
  const auto settle = [&](Vertex from, const Cost& cost) {
    forest.order.push_back(from);
    for (const Arc& arc : graph[from]) {
      const Cost next = cost.plus(arc.value);
      if (!(next < best[arc.to])) continue;
      best[arc.to] = next;
      forest.parent[arc.to] = from;
      heap.push({next, arc.to});
    }
  };
  for (const Vertex source : sources) best[source] = kSettled;
  for (const Vertex source : sources) settle(source, {0, 0});
  while (!heap.empty()) {
    executor.poll();
    const Label label = heap.top();
    heap.pop();
    if (best[label.vertex].high < 0) continue;
    best[label.vertex] = kSettled;
    settle(label.vertex, label.cost);
  }
  return forest;
}

// Adds to each vertex's value those of the vertices before it on its path.
inline void sum_from_sources(const PathForest& forest, double* values) {
  for (const Vertex v : forest.order) {
    if (forest.parent[v] != kNoVertex) values[v] += values[forest.parent[v]];
  }
}

// Adds to each vertex's value those of the vertices whose paths pass it.
inline void sum_from_leaves(const PathForest& forest, double* values) {
  for (auto v = forest.order.rbegin(); v != forest.order.rend(); ++v) {
    if (forest.parent[*v] != kNoVertex) values[forest.parent[*v]] += values[*v];
  }
}

}  // namespace fermat

#endif  // FERMAT_LEARN_PATH_FOREST_H_
