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

// For contiguous rows, and a contiguous column. The last row stands in for missing ones.
static inline void dot_rows(PART *results, global const PART *a, long stride, global const PART *x,
                            int height, long depth) {
  const long whole = depth / LANES * LANES;
  for (int first = 0; first < height; first += STREAMS) {
    global const PART *rows[STREAMS];
    PART totals[STREAMS];
    UNROLLED for (int r = 0; r < STREAMS; r++) {
      rows[r] = a + min(first + r, height - 1) * stride;
      totals[r] = 0;
    }
    if (whole > 0) {
      Vector sums[STREAMS];
      UNROLLED for (int r = 0; r < STREAMS; r++) sums[r] = 0;
      NOT_UNROLLED for (long p = 0; p < whole; p += LANES) {
        const Vector factor = VLOAD(PART, x + p);
        UNROLLED for (int r = 0; r < STREAMS; r++) sums[r] += VLOAD(PART, rows[r] + p) * factor;
      }
      UNROLLED for (int r = 0; r < STREAMS; r++) totals[r] = total_of(sums[r]);
    }
    NOT_UNROLLED for (long p = whole; p < depth; p++) {
      UNROLLED for (int r = 0; r < STREAMS; r++) totals[r] += rows[r][p] * x[p];
    }
    UNROLLED for (int r = 0; r < STREAMS; r++) results[first + r] = totals[r];
  }
}

// Adds multiples of `count` contiguous columns. The last rows get the same arithmetic as those in
// vectors, so that a result does not depend on the tiles.
INLINE void add_columns(PART *results, global const PART *a, long stride, global const PART *x,
                        long step, int height, const int count) {
  PART factors[STREAMS];
  UNROLLED for (int p = 0; p < count; p++) factors[p] = x[p * step];
  int row = 0;
  NOT_UNROLLED for (; row + LANES <= height; row += LANES) {
    Vector sum = 0;
    UNROLLED for (int p = 0; p < count; p++) sum += VLOAD(PART, a + p * stride + row) * factors[p];
    VSTORE_PRIVATE(PART, VLOAD_PRIVATE(PART, results + row) + sum, results + row);
  }
  NOT_UNROLLED for (; row < height; row++) {
    PART sum = 0;
    UNROLLED for (int p = 0; p < count; p++) sum += a[p * stride + row] * factors[p];
    results[row] += sum;
  }
}

static inline void sum_columns(PART *results, global const PART *a, long stride,
                               global const PART *x, long step, int height, long depth) {
  for (int row = 0; row < height; row++) results[row] = 0;
  long p = 0;
  for (; p + STREAMS <= depth; p += STREAMS) {
    add_columns(results, a + p * stride, stride, x + p * step, step, height, STREAMS);
  }
  for (; p < depth; p++) add_columns(results, a + p * stride, stride, x + p * step, step, height, 1);
}

kernel void matvec_cpu(MATRIX_ARGUMENTS) {
  const Axis rows = geometry.rows, depth = geometry.depth;
  const long row_tiles = COUNT_OF(rows.length, geometry.tile_rows);
  FOR_OWN_TILES(tile, geometry.matrices * row_tiles) {
    const long matrix = row_tiles == 1 ? tile : tile / row_tiles;
    const long row = (tile - matrix * row_tiles) * geometry.tile_rows;
    const int height = min(geometry.tile_rows, rows.length - row);
    LOCATE_MATRIX(matrix)
    global const PART *a = left + origins.left + row * rows.left, *x = right + origins.right;
    PART results[MOST_ROWS];
    if (depth.left == 1 && depth.right == 1) {
      dot_rows(results, a, rows.left, x, height, depth.length);
    } else {
      sum_columns(results, a, depth.left, x, depth.right, height, depth.length);
    }
    global PART *c = output + origins.output + row * rows.output;
    for (int r = 0; r < height; r++, c += rows.output) {
      *c = geometry.subtracts ? *c - results[r] : results[r];
    }
  }
}
