// A pass of a Fourier transform on a CPU. A work-item transforms one tile after another, each of
// width * LANES lines, in its own scratch memory, which stays in the cache.

#define FOR_EACH_POINT(t, count, v) \
  for (int t = 0; t < (count); t++) NOT_UNROLLED for (int v = 0; v < width; v++)

INLINED void advance(const Geometry *g, Cursor *at) {
  if (++at->inner < g->inner) return;
  at->inner = 0;
  if (++at->phase == g->span) at->phase = 0;
  if (++at->place < g->lines_per_transform) return;
  at->place = 0;
  at->outer++;
}

// Prefetches a later point, since the hardware follows neither long strides nor so many short rows.
// A cache line holds LANES points, so prefetching for one lane at each point covers them all.
INLINED void look_ahead(const Port *port, global const REAL *memory, long first, long gap, int t) {
  const int ahead = port->along_lines ? 8 * LANES : 4;
  PREFETCH(memory + (first + (t + ahead) * gap * port->step) * parts_of(port));
}

// How many cache lines ahead a tile of neighbouring lines is prefetched.
#define VECTORS_AHEAD 24

// Whether a port holds all the points of a pass as they are.
INLINED bool is_whole(const Geometry *g, const Port *port) {
  return port->form == FORM_COMPLEX && !port->weighted && !g->folded &&
         port->count >= g->radix * g->lines_per_transform;
}

#define LANE_IN_TURN(v, t) lines[(v) * LANES + ((t) & (LANES - 1))]

CPU_KERNEL fft_cpu(ARGUMENTS, global Point *scratch) {
  RETURN_IF_IDLE
  const Geometry own = geometry, *g = &own;
  const int radix = g->radix, width = g->width, tile_lines = width * LANES;
  const int length = g->folded ? radix / 2 : radix;
  const int points_ahead = VECTORS_AHEAD / width;
  const bool folds_input = g->folded && g->in.form == FORM_REAL;
  const bool folds_output = g->folded && g->out.form == FORM_REAL;
  const long share = g->tiles_per_group * tile_lines, unit = turn_unit(g);
  const long start = get_global_id(0) * share, end = min(start + share, g->lines);
  global Point *tile = scratch + get_global_id(0) * 2 * radix * width, *spare = tile + radix * width;
  Cursor at;
  seek(g, &at, start);
  Line lines[MAX_TILE_WIDTH * LANES];
  for (long first = start; first < end; first += tile_lines) {
    // Spare lanes repeat the last line, and write its results again.
    // Lines that are neighbours in memory, as columns are, move as vectors.
    bool loads_vectors = g->span == 1 && is_whole(g, &g->in), stores_vectors = is_whole(g, &g->out);
    NOT_UNROLLED for (int i = 0; i < tile_lines; i++) {
      locate(g, &at, unit, lines + i);
      loads_vectors &= lines[i].source == lines->source + i;
      stores_vectors &= lines[i].target == lines->target + i;
      if (first + i + 1 < g->lines) advance(g, &at);
    }

    if (loads_vectors) {
      global const PAIR *from = (global const PAIR *)input + lines->source;
      const long step = g->lines_per_transform * g->in.step;
      FOR_EACH_POINT(t, length, v) {
        PREFETCH(from + (t + points_ahead) * step + v * LANES);
        tile[t * width + v] = oriented(g->inverse, load_points(from + t * step + v * LANES));
      }
    } else if (folds_input) {
      FOR_EACH_POINT(t, length, v) {
        look_ahead(&g->in, input, LANE_IN_TURN(v, t).source, 2, t);
        tile[t * width + v] = read_folded(g, input, lines + v * LANES, t);
      }
    } else {
      global Point *raw = folds_output ? spare : tile;
      FOR_EACH_POINT(t, folds_output ? length + 1 : length, v) {
        look_ahead(&g->in, input, LANE_IN_TURN(v, t).source, g->lines_per_transform, t);
        raw[t * width + v] = read_point(g, input, input_weights, twiddles, lines + v * LANES, t);
      }
      FOR_EACH_POINT(t, folds_output ? length : 0, v) {
        tile[t * width + v] =
            unfold(g, raw[t * width + v], raw[(length - t) * width + v], spread(roots[t]));
      }
    }

    global const Point *results = transform_tile(g, length, tile, spare, roots);

    if (stores_vectors) {
      global PAIR *to = (global PAIR *)output + lines->target;
      const long step = g->span * g->out.step;
      FOR_EACH_POINT(k, length, v) {
        PREFETCH(to + (k + points_ahead) * step + v * LANES);
        const Point z = scaled(results[k * width + v], scale_of(g));
        store_points(to + k * step + v * LANES, oriented(g->inverse, z));
      }
    } else if (folds_output) {
      FOR_EACH_POINT(k, length, v) {
        look_ahead(&g->out, output, LANE_IN_TURN(v, k).target, 2, k);
        write_folded(g, output, lines + v * LANES, k, results[k * width + v]);
      }
    } else {
      FOR_EACH_POINT(k, min((long)radix, g->out.count), v) {
        look_ahead(&g->out, output, LANE_IN_TURN(v, k).target, g->span, k);
        const int place = k < length ? k : k - length, across = place == 0 ? 0 : length - place;
        Point z = results[place * width + v];
        if (folds_input) {
          z = scaled(unfold(g, z, results[across * width + v], spread(roots[k])), 0.5f);
        }
        write_point(g, output, output_weights, lines + v * LANES, k, z);
      }
    }
  }
}
