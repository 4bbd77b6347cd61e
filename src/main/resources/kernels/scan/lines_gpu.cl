// Scans on a GPU that take a line's elements one after another.

// Loading RUN elements before storing any lets the loads overlap.
static inline void scan_rows(ARGUMENTS, long o, long k, long first_row, long end_row, Total total) {
  for (long row = first_row; row < end_row; row += RUN) {
    Total run[RUN];
    UNROLLED for (int r = 0; r < RUN; r++) {
      run[r] = IDENTITY;
      if (row + r < end_row) run[r] = load(INPUT_AT(o, row + r, k), 1);
    }
    UNROLLED for (int r = 0; r < RUN; r++) {
      total = EXTEND(total, run[r], row + r);
      if (row + r < end_row) store(total, OUTPUT_AT(o, row + r, k), 1, false);
    }
  }
}

// One work-item for each line: for lines that are short, or many.
kernel void scan_lines(ARGUMENTS) {
  const long o = get_global_id(0) / geometry.inner, k = get_global_id(0) - o * geometry.inner;
  if (o < geometry.outer) scan_rows(geometry, output, input, totals, o, k, 0, geometry.length, IDENTITY);
}
