package org.ndcl.internal.jvm.interpreter;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.ByteWords;

/**
 * Counts booleans, of which any byte but 0 is true. A sum counts the true ones. "Or" counts those
 * too and "and" the false ones, but they stop soon after the first.
 */
final class TruthCount extends IntegerSum {
  /** The terms between one look at the count and the next. */
  private static final int BLOCK = 1024;

  private final Op op;

  private TruthCount(Op op, int chunks, Terms terms) {
    super(chunks, terms);
    this.op = op;
  }

  /** Returns the supertype, so that verifying the caller does not load this class. */
  static Accumulator create(Op op, int chunks, Terms terms) {
    return new TruthCount(op, chunks, terms);
  }

  @Override
  long sum(Object array, int first, int step, int count) {
    byte[] a = (byte[]) array;
    if (op == Op.ADD) {
      return countTrue(a, first, step, count);
    }
    int found = 0;
    for (int done = 0; done < count && found == 0; done += BLOCK) {
      int size = Math.min(BLOCK, count - done);
      int trues = countTrue(a, first + done * step, step, size);
      found = op == Op.BITWISE_OR ? trues : size - trues;
    }
    return found;
  }

  @Override
  boolean isSettled() {
    return op != Op.ADD && totals[0] != 0;
  }

  @Override
  void store(HostBytes state, int itemSize, long offset, long step, int chunks) {
    for (int chunk = 0; op != Op.ADD && chunk < chunks; chunk++) {
      totals[chunk] = Long.signum(totals[chunk]) ^ (op == Op.BITWISE_OR ? 0 : 1);
    }
    super.store(state, itemSize, offset, step, chunks);
  }

  private static int countTrue(byte[] a, int first, int step, int count) {
    if (step == 1 && count >= MIN_BYTES_BY_WORDS) {
      return ByteWords.countNonzero(a, first, first + count);
    }
    int trues = 0;
    for (int i = 0, k = first; i < count; i++, k += step) {
      trues += ((a[k] & 0xff) + 0xff) >> Byte.SIZE;
    }
    return trues;
  }
}
