// The steps of blocked factorisations that PanelPlan.java describes. A worker (see panel_runs.cl)
// copies a panel into its own scratch memory, column by column, and factors it there: contiguous
// columns suit a CPU's vectors and a GPU's coalescing alike. A worker that is a work-group has at
// least MAX_PANEL_WIDTH work-items. Positions and strides count elements.

typedef struct {
  long first, matrix, row, column;
} Strides;

typedef struct {
  long tasks, tasks_per_worker;
  long rows, columns, start, end;
  long pitch, tiles, tile_columns, is_backward;
  Strides operand[3];
  // For panel_gpu.cl. Elsewhere a panel is one slab.
  long slabs, slab_rows, step;
} Geometry;

// The position of an element of the current matrix in operand k.
#define PLACE(k, i, j)                                               \
  (geometry.operand[k].first + matrix * geometry.operand[k].matrix + \
   (i) * geometry.operand[k].row + (j) * geometry.operand[k].column)

#if WORKER_SIZE == 1
#define WORKER_ID ((long)get_global_id(0))
#define FOR_EACH_TASK(task)                                                            \
  NOT_UNROLLED for (long task = WORKER_ID * geometry.tasks_per_worker,                 \
                         last = min(task + geometry.tasks_per_worker, geometry.tasks); \
                    task < last; task++)
#else
#define WORKER_ID ((long)get_group_id(0))
#define FOR_EACH_TASK(task) const long task = WORKER_ID;
#endif

#define DECLARE_PANEL                                                \
  const long start = geometry.start, height = geometry.rows - start; \
  const long pitch = geometry.pitch;                                 \
  const int width = geometry.end - start;                            \
  global Element *panel = scratch + WORKER_ID * width * pitch;

// Rows are prefetched: each row of a large matrix lies on its own page, and the hardware does not
// prefetch across pages.
#define ROWS_AHEAD 8
#define PER_CACHE_LINE (64 / sizeof(Element))

// Moves the rows of a CPU's real panel in square blocks, if they are contiguous and fill whole
// vectors, and returns how many it has moved.
INLINE long move_blocks(global Element *panel, long pitch, global Element *corner, Strides strides,
                        long height, int width, bool packs) {
  long i = 0;
#if LANES > 1 && PARTS == 1
  if (strides.column != 1 || width % LANES != 0) return 0;
  FOR_VECTORS(i, height, 1) {
    NOT_UNROLLED for (int j = 0; j < width; j += LANES) {
      global Element *rows = corner + i * strides.row + j, *columns = panel + j * pitch + i;
      Vector block[LANES];
      UNROLLED for (int v = 0; v < LANES; v++) {
        PREFETCH(rows + (2 * ROWS_AHEAD + v) * strides.row);
        block[v] = LOAD(packs ? rows + v * strides.row : columns + v * pitch);
      }
      TRANSPOSE(PART, block)
      UNROLLED for (int v = 0; v < LANES; v++) {
        STORE(block[v], packs ? columns + v * pitch : rows + v * strides.row);
      }
    }
  }
#endif
  return i;
}

INLINE void move_panel(global Element *panel, long pitch, global Element *corner, Strides strides,
                       long height, int width, bool packs) {
  const long moved = move_blocks(panel, pitch, corner, strides, height, width, packs);
  SHARE_OUT(i, moved, height) {
    global Element *row = corner + i * strides.row;
    NOT_UNROLLED for (int j = 0; j < width && i + ROWS_AHEAD < height; j += PER_CACHE_LINE) {
      PREFETCH(row + ROWS_AHEAD * strides.row + j * strides.column);
    }
    NOT_UNROLLED for (int j = 0; j < width; j++) {
      if (packs) {
        panel[j * pitch + i] = row[j * strides.column];
      } else {
        row[j * strides.column] = panel[j * pitch + i];
      }
    }
  }
}

#define PACK \
  move_panel(panel, pitch, target + PLACE(0, start, start), geometry.operand[0], height, width, true)
#define UNPACK(k, p) \
  move_panel(panel, pitch, p + PLACE(k, start, start), geometry.operand[k], height, width, false)

#define REPORT(k, failed) \
  if (ITEM == 0 && (failed || start == 0)) status[PLACE(k, 0, 0)] = failed ? matrix : LONG_MAX

// In Crout's order, which writes each element once: a column of L, and then a row of U.
kernel void panel_lu(const Geometry geometry, global Element *target, global long *pivots,
                     global long *status, global Element *scratch) {
  RETURN_IF_IDLE
  SHARED Largest found[WORKER_SIZE];
  DECLARE_PANEL
  FOR_EACH_TASK(matrix) {
    bool failed = false;
    PACK;
    SYNC;
    NOT_UNROLLED for (int j = 0; j < width; j++) {
      global Element *column = panel + j * pitch;
      const Combination left = {panel + j, column, pitch, 1, j, false};
      const int shared = apply_earlier_columns(column + j, height - j, left, pitch, width);
      SYNC;
      const Largest pivot = find_largest(column + j, height - j, found);
      SHARE_OUT(k, 0, width) swap(panel + k * pitch + j, panel + k * pitch + j + pivot.index);
      if (ITEM == 0) pivots[PLACE(1, start + j, 0)] = start + j + pivot.index;
      SYNC;
      failed |= pivot.size == 0;
      divide(column + j + 1, pivot.size == 0 ? 0 : height - j - 1, column[j]);
      SHARE_OUT(k, j + 1, width) {
        const Combination above = {panel + j, panel + k * pitch, pitch, 1, j, false};
        const Combination rest = later_terms(above, k < shared + BLOCK_COLUMNS ? shared : 0);
        panel[k * pitch + j] = minus_combination(panel[k * pitch + j], rest, 0);
      }
      SYNC;
    }
    UNPACK(0, target);
    NOT_UNROLLED for (long i = start; i < geometry.end && width < geometry.columns; i++) {
      global Element *row = target + PLACE(0, i, 0);
      global Element *other = target + PLACE(0, pivots[PLACE(1, i, 0)], 0);
      if (row == other) continue;
      swap_runs(row, other, start);
      swap_runs(row + geometry.end, other + geometry.end, geometry.columns - geometry.end);
    }
    REPORT(2, failed);
  }
}

kernel void panel_cholesky(const Geometry geometry, global Element *target, global long *status,
                           global Element *scratch) {
  RETURN_IF_IDLE
  DECLARE_PANEL
  FOR_EACH_TASK(matrix) {
    bool failed = false;
    PACK;
    SYNC;
    NOT_UNROLLED for (int j = 0; j < width; j++) {
      global Element *column = panel + j * pitch;
      const Combination left = {panel + j, panel + j, pitch, pitch, j, true};
      apply_earlier_columns(column + j, height - j, left, 1, width);
      SYNC;
      failed |= REAL(column[j]) <= 0;
      const PART root = sqrt(REAL(column[j]));
      divide_by_real(column + j + 1, height - j - 1, root);
      SYNC;
      SHARE_OUT(i, 0, j + 1) column[i] = FROM_REAL(i == j ? root : 0);
    }
    SYNC;
    UNPACK(0, target);
    SHARE_OUT(i, 0, geometry.slabs == 1 ? start : 0) {
      NOT_UNROLLED for (int j = 0; j < width; j++) target[PLACE(0, i, start + j)] = 0;
    }
    REPORT(1, failed);
  }
}

// I - tau v v^H, whose adjoint takes a column to (diagonal, 0, 0, ...).
typedef struct {
  Element tau, diagonal;
} Reflection;

// Turns the scaled tail of a column, or a part of it, into that of v. `squares` is the sum over the
// whole scaled tail, and `largest` its largest size before scaling.
INLINE Reflection reflect_tail(global Element *tail, long length, Element head, Size largest,
                               PART scale, PART squares) {
  const bool is_identity = IMAG(head) == 0 && largest == 0;
  const Element alpha = head * scale;
  const PART beta = -copysign(sqrt(squared_modulus(alpha) + squares), REAL(alpha));
  divide(tail, is_identity ? 0 : length, alpha - FROM_REAL(beta));
  const Reflection reflection = {is_identity ? FROM_REAL(0) : (FROM_REAL(beta) - alpha) / beta,
                                 is_identity ? head : FROM_REAL(beta / scale)};
  return reflection;
}

// Replaces the column by v. The column is scaled first, so that no square overflows or vanishes.
INLINE Reflection find_reflection(global Element *column, long length, SHARED Largest *found,
                                  SHARED Element *dots, SHARED Element *shares) {
  const Element head = column[0];
  global Element *tail = column + 1;
  const Size largest = find_largest(tail, length - 1, found).size;
  const PART scale = scale_for(max(largest, size_of(head)));
  multiply_by_real(tail, length - 1, scale);
  SYNC;
  find_dots(tail, tail, 0, 1, length - 1, dots, shares);
  const Reflection reflection = reflect_tail(tail, length - 1, head, largest, scale, REAL(dots[0]));
  if (ITEM == 0) column[0] = FROM_REAL(1);
  SYNC;
  return reflection;
}

// Writes column j of T and of R, from the dot products of v. The panel keeps only V.
#define RECORD_COLUMN(j, column, reflection, dots)                                                \
  SHARE_OUT(i, 0, j + 1) {                                                                        \
    Element sum = 0;                                                                              \
    NOT_UNROLLED for (int k = i; k < j; k++) sum -= times(t[PLACE(2, i, k)], conjugate(dots[k])); \
    t[PLACE(2, i, j)] = i == j ? reflection.tau : times(sum, reflection.tau);                     \
    target[PLACE(0, start + i, start + j)] = i == j ? reflection.diagonal : column[i];            \
    if (i < j) column[i] = 0;                                                                     \
  }

#define CLEAR_BELOW_DIAGONAL(from, to)                                                            \
  SHARE_OUT(i, from, to) {                                                                        \
    NOT_UNROLLED for (long j = start; j < min(i, geometry.end); j++) target[PLACE(0, i, j)] = 0;  \
  }

kernel void panel_householder(const Geometry geometry, global Element *target, global Element *v,
                              global Element *t, global Element *scratch) {
  RETURN_IF_IDLE
  SHARED Largest found[WORKER_SIZE];
  SHARED Element dots[MAX_PANEL_WIDTH], shares[WORKER_SIZE];
  DECLARE_PANEL
  FOR_EACH_TASK(matrix) {
    PACK;
    SYNC;
    NOT_UNROLLED for (int j = 0; j < width; j++) {
      global Element *column = panel + j * pitch;
      const Reflection reflection = find_reflection(column + j, height - j, found, dots, shares);
      const Element tau = reflection.tau;
      find_dots(column + j, panel + j, pitch, width, height - j, dots, shares);
      NOT_UNROLLED for (int k = j + 1; k < width && size_of(tau) != 0; k++) {
        subtract_multiple(panel + k * pitch + j, column + j, height - j,
                          times(dots[k], conjugate(tau)));
      }
      RECORD_COLUMN(j, column, reflection, dots)
      SYNC;
    }
    UNPACK(1, v);
    CLEAR_BELOW_DIAGONAL(start + 1, geometry.rows)
  }
}

// Columns are independent here, so a task is a tile of them.
#define DECLARE_TILE                                                            \
  const long matrix = geometry.tiles == 1 ? task : task / geometry.tiles;       \
  const long column = (task - matrix * geometry.tiles) * geometry.tile_columns; \
  const long length = min(geometry.tile_columns, geometry.columns - column);

#if WORKER_SIZE == 1

kernel void panel_swap(const Geometry geometry, global Element *target, global const long *pivots) {
  RETURN_IF_IDLE
  FOR_EACH_TASK(task) {
    DECLARE_TILE
    NOT_UNROLLED for (long i = geometry.start; i < geometry.end; i++) {
      const long other = pivots[PLACE(1, i, 0)];
      swap_runs(target + PLACE(0, i, column), target + PLACE(0, other, column), length);
    }
  }
}

kernel void panel_substitute(const Geometry geometry, global Element *target,
                             global const Element *factors) {
  RETURN_IF_IDLE
  const long first = geometry.is_backward ? geometry.end - 1 : geometry.start;
  const long step = geometry.is_backward ? -1 : 1;
  FOR_EACH_TASK(task) {
    DECLARE_TILE
    NOT_UNROLLED for (int solved = 0; solved < geometry.end - geometry.start; solved++) {
      const long i = first + solved * step;
      const Combination known = {target + PLACE(0, first, column), factors + PLACE(1, i, first),
                                 step * geometry.operand[0].row, step * geometry.operand[1].column,
                                 solved, false};
      global Element *row = target + PLACE(0, i, column);
      subtract_combination(row, length, known);
      if (geometry.is_backward) divide(row, length, factors[PLACE(1, i, i)]);
    }
  }
}

#else

// A work-group takes one column, and subtracts each solved element from all later ones at once.
kernel void panel_substitute(const Geometry geometry, global Element *target,
                             global const Element *factors) {
  RETURN_IF_IDLE
  const long first = geometry.is_backward ? geometry.end - 1 : geometry.start;
  const long step = geometry.is_backward ? -1 : 1, count = geometry.end - geometry.start;
  FOR_EACH_TASK(task) {
    DECLARE_TILE
    NOT_UNROLLED for (int solved = 0; solved < count; solved++) {
      const long i = first + solved * step;
      global Element *known = target + PLACE(0, i, column);
      divide(known, geometry.is_backward ? 1 : 0, factors[PLACE(1, i, i)]);
      SYNC;
      SHARE_OUT(later, solved + 1, count) {
        const long row = first + later * step;
        target[PLACE(0, row, column)] -= times(*known, factors[PLACE(1, row, i)]);
      }
      SYNC;
    }
  }
}

#endif
