// Matrix products for work-groups of SIDE x SIDE items.

// A GPU keeps to no fixed order, so it fuses a multiply and an add only where its hardware can.
// Calling fma() would emulate that, slowly, where it cannot.
#pragma OPENCL FP_CONTRACT ON

#define GROUP (SIDE * SIDE)

static inline Element multiply_add(Element a, Element b, Element sum) {
#if PARTS == 2
  sum += a.x * b;
  return sum + a.y * (Element)(-b.y, b.x);
#else
  return sum + a * b;
#endif
}

static inline void write_sum(global Element *c, Element sum, int sign) {
  *c = sign == 0 ? sum : sign < 0 ? *c - sum : *c + sum;
}

#ifndef TILE_DEPTH

// Neighbouring work-items share an element of the output, and take its terms in turn. Their number
// is a power of two, and is 1 for a short sum. The caches serve what little is read again.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void matmul_thin(MATRIX_ARGUMENTS) {
  local Element shares[GROUP];
  const Axis rows = geometry.rows, columns = geometry.columns, depth = geometry.depth;
  const int item = get_local_id(0), sharers = 1 << geometry.sharer_bits, turn = item & (sharers - 1);
  const ulong element = get_global_id(0) >> geometry.sharer_bits;
  const ulong line = element / columns.length, matrix = line / rows.length;
  const long row = line - matrix * rows.length, column = element - line * columns.length;
  const long terms = matrix < geometry.matrices ? depth.length : 0;
  LOCATE_MATRIX(matrix)
  const long a = origins.left + row * rows.left, b = origins.right + column * columns.right;
  Element sum = 0;
  for (long p = turn; p < terms; p += sharers) {
    sum = multiply_add(left[a + p * depth.left], right[b + p * depth.right], sum);
  }
  for (int distance = sharers >> 1; distance > 0; distance >>= 1) {
    if (turn >= distance && turn < 2 * distance) shares[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (turn < distance) sum += shares[item + distance];
  }
  if (turn == 0 && terms > 0) {
    write_sum(output + origins.output + row * rows.output + column * columns.output, sum,
              geometry.first_sign);
  }
}

#else

// A line is a row of the left factor or a column of the right one. A factor's tile has TILE_DEPTH
// terms of SIDE * block lines, and each work-item multiplies `block` of those lines.
#define LINES(block) (SIDE * (block))
#define LOADS(block) (LINES(block) * TILE_DEPTH / GROUP)

// Shifts each term of a tile to other banks, and keeps it aligned for reads of 16 bytes.
#define PER_READ (int)(16 / sizeof(Element))
#define PITCH(block) (LINES(block) + PER_READ)
#define TILE_SIZE(block) (TILE_DEPTH * PITCH(block))

// A work-item owns runs of lines that one such read fetches, next to those of its neighbours.
#define RUN(block) ((block) < PER_READ ? (block) : PER_READ)
#define OWNED(block, item, i) (((i) / RUN(block) * SIDE + (item)) * RUN(block) + (i) % RUN(block))

// One work-item's part in copying a factor's tiles to local memory. Neighbouring items follow the
// smaller stride. An item's loads are evenly spaced, so one position and a gap locate them all.
typedef struct {
  long at, gap;
  int cell, cell_gap;
  int term, term_gap;
  // How many of the loads are from lines that exist.
  int loads;
} Reader;

INLINE void start_reader(Reader *reader, int block, long origin, int lines, long line_stride,
                         long term_stride) {
  const bool along_terms = max(term_stride, -term_stride) < max(line_stride, -line_stride);
  const int item = get_local_id(0), line_gap = GROUP / TILE_DEPTH;
  const int line = along_terms ? item / TILE_DEPTH : item % LINES(block);
  reader->term = along_terms ? item % TILE_DEPTH : item / LINES(block);
  reader->term_gap = along_terms ? 0 : GROUP / LINES(block);
  reader->at = origin + line * line_stride + reader->term * term_stride;
  reader->gap = along_terms ? line_gap * line_stride : reader->term_gap * term_stride;
  reader->cell = reader->term * PITCH(block) + line;
  reader->cell_gap = along_terms ? line_gap : reader->term_gap * PITCH(block);
  reader->loads = line >= lines ? 0 : along_terms ? COUNT_OF(lines - line, line_gap) : LOADS(block);
}

// Both factors are padded with zeros at the same terms, so padding multiplies only padding.
#define FETCH(values, reader, block, factor, terms, stride)                                     \
  UNROLLED for (int i = 0; i < LOADS(block); i++) {                                             \
    const bool exists = i < reader.loads &&                                                     \
                        (terms == TILE_DEPTH || reader.term + i * reader.term_gap < terms);     \
    values[i] = exists ? factor[reader.at + i * reader.gap] : (Element)0;                       \
  }                                                                                             \
  reader.at += terms * stride;

#define FETCH_BOTH(terms)                                  \
  FETCH(a_next, a, ROW_BLOCK, left, terms, depth.left)     \
  FETCH(b_next, b, COLUMN_BLOCK, right, terms, depth.right)

#define DEPOSIT(tile, reader, block, values) \
  UNROLLED for (int i = 0; i < LOADS(block); i++) tile[reader.cell + i * reader.cell_gap] = values[i];

// A work-group computes a tile of the output, and each item ROW_BLOCK x COLUMN_BLOCK of its elements
// in registers. The next terms are on their way from global memory while those in local memory are
// multiplied. They go to the other of two buffers, so that one barrier for each step is enough.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void matmul_tiled(MATRIX_ARGUMENTS) {
  local Element a_tiles[2][TILE_SIZE(ROW_BLOCK)] __attribute__((aligned(16)));
  local Element b_tiles[2][TILE_SIZE(COLUMN_BLOCK)] __attribute__((aligned(16)));
  const Axis rows = geometry.rows, columns = geometry.columns, depth = geometry.depth;
  const ulong row_tiles = COUNT_OF(rows.length, LINES(ROW_BLOCK));
  const ulong column_tiles = COUNT_OF(columns.length, LINES(COLUMN_BLOCK));
  const ulong band = get_group_id(0) / column_tiles, matrix = band / row_tiles;
  const long row = (band - matrix * row_tiles) * LINES(ROW_BLOCK);
  const long column = (get_group_id(0) - band * column_tiles) * LINES(COLUMN_BLOCK);
  const int height = min(rows.length - row, (long)LINES(ROW_BLOCK));
  const int width = min(columns.length - column, (long)LINES(COLUMN_BLOCK));
  const int x = get_local_id(0) % SIDE, y = get_local_id(0) / SIDE;
  LOCATE_MATRIX(matrix)
  Reader a, b;
  start_reader(&a, ROW_BLOCK, origins.left + row * rows.left, height, rows.left, depth.left);
  start_reader(&b, COLUMN_BLOCK, origins.right + column * columns.right, width, columns.right,
               depth.right);

  Element sums[ROW_BLOCK * COLUMN_BLOCK], a_next[LOADS(ROW_BLOCK)], b_next[LOADS(COLUMN_BLOCK)];
  UNROLLED for (int i = 0; i < ROW_BLOCK * COLUMN_BLOCK; i++) sums[i] = 0;
  // The first step takes the odd terms, so that the loop has only whole tiles to fetch.
  const int first_terms = (depth.length - 1) % TILE_DEPTH + 1;
  FETCH_BOTH(first_terms)
  for (long steps = COUNT_OF(depth.length, TILE_DEPTH); steps > 0; steps--) {
    local Element *a_tile = a_tiles[steps & 1], *b_tile = b_tiles[steps & 1];
    DEPOSIT(a_tile, a, ROW_BLOCK, a_next)
    DEPOSIT(b_tile, b, COLUMN_BLOCK, b_next)
    barrier(CLK_LOCAL_MEM_FENCE);
    if (steps > 1) {
      FETCH_BOTH(TILE_DEPTH)
    }
    UNROLLED for (int p = 0; p < TILE_DEPTH; p++) {
      Element b_row[COLUMN_BLOCK];
      UNROLLED for (int j = 0; j < COLUMN_BLOCK; j++) {
        b_row[j] = b_tile[p * PITCH(COLUMN_BLOCK) + OWNED(COLUMN_BLOCK, x, j)];
      }
      UNROLLED for (int i = 0; i < ROW_BLOCK; i++) {
        const Element factor = a_tile[p * PITCH(ROW_BLOCK) + OWNED(ROW_BLOCK, y, i)];
        UNROLLED for (int j = 0; j < COLUMN_BLOCK; j++) {
          sums[i * COLUMN_BLOCK + j] = multiply_add(factor, b_row[j], sums[i * COLUMN_BLOCK + j]);
        }
      }
    }
  }

  global Element *c = output + origins.output + row * rows.output + column * columns.output;
  UNROLLED for (int i = 0; i < ROW_BLOCK; i++) {
    UNROLLED for (int j = 0; j < COLUMN_BLOCK; j++) {
      const int own_row = OWNED(ROW_BLOCK, y, i), own_column = OWNED(COLUMN_BLOCK, x, j);
      if (own_row < height && own_column < width) {
        write_sum(c + own_row * rows.output + own_column * columns.output,
                  sums[i * COLUMN_BLOCK + j], geometry.first_sign);
      }
    }
  }
}

#endif
