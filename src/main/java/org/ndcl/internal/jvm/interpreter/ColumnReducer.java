package org.ndcl.internal.jvm.interpreter;

import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Tiling;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * Reduces chunks of any length with any reducer. The chunks of a row of outputs lie side by side in
 * the registers, so each merge is a loop over all of them.
 *
 * <p>A vector is one element for each lane of the {@link ReduceOrder}, from each of those chunks. A
 * slice is the elements that the interpreter computes at once: whole blocks of short vectors, or a
 * few long ones. An exact reducer has a single block, of vectors as long as the registers allow.
 */
final class ColumnReducer {
  /** Vectors are short if this many fit a register. A loop for each would not pay. */
  private static final int MIN_SHORT_VECTORS = 8;

  /** From this length on, a contiguous chunk is quicker to reduce alone than beside others. */
  private static final int MIN_SINGLE_CHUNK_LENGTH = 96;

  /**
   * Shorter chunks are reduced side by side, this many elements at a time, to stay in the cache.
   */
  private static final int ELEMENTS_SIDE_BY_SIDE = 4096;

  /** The edge of a tile of outputs for which some operand is transposed. */
  private static final int MAX_EDGE = 32;

  private final ReducePlan plan;
  private final Tiling tiling;
  private final HostBytes[] states;
  private final Tile outputs;
  private final Tile elements;
  private final Interpreter interpreter;
  private final StateMerger merger;

  /**
   * Whether one merge with the identity at the end does the work of all. It does for an exact
   * reducer, but not for a complex product, where it can make NaN.
   */
  private final boolean defersIdentity;

  private final int lanes;
  private final boolean hasShortVectors;
  private final int sliceLength;
  private final int slices;

  /** The slices of a leaf of the pairwise tree. */
  private final int slicesPerLeaf;

  /** The states of the slice that was computed last. */
  private final Register[] sliceStates;

  /** The partial results that are still to be merged, at each depth of the tree. */
  private final Register[][] partials;

  private int row;

  private ColumnReducer(
      ReducePlan plan,
      RegisterProgram code,
      Tiling tiling,
      HostBytes[] memory,
      HostBytes[] states,
      Scratch scratch) {
    this.plan = plan;
    this.tiling = tiling;
    this.states = states;
    this.outputs = new Tile(tiling, memory);
    this.elements = new Tile(tiling, memory);
    int width = tiling.tileColumns();
    int capacity = capacity(plan, code);
    int fitting = Integer.highestOneBit(capacity / width);
    boolean isExact = plan.reducer().isExact();
    this.lanes = isExact ? fitting : plan.order().lanes();
    this.hasShortVectors = lanes * MIN_SHORT_VECTORS <= fitting;
    int block = lanes * plan.order().sequence();
    int few = Math.min(Math.max(Integer.highestOneBit(Scratch.LANES / width), lanes), block);
    this.sliceLength = isExact || hasShortVectors ? fitting : few;
    this.slices = (plan.length() - 1) / sliceLength + 1;
    this.slicesPerLeaf = isExact ? slices : Math.max(block / sliceLength, 1);
    // A single chunk has the same lanes as one long row, which loads faster than many short ones.
    long[] chunkStrides = width == 1 ? elements.columnStrides : elements.rowStrides;
    for (int operand = 0; operand < memory.length; operand++) {
      chunkStrides[operand] = plan.stride(operand);
    }
    int sliceLanes = Math.min(sliceLength, plan.length()) * width;
    this.interpreter =
        new Interpreter(code, plan.outputs().program().parameters(), elements, scratch, sliceLanes);
    this.merger = new StateMerger(plan.reducer(), scratch, capacity);
    this.defersIdentity = isExact;
    this.sliceStates = new Register[states.length];
    for (int i = 0; i < sliceStates.length; i++) {
      sliceStates[i] = interpreter.result(i);
    }
    int depth = Integer.SIZE - Integer.numberOfLeadingZeros(leaves());
    this.partials = new Register[depth + 1][];
    for (int i = 0; i < partials.length; i++) {
      partials[i] = merger.newStates();
    }
  }

  /** Runs a plan. The program is the plan's, but for its parameters. */
  static void run(ReducePlan plan, Program program, HostBytes[] memory, HostBytes[] states) {
    LoopNest nest = plan.outputs().nest();
    RegisterProgram code = RegisterProgram.of(program, Tile.broadcastOperands(nest), true);
    int width = chunksSideBySide(plan, capacity(plan, code));
    Tiling tiling = Tiling.of(nest, new Tiling.Limits(width, Math.min(width, MAX_EDGE)));
    Parallel.forRanges(
        tiling.tiles(),
        nest.size() * plan.length(),
        new Parallel.Range() {
          @Override
          public void run(long from, long to) {
            try (Scratch scratch = Scratch.open()) {
              ColumnReducer reducer =
                  new ColumnReducer(plan, code, tiling, memory, states, scratch);
              for (long index = from; index < to; index++) {
                reducer.reduceTile(index);
              }
            }
          }
        });
  }

  /** Whether a few chunks take turns in memory, as the columns of a narrow matrix do. */
  private static boolean areInterleaved(ReducePlan plan) {
    LoopNest nest = plan.outputs().nest();
    return nest.rank() == 1
        && nest.operands() > 1
        && nest.size() > 1
        && nest.size() * plan.order().lanes() <= Scratch.LANES
        && nest.size() * nest.stride(1, 0) == plan.stride(1);
  }

  /** The lanes that all registers have. Only a merge of one operation is known to need no wider. */
  private static int capacity(ReducePlan plan, RegisterProgram code) {
    return plan.reducer().isValueByValue() ? code.lanes : Scratch.LANES;
  }

  private static int chunksSideBySide(ReducePlan plan, int capacity) {
    if (!plan.along()) {
      return capacity;
    }
    if (areInterleaved(plan)) {
      return (int) plan.outputs().nest().size();
    }
    return plan.length() >= MIN_SINGLE_CHUNK_LENGTH
        ? 1
        : Math.min(capacity / plan.order().lanes(), ELEMENTS_SIDE_BY_SIDE / plan.length());
  }

  private void reduceTile(long index) {
    outputs.moveTo(tiling, index);
    for (row = 0; row < outputs.rows; row++) {
      foldLanes(foldLeaves(0, leaves(), 0));
      for (int i = 0; i < states.length; i++) {
        outputs.storeRow(states[i], row, partials[0][i]);
      }
    }
  }

  private int leaves() {
    return (slices - 1) / slicesPerLeaf + 1;
  }

  /**
   * Leaves the total of some leaves in {@code partials[depth]}, as one vector. Returns its length,
   * which is less than a whole one's where the rest would be a deferred identity.
   */
  private int foldLeaves(int first, int count, int depth) {
    if (count == 1) {
      return hasShortVectors
          ? foldSlice(first, partials[depth])
          : foldBlock(first, partials[depth]);
    }
    int half = Integer.highestOneBit(count - 1);
    int length = foldLeaves(first, half, depth);
    int laterLength = foldLeaves(first + half, count - half, depth + 1);
    merger.merge(partials[depth], partials[depth + 1], laterLength);
    return length;
  }

  /** Folds a block of long vectors, one after another. */
  private int foldBlock(int block, Register[] total) {
    int vector = lanes * outputs.columns;
    int slice = block * slicesPerLeaf;
    int end = Math.min(slice + slicesPerLeaf, slices);
    int length = vector;
    if (defersIdentity && sliceLength == lanes) {
      int count = computeSlice(slice++);
      length = pick(sliceStates, 0, count, count, total);
    } else {
      merger.clear(total, 0, length);
    }
    for (; slice < end; slice++) {
      int count = computeSlice(slice);
      mergeInSequence(total, count, count);
    }
    return length;
  }

  /** Folds a slice of short vectors: the same step of all its blocks at once. */
  private int foldSlice(int slice, Register[] total) {
    int count = computeSlice(slice);
    int vector = lanes * outputs.columns;
    int block = plan.order().sequence() * vector;
    int length = ((count - 1) / block + 1) * vector;
    merger.clear(total, 0, length);
    mergeInSequence(total, block, count);
    Register[] later = partials[partials.length - 1];
    while (length > vector) {
      int pairs = pick(total, vector, 2 * vector, length, later);
      length = pick(total, 0, 2 * vector, length, total);
      merger.merge(total, later, pairs);
    }
    return vector;
  }

  /**
   * Merges the vectors of each block of the slice, in turn, into that block's vector of the total.
   *
   * @param block the distance between the blocks
   * @param count the length of the slice
   */
  private void mergeInSequence(Register[] total, int block, int count) {
    int vector = lanes * outputs.columns;
    int end = Math.min(block, count);
    int start = 0;
    if (count <= block) {
      merger.merge(total, sliceStates, Math.min(vector, count));
      start = vector;
    }
    Register[] later = partials[partials.length - 1];
    for (; start < end; start += vector) {
      merger.merge(total, later, pick(sliceStates, start, block, count, later));
    }
  }

  /** Copies the vectors that start {@code step} apart next to each other. Returns their length. */
  private int pick(Register[] source, int first, int step, int end, Register[] target) {
    int length = 0;
    for (int start = first; start < end; start += step) {
      int count = Math.min(lanes * outputs.columns, end - start);
      for (int i = 0; i < target.length; i++) {
        target[i].copyFrom(source[i], start, length, count);
      }
      length += count;
    }
    return length;
  }

  /** Computes the states of a slice, and returns how many they are. */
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
    int count = elements.size();
    interpreter.run(count);
    for (Register values : sliceStates) {
      values.spread(count);
    }
    return count;
  }

  /** Folds the vector in {@code partials[0]} by halves, into one state for each chunk. */
  private void foldLanes(int vector) {
    Register[] total = partials[0];
    Register[] upper = partials[1];
    int width = outputs.columns;
    int length = vector / width;
    while (length > 1) {
      int half = Integer.highestOneBit(length - 1);
      int count = (length - half) * width;
      for (int i = 0; i < total.length; i++) {
        upper[i].copyFrom(total[i], half * width, count);
      }
      merger.merge(total, upper, count);
      length = half;
    }
    if (defersIdentity) {
      merger.mergeIdentity(total, width);
    }
  }
}
