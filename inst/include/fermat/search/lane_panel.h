// What a Panel does, for any space: it screens a bucket's members for those
// that may be nearest to a source, by the lengths that the space gives in
// lanes.

#ifndef FERMAT_SEARCH_LANE_PANEL_H_
#define FERMAT_SEARCH_LANE_PANEL_H_

#include <cstddef>
#include <vector>

#include "fermat/core/types.h"
#include "fermat/search/finalists.h"
#include "fermat/space/space.h"

namespace fermat {

class LanePanel {
 public:
  LanePanel(const Space& space, const Kernels& kernels)
      : space_(&space), kernels_(&kernels) {}

  // `members` must outlive their use.
  void load(Span<Vertex> members) {
    members_ = members;
    rows_.resize(members.size());
  }

  // Offers lists[i], for each i in `which`, bounds on the length from its
  // source() to each member that its limit() leaves a chance.
  void screen(std::vector<Finalists>& lists, Span<Vertex> which) {
    const double error = space_->lane_error();
    Vertex sources[kLanes];
    for (std::size_t first = 0; first < which.size(); first += kLanes) {
      const Span<Vertex> block = which.slice(first, first + kLanes);
      for (std::size_t lane = 0; lane < block.size(); ++lane) {
        sources[lane] = lists[block[lane]].source();
      }
      space_->lengths_among({sources, block.size()}, members_, *kernels_,
                            rows_.data());
      for (std::size_t lane = 0; lane < block.size(); ++lane) {
        Finalists& list = lists[block[lane]];
        for (std::size_t m = 0; m < members_.size(); ++m) {
          const double length = rows_[m].lane[lane];
          const double lower = length * (1 - error);
          if (lower > list.limit()) continue;
          list.offer(members_[m], lower, length * (1 + error));
        }
      }
    }
  }

 private:
  const Space* space_;
  const Kernels* kernels_;
  Span<Vertex> members_;
  std::vector<LaneRow> rows_;
};

}  // namespace fermat

#endif  // FERMAT_SEARCH_LANE_PANEL_H_
