// The rows of a sample or subsample, as the test of valleys sees them.
//
// Points are gathered in nodes, between which there are steps, and nodes in
// leaves. A group is a list of leaves. A valley between two groups is measured
// on the profile of their rows along one coordinate (valleys/profile.h):
// - if the data is flat, the length of the path to the other group, which
//   follows a curved shape;
// - otherwise, the line that parts the groups best, as all paths are about
//   equally long in many dimensions.

#ifndef FERMAT_SRC_VALLEY_TERRAIN_H_
#define FERMAT_SRC_VALLEY_TERRAIN_H_

#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "fermat/graph/graph.h"
#include "fermat/valleys/profile.h"
#include "fermat/valleys/ward.h"
#include "r_convert.h"

class Terrain {
 public:
  using Leaves = std::vector<int>;

  // `terrain` is a result of terrain_of() in R, and must outlive this.
  Terrain(const Rcpp::List& terrain, fermat::Executor& executor);

  // Takes the `share` of the rows that a hash picks for subsample `number`, and
  // gives the leaves as Ward's method starts from them.
  std::vector<fermat::Ward::Group> draw(int number, double share);

  // A pair of groups is measured once in a subsample.
  fermat::Valley valley(const Leaves& first, const Leaves& second);

  // The best ways to cut a group in two across each of its three main axes.
  std::vector<std::pair<Leaves, Leaves>> cuts_across_axes(
      const Leaves& group) const;

  // The interquartile range of the log density over two groups.
  double unevenness(const Leaves& first, const Leaves& second) const;

 private:
  struct Row {
    fermat::Vertex point;
    fermat::Vertex node;
    std::uint64_t key;
  };

  fermat::Valley measure(const Leaves& first, const Leaves& second);
  fermat::Profile along_paths(const std::vector<fermat::Vertex>& nodes,
                              const std::vector<Row>& rows) const;
  fermat::Profile along_line(const std::vector<Row>& rows) const;

  fermat::Span<double> points_, rounding_, reach_, blur_, log_density_, key_;
  fermat::Span<int> node_, mass_, leaf_center_;
  double least_rows_, most_rows_, real_;
  bool is_flat_;
  std::shared_ptr<const fermat::Graph> steps_;
  std::vector<fermat::Ward::Group> leaves_;
  std::vector<std::vector<fermat::Vertex>> nodes_of_leaf_, rows_of_node_;
  // During a test, each node's group: 0, 1 or -1 for neither.
  std::vector<int> side_;
  // By a hash of each group's leaves.
  std::map<std::pair<std::uint64_t, std::uint64_t>, fermat::Valley> measured_;
};

#endif  // FERMAT_SRC_VALLEY_TERRAIN_H_
