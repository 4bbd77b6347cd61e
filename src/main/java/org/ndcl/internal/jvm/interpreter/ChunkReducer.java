package org.ndcl.internal.jvm.interpreter;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * Reduces with {@link Accumulator}s, one strip at a time. A strip is some neighbouring outputs on
 * one loop of the nest, with their chunks. Terms in an array on the heap are taken all at once, and
 * others in pieces that fit the registers.
 */
final class ChunkReducer implements Parallel.Range {
  /** A strip of long chunks has about so many elements, so that threads can share the strips. */
  private static final int STRIP_ELEMENTS = 1 << 16;

  /** Shorter chunks are never cut. Longer ones are not cut shorter, unless all terms are added. */
  private static final int MIN_PIECE = 16;

  private final ReducePlan plan;
  private final TermProgram program;
  private final HostBytes[] memory;
  private final HostBytes[] states;
  private final LoopNest nest;

  /** Null if the terms are read in place. */
  private final @Nullable RegisterProgram code;

  /** The loop along which a strip lies. */
  private final int axis;

  /** The most chunks in a strip. */
  private final int width;

  /** The most elements of a chunk in a piece: all, or a power of two. */
  private final int piece;

  private ChunkReducer(
      ReducePlan plan, TermProgram program, HostBytes[] memory, HostBytes[] states) {
    this.plan = plan;
    this.program = program;
    this.memory = memory;
    this.states = states;
    this.nest = plan.outputs().nest();
    this.axis = stripAxis(nest);
    int length = plan.length();
    if (StripTerms.lieInArrays(program, memory)) {
      this.code = null;
      this.width = atMost(Math.min(STRIP_ELEMENTS / length, Scratch.LANES));
      this.piece = length;
      return;
    }
    this.code = RegisterProgram.of(program.terms, broadcastOperands(plan), true);
    int capacity = Math.max(Integer.highestOneBit(code.lanes), Scratch.LANES);
    if (plan.along() || length < MIN_PIECE) {
      // A sum of many lanes adds a piece without a copy if it is just one element of each.
      boolean addsVectors = program.realSums > 0 && plan.order().lanes() == Scratch.LANES;
      this.width = atMost(capacity / length);
      this.piece = Math.min(length, addsVectors ? Scratch.LANES : capacity);
    } else {
      boolean onlyAdds = program.realSums == program.operations.length;
      this.width = atMost(onlyAdds ? capacity : capacity / MIN_PIECE);
      this.piece = capacity / width >= length ? length : Integer.highestOneBit(capacity / width);
    }
  }

  /** Runs a plan, or returns false if accumulators cannot. */
  static boolean tryRun(
      ReducePlan plan, TermProgram program, HostBytes[] memory, HostBytes[] states) {
    if (program.operations.length == 0) {
      return false;
    }
    ChunkReducer reducer = new ChunkReducer(plan, program, memory, states);
    // A search finds the first of the best terms. That has the lowest index if positions rise, and
    // loaded indices are compared afterwards, while all the terms are at hand.
    if (program.loadsIndices
        ? reducer.piece < plan.length()
        : plan.stride(program.indexOperand) < 0) {
      return false;
    }
    long outputs = reducer.nest.size();
    long strips = outputs == 1 ? 1 : outputs / reducer.columns() * reducer.stripsInRow();
    Parallel.forRanges(strips, outputs * plan.length(), reducer);
    return true;
  }

  @Override
  public void run(long from, long to) {
    try (StripTerms terms = new StripTerms(plan, program, memory, axis)) {
      if (code != null) {
        terms.computeBy(code, width, piece);
      }
      Accumulator[] accumulators = new Accumulator[program.operations.length];
      for (int i = 0; i < accumulators.length; i++) {
        accumulators[i] = Accumulator.of(program, i, plan.order(), plan.length(), width, terms);
      }
      for (long strip = from; strip < to; strip++) {
        locate(strip, terms);
        accumulate(terms, accumulators);
        store(terms, accumulators);
      }
    }
  }

  /** The innermost loop, unless that is short and another is longer. */
  private static int stripAxis(LoopNest nest) {
    int chosen = nest.rank() - 1;
    for (int axis = chosen - 1; axis >= 0 && nest.extent(chosen) < Tiling.SHORT; axis--) {
      chosen = nest.extent(axis) > nest.extent(chosen) ? axis : chosen;
    }
    return chosen;
  }

  /** A bit for each operand whose elements can recur in the next piece. */
  private static long broadcastOperands(ReducePlan plan) {
    LoopNest nest = plan.outputs().nest();
    long operands = Tile.broadcastOperands(nest);
    for (int operand = 1; operand < Math.min(nest.operands(), Long.SIZE); operand++) {
      operands |= plan.stride(operand) == 0 ? 1L << operand : 0;
    }
    return operands;
  }

  private long columns() {
    return nest.extent(axis);
  }

  /** The width of a strip that has room for so many chunks. */
  private int atMost(int chunks) {
    return (int) Math.min(columns(), Math.max(chunks, 1));
  }

  private long stripsInRow() {
    return (columns() - 1) / width + 1;
  }

  private void locate(long strip, StripTerms terms) {
    long[] origins = terms.origins;
    for (int operand = 0; operand < origins.length; operand++) {
      origins[operand] = nest.offset(operand);
    }
    terms.chunks = width;
    long rest = strip;
    for (int loop = nest.rank() - 1; rest > 0; loop--) {
      long turns = loop == axis ? stripsInRow() : nest.extent(loop);
      long index = rest % turns;
      rest /= turns;
      if (loop == axis) {
        index *= width;
        terms.chunks = (int) Math.min(width, columns() - index);
      }
      for (int operand = 0; operand < origins.length; operand++) {
        origins[operand] += index * nest.stride(operand, loop);
      }
    }
  }

  private void accumulate(StripTerms terms, Accumulator[] accumulators) {
    int length = plan.length();
    for (int start = 0; start < length; start += piece) {
      terms.moveTo(start, Math.min(piece, length - start));
      for (int i = 0; i < accumulators.length; i++) {
        accumulators[i].take(terms.of(i));
      }
      if (!terms.isLast
          && terms.chunks == 1
          && accumulators.length == 1
          && accumulators[0].isSettled()) {
        return;
      }
    }
  }

  private void store(StripTerms terms, Accumulator[] accumulators) {
    long position = terms.origins[0];
    long stride = terms.stripStride(0);
    for (int i = 0; i < accumulators.length; i++) {
      int size = program.stateTypes[i].itemSize();
      accumulators[i].store(states[i], size, position * size, stride * size, terms.chunks);
    }
    if (program.indexOperand != 0) {
      storeIndices(terms, (Search) accumulators[0]);
    }
  }

  private void storeIndices(StripTerms terms, Search search) {
    int size = program.stateTypes[1].itemSize();
    long offset = terms.origins[0] * size;
    long step = terms.stripStride(0) * size;
    long first = terms.origins[program.indexOperand];
    long chunkStride = terms.stripStride(program.indexOperand);
    long stride = plan.stride(program.indexOperand);
    for (int chunk = 0; chunk < terms.chunks; chunk++, first += chunkStride, offset += step) {
      long index =
          program.loadsIndices
              ? lowestIndex(terms, search, chunk, first)
              : first + search.places[chunk] * stride;
      states[1].putBits(offset, size, index);
    }
  }

  /** The lowest of the indices that a chunk's best terms have, given the position of its first. */
  private long lowestIndex(StripTerms terms, Search search, int chunk, long first) {
    HostBytes indices = memory[program.indexOperand];
    int size = program.stateTypes[1].itemSize();
    long lowest = Long.MAX_VALUE;
    for (int element = search.places[chunk]; element < plan.length(); element++) {
      if (search.isBest(terms, chunk, element)) {
        long position = first + element * plan.stride(program.indexOperand);
        lowest = Math.min(lowest, indices.bitsAt(position * size, size));
      }
    }
    return lowest;
  }
}
