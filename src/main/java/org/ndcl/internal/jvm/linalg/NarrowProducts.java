package org.ndcl.internal.jvm.linalg;

import static org.ndcl.internal.ir.Integers.ceilDiv;

import org.ndcl.internal.backend.MatmulPlan;
import org.ndcl.internal.backend.MatmulPlan.Axis;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.util.Parallel;

/**
 * Multiplies matrices whose rows are too short for the JIT's vector loops. A few sums at a time
 * stay in registers, and operands on the heap are read where they lie, with any strides. The tasks
 * are tiles of the output, each of which is part of a matrix or several whole ones.
 */
abstract class NarrowProducts implements Parallel.Range {
  private static final int MAX_TILE_COLUMNS = 64;

  /** The most elements of the left factor, or of the output, in a tile. */
  private static final int TILE_ELEMENTS = 4096;

  /** The positions of a tile's first elements, and its size. */
  record Tile(long output, long left, long right, int matrices, int height, int width) {}

  final MatmulPlan plan;

  /** The fastest axis of the batch. */
  final Axis stack;

  final boolean isComplex;
  final int blockDepth;

  private final int tileMatrices;
  private final int tileRows;
  private final int tileColumns;

  NarrowProducts(MatmulPlan plan) {
    this.plan = plan;
    this.stack = plan.batch().isEmpty() ? Axis.SINGLE : plan.batch().get(0);
    this.isComplex = Kind.isComplex(plan.type());
    this.blockDepth =
        (int) Math.min(plan.depth().length(), MatmulPlan.BLOCK_DEPTH >> (isComplex ? 1 : 0));
    this.tileColumns = (int) Math.min(plan.columns().length(), MAX_TILE_COLUMNS);
    int fittingRows = TILE_ELEMENTS / Math.max(blockDepth, tileColumns);
    this.tileRows = (int) Math.min(plan.rows().length(), fittingRows & -4);
    this.tileMatrices =
        stack.length() == 1 ? 1 : Math.max(fittingRows / Math.max(tileRows, tileColumns), 1);
  }

  /** The work is the number of multiplications, of which two take a cheap map's element's time. */
  final void runAll(long work) {
    long stacks = plan.matrices() / stack.length();
    Parallel.forRanges(stacks * stackTiles() * rowTiles() * columnTiles(), work / 2, this);
  }

  final Tile tile(long number) {
    long column = 0;
    long row = 0;
    long inStack = 0;
    long matrix = 0;
    if (number > 0) {
      long strip = number / columnTiles();
      long group = strip / rowTiles();
      column = number % columnTiles() * tileColumns;
      row = strip % rowTiles() * tileRows;
      inStack = group % stackTiles() * tileMatrices;
      matrix = group / stackTiles() * stack.length() + inStack;
    }
    Axis rows = plan.rows();
    Axis columns = plan.columns();
    long[] origins = plan.origins(matrix);
    return new Tile(
        origins[0] + row * rows.output() + column * columns.output(),
        origins[1] + row * rows.left(),
        origins[2] + column * columns.right(),
        (int) Math.min(tileMatrices, stack.length() - inStack),
        (int) Math.min(tileRows, rows.length() - row),
        (int) Math.min(tileColumns, columns.length() - column));
  }

  private long stackTiles() {
    return ceilDiv(stack.length(), tileMatrices);
  }

  private long rowTiles() {
    return ceilDiv(plan.rows().length(), tileRows);
  }

  private long columnTiles() {
    return ceilDiv(plan.columns().length(), tileColumns);
  }
}
