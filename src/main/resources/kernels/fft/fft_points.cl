// Reads and writes the points of the pass that FftPass.java describes. The lanes of a vector belong
// to different lines, or are treated so, with real and imaginary parts apart, so no arithmetic
// crosses lanes.

enum { FORM_COMPLEX, FORM_REAL, FORM_HERMITIAN };

typedef struct {
  long offset, outer_stride, step, inner_stride;
  long count, form, period, weighted, along_lines;
} Port;

typedef struct {
  Port in, out;
  long lines, inner, lines_per_transform;
  long radix, span, stages, fine_bits;
  long folded, inverse, scale;
  long width, tiles_per_group;
#if LANES == 1
  long turn_unit, inner_reciprocal, lines_per_transform_reciprocal, span_reciprocal;
#endif
} Geometry;

// One complex number as memory holds it.
#define PAIR JOIN(REAL, 2)

#define ARGUMENTS                                                             \
  const Geometry geometry, global REAL *output, global const REAL *input,     \
      global const PAIR *output_weights, global const PAIR *input_weights,    \
      global const PAIR *twiddles, global const PAIR *roots

#if LANES == 1
#define PAIRS PAIR
#define EACH_LANE(F) F(0)
#elif LANES == 4
#define PARTS 8
#define PAIRS JOIN(REAL, PARTS)
#define EACH_LANE(F) F(0), F(1), F(2), F(3)
#else
#define PARTS 16
#define PAIRS JOIN(REAL, PARTS)
#define EACH_LANE(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#endif

#if LANES > 1 && defined(CLANG_FOR_CPU)
typedef PAIR __attribute__((aligned(sizeof(REAL)), may_alias)) LoosePair;
#define LOAD_PAIR(p, at) (((global const LoosePair *)(p))[at])
#else
#define LOAD_PAIR(p, at) vload2(at, p)
#endif

// The real parts of all lanes, and then the imaginary ones. It is a vector because Oclgrind cannot
// run a function that returns a struct.
typedef PAIRS Point;
#define re lo
#define im hi

INLINED Point point(WIDE(REAL) real, WIDE(REAL) imag) { return (Point)(real, imag); }
INLINED Point split(PAIRS pairs) { return point(pairs.even, pairs.odd); }
INLINED Point spread(PAIR z) { return point(SPLAT(REAL, z.x), SPLAT(REAL, z.y)); }
INLINED Point plus(Point a, Point b) { return point(a.re + b.re, a.im + b.im); }
INLINED Point minus(Point a, Point b) { return point(a.re - b.re, a.im - b.im); }
INLINED Point plus_i(Point a, Point b) { return point(a.re - b.im, a.im + b.re); }
INLINED Point minus_i(Point a, Point b) { return point(a.re + b.im, a.im - b.re); }
INLINED Point scaled(Point z, REAL factor) { return point(z.re * factor, z.im * factor); }

INLINED Point plus_scaled(Point a, Point z, REAL factor) {
  return point(fma(z.re, SPLAT(REAL, factor), a.re), fma(z.im, SPLAT(REAL, factor), a.im));
}

INLINED Point times(Point a, Point b) {
  return point(fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re));
}

INLINED Point times_conjugate(Point a, Point b) { return times(a, point(b.re, -b.im)); }

typedef union {
  PAIRS all;
  PAIR lane[LANES];
} Pairs;

INLINED PAIRS join(Point z) {
  PAIRS pairs = 0;
  pairs.even = z.re;
  pairs.odd = z.im;
  return pairs;
}

#if LANES > 1
INLINED Point load_points(global const PAIR *points) {
  return split(LOAD_N(REAL, PARTS, global, (global const REAL *)points));
}

INLINED void store_points(global PAIR *points, Point z) {
  STORE_N(REAL, PARTS, global, join(z), (global REAL *)points);
}

INLINED Point oriented(bool swaps, Point z) { return swaps ? point(z.im, z.re) : z; }
#endif

INLINED REAL scale_of(const Geometry *g) { return JOIN(as_, REAL)((UNSIGNED(REAL))g->scale); }

// F gives the pair of a lane.
#define ASSEMBLE(F) split((PAIRS)(EACH_LANE(F)))

// A line's place on the outer axis, in its transform, and on the inner axis.
typedef struct {
  long outer, place, phase, inner;
} Cursor;

// Where a line starts in memory and in its transform, and the power of its second point's twiddle.
typedef struct {
  long source, first_in;
  long target, first_out;
  long turn;
} Line;

// A GPU divides by the reciprocals of KernelArguments.java, where the numbers are small enough.
#if LANES == 1 && !WIDE_INDEX
#define DIVIDED(n, field) DIVIDE_BY_RECIPROCAL((uint)(n), g->field##_reciprocal)
#else
#define DIVIDED(n, field) ((n) / g->field)
#endif

INLINED void seek(const Geometry *g, Cursor *at, long line) {
  const long rest = DIVIDED(line, inner);
  at->inner = line - rest * g->inner;
  at->outer = DIVIDED(rest, lines_per_transform);
  at->place = rest - at->outer * g->lines_per_transform;
  at->phase = at->place - DIVIDED(at->place, span) * g->span;
}

INLINED long position(const Port *port, const Cursor *at, long index) {
  return port->offset + at->outer * port->outer_stride + index * port->step +
         at->inner * port->inner_stride;
}

// The power that each step of the phase adds to a line's turn.
INLINED long turn_unit(const Geometry *g) { return g->lines_per_transform / g->span; }

INLINED void locate(const Geometry *g, const Cursor *at, long unit, Line *line) {
  line->first_in = at->place;
  line->first_out = (at->place - at->phase) * g->radix + at->phase;
  line->source = position(&g->in, at, line->first_in);
  line->target = position(&g->out, at, line->first_out);
  line->turn = at->phase * unit;
}

// Whether a range of points is stored as it is, with no zero padding or Hermitian symmetry to
// apply.
INLINED bool is_plain(const Port *port, long first, long length) {
  const long end = first + length;
  return end <= port->count &&
         (port->form != FORM_HERMITIAN ||
          (first > 0 && (2 * end - 2 < port->period || 2 * first > port->period)));
}

INLINED int parts_of(const Port *port) { return port->form == FORM_REAL ? 1 : 2; }

INLINED bool is_real_point(const Port *port, long index) {
  return port->form == FORM_HERMITIAN && (index == 0 || 2 * index == port->period);
}

INLINED PAIR fetch(const Port *port, global const REAL *input, const Line *line, long ahead) {
  const long index = line->first_in + ahead;
  const bool mirrored = port->form == FORM_HERMITIAN && 2 * index > port->period;
  const long stored = mirrored ? port->period - index : index;
  if (stored >= port->count || (mirrored && stored <= 0)) return (PAIR)(0);
  const long at = line->source + (stored - line->first_in) * port->step;
  if (port->form == FORM_REAL) return (PAIR)(input[at], (REAL)0);
  const PAIR z = LOAD_PAIR(input, at);
  return (PAIR)(z.x, is_real_point(port, index) ? (REAL)0 : mirrored ? -z.y : z.y);
}

// Reads point t of LANES lines, with its weight and twiddle applied.
INLINED Point read_point(const Geometry *g, global const REAL *input, global const PAIR *weights,
                         global const PAIR *twiddles, const Line *lines, int t) {
  const long ahead = t * g->lines_per_transform, distance = ahead * g->in.step;
#define COMPLEX_AT(lane) LOAD_PAIR(input, lines[lane].source + distance)
#define REAL_AT(lane) input[lines[lane].source + distance]
#define FETCHED(lane) fetch(&g->in, input, lines + lane, ahead)
#define INPUT_WEIGHT(lane) weights[lines[lane].first_in + ahead]
#define FINE(lane) twiddles[lines[lane].turn * t & (fine_count - 1)]
#define COARSE(lane) twiddles[fine_count + (lines[lane].turn * t >> g->fine_bits)]
  Point z;
  if (is_plain(&g->in, ahead, g->lines_per_transform)) {
    if (g->in.form == FORM_REAL) {
      z = point((WIDE(REAL))(EACH_LANE(REAL_AT)), SPLAT(REAL, 0));
    } else {
      z = ASSEMBLE(COMPLEX_AT);
    }
  } else if (g->in.form != FORM_HERMITIAN && ahead >= g->in.count) {
    return spread((PAIR)(0));
  } else {
    z = ASSEMBLE(FETCHED);
  }
  if (g->inverse) z = point(z.im, z.re);
  if (g->in.weighted) z = times(z, ASSEMBLE(INPUT_WEIGHT));
  if (g->span > 1 && t > 0) {
    const long fine_count = 1L << g->fine_bits;
    const Point coarse = ASSEMBLE(COARSE);
    z = times(z, plus(coarse, times(coarse, ASSEMBLE(FINE))));
  }
  return z;
}

// Writes point k of the results of LANES lines. Only the last pass has an output that is not plain,
// and there the lines' first points are those below the span.
INLINED void write_point(const Geometry *g, global REAL *output, global const PAIR *weights,
                         const Line *lines, int k, Point z) {
  const long ahead = k * g->span, distance = ahead * g->out.step;
  if (ahead >= g->out.count) return;
#define OUTPUT_WEIGHT(lane) weights[lines[lane].first_out + ahead]
  if (g->out.weighted) z = times_conjugate(z, ASSEMBLE(OUTPUT_WEIGHT));
  z = scaled(z, scale_of(g));
  if (g->inverse) z = point(z.im, z.re);
  Pairs pairs;
  pairs.all = join(z);
  global PAIR *complex_output = (global PAIR *)output;
  if (g->out.form != FORM_REAL && is_plain(&g->out, ahead, g->span)) {
    UNROLLED for (int i = 0; i < LANES; i++) {
      complex_output[lines[i].target + distance] = pairs.lane[i];
    }
    return;
  }
  UNROLLED for (int i = 0; i < LANES; i++) {
    const long index = lines[i].first_out + ahead, at = lines[i].target + distance;
    const PAIR value = pairs.lane[i];
    if (index >= g->out.count) continue;
    if (g->out.form == FORM_REAL) {
      output[at] = value.x;
    } else {
      complex_output[at] = (PAIR)(value.x, is_real_point(&g->out, index) ? (REAL)0 : value.y);
    }
  }
}
