package org.ndcl.internal.jvm.interpreter;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.HostBytes;

/**
 * The reduce primitive in Java. Sums, extremes and truth tests have {@link Accumulator}s, which a
 * {@link ChunkReducer} feeds. A {@link ColumnReducer} takes any reducer.
 */
public final class JvmReduce {
  /** From this many chunks side by side, an exact reducer is quicker as vector loops over all. */
  private static final int MIN_COLUMNS = 128;

  private JvmReduce() {}

  /** Runs a plan, given the memory of its operands and of its states. */
  public static void run(ReducePlan plan, HostBytes[] memory, HostBytes[] states) {
    TermProgram program = TermProgram.of(plan.outputs().program(), plan.reducer());
    boolean suitsColumns =
        !plan.along()
            && plan.reducer().isExact()
            && plan.reducer().goal() == null
            && plan.outputs().nest().size() >= MIN_COLUMNS;
    if (suitsColumns || !ChunkReducer.tryRun(plan, program, memory, states)) {
      ColumnReducer.run(plan, program.whole, memory, states);
    }
  }

  /**
   * Reduces one chunk of operand 1, with no nest to walk. Returns the memory of each value of the
   * state, or null unless the terms can be read in place. An index counts from the chunk's start.
   */
  public static HeapArray @Nullable [] tryRunOne(
      Program source,
      Reducer reducer,
      ReduceOrder order,
      HostBytes input,
      long offset,
      long stride,
      int length) {
    TermProgram program = TermProgram.of(source, reducer);
    HostBytes[] memory = {input, input};
    if (program.operations.length == 0 || !StripTerms.lieInArrays(program, memory)) {
      return null;
    }
    HeapArray[] states = new HeapArray[program.stateTypes.length];
    try (Terms terms = new Terms()) {
      terms.chunks = 1;
      terms.count = length;
      terms.isLast = true;
      for (int i = 0; i < program.operations.length; i++) {
        terms.locate(program, i, input, offset, 0, stride);
        Accumulator accumulator = Accumulator.of(program, i, order, length, 1, terms);
        accumulator.take(terms);
        int size = program.stateTypes[i].itemSize();
        states[i] = HeapArray.of(program.stateTypes[i], 1);
        accumulator.store(states[i], size, 0, size, 1);
        if (program.indexOperand != 0) {
          states[1] = HeapArray.of(program.stateTypes[1], 1);
          states[1].putBits(0, program.stateTypes[1].itemSize(), ((Search) accumulator).places[0]);
        }
      }
    }
    return states;
  }
}
