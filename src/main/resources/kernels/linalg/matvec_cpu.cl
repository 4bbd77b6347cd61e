// A real matrix times one column, where the matrix's rows or columns are contiguous. Each element is
// read once, so nothing is packed, and several streams from memory run side by side. The order of a
// sum is MatmulPlan's, which fixes LANES.

typedef WIDE(PART) Vector;

#define STREAMS 8
#define BLOCKS_AT_ONCE 4

static inline PART total_of(Vector v) {
#if LANES == 8
  const JOIN(PART, 4) four = v.lo + v.hi;
#else
  const Vector four = v;
#endif
  return (four.x + four.z) + (four.y + four.w);
}

// For STREAMS contiguous rows, and a contiguous column. Their results lie `gap` apart.
static inline void dot_rows(PART *results, int gap, global const PART *a, long stride,
                            global const PART *x, long depth) {
  Vector lanes[STREAMS];
  UNROLLED for (int r = 0; r < STREAMS; r++) lanes[r] = 0;
  NOT_UNROLLED while (depth >= LANES) {
    Vector sums[STREAMS];
    UNROLLED for (int r = 0; r < STREAMS; r++) sums[r] = 0;
    const long later = max(depth - BLOCK_DEPTH, 0L);
    NOT_UNROLLED for (; depth >= later + LANES; depth -= LANES, a += LANES, x += LANES) {
      const Vector factor = VLOAD(PART, x);
      UNROLLED for (int r = 0; r < STREAMS; r++) {
        sums[r] = MULTIPLY_ADD(VLOAD(PART, a + r * stride), factor, sums[r]);
      }
    }
    UNROLLED for (int r = 0; r < STREAMS; r++) lanes[r] += sums[r];
  }
  PART totals[STREAMS];
  UNROLLED for (int r = 0; r < STREAMS; r++) totals[r] = total_of(lanes[r]);
  NOT_UNROLLED for (; depth > 0; depth--, a++, x++) {
    UNROLLED for (int r = 0; r < STREAMS; r++) {
      totals[r] = MULTIPLY_ADD(a[r * stride], *x, totals[r]);
    }
  }
  UNROLLED for (int r = 0; r < STREAMS; r++) results[r * gap] = totals[r];
}

// Each stream takes a band of rows, so that the hardware's prefetcher follows it from one row into
// the next. An odd gap keeps the streams in different sets of the cache. The rows that are left go
// with their neighbours, and the last overlap those before them. Where there are too few for that,
// each goes through dot_rows with a stride of 0.
static inline void dot_all_rows(PART *results, global const PART *a, long stride,
                                global const PART *x, int height, long depth) {
  const int together = height >= STREAMS ? STREAMS : 1;
  const int band = height >= STREAMS ? (height / STREAMS - 1) | 1 : 0;
  for (int turn = 0, next = band * STREAMS; turn < band || next < height; turn++) {
    const int row = turn < band ? turn : min(next, height - together), gap = turn < band ? band : 1;
    dot_rows(results + row, gap, a + row * stride, together > 1 ? gap * stride : 0, x, depth);
    if (turn >= band) next += together;
  }
}

// Continues each row's chain with multiples of COUNT contiguous columns.
#define ADD_COLUMNS(COUNT)                                                         \
  for (; depth >= COUNT; depth -= COUNT, a += COUNT * stride, x += COUNT * step) { \
    PART factors[COUNT];                                                           \
    UNROLLED for (int p = 0; p < COUNT; p++) factors[p] = x[p * step];             \
    int row = 0;                                                                   \
    NOT_UNROLLED for (; row + LANES <= height; row += LANES) {                     \
      Vector sum = VLOAD_PRIVATE(PART, results + row);                             \
      UNROLLED for (int p = 0; p < COUNT; p++) {                                   \
        const Vector column = VLOAD(PART, a + p * stride + row);                   \
        sum = MULTIPLY_ADD(column, SPLAT(PART, factors[p]), sum);                  \
      }                                                                            \
      VSTORE_PRIVATE(PART, sum, results + row);                                    \
    }                                                                              \
    NOT_UNROLLED for (; row < height; row++) {                                     \
      PART sum = results[row];                                                     \
      UNROLLED for (int p = 0; p < COUNT; p++) {                                   \
        sum = MULTIPLY_ADD(a[p * stride + row], factors[p], sum);                  \
      }                                                                            \
      results[row] = sum;                                                          \
    }                                                                              \
  }

// Leaves the sums of each block of the depth in turn. The chains of several blocks advance
// together, so that a few rows need not wait for each multiply-add.
static inline void sum_columns(PART *all_results, global const PART *matrix, long stride,
                               global const PART *column, long step, int height, int terms) {
  for (int i = 0; i < COUNT_OF(terms, BLOCK_DEPTH) * height; i++) all_results[i] = 0;
  NOT_UNROLLED for (int first = 0; first < min(terms, BLOCK_DEPTH); first += STREAMS) {
    PART *results = all_results;
    NOT_UNROLLED for (int term = first; term < terms; term += BLOCK_DEPTH, results += height) {
      global const PART *a = matrix + term * stride, *x = column + term * step;
      int depth = min(terms - term, STREAMS);
      ADD_COLUMNS(STREAMS)
      ADD_COLUMNS(1)
    }
  }
}

CPU_KERNEL matvec_cpu(MATRIX_ARGUMENTS) {
  RETURN_IF_IDLE
  const Axis rows = geometry.rows, depth = geometry.depth;
  const bool sums_in_lanes = depth.left == 1 && depth.right == 1;
  const int blocks = geometry.tile_rows <= 4 * LANES ? BLOCKS_AT_ONCE : 1;
  const long at_once = sums_in_lanes ? depth.length : blocks * BLOCK_DEPTH;
  const long row_tiles = COUNT_OF(rows.length, geometry.tile_rows);
  FOR_OWN_TILES(tile, geometry.matrices * row_tiles) {
    const long matrix = row_tiles == 1 ? tile : tile / row_tiles;
    const long row = (tile - matrix * row_tiles) * geometry.tile_rows;
    const int height = min(geometry.tile_rows, rows.length - row);
    LOCATE_MATRIX(matrix)
    for (long done = 0; done < depth.length; done += at_once) {
      global const PART *a = left + origins.left + row * rows.left + done * depth.left;
      global const PART *x = right + origins.right + done * depth.right;
      const long terms = min(at_once, depth.length - done);
      PART results[MAX_ROWS + STREAMS];
      if (sums_in_lanes) {
        dot_all_rows(results, a, rows.left, x, height, terms);
      } else {
        sum_columns(results, a, depth.left, x, depth.right, height, terms);
      }
      for (int block = 0; block < (sums_in_lanes ? 1 : COUNT_OF(terms, BLOCK_DEPTH)); block++) {
        global PART *c = output + origins.output + row * rows.output;
        const PART *sums = results + block * height;
        const int sign = SIGN_AFTER(done + block);
        for (int r = 0; r < height; r++, c += rows.output) {
          *c = sign == 0 ? sums[r] : *c + (PART)sign * sums[r];
        }
      }
    }
  }
}
