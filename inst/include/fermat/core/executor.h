// How the algorithms run their loops. This base class runs them serially; a
// host derives from it to add threads, progress and interrupts.

#ifndef FERMAT_CORE_EXECUTOR_H_
#define FERMAT_CORE_EXECUTOR_H_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "fermat/kernels/dispatch.h"

namespace fermat {

class Executor {
 public:
  // Receives the task's number and its worker's, which is below workers().
  using Task = std::function<void(std::size_t, int)>;

  // `max_bytes` bounds any one graph or working matrix.
  explicit Executor(const Kernels& kernels = best_kernels(),
                    double max_bytes = kInfinity)
      : kernels_(&kernels), max_bytes_(max_bytes) {}
  virtual ~Executor() = default;

  const Kernels& kernels() const { return *kernels_; }
  double max_bytes() const { return max_bytes_; }
  virtual int workers() const { return 1; }

  // Runs tasks 0 to n - 1, each of which should take well under a second. A
  // worker runs one task at a time, and a task's exception is thrown again
  // here. `phase` names the loop in progress reports, or is null.
  virtual void for_each(const char* /*phase*/, std::size_t n,
                        const Task& task) {
    for (std::size_t i = 0; i < n; ++i) task(i, 0);
  }

  // For serial loops, and never inside a task: throws if the user wants to
  // stop. It is cheap enough to call every few microseconds.
  virtual void poll() {}

  // For a phase made of several loops. It ends when done equals total.
  virtual void report(const char* /*phase*/, std::size_t /*done*/,
                      std::size_t /*total*/) {}

 private:
  const Kernels* kernels_;
  double max_bytes_;
};

// Calls body(begin, end, worker) on consecutive chunks of 0 to n - 1.
template <typename Body>
void for_each_chunk(Executor& executor, const char* phase, std::size_t n,
                    std::size_t chunk, const Body& body) {
  executor.for_each(phase, (n + chunk - 1) / chunk,
                    [&](std::size_t i, int worker) {
                      body(i * chunk, std::min(n, (i + 1) * chunk), worker);
                    });
}

// Scratch space for each worker, made by that worker when it first asks.
template <typename T>
class PerWorker {
 public:
  explicit PerWorker(const Executor& executor) : items_(executor.workers()) {}

  template <typename... Arguments>
  T& get(int worker, const Arguments&... arguments) {
    std::unique_ptr<T>& item = items_[worker];
    if (!item) item = std::make_unique<T>(arguments...);
    return *item;
  }

 private:
  std::vector<std::unique_ptr<T>> items_;
};

}  // namespace fermat

#endif  // FERMAT_CORE_EXECUTOR_H_
