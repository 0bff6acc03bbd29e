// The trees of subsamples, and what they agree on. `terrain` is a result of
// terrain_of(), and the parts are those of `?fermat_cluster`.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "r_executor.h"
#include "valley_terrain.h"

namespace {

using fermat::Ward;

struct Rule {
  const double* distances;
  const double* links;
  double share, real_valley, even_shape, clinging, link_floor, usual_square;
  double n_neighbors;
};

struct Tree {
  std::vector<std::pair<int, int>> joins;
  std::vector<double> mass;
  std::size_t n_finest = 0;
  std::size_t n_parted = 0;
};

// Each leaf's group. Long groups side by side join before a valley can show, so
// two with a shallow valley between them are cut anew across their main axes,
// if that adds a standard error to its evidence.
std::vector<int> mended(const Ward& ward, Terrain& terrain,
                        std::size_t n_leaves) {
  std::vector<int> group(n_leaves);
  std::vector<bool> is_new(n_leaves);
  for (const int a : ward.groups()) {
    for (const int leaf : ward[a].leaves) group[leaf] = a;
  }
  for (const int a : ward.groups()) {
    std::vector<int> touches = ward[a].touches;
    std::sort(touches.begin(), touches.end());
    for (const int b : touches) {
      if (b <= a || is_new[a] || is_new[b]) continue;
      const fermat::Valley old = terrain.valley(ward[a].leaves, ward[b].leaves);
      if (old.depth >= M_LN2) continue;
      Terrain::Leaves both = ward[a].leaves;
      both.insert(both.end(), ward[b].leaves.begin(), ward[b].leaves.end());
      double most = old.evidence + 1;
      for (const auto& [first, second] : terrain.cuts_across_axes(both)) {
        const double evidence = terrain.valley(first, second).evidence;
        if (evidence <= most) continue;
        most = evidence;
        is_new[a] = is_new[b] = true;
        for (const int leaf : first) group[leaf] = a;
        for (const int leaf : second) group[leaf] = b;
      }
    }
  }
  return group;
}

Tree grow(Terrain terrain, const Rule& rule, int number,
          fermat::Executor& executor) {
  Tree tree;
  const std::vector<Ward::Group> leaves = terrain.draw(number, rule.share);
  for (const Ward::Group& leaf : leaves) tree.mass.push_back(leaf.drawn);
  // Links do not count yet, as borders that followed them would wind along
  // chance gaps and pass for valleys.
  Ward ward(rule.distances, rule.links, leaves);
  const auto valley = [&](int a, int b) {
    return terrain.valley(ward[a].leaves, ward[b].leaves);
  };
  const auto lacks_valley = [&](int a, int b) {
    return valley(a, b).evidence <= rule.real_valley;
  };
  ward.run(
      true, [&](int a, int b) { return ward.cost(a, b); }, lacks_valley,
      executor);
  const std::vector<int> group = mended(ward, terrain, leaves.size());

  // Within those groups again, now closely linked ones first, and before them
  // strays, so that no outlier is left to take a cluster.
  ward = Ward(rule.distances, rule.links, leaves);
  const auto linked_cost = [&](int a, int b) {
    const double smaller = std::min(ward[a].volume, ward[b].volume);
    const double cost = ward.cost(a, b) /
                        std::sqrt(ward.links(a, b) / smaller + rule.link_floor);
    const bool has_stray = std::min(ward[a].mass, ward[b].mass) <= 2;
    return has_stray ? -1 / std::max(cost, 1e-300) : cost;
  };
  ward.run(
      true, linked_cost, [&](int a, int b) { return group[a] == group[b]; },
      executor);
  ward.run(true, linked_cost, lacks_valley, executor);
  tree.n_finest = ward.groups().size();
  // A valley that may not fall to half parts no groups that cling, which is by
  // modularity, and no shape of even density, where it is a neck. A tiny group
  // has links only because its lists must reach out.
  double volume = 0;
  for (const int a : ward.groups()) volume += ward[a].volume;
  ward.run(
      true, linked_cost,
      [&](int a, int b) {
        const double by_chance = ward[a].volume * ward[b].volume / volume;
        const bool cling = ward.groups().size() > 2 &&
                           ward.links(a, b) >= rule.clinging * by_chance;
        const bool is_even =
            ward.links(a, b) >= 0.1 &&
            std::min(ward[a].mass, ward[b].mass) > 2 * rule.n_neighbors &&
            terrain.unevenness(ward[a].leaves, ward[b].leaves) <
                rule.even_shape;
        return (cling || is_even) && valley(a, b).depth < M_LN2;
      },
      executor);
  tree.n_parted = ward.groups().size();

  // Sparse groups now count by their rows.
  // A long way counts no more than a usual one for a group under half the size
  // of an average row's, or small far groups would take the first clusters.
  double total = 0;
  double little = 0;
  for (const int a : ward.groups()) {
    total += ward[a].mass;
    little += ward[a].mass * ward[a].mass / 2;
  }
  ward.run(
      false,
      [&](int a, int b) {
        const bool is_eased =
            std::min(ward[a].mass, ward[b].mass) * total < little &&
            ward.square(a, b) > rule.usual_square;
        const double by_rows =
            (1 / ward[a].weight + 1 / ward[b].weight) /
            (1 / (ward[a].mass + 1) + 1 / (ward[b].mass + 1));
        return linked_cost(a, b) * by_rows *
               (is_eased ? std::pow(rule.usual_square / ward.square(a, b), 0.9)
                         : 1);
      },
      [](int, int) { return true; }, executor);
  tree.joins = ward.joins();
  return tree;
}

}  // namespace

// For each subsample, the `merge` of its tree, the `mass` of its leaves, and
// the numbers of groups that valleys part, shallow ones or not.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_valley_trees(const Rcpp::List& terrain, const Rcpp::List& run) {
  RExecutor executor(run);
  const Terrain whole(terrain, executor);
  const Rule rule{REAL(terrain["distances"]), REAL(terrain["links"]),
                  terrain["share"],           terrain["real_valley"],
                  terrain["even_shape"],      terrain["clinging"],
                  terrain["link_floor"],      terrain["usual_square"],
                  terrain["n_neighbors"]};
  std::vector<Tree> trees(Rcpp::as<int>(terrain["n_subsamples"]));
  if (Rf_xlength(terrain["weight"]) > 1500) {
    // So large a tree is too long a task, and must itself look for interrupts.
    for (const int i : fermat::vertex_range(0, trees.size())) {
      trees[i] = grow(whole, rule, i, executor);
    }
  } else {
    executor.for_each("Clustering", trees.size(), [&](std::size_t i, int) {
      fermat::Executor serial;
      trees[i] = grow(whole, rule, static_cast<int>(i), serial);
    });
  }
  Rcpp::List result;
  for (const Tree& tree : trees) {
    Rcpp::IntegerMatrix merge(static_cast<int>(tree.joins.size()), 2);
    for (int j = 0; j < merge.nrow(); ++j) {
      std::tie(merge(j, 0), merge(j, 1)) = tree.joins[j];
    }
    result.push_back(Rcpp::List::create(
        Rcpp::Named("merge") = merge, Rcpp::Named("mass") = tree.mass,
        Rcpp::Named("n_finest") = static_cast<int>(tree.n_finest),
        Rcpp::Named("n_parted") = static_cast<int>(tree.n_parted)));
  }
  return result;
}

// The evidence and the depth of the valley between the leaves at 1 and at 2 in
// each column of `sides`, on all the rows.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_valleys(const Rcpp::List& terrain,
                                const Rcpp::IntegerMatrix& sides,
                                const Rcpp::List& run) {
  RExecutor executor(run);
  Terrain whole(terrain, executor);
  whole.draw(0, 1);
  Rcpp::NumericMatrix found(sides.ncol(), 2);
  for (int j = 0; j < sides.ncol(); ++j) {
    executor.poll();
    std::vector<Terrain::Leaves> leaves(3);
    for (int i = 0; i < sides.nrow(); ++i) leaves[sides(i, j)].push_back(i);
    const fermat::Valley valley = whole.valley(leaves[1], leaves[2]);
    found(j, 0) = valley.evidence;
    found(j, 1) = valley.depth;
  }
  return found;
}

// The values of a `dist` of the leaves: the height at which two join, averaged
// over the middle half of the trees. Each column has a tree's leaves from left
// to right in `orders`, and in `gaps` the heights between those neighbours.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_agreed_heights(const Rcpp::IntegerMatrix& orders,
                                       const Rcpp::NumericMatrix& gaps,
                                       const Rcpp::List& run) {
  RExecutor executor(run);
  const std::size_t n = orders.nrow();
  const std::size_t n_trees = orders.ncol();
  Rcpp::NumericVector result = allocate<REALSXP>(n * (n - 1) / 2);
  const int* const all_orders = orders.begin();
  const double* const all_gaps = gaps.begin();
  double* const out = result.begin();
  executor.for_each(nullptr, n, [&](std::size_t i, int) {
    std::vector<double> heights(n * n_trees);
    for (std::size_t t = 0; t < n_trees; ++t) {
      const int* const order = all_orders + t * n;
      const double* const gap = all_gaps + t * (n - 1);
      const std::size_t own = std::find(order, order + n, i + 1) - order;
      const auto at = [&](std::size_t place) -> double& {
        return heights[(order[place] - 1) * n_trees + t];
      };
      for (auto p = own + 1; p < n; ++p)
        at(p) = std::max(at(p - 1), gap[p - 1]);
      for (auto p = own; p > 0; --p) at(p - 1) = std::max(at(p), gap[p - 1]);
    }
    for (std::size_t j = i + 1; j < n; ++j) {
      double* const first = &heights[j * n_trees];
      std::sort(first, first + n_trees);
      const std::size_t trim = n_trees / 4;
      out[n * i - i * (i + 1) / 2 + j - i - 1] =
          std::accumulate(first + trim, first + n_trees - trim, 0.0) /
          static_cast<double>(n_trees - 2 * trim);
    }
  });
  return result;
}
