// The passes over a graph or a forest that a trajectory needs.
//
// A graph is list(from, to, length) on n vertices, and a forest is
// list(order, parent, step). A vertex of 0 means none.

#include <cstddef>
#include <utility>
#include <vector>

#include "fermat/graph/spanning.h"
#include "fermat/learn/path_forest.h"
#include "fermat/learn/peaks.h"
#include "r_convert.h"
#include "r_executor.h"

using fermat::Edge;
using fermat::Vertex;

namespace {

fermat::PathForest as_forest(const Rcpp::List& forest) {
  return {as_vertices(forest["order"]), as_vertices(forest["parent"])};
}

// When alpha is infinite, optimal paths follow a minimum spanning forest.
fermat::Graph graph_of_costs(std::size_t n, const std::vector<Edge>& edges,
                             double alpha, fermat::Executor& executor) {
  const fermat::StepCost cost(alpha, fermat::length_range(edges),
                              executor.kernels());
  std::vector<Edge> costs = fermat::with_costs(edges, cost);
  if (cost.combine() == fermat::Combine::kMax) {
    costs = fermat::spanning_forest(n, std::move(costs), executor);
  }
  return fermat::make_graph(n, costs, executor);
}

}  // namespace

// The sources are distinct, and no two edges join the same vertices.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_path_forest(int n, const Rcpp::List& graph, double alpha,
                           const Rcpp::IntegerVector& sources,
                           const Rcpp::List& run) {
  RExecutor executor(run);
  const std::vector<Edge> edges = as_edges(graph);
  const fermat::PathForest forest =
      fermat::path_forest(graph_of_costs(n, edges, alpha, executor),
                          as_vertices(sources), executor);
  Rcpp::NumericVector step(n);
  for (const Edge& edge : edges) {
    if (forest.parent[edge.to] == edge.from) step[edge.to] = edge.value;
    if (forest.parent[edge.from] == edge.to) step[edge.from] = edge.value;
  }
  return Rcpp::List::create(
      Rcpp::Named("order") = wrap_vertices(forest.order),
      Rcpp::Named("parent") = wrap_vertices(forest.parent),
      Rcpp::Named("step") = step);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_sum_from_sources(const Rcpp::List& forest,
                                         const Rcpp::NumericVector& values) {
  Rcpp::NumericVector sums = Rcpp::clone(values);
  fermat::sum_from_sources(as_forest(forest), sums.begin());
  return sums;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_sum_from_leaves(const Rcpp::List& forest,
                                        const Rcpp::NumericVector& values) {
  Rcpp::NumericVector sums = Rcpp::clone(values);
  fermat::sum_from_leaves(as_forest(forest), sums.begin());
  return sums;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_peaks(const Rcpp::List& graph,
                     const Rcpp::IntegerVector& downhill,
                     const Rcpp::NumericVector& mass, const Rcpp::List& run) {
  RExecutor executor(run);
  const std::vector<fermat::Peak> peaks = fermat::find_peaks(
      fermat::make_graph(downhill.size(), as_edges(graph), executor),
      as_vertices(downhill), as_span(mass));
  std::vector<Vertex> tops;
  std::vector<Vertex> saddles;
  std::vector<double> masses;
  for (const fermat::Peak& peak : peaks) {
    tops.push_back(peak.top);
    saddles.push_back(peak.saddle);
    masses.push_back(peak.mass);
  }
  return Rcpp::List::create(Rcpp::Named("top") = wrap_vertices(tops),
                            Rcpp::Named("saddle") = wrap_vertices(saddles),
                            Rcpp::Named("mass") = masses);
}
