package org.ndcl.internal.layout;

/**
 * Cuts a loop nest into rectangles that fit a cache. Columns run along the axis that is worth
 * vectorising; rows run along the axis that brings the rest of the touched cache lines into use.
 */
public final class Tiling {
  /** The row axis of a nest with one loop. */
  public static final int NO_AXIS = -1;

  /** Loops shorter than this fill too little of a vector or a cache line to be worth running. */
  public static final int SHORT = 12;

  /**
   * The limits on a tile: its elements for a plain one, and its edge for a transposing one. If the
   * innermost loop is shorter than {@code shortestRow}, the columns run along a longer loop.
   */
  public record Limits(int elements, int edge, int shortestRow) {
    public Limits(int elements, int edge) {
      this(elements, edge, SHORT);
    }
  }

  private final LoopNest nest;
  private final int rowAxis;
  private final int columnAxis;
  private final int tileRows;
  private final int tileColumns;
  private final boolean transposes;

  private Tiling(
      LoopNest nest, int rowAxis, int columnAxis, int rows, int columns, boolean transposes) {
    this.nest = nest;
    this.rowAxis = rowAxis;
    this.columnAxis = columnAxis;
    this.tileRows = (int) Math.min(rows, rows());
    this.tileColumns = (int) Math.min(columns, columns());
    this.transposes = transposes;
  }

  public static Tiling of(LoopNest nest, Limits limits) {
    int last = nest.rank() - 1;
    int columnAxis = last;
    int crossing = crossingAxis(nest);
    int shortest = crossing == NO_AXIS ? limits.shortestRow() : SHORT;
    for (int axis = last - 1; axis >= 0 && nest.extent(columnAxis) < shortest; axis--) {
      columnAxis = nest.extent(axis) >= SHORT ? axis : last;
    }
    if (columnAxis != last) {
      return thin(nest, last, columnAxis, limits);
    }
    if (crossing == NO_AXIS) {
      return inOrder(nest, limits.elements(), 0);
    }
    if (nest.extent(crossing) < SHORT) {
      return thin(nest, crossing, last, limits);
    }
    return new Tiling(nest, crossing, last, limits.edge(), limits.edge(), true);
  }

  /**
   * Tiles that follow the loops: whole rows, or pieces of one. Each row counts {@code gap} more
   * elements than it has.
   */
  public static Tiling inOrder(LoopNest nest, int elements, int gap) {
    int last = nest.rank() - 1;
    int columns = (int) Math.min(nest.extent(last), elements);
    return new Tiling(
        nest, last - 1, last, last == 0 ? 1 : elements / (columns + gap), columns, false);
  }

  /** Whether some input is best read along another loop than the innermost. */
  public static boolean isCrossed(LoopNest nest) {
    return crossingAxis(nest) != NO_AXIS;
  }

  /** Tiles that cover a whole short axis, such as an image's channels, and part of a long one. */
  private static Tiling thin(LoopNest nest, int rowAxis, int columnAxis, Limits limits) {
    int rows = (int) nest.extent(rowAxis);
    int columns = Integer.highestOneBit(Math.max(limits.elements() / rows, 1));
    return new Tiling(nest, rowAxis, columnAxis, rows, columns, false);
  }

  /** An axis on which an input has a smaller stride than on the innermost loop, or NO_AXIS. */
  private static int crossingAxis(LoopNest nest) {
    int last = nest.rank() - 1;
    for (int operand = 1; operand < nest.operands(); operand++) {
      int closest = last;
      for (int axis = 0; axis < last; axis++) {
        long stride = Math.abs(nest.stride(operand, axis));
        if (stride != 0 && stride < Math.abs(nest.stride(operand, closest))) {
          closest = axis;
        }
      }
      if (closest != last) {
        return closest;
      }
    }
    return NO_AXIS;
  }

  public LoopNest nest() {
    return nest;
  }

  public int rowAxis() {
    return rowAxis;
  }

  public int columnAxis() {
    return columnAxis;
  }

  public int tileRows() {
    return tileRows;
  }

  public int tileColumns() {
    return tileColumns;
  }

  public long rows() {
    return rowAxis == NO_AXIS ? 1 : nest.extent(rowAxis);
  }

  public long columns() {
    return nest.extent(columnAxis);
  }

  public long rowStride(int operand) {
    return rowAxis == NO_AXIS ? 0 : nest.stride(operand, rowAxis);
  }

  public long columnStride(int operand) {
    return nest.stride(operand, columnAxis);
  }

  /** Whether some input is transposed relative to the output, on two axes that are both long. */
  public boolean transposes() {
    return transposes;
  }

  /** Whether this operand is best read down the columns of a tile. */
  public boolean isTransposed(int operand) {
    long rowStride = Math.abs(rowStride(operand));
    return transposes && rowStride != 0 && rowStride < Math.abs(columnStride(operand));
  }

  /** How many elements of an axis one tile covers. */
  public int span(int axis) {
    if (axis == columnAxis) {
      return tileColumns;
    }
    return axis == rowAxis ? tileRows : 1;
  }

  public long tilesAlong(int axis) {
    long extent = nest.extent(axis);
    return extent <= span(axis) ? 1 : (extent - 1) / span(axis) + 1;
  }

  public long tiles() {
    long tiles = 1;
    for (int axis = 0; axis < nest.rank(); axis++) {
      tiles *= tilesAlong(axis);
    }
    return tiles;
  }
}
