// Moves the nodes of a graph to the cluster that three steps of a walk lead to.
//
// This is kernel k-means (Dhillon, Guan and Kulis 2004), so a large cluster
// does not swallow a small one as it would in a vote.

#ifndef FERMAT_LINKS_POLISH_H_
#define FERMAT_LINKS_POLISH_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fermat/links/links.h"

namespace fermat {

// For each node, the chance of each cluster after three steps.
inline ArcLists clusters_reached(const LinkView& links,
                                 const std::vector<double>& degree,
                                 const std::vector<Vertex>& cluster,
                                 Executor& executor) {
  const std::size_t chunk =
      chunk_for(10.0 * links.start[links.size] / links.size);
  ArcLists reached = ArcLists::build(executor, nullptr, links.size, chunk,
                                     [&](std::size_t v, auto& list, int) {
                                       list.push_back({1, cluster[v]});
                                     });
  for (int step = 0; step < 3; ++step) {
    reached = ArcLists::build(
        executor, nullptr, links.size, chunk,
        [&](std::size_t v, std::vector<Arc>& list, int) {
          for (int a = links.start[v]; a < links.start[v + 1]; ++a) {
            for (const Arc& next : reached[links.to[a]]) {
              auto same = std::find_if(list.begin(), list.end(),
                                       [&](Arc x) { return x.to == next.to; });
              if (same == list.end()) same = list.insert(same, {0, next.to});
              same->value += links.weight(a) * next.value;
            }
          }
          for (Arc& arc : list) arc.value /= degree[v];
          // Faint chances would make every list as long as there are clusters.
          const auto is_faint = [&](Arc x) {
            return x.value < 1e-3 && x.to != cluster[v];
          };
          list.erase(std::remove_if(list.begin(), list.end(), is_faint),
                     list.end());
        });
  }
  return reached;
}

// A node moves only between clusters that have the same `family`, and not at
// all if that would leave a cluster empty.
inline std::vector<Vertex> polish(const LinkView& links,
                                  std::vector<Vertex> cluster,
                                  const std::vector<Vertex>& family,
                                  Executor& executor) {
  constexpr int kRounds = 10;
  std::vector<double> degree(links.size);
  for_each_node(links, executor,
                [&](Vertex v) { degree[v] = links.degree(v); });
  for (int round = 0; round < kRounds; ++round) {
    const ArcLists reached = clusters_reached(links, degree, cluster, executor);
    std::vector<double> volume(family.size());
    std::vector<double> kept(family.size());
    std::vector<std::size_t> sizes(family.size());
    for (std::size_t v = 0; v < links.size; ++v) {
      ++sizes[cluster[v]];
      volume[cluster[v]] += degree[v];
      for (const Arc& arc : reached[v]) {
        if (arc.to == cluster[v]) kept[arc.to] += degree[v] * arc.value;
      }
    }
    std::size_t n_moved = 0;
    for (std::size_t v = 0; v < links.size; ++v) {
      Arc best{-kInfinity, cluster[v]};
      for (const auto& [chance, to] : reached[v]) {
        const double closeness =
            (2 * chance - kept[to] / volume[to]) / volume[to];
        const bool is_open = family[to] == family[cluster[v]];
        if (is_open && closeness > best.value) best = {closeness, to};
      }
      if (best.to == cluster[v] || sizes[cluster[v]] == 1) continue;
      --sizes[cluster[v]];
      ++sizes[best.to];
      cluster[v] = best.to;
      ++n_moved;
    }
    if (n_moved <= links.size / 2000) break;
  }
  return cluster;
}

}  // namespace fermat

#endif  // FERMAT_LINKS_POLISH_H_
