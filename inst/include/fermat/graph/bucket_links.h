// Joins the components of a graph in near-linear time, by Boruvka's rounds: in
// each, every component but the largest finds a short link to another.

#ifndef FERMAT_GRAPH_BUCKET_LINKS_H_
#define FERMAT_GRAPH_BUCKET_LINKS_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fermat/graph/spanning.h"
#include "fermat/search/bucket_search.h"

namespace fermat {

// One round, on components numbered from 0.
class LinkRound {
 public:
  LinkRound(const BucketSearch& search, std::vector<Vertex> component,
            std::size_t probes, Executor& executor)
      : search_(&search),
        probes_(probes),
        executor_(&executor),
        members_(group_members(
            component,
            *std::max_element(component.begin(), component.end()) + 1)),
        groups_(bucket_groups(search.tree(), std::move(component))),
        best_(members_.size(), {kNoVertex, kNoVertex, kInfinity}) {}

  // Adds every link that it sees to `seen`, and returns each component's
  // shortest. Scouts look first; then each link's two ends move in turn.
  std::vector<Edge> run(std::vector<Edge>& seen) {
    constexpr int kMostMoves = 4;
    look_from(scouts(), seen);
    for (int move = 0; move < kMostMoves; ++move) look_from(moved_ends(), seen);
    std::vector<Edge> links;
    for (const Edge& link : best_) {
      if (link.from != kNoVertex) links.push_back(link);
    }
    return links;
  }

 private:
  static BucketGroups bucket_groups(const BucketTree& tree,
                                    std::vector<Vertex> component) {
    BucketGroups groups = {std::move(component)};
    for (const BucketLevel& level : tree) {
      const std::vector<Vertex>& below = groups.back();
      std::vector<Vertex> shared(level.size, kNoVertex);
      for (std::size_t c = 0; c < level.size; ++c) {
        const Span<Vertex> bucket = level[c];
        const auto agrees = [&](Vertex m) {
          return below[m] == below[bucket[0]];
        };
        if (!bucket.empty() &&
            std::all_of(bucket.begin(), bucket.end(), agrees)) {
          shared[c] = below[bucket[0]];
        }
      }
      groups.push_back(std::move(shared));
    }
    return groups;
  }

  // The vertices outside the largest component or, if they are many, an even
  // share of each component's.
  std::vector<Vertex> scouts() const {
    std::size_t largest = 0;
    for (std::size_t c = 0; c < members_.size(); ++c) {
      if (members_[c].size() > members_[largest].size()) largest = c;
    }
    const std::size_t n = members_.items.size();
    const std::size_t stride =
        1 + (n - members_[largest].size()) / (4096 + n / 32);
    std::vector<Vertex> scouts;
    for (std::size_t c = 0; c < members_.size(); ++c) {
      for (std::size_t i = 0; c != largest && i < members_[c].size();
           i += stride) {
        scouts.push_back(members_[c][i]);
      }
    }
    return scouts;
  }

  void look_from(Span<Vertex> sources, std::vector<Edge>& seen) {
    const ArcLists nearest = search_->neighbors(sources, {1, true}, probes_,
                                                "Joining components", &groups_);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const Vertex from = sources[i];
      Edge& best = best_[groups_[0][from]];
      for (const Arc& arc : nearest[i]) {
        seen.push_back(
            {std::min(from, arc.to), std::max(from, arc.to), arc.value});
        if (arc.value < best.value) best = {from, arc.to, arc.value};
      }
    }
  }

  // In each component, the member nearest to the other end of its link, if that
  // is nearer than the link's own end.
  std::vector<Vertex> moved_ends() const {
    std::vector<Vertex> ends;
    for (std::size_t c = 0; c < members_.size(); ++c) {
      const Edge& link = best_[c];
      if (link.from == kNoVertex) continue;
      Arc nearest = {link.value, kNoVertex};
      for (const Vertex v : members_[c]) {
        executor_->poll();
        nearest = std::min(nearest, {search_->space().length(v, link.to), v});
      }
      if (nearest.to != kNoVertex) ends.push_back(nearest.to);
    }
    return ends;
  }

  const BucketSearch* search_;
  std::size_t probes_;
  Executor* executor_;
  VertexLists members_;
  BucketGroups groups_;
  std::vector<Edge> best_;
};

// As connecting_links(), but among the links that the search sees.
inline std::vector<Edge> bucket_links(const BucketSearch& search,
                                      std::vector<Vertex> component,
                                      std::size_t probes, Executor& executor) {
  const std::size_t n = component.size();
  const std::vector<Vertex> first_component = component;
  const auto between_components = [&](const Edge& link) {
    return Edge{first_component[link.from], first_component[link.to], 0};
  };
  const std::size_t count =
      *std::max_element(component.begin(), component.end()) + 1;
  std::vector<Edge> seen;
  std::vector<Edge> joins;
  for (bool is_joined = count == 1; !is_joined;) {
    for (const Edge& link :
         LinkRound(search, component, probes, executor).run(seen)) {
      joins.push_back(between_components(link));
    }
    const std::vector<Vertex> merged = components(count, joins);
    for (std::size_t v = 0; v < n; ++v)
      component[v] = merged[first_component[v]];
    is_joined = *std::max_element(merged.begin(), merged.end()) == 0;
  }
  sort_edges(seen, executor);
  seen.erase(std::unique(seen.begin(), seen.end(),
                         [](const Edge& a, const Edge& b) {
                           return a.from == b.from && a.to == b.to;
                         }),
             seen.end());
  DisjointSets sets(count);
  std::vector<Edge> links;
  for_each_tie(seen, [&](Span<Edge> tied) {
    for (const Edge& link : tied) {
      const Edge ends = between_components(link);
      if (sets.find(ends.from) != sets.find(ends.to)) links.push_back(link);
    }
    for (const Edge& link : tied) {
      const Edge ends = between_components(link);
      sets.join(ends.from, ends.to);
    }
  });
  return links;
}

}  // namespace fermat

#endif  // FERMAT_GRAPH_BUCKET_LINKS_H_
