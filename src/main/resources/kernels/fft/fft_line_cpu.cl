// A whole transform on a CPU, one line at a time, which keeps the work in the closest cache. Here
// the lanes hold neighbouring points of one line. The first stage has radix 8, and leaves eight
// interleaved lines, which are a tile. So the arithmetic is that of fft_cpu.cl, with the same bits.

#define FIRST_RADIX 8

#if LANES == 4
#define BACKWARDS(next, previous) (WIDE(REAL))((next).s0, (previous).s321)
#else
#define BACKWARDS(next, previous) (WIDE(REAL))((next).s0, (previous).s7654, (previous).s321)
#endif

// Whether memory holds some complex points side by side as they are, so that they move as vectors.
INLINED bool is_dense(const Port *port, long first, long length) {
  return port->form != FORM_REAL && port->step == 1 && is_plain(port, first, length);
}

// The first point of one vector, and then those before it, which end another.
INLINED Point backwards(Point next, Point previous) {
  return point(BACKWARDS(next.re, previous.re), BACKWARDS(next.im, previous.im));
}

// The first of each vector of the first stage's butterflies. Where they do not fill the last vector,
// it overlaps the one before.
#define FOR_EACH_VECTOR(p, gap) \
  NOT_UNROLLED for (int next = 0, p = 0; next < (gap); next += LANES, p = min(next, (gap) - LANES))

// Lists the first stage's twiddles in the order of their use, once for all of a work-item's lines.
INLINED void list_twiddles(global Point *list, int length, global const PAIR *roots, int turn) {
  FOR_EACH_VECTOR(p, length / FIRST_RADIX) {
#define TWIDDLE(lane) roots[k * (p + lane) * turn]
    NOT_UNROLLED for (int k = 1; k < FIRST_RADIX; k++) *list++ = ASSEMBLE(TWIDDLE);
  }
}

// Also prefetches the next input and this output, so that memory is busy during the arithmetic.
INLINED void first_butterflies(global const PAIR *from, bool swaps, global Point *tile, int length,
                               global const Point *twiddles, global const PAIR *next_input,
                               global const PAIR *output) {
  const int gap = length / FIRST_RADIX, width = FIRST_RADIX / LANES;
  // The results of butterfly 0, which take no twiddles.
  REAL plain[2][FIRST_RADIX];
  FOR_EACH_VECTOR(p, gap) {
    UNROLLED for (int t = 0; t < FIRST_RADIX; t++) {
      PREFETCH(next_input + p * FIRST_RADIX + t * LANES);
      PREFETCH(output + p * FIRST_RADIX + t * LANES);
    }
    Point a[FIRST_RADIX];
    UNROLLED for (int t = 0; t < FIRST_RADIX; t++) {
      a[t] = oriented(swaps, load_points(from + p + t * gap));
    }
    dft8(a);
    if (p == 0) {
      UNROLLED for (int k = 0; k < FIRST_RADIX; k++) {
        plain[0][k] = a[k].re.s0;
        plain[1][k] = a[k].im.s0;
      }
    }
    WIDE(REAL) real[FIRST_RADIX], imag[FIRST_RADIX];
    UNROLLED for (int k = 0; k < FIRST_RADIX; k++) {
      const Point z = k == 0 ? a[k] : times(a[k], *twiddles++);
      real[k] = z.re;
      imag[k] = z.im;
    }
    // Each lane's results become the lanes of its own points of the tile.
    UNROLLED for (int v = 0; v < width; v++) {
      TRANSPOSE(REAL, real + v * LANES)
      TRANSPOSE(REAL, imag + v * LANES)
      UNROLLED for (int lane = 0; lane < LANES; lane++) {
        tile[(p + lane) * width + v] = point(real[v * LANES + lane], imag[v * LANES + lane]);
      }
    }
  }
  UNROLLED for (int v = 0; v < width; v++) {
    tile[v] = point(VLOAD_PRIVATE(REAL, plain[0] + v * LANES),
                    VLOAD_PRIVATE(REAL, plain[1] + v * LANES));
  }
}

// Each direction gets a loop of its own, in which swapping the parts costs nothing.
OUT_OF_LINE void first_stage(global const PAIR *from, bool swaps, global Point *tile, int length,
                             global const Point *twiddles, global const PAIR *next_input,
                             global const PAIR *output) {
  if (swaps) {
    first_butterflies(from, true, tile, length, twiddles, next_input, output);
  } else {
    first_butterflies(from, false, tile, length, twiddles, next_input, output);
  }
}

INLINED Point read_vector(const Geometry *g, global const REAL *input, global const PAIR *weights,
                          const Line *lanes, int t) {
  if (!is_dense(&g->in, t, LANES)) return read_point(g, input, weights, weights, lanes, t / LANES);
  const Point z = oriented(g->inverse, load_points((global const PAIR *)input + lanes->source + t));
  return g->in.weighted ? times(z, load_points(weights + t)) : z;
}

INLINED void write_vector(const Geometry *g, global REAL *output, global const PAIR *weights,
                          const Line *lanes, int k, Point z) {
  if (!is_dense(&g->out, k, LANES)) {
    write_point(g, output, weights, lanes, k / LANES, z);
    return;
  }
  if (g->out.weighted) z = times_conjugate(z, load_points(weights + k));
  store_points((global PAIR *)output + lanes->target + k,
               oriented(g->inverse, scaled(z, scale_of(g))));
}

// Leaves the points that the stages transform, and may use the spare ones.
INLINED void read_line(const Geometry *g, global const REAL *input, global const PAIR *weights,
                       global const PAIR *roots, const Line *lanes, int length, global PAIR *points,
                       global Point *spare) {
  if (g->folded && g->in.form == FORM_REAL) {
    NOT_UNROLLED for (int t = 0; t < length; t += LANES) {
      store_points(points + t, read_folded(g, input, lanes, t));
    }
    return;
  }
  NOT_UNROLLED for (int t = 0; t < length + g->folded; t += LANES) {
    const Point z = read_vector(g, input, weights, lanes, t);
    if (g->folded) {
      spare[t / LANES] = z;
    } else {
      store_points(points + t, z);
    }
  }
  // Padding has no weight, which would show in the sign of a zero.
  if (g->in.weighted && g->in.form != FORM_HERMITIAN) {
    NOT_UNROLLED for (long t = g->in.count; t % LANES != 0 && t < length; t++) points[t] = 0;
  }
  NOT_UNROLLED for (int v = 0, last = length / LANES; v < (g->folded ? last : 0); v++) {
    const Point across = backwards(spare[last - v], spare[last - v - 1]);
    store_points(points + v * LANES, unfold(g, spare[v], across, load_points(roots + v * LANES)));
  }
}

INLINED void write_line(const Geometry *g, global REAL *output, global const PAIR *weights,
                        global const PAIR *roots, const Line *lanes, int length,
                        global Point *results) {
  const int vectors = length / LANES;
  if (g->folded && g->out.form == FORM_REAL) {
    NOT_UNROLLED for (int v = 0; v < vectors; v++) {
      if (g->out.step == 1) {
        store_points((global PAIR *)(output + lanes->target) + v * LANES,
                     folded_result(g, results[v]));
      } else {
        write_folded(g, output, lanes, v * LANES, results[v]);
      }
    }
    return;
  }
  if (!g->folded && !g->out.weighted && is_dense(&g->out, 0, length)) {
    global PAIR *stored = (global PAIR *)output + lanes->target;
    NOT_UNROLLED for (int v = 0; v < vectors; v++) {
      store_points(stored + v * LANES, oriented(g->inverse, scaled(results[v], scale_of(g))));
    }
    return;
  }
  results[vectors] = results[0];
  NOT_UNROLLED for (int k = 0; k < min(g->radix, g->out.count); k += LANES) {
    const int v = (uint)(k < length ? k : k - length) / LANES;
    Point z = results[v];
    if (g->folded) {
      const Point across = backwards(results[vectors - v], results[vectors - v - 1]);
      z = scaled(unfold(g, z, across, load_points(roots + k)), 0.5f);
    }
    write_vector(g, output, weights, lanes, k, z);
  }
}

CPU_KERNEL fft_line_cpu(ARGUMENTS, global Point *scratch) {
  RETURN_IF_IDLE
  const int length = geometry.folded ? geometry.radix / 2 : geometry.radix;
  const int room = length / LANES + FIRST_RADIX;
  const long start = get_global_id(0) * geometry.tiles_per_group;
  global Point *first = scratch + get_global_id(0) * 3 * room, *second = first + room;
  global Point *first_twiddles = second + room;
  list_twiddles(first_twiddles, length, roots, geometry.radix / length);
  // To the functions that read and write, the lanes are lines whose points interleave.
  Geometry reading = geometry, writing = geometry, tile = geometry;
  reading.lines_per_transform = LANES;
  reading.span = 1;
  writing.span = LANES;
  tile.width = FIRST_RADIX / LANES;
  tile.stages >>= 8;
  const int in_gap = geometry.folded && geometry.in.form == FORM_REAL ? 2 : 1;
  const int out_gap = geometry.folded && geometry.out.form == FORM_REAL ? 2 : 1;
  const int in_parts = parts_of(&reading.in), out_parts = parts_of(&writing.out);
  const bool reads_in_place =
      in_gap == 2 ? !geometry.inverse && geometry.in.step == 1 && geometry.in.count >= geometry.radix
                  : !geometry.in.weighted && is_dense(&reading.in, 0, length);
  for (long line = start; line < min(start + geometry.tiles_per_group, geometry.lines); line++) {
    Line lanes[LANES];
    UNROLLED for (int i = 0; i < LANES; i++) {
      lanes[i].first_in = i * in_gap;
      lanes[i].first_out = i * out_gap;
      lanes[i].source =
          geometry.in.offset + line * geometry.in.outer_stride + i * in_gap * geometry.in.step;
      lanes[i].target =
          geometry.out.offset + line * geometry.out.outer_stride + i * out_gap * geometry.out.step;
      lanes[i].turn = 0;
    }
    global const REAL *stored = input + lanes->source * in_parts;
    if (!reads_in_place) {
      read_line(&reading, input, input_weights, roots, lanes, length, (global PAIR *)first, second);
    }
    first_stage(reads_in_place ? (global const PAIR *)stored : (global const PAIR *)first,
                reads_in_place && geometry.inverse, second, length, first_twiddles,
                (global const PAIR *)(stored + geometry.in.outer_stride * in_parts),
                (global const PAIR *)(output + lanes->target * out_parts));
    write_line(&writing, output, output_weights, roots, lanes, length,
               transform_tile(&tile, length / FIRST_RADIX, second, first, roots));
  }
}
