package org.ndcl.internal.jvm.interpreter;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.memory.HostBytes;

/**
 * A cursor over the tiles of a loop nest: the same rectangle of elements in every operand. It loads
 * and stores registers in row-major order.
 */
public final class Tile {
  /** From this height on, a transposed operand is quicker to copy by columns, and then to turn. */
  private static final int MIN_TURNED_ROWS = 64;

  private static final int CACHE_LINE = 64;

  final long[] origins;
  final long[] rowStrides;
  final long[] columnStrides;
  int rows = 1;
  int columns;

  private final HostBytes[] memory;
  private final LoopNest nest;

  public Tile(Tiling tiling, HostBytes[] memory) {
    this.memory = memory;
    this.nest = tiling.nest();
    this.origins = new long[memory.length];
    this.rowStrides = new long[memory.length];
    this.columnStrides = new long[memory.length];
    for (int operand = 0; operand < memory.length; operand++) {
      rowStrides[operand] = tiling.rowStride(operand);
      columnStrides[operand] = tiling.columnStride(operand);
    }
  }

  public void moveTo(Tiling tiling, long index) {
    for (int operand = 0; operand < origins.length; operand++) {
      origins[operand] = nest.offset(operand);
    }
    long rest = index;
    for (int axis = nest.rank() - 1; axis >= 0; axis--) {
      long start = rest;
      if (axis > 0) {
        long tiles = tiling.tilesAlong(axis);
        start = rest % tiles;
        rest /= tiles;
      }
      start *= tiling.span(axis);
      for (int operand = 0; operand < origins.length; operand++) {
        origins[operand] += start * nest.stride(operand, axis);
      }
      int length = (int) Math.min(tiling.span(axis), nest.extent(axis) - start);
      if (axis == tiling.columnAxis()) {
        columns = length;
      } else if (axis == tiling.rowAxis()) {
        rows = length;
      }
    }
  }

  public int size() {
    return rows * columns;
  }

  /** The numbers of rows and columns, packed into one for comparison. */
  long shape() {
    return (long) rows << Integer.SIZE | columns;
  }

  long broadcastOperands() {
    return broadcastOperands(nest);
  }

  /** A bit for each operand of which tiles in different places can have the same elements. */
  static long broadcastOperands(LoopNest nest) {
    long operands = 0;
    for (int operand = 1; operand < Math.min(nest.operands(), Long.SIZE); operand++) {
      for (int axis = 0; axis < nest.rank(); axis++) {
        operands |= nest.stride(operand, axis) == 0 ? 1L << operand : 0;
      }
    }
    return operands;
  }

  void load(int operand, DType type, int part, Register register, Scratch scratch) {
    if (columnStrides[operand] == 0 && isOneRun(operand)) {
      register.move(memory[operand], byteOffset(operand, type, part, 0), 0, 0, 1, true);
      register.markUniform(true);
    } else if (rows >= MIN_TURNED_ROWS && columns >= Register.BULK && isTransposed(operand)) {
      loadByColumns(operand, type, part, register, scratch);
    } else {
      move(operand, type, part, register, true);
    }
  }

  private boolean isTransposed(int operand) {
    return Math.abs(rowStrides[operand]) == 1 && Math.abs(columnStrides[operand]) >= rows;
  }

  private void loadByColumns(
      int operand, DType type, int part, Register register, Scratch scratch) {
    // The gap keeps the elements of a row from competing for one set of the cache.
    int pitch = rows + CACHE_LINE / register.type.itemSize();
    Register staged = scratch.temporary(register.type, columns * pitch);
    long first = byteOffset(operand, type, part, 0);
    long step = rowStrides[operand] * type.itemSize();
    for (int column = 0; column < columns; column++) {
      long start = first + column * columnStrides[operand] * type.itemSize();
      staged.move(memory[operand], start, step, column * pitch, rows, true);
    }
    register.transpose(staged, pitch, rows, columns);
  }

  /** Reads one part of a table's elements, at a distance from its position for each lane. */
  void gather(int operand, DType type, int part, long[] distances, Register register) {
    register.gather(
        memory[operand], byteOffset(operand, type, part, 0), type.itemSize(), distances, size());
  }

  /** Stores one part of the output's elements. */
  public void store(DType type, int part, Register register) {
    move(0, type, part, register.spread(size()), false);
  }

  /** Stores a register's first lanes as one row of other memory that is laid out as the output. */
  void storeRow(HostBytes target, int row, Register register) {
    long step = columnStrides[0] * register.type.itemSize();
    register.move(target, byteOffset(0, register.type, 0, row), step, 0, columns, false);
  }

  void positions(int operand, Register register) {
    long[] lanes = register.longs;
    register.markUniform(false);
    long step = columnStrides[operand];
    for (int row = 0; row < rows; row++) {
      long position = origins[operand] + row * rowStrides[operand];
      for (int lane = row * columns, end = lane + columns; lane < end; lane++, position += step) {
        lanes[lane] = position;
      }
    }
  }

  /** Copies operand 1 to the output without a register. The rows of both have no gaps. */
  void copyRows(DType type) {
    boolean isOneRun = isOneRun(0) && isOneRun(1);
    long bytes = (long) (isOneRun ? size() : columns) * type.itemSize();
    for (int row = 0; row < (isOneRun ? 1 : rows); row++) {
      memory[1].copyTo(byteOffset(1, type, 0, row), memory[0], byteOffset(0, type, 0, row), bytes);
    }
  }

  /** Whether each row of an operand continues where the one before it ends. */
  private boolean isOneRun(int operand) {
    return rows == 1 || rowStrides[operand] == columns * columnStrides[operand];
  }

  private long byteOffset(int operand, DType type, int part, int row) {
    long position = origins[operand] + row * rowStrides[operand];
    return position * type.itemSize() + (long) part * Kind.part(type).itemSize();
  }

  private void move(int operand, DType type, int part, Register register, boolean loading) {
    long first = byteOffset(operand, type, part, 0);
    long step = columnStrides[operand] * type.itemSize();
    if (isOneRun(operand)) {
      register.move(memory[operand], first, step, 0, size(), loading);
      return;
    }
    long rowStep = rowStrides[operand] * type.itemSize();
    if (loading && rowStep == 0) {
      register.move(memory[operand], first, step, 0, columns, true);
      register.repeatLanes(columns, size());
      return;
    }
    for (int row = 0; row < rows; row++) {
      register.move(memory[operand], first + row * rowStep, step, row * columns, columns, loading);
    }
  }
}
