// Gathers the nodes of a neighbour graph into supernodes.
//
// Two supernodes are as close as the weight between them over the product of
// their volumes (Bonald, Charpentier, Galland and Hollocou 2018, "Hierarchical
// graph clustering using node pair sampling"). Small supernodes therefore join
// first, but a group with few links to the rest stays whole and apart however
// small it is, where a sample would miss it. Each round makes many of the
// closest joins at once, so the whole costs a few passes over the graph.

#ifndef FERMAT_LINKS_COARSEN_H_
#define FERMAT_LINKS_COARSEN_H_

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "fermat/links/coarse_graph.h"

namespace fermat {

// Each supernode's closest neighbour and their closeness, which is 0 if it has
// none. `n_links` counts the links between supernodes.
struct Closest {
  std::vector<Arc> of_supernode;
  std::size_t n_links;
};

inline Closest closest_supernodes(const LinkView& links,
                                  const Partition& partition,
                                  Executor& executor) {
  std::vector<double> volume(partition.n_supernodes);
  for (Vertex v = 0; v < static_cast<Vertex>(links.size); ++v) {
    executor.poll();
    volume[partition.supernode[v]] += links.degree(v);
  }
  std::vector<Arc> closest(partition.n_supernodes, {0, kNoVertex});
  std::vector<int> sizes(partition.n_supernodes);
  CoarseGraph(links, partition, executor)
      .for_each_row([&](Vertex supernode, Span<Arc> row) {
        Arc best{0, kNoVertex};
        for (const auto& [weight, to] : row) {
          const Arc other{-weight / (volume[supernode] * volume[to]), to};
          if (to != supernode && other < best) best = other;
        }
        closest[supernode] = {-best.value, best.to};
        sizes[supernode] = static_cast<int>(row.size());
      });
  return {std::move(closest),
          std::accumulate(sizes.begin(), sizes.end(), std::size_t{0})};
}

// One round, of at most `most_joins`. Closest first, a node that is still alone
// joins its closest neighbour's supernode. Supernodes are numbered by their
// first nodes.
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
    Vertex& supernode =
        partition.supernode[leader[v] == kNoVertex ? v : leader[v]];
    if (supernode == kNoVertex)
      supernode = static_cast<Vertex>(partition.n_supernodes++);
    partition.supernode[v] = supernode;
  }
  return partition;
}

// The node of each supernode at which the most short walks within the supernode
// end.
inline std::vector<Vertex> central_nodes(const LinkView& links,
                                         const Partition& partition,
                                         Executor& executor) {
  std::vector<double> walks(links.size, 1);
  std::vector<double> longer(links.size);
  for (int round = 0; round < 3; ++round) {
    for_each_node(links, executor, [&](Vertex v) {
      double sum = 0;
      for (int a = links.start[v]; a < links.start[v + 1]; ++a) {
        if (partition.supernode[links.to[a]] != partition.supernode[v])
          continue;
        sum += links.weight(a) * walks[links.to[a]];
      }
      longer[v] = sum;
    });
    walks.swap(longer);
  }
  std::vector<Vertex> centers(partition.n_supernodes, kNoVertex);
  for (const Vertex v : vertex_range(0, links.size)) {
    Vertex& center = centers[partition.supernode[v]];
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

// Gives `size` supernodes, or one for each component if those are more. The
// graph has more than `size` nodes.
inline Coarsening coarsen(const LinkView& links, std::size_t size,
                          Executor& executor) {
  const auto singles = [](std::size_t n) {
    return Partition{vertex_range(0, n), n};
  };
  Coarsening coarse{singles(links.size), {}};
  // The last graph that was stored, and the supernode of each of its nodes.
  LinkView level = links;
  Partition of_level = singles(links.size);
  for (bool is_done = false; !is_done;) {
    const Closest closest = closest_supernodes(level, of_level, executor);
    const Partition round = join_closest(
        closest.of_supernode, of_level.n_supernodes - size, executor);
    is_done = round.n_supernodes == size ||
              round.n_supernodes == of_level.n_supernodes;
    for (Partition* const partition : {&coarse.partition, &of_level}) {
      for (Vertex& supernode : partition->supernode)
        supernode = round.supernode[supernode];
      partition->n_supernodes = round.n_supernodes;
    }
    // Storing speeds the later rounds, once it takes little memory.
    if (is_done || 8 * closest.n_links <=
                       static_cast<std::size_t>(links.start[links.size])) {
      coarse.links = CoarseGraph(level, of_level, executor).store();
      level = coarse.links.view();
      of_level = singles(level.size);
    }
  }
  return coarse;
}

}  // namespace fermat

#endif  // FERMAT_LINKS_COARSEN_H_
