#include "r_executor.h"

#include <RcppParallel.h>
#include <unistd.h>

#include <atomic>
#include <exception>
#include <string>
#include <vector>

namespace {

constexpr std::chrono::milliseconds kBatchTime{100};

const auto kLoadingProcess = getpid();

// A forked child, as in mclapply(), has none of the pool's threads, and may
// hold its locks. Another package can start the pool before this one is loaded,
// so the process that loads it may be such a child too.
bool is_forked() {
  static const bool was_loaded_in_child = [] {
    const Rcpp::Function is_child =
        Rcpp::Environment::namespace_env("parallelly")["isForkedChild"];
    return Rcpp::as<bool>(is_child());
  }();
  return was_loaded_in_child || getpid() != kLoadingProcess;
}

// Each index of the parallelFor is a worker that takes tasks until the batch's
// time is up. So the thread limit holds on every back end of RcppParallel.
class Batch final : public RcppParallel::Worker {
 public:
  Batch(const fermat::Executor::Task& task, std::size_t n, int workers)
      : task_(&task), n_(n) {
    errors_.resize(workers);
  }

  std::size_t done() const { return std::min(n_, next_.load()); }

  void run() {
    deadline_ = RExecutor::Clock::now() + kBatchTime;
    const std::size_t workers = std::min(errors_.size(), n_ - done());
    if (workers == 1) {
      (*this)(0, 1);
    } else {
      RcppParallel::parallelFor(0, workers, *this, 1, errors_.size());
    }
    for (const std::exception_ptr& error : errors_) {
      if (error) std::rethrow_exception(error);
    }
  }

  void operator()(std::size_t worker, std::size_t /*end*/) override {
    try {
      for (std::size_t i = next_++; i < n_; i = next_++) {
        (*task_)(i, static_cast<int>(worker));
        if (RExecutor::Clock::now() > deadline_) return;
      }
    } catch (...) {
      errors_[worker] = std::current_exception();
      next_ = n_;
    }
  }

 private:
  const fermat::Executor::Task* task_;
  std::size_t n_;
  std::vector<std::exception_ptr> errors_;
  std::atomic<std::size_t> next_ = 0;
  RExecutor::Clock::time_point deadline_;
};

}  // namespace

RExecutor::RExecutor(const Rcpp::List& run)
    : Executor(Rcpp::as<std::string>(run["kernel"]) == "baseline"
                   ? fermat::baseline_kernels()
                   : fermat::best_kernels(),
               Rcpp::as<double>(run["max_working_bytes"])),
      workers_(is_forked() ? 1 : Rcpp::as<int>(run["threads"])),
      report_(Rcpp::as<Rcpp::Function>(run["report"])),
      next_check_(Clock::now() + kBatchTime),
      next_report_(next_check_) {}

void RExecutor::for_each(const char* phase, std::size_t n, const Task& task) {
  Batch batch(task, n, workers_);
  while (batch.done() < n) {
    batch.run();
    check_interrupt_when_due();
    if (phase != nullptr) report(phase, batch.done(), n);
  }
}

void RExecutor::poll() {
  if (++polls_ % 64 == 0) check_interrupt_when_due();
}

void RExecutor::report(const char* phase, std::size_t done, std::size_t total) {
  if (done == total ? !has_bar_ : Clock::now() < next_report_) return;
  has_bar_ = done < total;
  next_report_ = Clock::now() + kBatchTime;
  report_(phase, static_cast<double>(done), static_cast<double>(total));
}

void RExecutor::check_interrupt_when_due() {
  if (Clock::now() < next_check_) return;
  Rcpp::unwindProtect([] {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
  next_check_ = Clock::now() + kBatchTime / 2;
}

// [[Rcpp::export(rng = false)]]
std::string cpp_kernel_name(const Rcpp::List& run) {
  return RExecutor(run).kernels().name;
}

// [[Rcpp::export(rng = false)]]
int cpp_worker_count(const Rcpp::List& run) { return RExecutor(run).workers(); }
