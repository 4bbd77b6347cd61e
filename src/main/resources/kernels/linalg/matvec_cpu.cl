// A real matrix times one column, where the matrix's rows or columns are contiguous. Each element is
// read once, so nothing is packed, and several streams from memory run side by side.

typedef WIDE(PART) Vector;

#define STREAMS 8

static inline PART total_of(Vector v) {
#if LANES == 8
  const JOIN(PART, 4) four = v.lo + v.hi;
#else
  const Vector four = v;
#endif
  return (four.x + four.z) + (four.y + four.w);
}

// For STREAMS contiguous rows, and a contiguous column.
static inline void dot_rows(PART *results, global const PART *a, long stride, global const PART *x,
                            long depth) {
  Vector sums[STREAMS];
  UNROLLED for (int r = 0; r < STREAMS; r++) sums[r] = 0;
  NOT_UNROLLED for (; depth >= LANES; depth -= LANES, a += LANES, x += LANES) {
    const Vector factor = VLOAD(PART, x);
    UNROLLED for (int r = 0; r < STREAMS; r++) sums[r] += VLOAD(PART, a + r * stride) * factor;
  }
  PART totals[STREAMS];
  UNROLLED for (int r = 0; r < STREAMS; r++) totals[r] = total_of(sums[r]);
  NOT_UNROLLED for (; depth > 0; depth--, a++, x++) {
    UNROLLED for (int r = 0; r < STREAMS; r++) totals[r] += a[r * stride] * *x;
  }
  UNROLLED for (int r = 0; r < STREAMS; r++) results[r] = totals[r];
}

// Each leftover row goes through dot_rows with a stride of 0, so that it is added in the same order
// as the others.
static inline void dot_all_rows(PART *results, global const PART *a, long stride,
                                global const PART *x, int height, long depth) {
  for (int row = 0; row < height;) {
    const bool is_whole = row + STREAMS <= height;
    dot_rows(results + row, a + row * stride, is_whole ? stride : 0, x, depth);
    row += is_whole ? STREAMS : 1;
  }
}

// Adds multiples of COUNT contiguous columns. The last rows get the same arithmetic as those in
// vectors, so that a result does not depend on the tiles.
#define ADD_COLUMNS(COUNT)                                                                         \
  for (; depth >= COUNT; depth -= COUNT, a += COUNT * stride, x += COUNT * step) {                 \
    PART factors[COUNT];                                                                           \
    UNROLLED for (int p = 0; p < COUNT; p++) factors[p] = x[p * step];                             \
    int row = 0;                                                                                   \
    NOT_UNROLLED for (; row + LANES <= height; row += LANES) {                                     \
      Vector sum = 0;                                                                              \
      UNROLLED for (int p = 0; p < COUNT; p++) sum += VLOAD(PART, a + p * stride + row) * factors[p]; \
      VSTORE_PRIVATE(PART, VLOAD_PRIVATE(PART, results + row) + sum, results + row);               \
    }                                                                                              \
    NOT_UNROLLED for (; row < height; row++) {                                                     \
      PART sum = 0;                                                                                \
      UNROLLED for (int p = 0; p < COUNT; p++) sum += a[p * stride + row] * factors[p];            \
      results[row] += sum;                                                                         \
    }                                                                                              \
  }

static inline void sum_columns(PART *results, global const PART *a, long stride,
                               global const PART *x, long step, int height, long depth) {
  for (int row = 0; row < height; row++) results[row] = 0;
  ADD_COLUMNS(STREAMS)
  ADD_COLUMNS(1)
}

CPU_KERNEL matvec_cpu(MATRIX_ARGUMENTS) {
  const Axis rows = geometry.rows, depth = geometry.depth;
  const long row_tiles = COUNT_OF(rows.length, geometry.tile_rows);
  FOR_OWN_TILES(tile, geometry.matrices * row_tiles) {
    const long matrix = row_tiles == 1 ? tile : tile / row_tiles;
    const long row = (tile - matrix * row_tiles) * geometry.tile_rows;
    const int height = min(geometry.tile_rows, rows.length - row);
    LOCATE_MATRIX(matrix)
    global const PART *a = left + origins.left + row * rows.left, *x = right + origins.right;
    PART results[MAX_ROWS + STREAMS];
    if (depth.left == 1 && depth.right == 1) {
      dot_all_rows(results, a, rows.left, x, height, depth.length);
    } else {
      sum_columns(results, a, depth.left, x, depth.right, height, depth.length);
    }
    global PART *c = output + origins.output + row * rows.output;
    for (int r = 0; r < height; r++, c += rows.output) {
      *c = geometry.subtracts ? *c - results[r] : results[r];
    }
  }
}
