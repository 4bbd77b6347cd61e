// Scans on a CPU, in the order that ScanOrder.java defines, with one work-item in each work-group.
// Where vectors would be mostly empty, or would reorder a floating-point product, LANES is 1.

#if LANES == 1
#define LAST_LANE(v) (v)
#elif LANES == 8
#define LAST_LANE(v) (v).s77777777
#else
#define LAST_LANE(v) (v).sffffffffffffffff
#endif

// The input is prefetched, since the hardware prefetcher stops at each page boundary and restarts
// too late.
#define LOOK_AHEAD (2048 / (int)sizeof(INPUT))
#if LANES == 1
#define FETCH(p)
#else
#define FETCH(p) PREFETCH(p)
#endif

// One step of a scan within a vector: each lane whose number has the bit combines with the last
// earlier lane whose number lacks it.
#define JOIN_RUNS(bit, ends) v = PICK(TOTAL, (LANE_NUMBERS & bit) != 0, combine(v.ends, v), v)

static inline Total scan_lanes(Total v) {
#if LANES == 8
  JOIN_RUNS(1, s00224466);
  JOIN_RUNS(2, s11115555);
  JOIN_RUNS(4, s33333333);
#elif LANES == 16
  JOIN_RUNS(1, s0022446688aaccee);
  JOIN_RUNS(2, s111155559999dddd);
  JOIN_RUNS(4, s33333333bbbbbbbb);
  JOIN_RUNS(8, s7777777777777777);
#endif
  return v;
}

// For an inner length of 1. Only a line's last segment can end in a partly filled vector, and
// nothing reads that segment's total.
CPU_KERNEL scan_along(ARGUMENTS) {
  RETURN_IF_IDLE
  LOCATE_GROUP
  const long count = end_row - first_row;
  const bool streams = geometry.streams;
  for (long o = first_outer; o < end_outer; o++) {
    global const INPUT *from = INPUT_AT(o, first_row, 0);
    global OUTPUT *to = OUTPUT_AT(o, first_row, 0);
    Total running = IDENTITY;
    if (totals_only) {
      for (long i = 0; i + LANES <= count; i += LANES) {
        FETCH(from + i + LOOK_AHEAD);
        running = combine(running, LAST_LANE(scan_lanes(load(from + i * PARTS, LANES))));
      }
      TOTALS_OF(o)[segment] = running;
      continue;
    }
    const Total carry = carry_into(segment, TOTALS_OF(o));
    long i = 0;
    NOT_UNROLLED for (; i + LANES <= count; i += LANES) {
      FETCH(from + i + LOOK_AHEAD);
      const Total scanned = scan_lanes(load(from + i * PARTS, LANES));
      store(WITH_CARRY(carry, EXTEND(running, scanned, i)), to + i * PARTS, LANES, streams);
      running = EXTEND(running, LAST_LANE(scanned), i);
    }
    if (LANES > 1 && i < count) {
      const Total scanned = scan_lanes(load(from + i, count - i));
      store(combine(carry, combine(running, scanned)), to + i, count - i, false);
    }
  }
}

// Narrow rows are taken several at a time, so that a total is not stored and loaded for each.
#define ROWS_AT_ONCE (LANES == 1 ? 8 : 1)

// Each lane follows a line of its own, in a strip of at most STRIP_VECTORS vectors.
CPU_KERNEL scan_across(ARGUMENTS) {
  RETURN_IF_IDLE
  LOCATE_GROUP
  Total running[STRIP_VECTORS], carry[STRIP_VECTORS];
  const int width = min(geometry.strip_width, geometry.inner - first_column);
  const int vectors = (width - 1) / LANES + 1;
  const long step = geometry.inner * PARTS;
  const long ahead = strips == 1 ? LOOK_AHEAD : step;
  const bool streams = geometry.streams;
  for (long o = first_outer; o < end_outer; o++) {
    const long first_line = o * ((geometry.inner - 1) / LANES + 1) + first_column / LANES;
    for (int v = 0; v < vectors; v++) {
      running[v] = IDENTITY;
      carry[v] = carry_into(totals_only ? 0 : segment, TOTALS_OF(first_line + v));
    }
    for (long row = first_row; row < end_row; row += ROWS_AT_ONCE) {
      const int rows = ROWS_AT_ONCE == 1 ? 1 : min((long)ROWS_AT_ONCE, end_row - row);
      global const INPUT *from = INPUT_AT(o, row, first_column);
      global OUTPUT *to = OUTPUT_AT(o, row, first_column);
      for (int v = 0; v < vectors; v++, from += LANES * PARTS, to += LANES * PARTS) {
        const int lanes = min(LANES, width - v * LANES);
        const Total carried = carry[v];
        Total total = running[v];
        FETCH(from + ahead);
        if (totals_only) {
          UNROLLED for (int r = 0; r < ROWS_AT_ONCE; r++) {
            if (r < rows) total = combine(total, load(from + r * step, lanes));
          }
        } else {
          UNROLLED for (int r = 0; r < ROWS_AT_ONCE; r++) {
            if (r >= rows) break;
            const Total next = load(from + r * step, lanes);
            total = EXTEND(total, next, row + r);
            store(WITH_CARRY(carried, total), to + r * step, lanes, streams);
          }
        }
        running[v] = total;
      }
    }
    for (int v = 0; totals_only && v < vectors; v++) TOTALS_OF(first_line + v)[segment] = running[v];
  }
}
