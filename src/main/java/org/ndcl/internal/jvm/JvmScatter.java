package org.ndcl.internal.jvm;

import java.util.function.LongBinaryOperator;
import org.ndcl.internal.backend.HostBytes;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.backend.Program;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.layout.Layout;

/** Makes a scatter's updates one after another. */
final class JvmScatter {
  /** The most neighbouring elements that a program updates at once. */
  private static final int LANES = 512;

  /** With this many neighbours, the interpreter's loops beat one element at a time. */
  private static final int LONG_RUN = 32;

  /**
   * Updates a run of elements; the arguments are the byte offsets of its first and its first value.
   */
  private interface Update {
    void apply(long to, long from);
  }

  private final ScatterPlan plan;
  private final HostBytes target;
  private final HostBytes values;
  private final long inner;
  private final long targetStep;
  private final long valueStep;

  private JvmScatter(ScatterPlan plan) {
    this.plan = plan;
    this.target = plan.target().block().awaitBytes();
    this.values = plan.values().block().awaitBytes();
    this.inner = plan.values().layout().shape().get(2);
    this.targetStep = plan.step() * plan.target().type().itemSize();
    this.valueStep = plan.values().layout().stride(2) * plan.values().type().itemSize();
  }

  static void run(ScatterPlan plan) {
    Layout values = plan.values().layout();
    Parallel.forRanges(values.shape().get(0), values.size(), new JvmScatter(plan)::updateSlices);
  }

  private void updateSlices(long from, long to) {
    try (Scratch scratch = Scratch.open()) {
      updateSlices(from, to, chooseUpdate(scratch));
    }
  }

  private void updateSlices(long from, long to, Update update) {
    HostBytes offsets = plan.offsets().block().awaitBytes();
    HostBytes starts = plan.starts().block().awaitBytes();
    Layout whole = plan.target().layout();
    Layout source = plan.values().layout();
    long reach = (inner - 1) * plan.step();
    long lowest = whole.lowest() - Math.min(reach, 0);
    long highest = whole.highest() - Math.max(reach, 0);
    long firstStart = plan.starts().layout().offset();
    int targetSize = plan.target().type().itemSize();
    int valueSize = plan.values().type().itemSize();
    long updates = source.shape().get(1);
    for (long slice = from; slice < to; slice++) {
      long base = whole.offset() + offsets.longAt(plan.offsets().layout().offset() + slice);
      long value = source.offset() + slice * source.stride(0);
      for (long i = 0; i < updates; i++, value += source.stride(1)) {
        long place = base + starts.longAt(firstStart + i);
        if (place >= lowest && place <= highest) {
          update.apply(place * targetSize, value * valueSize);
        }
      }
    }
  }

  private Update chooseUpdate(Scratch scratch) {
    Program combine = plan.combine();
    if (combine == null) {
      return this::overwrite;
    }
    LongBinaryOperator direct = inner < LONG_RUN ? BitOperations.of(combine) : null;
    if (direct != null) {
      return (to, from) -> combineEach(direct, to, from);
    }
    Interpreter interpreter = new Interpreter(combine, null, scratch, (int) Math.min(inner, LANES));
    return (to, from) -> interpret(interpreter, to, from);
  }

  private void overwrite(long to, long from) {
    int itemSize = plan.target().type().itemSize();
    int size = Math.min(itemSize, Long.BYTES);
    for (long k = 0; k < inner; k++) {
      for (int part = 0; part < itemSize; part += size) {
        target.putBits(
            to + k * targetStep + part, size, values.bitsAt(from + k * valueStep + part, size));
      }
    }
  }

  private void combineEach(LongBinaryOperator operation, long to, long from) {
    int size = plan.target().type().itemSize();
    for (long k = 0; k < inner; k++) {
      long at = to + k * targetStep;
      long value = values.bitsAt(from + k * valueStep, size);
      target.putBits(at, size, operation.applyAsLong(target.bitsAt(at, size), value));
    }
  }

  private void interpret(Interpreter interpreter, long to, long from) {
    int parts = Kind.parts(plan.target().type());
    for (long done = 0; done < inner; done += LANES) {
      int count = (int) Math.min(LANES, inner - done);
      long at = to + done * targetStep;
      for (int part = 0; part < parts; part++) {
        Register old = interpreter.register(part);
        Register value = interpreter.register(parts + part);
        old.move(target, at + (long) part * old.type.itemSize(), targetStep, 0, count, true);
        value.move(
            values,
            from + done * valueStep + (long) part * value.type.itemSize(),
            valueStep,
            0,
            count,
            true);
      }
      interpreter.run(count);
      for (int part = 0; part < parts; part++) {
        Register result = interpreter.result(part);
        result.move(target, at + (long) part * result.type.itemSize(), targetStep, 0, count, false);
      }
    }
  }
}
