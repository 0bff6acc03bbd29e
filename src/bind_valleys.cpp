// Clusters by Ward's method on leaves, which may not join across a valley of
// density. `terrain` is a result of terrain_of().

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "r_executor.h"
#include "valley_terrain.h"

namespace {

using fermat::Contact;
using fermat::Valley;
using fermat::Ward;

// A valley is deep if the density surely falls to half.
constexpr double kDeep = M_LN2;
// Two groups cling if they have this share of the links that chance would give
// them, which is modularity at that resolution.
constexpr double kClinging = 0.5;

class Clustering {
 public:
  Clustering(const Rcpp::List& terrain, const Rcpp::List& run)
      : executor_(run),
        terrain_(terrain, executor_),
        ward_(REAL(terrain["distances"]), REAL(terrain["links"]),
              Rcpp::as<std::vector<double>>(terrain["weight"]),
              terrain_.leaf_masses(), terrain_.contacts()),
        usual_distance_(terrain["usual_distance"]) {
    for (const int leaf : ward_.groups()) volume_ += ward_.volume(leaf);
  }

  // A list of the two leaves at each contact that was noted, and its valley.
  struct Notes {
    std::vector<int> from;
    std::vector<int> to;
    std::vector<double> evidence;
    std::vector<double> depth;
  };

  const Ward& ward() const { return ward_; }
  const Notes& notes() const { return notes_; }

  // The leaves that have the same `group`. Those of a large group join as if it
  // had no more rows than a test reads, so that size alone earns it no cut.
  // In many dimensions distances say little, so links count twice.
  void join_within(std::vector<int> group) {
    std::vector<double> mass(group.size());
    for (const int leaf : ward_.groups()) mass[group[leaf]] += ward_.mass(leaf);
    const auto priority = [&](int a, int b) {
      Ward::Priority usual = strays_first(a, b);
      usual.second *= std::min(Terrain::kMostRows / mass[group[a]], 1.0);
      if (!terrain_.is_flat()) usual.second /= std::sqrt(link_share(a, b));
      return usual;
    };
    const auto may_join = [&](int a, int b) {
      const bool has_stray = smaller_mass(a, b) < Terrain::kLeastRows;
      if (group[a] != group[b] && !has_stray) return false;
      if (ward_.mass(b) > ward_.mass(a)) group[a] = group[b];
      if (16 * smaller_mass(a, b) > mass[group[a]]) valley_between(a, b);
      note(ward_.contacts()[a].at(b));
      return true;
    };
    ward_.run({true, priority, may_join}, executor_);
  }

  // In a draft links do not count, as borders that followed them would wind
  // along chance gaps and pass for valleys.
  void join_without_valleys(bool is_draft) {
    const auto priority = [&](int a, int b) -> Ward::Priority {
      if (!is_draft) return strays_first(a, b);
      return {smaller_mass(a, b) >= Terrain::kLeastRows, ward_.cost(a, b)};
    };
    const auto may_join = [&](int a, int b) {
      if (valley_between(a, b).is_real()) return false;
      note(ward_.contacts()[a].at(b));
      return true;
    };
    ward_.run({true, priority, may_join}, executor_);
    for (const int a : ward_.groups()) {
      for (const auto& [b, contact] : ward_.contacts()[a]) {
        if (a < b) note(contact);
      }
    }
  }

  // Across a shallow valley, groups that cling, down to two, and the parts of
  // one shape of even density.
  void join_shallow() {
    const auto may_join = [&](int a, int b) {
      if (valley_between(a, b).depth >= kDeep) return false;
      if (ward_.groups().size() > 2 && cling(a, b)) return true;
      return ward_.links(a, b) >= 1 &&
             terrain_.is_even_shape(ward_.leaves(a), ward_.leaves(b));
    };
    const auto priority = [&](int a, int b) {
      return Ward::Priority(1, linked_cost(a, b));
    };
    ward_.run({true, priority, may_join}, executor_);
  }

  // A long way counts little for a group under half the size of an average
  // row's, or small far groups would take the clusters that large ones need.
  void join_all() {
    double total = 0;
    double squares = 0;
    for (const int group : ward_.groups()) {
      total += ward_.mass(group);
      squares += ward_.mass(group) * ward_.mass(group);
    }
    const double small_mass = squares / total / 2;
    const auto priority = [&](int a, int b) {
      const double usual =
          ward_.unit_cost(a, b) * usual_distance_ * usual_distance_;
      const bool is_small_and_far =
          smaller_mass(a, b) < small_mass && ward_.cost(a, b) > usual;
      const double relief =
          is_small_and_far ? std::pow(usual / ward_.cost(a, b), 0.9) : 1;
      return Ward::Priority(1, relief * linked_cost(a, b));
    };
    ward_.run({false, priority, [](int, int) { return true; }}, executor_);
  }

  // Ward's method joins two long groups side by side before either is large
  // enough to show the valley. So each group is cut across its axes, for as
  // long as that finds one. Gives the group of each leaf.
  std::vector<int> cut_groups() {
    std::vector<Terrain::Leaves> open = with_better_borders();
    std::vector<int> group_of(terrain_.leaf_masses().size());
    int n_groups = 0;
    while (!open.empty()) {
      const Terrain::Leaves group = std::move(open.back());
      open.pop_back();
      if (const std::optional<Terrain::Halves> cut =
              best_cut(group, Valley::kReal)) {
        open.insert(open.end(), {cut->first, cut->second});
      } else {
        for (const int leaf : group) group_of[leaf] = n_groups;
        ++n_groups;
      }
    }
    return group_of;
  }

 private:
  double smaller_mass(int a, int b) const {
    return std::min(ward_.mass(a), ward_.mass(b));
  }

  // The share of the smaller group's links that lead to the other, and a little
  // more, so that groups with no links are still ranked by their cost.
  double link_share(int a, int b) const {
    return ward_.links(a, b) / std::min(ward_.volume(a), ward_.volume(b)) +
           1e-3;
  }

  double linked_cost(int a, int b) const {
    return ward_.cost(a, b) / std::sqrt(link_share(a, b));
  }

  bool cling(int a, int b) const {
    return ward_.links(a, b) >=
           kClinging * ward_.volume(a) * ward_.volume(b) / volume_;
  }

  // So that no outlier, or pair of them, is left to take a cluster.
  Ward::Priority strays_first(int a, int b) const {
    return {smaller_mass(a, b) > 2, linked_cost(a, b)};
  }

  Valley valley_between(int a, int b) {
    const Contact& contact = ward_.contacts()[a].at(b);
    if (!contact.valley) {
      ward_.set_valley(
          a, b,
          terrain_.valley(ward_.leaves(a), ward_.leaves(b), contact.step));
    }
    return *contact.valley;
  }

  void note(const Contact& contact) {
    const Valley valley = contact.valley.value_or(Valley());
    notes_.from.push_back(terrain_.leaf_of(contact.step.from) + 1);
    notes_.to.push_back(terrain_.leaf_of(contact.step.to) + 1);
    notes_.evidence.push_back(valley.evidence);
    notes_.depth.push_back(valley.depth);
  }

  // The groups, after each two with a shallow valley between them have been cut
  // anew if that adds a standard error to its evidence.
  std::vector<Terrain::Leaves> with_better_borders() {
    std::vector<Terrain::Leaves> leaves(ward_.contacts().size());
    for (const int a : ward_.groups()) leaves[a] = ward_.leaves(a);
    std::vector<bool> is_new(leaves.size());
    for (const int a : ward_.groups()) {
      for (const auto& [b, contact] : ward_.contacts()[a]) {
        if (b < a || is_new[a] || is_new[b]) continue;
        if (contact.valley->depth >= kDeep) continue;
        Terrain::Leaves both = leaves[a];
        both.insert(both.end(), leaves[b].begin(), leaves[b].end());
        if (const auto cut = best_cut(both, contact.valley->evidence + 1)) {
          leaves[a] = cut->first;
          leaves[b] = cut->second;
          is_new[a] = is_new[b] = true;
        }
      }
    }
    leaves.erase(std::remove(leaves.begin(), leaves.end(), Terrain::Leaves()),
                 leaves.end());
    return leaves;
  }

  // The cut across an axis that has the most evidence, if more than `most`.
  std::optional<Terrain::Halves> best_cut(const Terrain::Leaves& group,
                                          double most) {
    std::optional<Terrain::Halves> best;
    for (const Terrain::Halves& cut : terrain_.cuts_across_axes(group)) {
      executor_.poll();
      const fermat::Edge step = densest_step(cut);
      if (step.value == fermat::kInfinity) continue;
      const Valley valley = terrain_.valley(cut.first, cut.second, step);
      if (valley.evidence > most) {
        most = valley.evidence;
        best = cut;
      }
    }
    return best;
  }

  fermat::Edge densest_step(const Terrain::Halves& cut) const {
    std::vector<bool> is_second(terrain_.leaf_masses().size());
    for (const int leaf : cut.second) is_second[leaf] = true;
    fermat::Edge step{0, 0, fermat::kInfinity};
    for (const int leaf : cut.first) {
      for (const auto& [other, contact] : terrain_.contacts()[leaf]) {
        if (is_second[other] && contact.step.value < step.value) {
          step = contact.step;
        }
      }
    }
    return step;
  }

  RExecutor executor_;
  Terrain terrain_;
  Ward ward_;
  double usual_distance_;
  double volume_ = 0;
  Notes notes_;
};

}  // namespace

// A first draft of the group of each leaf.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_valley_groups(const Rcpp::List& terrain,
                                      const Rcpp::List& run) {
  Clustering clustering(terrain, run);
  clustering.join_without_valleys(/*is_draft=*/true);
  return wrap_vertices(clustering.cut_groups());
}

// The tree that first joins each `group` of leaves, and the numbers of groups
// before and after the joins across shallow valleys.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_valley_tree(const Rcpp::List& terrain,
                           const Rcpp::IntegerVector& group,
                           const Rcpp::List& run) {
  Clustering clustering(terrain, run);
  const Ward& ward = clustering.ward();
  clustering.join_within(as_vertices(group));
  clustering.join_without_valleys(/*is_draft=*/false);
  const int n_finest = static_cast<int>(ward.groups().size());
  clustering.join_shallow();
  const int n_usual = static_cast<int>(ward.groups().size());
  clustering.join_all();

  const int n_joins = static_cast<int>(ward.joins().size());
  Rcpp::IntegerMatrix merge(n_joins, 2);
  Rcpp::NumericVector height(n_joins);
  int n_strays = 0;
  for (int j = 0; j < n_joins; ++j) {
    if (ward.joins()[j].priority.first == 0) n_strays = j + 1;
    merge(j, 0) = ward.joins()[j].first;
    merge(j, 1) = ward.joins()[j].second;
    height[j] = std::sqrt(std::max(ward.joins()[j].priority.second, 0.0));
  }
  const Clustering::Notes& notes = clustering.notes();
  return Rcpp::List::create(
      Rcpp::Named("merge") = merge, Rcpp::Named("height") = height,
      Rcpp::Named("n_strays") = n_strays, Rcpp::Named("n_finest") = n_finest,
      Rcpp::Named("n_usual") = n_usual,
      Rcpp::Named("valleys") = Rcpp::List::create(
          Rcpp::Named("from") = notes.from, Rcpp::Named("to") = notes.to,
          Rcpp::Named("evidence") = notes.evidence,
          Rcpp::Named("depth") = notes.depth));
}
