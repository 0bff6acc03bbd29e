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
#include <utility>
#include <vector>

#include "fermat/links/links.h"

namespace fermat {

// The `cell` of each node, numbered in the order of their first nodes.
struct Partition {
  std::vector<Vertex> cell;
  std::size_t n_cells;
};

// Calls body(node) for every node, in parallel.
template <typename Body>
void for_each_node(const LinkView& links, Executor& executor,
                   const Body& body) {
  for_each_chunk(executor, nullptr, links.size,
                 chunk_for(10.0 * links.start[links.size] / links.size),
                 [&](std::size_t begin, std::size_t end, int) {
                   for (std::size_t v = begin; v < end; ++v) {
                     body(static_cast<Vertex>(v));
                   }
                 });
}

// Each node's closest neighbour and their closeness, which is 0 if it has none.
inline std::vector<Arc> closest_neighbors(const LinkView& links,
                                          Executor& executor) {
  std::vector<double> volume(links.size);
  for_each_node(links, executor, [&](Vertex v) {
    volume[v] = std::accumulate(links.weight + links.start[v],
                                links.weight + links.start[v + 1], 0.0);
  });
  std::vector<Arc> closest(links.size, {0, kNoVertex});
  for_each_node(links, executor, [&](Vertex v) {
    for (int a = links.start[v]; a < links.start[v + 1]; ++a) {
      const Vertex to = links.to[a];
      const double closeness = links.weight[a] / (volume[v] * volume[to]);
      if (to != v && closeness > closest[v].value) closest[v] = {closeness, to};
    }
  });
  return closest;
}

// One round, of at most `most_joins`. Closest first, a node that is still alone
// joins its closest neighbour's cell.
inline Partition join_closest(const LinkView& links, std::size_t most_joins,
                              Executor& executor) {
  const std::vector<Arc> closest = closest_neighbors(links, executor);
  std::vector<Arc> queue;
  for (const Vertex v : vertex_range(0, links.size)) {
    if (closest[v].to != kNoVertex) queue.push_back({-closest[v].value, v});
  }
  std::sort(queue.begin(), queue.end());
  // Joins far weaker than the round's best quarter wait for a later round.
  const double weakest = queue.empty() ? 0 : queue[queue.size() / 4].value / 3;
  std::vector<Vertex> leader(links.size, kNoVertex);
  for (const Arc& entry : queue) {
    if (most_joins == 0 || entry.value > weakest) break;
    if (leader[entry.to] != kNoVertex) continue;
    const Vertex other = closest[entry.to].to;
    if (leader[other] == kNoVertex) leader[other] = other;
    leader[entry.to] = leader[other];
    --most_joins;
  }
  Partition partition{std::vector<Vertex>(links.size, kNoVertex), 0};
  for (const Vertex v : vertex_range(0, links.size)) {
    Vertex& cell = partition.cell[leader[v] == kNoVertex ? v : leader[v]];
    if (cell == kNoVertex) cell = static_cast<Vertex>(partition.n_cells++);
    partition.cell[v] = cell;
  }
  return partition;
}

// The links between cells. A cell's link to itself holds the weight inside it.
inline Links contract(const LinkView& links, const Partition& partition,
                      Executor& executor) {
  std::vector<int> first(partition.n_cells + 1);
  for (const Vertex cell : partition.cell) ++first[cell + 1];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<Vertex> members(links.size);
  std::vector<int> next = first;
  for (const Vertex v : vertex_range(0, links.size)) {
    members[next[partition.cell[v]]++] = v;
  }
  PerWorker<std::vector<int>> places(executor);
  const ArcLists rows = ArcLists::build(
      executor, nullptr, partition.n_cells,
      chunk_for(20.0 * links.start[links.size] / partition.n_cells),
      [&](std::size_t cell, std::vector<Arc>& row, int worker) {
        std::vector<int>& place = places.get(worker, partition.n_cells, -1);
        for (const Vertex v :
             Span<Vertex>(members).slice(first[cell], first[cell + 1])) {
          for (int a = links.start[v]; a < links.start[v + 1]; ++a) {
            const Vertex to = partition.cell[links.to[a]];
            if (place[to] < 0) {
              place[to] = static_cast<int>(row.size());
              row.push_back({0, to});
            }
            row[place[to]].value += links.weight[a];
          }
        }
        for (const Arc& arc : row) place[arc.to] = -1;
      });
  Links contracted{{0}, {}, {}};
  contracted.to.reserve(rows.arc_count());
  contracted.weight.reserve(rows.arc_count());
  for (std::size_t cell = 0; cell < rows.size(); ++cell) {
    for (const Arc& arc : rows[cell]) {
      contracted.to.push_back(arc.to);
      contracted.weight.push_back(arc.value);
    }
    contracted.start.push_back(static_cast<int>(contracted.to.size()));
  }
  sort_rows(contracted, executor);
  return contracted;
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
        sum += links.weight[a] * walks[links.to[a]];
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
  Coarsening coarse{{vertex_range(0, links.size), links.size}, {}};
  LinkView level = links;
  for (bool is_shrinking = true; is_shrinking && level.size > size;) {
    const Partition round = join_closest(level, level.size - size, executor);
    is_shrinking = round.n_cells < level.size;
    for (Vertex& cell : coarse.partition.cell) cell = round.cell[cell];
    coarse.partition.n_cells = round.n_cells;
    coarse.links = contract(level, round, executor);
    level = coarse.links.view();
  }
  return coarse;
}

}  // namespace fermat

#endif  // FERMAT_LINKS_COARSEN_H_
