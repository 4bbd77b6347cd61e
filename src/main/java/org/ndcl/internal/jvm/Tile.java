package org.ndcl.internal.jvm;

import java.nio.ByteBuffer;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.HostBytes;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;

/** A cursor over the tiles of a loop nest, which moves elements between memory and registers. */
final class Tile {
  private final Tiling tiling;
  private final HostBytes[] memory;
  private final long[] origins;
  private int rows = 1;
  private int columns;

  Tile(Tiling tiling, HostBytes[] memory) {
    this.tiling = tiling;
    this.memory = memory;
    this.origins = new long[memory.length];
  }

  void moveTo(long index) {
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

  /** The most elements that any tile has. */
  int capacity() {
    return tiling.tileRows() * tiling.tileColumns();
  }

  int size() {
    return rows * columns;
  }

  /** Reads one part of an operand's elements into a register, row after row. */
  void load(int operand, DType type, int part, Register register) {
    move(operand, type, part, register, true);
  }

  void store(int operand, DType type, int part, Register register) {
    move(operand, type, part, register, false);
  }

  /** Copies operand 1 to operand 0 without a register, if both have contiguous rows. */
  boolean tryCopyRows(int itemSize) {
    if (tiling.columnStride(0) != 1 || tiling.columnStride(1) != 1) {
      return false;
    }
    int bytes = columns * itemSize;
    for (int row = 0; row < rows; row++) {
      long to = (origins[0] + row * tiling.rowStride(0)) * itemSize;
      long from = (origins[1] + row * tiling.rowStride(1)) * itemSize;
      if (!HostBytes.inOneWindow(to, to + bytes) || !HostBytes.inOneWindow(from, from + bytes)) {
        return false;
      }
      ByteBuffer source = memory[1].window(from);
      memory[0].window(to).put(HostBytes.index(to), source, HostBytes.index(from), bytes);
    }
    return true;
  }

  private void move(int operand, DType type, int part, Register register, boolean loading) {
    long itemSize = type.itemSize();
    long origin = origins[operand] * itemSize + (long) part * Kind.part(type).itemSize();
    long rowStep = tiling.rowStride(operand) * itemSize;
    long columnStep = tiling.columnStride(operand) * itemSize;
    for (int row = 0; row < rows; row++) {
      long first = origin + row * rowStep;
      int run = HostBytes.inOneWindow(first, first + (columns - 1) * columnStep) ? columns : 1;
      for (int column = 0; column < columns; column += run) {
        long start = first + column * columnStep;
        ByteBuffer window = memory[operand].window(start);
        int lane = row * columns + column;
        if (loading) {
          register.load(window, HostBytes.index(start), (int) columnStep, lane, run);
        } else {
          register.store(window, HostBytes.index(start), (int) columnStep, lane, run);
        }
      }
    }
  }
}
