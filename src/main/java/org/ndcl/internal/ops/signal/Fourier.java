package org.ndcl.internal.ops.signal;

import static java.util.Objects.requireNonNull;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.FftNorm;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.FftPlan;
import org.ndcl.internal.grad.SignalRules;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Reshaping;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.tracking.Tracking;

/** The discrete Fourier transforms, along one axis or over several. */
public enum Fourier {
  FFT("fft", false),
  IFFT("ifft", true),
  RFFT("rfft", false),
  IRFFT("irfft", true),
  HFFT("hfft", false),
  IHFFT("ihfft", true);

  private final String label;
  private final boolean inverse;

  Fourier(String label, boolean inverse) {
    this.label = label;
    this.inverse = inverse;
  }

  /** Along one axis, with the length that the input implies. */
  public Tensor along(Tensor x, Axes axes, FftNorm norm) {
    int axis = ArrayAxis.onlyAxis(label, axes, x.ndim());
    return along(x, impliedLength(x.shape().get(axis)), axis, norm);
  }

  public Tensor along(Tensor x, long length, int axis, FftNorm norm) {
    return apply(
        label,
        x,
        new long[] {length},
        new int[] {AxisLists.normalize(label, axis, x.ndim())},
        norm);
  }

  /**
   * Over several axes. Only the last of them is the real one of a real transform.
   *
   * @param lengths null for those that the input implies
   * @param axes may name an axis twice, as in NumPy. With lengths, {@link Axes#ALL} stands for as
   *     many of the last axes.
   */
  public Tensor over(String function, Tensor x, @Nullable Shape lengths, Axes axes, FftNorm norm) {
    int[] named =
        lengths != null && axes.equals(Axes.ALL)
            ? IntStream.range(-lengths.ndim(), 0).toArray()
            : AxisArguments.named(function, axes, x.ndim());
    if (lengths != null && lengths.ndim() != named.length) {
      throw new IllegalArgumentException(
          function + ": s is " + lengths + " for " + axes + "; give one length for each axis");
    }
    if (named.length == 0) {
      return overNoAxis(function, x);
    }
    int[] each = new int[named.length];
    long[] implied = new long[named.length];
    for (int i = 0; i < named.length; i++) {
      each[i] = AxisLists.normalize(function, named[i], x.ndim());
      implied[i] = x.shape().get(each[i]);
    }
    if (lengths != null) {
      return apply(function, x, lengths.toArray(), each, norm);
    }
    implied[each.length - 1] = impliedLength(implied[each.length - 1]);
    return apply(function, x, implied, each, norm);
  }

  /** The transform that undoes this one. */
  public Fourier opposite() {
    return switch (this) {
      case FFT -> IFFT;
      case IFFT -> FFT;
      case RFFT -> IRFFT;
      case IRFFT -> RFFT;
      case HFFT -> IHFFT;
      case IHFFT -> HFFT;
    };
  }

  public boolean takesReal() {
    return this == RFFT || this == IHFFT;
  }

  public boolean givesReal() {
    return this == IRFFT || this == HFFT;
  }

  private long impliedLength(long inputLength) {
    return givesReal() ? Lengths.product(label, Math.max(inputLength - 1, 0), 2) : inputLength;
  }

  private Tensor overNoAxis(String function, Tensor x) {
    if (takesReal() || givesReal()) {
      throw new IllegalArgumentException(
          function + ": no axis of shape " + x.shape() + " is named; a real transform needs one");
    }
    Layout layout = Layout.contiguous(x.shape(), Order.C);
    return Planner.copy(x, complexType(x.dtype()), layout, x.usmType());
  }

  private Tensor apply(String function, Tensor x, long[] lengths, int[] axes, FftNorm norm) {
    requireNonNull(norm, "norm");
    if (takesReal() && Kind.isComplex(x.dtype())) {
      throw new IllegalArgumentException(
          function
              + ": the input is "
              + x.dtype()
              + "; give a real array, or use a complex transform");
    }
    for (int i = 0; i < axes.length; i++) {
      if (lengths[i] < 1) {
        throw new IllegalArgumentException(
            function
                + ": the transform along axis "
                + axes[i]
                + " of shape "
                + x.shape()
                + " would have "
                + lengths[i]
                + " points; give a length of 1 or more");
      }
    }
    int last = axes.length - 1;
    Tensor result = Temporaries.keep(x);
    for (int step = 0; step <= last; step++) {
      // The real axis comes first on the way from real data, and last on the way back.
      int i = givesReal() ? step : last - step;
      Fourier kind = i == last ? this : inverse ? IFFT : FFT;
      try (Tensor previous = result) {
        result = kind.transform(previous, lengths[i], axes[i], norm);
      }
    }
    return result;
  }

  private Tensor transform(Tensor x, long length, int axis, FftNorm norm) {
    DType complex = complexType(x.dtype());
    DType real = Kind.part(complex);
    long half = length / 2 + 1;
    Shape shape = x.shape().with(axis, takesReal() ? half : length);
    try (Temporaries owner = new Temporaries()) {
      long used = Math.min(x.shape().get(axis), givesReal() ? half : length);
      Tensor points = used < x.shape().get(axis) ? owner.slice(x, axis, 0, used) : x;
      if (Tracking.sees(x)) {
        return SignalRules.transform(
            this, points, length, axis, norm, () -> transform(x, length, axis, norm));
      }
      Tensor result = owner.allocate(x, givesReal() ? real : complex, shape);
      if (x.size() == 0) {
        Planner.fill(result, Scalar.ofComplex(0, 0, result.dtype()));
      } else {

        boolean readsReal = !givesReal() && !Kind.isComplex(x.dtype());

        Tensor input = owner.as(points, readsReal ? real : complex);
        // Each point takes about log2(length) operations.
        double work = (double) result.size() * (Long.SIZE - Long.numberOfLeadingZeros(length));
        double scale = scale(length, norm);
        PrimitiveCall.run(
            (long) work,
            (primitives, operands) ->
                primitives.fft(
                    new FftPlan(operands.get(0), operands.get(1), length, inverse, scale)),
            around(input, axis, owner),
            around(result, axis, owner));
      }
      // NumPy computes FLOAT16 in single precision too, and rounds a real result back.
      boolean halves = givesReal() && x.dtype() == DType.FLOAT16;
      return Temporaries.keep(halves ? owner.as(result, DType.FLOAT16) : result);
    }
  }

  private double scale(long length, FftNorm norm) {
    if (norm == FftNorm.ORTHO) {
      return 1 / Math.sqrt((double) length);
    }
    return inverse == (norm == FftNorm.BACKWARD) ? 1 / (double) length : 1;
  }

  private static DType complexType(DType type) {
    boolean single = type == DType.FLOAT16 || Kind.part(type) == DType.FLOAT32;
    return single ? DType.COMPLEX64 : DType.COMPLEX128;
  }

  /** Three axes: those before the given one, itself, and those after it. */
  static Tensor around(Tensor x, int axis, Temporaries owner) {
    long outer = 1;
    for (int before = 0; before < axis; before++) {
      outer *= x.shape().get(before);
    }
    long length = x.shape().get(axis);
    Shape shape = Shape.of(outer, length, x.size() / outer / length);
    Layout view = Reshaping.view(x.layout(), shape, Order.C);
    return view == null ? owner.reshape(x, shape.toArray()) : owner.view(x, view);
  }
}
