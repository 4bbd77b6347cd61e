package org.ndcl.internal.jvm;

import java.util.function.LongBinaryOperator;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.jvm.interpreter.BitOperations;
import org.ndcl.internal.jvm.interpreter.Conversions;
import org.ndcl.internal.jvm.interpreter.Interpreter;
import org.ndcl.internal.jvm.interpreter.Register;
import org.ndcl.internal.jvm.interpreter.Scratch;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * The scatter primitive in Java. It applies the updates of each slice in order. One update covers a
 * run of {@code inner} evenly spaced elements.
 */
final class JvmScatter {
  /** The most starts that are loaded, or neighbouring elements updated, at once. */
  private static final int LANES = 512;

  /** From this run length on, the interpreter's loops beat updating one element at a time. */
  private static final int INTERPRETER_THRESHOLD = 32;

  /** Updates one run, given the byte offsets of its first target element and its first value. */
  private interface Update {
    void apply(long to, long from);
  }

  /**
   * Applies the updates at {@code base + starts[i]}; {@code from} is the first value's byte offset.
   */
  private interface Batch {
    void apply(long base, long[] starts, int count, long from);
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
      Batch batch = chooseBatch(scratch);
      Register loaded = scratch.take(DType.INT64, LANES);
      for (long slice = from; slice < to; slice++) {
        long base =
            plan.target().layout().offset()
                + offsets.longAt(plan.offsets().layout().offset() + slice);
        long first = source.offset() + slice * source.stride(0);
        for (long done = 0; done < updates; done += LANES) {
          int count = (int) Math.min(LANES, updates - done);
          loaded.move(starts, (firstStart + done) * Long.BYTES, Long.BYTES, 0, count, true);
          batch.apply(base, loaded.longs, count, first * valueSize + done * updateStep);
        }
      }
    }
  }

  private Batch chooseBatch(Scratch scratch) {
    Program combine = plan.combine();
    LongBinaryOperator direct = combine == null ? (old, value) -> value : BitOperations.of(combine);
    if (inner == 1 && direct != null && targetSize <= Long.BYTES) {
      Register loaded = scratch.take(Register.integerOfSize(valueSize), LANES);
      Register bits = valueSize == Long.BYTES ? loaded : scratch.take(DType.INT64, LANES);
      return (base, starts, count, from) -> {
        loaded.move(values, from, updateStep, 0, count, true);
        if (bits != loaded) {
          Conversions.convert(loaded, bits, count, scratch);
        }
        updateElements(direct, base, starts, bits.longs, count);
      };
    }
    Update update = chooseUpdate(scratch);
    return (base, starts, count, from) -> updateRuns(update, base, starts, count, from);
  }

  private void updateElements(
      LongBinaryOperator operation, long base, long[] starts, long[] bits, int count) {
    for (int i = 0; i < count; i++) {
      long place = base + starts[i];
      if (place >= lowest && place <= highest) {
        long at = place * targetSize;
        long old = target.bitsAt(at, targetSize);
        target.putBits(at, targetSize, operation.applyAsLong(old, bits[i]));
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
    LongBinaryOperator direct = inner < INTERPRETER_THRESHOLD ? BitOperations.of(combine) : null;
    if (direct != null) {
      return (to, from) -> combineEach(direct, to, from);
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

  private void combineEach(LongBinaryOperator operation, long to, long from) {
    for (long k = 0; k < inner; k++) {
      long at = to + k * targetStep;
      long value = values.bitsAt(from + k * valueStep, targetSize);
      target.putBits(at, targetSize, operation.applyAsLong(target.bitsAt(at, targetSize), value));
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
