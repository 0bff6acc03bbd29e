// Optimal paths: between two points, and from landmarks to all points.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "fermat/graph/path_tree.h"
#include "r_executor.h"
#include "r_graph.h"

using fermat::Vertex;

namespace {

class PathFinder {
 public:
  PathFinder(const Rcpp::Environment& store, const Rcpp::List& space,
             const OptionalGraph& graph, double alpha,
             fermat::Executor& executor)
      : space_(as_space(space)),
        is_direct_(graph.isNull()),
        graph_(&kept_for_graph<fermat::Graph>(
            store, graph, alpha, {}, executor,
            [&](const fermat::StepCost& cost) {
              return cost_graph(space_->size(), graph, cost, executor);
            })) {}

  const fermat::Space& space() const { return *space_; }
  const fermat::StepCost& cost() const { return graph_->cost; }

  fermat::PathTree tree(Vertex source,
                        Vertex target = fermat::kNoVertex) const {
    if (!is_direct_) {
      return fermat::path_tree(graph_->prepared, cost().combine(), source,
                               target);
    }
    fermat::PathTree star;
    for (const Vertex v : fermat::vertex_range(0, space_->size())) {
      star.cost.push_back(space_->length(source, v));
      star.parent.push_back(v == source ? fermat::kNoVertex : source);
    }
    return star;
  }

 private:
  std::unique_ptr<fermat::Space> space_;
  bool is_direct_;
  const WithCost<fermat::Graph>* graph_;
};

}  // namespace

// The points are only `to` when there is no path.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_path(const Rcpp::Environment& store, const Rcpp::List& space,
                    const Rcpp::Nullable<Rcpp::List>& graph, double alpha,
                    int from, int to, const Rcpp::List& units,
                    const Rcpp::List& run) {
  RExecutor executor(run);
  const PathFinder finder(store, space, graph, alpha, executor);
  const fermat::PathTree tree = finder.tree(from - 1, to - 1);
  std::vector<Vertex> points;
  for (Vertex v = to - 1; v != fermat::kNoVertex; v = tree.parent[v]) {
    points.push_back(v);
  }
  std::reverse(points.begin(), points.end());
  double distance = tree.cost[to - 1];
  fermat::Finisher(finder.cost(), as_units(units)).apply(&distance, 1);
  return Rcpp::List::create(Rcpp::Named("points") = wrap_vertices(points),
                            Rcpp::Named("distance") = distance);
}

// The path trees of `count` landmarks: the given points, and then each time the
// point farthest from those so far. A parent of 0 means none.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_landmark_trees(const Rcpp::Environment& store,
                              const Rcpp::List& space,
                              const Rcpp::Nullable<Rcpp::List>& graph,
                              double alpha, const Rcpp::IntegerVector& given,
                              int count, const Rcpp::List& run) {
  constexpr char kPhase[] = "Searching from landmarks";
  RExecutor executor(run);
  const PathFinder finder(store, space, graph, alpha, executor);
  const std::size_t n = finder.space().size();
  Rcpp::IntegerVector parent = allocate<INTSXP>(n * count);
  Rcpp::NumericVector step = allocate<REALSXP>(n * count);
  parent.attr("dim") = step.attr("dim") = Rcpp::IntegerVector::create(n, count);
  int* const parents = parent.begin();
  double* const steps = step.begin();

  std::vector<Vertex> landmarks = as_vertices(given);
  std::vector<double> to_nearest(n, fermat::kInfinity);
  std::mutex nearest_lock;
  const auto add_tree = [&](std::size_t l, int /*worker*/) {
    const fermat::PathTree tree = finder.tree(landmarks[l]);
    for (const Vertex v : fermat::vertex_range(0, n)) {
      const Vertex up = tree.parent[v];
      parents[l * n + v] = up + 1;
      steps[l * n + v] =
          up == fermat::kNoVertex ? 0 : finder.space().length(up, v);
    }
    const std::lock_guard<std::mutex> guard(nearest_lock);
    for (std::size_t v = 0; v < n; ++v) {
      to_nearest[v] = std::min(to_nearest[v], tree.cost[v]);
    }
    // Other points may be at no cost too, and must come before a repeat.
    to_nearest[landmarks[l]] = -1;
  };
  executor.for_each(kPhase, landmarks.size(), add_tree);
  for (int l = static_cast<int>(landmarks.size()); l < count; ++l) {
    landmarks.push_back(static_cast<Vertex>(
        std::max_element(to_nearest.begin(), to_nearest.end()) -
        to_nearest.begin()));
    executor.for_each(nullptr, 1, [&](std::size_t, int) { add_tree(l, 0); });
    executor.report(kPhase, l + 1, count);
  }
  return Rcpp::List::create(Rcpp::Named("points") = wrap_vertices(landmarks),
                            Rcpp::Named("parent") = parent,
                            Rcpp::Named("step") = step);
}
