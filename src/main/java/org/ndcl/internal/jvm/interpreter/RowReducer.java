package org.ndcl.internal.jvm.interpreter;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.memory.HostBytes;

/**
 * Reduces chunks that each fit a register, for the reducers that have scalar loops: sums, argmin
 * and argmax. The chunks lie one after another in the register, as they do in memory, so loading
 * them takes no transposition.
 */
final class RowReducer implements TileReducer {
  private final ReducePlan plan;
  private final Tiling tiling;
  private final HostBytes[] states;
  private final Scratch scratch;
  private final Tile outputs;
  private final Tile elements;
  private final Interpreter interpreter;
  private final Register[] terms;
  private final Register[] totals;

  RowReducer(
      ReducePlan plan,
      RegisterProgram code,
      Tiling tiling,
      HostBytes[] memory,
      HostBytes[] states,
      Scratch scratch) {
    this.plan = plan;
    this.tiling = tiling;
    this.states = states;
    this.scratch = scratch;
    this.outputs = new Tile(tiling, memory);
    this.elements = new Tile(tiling, memory);
    elements.columns = plan.length();
    for (int operand = 0; operand < memory.length; operand++) {
      elements.rowStrides[operand] = outputs.columnStrides[operand];
      elements.columnStrides[operand] = plan.strides().get(operand);
    }
    this.interpreter =
        new Interpreter(plan.outputs().program(), code, elements, scratch, code.lanes);
    this.terms = new Register[states.length];
    this.totals = new Register[states.length];
    for (int i = 0; i < terms.length; i++) {
      terms[i] = interpreter.result(i);
      totals[i] = scratch.take(plan.reducer().identity().get(i).type(), code.lanes);
    }
  }

  /** The tiles for a plan, or null if this class does not suit it. */
  static @Nullable Tiling tiling(ReducePlan plan, int capacity) {
    boolean hasLoops = plan.reducer().goal() != null || SumLoops.takes(plan.reducer());
    if (!hasLoops
        || plan.length() > (plan.along() ? Scratch.LANES : Register.BULK)
        || (plan.along() && ColumnReducer.areInterleaved(plan))) {
      return null;
    }
    Tiling tiling = TileReducer.tiling(plan, capacity / plan.length());
    // Such short chunks only load quickly if they continue or repeat each other.
    for (int operand = 1; !plan.along() && operand < plan.strides().size(); operand++) {
      long stride = tiling.columnStride(operand);
      if (stride != 0 && stride != plan.length() * plan.strides().get(operand)) {
        return null;
      }
    }
    return tiling;
  }

  @Override
  public void reduceTile(long index) {
    outputs.moveTo(tiling, index);
    elements.rows = outputs.columns;
    for (int row = 0; row < outputs.rows; row++) {
      for (int operand = 0; operand < elements.origins.length; operand++) {
        elements.origins[operand] = outputs.origins[operand] + row * outputs.rowStrides[operand];
      }
      interpreter.run(elements.size());
      for (Register values : terms) {
        values.spread(elements.size());
      }
      reduceChunks(outputs.columns);
      for (int i = 0; i < states.length; i++) {
        outputs.storeRow(states[i], row, totals[i]);
      }
    }
  }

  private void reduceChunks(int count) {
    Reducer.Goal goal = plan.reducer().goal();
    if (goal != null) {
      ArgExtremeLoops.findInRuns(goal, terms, plan.length(), count, totals);
      return;
    }
    for (int i = 0; i < terms.length; i++) {
      SumLoops.addChunks(terms[i], plan.length(), count, plan.order(), totals[i], scratch);
    }
  }
}
