// The nearest rows in the Fermat distance, without a matrix. A list holds the
// cost to each row and its number, nearest first and the lower row on a tie.
// Costs that round to one number need not tie: see ranked_search.h.

#ifndef FERMAT_QUERY_NEAREST_H_
#define FERMAT_QUERY_NEAREST_H_

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "fermat/graph/graph.h"
#include "fermat/graph/path_tree.h"
#include "fermat/graph/spanning.h"
#include "fermat/query/nearest_by_merging.h"
#include "fermat/query/ranked_search.h"
#include "fermat/query/stopped_search.h"
#include "fermat/search/neighbors.h"
#include "fermat/solve/solver.h"

namespace fermat {

inline constexpr char kNearestPhase[] = "Finding Fermat neighbours";

// The rows at each of n vertices, in increasing order and at no cost.
inline ArcLists rows_at_vertices(std::size_t n, Span<Vertex> vertex_of_row) {
  std::vector<std::size_t> next(n + 1);
  for (const Vertex v : vertex_of_row) ++next[v + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  next.pop_back();
  std::vector<Arc> rows(vertex_of_row.size());
  for (std::size_t r = 0; r < rows.size(); ++r) {
    rows[next[vertex_of_row[r]]++] = {0, static_cast<Vertex>(r)};
  }
  return {std::move(rows), next};
}

// The searches of one worker, which serve any number of ends.
class RowSearch {
 public:
  RowSearch(const Graph& graph, Combine combine, std::size_t count)
      : stopped_(graph, combine, count),
        ranked_(graph),
        combine_(combine),
        count_(count) {}

  // Fills the empty `list`. With Combine::kMax, any of the rows that tie with
  // the last may end it.
  void run(Span<Arc> end, const ArcLists& rows_at, std::vector<Arc>& list) {
    const Span<Arc> found = stopped_.run(end);
    const auto may_tie = [](const Arc& a, const Arc& b) {
      return !is_surely_above(b.value, a.value);
    };
    if (combine_ == Combine::kSum &&
        std::adjacent_find(found.begin(), found.end(), may_tie) !=
            found.end()) {
      ranked_.run(end, rows_at, count_, list);
      return;
    }
    for (const Arc& vertex : found) {
      if (list.size() >= count_ && vertex.value > list.back().value) break;
      for (const Arc& row : rows_at[vertex.to].slice(0, count_)) {
        list.push_back({vertex.value, row.to});
      }
    }
    keep_nearest(list, {count_, false});
  }

 private:
  StoppedSearch stopped_;
  RankedSearch ranked_;
  Combine combine_;
  std::size_t count_;
};

// The `count` nearest rows to each end, or all that it can reach.
inline ArcLists nearest_rows(const Graph& graph, Combine combine,
                             const ArcLists& rows_at, const Ends& ends,
                             std::size_t count, Executor& executor) {
  PerWorker<RowSearch> searches(executor);
  ArcLists nearest = ArcLists::build(
      executor, kNearestPhase, ends.size(), chunk_for(10.0 * count * count),
      [&](std::size_t i, std::vector<Arc>& list, int worker) {
        searches.get(worker, graph, combine, count).run(ends[i], rows_at, list);
      });
  if (combine == Combine::kSum) return nearest;
  return with_lowest_last_rows(nearest, graph, rows_at, ends, count, executor);
}

}  // namespace fermat

#endif  // FERMAT_QUERY_NEAREST_H_
