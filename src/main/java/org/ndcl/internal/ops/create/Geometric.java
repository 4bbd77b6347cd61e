package org.ndcl.internal.ops.create;

import java.util.Objects;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.core.SortDirection;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.reduce.Scans;

/** Sequences in which each element is a constant multiple of the one before. */
public final class Geometric {
  private Geometric() {}

  public static Tensor logspace(
      double start, double stop, long num, boolean endpoint, double base, Options options) {
    try (Temporaries temporaries = new Temporaries()) {
      Tensor exponents = temporaries.own(exponents(start, stop, num, endpoint, options));
      Scalar factor = Scalar.ofComplex(base, 0, DType.FLOAT64);
      return powers(options, temporaries, Formulas.of(Op.POW), factor, exponents);
    }
  }

  public static Tensor geomspace(
      double start, double stop, long num, boolean endpoint, Options options) {
    if (!(Math.signum(start) * Math.signum(stop) > 0)) {
      throw options.error(
          "no geometric sequence leads from "
              + start
              + " to "
              + stop
              + "; give ends of one sign, neither of them 0");
    }
    double low = StrictMath.log10(Math.abs(start));
    double high = StrictMath.log10(Math.abs(stop));
    try (Temporaries temporaries = new Temporaries()) {
      Tensor exponents = temporaries.own(exponents(low, high, num, endpoint, options));
      return powers(
          options,
          temporaries,
          Geometric::withExactEnds,
          exponents,
          Scalar.ofComplex(start, 0, exponents.dtype()),
          Scalar.ofComplex(stop, 0, exponents.dtype()),
          temporaries.counting(exponents, num),
          Scalar.ofLong(endpoint ? num - 1 : num));
    }
  }

  /** The powers of each element of a vector, as the rows of a matrix in C order. */
  public static Tensor vander(Tensor x, long columns, SortDirection powers) {
    if (x.ndim() != 1 || columns < 0) {
      throw new IllegalArgumentException(
          "vander: got shape "
              + x.shape()
              + " and "
              + columns
              + " columns; give a vector, and 0 columns or more");
    }
    boolean rises = Objects.requireNonNull(powers, "powers") == SortDirection.ASCENDING;
    DType type = Promotion.promote(x.dtype(), DType.INT64);
    try (Temporaries temporaries = new Temporaries()) {
      if (columns == 0) {
        return Temporaries.keep(temporaries.allocate(x, type, x.shape().append(0)));
      }
      Layout repeated =
          new Layout(
              x.shape().append(columns - 1),
              new long[] {x.layout().stride(0), 0},
              x.layout().offset());
      Tensor rising =
          temporaries.own(
              Scans.cumulativeProd(
                  temporaries.view(x, repeated), Axes.of(1), type, Initial.INCLUDED));
      return rises
          ? Temporaries.keep(rising)
          : Copying.dense(temporaries.own(Views.flip(rising, Axes.of(1))), type);
    }
  }

  /** A power magnifies its exponent's error, so these are FLOAT64, on {@code jvm} if need be. */
  private static Tensor exponents(
      double start, double stop, long num, boolean endpoint, Options options) {
    options.allow(Options.Key.DTYPE, Options.Key.DEVICE, Options.Key.USM_TYPE);
    Backend device = options.deviceOrDefault(options.dtype(DType.FLOAT64));
    Tensor.requireSupport(device, options.dtype(DType.FLOAT64));
    Options working =
        new Options(options.function())
            .add(DType.FLOAT64)
            .add(options.usmType(UsmType.DEVICE))
            .preferring(Devices.orJvm(device, DType.FLOAT64));
    return Ranges.linspace(start, stop, num, endpoint, working);
  }

  /** The formula's results, in the dtype and on the device that the options ask for. */
  private static Tensor powers(
      Options options, Temporaries owner, Formula formula, Object... operands) {
    DType type = options.dtype(DType.FLOAT64);
    Tensor powers =
        owner.own(Elementwise.apply(options.function(), type, OpCost.COSTLY, formula, operands));
    Backend device = options.deviceOrDefault(type);
    return Temporaries.keep(device.supports(DType.FLOAT64) ? powers : owner.on(powers, device));
  }

  /** Takes the exponent, the two ends, the index and the index of the second end. */
  private static Value withExactEnds(Value... x) {
    Term start = x[1].real();
    Term index = x[3].real();
    Term power = start.constant(10).apply(Op.POW, x[0].real()).apply(Op.COPYSIGN, start);
    Term later = index.isEqual(x[4].real()).select(x[2].real(), power);
    return Value.of(Formulas.isZero(index).select(start, later));
  }
}
