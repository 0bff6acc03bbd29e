#include "search_kd_tree.h"

#include <cstdint>
#include <limits>
#include <nanoflann.hpp>
#include <utility>
#include <vector>

namespace {

using fermat::Vertex;

struct Points {
  const double* values;
  std::size_t size;
  std::size_t columns;

  std::size_t kdtree_get_point_count() const { return size; }
  double kdtree_get_pt(std::size_t v, std::size_t column) const {
    return values[v * columns + column];
  }
  template <typename Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }
};

// nanoflann's result set. nanoflann rounds differently from Space::length() and
// drops what ties with worstDist(), so its values serve only as bounds.
class Results {
 public:
  Results(fermat::Shortlist& list, const fermat::Space& space)
      : list_(&list), slack_(kDescentError + 4 * space.lane_error()) {}

  std::size_t visits() const { return visits_; }
  static bool full() { return true; }

  double worstDist() {
    ++visits_;
    return list_->limit() * (1 + slack_) + std::numeric_limits<double>::min();
  }

  bool addPoint(double value, std::uint32_t v) {
    list_->offer(static_cast<Vertex>(v), value * (1 - slack_),
                 value * (1 + slack_));
    return true;
  }

 private:
  // The bound on a node is updated, and rounds, at each level of the tree.
  static constexpr double kDescentError = 1e-12;
  fermat::Shortlist* list_;
  double slack_;
  std::size_t visits_ = 0;
};

template <typename Distance>
class Nanoflann final : public KdTree {
 public:
  explicit Nanoflann(const fermat::DenseSpace& space)
      : space_(&space),
        points_{space.point(0), space.size(), space.columns()},
        index_(space.columns(), points_, {kLeafSize}) {}

  fermat::BoxTree boxes() const override {
    std::vector<fermat::BoxTree::Node> nodes;
    // Each entry is a node, and the parent of which it is the second child.
    std::vector<std::pair<const typename Index::Node*, Vertex>> pending = {
        {index_.root_node_, fermat::kNoVertex}};
    while (!pending.empty()) {
      const auto [node, parent] = pending.back();
      pending.pop_back();
      const auto number = static_cast<Vertex>(nodes.size());
      if (parent != fermat::kNoVertex) nodes[parent].second_child = number;
      fermat::BoxTree::Node& copy = nodes.emplace_back();
      if (node->child1 == nullptr) {
        copy.begin = static_cast<std::int32_t>(node->node_type.lr.left);
        copy.end = static_cast<std::int32_t>(node->node_type.lr.right);
        continue;
      }
      const auto& cut = node->node_type.sub;
      copy.column = cut.divfeat;
      copy.split = (cut.divlow + cut.divhigh) / 2;
      pending.emplace_back(node->child2, number);
      pending.emplace_back(node->child1, fermat::kNoVertex);
    }
    return {
        *space_, std::move(nodes), {index_.vAcc_.begin(), index_.vAcc_.end()}};
  }

  double mean_visits(fermat::Span<Vertex> sources,
                     fermat::NeighborCount count) const override {
    const std::vector<Vertex> sample =
        fermat::spread_vertices(sources.size(), 16);
    fermat::Shortlist list(fermat::kNoVertex, count);
    double visits = 0;
    for (const Vertex i : sample) visits += search_from(sources[i], list);
    return visits / sample.size();
  }

  fermat::ArcLists search(fermat::Span<Vertex> sources,
                          fermat::NeighborCount count,
                          fermat::Executor& executor) const override {
    return fermat::ArcLists::collect(
        executor, fermat::kNeighborPhase, sources.size(), 64,
        [&](std::size_t begin, std::size_t end, fermat::ListWriter& out, int) {
          fermat::Shortlist list(fermat::kNoVertex, count);
          for (const Vertex source : sources.slice(begin, end)) {
            search_from(source, list);
            out.add(list.finish(*space_));
          }
        });
  }

 private:
  using Index = nanoflann::KDTreeSingleIndexAdaptor<Distance, Points>;
  static constexpr std::size_t kLeafSize = 12;

  // Returns the number of nodes visited.
  std::size_t search_from(Vertex source, fermat::Shortlist& list) const {
    list.restart(source);
    Results results(list, *space_);
    index_.findNeighbors(results, space_->point(source));
    return results.visits();
  }

  const fermat::DenseSpace* space_;
  Points points_;
  Index index_;
};

}  // namespace

std::unique_ptr<KdTree> KdTree::build(const fermat::DenseSpace& space) {
  using Euclidean = Nanoflann<nanoflann::L2_Adaptor<double, Points>>;
  using Manhattan = Nanoflann<nanoflann::L1_Adaptor<double, Points>>;
  if (space.metric() == fermat::Metric::kManhattan) {
    return std::make_unique<Manhattan>(space);
  }
  return std::make_unique<Euclidean>(space);
}
