// Runs the core on plain threads, which ThreadSanitizer can follow as it cannot
// TBB's, and fails unless each result equals that of a serial run.

#include <cstddef>
#include <iostream>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "fermat/graph/bucket_links.h"
#include "fermat/learn/kmedoids.h"
#include "fermat/links/coarsen.h"
#include "fermat/links/layout.h"
#include "fermat/links/linker.h"
#include "fermat/links/polish.h"
#include "fermat/query/exact_dist.h"
#include "fermat/query/nearest.h"
#include "fermat/search/bucket_build.h"
#include "fermat/search/bucket_search.h"
#include "fermat/search/panel_scan.h"
#include "fermat/solve/landmark_solver.h"

namespace {

using namespace fermat;
using Numbers = std::vector<double>;

// Deals the tasks out in turn: nothing but the join orders two workers.
class ThreadExecutor final : public Executor {
 public:
  int workers() const override { return 4; }

  void for_each(const char* /*phase*/, std::size_t n,
                const Task& task) override {
    std::vector<std::thread> threads;
    for (int worker = 0; worker < workers(); ++worker) {
      threads.emplace_back([&, worker] {
        for (std::size_t i = worker; i < n; i += workers()) task(i, worker);
      });
    }
    for (std::thread& thread : threads) thread.join();
  }
};

// Each kind of query, one after another.
void query(Solver& solver, const StepCost& cost, std::size_t n,
           Executor& executor, Numbers& out) {
  const auto room = [&](std::size_t size) {
    out.resize(out.size() + size);
    return &out[out.size() - size];
  };
  const std::vector<Vertex> all = vertex_range(0, n);
  const std::vector<Vertex> reversed(all.rbegin(), all.rend());
  const Ends some = vertex_ends(spread_vertices(n, 100));
  const Queries queries(solver, cost, {}, executor);
  queries.dist(all, room(triangle_size(n)));
  queries.cross(some, vertex_ends(all), true, room(some.size() * n));
  queries.pairs(all, reversed, room(n));
}

void search_graph(const Space& space, const std::vector<Edge>& edges,
                  double alpha, Executor& executor, Numbers& out) {
  const std::size_t n = space.size();
  const StepCost cost(alpha, length_range(edges), executor.kernels());
  const Graph graph = make_graph(n, with_costs(edges, cost), executor);
  for (const Route route : {Route::kAuto, Route::kContract, Route::kSweep,
                            Route::kHeap, Route::kDense}) {
    const auto solver =
        make_solver(make_graph(n, with_costs(edges, cost), executor),
                    cost.combine(), n, executor, route);
    query(*solver, cost, n, executor, out);
  }

  std::vector<Numbers> steps(32, Numbers(n));
  const auto tree_at = [&](std::size_t l) {
    const auto landmark = static_cast<Vertex>(l);
    PathTree tree = path_tree(graph, cost.combine(), landmark);
    for (const Vertex v : vertex_range(0, n)) {
      if (tree.parent[v] >= 0) steps[l][v] = space.length(v, tree.parent[v]);
    }
    return LandmarkTree{landmark, std::move(tree.parent), steps[l]};
  };
  LandmarkSolver landmarks(n, steps.size(), tree_at, cost, Bound::kThrough,
                           executor);
  query(landmarks, cost, n, executor, out);

  const std::vector<Vertex> all = vertex_range(0, n);
  const ArcLists nearest =
      nearest_rows(graph, cost.combine(), rows_at_vertices(n, all),
                   vertex_ends(all), 60, executor);
  for (const Vertex v : all) out.push_back(nearest[v].back().value);
}

Numbers run(const Space& space, double alpha, Executor& executor) {
  const std::size_t n = space.size();
  Numbers out = exact_dist(space, alpha, executor);
  const Numbers weights(n, 1);
  const Medoids medoids =
      faster_pam(TriangleCosts(out.data(), n), {weights},
                 {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}}, executor)[0];
  out.insert(out.end(), medoids.begin(), medoids.end());
  const ArcLists neighbors =
      scan_neighbors(space, vertex_range(0, n), {12, true}, executor);
  std::vector<Edge> edges = union_edges(neighbors, executor);
  if (alpha == kInfinity) edges = spanning_forest(n, edges, executor);
  search_graph(space, edges, alpha, executor, out);
  return out;
}

// The approximate search, and the exact one that calibrates it.
Numbers search_buckets(const DenseSpace& space, const Chart& chart,
                       Executor& executor) {
  const std::size_t n = space.size();
  const std::vector<StoredLevel> levels = build_buckets(chart, executor);
  const BucketSearch search(chart, view_of(levels), executor);
  const std::vector<Vertex> sample = draw_vertices(n, 600, 0);
  const ArcLists truth = panel_neighbors(space, sample, {5, false}, executor);
  Numbers out = search.calibrate(sample, truth, 0.9).recall;
  const ArcLists found = search.neighbors(vertex_range(0, n), {5, true}, 3);
  std::vector<Vertex> component(n);
  for (const Vertex v : vertex_range(0, n)) {
    out.push_back(found[v].back().value);
    component[v] = v % 7;
  }
  for (const Edge& link : bucket_links(search, component, 3, executor)) {
    out.push_back(link.from);
  }
  return out;
}

// The learners' graph, its supernodes, its layout and a polish of clusters on
// it.
Numbers link_points(const DenseSpace& space, const Numbers& start,
                    Executor& executor) {
  constexpr std::size_t kCount = 15;
  const std::size_t n = space.size();
  const ArcLists nearest =
      panel_neighbors(space, vertex_range(0, n), {kCount, false}, executor);
  std::vector<Vertex> index;
  Numbers distance(n * kCount);
  for (const Vertex v : vertex_range(0, n)) {
    for (std::size_t rank = 0; rank < kCount; ++rank) {
      index.push_back(nearest[v][rank].to);
      distance[rank * n + v] = nearest[v][rank].value;
    }
  }
  const Linker linker({n, kCount, index.data(), distance.data()}, executor);
  Links links{linker.start(), std::vector<Vertex>(linker.start().back()),
              Numbers(linker.start().back())};
  linker.write(links.to.data(), links.weight.data());
  const Coarsening coarse = coarsen(links.view(), n / 10, executor);
  Layout layout(links.view(), start.data(), 2, {1, 1, 1, 1, 5, 1}, executor);
  Numbers out = links.weight;
  const auto append = [&](const auto& values) {
    out.insert(out.end(), values.begin(), values.end());
  };
  append(coarse.links.weight);
  append(central_nodes(links.view(), coarse.partition, executor));
  append(layout.run(executor));
  std::vector<Vertex> cluster(n);
  for (const Vertex v : vertex_range(0, n)) cluster[v] = v % 3;
  append(polish(links.view(), cluster, {0, 0, 0}, executor));
  return out;
}

Numbers normal_numbers(std::size_t count, std::mt19937& random) {
  Numbers numbers(count);
  for (double& x : numbers) x = std::normal_distribution<>()(random);
  return numbers;
}

}  // namespace

int main() {
  constexpr std::size_t kPoints = 600;
  std::mt19937 random(1);
  Executor serial;
  ThreadExecutor threaded;
  for (const std::size_t columns : {2, 30}) {
    const Numbers points = normal_numbers(kPoints * columns, random);
    const DenseSpace space(points.data(), kPoints, columns);
    for (const double alpha : {2.5, kInfinity}) {
      if (run(space, alpha, serial) != run(space, alpha, threaded)) {
        std::cerr << "Threads change the result in " << columns
                  << " columns at alpha " << alpha << ".\n";
        return 1;
      }
    }
  }
  const Numbers points = normal_numbers(10 * kPoints * 4, random);
  const DenseSpace space(points.data(), 10 * kPoints, 4);
  const std::vector<Vertex> pivots = draw_vertices(space.size(), 12, 0);
  const Numbers weights = normal_numbers(4 * pivots.size(), random);
  for (const Chart& chart : {Chart(space), Chart(space, pivots, weights)}) {
    if (search_buckets(space, chart, serial) !=
        search_buckets(space, chart, threaded)) {
      std::cerr << "Threads change the approximate search.\n";
      return 1;
    }
  }
  if (link_points(space, points, serial) !=
      link_points(space, points, threaded)) {
    std::cerr << "Threads change the graph, its supernodes or its layout.\n";
    return 1;
  }
  std::cout << "No race, and threads change no result.\n";
}
