package org.ndcl.internal.jvm.linalg;

import static org.ndcl.internal.ir.Integers.ceilDiv;
import static org.ndcl.internal.jvm.linalg.RowProducts.GROUP;

import java.util.Arrays;
import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.MatmulPlan.Axis;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.linalg.RowProducts.Matrix;
import org.ndcl.internal.jvm.linalg.RowProducts.Rows;
import org.ndcl.internal.util.CacheLines;
import org.ndcl.internal.util.Parallel;
import org.ndcl.internal.util.Spares;

/**
 * Multiplies matrices tile by tile. A few rows of the right factor are copied into arrays that stay
 * in the L2 cache, and multiples of them are added to four rows of sums at a time, which stay in
 * the L1 cache. Complex matrices multiply as real ones, as in {@code matmul_cpu.cl}.
 *
 * @param <R> a primitive array
 */
final class TiledProducts<R> implements Parallel.Range {
  private static final int ROW_BYTES = 4096;
  private static final int MAX_TILE_ROWS = 128;

  /** Each tile copies its own columns of the right factor, which fewer rows would not repay. */
  private static final int MIN_TILE_ROWS = 32;

  // The rows of the right factor that are held at once, two for a complex one. If they are used
  // only once, they should stay in the L1 cache.
  private static final int STEP_ROWS = 32;
  private static final int STEP_ROWS_USED_ONCE = 8;

  private final MatmulPlan plan;
  private final RowProducts<R> arithmetic;
  private final int parts;
  private final Matrix output;
  private final Matrix left;
  private final Matrix right;
  private final int blockDepth;
  private final int stepDepth;
  private final int tileRows;
  private final int tileColumns;
  private final long rowTiles;
  private final long columnTiles;

  TiledProducts(MatmulPlan plan, RowProducts<R> arithmetic) {
    long rows = plan.rows().length();
    this.plan = plan;
    this.arithmetic = arithmetic;
    this.parts = Kind.parts(plan.type());
    this.output = matrix(plan.output(), plan.rows().output(), plan.columns().output());
    this.left = matrix(plan.left(), plan.rows().left(), plan.depth().left());
    this.right = matrix(plan.right(), plan.depth().right(), plan.columns().right());
    this.blockDepth = (int) Math.min(plan.depth().length(), MatmulPlan.BLOCK_DEPTH / parts);
    this.stepDepth = Math.min(blockDepth, (rows == 1 ? STEP_ROWS_USED_ONCE : STEP_ROWS) / parts);
    long widest = ROW_BYTES / plan.type().itemSize();
    this.tileColumns =
        (int) ceilDiv(plan.columns().length(), ceilDiv(plan.columns().length(), widest));
    this.columnTiles = ceilDiv(plan.columns().length(), tileColumns);
    long forCores = ceilDiv(Parallel.THREADS, plan.matrices() * columnTiles);
    long shares = Math.max(ceilDiv(rows, MAX_TILE_ROWS), Math.min(forCores, rows / MIN_TILE_ROWS));
    this.tileRows = (int) Math.min(rows, ceilDiv(ceilDiv(rows, shares), GROUP) * GROUP);
    this.rowTiles = ceilDiv(rows, tileRows);
  }

  /** The work is the number of multiplications. A vector loop does several as one element. */
  void run(long work) {
    Parallel.forRanges(
        plan.matrices() * rowTiles * columnTiles, work / Math.min(tileRows, GROUP), this);
  }

  @Override
  public void run(long from, long to) {
    Rows<R> factors = borrow(arithmetic.spareFactors(), tileRows, blockDepth * parts);
    Rows<R> sums =
        borrow(arithmetic.spareSums(), tileRows + stepDepth * parts + 1, tileColumns * parts);
    Workspace workspace = new Workspace(factors.arrays, sums.arrays);
    for (long tile = from; tile < to; tile++) {
      workspace.multiplyTile(tile);
    }
    arithmetic.spareFactors().keep(factors);
    arithmetic.spareSums().keep(sums);
  }

  /** At least so many rows of at least that length, which are all aligned alike. */
  private Rows<R> borrow(Spares<Rows<R>> spares, int count, int length) {
    Rows<R> spare = spares.take();
    if (spare != null && spare.arrays.length >= count && spare.length >= length) {
      return spare;
    }
    int most = spare == null ? count : Math.max(count, spare.arrays.length);
    int longest = spare == null ? length : Math.max(length, spare.length);
    int padded = CacheLines.paddedLength(longest, Kind.part(plan.type()).itemSize());
    return new Rows<>(arithmetic.allocate(most, padded), padded);
  }

  private static Matrix matrix(Operand operand, long rowStride, long columnStride) {
    return new Matrix(
        operand.block().awaitBytes(), rowStride, columnStride, Kind.parts(operand.type()));
  }

  /** The arrays of one thread. */
  private final class Workspace {
    private final R[] factors;

    /** The sums, the rows of the right factor and a spare row, which must be aligned alike. */
    private final R[] sums;

    private final R spare;

    /** The right factor's rows as memory holds them. */
    private final R[] stored;

    /** Those rows, each followed by itself times i if it is complex. */
    private final R[] block;

    Workspace(R[] factors, R[] sums) {
      this.factors = factors;
      this.sums = sums;
      this.spare = sums[tileRows + stepDepth * parts];
      this.stored = Arrays.copyOfRange(sums, tileRows, tileRows + stepDepth);
      this.block = Arrays.copyOf(stored, stepDepth * parts);
      for (int row = 0; row < block.length; row++) {
        block[row] = sums[tileRows + row % parts * stepDepth + row / parts];
      }
    }

    void multiplyTile(long tile) {
      Axis rows = plan.rows();
      Axis columns = plan.columns();
      Axis depth = plan.depth();
      long[] origins = plan.origins(tile / (rowTiles * columnTiles));
      long firstRow = tile % rowTiles * tileRows;
      long firstColumn = tile / rowTiles % columnTiles * tileColumns;
      int height = (int) Math.min(tileRows, rows.length() - firstRow);
      int width = (int) Math.min(tileColumns, columns.length() - firstColumn);
      long c = origins[0] + firstRow * rows.output() + firstColumn * columns.output();
      long a = origins[1] + firstRow * rows.left();
      long b = origins[2] + firstColumn * columns.right();
      for (long done = 0; done < depth.length(); done += blockDepth) {
        int terms = (int) Math.min(blockDepth, depth.length() - done);
        int sign = plan.update().sign(done);
        arithmetic.read(factors, left, a + done * depth.left(), height, terms);
        multiplyBlock(c, b + done * depth.right(), height, terms, width, sign);
      }
    }

    /** Sums are cleared just before their first terms, and written while they are in the cache. */
    private void multiplyBlock(long c, long b, int height, int terms, int width, int sign) {
      for (int term = 0; term < terms; term += stepDepth) {
        int some = Math.min(stepDepth, terms - term);
        arithmetic.read(stored, right, b + term * right.rowStride(), some, width);
        for (int i = 0; parts == 2 && i < some; i++) {
          arithmetic.timesI(stored[i], block[2 * i + 1], width);
        }
        for (int row = 0; row < height; row += GROUP) {
          int count = Math.min(GROUP, height - row);
          for (int i = row; term == 0 && i < row + count; i++) {
            arithmetic.clear(sums[i], width * parts);
          }
          arithmetic.multiply(
              sums, factors, row, count, term * parts, block, some * parts, width * parts);
          for (int i = row; term + some == terms && i < row + count; i++) {
            arithmetic.write(sums[i], spare, output, c + i * output.rowStride(), width, sign);
          }
        }
      }
    }
  }
}
