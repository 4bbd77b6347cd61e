package org.ndcl.internal.ops.signal;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Cascade;
import org.ndcl.internal.backend.FilterPlan;
import org.ndcl.internal.grad.Rules;
import org.ndcl.internal.grad.Saving;
import org.ndcl.internal.grad.Step;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.tracking.Tracking;

/**
 * One pass of a cascade along an axis, and its derivative.
 *
 * @param isBackward whether it runs from the last sample to the first
 * @param startsSteady as for a {@link FilterPlan}
 */
record RecursiveFilter(Cascade cascade, int axis, boolean isBackward, boolean startsSteady) {
  /** A GPU's segments are as short as it takes to have this many, within the next two bounds. */
  private static final long ENOUGH_SEGMENTS = 1 << 16;

  private static final long MIN_SEGMENT = 256;

  /** This bounds a work-group's time, which no splitting of a launch can shorten. */
  private static final long MAX_SEGMENT = 4096;

  /** A new array in C order. The input has single or double precision. */
  Tensor apply(Tensor x) {
    if (Tracking.sees(x)) {
      return Rules.record(() -> apply(x), Saving.NOTHING, this::pullBack, x);
    }
    try (Temporaries owner = new Temporaries()) {
      if (x.size() == 0) {
        return Temporaries.keep(owner.allocate(x, x.dtype(), x.shape()));
      }
      Tensor y = onDevice(x, owner);
      if (y != null) {
        return Temporaries.keep(y);
      }
      y = run(cascade, owner.on(x, JvmBackend.INSTANCE), length(x), null, owner);
      return Transfers.copy(y, x.backend(), y.dtype(), y.layout(), x.usmType());
    }
  }

  /** Null if no kernel of the device can run this filter accurately and in bounded time. */
  private @Nullable Tensor onDevice(Tensor x, Temporaries owner) {
    Backend device = x.backend();
    boolean hasDouble = device.supports(DType.FLOAT64);
    if (cascade.delays() > FilterPlan.MAX_KERNEL_DELAYS && !(device instanceof JvmBackend)) {
      return null;
    }
    if (device.usesCpuSchedule()) {
      return hasDouble ? run(cascade, x, length(x), null, owner) : null;
    }
    Cascade balanced = cascade.balanced();
    long wanted = Long.highestOneBit(x.size() / ENOUGH_SEGMENTS);
    long segment = Math.min(Math.max(wanted, MIN_SEGMENT), MAX_SEGMENT);
    double[] elements = Transitions.of(balanced, segment, length(x), hasDouble);
    if (elements == null || elements.length == 0) {
      // A state that grows too much for joining segments is also too much for pairs of floats.
      boolean isAccurate = hasDouble || elements != null;
      return isAccurate && length(x) <= MAX_SEGMENT
          ? run(balanced, x, length(x), null, owner)
          : null;
    }
    Options options =
        new Options("filter").add(device).add(Promotion.widestOn(device, DType.FLOAT64));
    return run(balanced, x, segment, owner.own(JavaData.load(elements, null, options)), owner);
  }

  private Tensor run(
      Cascade sections, Tensor x, long segment, @Nullable Tensor transitions, Temporaries owner) {
    Tensor y = owner.allocate(x, x.dtype(), x.shape());
    Tensor input = lines(Kind.isComplex(x.dtype()) ? owner.dense(x, x.dtype()) : x, owner);
    Tensor output = lines(y, owner);
    PrimitiveCall.run(
        (long) (2.0 * x.size() * sections.delays()),
        (primitives, in) ->
            primitives.filter(
                new FilterPlan(
                    sections,
                    startsSteady,
                    in.get(0),
                    in.get(1),
                    segment,
                    transitions == null ? null : in.get(2))),
        transitions == null
            ? new Tensor[] {input, output}
            : new Tensor[] {input, output, transitions});
    return y;
  }

  private Tensor lines(Tensor x, Temporaries owner) {
    Tensor lines = Fourier.around(x, axis, owner);
    return isBackward ? owner.view(lines, Rearranging.flip(lines.layout(), 1 << 1)) : lines;
  }

  private long length(Tensor x) {
    return x.shape().get(axis);
  }

  /**
   * The adjoint is the same filter in the other direction. A steady start adds the first sample
   * times the difference between the steady gain and the response to a step.
   */
  private void pullBack(Step step) {
    Tensor g = step.cotangent();
    Tensor back = step.own(new RecursiveFilter(cascade, axis, !isBackward, false).apply(g));
    step.add(0, back);
    if (startsSteady) {
      Tensor terms = step.minus(step.times(g, cascade.steadyGain()), back);
      Tensor first = step.sum(terms, Axes.of(axis).keepdims());
      long others = length(g) - 1;
      step.add(0, step.padded(first, axis, isBackward ? others : 0, isBackward ? 0 : others));
    }
  }
}
