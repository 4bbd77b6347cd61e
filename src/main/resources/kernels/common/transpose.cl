// Transposes a square block, which is an array of vectors, in place. Only the last round moves
// elements between the halves of a vector, which is slower on x86.

// Replaces each two rows that are `distance` apart by two selections from both.
#define MIX_ROWS(BOTH, rows, count, distance, first, second)     \
  UNROLLED for (int i = 0; i < count; i++) {                     \
    if ((i & distance) != 0) continue;                           \
    const BOTH both = (BOTH)((rows)[i], (rows)[i + distance]);   \
    (rows)[i] = both.first;                                      \
    (rows)[i + distance] = both.second;                          \
  }

#define TRANSPOSE_4(T, rows)                     \
  MIX_ROWS(JOIN(T, 8), rows, 4, 1, s0426, s1537) \
  MIX_ROWS(JOIN(T, 8), rows, 4, 2, s0145, s2367)

#define TRANSPOSE_8(T, rows)                              \
  MIX_ROWS(JOIN(T, 16), rows, 8, 2, s08194c5d, s2a3b6e7f) \
  MIX_ROWS(JOIN(T, 16), rows, 8, 1, s08194c5d, s2a3b6e7f) \
  MIX_ROWS(JOIN(T, 16), rows, 8, 4, s012389ab, s4567cdef)

#define TRANSPOSE(T, rows) JOIN(TRANSPOSE_, LANES)(T, rows)
