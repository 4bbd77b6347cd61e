package org.ndcl.internal.jvm.interpreter;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.memory.ArrayCopies;
import org.ndcl.internal.memory.HeapArray;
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

  /** The lanes between one row and the next, whose values mean nothing. */
  int gap;

  /** The lane of the first element. */
  int firstLane;

  /** How many elements the loops visit before the first. */
  long ordinal;

  final HostBytes[] memory;
  private final LoopNest nest;

  /** A tile whose strides the caller sets. */
  Tile(LoopNest nest, HostBytes[] memory) {
    this.memory = memory;
    this.nest = nest;
    this.origins = new long[memory.length];
    this.rowStrides = new long[memory.length];
    this.columnStrides = new long[memory.length];
  }

  public Tile(Tiling tiling, HostBytes[] memory) {
    this(tiling.nest(), memory);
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
    long inner = 1;
    ordinal = 0;
    for (int axis = nest.rank() - 1; axis >= 0; axis--) {
      long start = rest;
      if (axis > 0 && rest > 0) {
        long tiles = tiling.tilesAlong(axis);
        start = rest % tiles;
        rest /= tiles;
      }
      start *= tiling.span(axis);
      for (int operand = 0; operand < origins.length; operand++) {
        origins[operand] += start * nest.stride(operand, axis);
      }
      ordinal += start * inner;
      inner *= nest.extent(axis);
      int length = (int) Math.min(tiling.span(axis), nest.extent(axis) - start);
      if (axis == tiling.columnAxis()) {
        columns = length;
      } else if (axis == tiling.rowAxis()) {
        rows = length;
      }
    }
  }

  /** The lanes from the first element to the last. */
  public int size() {
    return rows * (columns + gap) - gap;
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
    if (columnStrides[operand] == 0 && isOneRun(operand) && !register.isOperand) {
      register.move(memory[operand], byteOffset(operand, type, part, 0), 0, 0, 1, true);
      register.markUniform(true);
    } else if (rows >= MIN_TURNED_ROWS
        && columns >= Register.BULK
        && isTransposed(operand)
        && firstLane == 0
        && gap == 0) {
      loadByColumns(operand, type, part, register, scratch);
    } else {
      move(operand, type, part, register, firstLane, true, scratch);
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
    long first = byteOffset(operand, type, part, 0);
    register.gather(
        memory[operand], first, type.itemSize(), distances, firstLane, firstLane + size());
  }

  /** Stores one part of the output's elements. */
  void store(DType type, int part, Register register, Scratch scratch) {
    int lane = register.isUniform() ? 0 : firstLane;
    move(0, type, part, register.spread(size()), lane, false, scratch);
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
      int start = firstLane + row * (columns + gap);
      for (int lane = start; lane < start + columns; lane++, position += step) {
        lanes[lane] = position;
      }
    }
  }

  /** Copies operand 1 to the output without a register. The rows of both have no gaps. */
  void copyRows(DType type) {
    boolean isOneRun = gap == 0 && isOneRun(0) && isOneRun(1);
    long bytes = (long) (isOneRun ? size() : columns) * type.itemSize();
    for (int row = 0; row < (isOneRun ? 1 : rows); row++) {
      memory[1].copyTo(byteOffset(1, type, 0, row), memory[0], byteOffset(0, type, 0, row), bytes);
    }
  }

  /** Whether each row of an operand follows the one before it as the lanes do. */
  private boolean isOneRun(int operand) {
    return rows == 1 || rowStrides[operand] == (columns + gap) * columnStrides[operand];
  }

  private long byteOffset(int operand, DType type, int part, int row) {
    long position = origins[operand] + row * rowStrides[operand];
    return position * type.itemSize() + (long) part * Kind.part(type).itemSize();
  }

  /** One method, which is too long to be inlined, so that the JIT compiles all copying once. */
  private void move(
      int operand,
      DType type,
      int part,
      Register register,
      int lane,
      boolean loading,
      Scratch scratch) {
    HostBytes bytes = memory[operand];
    long first = byteOffset(operand, type, part, 0);
    long step = columnStrides[operand] * type.itemSize();
    long rowStep = rowStrides[operand] * type.itemSize();
    int pitch = columns + gap;
    if (isOneRun(operand) && (loading || gap == 0)) {
      register.move(bytes, first, step, lane, size(), loading);
    } else if (loading && rowStep == 0) {
      register.move(bytes, first, step, lane, columns, true);
      register.repeatLanes(lane, pitch, size());
    } else if (bytes instanceof HeapArray heap && Register.canBe(heap.array(), register.type)) {
      int shift = Integer.numberOfTrailingZeros(heap.componentSize());
      int start = (int) (first >> shift);
      int rowStride = (int) (rowStep >> shift);
      int stride = (int) (step >> shift);
      Object array = heap.components();
      if (loading) {
        ArrayCopies.copy(
            array, start, rowStride, stride, register.lanes(), lane, pitch, 1, rows, columns);
        register.markLoaded(lane, lane + size());
      } else {
        ArrayCopies.copy(
            register.lanes(), lane, pitch, 1, array, start, rowStride, stride, rows, columns);
      }
    } else if (columns < ArrayCopies.MIN_ROW && rows > 2 * columns) {
      moveColumns(bytes, first, rowStep, step, register, lane, loading, scratch);
    } else {
      for (int row = 0; row < rows; row++) {
        register.move(bytes, first + row * rowStep, step, lane + row * pitch, columns, loading);
      }
    }
  }

  /** Moves short rows a column at a time, through a temporary. */
  private void moveColumns(
      HostBytes bytes,
      long first,
      long rowStep,
      long step,
      Register register,
      int lane,
      boolean loading,
      Scratch scratch) {
    Object staged = scratch.temporary(register.type, rows).lanes();
    Object lanes = register.lanes();
    for (int column = 0; column < columns; column++) {
      if (loading) {
        bytes.readAny(first + column * step, rowStep, staged, 0, rows);
        ArrayCopies.copy(staged, 0, 0, 1, lanes, lane + column, 0, columns + gap, 1, rows);
      } else {
        ArrayCopies.copy(lanes, lane + column, 0, columns + gap, staged, 0, 0, 1, 1, rows);
        bytes.writeAny(first + column * step, rowStep, staged, 0, rows);
      }
    }
    if (loading) {
      register.markLoaded(lane, lane + size());
    }
  }
}
