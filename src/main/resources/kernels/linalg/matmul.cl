// The code that the matrix product's kernels share. MatmulPlan.java describes the work, and
// MatmulKernels.java fills the struct. Positions and strides count elements.

#if FLOATING
#define MULTIPLY_ADD(a, b, c) fma(a, b, c)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

#if PARTS == 2
typedef JOIN(PART, 2) Element;
#else
typedef PART Element;
#endif

typedef struct {
  long length, output, left, right;
} Axis;

typedef struct {
  long output, left, right;
} Origins;

typedef struct {
  Axis rows, columns, depth, batch[BATCH_AXES];
  Origins first;
  long matrices, first_sign;
  long tile_rows, tile_columns, scratch_parts, sharer_bits;
} Geometry;

#define MATRIX_ARGUMENTS                                                       \
  const Geometry geometry, global Element *output, global const Element *left, \
      global const Element *right

#define INLINE static inline __attribute__((always_inline))
// A sign of 1 adds sums to the output, -1 subtracts them, and 0 overwrites.
#define SIGN_AFTER(terms) (geometry.first_sign != 0 ? (int)geometry.first_sign : (terms) > 0)
#define COUNT_OF(length, piece) (((length) - 1) / (piece) + 1)

// On a CPU, each work-item takes an equal range of the tiles.
#define FOR_OWN_TILES(tile, tiles)                                      \
  for (long tile = (tiles) * get_global_id(0) / get_global_size(0),     \
            end = (tiles) * (get_global_id(0) + 1) / get_global_size(0); \
       tile < end; tile++)

// Declares `origins`, the positions of one matrix's first elements. Most batches have one axis or
// none, and need no division.
#define LOCATE_MATRIX(matrix)                                                     \
  Origins origins = geometry.first;                                               \
  ulong rest = matrix;                                                            \
  UNROLLED for (int i = 0; i < BATCH_AXES; i++) {                                 \
    const Axis axis = geometry.batch[i];                                          \
    const ulong outer = rest < (ulong)axis.length ? 0 : rest / (ulong)axis.length; \
    const long index = rest - outer * axis.length;                                \
    origins.output += index * axis.output;                                        \
    origins.left += index * axis.left;                                            \
    origins.right += index * axis.right;                                          \
    rest = outer;                                                                 \
  }
