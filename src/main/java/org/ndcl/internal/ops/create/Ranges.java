package org.ndcl.internal.ops.create;

import static org.ndcl.internal.ir.math.Formulas.isFloat;
import static org.ndcl.internal.ir.math.Formulas.isZero;

import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Options;

/** Evenly spaced values, which the device computes from each element's index. */
public final class Ranges {
  private Ranges() {}

  public static Tensor arange(long start, long stop, long step, Options options) {
    requireStep((double) step, options);
    // The span, the size of the step and their quotient all fit 64 bits without a sign.
    boolean isEmpty = step > 0 ? stop <= start : stop >= start;
    long span = step > 0 ? stop - start : start - stop;
    long length = isEmpty ? 0 : Long.divideUnsigned(span - 1, step > 0 ? step : -step) + 1;
    requireLength(Integers.unsignedToDouble(length), options);
    DType type = options.dtype(DType.INT64);
    Scalar first = JavaScalars.convert(options.function(), length > 0 ? start : 0, type);
    Scalar second =
        length > 1 ? JavaScalars.convert(options.function(), start + step, type) : first;
    return progression(first, second, length, options);
  }

  public static Tensor arange(double start, double stop, double step, Options options) {
    requireStep(step, options);
    double steps = (stop - start) / step;
    // A quotient that underflows to +0 still stands for a part of a step.
    boolean underflows = start != stop && Double.compare(steps, 0.0) == 0;
    long length = underflows ? 1 : length(Math.ceil(steps), options);
    DType type = options.dtype(DType.FLOAT64);
    Scalar first = Scalar.ofComplex(start, 0, type);
    Scalar second = length > 1 ? Scalar.ofComplex(start + step, 0, type) : first;
    return progression(first, second, length, options);
  }

  public static Tensor linspace(
      double start, double stop, long num, boolean endpoint, Options options) {
    DType type = options.dtype(DType.FLOAT64);
    return spaced(type, num, endpoint, options, Complex.of(start, 0), Complex.of(stop, 0));
  }

  public static Tensor linspace(
      Complex start, Complex stop, long num, boolean endpoint, Options options) {
    DType type = options.dtype(DType.COMPLEX128);
    if (!Kind.isComplex(type)) {
      throw options.error(type + " cannot hold " + start + "; give real ends or a complex dtype");
    }
    return spaced(type, num, endpoint, options, start, stop);
  }

  /** As in NumPy, the step is the difference of the first two elements after their rounding. */
  private static Tensor progression(Scalar first, Scalar second, long length, Options options) {
    DType type = first.type();
    if (type == DType.BOOL && length > 2) {
      throw options.error("BOOL has 2 values, not " + length + "; ask for an integer dtype");
    }
    DType working = type == DType.BOOL ? DType.INT8 : Formulas.arithmeticType(Kind.part(type));
    Formula formula =
        x -> {
          Term index = x[0].real();
          Term start = x[1].real();
          Term next = x[2].real();
          Term value = start.plus(index.to(working).times(next.minus(start)));
          if (!isFloat(value)) {
            return Value.of(value);
          }
          Term given = isZero(index).select(start, next);
          return Value.of(index.isLess(index.constant(2)).select(given, value));
        };
    return generate(type, length, options, formula, first.as(working), second.as(working));
  }

  private static Tensor spaced(
      DType type, long num, boolean endpoint, Options options, Complex start, Complex stop) {
    if (num < 0) {
      throw options.error("num is " + num + "; it must be 0 or more");
    }
    boolean hasDoubles = options.deviceOrDefault(type).supports(DType.FLOAT64);
    Spacing spacing =
        new Spacing(
            start, stop, Math.max(endpoint ? num - 1 : num, 1), Kind.isComplex(type), hasDoubles);
    Formula exact = spacing.formula();
    Formula formula =
        Kind.isInteger(type) ? x -> Value.of(exact.apply(x).real().apply(Op.FLOOR)) : exact;
    return generate(type, num, options, formula, spacing.parameters());
  }

  /** A vector whose formula gets each index, and then the parameters. */
  public static Tensor generate(
      DType type, long length, Options options, Formula formula, Scalar... parameters) {
    options.allow(Options.Key.DTYPE, Options.Key.DEVICE, Options.Key.USM_TYPE);
    return Elementwise.generate(
        options.function(),
        options.deviceOrDefault(type),
        options.usmType(UsmType.DEVICE),
        type,
        Shape.of(length),
        formula,
        parameters);
  }

  private static void requireStep(double step, Options options) {
    if (step == 0) {
      throw options.error("the step is 0; it must be positive or negative");
    }
  }

  private static long length(double steps, Options options) {
    requireLength(steps, options);
    return (long) Math.max(steps, 0);
  }

  private static void requireLength(double steps, Options options) {
    if (Double.isNaN(steps) || steps >= 0x1p63) {
      throw options.error(
          "the range has " + steps + " steps; give finite ends, and a step that suits them");
    }
  }
}
