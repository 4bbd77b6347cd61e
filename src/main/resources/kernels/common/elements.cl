// Maps an element's number to its position in each operand of a loop nest, for kernels with one
// work-item for each element. KernelArguments.java fills the struct.

typedef struct {
  long extent, reciprocal;
  long stride[OPERANDS];
} Axis;

typedef struct {
  long vectors, columns;
  long offset[OPERANDS];
  Axis axis[RANK];
  long parameter[PARAMETERS + 1];
#ifdef STATES
  long length, chunk_stride[OPERANDS];
#endif
} Geometry;

#if WIDE_INDEX
typedef ulong Number;
#define QUOTIENT(n, axis) ((n) / (ulong)axis.extent)
#else
typedef uint Number;
#define QUOTIENT(n, axis) DIVIDE_BY_RECIPROCAL(n, axis.reciprocal)
#endif

// Sets origin[] for one vector of the innermost loop, and declares `column`, its place in that loop.
#define LOCATE_VECTOR(number, width)                                                             \
  UNROLLED for (int k = 0; k < OPERANDS; k++) origin[k] = geometry.offset[k];                    \
  Number rest = number;                                                                          \
  long column;                                                                                   \
  UNROLLED for (int a = RANK - 1; a >= 0; a--) {                                                 \
    const Number outer = a == 0 ? 0 : QUOTIENT(rest, geometry.axis[a]);                          \
    long place = rest - outer * (Number)geometry.axis[a].extent;                                 \
    rest = outer;                                                                                \
    if (a == RANK - 1) column = place *= (width);                                                \
    UNROLLED for (int k = 0; k < OPERANDS; k++) origin[k] += place * geometry.axis[a].stride[k]; \
  }
