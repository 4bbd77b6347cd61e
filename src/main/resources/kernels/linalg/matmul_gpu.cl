// Matrix products for work-groups of SIDE x SIDE items.

// A GPU keeps to no fixed order, so it fuses a multiply and an add only where its hardware can.
// Calling fma() would emulate that, slowly, where it cannot.
#pragma OPENCL FP_CONTRACT ON

#define GROUP (SIDE * SIDE)
#define TILE (SIDE * BLOCK)
#define TILE_DEPTH 8
#define LOADS (TILE * TILE_DEPTH / GROUP)

// Shifts each row of a tile to other banks, and keeps it aligned for reads of four elements.
#define PITCH (TILE + 4)

// A work-item owns runs of four rows or columns, next to those of its neighbours.
#define OWNED(item, i) ((i) / 4 * 4 * SIDE + 4 * (item) + (i) % 4)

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

// One work-item for each element of the output. The caches serve what little is read again.
kernel void matmul_thin(MATRIX_ARGUMENTS) {
  const Axis rows = geometry.rows, columns = geometry.columns, depth = geometry.depth;
  const ulong item = get_global_id(0), line = item / columns.length, matrix = line / rows.length;
  if (matrix >= geometry.matrices) return;
  const long row = line - matrix * rows.length, column = item - line * columns.length;
  LOCATE_MATRIX(matrix)
  global const Element *a = left + origins.left + row * rows.left;
  global const Element *b = right + origins.right + column * columns.right;
  Element sum = 0;
  for (long p = 0; p < depth.length; p++) {
    sum = multiply_add(a[p * depth.left], b[p * depth.right], sum);
  }
  write_sum(output + origins.output + row * rows.output + column * columns.output, sum,
            geometry.first_sign);
}

// One work-item's part in copying a factor's tiles to local memory. A line is a row of the left
// factor or a column of the right one. Neighbouring items follow the smaller stride.
typedef struct {
  long at, step;
  int line[LOADS], term[LOADS];
  long distance[LOADS];
  int lines;
} Reader;

static inline Reader reader_of(long origin, long lines, long line_stride, long term_stride) {
  const bool along_terms = max(term_stride, -term_stride) < max(line_stride, -line_stride);
  Reader reader;
  reader.at = origin;
  reader.step = TILE_DEPTH * term_stride;
  reader.lines = min(lines, (long)TILE);
  UNROLLED for (int i = 0; i < LOADS; i++) {
    const int number = i * GROUP + get_local_id(0);
    reader.line[i] = along_terms ? number / TILE_DEPTH : number % TILE;
    reader.term[i] = along_terms ? number % TILE_DEPTH : number / TILE;
    reader.distance[i] = reader.line[i] * line_stride + reader.term[i] * term_stride;
  }
  return reader;
}

// Both factors are padded with zeros at the same terms, so padding multiplies only padding.
static inline void fetch(Element *values, Reader *reader, global const Element *factor, long terms) {
  UNROLLED for (int i = 0; i < LOADS; i++) {
    const bool exists = reader->line[i] < reader->lines && reader->term[i] < terms;
    values[i] = exists ? factor[reader->at + reader->distance[i]] : (Element)0;
  }
  reader->at += reader->step;
}

static inline void deposit(local Element *tile, const Reader *reader, const Element *values) {
  UNROLLED for (int i = 0; i < LOADS; i++) tile[reader->term[i] * PITCH + reader->line[i]] = values[i];
}

// A work-group computes TILE x TILE elements, and each item BLOCK x BLOCK of them in registers. The
// next terms are on their way from global memory while those in local memory are multiplied.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void matmul_tiled(MATRIX_ARGUMENTS) {
  local Element a_tile[TILE_DEPTH * PITCH] __attribute__((aligned(16)));
  local Element b_tile[TILE_DEPTH * PITCH] __attribute__((aligned(16)));
  const Axis rows = geometry.rows, columns = geometry.columns, depth = geometry.depth;
  const ulong row_tiles = COUNT_OF(rows.length, TILE), column_tiles = COUNT_OF(columns.length, TILE);
  const ulong band = get_group_id(0) / column_tiles, matrix = band / row_tiles;
  const long row = (band - matrix * row_tiles) * TILE;
  const long column = (get_group_id(0) - band * column_tiles) * TILE;
  const int x = get_local_id(0) % SIDE, y = get_local_id(0) / SIDE;
  LOCATE_MATRIX(matrix)
  Reader a = reader_of(origins.left + row * rows.left, rows.length - row, rows.left, depth.left);
  Reader b = reader_of(origins.right + column * columns.right, columns.length - column,
                       columns.right, depth.right);

  Element sums[BLOCK * BLOCK], a_next[LOADS], b_next[LOADS];
  UNROLLED for (int i = 0; i < BLOCK * BLOCK; i++) sums[i] = 0;
  fetch(a_next, &a, left, depth.length);
  fetch(b_next, &b, right, depth.length);
  for (long terms = depth.length; terms > 0; terms -= TILE_DEPTH) {
    deposit(a_tile, &a, a_next);
    deposit(b_tile, &b, b_next);
    barrier(CLK_LOCAL_MEM_FENCE);
    fetch(a_next, &a, left, terms - TILE_DEPTH);
    fetch(b_next, &b, right, terms - TILE_DEPTH);
    for (int p = 0; p < TILE_DEPTH; p++) {
      Element b_row[BLOCK];
      UNROLLED for (int j = 0; j < BLOCK; j++) b_row[j] = b_tile[p * PITCH + OWNED(x, j)];
      UNROLLED for (int i = 0; i < BLOCK; i++) {
        const Element factor = a_tile[p * PITCH + OWNED(y, i)];
        UNROLLED for (int j = 0; j < BLOCK; j++) {
          sums[i * BLOCK + j] = multiply_add(factor, b_row[j], sums[i * BLOCK + j]);
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  global Element *c = output + origins.output + row * rows.output + column * columns.output;
  UNROLLED for (int i = 0; i < BLOCK; i++) {
    UNROLLED for (int j = 0; j < BLOCK; j++) {
      if (OWNED(y, i) < a.lines && OWNED(x, j) < b.lines) {
        write_sum(c + OWNED(y, i) * rows.output + OWNED(x, j) * columns.output, sums[i * BLOCK + j],
                  geometry.first_sign);
      }
    }
  }
}
