// A pass of a Fourier transform on a GPU. A work-group transforms one tile of `width` lines in
// local memory. Several work-items load and store each line, arranged so that neighbouring
// work-items touch neighbouring elements.

// The width and the size of the work-group are powers of two.
#define LOG2(n) (31 - clz(n))

// A work-item's line of the tile, and its first point there.
INLINED int2 place_in_tile(const Port *port, int width, int items_per_line) {
  const int item = get_local_id(0);
  return port->along_lines ? (int2)(item >> LOG2(items_per_line), item & (items_per_line - 1))
                           : (int2)(item & (width - 1), item >> LOG2(width));
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void fft_gpu(ARGUMENTS) {
  local Point tiles[2 * TILE_POINTS];
  const Geometry own = geometry, *g = &own;
  const int radix = g->radix, width = g->width, items_per_line = GROUP_SIZE >> LOG2(width);
  const long first = get_group_id(0) * width, unit = g->turn_unit;
  Cursor at;
  Line line;

  // Work-items beyond the last line read that line again, and write nothing.
  const int2 reader = place_in_tile(&g->in, width, items_per_line);
  seek(g, &at, min(first + reader.x, g->lines - 1));
  locate(g, &at, unit, &line);
  for (int t = reader.y; t < radix; t += items_per_line) {
    tiles[t * width + reader.x] = read_point(g, input, input_weights, twiddles, &line, t);
  }

  local const Point *results = transform_tile(g, radix, tiles, tiles + TILE_POINTS, roots);

  const int2 writer = place_in_tile(&g->out, width, items_per_line);
  if (first + writer.x >= g->lines) return;
  seek(g, &at, first + writer.x);
  locate(g, &at, unit, &line);
  for (int k = writer.y; k < radix; k += items_per_line) {
    write_point(g, output, output_weights, &line, k, results[k * width + writer.x]);
  }
}
