// A whole transform on a CPU, for lines that are too few or too long to fill the lanes side by side.
// Here the lanes hold neighbouring points of one line. The first stage has radix 8, and leaves eight
// interleaved lines, which are a tile. So the arithmetic is that of fft_cpu.cl, with the same bits.

#define FIRST_RADIX 8

#if LANES == 4
#define PARTS 8
#else
#define PARTS 16
#endif

INLINED Point load_points(global const PAIR *points) {
  return split(LOAD_N(REAL, PARTS, global, (global const REAL *)points));
}

INLINED void store_points(global PAIR *points, Point z) {
  STORE_N(REAL, PARTS, global, join(z), (global REAL *)points);
}

// Whether memory holds a whole line as it is, which then moves a vector at a time.
INLINED bool is_dense(const Port *port, int length) {
  return port->form == FORM_COMPLEX && port->step == 1 && port->count >= length && !port->weighted;
}

INLINED Point oriented(const Geometry *g, Point z) { return g->inverse ? point(z.im, z.re) : z; }

// Where the butterflies do not fill the last vector, it overlaps the one before.
INLINED void first_stage(global const PAIR *from, global Point *tile, int length,
                         global const PAIR *roots, int turn) {
  const int gap = length / FIRST_RADIX, width = FIRST_RADIX / LANES;
  NOT_UNROLLED for (int next = 0; next < gap; next += LANES) {
    const int p = min(next, gap - LANES);
    Point a[FIRST_RADIX];
    UNROLLED for (int t = 0; t < FIRST_RADIX; t++) a[t] = load_points(from + p + t * gap);
    dft8(a);
    // Each lane's results become the lanes of its own points of the tile.
    union {
      Point point;
      REAL part[2][LANES];
    } results[FIRST_RADIX];
    UNROLLED for (int k = 0; k < FIRST_RADIX; k++) results[k].point = a[k];
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
      UNROLLED for (int v = 0; v < width; v++) {
#define REAL_RESULT(k) results[v * LANES + k].part[0][lane]
#define IMAGINARY_RESULT(k) results[v * LANES + k].part[1][lane]
#define TWIDDLE(k) roots[(v * LANES + k) * (p + lane) * turn]
        const Point z = (Point)(EACH_LANE(REAL_RESULT), EACH_LANE(IMAGINARY_RESULT));
        Point turned = p + lane == 0 ? z : times(z, ASSEMBLE(TWIDDLE));
        if (v == 0) {
          turned.re.s0 = z.re.s0;
          turned.im.s0 = z.im.s0;
        }
        tile[(p + lane) * width + v] = turned;
      }
    }
  }
}

// Leaves the points that the stages transform, and may use the spare ones.
INLINED void read_line(const Geometry *g, global const REAL *input, global const PAIR *weights,
                       global const PAIR *roots, const Line *lanes, int length, global PAIR *points,
                       global PAIR *spare) {
  if (g->folded && g->in.form == FORM_REAL) {
    NOT_UNROLLED for (int t = 0; t < length; t += LANES) {
      store_points(points + t, read_folded(g, input, lanes, t));
    }
    return;
  }
  if (is_dense(&g->in, length)) {
    global const PAIR *stored = (global const PAIR *)input + lanes->source;
    NOT_UNROLLED for (int t = 0; t < length; t += LANES) {
      store_points(points + t, oriented(g, load_points(stored + t)));
    }
    return;
  }
  global PAIR *raw = g->folded ? spare : points;
  NOT_UNROLLED for (int v = 0; v < length / LANES + g->folded; v++) {
    store_points(raw + v * LANES, read_point(g, input, weights, roots, lanes, v));
  }
  // Padding has no weight, which would show in the sign of a zero.
  if (g->in.weighted && g->in.form != FORM_HERMITIAN) {
    NOT_UNROLLED for (long t = g->in.count; t % LANES != 0 && t < length; t++) raw[t] = 0;
  }
  NOT_UNROLLED for (int t = 0; t < (g->folded ? length : 0); t += LANES) {
#define MIRROR(lane) raw[length - t - lane]
    const Point z = unfold(g, load_points(raw + t), ASSEMBLE(MIRROR), load_points(roots + t));
    store_points(points + t, z);
  }
}

INLINED void write_line(const Geometry *g, global REAL *output, global const PAIR *weights,
                        global const PAIR *roots, const Line *lanes, int length,
                        global const Point *results, global PAIR *spare) {
  if (g->folded && g->out.form == FORM_REAL) {
    NOT_UNROLLED for (int k = 0; k < length; k += LANES) {
      write_folded(g, output, lanes, k, results[k / LANES]);
    }
    return;
  }
  if (!g->folded && is_dense(&g->out, length)) {
    global PAIR *stored = (global PAIR *)output + lanes->target;
    NOT_UNROLLED for (int k = 0; k < length; k += LANES) {
      store_points(stored + k, oriented(g, scaled(results[k / LANES], scale_of(g))));
    }
    return;
  }
  if (g->folded) {
    NOT_UNROLLED for (int k = 0; k < length; k += LANES) store_points(spare + k, results[k / LANES]);
    spare[length] = spare[0];
  }
  NOT_UNROLLED for (int k = 0; k < min(g->radix, g->out.count); k += LANES) {
    const int place = k < length ? k : k - length;
    Point z = results[place / LANES];
#define ACROSS(lane) spare[length - place - lane]
    if (g->folded) z = scaled(unfold(g, z, ASSEMBLE(ACROSS), load_points(roots + k)), 0.5f);
    write_point(g, output, weights, lanes, k / LANES, z);
  }
}

CPU_KERNEL fft_line_cpu(ARGUMENTS, global Point *scratch) {
  RETURN_IF_IDLE
  const int length = geometry.folded ? geometry.radix / 2 : geometry.radix;
  const int room = length / LANES + 1;
  const long start = get_global_id(0) * geometry.tiles_per_group;
  global Point *first = scratch + get_global_id(0) * 2 * room, *second = first + room;
  // To the functions that read and write, the lanes are lines whose points interleave.
  Geometry reading = geometry, writing = geometry, tile = geometry;
  reading.lines_per_transform = LANES;
  reading.span = 1;
  writing.span = LANES;
  tile.width = FIRST_RADIX / LANES;
  tile.stages >>= 8;
  const int in_gap = geometry.folded && geometry.in.form == FORM_REAL ? 2 : 1;
  const int out_gap = geometry.folded && geometry.out.form == FORM_REAL ? 2 : 1;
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
    read_line(&reading, input, input_weights, roots, lanes, length, (global PAIR *)first,
              (global PAIR *)second);
    first_stage((global const PAIR *)first, second, length, roots, geometry.radix / length);
    global Point *results = transform_tile(&tile, length / FIRST_RADIX, second, first, roots);
    write_line(&writing, output, output_weights, roots, lanes, length, results,
               (global PAIR *)(results == first ? second : first));
  }
}
