// Factors a tall panel on a GPU with many work-groups, each of which owns a slab of its rows. The
// first slab holds the whole diagonal, and the last ones may be empty.
//
// Work-groups cannot wait for each other, so each column takes launches of its own. A launch ends
// by leaving a report for each slab. In the next, every work-group merges all the reports in the same
// order, and writes to a second set of them. There are at most WORKER_SIZE slabs.

typedef struct {
  long size, index;
  Element values[MAX_PANEL_WIDTH];
} Report;

// `slab` is the first of this work-group's `length` rows in the packed panel, and row `top` there.
#define DECLARE_SLAB                                                                  \
  const long start = geometry.start, pitch = geometry.pitch;                          \
  const int width = geometry.end - start, slabs = geometry.slabs;                     \
  const int matrix = (uint)get_group_id(0) / slabs, own = (uint)get_group_id(0) % slabs; \
  const long top = min(own * geometry.slab_rows, geometry.rows - start);              \
  const long length = min(geometry.slab_rows, geometry.rows - start - top);           \
  global Element *panel = scratch + matrix * (width * pitch), *slab = panel + top;

// A set has one report more than there are slabs, which is about the row of the diagonal.
#define REPORTS(step) (reports + (2 * matrix + ((step) & 1)) * (slabs + 1))

#define MOVE_SLAB(k, p, packs) \
  move_panel(slab, pitch, p + PLACE(k, start + top, start), geometry.operand[k], length, width, packs)

// How many of the slab's rows lie above row j of the panel.
#define ABOVE(j) (own == 0 ? (j) : 0)

// The largest size in the reports, and the first slab that has it.
INLINE Largest largest_of(global const Report *reports, int slabs, local Largest *found) {
  Largest best = {ITEM < slabs ? reports[ITEM].size : 0, ITEM};
  agree_on_largest(&best, slabs, found);
  return best;
}

#define LU_ARGUMENTS                                                                         \
  const Geometry geometry, global Element *target, global long *pivots, global long *status, \
      global Element *scratch, global Report *reports

// Reports the slab's candidate for the pivot of column j, with its row. The row of the diagonal goes
// with them, so that two slabs can swap rows without touching each other's.
#define REPORT_CANDIDATE(j, step)                                                            \
  const Largest best = find_largest(slab + j * pitch + ABOVE(j), length - ABOVE(j), found);  \
  global Report *next = REPORTS(step);                                                       \
  if (ITEM == 0) next[own].size = best.size, next[own].index = top + ABOVE(j) + best.index;  \
  SHARE_OUT(k, 0, length > ABOVE(j) ? width : 0) {                                           \
    next[own].values[k] = slab[k * pitch + ABOVE(j) + best.index];                           \
    if (own == 0) next[slabs].values[k] = slab[k * pitch + j];                               \
  }

kernel void slab_lu_start(LU_ARGUMENTS) {
  local Largest found[WORKER_SIZE];
  DECLARE_SLAB
  MOVE_SLAB(0, target, true);
  if (own == 0) REPORT(2, false);
  SYNC;
  REPORT_CANDIDATE(0, 0)
}

// Eliminates one column from all later ones.
kernel void slab_lu_eliminate(LU_ARGUMENTS) {
  local Largest found[WORKER_SIZE];
  DECLARE_SLAB
  const int j = geometry.step, done = ABOVE(j + 1);
  global const Report *last = REPORTS(j), *pivot = last + largest_of(last, slabs, found).index;
  const long row = pivot->index;
  SHARE_OUT(k, 0, width) {
    if (row >= top && row < top + length) panel[k * pitch + row] = last[slabs].values[k];
    if (own == 0) panel[k * pitch + j] = pivot->values[k];
  }
  if (own == 0 && ITEM == 0) {
    pivots[PLACE(1, start + j, 0)] = start + row;
    if (pivot->size == 0) status[PLACE(2, 0, 0)] = matrix;
  }
  SYNC;
  global Element *factors = slab + j * pitch + done;
  divide(factors, pivot->size == 0 ? 0 : length - done, pivot->values[j]);
  for (int k = j + 1; k < width; k++) {
    subtract_multiple(slab + k * pitch + done, factors, length - done, pivot->values[k]);
  }
  SYNC;
  // After the last column nobody reads the report.
  const int following = min(j + 1, width - 1);
  REPORT_CANDIDATE(following, j + 1)
}

// The work-items of all slabs also share out the other columns, to make the same swaps there.
kernel void slab_lu_finish(LU_ARGUMENTS) {
  DECLARE_SLAB
  MOVE_SLAB(0, target, false);
  for (long other = own * WORKER_SIZE + ITEM; other < geometry.columns - width;
       other += slabs * WORKER_SIZE) {
    const long column = other < start ? other : other + width;
    NOT_UNROLLED for (long i = start; i < geometry.end; i++) {
      swap(target + PLACE(0, i, column), target + PLACE(0, pivots[PLACE(1, i, 0)], column));
    }
  }
}

// Follows panel_cholesky on the square at the diagonal. Given that, no row depends on another.
kernel void slab_cholesky(const Geometry geometry, global Element *target, global long *status,
                          global Element *scratch) {
  DECLARE_SLAB
  const long below = length - ABOVE(width);
  global Element *rows = slab + ABOVE(width);
  global Element *corner = target + PLACE(0, start + top + ABOVE(width), start);
  move_panel(rows, pitch, corner, geometry.operand[0], below, width, true);
  NOT_UNROLLED for (int j = 0; j < width; j++) {
    const Combination left = {rows, target + PLACE(0, start + j, start), pitch,
                              geometry.operand[0].column, j, true};
    subtract_combination(rows + j * pitch, below, left);
    divide_by_real(rows + j * pitch, below, REAL(target[PLACE(0, start + j, start + j)]));
  }
  move_panel(rows, pitch, corner, geometry.operand[0], below, width, false);
  for (long i = own * WORKER_SIZE + ITEM; i < start; i += slabs * WORKER_SIZE) {
    NOT_UNROLLED for (int j = 0; j < width; j++) target[PLACE(0, i, start + j)] = 0;
  }
}

#define QR_ARGUMENTS                                                                     \
  const Geometry geometry, global Element *target, global Element *v, global Element *t, \
      global Element *scratch, global Report *reports

#define DECLARE_SHARED              \
  local Largest found[WORKER_SIZE]; \
  local Element dots[MAX_PANEL_WIDTH], shares[WORKER_SIZE];

// Scales the slab's part of a column below the diagonal by its own largest element, and reports
// that and the sum of the squares.
INLINE void report_tail(global Report *report, global Element *tail, long length,
                        local Largest *found, local Element *dots, local Element *shares) {
  const Size largest = find_largest(tail, length, found).size;
  multiply_by_real(tail, length, scale_for(largest));
  SYNC;
  find_dots(tail, tail, 0, 1, length, dots, shares);
  if (ITEM == 0) report->size = largest, report->values[0] = dots[0];
}

kernel void slab_qr_start(QR_ARGUMENTS) {
  DECLARE_SHARED
  DECLARE_SLAB
  MOVE_SLAB(0, target, true);
  SYNC;
  if (own == 0 && ITEM == 0) REPORTS(0)[slabs].values[0] = panel[0];
  report_tail(REPORTS(0) + own, slab + ABOVE(1), length - ABOVE(1), found, dots, shares);
}

// Replaces one column by v, and reports its dot products with all columns.
kernel void slab_qr_reflect(QR_ARGUMENTS) {
  DECLARE_SHARED
  DECLARE_SLAB
  const int j = geometry.step;
  global const Report *last = REPORTS(0);
  global Report *next = REPORTS(1);
  const Element head = last[slabs].values[0];
  const Size largest = largest_of(last, slabs, found).size;
  const PART scale = scale_for(max(largest, size_of(head)));
  // The scales are powers of two, so changing to the common one is exact.
  SHARE_OUT(other, 0, slabs) {
    const PART ratio = scale / scale_for(last[other].size);
    shares[other] = last[other].values[0] * ratio * ratio;
  }
  SYNC;
  PART squares = 0;
  for (int other = 0; other < slabs; other++) squares += REAL(shares[other]);
  global Element *column = slab + j * pitch, *tail = column + ABOVE(j + 1);
  multiply_by_real(tail, length - ABOVE(j + 1), scale / scale_for(last[own].size));
  const Reflection reflection =
      reflect_tail(tail, length - ABOVE(j + 1), head, largest, scale, squares);
  if (own == 0 && ITEM == 0) {
    column[j] = FROM_REAL(1);
    next[slabs].values[0] = reflection.tau;
    next[slabs].values[1] = reflection.diagonal;
  }
  SYNC;
  find_dots(column + ABOVE(j), slab + ABOVE(j), pitch, width, length - ABOVE(j), dots, shares);
  SHARE_OUT(k, 0, width) next[own].values[k] = dots[k];
}

// Applies that reflection to the later columns, and reports on the next one.
kernel void slab_qr_apply(QR_ARGUMENTS) {
  DECLARE_SHARED
  DECLARE_SLAB
  const int j = geometry.step, helpers = WORKER_SIZE / MAX_PANEL_WIDTH;
  global const Report *last = REPORTS(1);
  const Reflection reflection = {last[slabs].values[0], last[slabs].values[1]};
  Element share = 0;
  for (int other = ITEM / MAX_PANEL_WIDTH; other < slabs && ITEM % MAX_PANEL_WIDTH < width;
       other += helpers) {
    share += last[other].values[ITEM % MAX_PANEL_WIDTH];
  }
  shares[ITEM] = share;
  SYNC;
  SHARE_OUT(k, 0, width) {
    Element sum = 0;
    for (int helper = 0; helper < helpers; helper++) sum += shares[helper * MAX_PANEL_WIDTH + k];
    dots[k] = sum;
  }
  SYNC;
  global Element *column = slab + j * pitch;
  for (int k = j + 1; k < width && size_of(reflection.tau) != 0; k++) {
    subtract_multiple(slab + k * pitch + ABOVE(j), column + ABOVE(j), length - ABOVE(j),
                      times(dots[k], conjugate(reflection.tau)));
  }
  if (own == 0) RECORD_COLUMN(j, column, reflection, dots)
  SYNC;
  const bool has_next = j + 1 < width;
  if (has_next && own == 0 && ITEM == 0) REPORTS(0)[slabs].values[0] = column[pitch + j + 1];
  report_tail(REPORTS(0) + own, has_next ? column + pitch + ABOVE(j + 2) : column,
              has_next ? length - ABOVE(j + 2) : 0, found, dots, shares);
}

kernel void slab_qr_finish(QR_ARGUMENTS) {
  DECLARE_SLAB
  MOVE_SLAB(1, v, false);
  CLEAR_BELOW_DIAGONAL(start + top, start + top + length)
}
