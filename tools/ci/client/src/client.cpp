// The exact distance from fermat's headers alone, without Rcpp.

#include <fermat.h>

#include <algorithm>
#include <vector>

// For R's .C(). `points` has one point after another, and `out` has room for a
// `dist`. Real code must also catch the exceptions of fermat/core/types.h.
extern "C" void client_dist(const double* points, const int* n,
                            const int* columns, const double* alpha,
                            double* out) {
  const fermat::DenseSpace space(points, *n, *columns);
  fermat::Executor serial;
  const std::vector<double> distances =
      fermat::exact_dist(space, *alpha, serial);
  std::copy(distances.begin(), distances.end(), out);
}
