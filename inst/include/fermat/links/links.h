// The weighted graph of Fermat neighbours that the learners share.

#ifndef FERMAT_LINKS_LINKS_H_
#define FERMAT_LINKS_LINKS_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "fermat/core/arc_lists.h"

namespace fermat {

// A view of symmetric weights in compressed rows, each in increasing order.
struct LinkView {
  std::size_t size;
  const int* start;
  const Vertex* to;
  const double* weight;
};

// The same, owned.
struct Links {
  std::vector<int> start;
  std::vector<Vertex> to;
  std::vector<double> weight;

  LinkView view() const {
    return {start.size() - 1, start.data(), to.data(), weight.data()};
  }
};

// Each point's `count` nearest others, nearest first, point after point.
struct NeighborLists {
  std::size_t size;
  std::size_t count;
  const Vertex* index;
  const double* distance;

  // A Gaussian of an entry's distance, which is exp(-4) at a list's end.
  double closeness(std::size_t point, std::size_t rank) const {
    const double reach = distance[point * count + count - 1];
    const double share = reach > 0 ? distance[point * count + rank] / reach : 0;
    return std::exp(-4 * share * share);
  }
};

// The weight of each entry's link, and whether its other end lists it too.
struct EntryWeights {
  std::vector<double> weight;
  std::vector<unsigned char> is_mutual;
};

// A link that only one end lists, or whose ends share few neighbours, is most
// often a hub's or a bridge between groups. It gets little weight, but some, so
// that no point is cut off.
inline EntryWeights weigh_entries(const NeighborLists& lists,
                                  Executor& executor) {
  const std::size_t count = lists.count;
  EntryWeights entries{std::vector<double>(lists.size * count),
                       std::vector<unsigned char>(lists.size * count)};
  PerWorker<std::vector<unsigned char>> marks(executor);
  const auto weigh_list = [&](std::size_t from, unsigned char* is_listed) {
    const Span<Vertex> own(lists.index + from * count, count);
    is_listed[from] = 1;
    for (const Vertex to : own) is_listed[to] = 1;
    for (std::size_t rank = 0; rank < count; ++rank) {
      const Vertex* const other = lists.index + own[rank] * count;
      int shared = 1;
      double back = 0;
      for (std::size_t j = 0; j < count; ++j) {
        shared += is_listed[other[j]];
        if (other[j] == static_cast<Vertex>(from)) {
          back = lists.closeness(own[rank], j);
        }
      }
      const double forth = lists.closeness(from, rank);
      entries.weight[from * count + rank] =
          (std::sqrt(forth * back) + (forth + back) / 20) * shared / count;
      entries.is_mutual[from * count + rank] = back > 0 ? 1 : 0;
    }
    is_listed[from] = 0;
    for (const Vertex to : own) is_listed[to] = 0;
  };
  for_each_chunk(
      executor, "Weighing links", lists.size, chunk_for(3.0 * count * count),
      [&](std::size_t begin, std::size_t end, int worker) {
        unsigned char* const is_listed = marks.get(worker, lists.size).data();
        for (std::size_t v = begin; v < end; ++v) {
          weigh_list(v, is_listed);
        }
      });
  return entries;
}

// Puts each row of `links` in increasing order.
inline void sort_rows(Links& links, Executor& executor) {
  const std::size_t n = links.start.size() - 1;
  for_each_chunk(executor, nullptr, n, chunk_for(20.0 * links.to.size() / n),
                 [&](std::size_t begin, std::size_t end, int) {
                   std::vector<std::pair<Vertex, double>> row;
                   for (std::size_t v = begin; v < end; ++v) {
                     row.clear();
                     for (int a = links.start[v]; a < links.start[v + 1]; ++a) {
                       row.emplace_back(links.to[a], links.weight[a]);
                     }
                     std::sort(row.begin(), row.end());
                     for (std::size_t i = 0; i < row.size(); ++i) {
                       links.to[links.start[v] + i] = row[i].first;
                       links.weight[links.start[v] + i] = row[i].second;
                     }
                   }
                 });
}

// The links of every pair of which one lists the other.
inline Links link_neighbors(const NeighborLists& lists, Executor& executor) {
  const std::size_t n_entries = lists.size * lists.count;
  if (n_entries > std::numeric_limits<int>::max() / 2) throw GraphSizeError();
  const EntryWeights entries = weigh_entries(lists, executor);
  Links links;
  links.start.assign(lists.size + 1, static_cast<int>(lists.count));
  links.start[0] = 0;
  for (std::size_t e = 0; e < n_entries; ++e) {
    if (entries.is_mutual[e] == 0) ++links.start[lists.index[e] + 1];
  }
  std::partial_sum(links.start.begin(), links.start.end(), links.start.begin());
  links.to.resize(links.start.back());
  links.weight.resize(links.start.back());
  std::vector<int> next = links.start;
  const auto add = [&](Vertex from, Vertex to, double weight) {
    links.to[next[from]] = to;
    links.weight[next[from]++] = weight;
  };
  for (const Vertex from : vertex_range(0, lists.size)) {
    executor.poll();
    for (std::size_t e = from * lists.count; e < (from + 1) * lists.count;
         ++e) {
      add(from, lists.index[e], entries.weight[e]);
      if (entries.is_mutual[e] == 0) {
        add(lists.index[e], from, entries.weight[e]);
      }
    }
  }
  sort_rows(links, executor);
  return links;
}

}  // namespace fermat

#endif  // FERMAT_LINKS_LINKS_H_
