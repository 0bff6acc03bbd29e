// Gathers the nodes of a weighted graph into cells.
//
// Two cells are as close as the weight between them over the product of their
// volumes (Bonald, Charpentier, Galland and Hollocou 2018, "Hierarchical graph
// clustering using node pair sampling"). Small cells therefore join first, but
// a group with few links to the rest stays whole and apart however small it is,
// where a sample would miss it. Each round makes many of the closest joins at
// once, so the whole costs a few passes over the graph.

#ifndef FERMAT_LINKS_COARSEN_H_
#define FERMAT_LINKS_COARSEN_H_

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "fermat/links/cell_graph.h"

namespace fermat {

// Each cell's closest neighbour and their closeness, which is 0 if it has none.
// `n_links` counts the links between cells.
struct Closest {
  std::vector<Arc> of_cell;
  std::size_t n_links;
};

inline Closest closest_cells(const LinkView& links, const Partition& partition,
                             Executor& executor) {
  std::vector<double> volume(partition.n_cells);
  for (Vertex v = 0; v < static_cast<Vertex>(links.size); ++v) {
    executor.poll();
    volume[partition.cell[v]] += links.degree(v);
  }
  std::vector<Arc> closest(partition.n_cells, {0, kNoVertex});
  std::vector<int> sizes(partition.n_cells);
  CellGraph(links, partition, executor)
      .for_each_row([&](Vertex cell, Span<Arc> row) {
        Arc best{0, kNoVertex};
        for (const auto& [weight, to] : row) {
          const Arc other{-weight / (volume[cell] * volume[to]), to};
          if (to != cell && other < best) best = other;
        }
        closest[cell] = {-best.value, best.to};
        sizes[cell] = static_cast<int>(row.size());
      });
  return {std::move(closest),
          std::accumulate(sizes.begin(), sizes.end(), std::size_t{0})};
}

// One round, of at most `most_joins`. Closest first, a node that is still alone
// joins its closest neighbour's cell. Cells are numbered by their first nodes.
inline Partition join_closest(Span<Arc> closest, std::size_t most_joins,
                              Executor& executor) {
  const std::size_t n = closest.size();
  std::vector<Arc> queue;
  queue.reserve(n);
  for (const Vertex v : vertex_range(0, n)) {
    if (closest[v].to != kNoVertex) queue.push_back({-closest[v].value, v});
  }
  std::sort(queue.begin(), queue.end(), [&](const Arc& a, const Arc& b) {
    executor.poll();
    return a < b;
  });
  // Joins far weaker than the round's best quarter wait for a later round.
  const double weakest = queue.empty() ? 0 : queue[queue.size() / 4].value / 3;
  std::vector<Vertex> leader(n, kNoVertex);
  for (const Arc& entry : queue) {
    if (most_joins == 0 || entry.value > weakest) break;
    if (leader[entry.to] != kNoVertex) continue;
    const Vertex other = closest[entry.to].to;
    if (leader[other] == kNoVertex) leader[other] = other;
    leader[entry.to] = leader[other];
    --most_joins;
  }
  Partition partition{std::vector<Vertex>(n, kNoVertex), 0};
  for (const Vertex v : vertex_range(0, n)) {
    Vertex& cell = partition.cell[leader[v] == kNoVertex ? v : leader[v]];
    if (cell == kNoVertex) cell = static_cast<Vertex>(partition.n_cells++);
    partition.cell[v] = cell;
  }
  return partition;
}

// The node of each cell at which the most short walks within the cell end.
inline std::vector<Vertex> central_nodes(const LinkView& links,
                                         const Partition& partition,
                                         Executor& executor) {
  std::vector<double> walks(links.size, 1);
  std::vector<double> longer(links.size);
  for (int step = 0; step < 3; ++step) {
    for_each_node(links, executor, [&](Vertex v) {
      double sum = 0;
      for (int a = links.start[v]; a < links.start[v + 1]; ++a) {
        if (partition.cell[links.to[a]] != partition.cell[v]) continue;
        sum += links.weight(a) * walks[links.to[a]];
      }
      longer[v] = sum;
    });
    walks.swap(longer);
  }
  std::vector<Vertex> centers(partition.n_cells, kNoVertex);
  for (const Vertex v : vertex_range(0, links.size)) {
    Vertex& center = centers[partition.cell[v]];
    // The two nodes of a pair tie, and rounding must not choose between them.
    if (center == kNoVertex || walks[v] > walks[center] * (1 + 1e-6)) {
      center = v;
    }
  }
  return centers;
}

struct Coarsening {
  Partition partition;
  Links links;
};

// Gives `size` cells, or one for each component if those are more. The graph
// has more than `size` nodes.
inline Coarsening coarsen(const LinkView& links, std::size_t size,
                          Executor& executor) {
  const auto singles = [](std::size_t n) {
    return Partition{vertex_range(0, n), n};
  };
  Coarsening coarse{singles(links.size), {}};
  // The last graph that was stored, and the cell of each of its nodes.
  LinkView level = links;
  Partition of_level = singles(links.size);
  for (bool is_done = false; !is_done;) {
    const Closest closest = closest_cells(level, of_level, executor);
    const Partition round =
        join_closest(closest.of_cell, of_level.n_cells - size, executor);
    is_done = round.n_cells == size || round.n_cells == of_level.n_cells;
    for (Partition* const partition : {&coarse.partition, &of_level}) {
      for (Vertex& cell : partition->cell) cell = round.cell[cell];
      partition->n_cells = round.n_cells;
    }
    // Storing speeds the later rounds, once it takes little memory.
    if (is_done || 8 * closest.n_links <=
                       static_cast<std::size_t>(links.start[links.size])) {
      coarse.links = CellGraph(level, of_level, executor).store();
      level = coarse.links.view();
      of_level = singles(level.size);
    }
  }
  return coarse;
}

}  // namespace fermat

#endif  // FERMAT_LINKS_COARSEN_H_
