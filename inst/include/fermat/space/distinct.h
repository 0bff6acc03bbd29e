// Merges equal rows into distinct points.

#ifndef FERMAT_SPACE_DISTINCT_H_
#define FERMAT_SPACE_DISTINCT_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "fermat/core/checksum.h"
#include "fermat/core/executor.h"
#include "fermat/core/triangle.h"
#include "fermat/core/types.h"
#include "fermat/space/sparse_space.h"

namespace fermat {

struct Distinct {
  std::vector<Vertex> point_of_row;
  std::vector<Vertex> first_row;  // of each point
};

// Rows stored one after another.
struct DenseInput {
  const double* values;
  std::size_t rows;
  std::size_t columns;

  double at(std::size_t r, std::size_t c) const {
    return values[r * columns + c];
  }

  std::vector<std::pair<double, double>> ranges() const {
    std::vector<std::pair<double, double>> ranges(columns,
                                                  {kInfinity, -kInfinity});
    for (std::size_t r = 0; r < rows; ++r) {
      for (std::size_t c = 0; c < columns; ++c) {
        ranges[c] = {std::min(ranges[c].first, at(r, c)),
                     std::max(ranges[c].second, at(r, c))};
      }
    }
    return ranges;
  }

  // The first difference between two rows, or 0.
  double compare(std::size_t a, std::size_t b) const {
    for (std::size_t c = 0; c < columns; ++c) {
      if (at(a, c) != at(b, c)) return at(a, c) - at(b, c);
    }
    return 0;
  }
};

// The same interface, and so the same order of points, for sparse rows.
struct SparseInput {
  SparseRows values;
  std::size_t rows;
  std::size_t columns;

  double at(std::size_t r, std::size_t c) const {
    const SparseRow row = values[r];
    const auto column = static_cast<std::int32_t>(c);
    const std::size_t i =
        std::lower_bound(row.column.begin(), row.column.end(), column) -
        row.column.begin();
    return i < row.column.size() && row.column[i] == column ? row.value[i] : 0;
  }

  std::vector<std::pair<double, double>> ranges() const {
    std::vector<std::pair<double, double>> ranges(columns,
                                                  {kInfinity, -kInfinity});
    std::vector<std::size_t> stored(columns);
    const auto include = [&](std::size_t c, double value) {
      ranges[c] = {std::min(ranges[c].first, value),
                   std::max(ranges[c].second, value)};
    };
    for (std::int32_t i = 0; i < values.start[rows]; ++i) {
      include(values.column[i], values.value[i]);
      ++stored[values.column[i]];
    }
    for (std::size_t c = 0; c < columns; ++c) {
      if (stored[c] < rows) include(c, 0);
    }
    return ranges;
  }

  double compare(std::size_t a, std::size_t b) const {
    const SparseRow x = values[a];
    const SparseRow y = values[b];
    double gap = 0;
    merge_columns(x.column, y.column, [&](std::ptrdiff_t i, std::ptrdiff_t j) {
      gap = (i < 0 ? 0 : x.value[i]) - (j < 0 ? 0 : y.value[j]);
      return gap == 0;
    });
    return gap;
  }
};

// Each row's place on a Z-order curve through the widest columns.
template <typename Input>
std::vector<std::uint64_t> z_order_keys(const Input& input,
                                        Executor& executor) {
  constexpr std::size_t kMaxColumns = 8;
  const auto ranges = input.ranges();
  const auto width = [&](Vertex c) {
    return narrowed(ranges[c].second - ranges[c].first);
  };
  std::vector<Vertex> columns = vertex_range(0, input.columns);
  const auto last = columns.begin() + static_cast<std::ptrdiff_t>(std::min(
                                          columns.size(), kMaxColumns));
  std::partial_sort(columns.begin(), last, columns.end(),
                    [&](Vertex a, Vertex b) {
                      return std::pair(-width(a), a) < std::pair(-width(b), b);
                    });
  columns.erase(last, columns.end());

  std::vector<std::uint64_t> keys(input.rows);
  const double widest = width(columns[0]);
  if (widest == 0) return keys;
  const std::size_t bits = std::min<std::size_t>(32, 48 / columns.size());
  const auto last_bin = static_cast<double>((std::uint64_t{1} << bits) - 1);
  const auto key_of = [&](std::size_t r) {
    std::uint64_t key = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const double offset =
          narrowed(input.at(r, columns[i]) - ranges[columns[i]].first);
      const auto bin = static_cast<std::uint64_t>(
          narrowed(narrowed(offset / widest) * last_bin));
      for (std::size_t bit = 0; bit < bits; ++bit) {
        key |= ((bin >> bit) & 1U) << (bit * columns.size() + i);
      }
    }
    return key;
  };
  for_each_chunk(executor, nullptr, input.rows, 4096,
                 [&](std::size_t begin, std::size_t end, int) {
                   for (std::size_t r = begin; r < end; ++r) {
                     keys[r] = key_of(r);
                   }
                 });
  return keys;
}

// Points are numbered by their coordinates alone, so the order of the rows
// cannot change a result; and along a curve, so near points share cache lines.
template <typename Input>
Distinct distinct_rows(const Input& input, Executor& executor) {
  using Keyed = std::pair<std::uint64_t, Vertex>;
  std::vector<Keyed> sorted;
  sorted.reserve(input.rows);
  for (const std::uint64_t key : z_order_keys(input, executor)) {
    sorted.emplace_back(key, static_cast<Vertex>(sorted.size()));
  }
  std::sort(sorted.begin(), sorted.end());

  Distinct distinct{std::vector<Vertex>(input.rows), {}};
  const auto before = [&](const Keyed& a, const Keyed& b) {
    executor.poll();
    return input.compare(a.second, b.second) < 0;
  };
  for (auto run = sorted.begin(); run != sorted.end();) {
    const auto end = std::find_if(run, sorted.end(), [&](const Keyed& row) {
      return row.first != run->first;
    });
    if (!std::is_sorted(run, end, before)) std::stable_sort(run, end, before);
    for (auto row = run; row != end; ++row) {
      if (row == run || before(row[-1], *row)) {
        distinct.first_row.push_back(row->second);
      }
      distinct.point_of_row[row->second] =
          static_cast<Vertex>(distinct.first_row.size() - 1);
    }
    run = end;
  }
  return distinct;
}

// In a `dist`, two points are equal only when their whole rows are.
inline Distinct distinct_table_rows(const double* table, std::size_t n,
                                    Executor& executor) {
  const double* const end = table + triangle_size(n);
  if (std::find(table, end, 0.0) == end) {
    return {vertex_range(0, n), vertex_range(0, n)};
  }
  std::vector<std::uint64_t> hashes(n);
  const double* entry = table;
  for (std::size_t i = 0; i < n; ++i) {
    executor.poll();
    hashes[i] += hash_entry(i, 0);
    for (std::size_t j = i + 1; j < n; ++j, ++entry) {
      hashes[i] += hash_entry(j, *entry);
      hashes[j] += hash_entry(i, *entry);
    }
  }
  const auto equal = [&](std::size_t a, std::size_t b) {
    if (hashes[a] != hashes[b]) return false;
    for (std::size_t j = 0; j < n; ++j) {
      if (triangle_at(table, n, a, j) != triangle_at(table, n, b, j)) {
        return false;
      }
    }
    return true;
  };
  Distinct distinct;
  std::vector<Vertex>& firsts = distinct.first_row;
  for (const Vertex row : vertex_range(0, n)) {
    executor.poll();
    const auto match = std::find_if(firsts.begin(), firsts.end(),
                                    [&](Vertex r) { return equal(r, row); });
    distinct.point_of_row.push_back(
        static_cast<Vertex>(match - firsts.begin()));
    if (match == firsts.end()) firsts.push_back(row);
  }
  return distinct;
}

}  // namespace fermat

#endif  // FERMAT_SPACE_DISTINCT_H_
