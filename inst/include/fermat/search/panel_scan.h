// Exact neighbours from panels of consecutive vertices. It takes quadratic time
// at worst; where near points have near numbers, a source skips most panels.

#ifndef FERMAT_SEARCH_PANEL_SCAN_H_
#define FERMAT_SEARCH_PANEL_SCAN_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "fermat/core/arc_lists.h"
#include "fermat/search/finalists.h"
#include "fermat/search/panel.h"

namespace fermat {

inline ArcLists panel_neighbors(const DenseSpace& space, Span<Vertex> sources,
                                NeighborCount count, Executor& executor) {
  constexpr std::size_t kPoints = 256;
  const std::size_t n = space.size();
  const std::vector<Vertex> vertices = vertex_range(0, n);
  std::vector<Panel> panels((n + kPoints - 1) / kPoints,
                            Panel(space, executor.kernels()));
  executor.for_each(nullptr, panels.size(), [&](std::size_t p, int) {
    panels[p].load(
        Span<Vertex>(vertices).slice(p * kPoints, (p + 1) * kPoints));
  });
  // Large blocks reuse each panel more; small ones keep a task short.
  const std::size_t block =
      kTileSources * static_cast<std::size_t>(std::clamp(
                         8e8 / (n * (space.work() + 16)), 1.0, 16.0));
  return ArcLists::collect(
      executor, kNeighborPhase, sources.size(), block,
      [&](std::size_t begin, std::size_t end, ListWriter& out, int) {
        std::vector<Finalists> lists(end - begin);
        for (std::size_t i = begin; i < end; ++i) {
          lists[i - begin].restart(space.point(sources[i]), sources[i],
                                   count.k);
        }
        const std::vector<Vertex> all = vertex_range(0, lists.size());
        // Going outward from the sources finds near vertices, and limits,
        // early.
        const std::size_t home = sources[(begin + end) / 2] / kPoints;
        for (std::size_t turn = 0; turn < panels.size(); ++turn) {
          const std::size_t shift =
              turn % 2 == 0 ? turn / 2 : panels.size() - (turn + 1) / 2;
          panels[(home + shift) % panels.size()].screen(lists, all);
        }
        std::vector<Arc> arcs;
        for (Finalists& list : lists) {
          arcs.clear();
          list.finish(space, count.with_ties, arcs);
          out.add(arcs);
        }
      });
}

}  // namespace fermat

#endif  // FERMAT_SEARCH_PANEL_SCAN_H_
