// Solves (D - W) x = b, where W holds the weights of an undirected graph and
// the diagonal D is at least W's row sums, and larger somewhere in each
// component.
//
// Conjugate gradients need no memory beyond the graph. A Cholesky factor would
// fill in on the neighbour graph of wide data, and could not be interrupted.

#ifndef FERMAT_LEARN_GRAPH_SYSTEM_H_
#define FERMAT_LEARN_GRAPH_SYSTEM_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "fermat/core/executor.h"

namespace fermat {

// A view of W in compressed rows, and of D.
struct GraphSystem {
  std::size_t size;
  const int* start;
  const int* column;
  const double* weight;
  const double* diagonal;
};

// Conjugate gradients, preconditioned by D, on a few right-hand sides that
// share each pass over the graph. No side affects another.
class ConjugateGradients {
 public:
  static constexpr std::size_t kSides = 4;

  // `b` holds `count` columns, at most kSides. A side is solved when its
  // residual has shrunk by the factor `tolerance`.
  ConjugateGradients(const GraphSystem& system, const double* b,
                     std::size_t count, double tolerance)
      : system_(system),
        count_(count),
        x_(system.size),
        residual_(system.size),
        direction_(system.size),
        product_(system.size) {
    for (std::size_t s = 0; s < count; ++s) {
      for (std::size_t i = 0; i < system.size; ++i) {
        residual_[i][s] = b[s * system.size + i];
        direction_[i][s] = residual_[i][s] / system.diagonal[i];
        error_[s] += residual_[i][s] * direction_[i][s];
      }
      goal_[s] = error_[s] * tolerance * tolerance;
    }
  }

  bool is_solved() const {
    for (std::size_t s = 0; s < kSides; ++s) {
      if (is_open(s)) return false;
    }
    return true;
  }

  void iterate() {
    const Sides curvature = multiply();
    Sides length{};
    for (std::size_t s = 0; s < kSides; ++s) {
      if (is_open(s) && curvature[s] > 0) length[s] = error_[s] / curvature[s];
    }
    const Sides error = advance(length);
    Sides kept{};
    for (std::size_t s = 0; s < kSides; ++s) {
      if (length[s] > 0) kept[s] = error[s] / error_[s];
      error_[s] = length[s] > 0 ? error[s] : 0;
    }
    turn(kept);
  }

  void write(double* x) const {
    for (std::size_t s = 0; s < count_; ++s) {
      for (std::size_t i = 0; i < system_.size; ++i) *x++ = x_[i][s];
    }
  }

 private:
  using Sides = std::array<double, kSides>;

  bool is_open(std::size_t side) const { return error_[side] > goal_[side]; }

  // Applies the matrix to the directions, and returns its quadratic form there.
  Sides multiply() {
    Sides curvature{};
    for (std::size_t i = 0; i < system_.size; ++i) {
      Sides sum{};
      for (int arc = system_.start[i]; arc < system_.start[i + 1]; ++arc) {
        const Sides& other = direction_[system_.column[arc]];
        const double weight = system_.weight[arc];
        // Written out, since -O2 keeps the sums of a loop in memory.
        sum = {sum[0] + weight * other[0], sum[1] + weight * other[1],
               sum[2] + weight * other[2], sum[3] + weight * other[3]};
      }
      for (std::size_t s = 0; s < kSides; ++s) {
        product_[i][s] = system_.diagonal[i] * direction_[i][s] - sum[s];
        curvature[s] += product_[i][s] * direction_[i][s];
      }
    }
    return curvature;
  }

  // Moves along the directions, and returns the squared size of the residuals.
  Sides advance(const Sides& length) {
    Sides error{};
    for (std::size_t i = 0; i < system_.size; ++i) {
      const double scale = 1 / system_.diagonal[i];
      for (std::size_t s = 0; s < kSides; ++s) {
        x_[i][s] += length[s] * direction_[i][s];
        residual_[i][s] -= length[s] * product_[i][s];
        error[s] += scale * residual_[i][s] * residual_[i][s];
      }
    }
    return error;
  }

  void turn(const Sides& kept) {
    for (std::size_t i = 0; i < system_.size; ++i) {
      const double scale = 1 / system_.diagonal[i];
      for (std::size_t s = 0; s < kSides; ++s) {
        direction_[i][s] = scale * residual_[i][s] + kept[s] * direction_[i][s];
      }
    }
  }

  GraphSystem system_;
  std::size_t count_;
  std::vector<Sides> x_, residual_, direction_, product_;
  Sides error_{}, goal_{};
};

// `b` and `x` hold `count` columns. Returns false, with `x` unfinished, if some
// column is not solved within `max_rounds`.
inline bool solve_graph_system(const GraphSystem& system, const double* b,
                               std::size_t count, double tolerance,
                               std::size_t max_rounds, double* x,
                               Executor& executor) {
  constexpr std::size_t kSides = ConjugateGradients::kSides;
  constexpr std::size_t kArcsPerTask = 20'000'000;
  const std::size_t work = system.start[system.size] + system.size + 1;
  const std::size_t rounds_per_task = 1 + kArcsPerTask / work;
  const std::size_t at_once = kSides * executor.workers();
  for (std::size_t first = 0; first < count; first += at_once) {
    std::vector<ConjugateGradients> solvers;
    for (std::size_t s = first; s < std::min(count, first + at_once);
         s += kSides) {
      solvers.emplace_back(system, b + s * system.size,
                           std::min(kSides, count - s), tolerance);
    }
    const auto is_solved = [](const ConjugateGradients& solver) {
      return solver.is_solved();
    };
    for (std::size_t rounds = 0;
         !std::all_of(solvers.begin(), solvers.end(), is_solved);
         rounds += rounds_per_task) {
      if (rounds >= max_rounds) return false;
      executor.for_each(nullptr, solvers.size(), [&](std::size_t i, int) {
        for (std::size_t j = 0; j < rounds_per_task; ++j) {
          if (solvers[i].is_solved()) break;
          solvers[i].iterate();
        }
      });
    }
    for (std::size_t i = 0; i < solvers.size(); ++i) {
      solvers[i].write(x + (first + i * kSides) * system.size);
    }
  }
  return true;
}

}  // namespace fermat

#endif  // FERMAT_LEARN_GRAPH_SYSTEM_H_
