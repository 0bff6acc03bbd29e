// Runs the core's loops on RcppParallel's threads, in batches. Between batches
// the main thread reports progress and checks for an interrupt, which unwinds
// the C++ stack as an exception. Tasks never touch R.

#ifndef FERMAT_SRC_R_EXECUTOR_H_
#define FERMAT_SRC_R_EXECUTOR_H_

#include <Rcpp/Light>
#include <chrono>
#include <cstddef>

#include "fermat/core/executor.h"

class RExecutor final : public fermat::Executor {
 public:
  using Clock = std::chrono::steady_clock;

  // `run` comes from run_options().
  explicit RExecutor(const Rcpp::List& run);

  int workers() const override { return workers_; }
  void for_each(const char* phase, std::size_t n, const Task& task) override;
  void poll() override;
  void report(const char* phase, std::size_t done, std::size_t total) override;

 private:
  void check_interrupt_when_due();

  int workers_;
  Rcpp::Function report_;
  Clock::time_point next_check_;
  Clock::time_point next_report_;
  unsigned polls_ = 0;
  bool has_bar_ = false;
};

#endif  // FERMAT_SRC_R_EXECUTOR_H_
