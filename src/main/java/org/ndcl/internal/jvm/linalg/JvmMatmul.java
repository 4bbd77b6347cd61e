package org.ndcl.internal.jvm.linalg;

import java.util.Arrays;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.MatmulPlan.Axis;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * Multiplies matrices tile by tile. A few rows of the right factor are copied into arrays that stay
 * in the cache, and each row of the left one is multiplied by them. Complex matrices multiply as
 * real ones, as in {@code matmul_cpu.cl}.
 *
 * @param <R> a primitive array
 */
public final class JvmMatmul<R> {
  // These three count real numbers, two for a complex element. Each block is summed separately.
  private static final int NARROW_BLOCK_DEPTH = 64;
  private static final int WIDE_BLOCK_DEPTH = 256;
  private static final int WIDE_STEP = 8;

  private static final int CACHE_LINE = 64;
  private static final int ARRAY_HEADER = 16;
  private static final int ROW_BYTES = 4096;
  private static final int TILE_ROWS = 64;

  /** The JIT's vector loops cost more than they save on shorter rows. */
  private static final int MIN_VECTOR_ROW_LENGTH = 48;

  private final MatmulPlan plan;
  private final RowProducts<R> arithmetic;
  private final int parts;
  private final HostBytes output;
  private final HostBytes left;
  private final HostBytes right;
  private final boolean isWide;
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
    this.rowTiles = (plan.rows().length() - 1) / TILE_ROWS + 1;
    this.columnTiles = (plan.columns().length() - 1) / (ROW_BYTES / plan.type().itemSize()) + 1;
    this.tileColumns = (int) ((plan.columns().length() - 1) / columnTiles + 1);
    this.isWide = tileColumns * parts >= MIN_VECTOR_ROW_LENGTH;
    int deepest = isWide ? WIDE_BLOCK_DEPTH : NARROW_BLOCK_DEPTH;
    this.blockDepth = (int) Math.min(plan.depth().length(), deepest / parts);
  }

  public static void run(MatmulPlan asked) {
    MatmulPlan plan = isReadAcross(asked) ? asked.transposed() : asked;
    if (DotProducts.suit(plan)) {
      long rows = plan.matrices() * plan.rows().length();
      Parallel.forRanges(rows, terms(plan), new DotProducts(plan)::multiplyRows);
      return;
    }
    RowProducts<?> arithmetic =
        switch (Kind.part(plan.type())) {
          case FLOAT32 -> new FloatRowProducts();
          case FLOAT64 -> new DoubleRowProducts();
          default -> new LongRowProducts(plan.type().itemSize());
        };
    new JvmMatmul<>(plan, arithmetic).run();
  }

  /** Whether this is a matrix-vector product that reads the matrix contiguously if transposed. */
  private static boolean isReadAcross(MatmulPlan plan) {
    if (plan.columns().length() == 1) {
      return plan.rows().length() >= MIN_VECTOR_ROW_LENGTH && plan.rows().left() == 1;
    }
    return plan.rows().length() == 1 && plan.depth().right() == 1;
  }

  /** The number of multiplications, which saturates at {@code Long.MAX_VALUE}. */
  private static long terms(MatmulPlan plan) {
    return (long) ((double) plan.output().layout().size() * plan.depth().length());
  }

  private void run() {
    Parallel.forRanges(
        plan.matrices() * rowTiles * columnTiles,
        terms(plan),
        (from, to) -> {
          Workspace workspace = new Workspace();
          for (long tile = from; tile < to; tile++) {
            workspace.multiplyTile(tile);
          }
        });
  }

  /** The arrays of one thread. */
  private final class Workspace {
    private final int rowsAtOnce = isWide ? (int) Math.min(TILE_ROWS, plan.rows().length()) : 2;
    private final int blockRows =
        Math.min(blockDepth * parts, isWide ? WIDE_STEP : NARROW_BLOCK_DEPTH);
    private final R[] factors = arithmetic.allocate(rowsAtOnce, blockDepth * parts);

    /** The block of the right factor, and after it the sums, which must be aligned alike. */
    private final R[] block = arithmetic.allocate(blockRows + rowsAtOnce, paddedWidth());

    private final R[] sums = Arrays.copyOfRange(block, blockRows, block.length);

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
        if (!isWide) {
          readBlock(b + done * depth.right(), terms, width);
        }
        for (int row = 0; row < height; row += rowsAtOnce) {
          int count = Math.min(rowsAtOnce, height - row);
          readFactors(a + row * rows.left() + done * depth.left(), count, terms);
          if (isWide) {
            multiplyWide(b + done * depth.right(), count, terms, width);
          } else {
            // After an odd last row, the second row of factors is stale, and its sums are not used.
            arithmetic.multiplyNarrow(factors, block, sums, terms * parts, width * parts);
          }
          for (int i = 0; i < count; i++) {
            long first = c + (row + i) * rows.output();
            arithmetic.write(sums[i], output, first, columns.output(), width, parts, sign);
          }
        }
      }
    }

    /**
     * The length of a row's array, padded to whole cache lines. The JIT aligns one array of a loop
     * with the cache lines. Arrays lie one after another, so all are then aligned if each takes
     * whole lines together with its header.
     */
    private int paddedWidth() {
      int partSize = Kind.part(plan.type()).itemSize();
      int width = RowProducts.padded(tileColumns * parts);
      int bytes = (width * partSize + ARRAY_HEADER + CACHE_LINE - 1) & -CACHE_LINE;
      return isWide ? (bytes - ARRAY_HEADER) / partSize : width;
    }

    private void multiplyWide(long first, int count, int terms, int width) {
      int step = WIDE_STEP / parts;
      for (int term = 0; term < terms; term += step) {
        int some = Math.min(step, terms - term);
        readBlock(first + term * plan.depth().right(), some, width);
        for (int i = 0; i < count; i++) {
          arithmetic.multiplyWide(
              factors[i], term * parts, block, sums[i], some * parts, width * parts);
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

    private void readFactors(long first, int count, int terms) {
      for (int i = 0; i < count; i++) {
        long start = first + i * plan.rows().left();
        arithmetic.read(factors[i], left, start, plan.depth().left(), terms, parts);
      }
    }
  }
}
