package org.ndcl.internal.ops.signal;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import org.ndcl.core.ConvolveMode;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Cascade;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.grad.Rules;
import org.ndcl.internal.grad.Saving;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.tracking.Tracking;

/**
 * Filters that are given by their coefficients. Those are read into Java as doubles, so they may
 * lie on any device, and keep their digits whatever the signal's precision.
 */
public final class Filters {
  static final int SECTION_LENGTH = 6;

  private Filters() {}

  public static Tensor sosfilt(Object sos, Tensor x, int namedAxis) {
    try (Algebra work = new Algebra()) {
      Tensor rows = coefficients("sosfilt", "sos", sos, work);
      int axis = AxisLists.normalize("sosfilt", namedAxis, x.ndim());
      RecursiveFilter filter = new RecursiveFilter(sections("sosfilt", rows), axis, false, false);
      return result(pass(filter, rows, work.as(x, SignalTypes.working(x)), work), x, work);
    }
  }

  public static Tensor sosfiltfilt(Object sos, Tensor x, int namedAxis) {
    try (Algebra work = new Algebra()) {
      Tensor rows = coefficients("sosfiltfilt", "sos", sos, work);
      Cascade cascade = sections("sosfiltfilt", rows);
      int axis = AxisLists.normalize("sosfiltfilt", namedAxis, x.ndim());
      long length = x.shape().get(axis);
      long pad = padLength(cascade);
      if (length <= pad) {
        throw new IllegalArgumentException(
            "sosfiltfilt: axis %d of shape %s is too short to pad with %d samples at each end; give at least %d samples or a filter of lower order, or use sosfilt"
                .formatted(axis, x.shape(), pad, pad + 1));
      }
      if (!Double.isFinite(cascade.steadyGain())) {
        throw new IllegalArgumentException(
            "sosfiltfilt: the filter's gain at frequency 0 is "
                + cascade.steadyGain()
                + ", so it has no steady state to start from; give a stable filter, or use sosfilt");
      }
      Tensor signal = work.as(x, SignalTypes.working(x));
      List<Tensor> parts =
          List.of(
              mirrored(signal, axis, 0, 1, pad, work),
              signal,
              mirrored(signal, axis, length - 1, length - 1 - pad, pad, work));
      Tensor forward;
      try (Tensor padded = Joining.along("sosfiltfilt", parts, axis)) {
        forward = pass(new RecursiveFilter(cascade, axis, false, true), rows, padded, work);
      }
      Tensor both = pass(new RecursiveFilter(cascade, axis, true, true), rows, forward, work);
      return result(work.slice(both, axis, pad, pad + length), x, work);
    }
  }

  public static Tensor lfilter(Object b, Object a, Tensor x, int namedAxis) {
    try (Algebra work = new Algebra()) {
      Tensor numerator = polynomial("b", b, work);
      Tensor denominator = polynomial("a", a, work);
      int axis = AxisLists.normalize("lfilter", namedAxis, x.ndim());
      Tensor signal = work.as(x, SignalTypes.working(x));
      return result(work.own(ratio(numerator, denominator, signal, axis)), x, work);
    }
  }

  /** {@link #lfilter} for two vectors, and a signal in single or double precision. */
  static Tensor ratio(Tensor b, Tensor a, Tensor x, int axis) {
    if (Tracking.sees(b, a) && x.size() > 0) {
      return Rules.record(
          () -> ratio(b, a, x, axis),
          Saving.INPUTS_AND_RESULTS,
          step -> CoefficientRules.pullBack(step, axis),
          b,
          a,
          x);
    }
    double[] numerator = ElementReads.flat("lfilter", b, double[].class);
    double[] denominator = ElementReads.flat("lfilter", a, double[].class);
    double leading = denominator[0];
    if (leading == 0) {
      throw new IllegalArgumentException(
          "lfilter: a[0] is 0, and the result would be divided by it; give another first coefficient");
    }
    Arrays.setAll(numerator, k -> numerator[k] / leading);
    Arrays.setAll(denominator, k -> denominator[k] / leading);
    if (denominator.length == 1 && x.size() > 0) {
      return withoutFeedback(numerator, x, axis);
    }
    int length = Math.max(Math.max(numerator.length, denominator.length), 2);
    Cascade cascade =
        new Cascade(
            new double[][] {Arrays.copyOf(numerator, length)},
            new double[][] {Arrays.copyOf(denominator, length)});
    return new RecursiveFilter(cascade, axis, false, false).apply(x);
  }

  /** Applies a filter that was read from {@code sos}. */
  private static Tensor pass(RecursiveFilter filter, Tensor sos, Tensor x, Algebra work) {
    return work.own(
        Tracking.sees(sos) && x.size() > 0
            ? Rules.recordAs(() -> filter.apply(x), CoefficientRules.composed(filter, sos, x, work))
            : filter.apply(x));
  }

  /**
   * Convolves all lines as one vector, with zeros between them. Unlike a recursion, that forgets a
   * NaN once the taps have passed it.
   */
  private static Tensor withoutFeedback(double[] numerator, Tensor x, int axis) {
    long length = x.shape().get(axis);
    double[] used = Arrays.copyOf(numerator, (int) Math.min(numerator.length, length));
    int[] along = {axis};
    int[] last = {-1};
    try (Algebra work = new Algebra()) {
      Options options = new Options("lfilter").add(x.backend()).add(x.usmType());
      Tensor taps = work.own(JavaData.load(used, null, options.add(Kind.part(x.dtype()))));
      Tensor lines = work.own(Views.moveaxis(x, along, last));
      Tensor spaced = work.padded(lines, x.ndim() - 1, 0, used.length - 1);
      Tensor sums = work.own(Convolution.of(work.reshape(spaced, -1), taps, ConvolveMode.FULL));
      sums = work.reshape(work.slice(sums, 0, 0, spaced.size()), spaced.shape().toArray());
      return Views.moveaxis(work.slice(sums, -1, 0, length), last, along);
    }
  }

  private static Tensor result(Tensor y, Tensor x, Algebra work) {
    return Temporaries.keep(work.owner().dense(y, SignalTypes.filtered(x)));
  }

  /** Some samples, turned by half a circle about the sample at one end. */
  private static Tensor mirrored(
      Tensor x, int axis, long end, long start, long count, Algebra work) {
    Tensor samples = work.flip(work.slice(x, axis, start, start + count), axis);
    Tensor centre = work.slice(x, axis, end, end + 1);
    return work.minus(work.plus(centre, centre), samples);
  }

  /** Three times the length of the whole filter's longer polynomial, as in SciPy. */
  private static long padLength(Cascade cascade) {
    int shortNumerators = 0;
    int shortDenominators = 0;
    for (int section = 0; section < cascade.sections(); section++) {
      shortNumerators += cascade.weights(section)[2] == 0 ? 1 : 0;
      shortDenominators += cascade.weights(section)[4] == 0 ? 1 : 0;
    }
    return 3L * (cascade.delays() + 1 - Math.min(shortNumerators, shortDenominators));
  }

  private static Cascade sections(String function, Tensor sos) {
    Shape shape = sos.shape();
    if (shape.ndim() == 0 || shape.ndim() > 2 || shape.get(-1) != SECTION_LENGTH) {
      throw new IllegalArgumentException(
          function
              + ": sos has shape "
              + shape
              + "; give a row of b0, b1, b2, 1, a1 and a2 for each section, as butter does");
    }
    double[] values = ElementReads.flat(function, sos, double[].class);
    double[][] numerators = new double[values.length / SECTION_LENGTH][];
    double[][] denominators = new double[numerators.length][];
    for (int s = 0, at = 0; s < numerators.length; s++, at += SECTION_LENGTH) {
      numerators[s] = Arrays.copyOfRange(values, at, at + 3);
      denominators[s] = Arrays.copyOfRange(values, at + 3, at + SECTION_LENGTH);
      if (denominators[s][0] != 1) {
        throw new IllegalArgumentException(
            "%s: sos[%d, 3] is %s, but must be 1; divide that row by it"
                .formatted(function, s, denominators[s][0]));
      }
    }
    return new Cascade(numerators, denominators);
  }

  private static Tensor polynomial(String name, Object given, Algebra work) {
    Tensor array = coefficients("lfilter", name, given, work);
    if (array.ndim() > 1) {
      throw new IllegalArgumentException(
          "lfilter: %s has shape %s; give a vector, or use sosfilt for sections"
              .formatted(name, array.shape()));
    }
    return work.reshape(array, -1);
  }

  private static Tensor coefficients(String function, String name, Object given, Algebra work) {
    Tensor array = ArrayAccess.get().tensorIfArray(requireNonNull(given, name));
    if (array == null) {
      array = work.own(JavaData.load(given, null, new Options(function).add(JvmBackend.INSTANCE)));
    }
    if (array.size() == 0 || Kind.isComplex(array.dtype())) {
      throw new IllegalArgumentException(
          "%s: %s is %s of shape %s; give real coefficients, and at least one"
              .formatted(function, name, array.dtype(), array.shape()));
    }
    return array;
  }
}
