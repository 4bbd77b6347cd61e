// Sums over segments on a CPU, in the order that SegmentPlan.java defines. Each work-item takes
// `share` chunks and one strip of columns. IS_VECTOR is for one column whose elements are adjacent.

#if LANES == 1

// Sums the entries from `begin` up to `end` into one row of the target.
#define SUM_PIECE(target, row, begin, end)                             \
  NOT_UNROLLED for (long c = column; c < column_end; c++) {            \
    Element sum = 0;                                                   \
    NOT_UNROLLED for (long e = begin; e < end; e++) sum += TERM(e, c); \
    STORE(sum, target, (row) * columns + c);                           \
  }

#else

#define VECTORS 4

// The matrix's rows are fetched this many entries ahead, since no processor can predict them.
#define AHEAD 12
#define ROW_AHEAD(e) (matrix + ROW_START(min(e + AHEAD, entries - 1)))

#define SUM_PIECE(target, row, begin, end)                                                      \
  {                                                                                             \
    global PART *const sums = target + (row) * columns;                                         \
    long c = column;                                                                            \
    for (; c + VECTORS * LANES <= column_end; c += VECTORS * LANES) {                           \
      WIDE(PART) sum[VECTORS];                                                                  \
      UNROLLED for (int v = 0; v < VECTORS; v++) sum[v] = 0;                                    \
      NOT_UNROLLED for (long e = begin; e < end; e++) {                                         \
        UNROLLED for (int v = 0; v < VECTORS; v++) {                                            \
          PREFETCH(ROW_AHEAD(e) + c + v * LANES);                                               \
          sum[v] += values[e] * VLOAD(PART, matrix + ROW_START(e) + c + v * LANES);             \
        }                                                                                       \
      }                                                                                         \
      UNROLLED for (int v = 0; v < VECTORS; v++) VSTORE(PART, sum[v], sums + c + v * LANES);    \
    }                                                                                           \
    for (; c < column_end; c += LANES) {                                                        \
      const int lanes = min((long)LANES, column_end - c);                                       \
      WIDE(PART) sum = 0;                                                                       \
      NOT_UNROLLED for (long e = begin; e < end; e++) {                                         \
        global const PART *const factors = matrix + ROW_START(e) + c;                           \
        PREFETCH(ROW_AHEAD(e) + c);                                                             \
        sum += values[e] *                                                                      \
               (lanes == LANES ? VLOAD(PART, factors) : JOIN(load_some_, PART)(factors, 1, lanes)); \
      }                                                                                         \
      JOIN(store_some_, PART)(sum, sums + c, 1, lanes);                                         \
    }                                                                                           \
  }

#endif

OUT_OF_LINE void sum_chunks(ARGUMENTS, long chunk, long chunk_end, long strip) {
  const long columns = IS_VECTOR ? 1 : geometry.columns;
  const long column = IS_VECTOR ? 0 : strip * geometry.strip_width;
  const long column_end = IS_VECTOR ? 1 : min(column + geometry.strip_width, columns);
  if (geometry.pass == 1) {
    for (; chunk < chunk_end; chunk++) {
      const long last = ends[chunk] - 1, count = continuations(chunk, last, bounds);
      for (long next = chunk + 1; next <= chunk + count; next++) {
        for (long c = column; c < column_end; c++) {
          const long place = last * columns + c;
          STORE(LOAD(output, place) + LOAD(partials, next * columns + c), output, place);
        }
      }
    }
    return;
  }
  const long entries = bounds[geometry.segments];
  long segment = segments_before(chunk, bounds, geometry.segments);
  for (; chunk < chunk_end; chunk++) {
    const long resumed = first_entry(chunk, segment, bounds);
    long begin = bounds[segment];
    if (resumed < begin) {
      const long end = min(resumed + PIECE, begin);
      SUM_PIECE(partials, chunk, resumed, end)
    }
    const long limit = min((chunk + 1) * PIECE, geometry.segments + entries);
    while (segment + begin < limit) {
      const long next = bounds[segment + 1], end = min(begin + PIECE, next);
#if IS_VECTOR
      // With short rows, the processor's own prefetching does not keep up with these four.
      PREFETCH_NEAR(values + (begin + 512) * PARTS);
      if (MULTIPLIES) PREFETCH_NEAR(rows + begin + 512);
      PREFETCH_NEAR(bounds + segment + 256);
      PREFETCH_NEAR(output + (segment + 128) * PARTS);
#endif
      SUM_PIECE(output, segment, begin, end)
      begin = next;
      segment++;
    }
    if (strip == 0) ends[chunk] = segment;
  }
}

CPU_KERNEL segments_cpu(ARGUMENTS) {
  RETURN_IF_IDLE
  const long chunk = get_global_id(0) / geometry.strips * geometry.share;
  sum_chunks(geometry, output, partials, ends, bounds, values, rows, matrix, chunk,
             min(chunk + geometry.share, geometry.chunks), get_global_id(0) % geometry.strips);
}
