// Any map on a CPU: each work-item walks its share of the tiles, a vector at a time.
//
// An input that lies across the output's rows is first copied, along its own memory, into a small
// tile. Reading it in place would touch a new cache line for each lane, and with a stride that is a
// power of two all those lines evict one another.

#define DECLARE_STAGE(k, T, parts) T stage##k[STAGE_COLUMNS][STAGE_ROWS * parts];

#define FILL_STAGE(k, T, parts)                                                       \
  for (int column = 0; column < columns; column++) {                                  \
    global const T *source = operand##k + origin[k] + column * STEP(k);               \
    if (rows == STAGE_ROWS && geometry.row_stride[k] == parts) {                      \
      UNROLLED for (int i = 0; i < STAGE_ROWS * parts; i += LANES) {                  \
        VSTORE(VLOAD(source + i), stage##k[column] + i);                              \
      }                                                                               \
    } else {                                                                          \
      for (int i = 0; i < rows * parts; i++) {                                        \
        stage##k[column][i] = source[i / parts * geometry.row_stride[k] + i % parts]; \
      }                                                                               \
    }                                                                                 \
  }

#define DEFINE_STAGE_LOAD(k, T, parts)                                                   \
  static inline WIDE(T) load_stage##k(const T *p, int part, int row, int lanes) {        \
    p += row * parts + part;                                                             \
    if (lanes == LANES) {                                                                \
      T all[LANES];                                                                      \
      UNROLLED for (int i = 0; i < LANES; i++) all[i] = p[i * STAGE_ROWS * parts];       \
      return VLOAD(all);                                                                 \
    }                                                                                    \
    T some[LANES] = {0};                                                                 \
    NOT_UNROLLED for (int i = 0; i < lanes; i++) some[i] = p[i * STAGE_ROWS * parts];    \
    return VLOAD(some);                                                                  \
  }

STAGED_INPUTS(DEFINE_STAGE_LOAD)

#define LOAD_STAGED(T, k, part) load_stage##k(stage##k[column], part, row, lanes)

kernel void map_cpu(const Geometry geometry, OPERAND_ARGUMENTS) {
  STAGED_INPUTS(DECLARE_STAGE)
  const long first = get_global_id(0) * geometry.tiles_per_group;
  const long end = min(first + geometry.tiles_per_group, geometry.tiles);
  for (long tile = first; tile < end; tile++) {
    LOCATE_TILE(tile)
    STAGED_INPUTS(FILL_STAGE)
    for (int row = 0; row < rows; row++) {
      int column = 0;
      // A streamed store must be aligned, so a row's first vector may have to be a short one.
      int room = STREAMS ? LANES - (AT(0) & (LANES - 1)) : LANES;
      while (column < columns) {
        const int lanes = min(room, columns - column);
        COMPUTE
        STORE_RESULT;
        column += lanes;
        room = LANES;
      }
    }
  }
}
