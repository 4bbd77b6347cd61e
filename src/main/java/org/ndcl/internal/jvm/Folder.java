package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.HostBytes;
import org.ndcl.internal.backend.ReducePlan;
import org.ndcl.internal.layout.Tiling;

/**
 * Reduces the chunks of a row of outputs side by side. Their elements form the rows of one tile,
 * and the lower half of those rows is folded onto the upper until one is left: a pairwise tree.
 */
final class Folder {
  private final ReducePlan plan;
  private final Tiling tiling;
  private final HostBytes[] states;
  private final Tile outputs;
  private final Tile elements;
  private final Interpreter entry;
  private final Interpreter combine;

  Folder(ReducePlan plan, Tiling tiling, HostBytes[] memory, HostBytes[] states) {
    this.plan = plan;
    this.tiling = tiling;
    this.states = states;
    this.outputs = new Tile(tiling, memory);
    this.elements = new Tile(tiling, memory);
    int lanes = plan.length() * tiling.tileColumns();
    this.entry = new Interpreter(plan.outputs().program(), lanes);
    this.combine = new Interpreter(plan.reducer().combine(), lanes);
    // A single chunk has the same lanes as one long row, which loads faster than many short ones.
    long[] chunkStrides = tiling.tileColumns() == 1 ? elements.columnStrides : elements.rowStrides;
    for (int operand = 0; operand < memory.length; operand++) {
      chunkStrides[operand] = plan.strides().get(operand);
    }
  }

  void reduceTile(long index) {
    outputs.moveTo(tiling, index);
    int width = outputs.columns;
    elements.rows = tiling.tileColumns() == 1 ? 1 : plan.length();
    elements.columns = tiling.tileColumns() == 1 ? plan.length() : width;
    for (int row = 0; row < outputs.rows; row++) {
      for (int operand = 0; operand < elements.origins.length; operand++) {
        elements.origins[operand] = outputs.origins[operand] + row * outputs.rowStrides[operand];
      }
      entry.run(elements, elements.size());
      fold(width);
      for (int i = 0; i < states.length; i++) {
        outputs.storeRow(states[i], row, combine.result(i));
      }
    }
  }

  private void fold(int width) {
    int size = states.length;
    for (int i = 0; i < size; i++) {
      combine.register(i).copyFrom(entry.result(i), 0, elements.size());
    }
    for (int rows = plan.length(); rows > 1; rows -= rows / 2) {
      int lanes = rows / 2 * width;
      for (int i = 0; i < size; i++) {
        combine.register(size + i).copyFrom(combine.register(i), rows * width - lanes, lanes);
      }
      combine.run(elements, lanes);
      for (int i = 0; i < size; i++) {
        combine.register(i).copyFrom(combine.result(i), 0, lanes);
      }
    }
    // The kernels start from the identity, which turns a sum of -0 into 0 as in NumPy.
    for (int i = 0; i < size; i++) {
      combine.register(size + i).fill(plan.reducer().identity().get(i).real(), width);
    }
    combine.run(elements, width);
  }
}
