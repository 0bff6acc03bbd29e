// A list of arcs for each of n items: neighbour lists, adjacency lists, or the
// first steps from new points.

#ifndef FERMAT_CORE_ARC_LISTS_H_
#define FERMAT_CORE_ARC_LISTS_H_

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <utility>
#include <vector>

#include "fermat/core/executor.h"
#include "fermat/core/types.h"

namespace fermat {

// Receives lists in order.
class ListWriter {
 public:
  void add(Span<Arc> list) {
    arcs_.insert(arcs_.end(), list.begin(), list.end());
    end_list();
  }
  void push(const Arc& arc) { arcs_.push_back(arc); }
  void end_list() { ends_.push_back(arcs_.size()); }

 private:
  friend class ArcLists;
  std::vector<Arc> arcs_;
  std::vector<std::size_t> ends_;
};

// The arcs stay in the chunks that were written, so that a large graph is never
// held twice.
class ArcLists {
 public:
  ArcLists() = default;
  ArcLists(ArcLists&&) = default;
  ArcLists& operator=(ArcLists&&) = default;

  // List i ends before arcs[ends[i]].
  ArcLists(std::vector<Arc> arcs, const std::vector<std::size_t>& ends) {
    append(std::move(arcs), ends);
  }
  explicit ArcLists(ListWriter writer)
      : ArcLists(std::move(writer.arcs_), writer.ends_) {}

  // Calls write(begin, end, writer, worker) in parallel; each call writes the
  // lists of items begin to end - 1.
  template <typename Write>
  static ArcLists collect(Executor& executor, const char* phase, std::size_t n,
                          std::size_t chunk, const Write& write) {
    std::vector<ListWriter> writers((n + chunk - 1) / chunk);
    std::atomic<std::size_t> bytes = 0;
    for_each_chunk(executor, phase, n, chunk,
                   [&](std::size_t begin, std::size_t end, int worker) {
                     ListWriter writer;
                     write(begin, end, writer, worker);
                     bytes += writer.arcs_.size() * sizeof(Arc);
                     if (bytes > executor.max_bytes()) throw GraphSizeError();
                     writer.arcs_.shrink_to_fit();
                     writers[begin / chunk] = std::move(writer);
                   });
    ArcLists lists;
    lists.lists_.reserve(n);
    for (ListWriter& writer : writers) {
      lists.append(std::move(writer.arcs_), writer.ends_);
    }
    return lists;
  }

  // Calls fill(i, list, worker) in parallel, each time with an empty list.
  template <typename Fill>
  static ArcLists build(Executor& executor, const char* phase, std::size_t n,
                        std::size_t chunk, const Fill& fill) {
    return collect(
        executor, phase, n, chunk,
        [&](std::size_t begin, std::size_t end, ListWriter& out, int worker) {
          std::vector<Arc> list;
          for (std::size_t i = begin; i < end; ++i) {
            list.clear();
            fill(i, list, worker);
            out.add(list);
          }
        });
  }

  // Moves list i to the position place[i], and leaves its arcs where they are.
  void reorder(Span<Vertex> place) {
    std::vector<Span<Arc>> moved(lists_.size());
    for (std::size_t i = 0; i < moved.size(); ++i) moved[place[i]] = lists_[i];
    lists_ = std::move(moved);
  }

  std::size_t size() const { return lists_.size(); }
  std::size_t arc_count() const { return arc_count_; }
  Span<Arc> operator[](std::size_t i) const { return lists_[i]; }
  double mean_size() const {
    return static_cast<double>(arc_count_) / std::max<std::size_t>(1, size());
  }
  const Span<Arc>* data() const { return lists_.data(); }

 private:
  void append(std::vector<Arc> arcs, const std::vector<std::size_t>& ends) {
    std::size_t begin = 0;
    for (const std::size_t end : ends) {
      lists_.emplace_back(arcs.data() + begin, end - begin);
      begin = end;
    }
    arc_count_ += arcs.size();
    chunks_.push_back(std::move(arcs));
  }

  std::vector<std::vector<Arc>> chunks_;
  std::vector<Span<Arc>> lists_;
  std::size_t arc_count_ = 0;
};

// Items per task, so that a task does roughly a millisecond of work when an
// item takes `work_per_item` simple operations.
inline std::size_t chunk_for(double work_per_item) {
  return static_cast<std::size_t>(
      std::clamp(1e6 / (work_per_item + 1), 1.0, 4096.0));
}

}  // namespace fermat

#endif  // FERMAT_CORE_ARC_LISTS_H_
