// Matrix products on a CPU. A work-item computes whole tiles of the output. It packs a block of the
// right factor into panels two vectors wide, which stay in the L2 cache. Each micro-panel,
// MICRO_PANEL_ROWS rows of the left factor, is then multiplied by each panel, with all their sums
// in registers.
//
// A complex product is a real one of twice the depth and width. The real and imaginary parts of the
// left factor and of the output already lie side by side, and packing follows each row of the right
// factor by that row times i. So in the functions that the kernel calls, all lengths and strides
// count parts.
//
// The order of a sum is MatmulPlan's, whatever the tiles. Only rows and columns are padded, and
// their sums are dropped, so a padded zero times an infinity never reaches a result.

typedef WIDE(PART) Vector;

#define PANEL_COLUMNS (2 * LANES)

// How much of the next micro-panel's depth each of a block's 16 panels prefetches.
#define TERMS_PER_PANEL (BLOCK_DEPTH / 16)

// The rows of the right factor that are read side by side.
#define STREAMS 8

// The largest step along the left factor's rows at which they are still read in place.
#define MAX_CLOSE_STEP 4

// How far ahead a panel is prefetched into the L1 cache.
#define TERMS_AHEAD 8

#ifdef CLANG_FOR_CPU
#define PREFETCH_CLOSEST(p) __builtin_prefetch((const void *)(size_t)(p), 0, 3)
#else
#define PREFETCH_CLOSEST(p)
#endif

typedef struct {
  long row, column;
} Strides;

#define LOAD_SOME JOIN(load_some_, PART)
#define STORE_SOME JOIN(store_some_, PART)

// Packs whole panels from rows whose parts lie `step` apart.
INLINE void pack_rows(global Vector *panels, global const PART *b, long row_stride, long step,
                      int depth, int count) {
  for (int first = 0; first < depth; first += STREAMS * PARTS) {
    const int end = min(first + STREAMS * PARTS, depth);
    for (int panel = 0; panel < count; panel++) {
      global const PART *from = b + first / PARTS * row_stride + panel * PANEL_COLUMNS * step;
      NOT_UNROLLED for (int p = first; p < end; p += PARTS, from += row_stride) {
        UNROLLED for (int v = 0; v < 2; v++) {
          panels[2 * (panel * depth + p) + v] =
              step == 1   ? VLOAD(PART, from + v * LANES)
              : step == 2 ? JOIN(load_every_other_, PART)(from + 2 * v * LANES)
                          : JOIN(gather_, PART)(from + v * LANES * step, step);
        }
      }
    }
  }
}

// Packs a panel that contiguous rows fill only in part.
INLINE void pack_short_rows(global Vector *panel, global const PART *b, long row_stride, int depth,
                            int width) {
  NOT_UNROLLED for (int p = 0; p < depth; p += PARTS, b += row_stride) {
    panel[2 * p] = LOAD_SOME(b, 1, min(width, LANES));
    panel[2 * p + 1] = width > LANES ? LOAD_SOME(b + LANES, 1, width - LANES) : SPLAT(PART, 0);
  }
}

// Packs eight terms of eight contiguous columns.
INLINE void transpose_block(global PART *to, global const PART *from, long column_stride) {
  JOIN(PART, 8) block[8];
  UNROLLED for (int i = 0; i < 8; i++) block[i] = LOAD_N(PART, 8, global, from + i * column_stride);
  TRANSPOSE_8(PART, block)
  UNROLLED for (int i = 0; i < 8; i++) STORE_N(PART, 8, global, block[i], to + i * PANEL_COLUMNS);
}

// Packs any panel, eight columns at a time.
INLINE void pack_columns(global Vector *panel, global const PART *b, Strides strides, int depth,
                         int width) {
  if (width < PANEL_COLUMNS) {
    NOT_UNROLLED for (int p = 0; p < depth; p += PARTS) panel[2 * p] = panel[2 * p + 1] = 0;
  }
  NOT_UNROLLED for (int first = 0; first < width; first += 8) {
    global PART *to = (global PART *)panel;
    int done = 0;
    if (PARTS == 1 && strides.row == 1 && first + 8 <= width) {
      NOT_UNROLLED for (; done + 8 <= depth; done += 8) {
        transpose_block(to + done * PANEL_COLUMNS + first, b + first * strides.column + done,
                        strides.column);
      }
    }
    NOT_UNROLLED for (int j = first; j < min(first + 8, width) && done < depth; j++) {
      global const PART *from = b + j / PARTS * strides.column + j % PARTS + done * strides.row;
      NOT_UNROLLED for (int p = done; p < depth; p += PARTS, from += strides.row) {
        to[p * PANEL_COLUMNS + j] = *from;
      }
    }
  }
}

OUT_OF_LINE void pack_right(global Vector *panels, global const PART *b, Strides strides, int depth,
                            int width) {
  const bool is_contiguous = strides.column == PARTS;
  int j = 0;
  if (is_contiguous || (PARTS == 1 && strides.row != 1)) {
    j = width / PANEL_COLUMNS * PANEL_COLUMNS;
    pack_rows(panels, b, strides.row, strides.column / PARTS, depth, width / PANEL_COLUMNS);
  }
  for (; j < width; j += PANEL_COLUMNS) {
    global Vector *panel = panels + j / LANES * depth;
    global const PART *corner = b + j / PARTS * strides.column;
    if (is_contiguous) {
      pack_short_rows(panel, corner, strides.row, depth, width - j);
    } else {
      pack_columns(panel, corner, strides, depth, min(width - j, PANEL_COLUMNS));
    }
  }
#if PARTS == 2
  for (int row = 0; row < j / PANEL_COLUMNS * depth; row += 2) {
    UNROLLED for (int v = 0; v < 2; v++) {
      const Vector z = panels[2 * row + v];
      Vector times_i = z;
      times_i.even = -z.odd;
      times_i.odd = z.even;
      panels[2 * row + 2 + v] = times_i;
    }
  }
#endif
}

// Packs each micro-panel column by column.
INLINE void pack_left(global PART *packed_left, global const PART *a, Strides strides, int height,
                      int depth) {
  for (int p = 0; p < depth; p++) {
    global const PART *column = a + p / PARTS * strides.column + p % PARTS;
    NOT_UNROLLED for (int row = 0; row < height; row += MICRO_PANEL_ROWS) {
      global PART *to = packed_left + row * depth + p * MICRO_PANEL_ROWS;
      PART values[MICRO_PANEL_ROWS];
      if (strides.row == 1 && row + MICRO_PANEL_ROWS <= height) {
        UNROLLED for (int r = 0; r < MICRO_PANEL_ROWS; r++) values[r] = column[row + r];
        UNROLLED for (int r = 0; r < MICRO_PANEL_ROWS; r++) to[r] = values[r];
      } else {
        NOT_UNROLLED for (int r = 0; r < min(height - row, MICRO_PANEL_ROWS); r++) {
          to[r] = column[(row + r) * strides.row];
        }
      }
    }
  }
}

INLINE void write_sums(global PART *c, Strides strides, const Vector *sums, int height, int width,
                       int sign) {
  NOT_UNROLLED for (int r = 0; r < height; r++, c += strides.row) {
    if (strides.column == PARTS) {
      NOT_UNROLLED for (int j = 0; j < width; j += LANES) {
        Vector sum = sums[2 * r + j / LANES];
        if (j + LANES <= width) {
          VSTORE(PART, sign == 0 ? sum : VLOAD(PART, c + j) + (PART)sign * sum, c + j);
        } else {
          if (sign != 0) sum = LOAD_SOME(c + j, 1, width - j) + (PART)sign * sum;
          STORE_SOME(sum, c + j, 1, width - j);
        }
      }
      continue;
    }
    NOT_UNROLLED for (int j = 0; j < width; j++) {
      global PART *to = c + j / PARTS * strides.column + j % PARTS;
      const PART sum = ((const PART *)sums)[r * PANEL_COLUMNS + j];
      *to = sign == 0 ? sum : *to + (PART)sign * sum;
    }
  }
}

INLINE void add_term(Vector *sums, global const PART *a, const long *rows,
                     global const Vector *panel) {
  PREFETCH_CLOSEST(panel + 2 * TERMS_AHEAD);
  const Vector low = panel[0], high = panel[1];
  UNROLLED for (int r = 0; r < MICRO_PANEL_ROWS; r++) {
    const Vector factor = a[rows[r]];
    sums[2 * r] = MULTIPLY_ADD(factor, low, sums[2 * r]);
    sums[2 * r + 1] = MULTIPLY_ADD(factor, high, sums[2 * r + 1]);
  }
}

// Multiplies a micro-panel by a panel. A micro-panel with too few rows repeats its last one, and a
// panel's second vector is skipped if it is all padding. Only a constant stride is unrolled: the
// offsets for any other would not fit the registers.
INLINE void multiply_panel(Vector *results, global const PART *a, Strides strides,
                           global const Vector *panel, int height, int depth, int width) {
  Vector sums[2 * MICRO_PANEL_ROWS];
  long rows[MICRO_PANEL_ROWS];
  UNROLLED for (int r = 0; r < MICRO_PANEL_ROWS; r++) {
    sums[2 * r] = sums[2 * r + 1] = 0;
    rows[r] = min(r, height - 1) * strides.row;
  }
  int p = 0;
  if (width <= LANES) {
    NOT_UNROLLED for (; p < depth; p++, a += strides.column, panel += 2) {
      UNROLLED for (int r = 0; r < MICRO_PANEL_ROWS; r++) {
        sums[2 * r] = MULTIPLY_ADD(SPLAT(PART, a[rows[r]]), *panel, sums[2 * r]);
      }
    }
  } else if (strides.column == 1) {
    NOT_UNROLLED for (; p + 4 <= depth; p += 4, a += 4, panel += 8) {
      UNROLLED for (int i = 0; i < 4; i++) add_term(sums, a + i, rows, panel + 2 * i);
    }
  }
  NOT_UNROLLED for (; p < depth; p++, a += strides.column, panel += 2) {
    add_term(sums, a, rows, panel);
  }
  UNROLLED for (int v = 0; v < 2 * MICRO_PANEL_ROWS; v++) results[v] = sums[v];
}

INLINE void multiply_micro_panel(global PART *c, Strides c_strides, global const PART *a,
                                 Strides a_strides, global const Vector *panels, int height,
                                 int depth, int width, int sign) {
  for (int j = 0; j < width; j += PANEL_COLUMNS, panels += 2 * depth) {
    global PART *corner = c + j / PARTS * c_strides.column;
    UNROLLED for (int r = 0; r < MICRO_PANEL_ROWS; r++) {
      PREFETCH_CLOSEST(corner + r * c_strides.row + PANEL_COLUMNS - 1);
    }
    // Each panel prefetches its share of the next micro-panel, so that all of it arrives in time.
    if (a_strides.column == 1) {
      const int first = j / PANEL_COLUMNS * TERMS_PER_PANEL;
      for (int p = first; p < min(first + TERMS_PER_PANEL, depth); p += PANEL_COLUMNS) {
        UNROLLED for (int r = 0; r < MICRO_PANEL_ROWS; r++) {
          PREFETCH(a + (MICRO_PANEL_ROWS + r) * a_strides.row + p);
        }
      }
    }
    Vector sums[2 * MICRO_PANEL_ROWS];
    multiply_panel(sums, a, a_strides, panels, height, depth, width - j);
    if (height == MICRO_PANEL_ROWS && j + PANEL_COLUMNS <= width && c_strides.column == PARTS) {
      UNROLLED for (int v = 0; v < 2 * MICRO_PANEL_ROWS; v++) {
        global PART *to = corner + v / 2 * c_strides.row + v % 2 * LANES;
        VSTORE(PART, sign == 0 ? sums[v] : VLOAD(PART, to) + (PART)sign * sums[v], to);
      }
      continue;
    }
    // At an edge the sums are indexed at run time. That uses a copy, so that `sums` stays in
    // registers.
    Vector spilled[2 * MICRO_PANEL_ROWS];
    UNROLLED for (int v = 0; v < 2 * MICRO_PANEL_ROWS; v++) spilled[v] = sums[v];
    write_sums(corner, c_strides, spilled, height, min(width - j, PANEL_COLUMNS), sign);
  }
}

// The left factor is read in place if its rows are contiguous or nearly so, or if it is read too few
// times to repay packing.
INLINE void multiply_block(global PART *c, Strides c_strides, global const PART *a,
                           Strides a_strides, global const Vector *panels, global PART *packed_left,
                           long height, int depth, int width, int sign) {
  const bool is_close = a_strides.column >= -MAX_CLOSE_STEP && a_strides.column <= MAX_CLOSE_STEP;
  const bool packs = PARTS == 2 ? a_strides.column != PARTS : !is_close && width > 2 * PANEL_COLUMNS;
  const Strides micro_strides = {packs ? 1 : a_strides.row,
                                 packs ? MICRO_PANEL_ROWS : a_strides.column / PARTS};
  for (long first = 0; first < height; first += PACKED_ROWS) {
    const int count = min(height - first, (long)PACKED_ROWS);
    global const PART *rows = a + first * a_strides.row;
    if (packs) pack_left(packed_left, rows, a_strides, count, depth);
    for (int row = 0; row < count; row += MICRO_PANEL_ROWS) {
      multiply_micro_panel(c + (first + row) * c_strides.row, c_strides,
                           packs ? packed_left + row * depth : rows + row * a_strides.row,
                           micro_strides, panels, min(count - row, MICRO_PANEL_ROWS), depth, width,
                           sign);
    }
  }
}

CPU_KERNEL matmul_cpu(MATRIX_ARGUMENTS, global PART *scratch) {
  RETURN_IF_IDLE
  const Axis rows = geometry.rows, columns = geometry.columns, depth = geometry.depth;
  const Strides c_strides = {rows.output * PARTS, columns.output * PARTS};
  const Strides a_strides = {rows.left * PARTS, depth.left * PARTS};
  const Strides b_strides = {depth.right * PARTS, columns.right * PARTS};
  const long block_depth = min(depth.length, (long)(BLOCK_DEPTH / PARTS));
  global PART *packed_left = scratch + get_global_id(0) * geometry.scratch_parts;
  global Vector *panels = (global Vector *)(packed_left + PACKED_ROWS * block_depth * PARTS);

  const long row_tiles = COUNT_OF(rows.length, geometry.tile_rows);
  const long matrix_tiles = row_tiles * COUNT_OF(columns.length, geometry.tile_columns);
  FOR_OWN_TILES(tile, geometry.matrices * matrix_tiles) {
    long matrix = tile, row = 0, column = 0;
    if (matrix_tiles > 1) {
      matrix = tile / matrix_tiles;
      row = tile % row_tiles * geometry.tile_rows;
      column = tile % matrix_tiles / row_tiles * geometry.tile_columns;
    }
    LOCATE_MATRIX(matrix)
    const long height = min(geometry.tile_rows, rows.length - row);
    const int width = min(geometry.tile_columns, columns.length - column) * PARTS;
    global Element *c = output + origins.output + row * rows.output + column * columns.output;
    for (long done = 0; done < depth.length; done += block_depth) {
      const int terms = min(block_depth, depth.length - done) * PARTS;
      global const Element *a = left + origins.left + row * rows.left + done * depth.left;
      global const Element *b = right + origins.right + done * depth.right + column * columns.right;
      pack_right(panels, (global const PART *)b, b_strides, terms, width);
      multiply_block((global PART *)c, c_strides, (global const PART *)a, a_strides, panels,
                     packed_left, height, terms, width, SIGN_AFTER(done));
    }
  }
}
