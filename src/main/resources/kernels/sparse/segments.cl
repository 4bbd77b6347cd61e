// Sums over segments: what the CPU's and the GPU's kernels share. SegmentPlan.java defines pieces and
// chunks. The first piece of a segment is summed into the output, and any other into `partials`,
// which has a row for each chunk. `ends` gets the number of segments that start in or before each
// chunk.

typedef struct {
  long segments, columns, matrix_offset, matrix_stride, chunks, strips, strip_width, share, pass;
} Geometry;

#if PARTS == 2
typedef JOIN(PART, 2) Element;
#define LOAD(p, i) vload2(0, (p) + 2 * (i))
#define STORE(v, p, i) vstore2(v, 0, (p) + 2 * (i))
static inline Element times(Element a, Element b) {
  return (Element)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
#else
typedef PART Element;
#define LOAD(p, i) (p)[i]
#define STORE(v, p, i) (p)[i] = (v)
#define times(a, b) ((a) * (b))
#endif

#define ARGUMENTS                                                                           \
  const Geometry geometry, global PART *output, global PART *partials, global long *ends,   \
      global const INDEX *bounds, global const PART *values, global const INDEX *rows,      \
      global const PART *matrix

#define ROW_START(entry) (geometry.matrix_offset + rows[entry] * (IS_VECTOR ? 1L : geometry.matrix_stride))

#if MULTIPLIES
#define TERM(entry, column) times(LOAD(values, entry), LOAD(matrix, ROW_START(entry) + (column)))
#else
#define TERM(entry, column) LOAD(values, entry)
#endif

// The number of segments that start before a chunk.
static inline long segments_before(long chunk, global const INDEX *bounds, long segments) {
  long low = 0, high = segments;
  while (low < high) {
    const long middle = (low + high) / 2;
    if (middle + bounds[middle] < chunk * PIECE) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// A chunk's first entry. It is bounds[first] unless the chunk continues the segment before that one.
static inline long first_entry(long chunk, long first, global const INDEX *bounds) {
  if (first == 0) return 0;
  const long begin = bounds[first - 1];
  return min(begin + (chunk - (first - 1 + begin) / PIECE) * PIECE, (long)bounds[first]);
}

// How many of the next chunks continue `last`, if that segment starts in this chunk, and else 0.
static inline long continuations(long chunk, long last, global const INDEX *bounds) {
  const long begin = bounds[last];
  return last + begin < chunk * PIECE ? 0 : (bounds[last + 1] - begin - 1) / PIECE;
}
