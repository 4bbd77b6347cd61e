package org.ndcl.internal.ops.signal;

import static java.util.Objects.requireNonNull;

import java.util.stream.IntStream;
import org.ndcl.core.Axes;
import org.ndcl.core.ConvolveMode;
import org.ndcl.core.DType;
import org.ndcl.core.FftNorm;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.FftLengths;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;

/** Convolves over any axes by multiplying spectra. */
public final class FftConvolution {
  private static final String FUNCTION = "fftconvolve";

  private FftConvolution() {}

  public static Tensor of(Tensor a, Tensor b, ConvolveMode mode, Axes named) {
    requireNonNull(mode, "mode");
    Devices.requireSame(FUNCTION, a, b);
    if (a.ndim() != b.ndim()) {
      throw mismatch(a, b, "give arrays with the same number of axes, as expandDims makes them");
    }
    int[] chosen =
        AxisLists.normalize(FUNCTION, AxisArguments.named(FUNCTION, named, a.ndim()), a.ndim());
    DType dtype = Promotion.promote(SignalTypes.filtered(a), SignalTypes.filtered(b));
    try (Algebra work = new Algebra()) {
      if (a.size() == 0 || b.size() == 0) {
        return Temporaries.keep(work.owner().allocate(a, dtype, Shape.of(0)));
      }
      // Along an axis of length 1, a convolution is a product that broadcasts.
      int[] axes =
          IntStream.of(chosen)
              .filter(axis -> a.shape().get(axis) > 1 && b.shape().get(axis) > 1)
              .sorted()
              .toArray();
      long axisSet = AxisLists.toSet(axes);
      requireFit(a, b, mode, axisSet);
      Tensor y = padded(a, b, axes, work);
      for (int axis = 0; axis < a.ndim(); axis++) {
        long n = a.shape().get(axis);
        long m = b.shape().get(axis);
        boolean isConvolved = AxisLists.contains(axisSet, axis);
        long full = isConvolved ? n + m - 1 : Math.max(n, m);
        long kept =
            switch (mode) {
              case FULL -> full;
              case SAME -> n;
              case VALID -> isConvolved ? Math.abs(n - m) + 1 : full;
            };
        y = work.slice(y, axis, (full - kept) / 2, (full - kept) / 2 + kept);
      }
      return Temporaries.keep(work.owner().dense(y, dtype));
    }
  }

  /** The full convolution, followed by zeros up to lengths whose transforms are quick. */
  private static Tensor padded(Tensor a, Tensor b, int[] axes, Algebra work) {
    DType working = Promotion.promote(SignalTypes.working(a), SignalTypes.working(b));
    if (axes.length == 0) {
      return work.apply(Arithmetic.MULTIPLY, work.as(a, working), work.as(b, working));
    }
    long[] lengths = new long[axes.length];
    for (int i = 0; i < axes.length; i++) {
      long full = Lengths.sum(FUNCTION, a.shape().get(axes[i]), b.shape().get(axes[i]) - 1);
      // The search for a quick length would overflow, long after memory has run out.
      Lengths.product(FUNCTION, full, 4);
      lengths[i] = FftLengths.nextFast(full);
    }
    Fourier forward = Kind.isComplex(working) ? Fourier.FFT : Fourier.RFFT;
    Shape shape = Shape.of(lengths);
    Axes over = Axes.of(axes);
    try (Tensor left = forward.over(FUNCTION, work.as(a, working), shape, over, FftNorm.BACKWARD);
        Tensor right = forward.over(FUNCTION, work.as(b, working), shape, over, FftNorm.BACKWARD);
        Tensor product = Arithmetic.MULTIPLY.apply(left, right)) {
      return work.own(forward.opposite().over(FUNCTION, product, shape, over, FftNorm.BACKWARD));
    }
  }

  private static void requireFit(Tensor a, Tensor b, ConvolveMode mode, long axisSet) {
    boolean isLonger = false;
    boolean isShorter = false;
    for (int axis = 0; axis < a.ndim(); axis++) {
      long n = a.shape().get(axis);
      long m = b.shape().get(axis);
      if (AxisLists.contains(axisSet, axis)) {
        isLonger |= n > m;
        isShorter |= n < m;
      } else if (n != m && n != 1 && m != 1) {
        throw mismatch(a, b, "axis " + axis + " is not convolved, so give it equal lengths, or 1");
      }
    }
    if (mode == ConvolveMode.VALID && isLonger && isShorter) {
      throw mismatch(a, b, "for VALID, one must be at least as long as the other on every axis");
    }
  }

  private static IllegalArgumentException mismatch(Tensor a, Tensor b, String advice) {
    return new IllegalArgumentException(
        FUNCTION + ": the shapes are " + a.shape() + " and " + b.shape() + "; " + advice);
  }
}
