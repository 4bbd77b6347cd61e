package org.ndcl.internal.jvm.interpreter;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.ReduceOrder;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.memory.HostBytes;

/**
 * Folds one value of a reduction's state, for a strip of chunks, with loops that read the terms
 * where they lie. One thread uses it for one strip after another.
 */
abstract class Accumulator {
  /** The accumulator for one value of a state, with room for so many chunks of one length. */
  static Accumulator of(
      TermProgram program, int value, ReduceOrder order, int length, int chunks, Terms terms) {
    Op op = program.operations[value];
    DType type = program.termTypes[value];
    if (op == Op.MINIMUM || op == Op.MAXIMUM) {
      return Search.of(type, op == Op.MINIMUM, program.indexOperand != 0, chunks, terms);
    }
    if (type == DType.FLOAT64) {
      return order.lanes() == DoubleChunkSum.LANES && order.sequence() == DoubleChunkSum.SEQUENCE
          ? DoubleChunkSum.create(length, chunks, terms)
          : DoubleRowSum.create(order, length, chunks, terms);
    }
    if (type == DType.FLOAT32) {
      return order.lanes() == FloatChunkSum.LANES && order.sequence() == FloatChunkSum.SEQUENCE
          ? FloatChunkSum.create(length, chunks, terms)
          : FloatRowSum.create(order, length, chunks, terms);
    }
    return type == DType.BOOL
        ? TruthCount.create(op, chunks, terms)
        : IntegerSum.of(type.itemSize(), Kind.of(type) == Kind.SIGNED, chunks, terms);
  }

  /** Takes in the next terms of each chunk. The first terms of a strip start it afresh. */
  abstract void take(Terms terms);

  /** Whether no further term can change the state of the strip's first chunk. */
  boolean isSettled() {
    return false;
  }

  /** Writes the state of each chunk. The offset and the step count bytes. */
  abstract void store(HostBytes state, int itemSize, long offset, long step, int chunks);
}
