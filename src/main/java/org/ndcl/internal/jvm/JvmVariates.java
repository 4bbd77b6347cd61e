package org.ndcl.internal.jvm;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.Distribution.Continuous;
import org.ndcl.internal.backend.RandomPlan;
import org.ndcl.internal.jvm.interpreter.Interpreter;
import org.ndcl.internal.jvm.interpreter.Register;
import org.ndcl.internal.jvm.interpreter.Scratch;
import org.ndcl.internal.memory.HostBytes;

/** Draws floating-point elements, by running a distribution's program on pairs of words. */
final class JvmVariates {
  /** Elements in a batch. */
  static final int BATCH = 2 * Scratch.LANES;

  private final PhiloxLanes source;
  private final HostBytes output;
  private final long size;
  private final DType type;
  private final Interpreter interpreter;

  /** The halves of a batch's blocks. */
  private final long[] halves;

  /** The elements of a batch, in order. */
  private final Register elements;

  JvmVariates(RandomPlan plan, Continuous reals, HostBytes output, Scratch scratch) {
    this.output = output;
    this.size = plan.output().layout().size();
    this.type = plan.output().type();
    int pairs = (int) Math.min(size / 2 + 1, BATCH / 2);
    this.source = new PhiloxLanes(plan.source(), scratch, pairs);
    this.interpreter = new Interpreter(reals.program(type), null, scratch, pairs);
    this.halves = new long[type == DType.FLOAT32 ? pairs + 1 : 2 * pairs];
    this.elements = Register.of(type, 2 * pairs);
  }

  void fill(long batch) {
    long first = batch * BATCH;
    int count = (int) Math.min(size - first, BATCH);
    int pairs = (count + 1) / 2;
    if (type == DType.FLOAT32) {
      source.draw(first / 4, (pairs + 1) / 2, halves);
      splitNarrow(interpreter.register(0).ints, interpreter.register(1).ints, pairs);
      interpreter.run(pairs);
      interleave(interpreter.result(0).floats, interpreter.result(1).floats, pairs);
    } else {
      source.draw(first / 2, pairs, halves);
      splitWide(interpreter.register(0).longs, interpreter.register(1).longs, pairs);
      interpreter.run(pairs);
      interleave(interpreter.result(0).doubles, interpreter.result(1).doubles, pairs);
    }
    elements.move(output, first * type.itemSize(), type.itemSize(), 0, count, false);
  }

  private void splitNarrow(int[] even, int[] odd, int pairs) {
    for (int i = 0; i < pairs; i++) {
      even[i] = (int) halves[i];
      odd[i] = (int) (halves[i] >>> Integer.SIZE);
    }
  }

  private void splitWide(long[] even, long[] odd, int pairs) {
    for (int i = 0; i < pairs; i++) {
      even[i] = halves[2 * i];
      odd[i] = halves[2 * i + 1];
    }
  }

  private void interleave(float[] even, float[] odd, int pairs) {
    for (int i = 0; i < pairs; i++) {
      elements.floats[2 * i] = even[i];
      elements.floats[2 * i + 1] = odd[i];
    }
  }

  private void interleave(double[] even, double[] odd, int pairs) {
    for (int i = 0; i < pairs; i++) {
      elements.doubles[2 * i] = even[i];
      elements.doubles[2 * i + 1] = odd[i];
    }
  }
}
