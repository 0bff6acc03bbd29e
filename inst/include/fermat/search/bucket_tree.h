// The index of the approximate search: points in k-means buckets, whose centres
// are in buckets in turn. A source follows its nearest few buckets on each
// level, and is compared with the points of those that it ends in.

#ifndef FERMAT_SEARCH_BUCKET_TREE_H_
#define FERMAT_SEARCH_BUCKET_TREE_H_

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "fermat/core/types.h"

namespace fermat {

// Lists of vertices, one after another.
struct VertexLists {
  std::vector<std::int32_t> start = {0};
  std::vector<Vertex> items;

  std::size_t size() const { return start.size() - 1; }
  Span<Vertex> operator[](std::size_t i) const {
    return Span<Vertex>(items).slice(start[i], start[i + 1]);
  }
  void end_list() { start.push_back(static_cast<std::int32_t>(items.size())); }
};

// List g has each i for which group[i] is g, in order.
inline VertexLists group_members(Span<Vertex> group, std::size_t n_groups) {
  VertexLists lists{std::vector<std::int32_t>(n_groups + 1),
                    std::vector<Vertex>(group.size())};
  for (const Vertex g : group) ++lists.start[g + 1];
  std::partial_sum(lists.start.begin(), lists.start.end(), lists.start.begin());
  std::vector<std::int32_t> next = lists.start;
  for (std::size_t i = 0; i < group.size(); ++i) {
    lists.items[next[group[i]]++] = static_cast<Vertex>(i);
  }
  return lists;
}

// A view of one level. Its buckets hold buckets of the level below or, in level
// 0, vertices. A bucket may be empty.
struct BucketLevel {
  std::size_t size;
  const double* centers;      // one after another
  const std::int32_t* start;  // of each bucket's members, and their end
  const Vertex* members;

  Span<Vertex> operator[](std::size_t bucket) const {
    return {members + start[bucket],
            static_cast<std::size_t>(start[bucket + 1] - start[bucket])};
  }
};

// The finest level comes first, and the last has one bucket.
using BucketTree = std::vector<BucketLevel>;

// The owner of a level.
struct StoredLevel {
  std::vector<double> centers;
  VertexLists members;
};

inline BucketTree view_of(const std::vector<StoredLevel>& levels) {
  BucketTree tree;
  for (const StoredLevel& level : levels) {
    tree.push_back({level.members.size(), level.centers.data(),
                    level.members.start.data(), level.members.items.data()});
  }
  return tree;
}

}  // namespace fermat

#endif  // FERMAT_SEARCH_BUCKET_TREE_H_
