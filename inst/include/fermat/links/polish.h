// Moves the nodes of a neighbour graph to the cluster that three steps of a
// walk lead to.
//
// This is kernel k-means (Dhillon, Guan and Kulis 2004), so a large cluster
// does not swallow a small one as it would in a vote.

#ifndef FERMAT_LINKS_POLISH_H_
#define FERMAT_LINKS_POLISH_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fermat/links/links.h"

namespace fermat {

// The chance of each cluster after three steps from each node. Only the nodes
// from which those can cross a border have a list of their own.
class ClustersReached {
 public:
  ClustersReached(const LinkView& links, Span<double> degree,
                  const std::vector<Vertex>& cluster, Executor& executor)
      : cluster_(cluster), place_(links.size, kNoVertex) {
    const std::vector<Vertex> nodes = beside_borders(links, executor);
    const std::size_t chunk =
        chunk_for(10.0 * links.start[links.size] / links.size);
    for (int step = 0; step < kSteps; ++step) {
      lists_ =
          ArcLists::build(executor, nullptr, nodes.size(), chunk,
                          [&](std::size_t i, std::vector<Arc>& list, int) {
                            step_from(nodes[i], links, degree[nodes[i]], list);
                          });
      for (const Vertex i : vertex_range(0, nodes.size())) place_[nodes[i]] = i;
    }
  }

  // Calls visit(chance, cluster) for each that a node reaches.
  template <typename Visit>
  void for_each(Vertex node, const Visit& visit) const {
    if (place_[node] == kNoVertex) return visit(1.0, cluster_[node]);
    for (const Arc& arc : lists_[place_[node]]) visit(arc.value, arc.to);
  }

 private:
  static constexpr std::uint8_t kSteps = 3;

  std::vector<Vertex> beside_borders(const LinkView& links,
                                     Executor& executor) const {
    // How many steps take each node across, or 0 if that is not known yet.
    std::vector<std::uint8_t> steps(links.size);
    for_each_node(links, executor, [&](Vertex v) {
      for (int a = links.start[v]; a < links.start[v + 1]; ++a) {
        if (cluster_[links.to[a]] != cluster_[v]) steps[v] = 1;
      }
    });
    std::vector<Vertex> nodes;
    for (std::uint8_t step = 1; step <= kSteps; ++step) {
      for (Vertex v = 0; v < static_cast<Vertex>(links.size); ++v) {
        if (steps[v] != step) continue;
        executor.poll();
        nodes.push_back(v);
        for (int a = links.start[v]; a < links.start[v + 1]; ++a) {
          if (steps[links.to[a]] == 0) steps[links.to[a]] = step + 1;
        }
      }
    }
    return nodes;
  }

  // Fills the empty `list` with the chances after one step more.
  void step_from(Vertex node, const LinkView& links, double degree,
                 std::vector<Arc>& list) const {
    for (int a = links.start[node]; a < links.start[node + 1]; ++a) {
      for_each(links.to[a], [&](double chance, Vertex to) {
        auto same = std::find_if(list.begin(), list.end(),
                                 [&](Arc x) { return x.to == to; });
        if (same == list.end()) same = list.insert(same, {0, to});
        same->value += links.weight(a) * chance;
      });
    }
    for (Arc& arc : list) arc.value /= degree;
    // Faint chances would make every list as long as there are clusters.
    const auto is_faint = [&](Arc x) {
      return x.value < 1e-3 && x.to != cluster_[node];
    };
    list.erase(std::remove_if(list.begin(), list.end(), is_faint), list.end());
  }

  Span<Vertex> cluster_;
  std::vector<Vertex> place_;  // of each node's list
  ArcLists lists_;
};

// A node moves only between clusters that have the same `family`, and not at
// all if that would leave a cluster empty.
inline std::vector<Vertex> polish(const LinkView& links,
                                  std::vector<Vertex> cluster,
                                  const std::vector<Vertex>& family,
                                  Executor& executor) {
  constexpr int kRounds = 10;
  const auto n = static_cast<Vertex>(links.size);
  std::vector<double> degree(links.size);
  for_each_node(links, executor,
                [&](Vertex v) { degree[v] = links.degree(v); });
  for (int round = 0; round < kRounds; ++round) {
    const ClustersReached reached(links, degree, cluster, executor);
    std::vector<double> volume(family.size());
    std::vector<double> kept(family.size());
    std::vector<std::size_t> sizes(family.size());
    for (Vertex v = 0; v < n; ++v) {
      ++sizes[cluster[v]];
      volume[cluster[v]] += degree[v];
      reached.for_each(v, [&](double chance, Vertex to) {
        if (to == cluster[v]) kept[to] += degree[v] * chance;
      });
    }
    std::size_t n_moved = 0;
    for (Vertex v = 0; v < n; ++v) {
      Arc best{-kInfinity, cluster[v]};
      reached.for_each(v, [&](double chance, Vertex to) {
        const double closeness =
            (2 * chance - kept[to] / volume[to]) / volume[to];
        const bool is_open = family[to] == family[cluster[v]];
        if (is_open && closeness > best.value) best = {closeness, to};
      });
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
