// Relaxations of lane rows: rows[v] holds the cost from each source to v, and
// arcs[v] the costs of the steps at v.

// Offers each of the vertices, in order, to the far ends of its arcs.
template <Combine kCombine>
FERMAT_KERNEL void push(LaneRow* rows, const Span<Arc>* arcs,
                        Span<Vertex> vertices) {
  for (const Vertex v : vertices) {
    for (const Arc& arc : arcs[v]) {
      const Pack step = splat(arc.value);
      double* const there = rows[arc.to].lane;
      FERMAT_UNROLL
      for (std::size_t at = 0; at < kLanes; at += kWidth) {
        const Pack offer = extended<kCombine>(load(rows[v].lane + at), step);
        store(there + at, smaller(load(there + at), offer));
      }
    }
  }
}

// Sets each of the vertices, in order, to the best over its arcs. Its old row
// counts only where `has_row` is set.
template <Combine kCombine>
FERMAT_KERNEL void pull(LaneRow* rows, const Span<Arc>* arcs,
                        Span<Vertex> vertices, const std::uint8_t* has_row) {
  for (const Vertex v : vertices) {
    Pack best[kPacksPerRow];
    FERMAT_UNROLL
    for (std::size_t p = 0; p < kPacksPerRow; ++p) {
      best[p] = has_row[v] ? load(rows[v].lane + p * kWidth) : splat(kInfinity);
    }
    for (const Arc& arc : arcs[v]) {
      const Pack step = splat(arc.value);
      FERMAT_UNROLL
      for (std::size_t p = 0; p < kPacksPerRow; ++p) {
        const Pack there = load(rows[arc.to].lane + p * kWidth);
        best[p] = smaller(best[p], extended<kCombine>(there, step));
      }
    }
    FERMAT_UNROLL
    for (std::size_t p = 0; p < kPacksPerRow; ++p) {
      store(rows[v].lane + p * kWidth, best[p]);
    }
  }
}

// Over the arcs of one vertex, lowers `least` to the cost of coming by an arc,
// and raises `most` to the cost below which going on by it would gain.
FERMAT_KERNEL void envelope(const LaneRow* rows, Span<Arc> arcs, LaneRow* least,
                            LaneRow* most) {
  Pack low[kPacksPerRow];
  Pack high[kPacksPerRow];
  FERMAT_UNROLL
  for (std::size_t p = 0; p < kPacksPerRow; ++p) {
    low[p] = load(least->lane + p * kWidth);
    high[p] = load(most->lane + p * kWidth);
  }
  for (const Arc& arc : arcs) {
    const Pack step = splat(arc.value);
    FERMAT_UNROLL
    for (std::size_t p = 0; p < kPacksPerRow; ++p) {
      const Pack there = load(rows[arc.to].lane + p * kWidth);
      low[p] = smaller(low[p], there + step);
      high[p] = larger(high[p], there - step);
    }
  }
  FERMAT_UNROLL
  for (std::size_t p = 0; p < kPacksPerRow; ++p) {
    store(least->lane + p * kWidth, low[p]);
    store(most->lane + p * kWidth, high[p]);
  }
}

// Like push, but only from active vertices. Each becomes inactive and activates
// those it improves. Returns how many were active.
template <Combine kCombine>
FERMAT_KERNEL std::size_t sweep(LaneRow* rows, const Span<Arc>* arcs,
                                Span<Vertex> vertices, std::uint8_t* active) {
  std::size_t visits = 0;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const Vertex v = vertices[i];
    if (!active[v]) continue;
    // The processor does not foresee the lists of a backward sweep.
    const Span<Arc> ahead =
        arcs[vertices[std::min(i + 3, vertices.size() - 1)]];
    for (std::size_t at = 0; at < ahead.size(); at += 4)
      __builtin_prefetch(&ahead[at]);
    active[v] = 0;
    ++visits;
    Pack here[kPacksPerRow];
    FERMAT_UNROLL
    for (std::size_t p = 0; p < kPacksPerRow; ++p) {
      here[p] = load(rows[v].lane + p * kWidth);
    }
    for (const Arc& arc : arcs[v]) {
      const Pack step = splat(arc.value);
      const Vertex to = arc.to;
      Mask improved = {};
      FERMAT_UNROLL
      for (std::size_t p = 0; p < kPacksPerRow; ++p) {
        const Pack offer = extended<kCombine>(here[p], step);
        const Pack old = load(rows[to].lane + p * kWidth);
        improved |= less(offer, old);
        store(rows[to].lane + p * kWidth, smaller(old, offer));
      }
      active[to] |= lane_mask(improved);
    }
  }
  return visits;
}
