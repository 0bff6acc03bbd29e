// Space::lengths_among() for a space that has no faster way than its length().

#ifndef FERMAT_SPACE_ONE_BY_ONE_H_
#define FERMAT_SPACE_ONE_BY_ONE_H_

#include <algorithm>
#include <cstddef>

#include "fermat/core/types.h"

namespace fermat {

// A template, so that the length() of a final class is inlined.
template <typename FinalSpace>
void lengths_one_by_one(const FinalSpace& space, Span<Vertex> sources,
                        Span<Vertex> targets, LaneRow* out) {
  for (std::size_t i = 0; i < targets.size(); ++i) {
    double* const lanes = out[i].lane;
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      lanes[lane] = space.length(sources[lane], targets[i]);
    }
    std::fill(lanes + sources.size(), lanes + kLanes,
              lanes[sources.size() - 1]);
  }
}

}  // namespace fermat

#endif  // FERMAT_SPACE_ONE_BY_ONE_H_
