package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.HostBytes;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.MatmulPlan.Axis;

/**
 * Multiplies matrices tile by tile. A block of the right factor is copied into arrays that stay in
 * the cache, and the rows of the left one pass by it in pairs. Complex matrices multiply as real
 * ones, as in {@code matmul_cpu.cl}.
 *
 * @param <R> a primitive array
 */
final class JvmMatmul<R> {
  // These two count parts of elements.
  private static final int BLOCK_DEPTH = 64;
  private static final int BLOCK_COLUMNS = 512;

  private static final int TILE_ROWS = 128;

  /** The JIT's vector loops cost more than they save on shorter rows. */
  private static final int SHORTEST_VECTOR_ROW = 48;

  private final MatmulPlan plan;
  private final RowProducts<R> arithmetic;
  private final int parts;
  private final HostBytes output;
  private final HostBytes left;
  private final HostBytes right;
  private final int blockDepth;
  private final int tileColumns;
  private final long rowTiles;
  private final long columnTiles;

  private JvmMatmul(MatmulPlan plan, RowProducts<R> arithmetic) {
    this.plan = plan;
    this.arithmetic = arithmetic;
    this.parts = Kind.parts(plan.type());
    this.output = plan.output().block().awaitBytes();
    this.left = plan.left().block().awaitBytes();
    this.right = plan.right().block().awaitBytes();
    this.blockDepth = (int) Math.min(plan.depth().length(), BLOCK_DEPTH / parts);
    this.rowTiles = (plan.rows().length() - 1) / TILE_ROWS + 1;
    this.columnTiles = (plan.columns().length() - 1) / (BLOCK_COLUMNS / parts) + 1;
    this.tileColumns = (int) ((plan.columns().length() - 1) / columnTiles + 1);
  }

  static void run(MatmulPlan plan) {
    RowProducts<?> arithmetic =
        switch (Kind.part(plan.type())) {
          case FLOAT32 -> new FloatRowProducts();
          case FLOAT64 -> new DoubleRowProducts();
          default -> new LongRowProducts(plan.type().itemSize());
        };
    new JvmMatmul<>(plan, arithmetic).run();
  }

  private void run() {
    double terms = (double) plan.output().layout().size() * plan.depth().length();
    Parallel.forRanges(
        plan.matrices() * rowTiles * columnTiles,
        (long) terms,
        (from, to) -> {
          Workspace workspace = new Workspace();
          for (long tile = from; tile < to; tile++) {
            workspace.multiplyTile(tile);
          }
        });
  }

  /** The arrays of one thread. */
  private final class Workspace {
    private final R[] factors = arithmetic.allocate(2, blockDepth * parts);
    private final R[] sums = arithmetic.allocate(2, RowProducts.padded(tileColumns * parts));
    private final R[] block =
        arithmetic.allocate(blockDepth * parts, RowProducts.padded(tileColumns * parts));

    void multiplyTile(long tile) {
      Axis rows = plan.rows();
      Axis columns = plan.columns();
      Axis depth = plan.depth();
      long[] origins = plan.origins(tile / (rowTiles * columnTiles));
      long firstRow = tile % rowTiles * TILE_ROWS;
      long firstColumn = tile / rowTiles % columnTiles * tileColumns;
      int height = (int) Math.min(TILE_ROWS, rows.length() - firstRow);
      int width = (int) Math.min(tileColumns, columns.length() - firstColumn);
      long c = origins[0] + firstRow * rows.output() + firstColumn * columns.output();
      long a = origins[1] + firstRow * rows.left();
      long b = origins[2] + firstColumn * columns.right();
      for (long done = 0; done < depth.length(); done += blockDepth) {
        int terms = (int) Math.min(blockDepth, depth.length() - done);
        int sign = plan.subtracts() ? -1 : Long.signum(done);
        readBlock(b + done * depth.right(), terms, width);
        for (int row = 0; row < height; row += 2) {
          int count = Math.min(2, height - row);
          multiplyRows(a + row * rows.left() + done * depth.left(), count, terms, width);
          for (int i = 0; i < count; i++) {
            long first = c + (row + i) * rows.output();
            arithmetic.write(sums[i], output, first, columns.output(), width, parts, sign);
          }
        }
      }
    }

    private void readBlock(long first, int terms, int width) {
      for (int term = 0; term < terms; term++) {
        long start = first + term * plan.depth().right();
        arithmetic.read(block[term * parts], right, start, plan.columns().right(), width, parts);
        if (parts == 2) {
          arithmetic.timesI(block[2 * term], block[2 * term + 1], width);
        }
      }
    }

    /** Beside an odd last row, the second one is stale, and its sums are not used. */
    private void multiplyRows(long first, int count, int terms, int width) {
      for (int i = 0; i < count; i++) {
        long start = first + i * plan.rows().left();
        arithmetic.read(factors[i], left, start, plan.depth().left(), terms, parts);
      }
      if (width * parts < SHORTEST_VECTOR_ROW) {
        arithmetic.multiplyNarrow(factors, block, sums, terms * parts, width * parts);
        return;
      }
      for (int i = 0; i < count; i++) {
        arithmetic.multiplyWide(factors[i], block, sums[i], terms * parts, width * parts);
      }
    }
  }
}
