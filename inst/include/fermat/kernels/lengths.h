// Base distances and products from a lane row of sources, and the witness test.

template <bool kEuclidean, std::size_t kPoints>
FERMAT_KERNEL void lengths_to(const LaneRow* sources, const double* points,
                              std::size_t columns, LaneRow* out) {
  Pack sums[kPoints][kPacksPerRow] = {};
  for (std::size_t c = 0; c < columns; ++c) {
    FERMAT_UNROLL
    for (std::size_t i = 0; i < kPoints; ++i) {
      const Pack value = splat(points[i * columns + c]);
      FERMAT_UNROLL
      for (std::size_t p = 0; p < kPacksPerRow; ++p) {
        const Pack gap = load(sources[c].lane + p * kWidth) - value;
        sums[i][p] += kEuclidean ? rounded(gap * gap) : absolute(gap);
      }
    }
  }
  FERMAT_UNROLL
  for (std::size_t i = 0; i < kPoints; ++i) {
    FERMAT_UNROLL
    for (std::size_t p = 0; p < kPacksPerRow; ++p) {
      store(out[i].lane + p * kWidth,
            kEuclidean ? square_root(sums[i][p]) : sums[i][p]);
    }
  }
}

// out[i] gets the lengths from the sources to point i. sources[c] holds their
// column c. Columns are summed in order, as in stats::dist().
template <bool kEuclidean>
FERMAT_KERNEL void lengths(const LaneRow* sources, const double* points,
                           std::size_t count, std::size_t columns,
                           LaneRow* out) {
  constexpr std::size_t kPoints = kWidth / 2;
  std::size_t i = 0;
  for (; i + kPoints <= count; i += kPoints) {
    lengths_to<kEuclidean, kPoints>(sources, points + i * columns, columns,
                                    out + i);
  }
  for (; i < count; ++i) {
    lengths_to<kEuclidean, 1>(sources, points + i * columns, columns, out + i);
  }
}

// A bit for each lane in which no detour by a witness costs less than `share`
// of the step to `target`. costs[v] holds the steps from the sources to v, and
// `witnesses` those from the target.
template <Combine kCombine>
FERMAT_KERNEL std::uint32_t unwitnessed(const LaneRow* costs, Vertex target,
                                        Span<Arc> witnesses, double share) {
  constexpr std::size_t kBetweenChecks = 4;
  constexpr std::uint32_t kAllLanes = (1U << kLanes) - 1;
  std::uint32_t beaten = 0;
  for (std::size_t first = 0; first < witnesses.size() && beaten != kAllLanes;
       first += kBetweenChecks) {
    Pack detour[kPacksPerRow];
    FERMAT_UNROLL
    for (Pack& pack : detour) pack = splat(kInfinity);
    for (const Arc& arc : witnesses.slice(first, first + kBetweenChecks)) {
      const Pack step = splat(arc.value);
      FERMAT_UNROLL
      for (std::size_t p = 0; p < kPacksPerRow; ++p) {
        const Pack to_witness = load(costs[arc.to].lane + p * kWidth);
        detour[p] = smaller(detour[p], extended<kCombine>(to_witness, step));
      }
    }
    FERMAT_UNROLL
    for (std::size_t p = 0; p < kPacksPerRow; ++p) {
      const Pack direct = load(costs[target].lane + p * kWidth) * share;
      beaten |= lane_mask(less(detour[p], direct)) << (p * kWidth);
    }
  }
  return ~beaten & kAllLanes;
}

// The sum of rows[at[i]] * values[i]: the products of a sparse vector with 16
// dense ones.
FERMAT_KERNEL void sparse_products(const LaneRow* rows, Span<std::int32_t> at,
                                   const double* values, LaneRow* out) {
  Pack sums[kPacksPerRow] = {};
  for (std::size_t i = 0; i < at.size(); ++i) {
    const Pack value = splat(values[i]);
    FERMAT_UNROLL
    for (std::size_t p = 0; p < kPacksPerRow; ++p) {
      sums[p] += rounded(load(rows[at[i]].lane + p * kWidth) * value);
    }
  }
  FERMAT_UNROLL
  for (std::size_t p = 0; p < kPacksPerRow; ++p) {
    store(out->lane + p * kWidth, sums[p]);
  }
}
