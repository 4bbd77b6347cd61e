// A pass of a Fourier transform on a GPU. A work-group transforms one tile of `width` lines in
// local memory. Several work-items load and store each line, arranged so that neighbouring
// work-items touch neighbouring elements.

// A work-item's line of the tile, and its first point there.
INLINED int2 place_in_tile(const Port *port, int width) {
  const int item = get_local_id(0), items_per_line = GROUP_SIZE / width;
  return port->along_lines ? (int2)(item / items_per_line, item % items_per_line)
                           : (int2)(item % width, item / width);
}

kernel void fft_gpu(ARGUMENTS) {
  local Point tiles[2 * TILE_POINTS];
  const Geometry own = geometry, *g = &own;
  const int radix = g->radix, width = g->width, items_per_line = GROUP_SIZE / width;
  const long first = get_group_id(0) * width, unit = turn_unit(g);
  Cursor at;
  Line line;

  // Work-items beyond the last line read that line again, and write nothing.
  const int2 reader = place_in_tile(&g->in, width);
  seek(g, &at, min(first + reader.x, g->lines - 1));
  locate(g, &at, unit, &line);
  for (int t = reader.y; t < radix; t += items_per_line) {
    tiles[t * width + reader.x] = read_point(g, input, input_weights, twiddles, &line, t);
  }

  local const Point *results = transform_tile(g, radix,  tiles, tiles + TILE_POINTS, roots);

  const int2 writer = place_in_tile(&g->out, width);
  if (first + writer.x >= g->lines) return;
  seek(g, &at, first + writer.x);
  locate(g, &at, unit, &line);
  for (int k = writer.y; k < radix; k += items_per_line) {
    write_point(g, output, output_weights, &line, k, results[k * width + writer.x]);
  }
}
