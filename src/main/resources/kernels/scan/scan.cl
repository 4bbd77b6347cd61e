// The code that the scan kernels share; ScanPlan.java describes their work. A line is one sequence
// to scan.
//
// Where lines are too few to keep a device busy, each is cut into segments. One launch finds their
// totals, and a second scans each again, from the total of those before it. No work-group waits for
// another.
//
// Rounding must never make the running sum of non-negative numbers fall, or let a zero change it.
// So two stretches are joined in one way only, at every scale (Sklansky's): the last result of the
// earlier is added to each finished result of the later. Carries are never added up beforehand, and
// a segment's total comes from the same arithmetic as its last result.

typedef struct {
  long outer, length, inner;
  long first_input, first_output, output_stride;
  long segments, segment_length;
  // One work-group's share of the outer and of the inner index.
  long outer_share, strip_width;
  long streams, totals_only;
#ifdef FAN_BITS
  long level;
#endif
} Geometry;

#if PARTS == 2
typedef JOIN(TOTAL, 2) Total;
#else
typedef WIDE(TOTAL) Total;
#endif

#define ARGUMENTS \
  const Geometry geometry, global OUTPUT *output, global const INPUT *input, global Total *totals

#define INPUT_AT(o, i, k) \
  (input + (geometry.first_input + ((o) * geometry.length + (i)) * geometry.inner + (k)) * PARTS)
#define OUTPUT_AT(o, i, k) \
  (output + (geometry.first_output + (o) * geometry.output_stride + (i) * geometry.inner + (k)) * PARTS)

// The identity of a sum is -0, since adding +0 would turn -0 into +0.
#define IDENTITY ((Total)((TOTAL)(MULTIPLIES ? 1.0f : -0.0f)))

static inline Total combine(Total a, Total b) {
#if PARTS == 2
  return (Total)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
#elif FLOATING
  return MULTIPLIES ? a * b : a + b;
#elif MAXIMIZES
  return max(a, b);
#elif TO_BOOL
  return MULTIPLIES ? a & b : a | b;
#else
  return MULTIPLIES ? WRAPPING(TOTAL, a, *, b) : WRAPPING(TOTAL, a, +, b);
#endif
}

// Complex products have no identity, since 1 + 0i makes NaN of an infinite part. Their lines start
// from the first element, and are never cut into segments, so they need no carry.
#define EXTEND(total, next, i) (PARTS == 2 && (i) == 0 ? (next) : combine(total, next))
#define WITH_CARRY(carry, total) (PARTS == 2 ? (total) : combine(carry, total))

// For products.cl: a running total is stored as it is.
#define ROUNDED(v) (v)

#if HALVES
#define ENTER(v) float_of_binary16(v)
#define LEAVE(v) binary16_of_float(v)
#elif FROM_BOOL
#define ENTER(v) CONVERT(TOTAL, bool_from_integer(uchar, uchar, v))
#define LEAVE(v) (v)
#else
#define ENTER(v) CONVERT(TOTAL, v)
#define LEAVE(v) (v)
#endif

// load and store move `lanes` contiguous elements.
static inline Total load(global const INPUT *p, int lanes) {
#if PARTS == 2
  return (Total)(p[0], p[1]);
#elif LANES == 1
  return ENTER(*p);
#else
  const WIDE(INPUT) v = lanes == LANES ? VLOAD(INPUT, p) : JOIN(load_some_, INPUT)(p, 1, lanes);
  return ENTER(v);
#endif
}

static inline void store(Total v, global OUTPUT *p, int lanes, bool streams) {
#if PARTS == 2
  p[0] = v.x;
  p[1] = v.y;
#elif LANES == 1
  *p = LEAVE(v);
#else
  const WIDE(OUTPUT) result = LEAVE(v);
  if (lanes < LANES) {
    JOIN(store_some_, OUTPUT)(result, p, 1, lanes);
  } else if (streams && (size_t)p % sizeof(result) == 0) {
    STREAM(result, (global WIDE(OUTPUT) *)p);
  } else {
    VSTORE(OUTPUT, result, p);
  }
#endif
}

// A line's totals are neighbours in memory. `line` counts vectors where lines lie side by side.
#define TOTALS_OF(line) (totals + (line) * geometry.segments)

static inline Total carry_into(long segment, global const Total *totals) {
  Total carry = IDENTITY;
  for (long earlier = 0; earlier < segment; earlier++) carry = combine(carry, totals[earlier]);
  return carry;
}

// Declares the work-group's part of each of the three indices.
#define LOCATE_GROUP                                                                        \
  const long strips = (geometry.inner - 1) / geometry.strip_width + 1;                      \
  const long first_column = get_group_id(0) % strips * geometry.strip_width;                \
  const long segment = get_group_id(0) / strips % geometry.segments;                        \
  const long first_outer = get_group_id(0) / strips / geometry.segments * geometry.outer_share; \
  const long end_outer = min(first_outer + geometry.outer_share, geometry.outer);           \
  const long first_row = segment * geometry.segment_length;                                 \
  const long end_row = min(first_row + geometry.segment_length, geometry.length);           \
  const bool totals_only = geometry.totals_only;
