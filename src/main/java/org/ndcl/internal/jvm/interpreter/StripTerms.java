package org.ndcl.internal.jvm.interpreter;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.memory.HostBytes;

/**
 * A cursor over the terms of a plan, for one strip of chunks. They lie in an operand's own array,
 * or else the interpreter computes them into a register.
 */
final class StripTerms extends Terms {
  /** For each operand, the position of the strip's first element. */
  final long[] origins;

  private final ReducePlan plan;
  private final TermProgram program;
  private final HostBytes[] memory;

  /** The loop of the nest along which a strip's chunks lie. */
  private final int axis;

  private @Nullable Tile tile;
  private @Nullable Interpreter interpreter;

  /** Whether a row of the tile is part of one chunk, and not one element of each. */
  private boolean hasChunksAsRows;

  /** Starts with terms that are read in place. */
  StripTerms(ReducePlan plan, TermProgram program, HostBytes[] memory, int axis) {
    this.plan = plan;
    this.program = program;
    this.memory = memory;
    this.axis = axis;
    this.origins = new long[memory.length];
  }

  /** Whether each term is an element of an array on the heap. */
  static boolean lieInArrays(TermProgram program, HostBytes[] memory) {
    for (Instruction.Load load : program.loads) {
      if (load == null || !Register.canBe(memory[load.operand()].array(), load.type())) {
        return false;
      }
    }
    return true;
  }

  /** Has the terms computed, for at most so many chunks and so many elements of each at a time. */
  void computeBy(RegisterProgram code, int width, int length) {
    Tile elements = new Tile(plan.outputs().nest(), memory);
    hasChunksAsRows = plan.along() || runs(width, length, true) <= runs(length, width, false);
    for (int operand = 0; operand < memory.length; operand++) {
      elements.rowStrides[operand] = hasChunksAsRows ? stripStride(operand) : plan.stride(operand);
      elements.columnStrides[operand] =
          hasChunksAsRows ? plan.stride(operand) : stripStride(operand);
    }
    long[] parameters = plan.outputs().program().parameters();
    tile = elements;
    interpreter = new Interpreter(code, parameters, elements, scratch(), width * length);
  }

  /** How many separate runs of memory the operands of a tile are. */
  private int runs(int rows, int columns, boolean chunksAreRows) {
    int runs = 0;
    for (int operand = 1; operand < memory.length; operand++) {
      long rowStride = chunksAreRows ? stripStride(operand) : plan.stride(operand);
      long columnStride = chunksAreRows ? plan.stride(operand) : stripStride(operand);
      runs += rowStride == 0 || rowStride == columns * columnStride ? 1 : rows;
    }
    return runs;
  }

  /** The distance between an operand's elements for neighbouring chunks. */
  long stripStride(int operand) {
    return plan.outputs().nest().stride(operand, axis);
  }

  /** Moves to some elements of each chunk. */
  void moveTo(int firstElement, int elements) {
    start = firstElement;
    count = elements;
    isLast = start + count == plan.length();
    Tile part = tile;
    if (part != null && interpreter != null) {
      part.rows = hasChunksAsRows ? chunks : count;
      part.columns = hasChunksAsRows ? count : chunks;
      for (int operand = 1; operand < origins.length; operand++) {
        part.origins[operand] = origins[operand] + start * plan.stride(operand);
      }
      interpreter.run(chunks * count);
    }
  }

  /** Locates the terms for one accumulator. */
  Terms of(int value) {
    if (interpreter != null) {
      array = interpreter.result(value).spread(chunks * count).lanes();
      chunkStep = hasChunksAsRows ? count : 1;
      step = hasChunksAsRows ? 1 : chunks;
      return this;
    }
    int operand = Objects.requireNonNull(program.loads[value]).operand();
    long position = origins[operand] + start * plan.stride(operand);
    locate(program, value, memory[operand], position, stripStride(operand), plan.stride(operand));
    return this;
  }
}
