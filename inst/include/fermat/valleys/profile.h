// How surely the density falls at one place on a line.
//
// Windows of many widths around the place are compared with windows beside
// them, as Poisson counts. One group gives a profile whose log is concave, so
// both a dip and a hollow flank are evidence of two.

#ifndef FERMAT_VALLEYS_PROFILE_H_
#define FERMAT_VALLEYS_PROFILE_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace fermat {

struct Valley {
  // In standard errors, less an allowance for the places that were tried.
  double evidence = 0;
  // The log of the fall in density, less its margin of error.
  double depth = 0;

  void raise(const Valley& other) {
    evidence = std::max(evidence, other.evidence);
    depth = std::max(depth, other.depth);
  }
};

class Profile {
 public:
  // The first `n_before` of the sorted places are one group's. Each place
  // stands for so many `tries`, and a valley is `real` above that evidence.
  Profile(std::vector<double> places, int n_before, double tries, double real)
      : places_(std::move(places)),
        n_before_(n_before),
        total_(tries * static_cast<double>(places_.size())),
        real_(real) {
    std::sort(places_.begin(), places_.end());
  }

  Valley valley() const {
    const int n_after = static_cast<int>(places_.size()) - n_before_;
    Valley best;
    for (int left = 0; left < n_before_ - 2; left = std::max(1, 2 * left)) {
      for (int right = 0; right < n_after - 2; right = std::max(1, 2 * right)) {
        const int first = n_before_ - 1 - left;
        const int last = n_before_ + right;
        if (places_[last] <= places_[first]) continue;
        best.raise(judged(dip(first, last), last - first));
        best.raise(judged(hollow(first, last), last - first));
      }
    }
    return best;
  }

 private:
  // The root of a deviance, and the ratio of densities that gave it.
  struct Contrast {
    double z = 0;
    double ratio = 1;
  };

  static double deviance(double seen, double expected) {
    return seen > 0 ? 2 * seen * std::log(seen / expected) : 0;
  }

  // A narrow window has many places at which to be empty by chance (Duembgen
  // and Spokoiny 2001).
  Valley judged(const Contrast& contrast, double count) const {
    if (contrast.z <= 0) return {};
    const double tries = std::max(total_ / (count * contrast.ratio), 1.0);
    const double evidence = contrast.z - std::sqrt((1 + std::log(tries)) / 2);
    const double sure = std::max(evidence - real_, 0.0) / contrast.z;
    return {evidence, sure * std::log(contrast.ratio)};
  }

  Contrast rise(int first, int last, int side_first, int side_last) const {
    const double count = last - first;
    const double width = places_[last] - places_[first];
    const double side = std::abs(side_last - side_first);
    const double side_width = std::max(
        std::abs(places_[side_last] - places_[side_first]), 1e-12 * width);
    if (count * side_width >= side * width) return {};
    const double rate = (count + side) / (width + side_width);
    const double sum =
        deviance(count, rate * width) + deviance(side, rate * side_width);
    return {std::sqrt(std::max(sum, 0.0)), side * width / (count * side_width)};
  }

  // The surest rise from a window, towards the place numbered `end`.
  Contrast flank(int first, int last, int end) const {
    const int edge = end <= first ? first : last;
    Contrast best;
    for (int reach = 3, outer = edge; outer != end; reach *= 2) {
      outer = std::clamp(end, edge - reach, edge + reach);
      for (const int inner : {edge, edge + (outer - edge) / 3}) {
        const Contrast found = rise(first, last, inner, outer);
        if (found.z > best.z) best = found;
      }
    }
    return best;
  }

  // The density must rise on both sides.
  Contrast dip(int first, int last) const {
    const Contrast left = flank(first, last, 0);
    if (left.z <= 0) return left;
    const Contrast right =
        flank(first, last, static_cast<int>(places_.size()) - 1);
    return {std::min(left.z, right.z), std::min(left.ratio, right.ratio)};
  }

  // The count must be below the geometric mean of those in two windows of the
  // same width beside it. The null is the best geometric series.
  Contrast hollow(int first, int last) const {
    const double width = places_[last] - places_[first];
    const auto from = places_.begin() + first;
    const auto to = places_.begin() + last;
    const double left =
        from - std::lower_bound(places_.begin(), from, *from - width);
    const double right =
        std::upper_bound(to, places_.end(), *to + width) - to - 1;
    const double count = last - first;
    if (count * count >= left * right) return {};
    const double all = left + count + right;
    const double tilt = (right - left) / all;
    const double growth =
        (tilt + std::sqrt(4 - 3 * tilt * tilt)) / (2 - 2 * tilt);
    const double middle = all / (1 / growth + 1 + growth);
    const double sum = deviance(left, middle / growth) +
                       deviance(count, middle) +
                       deviance(right, middle * growth);
    return {std::sqrt(std::max(sum, 0.0)), std::sqrt(left * right) / count};
  }

  std::vector<double> places_;
  int n_before_;
  double total_;
  double real_;
};

}  // namespace fermat

#endif  // FERMAT_VALLEYS_PROFILE_H_
