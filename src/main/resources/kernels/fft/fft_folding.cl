// Real transforms at half the length. A folded pass has a real input or output, and treats each
// pair of consecutive real numbers as one complex point.

// The conjugate of z, which is its mirror point in the transform of real numbers. An inverse pass
// has swapped the parts, and so negates the other one.
INLINED Point opposite(const Geometry *g, Point z) {
  return g->inverse ? point(-z.re, z.im) : point(z.re, -z.im);
}

INLINED Point read_folded(const Geometry *g, global const REAL *input, const Line *lines, int t) {
  const long step = g->in.step;
#define NEIGHBOURS(lane) LOAD_PAIR(input + lines[lane].source, t)
#define APART(lane) \
  (PAIR)(fetch(&g->in, input, lines + lane, 2 * t).x, fetch(&g->in, input, lines + lane, 2 * t + 1).x)
  const bool is_stored = lines[LANES - 1].first_in + 2 * t + 1 < g->in.count;
  const Point z = step == 1 && is_stored ? ASSEMBLE(NEIGHBOURS) : ASSEMBLE(APART);
  return g->inverse ? point(-z.im, z.re) : z;
}

INLINED Point folded_result(const Geometry *g, Point z) {
  return scaled(g->inverse ? point(z.im, z.re) : point(z.re, -z.im), scale_of(g));
}

INLINED void write_folded(const Geometry *g, global REAL *output, const Line *lines, int k,
                          Point z) {
  Pairs pairs;
  pairs.all = join(folded_result(g, z));
  const long step = g->out.step;
  if (step == 1) {
    UNROLLED for (int i = 0; i < LANES; i++) {
      ((global PAIR *)(output + lines[i].target))[k] = pairs.lane[i];
    }
  } else {
    UNROLLED for (int i = 0; i < LANES; i++) {
      output[lines[i].target + 2 * k * step] = pairs.lane[i].x;
      output[lines[i].target + (2 * k + 1) * step] = pairs.lane[i].y;
    }
  }
}

// The butterfly that converts a folded transform to the whole one. It also converts back.
INLINED Point unfold(const Geometry *g, Point z, Point across, Point root) {
  const Point mirror = opposite(g, across);
  return minus_i(plus(z, mirror), times(minus(z, mirror), root));
}
