// Conversions between edge lists and adjacency lists.

#ifndef FERMAT_GRAPH_GRAPH_H_
#define FERMAT_GRAPH_GRAPH_H_

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "fermat/core/arc_lists.h"
#include "fermat/core/cost.h"
#include "fermat/core/types.h"

namespace fermat {

// The costs of the steps at each vertex, cheapest first. Every step is listed
// at both of its ends.
using Graph = ArcLists;

inline LengthRange length_range(Span<Edge> edges) {
  LengthRange range;
  for (const Edge& edge : edges) range.include(edge.value);
  return range;
}

// Replaces the `value` of each edge or arc, a length, by its cost.
template <typename Step>
std::vector<Step> with_costs(std::vector<Step> steps, const StepCost& cost) {
  constexpr std::size_t kChunk = 256;
  double values[kChunk];
  for (std::size_t first = 0; first < steps.size(); first += kChunk) {
    const std::size_t count = std::min(kChunk, steps.size() - first);
    for (std::size_t i = 0; i < count; ++i) values[i] = steps[first + i].value;
    cost.apply(values, count);
    for (std::size_t i = 0; i < count; ++i) steps[first + i].value = values[i];
  }
  return steps;
}

// The edges carry costs.
inline Graph make_graph(std::size_t n, Span<Edge> edges, Executor& executor) {
  std::vector<std::size_t> next(n + 1);
  for (const Edge& edge : edges) {
    ++next[edge.from + 1];
    ++next[edge.to + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Arc> arcs(next.back());
  next.pop_back();
  for (const Edge& edge : edges) {
    executor.poll();
    arcs[next[edge.from]++] = {edge.value, edge.to};
    arcs[next[edge.to]++] = {edge.value, edge.from};
  }
  for_each_chunk(executor, nullptr, n, chunk_for(20.0 * arcs.size() / n),
                 [&](std::size_t begin, std::size_t end, int) {
                   for (std::size_t v = begin; v < end; ++v) {
                     std::sort(arcs.data() + (v > 0 ? next[v - 1] : 0),
                               arcs.data() + next[v]);
                   }
                 });
  return {std::move(arcs), next};
}

// The steps for which keep(from, arc) holds.
template <typename Keep>
std::vector<Edge> select_edges(const ArcLists& lists, Executor& executor,
                               const Keep& keep) {
  // Marks take less memory than a copy of the steps would.
  const std::size_t chunk = chunk_for(50 * lists.mean_size());
  std::vector<std::vector<std::uint8_t>> is_kept(lists.size() / chunk + 1);
  std::atomic<std::size_t> count = 0;
  for_each_chunk(executor, nullptr, lists.size(), chunk,
                 [&](std::size_t begin, std::size_t end, int) {
                   std::vector<std::uint8_t> marks;
                   for (std::size_t v = begin; v < end; ++v) {
                     for (const Arc& arc : lists[v]) {
                       marks.push_back(keep(static_cast<Vertex>(v), arc));
                     }
                   }
                   count += std::count(marks.begin(), marks.end(), 1);
                   is_kept[begin / chunk] = std::move(marks);
                 });
  std::vector<Edge> edges;
  edges.reserve(count);
  const std::uint8_t* mark = nullptr;
  for (Vertex from = 0; from < static_cast<Vertex>(lists.size()); ++from) {
    executor.poll();
    if (from % chunk == 0) mark = is_kept[from / chunk].data();
    for (const Arc& arc : lists[from]) {
      if (*mark++ == 0) continue;
      edges.push_back(
          {std::min(from, arc.to), std::max(from, arc.to), arc.value});
    }
  }
  return edges;
}

inline bool by_vertex(const Arc& a, const Arc& b) { return a.to < b.to; }

// The steps that both ends list. Each list is sorted by vertex.
inline std::vector<Edge> mutual_edges(const ArcLists& lists,
                                      Executor& executor) {
  // Lower ends ask in increasing order, so no list is searched twice.
  std::vector<Span<Arc>> unread(lists.data(), lists.data() + lists.size());
  std::vector<Edge> edges;
  for (const Vertex from : vertex_range(0, lists.size())) {
    executor.poll();
    for (const Arc& arc : unread[from]) {
      if (arc.to <= from) continue;
      Span<Arc>& rest = unread[arc.to];
      while (!rest.empty() && rest[0].to < from)
        rest = rest.slice(1, rest.size());
      if (!rest.empty() && rest[0].to == from)
        edges.push_back({from, arc.to, arc.value});
    }
  }
  return edges;
}

// The steps that either end lists. Each list is sorted by length.
inline std::vector<Edge> union_edges(const ArcLists& lists,
                                     Executor& executor) {
  return select_edges(lists, executor, [&](Vertex from, const Arc& arc) {
    return from < arc.to ||
           !std::binary_search(lists[arc.to].begin(), lists[arc.to].end(),
                               Arc{arc.value, from});
  });
}

}  // namespace fermat

#endif  // FERMAT_GRAPH_GRAPH_H_
