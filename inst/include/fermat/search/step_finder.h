// The steps that an optimal path may need.
//
// A step is needless when a detour of strictly shorter steps costs less. By
// induction on length, dropping any set of needless steps changes no distance.

#ifndef FERMAT_SEARCH_STEP_FINDER_H_
#define FERMAT_SEARCH_STEP_FINDER_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "fermat/core/arc_lists.h"
#include "fermat/core/types.h"

namespace fermat {

// A step that is needless at one alpha is needless at every larger one. Testing
// at no more than this keeps the costs within the range of doubles.
inline constexpr double kMaxTestedAlpha = 16;

class StepFinder {
 public:
  using Found = std::array<std::vector<Arc>, kLanes>;

  virtual ~StepFinder() = default;

  // Fills the empty found[l] with the lengths of the steps from sources[l] into
  // the sample, sorted by vertex, leaving out some of the needless ones.
  virtual void find(Span<Vertex> sources, Found& found, int worker) = 0;

  // The steps from each source, after edit(source, steps) has seen them.
  template <typename Edit>
  ArcLists find_all(Span<Vertex> sources, Executor& executor, const char* phase,
                    const Edit& edit) {
    return ArcLists::collect(
        executor, phase, sources.size(), chunk(),
        [&](std::size_t begin, std::size_t end, ListWriter& out, int worker) {
          Found found;
          for (std::size_t first = begin; first < end; first += kLanes) {
            const Span<Vertex> block = sources.slice(first, first + kLanes);
            find(block, found, worker);
            for (std::size_t lane = 0; lane < block.size(); ++lane) {
              edit(block[lane], found[lane]);
              out.add(found[lane]);
              found[lane].clear();
            }
          }
        });
  }

  ArcLists find_all(Span<Vertex> sources, Executor& executor) {
    return find_all(sources, executor, "Choosing steps",
                    [](Vertex, std::vector<Arc>&) {});
  }

 private:
  // Sources per task, a multiple of kLanes.
  virtual std::size_t chunk() const { return kLanes; }
};

}  // namespace fermat

#endif  // FERMAT_SEARCH_STEP_FINDER_H_
