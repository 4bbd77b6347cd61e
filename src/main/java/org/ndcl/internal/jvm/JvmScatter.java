package org.ndcl.internal.jvm;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.jvm.interpreter.Interpreter;
import org.ndcl.internal.jvm.interpreter.Register;
import org.ndcl.internal.jvm.interpreter.Scratch;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * The scatter primitive in Java. It applies the updates of each slice in order. One update covers a
 * run of {@code inner} evenly spaced elements. The common updates have loops of their own in {@code
 * jvm.index}, so this serves those that need the interpreter, such as mixed dtypes.
 */
final class JvmScatter {
  /** The most starts that are loaded, or neighbouring elements updated, at once. */
  private static final int LANES = 512;

  /** Updates one run, given the byte offsets of its first target element and its first value. */
  private interface Update {
    void apply(long to, long from);
  }

  private final ScatterPlan plan;
  private final HostBytes target;
  private final HostBytes values;
  private final long inner;
  private final long targetStep;
  private final long valueStep;
  private final long updateStep;
  private final int targetSize;
  private final int valueSize;

  // The range of start positions for which a whole run lies within the target.
  private final long lowest;
  private final long highest;

  private JvmScatter(ScatterPlan plan) {
    this.plan = plan;
    this.target = plan.target().block().awaitBytes();
    this.values = plan.values().block().awaitBytes();
    this.inner = plan.values().layout().shape().get(2);
    this.targetSize = plan.target().type().itemSize();
    this.valueSize = plan.values().type().itemSize();
    this.targetStep = plan.step() * targetSize;
    this.updateStep = plan.values().layout().stride(1) * valueSize;
    this.valueStep = plan.values().layout().stride(2) * valueSize;
    long reach = (inner - 1) * plan.step();
    this.lowest = plan.target().layout().lowest() - Math.min(reach, 0);
    this.highest = plan.target().layout().highest() - Math.max(reach, 0);
  }

  static void run(ScatterPlan plan) {
    Layout values = plan.values().layout();
    Parallel.forRanges(values.shape().get(0), values.size(), new JvmScatter(plan)::updateSlices);
  }

  private void updateSlices(long from, long to) {
    HostBytes offsets = plan.offsets().block().awaitBytes();
    HostBytes starts = plan.starts().block().awaitBytes();
    Layout source = plan.values().layout();
    long firstStart = plan.starts().layout().offset();
    long updates = source.shape().get(1);
    try (Scratch scratch = Scratch.open()) {
      Update update = chooseUpdate(scratch);
      Register loaded = scratch.take(DType.INT64, LANES);
      for (long slice = from; slice < to; slice++) {
        long base =
            plan.target().layout().offset()
                + offsets.longAt(plan.offsets().layout().offset() + slice);
        long first = source.offset() + slice * source.stride(0);
        for (long done = 0; done < updates; done += LANES) {
          int count = (int) Math.min(LANES, updates - done);
          loaded.move(starts, (firstStart + done) * Long.BYTES, Long.BYTES, 0, count, true);
          updateRuns(update, base, loaded.longs, count, first * valueSize + done * updateStep);
        }
      }
    }
  }

  private void updateRuns(Update update, long base, long[] starts, int count, long from) {
    for (int i = 0; i < count; i++) {
      long place = base + starts[i];
      if (place >= lowest && place <= highest) {
        update.apply(place * targetSize, from + i * updateStep);
      }
    }
  }

  private Update chooseUpdate(Scratch scratch) {
    Program combine = plan.combine();
    if (combine == null) {
      return this::overwrite;
    }
    Interpreter interpreter = new Interpreter(combine, null, scratch, (int) Math.min(inner, LANES));
    return (to, from) -> interpret(interpreter, to, from);
  }

  private void overwrite(long to, long from) {
    int size = Math.min(targetSize, Long.BYTES);
    for (long k = 0; k < inner; k++) {
      for (int part = 0; part < targetSize; part += size) {
        target.putBits(
            to + k * targetStep + part, size, values.bitsAt(from + k * valueStep + part, size));
      }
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
