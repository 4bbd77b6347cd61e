package org.ndcl.internal.jvm;

import java.nio.ByteBuffer;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.HostBytes;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;

/** A movable rectangle of all operands, whose elements go to and from registers row after row. */
final class Tile {
  final long[] origins;
  final long[] rowStrides;
  final long[] columnStrides;
  int rows = 1;
  int columns;

  private final HostBytes[] memory;

  Tile(Tiling tiling, HostBytes[] memory) {
    this.memory = memory;
    this.origins = new long[memory.length];
    this.rowStrides = new long[memory.length];
    this.columnStrides = new long[memory.length];
    for (int operand = 0; operand < memory.length; operand++) {
      rowStrides[operand] = tiling.rowStride(operand);
      columnStrides[operand] = tiling.columnStride(operand);
    }
  }

  void moveTo(Tiling tiling, long index) {
    LoopNest nest = tiling.nest();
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

  int size() {
    return rows * columns;
  }

  void load(int operand, DType type, int part, Register register) {
    for (int row = 0; row < rows; row++) {
      moveRow(
          memory[operand],
          byteOffset(operand, type, part, row),
          operand,
          type,
          register,
          row,
          true);
    }
  }

  /** Reads one part of a table's elements, at a distance from its position for each lane. */
  void gather(int operand, DType type, int part, long[] distances, Register register) {
    register.gather(
        memory[operand], byteOffset(operand, type, part, 0), type.itemSize(), distances, size());
  }

  /** Stores one part of the output's elements. */
  void store(DType type, int part, Register register) {
    for (int row = 0; row < rows; row++) {
      moveRow(memory[0], byteOffset(0, type, part, row), 0, type, register, row, false);
    }
  }

  /** Stores a register's first lanes as one row of other memory that is laid out as the output. */
  void storeRow(HostBytes target, int row, Register register) {
    moveRow(target, byteOffset(0, register.type, 0, row), 0, register.type, register, 0, false);
  }

  void positions(int operand, long[] lanes) {
    for (int row = 0; row < rows; row++) {
      long first = origins[operand] + row * rowStrides[operand];
      for (int column = 0; column < columns; column++) {
        lanes[row * columns + column] = first + column * columnStrides[operand];
      }
    }
  }

  /** Copies operand 1 to the output without a register, if both have contiguous rows. */
  boolean tryCopyRows(DType type) {
    if (columnStrides[0] != 1 || columnStrides[1] != 1) {
      return false;
    }
    int bytes = columns * type.itemSize();
    for (int row = 0; row < rows; row++) {
      long to = byteOffset(0, type, 0, row);
      long from = byteOffset(1, type, 0, row);
      if (!HostBytes.inOneWindow(to, to + bytes) || !HostBytes.inOneWindow(from, from + bytes)) {
        return false;
      }
      ByteBuffer source = memory[1].window(from);
      memory[0].window(to).put(HostBytes.index(to), source, HostBytes.index(from), bytes);
    }
    return true;
  }

  private long byteOffset(int operand, DType type, int part, int row) {
    long position = origins[operand] + row * rowStrides[operand];
    return position * type.itemSize() + (long) part * Kind.part(type).itemSize();
  }

  private void moveRow(
      HostBytes bytes,
      long first,
      int operand,
      DType type,
      Register register,
      int row,
      boolean loading) {
    long step = columnStrides[operand] * type.itemSize();
    register.move(bytes, first, step, row * columns, columns, loading);
  }
}
