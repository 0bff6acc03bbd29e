// Checks the headers against Floyd-Warshall in long double, on inputs whose
// rounding matters. test-processors.sh builds it for several processors.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

#include "fermat/fermat.h"
#include "fermat/search/box_walk.h"
#include "fermat/search/half_space_walk.h"

namespace {

using namespace fermat;
using Numbers = std::vector<double>;

constexpr Vertex kPoints = 60;
int checks = 0;
int failures = 0;
std::string current_case;

void check(bool holds, const char* what) {
  ++checks;
  if (holds) return;
  ++failures;
  std::printf("FAILED: %s, for %s\n", what, current_case.c_str());
}

bool is_close(double found, long double expected) {
  return found == expected || std::abs(found / expected - 1) <= 1e-10;
}

// Decimals tie but for their rounding, and twins differ in their last digits.
Numbers make_points(const std::string& shape, std::size_t columns) {
  std::mt19937 random(columns);
  Numbers x(kPoints * columns);
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = shape == "decimals" ? 0.1 * (random() % 9) : random() / 0x1p32;
    if (shape == "twins" && i >= x.size() / 2) {
      x[i] = x[i - x.size() / 2] * (1 + 1e-15 * (1 + random() % 4));
    }
    if (shape == "outlier" && i < columns) x[i] *= 1e9;
  }
  return x;
}

std::vector<long double> oracle(const DenseSpace& space, double alpha) {
  std::vector<long double> d;
  for (Vertex pair = 0; pair < kPoints * kPoints; ++pair) {
    const int degree = space.metric() == Metric::kEuclidean ? 2 : 1;
    long double sum = 0;
    for (std::size_t c = 0; c < space.columns(); ++c) {
      const long double gap =
          space.point(pair / kPoints)[c] - space.point(pair % kPoints)[c];
      sum += degree == 2 ? gap * gap : std::abs(gap);
    }
    const double power = (std::isinf(alpha) ? 1 : alpha) / degree;
    d.push_back(std::pow(static_cast<double>(sum), power));
  }
  for (Vertex k = 0; k < kPoints; ++k) {
    for (Vertex pair = 0; pair < kPoints * kPoints; ++pair) {
      const long double a = d[pair / kPoints * kPoints + k];
      const long double b = d[k * kPoints + pair % kPoints];
      d[pair] = std::min(d[pair], std::isinf(alpha) ? std::max(a, b) : a + b);
    }
  }
  return d;
}

// A space whose lanes are as far off as its contract allows.
class RoughSpace final : public Space {
 public:
  explicit RoughSpace(const Space& exact)
      : Space(exact.size(), 0), exact_(&exact) {}
  double length(Vertex a, Vertex b) const override {
    return exact_->length(a, b);
  }
  void lengths(Span<Vertex> sources, const Kernels& /*kernels*/,
               LaneRow* out) const override {
    for (std::size_t i = 0; i < size() * kLanes; ++i) {
      const auto v = static_cast<Vertex>(i / kLanes);
      out[v].lane[i % kLanes] = length(source_in(i % kLanes, sources), v) *
                                (i % 3 == 0 ? 1 - 0.99e-6 : 1 + 0.99e-6);
    }
  }
  double lane_error() const override { return 1e-6; }
  double work() const override { return 1; }

 private:
  const Space* exact_;
};

bool matches(const Numbers& dist, const std::vector<long double>& expected) {
  for (Vertex pair = 0; pair < kPoints * kPoints; ++pair) {
    if (!is_close(
            triangle_at(dist.data(), kPoints, pair / kPoints, pair % kPoints),
            expected[pair]))
      return false;
  }
  return true;
}

// Lists must hold just what ties with the k-th, and each step must count once.
void check_ties(const Space& space, Executor& executor) {
  const ArcLists lists =
      scan_neighbors(space, vertex_range(0, kPoints), {3, true}, executor);
  std::size_t steps = 0;
  bool are_whole = true;
  for (Vertex a = 0; a < kPoints; ++a) {
    std::size_t within = 0;
    for (Vertex b = 0; b < kPoints; ++b) {
      const double length = space.length(b, a);
      within += a != b && length <= lists[a][2].value;
      steps +=
          a < b && length <= std::max(lists[a][2].value, lists[b][2].value);
    }
    are_whole &= within == lists[a].size();
  }
  check(are_whole, "ties at the k-th neighbour");
  check(union_edges(lists, executor).size() == steps, "the neighbour graph");
}

void check_graph(const std::vector<Edge>& edges, double alpha,
                 const std::vector<long double>& expected, Executor& executor) {
  const StepCost cost(alpha, length_range(edges), executor.kernels());
  const std::vector<Edge> costs = with_costs(edges, cost);
  const std::vector<Vertex> all = vertex_range(0, kPoints);
  check(std::equal(edges.begin(), edges.end(), costs.begin(),
                   [&](Edge a, Edge b) { return cost(a.value) == b.value; }),
        "a cost alone and in an array");
  for (const Route route :
       {Route::kContract, Route::kSweep, Route::kHeap, Route::kDense}) {
    const auto solver = make_solver(make_graph(kPoints, costs, executor),
                                    cost.combine(), kPoints, executor, route);
    Numbers dist(triangle_size(kPoints));
    Queries(*solver, cost, {}, executor).dist(all, dist.data());
    check(matches(dist, expected), "a route");
  }
  const Graph graph = make_graph(kPoints, costs, executor);
  const PathTree tree = path_tree(graph, cost.combine(), 0);
  const ArcLists nearest =
      nearest_rows(graph, cost.combine(), rows_at_vertices(kPoints, all),
                   vertex_ends(all), 5, executor);
  bool are_right = true;
  for (const Vertex v : all) {
    std::vector<long double> row(&expected[v * kPoints],
                                 &expected[v * kPoints] + kPoints);
    std::sort(row.begin(), row.end());
    are_right &= is_close(tree.cost[v], expected[v]) &&
                 is_close(nearest[v].back().value, row[4]);
  }
  check(are_right, "paths and nearest rows");
}

void check_space(const DenseSpace& space, double alpha, Executor& executor) {
  const std::vector<long double> expected = oracle(space, alpha);
  const std::vector<Vertex> all = vertex_range(0, kPoints);
  const RoughSpace rough(space);
  for (const Space* const each : std::vector<const Space*>{&space, &rough}) {
    check(matches(exact_dist(*each, alpha, executor), expected), "exact_dist");
    check_ties(*each, executor);
  }
  WitnessScan scan(space, scan_neighbors(space, all, {8, false}, executor),
                   alpha, executor);
  check_graph(exact_edges(kPoints, scan, alpha, executor), alpha, expected,
              executor);
  const BoxTree::Node leaf = {0, 0, 0, 0, kPoints};
  BoxWalk any_walk(space, BoxTree(space, {leaf}, all), alpha);
  check_graph(exact_edges(kPoints, any_walk, alpha, executor), alpha, expected,
              executor);
  if (!HalfSpaceWalk::applies(space, alpha)) return;
  HalfSpaceWalk walk(space, BoxTree(space, {leaf}, all), alpha);
  check_graph(exact_edges(kPoints, walk, alpha, executor), alpha, expected,
              executor);
}

}  // namespace

int main() {
  const std::vector<const Kernels*> kernels = usable_kernels();
  std::size_t turn = 0;
  for (const std::string shape : {"uniform", "decimals", "twins", "outlier"}) {
    for (const std::size_t columns : {3, 17, 70}) {
      const Numbers points = make_points(shape, columns);
      for (const double alpha : {1.3, 2.0, 3.0, 7.7, kInfinity}) {
        const Metric metric =
            ++turn % 4 == 0 ? Metric::kManhattan : Metric::kEuclidean;
        Executor executor(*kernels[turn % kernels.size()]);
        current_case = shape + " in " + std::to_string(columns) +
                       " columns at alpha " + std::to_string(alpha);
        check_space(DenseSpace(points.data(), kPoints, columns, metric), alpha,
                    executor);
      }
    }
  }
  std::printf("%d checks passed, %d failed, on kernels up to %s.\n",
              checks - failures, failures, best_kernels().name);
  return failures == 0 ? 0 : 1;
}
