// Neighbours in the base distance, and the restricted graph that they make.

#include <chrono>
#include <vector>

#include "fermat/graph/graph.h"
#include "fermat/graph/spanning.h"
#include "r_convert.h"
#include "r_executor.h"
#include "search_buckets.h"
#include "search_steps.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_index(const Rcpp::List& space, int most, double target,
                     const Rcpp::List& run) {
  RExecutor executor(run);
  return make_index(space, *as_space(space), most, target, executor);
}

// The seconds that it would take to measure all pairs, from timing a few.
// [[Rcpp::export(rng = false)]]
double cpp_scan_seconds(const Rcpp::List& space, const Rcpp::List& run) {
  RExecutor executor(run);
  const auto points = as_space(space);
  const std::vector<fermat::Vertex> sample = fermat::spread_vertices(
      points->size(), 4 * fermat::kLanes * executor.workers());
  const auto start = RExecutor::Clock::now();
  fermat::scan_neighbors(*points, sample, {1, false}, executor);
  const std::chrono::duration<double> taken = RExecutor::Clock::now() - start;
  return taken.count() * points->size() / sample.size();
}

// Joins each point to its k nearest: among all points, or among `candidates`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_neighbor_graph(const Rcpp::List& space, int k,
                              const Rcpp::Nullable<Rcpp::List>& candidates,
                              const Rcpp::List& run) {
  RExecutor executor(run);
  const auto points = as_space(space);
  const fermat::NeighborCount count = {static_cast<std::size_t>(k), true};
  // The lists are freed before R gets its copy of the edges.
  const std::vector<fermat::Edge> edges = fermat::union_edges(
      candidates.isNull()
          ? search_neighbors(space, *points,
                             fermat::vertex_range(0, points->size()), count,
                             executor)
          : fermat::rank_candidates(
                *points, as_arc_lists(Rcpp::List(candidates)), count, executor),
      executor);
  return wrap_edges(edges);
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_components(int n, const Rcpp::List& graph) {
  return wrap_vertices(fermat::components(n, as_edges(graph)));
}

// `outside` counts the points outside the largest component.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_connecting_links(const Rcpp::List& space,
                                const Rcpp::List& graph, int outside,
                                const Rcpp::List& run) {
  RExecutor executor(run);
  const auto points = as_space(space);
  const std::vector<fermat::Edge> edges = as_edges(graph);
  if (has_index(space)) {
    return wrap_edges(indexed_links(
        space, *points, fermat::components(points->size(), edges), executor));
  }
  const auto finder =
      make_finder(*points, edges, outside, fermat::kInfinity, executor);
  return wrap_edges(
      fermat::connecting_links(points->size(), edges, *finder, executor));
}

// The nearest points to each of `sources`, where new points are numbered after
// the fit's own.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_base_neighbors(const Rcpp::List& space,
                              const Rcpp::IntegerVector& sources, int k,
                              bool with_ties, const Rcpp::List& run) {
  RExecutor executor(run);
  return wrap_arc_lists(
      search_neighbors(space, *as_space(space), as_vertices(sources),
                       {static_cast<std::size_t>(k), with_ties}, executor));
}
