// Locates the tiles into which Tiling.java has cut a loop nest. KernelArguments.java fills the
// struct.

typedef struct {
  long tiles;
  long step[OPERANDS];
} Axis;

typedef struct {
  long tiles, tiles_per_group;
  long row_axis, rows, tile_rows;
  long column_axis, columns, tile_columns;
  long offset[OPERANDS], row_stride[OPERANDS], column_stride[OPERANDS];
  Axis axis[RANK];
  long parameter[PARAMETERS + 1];
#ifdef STATES
  long length, chunk_stride[OPERANDS];
#endif
} Geometry;

// The tiles of one work-item.
#define FOR_EACH_TILE(tile, item)                                            \
  for (long tile = item * geometry.tiles_per_group,                          \
            end_tile = min(tile + geometry.tiles_per_group, geometry.tiles); \
       tile < end_tile; tile++)

// A GPU would copy the struct to scratch memory, to index it by a variable.
#ifdef GROUP_SIZE
#define AXIS_LOOP UNROLLED
#else
#define AXIS_LOOP NOT_UNROLLED
#endif

// Declares origin[], rows and columns for one tile.
#define LOCATE_TILE(index)                                                              \
  long origin[OPERANDS];                                                                \
  int rows = 1, columns = 0;                                                            \
  UNROLLED for (int k = 0; k < OPERANDS; k++) origin[k] = geometry.offset[k];           \
  ulong rest = index;                                                                   \
  AXIS_LOOP for (int a = RANK - 1; a >= 0; a--) {                                       \
    const ulong tiles = geometry.axis[a].tiles;                                         \
    long place = 0;                                                                     \
    if (tiles > 1) {                                                                    \
      place = rest % tiles;                                                             \
      rest /= tiles;                                                                    \
    }                                                                                   \
    UNROLLED for (int k = 0; k < OPERANDS; k++) {                                       \
      origin[k] += place * geometry.axis[a].step[k];                                    \
    }                                                                                   \
    if (a == geometry.row_axis) {                                                       \
      rows = min(geometry.tile_rows, geometry.rows - place * geometry.tile_rows);       \
    }                                                                                   \
    if (a == geometry.column_axis) {                                                    \
      columns =                                                                         \
          min(geometry.tile_columns, geometry.columns - place * geometry.tile_columns); \
    }                                                                                   \
  }

// A step that the compiler knows saves a register and a multiplication.
#define STEP(k) KNOWN_STEP(k, geometry.column_stride[k])
#define AT(k) (origin[k] + row * geometry.row_stride[k] + column * STEP(k))
