// Ward's method, in rounds that each have a rule for which groups may join.

#ifndef FERMAT_VALLEYS_WARD_H_
#define FERMAT_VALLEYS_WARD_H_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include "fermat/core/executor.h"
#include "fermat/core/types.h"

namespace fermat {

// A group has the number of its first leaf.
class Ward {
 public:
  struct Group {
    std::vector<int> leaves;
    // The other groups that it touches, each once.
    std::vector<int> touches;
    // A leaf's rows in the subsample.
    double drawn;
    // Near 0 for a leaf that is left out, and then just follows its nearest.
    double presence;
    // `weight` counts in the cost of a join. The others are only summed.
    double weight;
    double mass;
    double volume;
    // As in R's hclust: leaf i is -(i + 1), and join j gives j + 1.
    int name;
  };

  // `distances` and `links` are square matrices of the `leaves`.
  Ward(const double* distances, const double* links, std::vector<Group> leaves)
      : size_(leaves.size()),
        squares_(distances, distances + size_ * size_),
        links_(links, links + size_ * size_),
        group_(std::move(leaves)),
        groups_(vertex_range(0, size_)) {
    for (double& distance : squares_) distance *= distance;
    for (const int a : groups_) {
      group_[a].weight *= group_[a].presence;
      for (const int b : groups_) {
        group_[a].volume += links_[a * size_ + b] *=
            group_[a].presence * group_[b].presence;
      }
    }
  }

  const std::vector<int>& groups() const { return groups_; }
  const Group& operator[](int group) const { return group_[group]; }
  const std::vector<std::pair<int, int>>& joins() const { return joins_; }
  double links(int a, int b) const { return links_[a * size_ + b]; }
  // The squared distance between two groups' centres.
  double square(int a, int b) const { return squares_[a * size_ + b]; }
  double cost(int a, int b) const {
    return square(a, b) / (1 / group_[a].weight + 1 / group_[b].weight);
  }

  // Joins groups, the lowest `priority` first, until `may_join` refuses every
  // pair, or every pair that touches. A pair is asked again when one has grown.
  void run(bool must_touch, const std::function<double(int, int)>& priority,
           const std::function<bool(int, int)>& may_join, Executor& executor) {
    using Offer = std::tuple<double, int, int, int, int>;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> queue;
    const auto offer = [&](int group, int first_other) {
      for (const int other : must_touch ? group_[group].touches : groups_) {
        if (other < first_other || other == group) continue;
        const auto [a, b] = std::minmax(group, other);
        queue.emplace(priority(a, b), a, b, group_[a].name, group_[b].name);
      }
    };
    for (const int a : groups_) offer(a, a + 1);
    while (!queue.empty()) {
      executor.poll();
      const auto [order, a, b, name_a, name_b] = queue.top();
      queue.pop();
      if (name_a != group_[a].name || name_b != group_[b].name) continue;
      if (!may_join(a, b)) continue;
      join(a, b);
      offer(a, 0);
    }
  }

 private:
  // Lance and Williams's update.
  void join(int a, int b) {
    Group& first = group_[a];
    const Group second = std::exchange(group_[b], {});
    joins_.emplace_back(first.name, second.name);
    first.name = static_cast<int>(joins_.size());
    groups_.erase(std::find(groups_.begin(), groups_.end(), b));
    const double share = second.weight / (first.weight + second.weight);
    for (const int c : groups_) {
      if (c == a) continue;
      links_[a * size_ + c] = links_[c * size_ + a] = links(a, c) + links(b, c);
      squares_[a * size_ + c] = squares_[c * size_ + a] =
          (1 - share) * (square(a, c) - share * square(a, b)) +
          share * square(b, c);
    }
    for (const int c : second.touches) {
      std::vector<int>& touches = group_[c].touches;
      touches.erase(std::find(touches.begin(), touches.end(), b));
      if (c == a || std::count(touches.begin(), touches.end(), a) > 0) continue;
      touches.push_back(a);
      first.touches.push_back(c);
    }
    first.weight += second.weight;
    first.mass += second.mass;
    first.volume += second.volume;
    first.leaves.insert(first.leaves.end(), second.leaves.begin(),
                        second.leaves.end());
  }

  std::size_t size_;
  std::vector<double> squares_;
  std::vector<double> links_;
  std::vector<Group> group_;
  std::vector<int> groups_;
  std::vector<std::pair<int, int>> joins_;
};

}  // namespace fermat

#endif  // FERMAT_VALLEYS_WARD_H_
