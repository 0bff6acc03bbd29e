// The nearest rows in the Fermat distance.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "fermat/query/nearest.h"
#include "fermat/query/nearest_sources.h"
#include "r_executor.h"
#include "r_graph.h"

using fermat::Arc;
using fermat::Vertex;

namespace {

// list(index, distance), with `count` columns and a row for each of n lists.
// fill(i, list, worker) writes list i; NA and Inf pad a short one.
template <typename Fill>
Rcpp::List neighbor_matrices(std::size_t n, std::size_t count,
                             const fermat::Finisher& finisher,
                             fermat::Executor& executor, const Fill& fill,
                             const char* phase = nullptr) {
  Rcpp::IntegerVector index = allocate<INTSXP>(n * count);
  Rcpp::NumericVector distance = allocate<REALSXP>(n * count);
  index.attr("dim") = distance.attr("dim") =
      Rcpp::IntegerVector::create(n, count);
  int* const indices = index.begin();
  double* const distances = distance.begin();
  fermat::for_each_chunk(
      executor, phase, n, fermat::chunk_for(10.0 * count * count),
      [&](std::size_t begin, std::size_t end, int worker) {
        std::vector<Arc> list;
        for (std::size_t i = begin; i < end; ++i) {
          list.clear();
          fill(i, list, worker);
          for (std::size_t j = 0; j < count; ++j) {
            const bool is_found = j < list.size();
            indices[j * n + i] = is_found ? list[j].to + 1 : NA_INTEGER;
            distances[j * n + i] = is_found ? list[j].value : fermat::kInfinity;
          }
        }
        for (std::size_t j = 0; j < count; ++j) {
          finisher.apply(distances + j * n + begin, end - begin);
        }
      });
  return Rcpp::List::create(Rcpp::Named("index") = index,
                            Rcpp::Named("distance") = distance);
}

// The costs of the `count` cheapest steps at each vertex, and of those that may
// tie with the last. No path to one of a vertex's `count` nearest takes
// another.
fermat::ArcLists cheapest_steps(std::size_t n, const Rcpp::List& graph,
                                const fermat::StepCost& cost, std::size_t count,
                                fermat::Executor& executor) {
  const int* const from = INTEGER(graph["from"]);
  const int* const to = INTEGER(graph["to"]);
  const fermat::Span<double> length = as_span(graph["length"]);
  // The edges at each vertex, by number: a quarter of the size of their arcs.
  std::vector<std::size_t> start(n + 1);
  for (std::size_t e = 0; e < length.size(); ++e) {
    executor.poll();
    ++start[from[e] - 1];
    ++start[to[e] - 1];
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
  if (length.size() > std::numeric_limits<std::uint32_t>::max()) {
    throw fermat::GraphSizeError();
  }
  std::vector<std::uint32_t> edges(start[n]);
  for (std::uint32_t e = 0; e < length.size(); ++e) {
    executor.poll();
    edges[--start[from[e] - 1]] = edges[--start[to[e] - 1]] = e;
  }
  return fermat::ArcLists::build(
      executor, nullptr, n, fermat::chunk_for(50.0 * edges.size() / n),
      [&](std::size_t v, std::vector<Arc>& list, int) {
        for (std::size_t i = start[v]; i < start[v + 1]; ++i) {
          const std::uint32_t e = edges[i];
          const auto other = static_cast<Vertex>(from[e] - 1 - v + to[e] - 1);
          list.push_back({length[e], other});
        }
        list = fermat::with_costs(std::move(list), cost);
        std::sort(list.begin(), list.end());
        while (
            list.size() > count &&
            fermat::is_surely_above(list.back().value, list[count - 1].value)) {
          list.pop_back();
        }
      });
}

struct GraphOfRows {
  fermat::Graph graph;
  fermat::ArcLists rows_at;
};

}  // namespace

// The nearest other rows to each row.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_nearest_to_rows(int n_points, const Rcpp::List& graph,
                               double alpha,
                               const Rcpp::IntegerVector& point_of_row,
                               int count, const Rcpp::List& units,
                               const Rcpp::List& run) {
  RExecutor executor(run);
  const auto n = static_cast<std::size_t>(n_points);
  const std::vector<Vertex> vertex_of_row = as_vertices(point_of_row);
  const fermat::ArcLists rows_at = fermat::rows_at_vertices(n, vertex_of_row);
  const fermat::StepCost cost = graph_cost(SEXP(graph), alpha, {}, executor);
  // find(vertex, list, worker) lists one row more, as one may be the row
  // itself.
  const auto other_rows = [&](const auto& find) {
    return neighbor_matrices(
        vertex_of_row.size(), count, {cost, as_units(units)}, executor,
        [&](std::size_t row, std::vector<Arc>& list, int worker) {
          find(vertex_of_row[row], list, worker);
          const auto is_own = [&](const Arc& arc) {
            return arc.to == static_cast<Vertex>(row);
          };
          list.erase(std::remove_if(list.begin(), list.end(), is_own),
                     list.end());
        },
        fermat::kNearestPhase);
  };
  if (cost.combine() == fermat::Combine::kMax) {
    const fermat::ArcLists nearest = fermat::nearest_rows_by_merging(
        cost_edges(n, SEXP(graph), cost, executor), vertex_of_row, rows_at,
        count + 1, executor);
    return other_rows([&](Vertex v, std::vector<Arc>& list, int) {
      list.assign(nearest[v].begin(), nearest[v].end());
    });
  }
  const fermat::Graph steps =
      cheapest_steps(n, graph, cost, count + 1, executor);
  fermat::PerWorker<fermat::RowSearch> searches(executor);
  return other_rows([&](Vertex v, std::vector<Arc>& list, int worker) {
    const Arc source{0, v};
    searches.get(worker, steps, cost.combine(), count + 1)
        .run({&source, 1}, rows_at, list);
  });
}

// The nearest rows to each end.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_nearest_to_ends(const Rcpp::Environment& store, int n_points,
                               const Rcpp::Nullable<Rcpp::List>& graph,
                               double alpha,
                               const Rcpp::IntegerVector& point_of_row,
                               const Rcpp::List& ends, int count,
                               const Rcpp::List& units, const Rcpp::List& run) {
  RExecutor executor(run);
  const auto& kept = kept_for_graph<GraphOfRows>(
      store, graph, alpha, range_of(ends), executor,
      [&](const fermat::StepCost& cost) {
        return GraphOfRows{
            cost_graph(n_points, graph, cost, executor),
            fermat::rows_at_vertices(n_points, as_vertices(point_of_row))};
      });
  const fermat::StepCost& cost = kept.cost;
  const fermat::ArcLists nearest = fermat::nearest_rows(
      kept.prepared.graph, cost.combine(), kept.prepared.rows_at,
      as_ends(ends, cost), count, executor);
  return neighbor_matrices(nearest.size(), count, {cost, as_units(units)},
                           executor,
                           [&](std::size_t i, std::vector<Arc>& list, int) {
                             list.assign(nearest[i].begin(), nearest[i].end());
                           });
}

// The nearest of some points to each end, as positions in `sources`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_nearest_sources(const Rcpp::Environment& store, int n_points,
                               const Rcpp::Nullable<Rcpp::List>& graph,
                               double alpha, const Rcpp::IntegerVector& sources,
                               const Rcpp::List& ends, int count,
                               const Rcpp::List& units, const Rcpp::List& run) {
  RExecutor executor(run);
  const auto& kept = kept_for_graph<fermat::NearestSources>(
      store, graph, alpha, range_of(ends), executor,
      [&](const fermat::StepCost& cost) {
        return fermat::NearestSources(
            cost_graph(n_points, graph, cost, executor), cost.combine(),
            as_vertices(sources), count, executor);
      });
  const fermat::StepCost& cost = kept.cost;
  const fermat::Ends targets = as_ends(ends, cost);
  return neighbor_matrices(targets.size(), count, {cost, as_units(units)},
                           executor,
                           [&](std::size_t i, std::vector<Arc>& list, int) {
                             kept.prepared.find(targets[i], list);
                           });
}
