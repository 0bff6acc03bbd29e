// Ward's method, in rounds that each have a rule for which groups may join.

#ifndef FERMAT_VALLEYS_WARD_H_
#define FERMAT_VALLEYS_WARD_H_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include "fermat/core/executor.h"
#include "fermat/core/types.h"
#include "fermat/valleys/profile.h"

namespace fermat {

// Where two groups touch: the densest step from one to the other, whose `value`
// is its sparseness, and the valley there if it has been measured.
struct Contact {
  Edge step;
  std::optional<Valley> valley;
};

// Each group's contacts, by the other group.
using Contacts = std::vector<std::map<int, Contact>>;

// A group has the number of its first leaf.
class Ward {
 public:
  // Joins are tried in the order of their priorities, the lowest first.
  using Priority = std::pair<int, double>;
  // As in R's hclust: leaf i is -(i + 1), and the result of join j is j + 1.
  struct Join {
    int first;
    int second;
    Priority priority;
  };

  // `distances` and `links` are square matrices. `weight` counts in the cost of
  // a join, while `links` and `mass` are only summed.
  Ward(const double* distances, const double* links, std::vector<double> weight,
       std::vector<double> mass, Contacts contacts)
      : size_(weight.size()),
        cost_(size_ * size_),
        links_(links, links + size_ * size_),
        volume_(size_),
        weight_(std::move(weight)),
        mass_(std::move(mass)),
        contacts_(std::move(contacts)),
        groups_(vertex_range(0, size_)),
        version_(size_) {
    for (const int a : groups_) {
      leaves_.push_back({a});
      name_.push_back(-a - 1);
      for (const int b : groups_) {
        volume_[a] += links_[a * size_ + b];
        const double d = distances[a * size_ + b];
        cost_[a * size_ + b] = d * d * unit_cost(a, b);
      }
    }
  }

  const std::vector<int>& groups() const { return groups_; }
  const std::vector<int>& leaves(int group) const { return leaves_[group]; }
  const std::vector<Join>& joins() const { return joins_; }
  const Contacts& contacts() const { return contacts_; }
  double mass(int group) const { return mass_[group]; }
  double cost(int a, int b) const { return cost_[a * size_ + b]; }
  // What the cost would be at a distance of 1.
  double unit_cost(int a, int b) const {
    return 2 / (1 / weight_[a] + 1 / weight_[b]);
  }
  double links(int a, int b) const { return links_[a * size_ + b]; }
  // The sum of a group's links, with those inside it.
  double volume(int group) const { return volume_[group]; }
  void set_valley(int a, int b, const Valley& valley) {
    contacts_[a].at(b).valley = contacts_[b].at(a).valley = valley;
  }

  // Joins groups until `may_join(a, b)` refuses every pair, or every pair that
  // touches. A pair is asked again whenever one of the two has grown.
  struct Round {
    bool needs_contact;
    std::function<Priority(int, int)> priority;
    std::function<bool(int, int)> may_join;
  };

  void run(const Round& round, Executor& executor) {
    Queue queue;
    for (const int a : groups_) offer(a, a + 1, round, queue);
    while (!queue.empty()) {
      executor.poll();
      const auto [priority, a, b, version_a, version_b] = queue.top();
      queue.pop();
      if (version_a != version_[a] || version_b != version_[b]) continue;
      if (!round.may_join(a, b)) continue;
      joins_.push_back({name_[a], name_[b], priority});
      join(a, b);
      join_contacts(a, b);
      offer(a, 0, round, queue);
    }
  }

 private:
  using Offer = std::tuple<Priority, int, int, int, int>;
  using Queue = std::priority_queue<Offer, std::vector<Offer>, std::greater<>>;

  void offer(int group, int first_other, const Round& round,
             Queue& queue) const {
    const auto add = [&](int other) {
      if (other < first_other || other == group) return;
      const int a = std::min(group, other);
      const int b = std::max(group, other);
      queue.emplace(round.priority(a, b), a, b, version_[a], version_[b]);
    };
    if (round.needs_contact) {
      for (const auto& contact : contacts_[group]) add(contact.first);
    } else {
      for (const int other : groups_) add(other);
    }
  }

  // Lance and Williams's update.
  void join(int a, int b) {
    name_[a] = static_cast<int>(joins_.size());
    groups_.erase(std::find(groups_.begin(), groups_.end(), b));
    for (const int other : groups_) {
      if (other == a) continue;
      links_[a * size_ + other] = links_[other * size_ + a] =
          links(a, other) + links(b, other);
      const double weight = weight_[other];
      cost_[a * size_ + other] = cost_[other * size_ + a] =
          ((weight_[a] + weight) * cost(a, other) +
           (weight_[b] + weight) * cost(b, other) - weight * cost(a, b)) /
          (weight_[a] + weight_[b] + weight);
    }
    weight_[a] += weight_[b];
    mass_[a] += mass_[b];
    volume_[a] += volume_[b];
    leaves_[a].insert(leaves_[a].end(), leaves_[b].begin(), leaves_[b].end());
    ++version_[a];
    ++version_[b];
  }

  // The valleys around the new group have yet to be measured.
  void join_contacts(int a, int b) {
    contacts_[a].erase(b);
    for (const auto& [other, contact] : contacts_[b]) {
      contacts_[other].erase(b);
      if (other == a) continue;
      Contact& own = contacts_[a].try_emplace(other, contact).first->second;
      if (contact.step.value < own.step.value) own.step = contact.step;
    }
    contacts_[b].clear();
    for (auto& [other, contact] : contacts_[a]) {
      contact.valley.reset();
      contacts_[other].insert_or_assign(a, contact);
    }
  }

  std::size_t size_;
  std::vector<double> cost_;
  std::vector<double> links_;
  std::vector<double> volume_;
  std::vector<double> weight_;
  std::vector<double> mass_;
  Contacts contacts_;
  std::vector<int> groups_;
  std::vector<int> version_;
  std::vector<std::vector<int>> leaves_;
  std::vector<int> name_;
  std::vector<Join> joins_;
};

}  // namespace fermat

#endif  // FERMAT_VALLEYS_WARD_H_
