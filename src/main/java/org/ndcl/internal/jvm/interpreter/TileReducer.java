package org.ndcl.internal.jvm.interpreter;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.memory.HostBytes;

/**
 * The reduce primitive for one tile of outputs. Each output has a chunk of input elements, and a
 * row's chunks are reduced side by side by a pairwise tree: the total of a chunk's even elements is
 * merged with that of its odd ones, recursively.
 *
 * <p>A slice is as many consecutive elements of each chunk as fit the registers, and a power of
 * two. The slices are folded into one by the same rule, and then the second half of that is folded
 * onto the first until one element is left. So the tree does not depend on the size of a slice.
 */
public final class TileReducer {
  /** Up to this length, a scalar sum is faster than a vector loop for each level of the tree. */
  private static final int MAX_SCALAR_SUM_LENGTH = 256;

  private final ReducePlan plan;
  private final Tiling tiling;
  private final HostBytes[] states;
  private final Scratch scratch;
  private final Tile outputs;
  private final Tile elements;
  private final Interpreter elementInterpreter;
  private final int sliceLength;
  private final int slices;
  private final int lanes;

  /** The states of the slice that was read last. */
  private final Register[] sliceStates;

  /** The partial results that are still to be merged, at each depth of the tree of slices. */
  private final Register[][] partials;

  /**
   * Runs the reducer's merge. Null for argmin and argmax, and if each value of a state merges by
   * one operation, which is done in place.
   */
  private final @Nullable Interpreter combine;

  private final boolean endsByScalars;
  private int row;

  public TileReducer(
      ReducePlan plan, Tiling tiling, HostBytes[] memory, HostBytes[] states, Scratch scratch) {
    this.plan = plan;
    this.tiling = tiling;
    this.states = states;
    this.scratch = scratch;
    this.outputs = new Tile(tiling, memory);
    this.elements = new Tile(tiling, memory);
    this.sliceLength = Integer.highestOneBit(Scratch.LANES / tiling.tileColumns());
    this.slices = (plan.length() - 1) / sliceLength + 1;
    this.lanes = Math.min(sliceLength, plan.length()) * tiling.tileColumns();
    // A single chunk has the same lanes as one long row, which loads faster than many short ones.
    long[] chunkStrides = tiling.tileColumns() == 1 ? elements.columnStrides : elements.rowStrides;
    for (int operand = 0; operand < memory.length; operand++) {
      chunkStrides[operand] = plan.strides().get(operand);
    }
    this.elementInterpreter = new Interpreter(plan.outputs().program(), elements, scratch, lanes);
    Program merging = plan.reducer().combine();
    boolean hasLoops = plan.reducer().goal() != null || isValueByValue(merging);
    this.combine = hasLoops ? null : new Interpreter(merging, null, scratch, lanes);
    this.endsByScalars = combine == null && tiling.tileColumns() == 1 && isFloatingSum(merging);
    this.sliceStates = new Register[states.length];
    for (int i = 0; i < sliceStates.length; i++) {
      sliceStates[i] = elementInterpreter.result(i);
    }
    this.partials =
        new Register[Math.max(2, Integer.SIZE - Integer.numberOfLeadingZeros(slices))][];
    for (int depth = 0; depth < partials.length; depth++) {
      partials[depth] = new Register[states.length];
      for (int i = 0; i < states.length; i++) {
        partials[depth][i] = scratch.take(sliceStates[i].type, lanes);
      }
    }
  }

  public void reduceTile(long index) {
    outputs.moveTo(tiling, index);
    for (row = 0; row < outputs.rows; row++) {
      Reducer.Goal goal = plan.reducer().goal();
      if (goal != null) {
        seek(goal);
      } else {
        foldSlices(0, 1, 0);
        foldHalves(outputs.columns);
      }
      for (int i = 0; i < states.length; i++) {
        outputs.storeRow(states[i], row, partials[0][i]);
      }
    }
  }

  /** Runs argmin or argmax in sequence: it does not round, so it needs no pairwise tree. */
  private void seek(Reducer.Goal goal) {
    Register[] best = partials[0];
    for (int slice = 0; slice < slices; slice++) {
      int count = computeSlice(slice);
      for (int i = 0; i < best.length; i++) {
        sliceStates[i].spread(count);
        if (slice == 0) {
          best[i].copyFrom(sliceStates[i], 0, outputs.columns);
        }
      }
      ArgExtremeLoops.improve(goal, best, outputs.columns, sliceStates, count);
    }
  }

  /** Leaves the total of every {@code step}th slice in {@code partials[depth]}. */
  private void foldSlices(int first, int step, int depth) {
    Register[] total = partials[depth];
    int second = first + step;
    if (second >= slices) {
      int count = computeSlice(first);
      for (int i = 0; i < total.length; i++) {
        total[i].copyFrom(sliceStates[i].spread(count), 0, count);
      }
      return;
    }
    foldSlices(first, 2 * step, depth);
    if (second + 2 * step >= slices) {
      merge(total, sliceStates, computeSlice(second));
    } else {
      foldSlices(second, 2 * step, depth + 1);
      merge(total, partials[depth + 1], sliceLength * outputs.columns);
    }
  }

  /** Computes the states of a slice, and returns how many lanes they take. */
  private int computeSlice(int slice) {
    int start = slice * sliceLength;
    int length = Math.min(sliceLength, plan.length() - start);
    boolean isSingle = tiling.tileColumns() == 1;
    elements.rows = isSingle ? 1 : length;
    elements.columns = isSingle ? length : outputs.columns;
    long[] chunkStrides = isSingle ? elements.columnStrides : elements.rowStrides;
    for (int operand = 0; operand < chunkStrides.length; operand++) {
      elements.origins[operand] =
          outputs.origins[operand]
              + row * outputs.rowStrides[operand]
              + start * chunkStrides[operand];
    }
    elementInterpreter.run(elements.size());
    return elements.size();
  }

  private void foldHalves(int width) {
    Register[] total = partials[0];
    Register[] other = partials[1];
    int length = Math.min(sliceLength, plan.length());
    while (length > (endsByScalars ? MAX_SCALAR_SUM_LENGTH : 1)) {
      int half = Integer.highestOneBit(length - 1);
      int count = (length - half) * width;
      for (int i = 0; i < total.length; i++) {
        other[i].copyFrom(total[i], half * width, count);
      }
      merge(total, other, count);
      length = half;
    }
    if (endsByScalars) {
      for (int i = 0; i < total.length; i++) {
        addUp(total[i], length, plan.reducer().identity().get(i));
      }
      return;
    }
    // The kernels start from the identity, which turns a sum of -0 into 0 as in NumPy.
    List<Scalar> identity = plan.reducer().identity();
    for (int i = 0; i < total.length; i++) {
      other[i].setUniform(identity.get(i).real());
    }
    merge(total, other, width);
  }

  private static void addUp(Register total, int length, Scalar identity) {
    if (total.type == DType.FLOAT32) {
      total.floats[0] = FloatLoops.sum(total.floats, length) + (float) identity.realValue();
    } else {
      total.doubles[0] = DoubleLoops.sum(total.doubles, length) + identity.realValue();
    }
  }

  /** Merges the first {@code count} lanes of other states into those of the total. */
  private void merge(Register[] total, Register[] other, int count) {
    int size = total.length;
    if (combine == null) {
      List<Instruction> instructions = plan.reducer().combine().instructions();
      for (int i = 0; i < size; i++) {
        Op op = ((Instruction.Apply) instructions.get(2 * size + i)).op();
        Operations.run(op, total[i], total[i], other[i], other[i], count, scratch);
      }
      return;
    }
    for (int i = 0; i < size; i++) {
      combine.bind(i, total[i]);
      combine.bind(size + i, other[i]);
    }
    combine.run(count);
    for (int i = 0; i < size; i++) {
      total[i].copyFrom(combine.result(i).spread(count), 0, count);
    }
  }

  private static boolean isFloatingSum(Program combine) {
    for (Instruction instruction : combine.instructions()) {
      if (instruction instanceof Instruction.Apply apply
          && (apply.op() != Op.ADD || !Kind.isFloating(apply.type()))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isValueByValue(Program combine) {
    int size = combine.results().size();
    boolean simple = combine.instructions().size() == 3 * size;
    for (int i = 0; simple && i < size; i++) {
      simple =
          combine.results().get(i) == 2 * size + i
              && combine.instructions().get(2 * size + i) instanceof Instruction.Apply apply
              && apply.arguments().size() == 2
              && apply.arguments().get(0) == i
              && apply.arguments().get(1) == size + i;
    }
    return simple;
  }
}
