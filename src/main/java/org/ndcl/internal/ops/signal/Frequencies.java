package org.ndcl.internal.ops.signal;

import java.util.Arrays;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.arrange.Rolling;
import org.ndcl.internal.ops.create.Ranges;

/** The frequencies of a Fourier transform's results, and their order. */
public final class Frequencies {
  private Frequencies() {}

  public static Tensor fftfreq(long n, double spacing, Options options) {
    return frequencies(n, spacing, n, n - n / 2, options);
  }

  public static Tensor rfftfreq(long n, double spacing, Options options) {
    return frequencies(n, spacing, n / 2 + 1, n / 2 + 1, options);
  }

  public static Tensor fftshift(Tensor x, Axes axes) {
    return rollByHalf("fftshift", x, axes, 1);
  }

  public static Tensor ifftshift(Tensor x, Axes axes) {
    return rollByHalf("ifftshift", x, axes, -1);
  }

  private static Tensor frequencies(
      long n, double spacing, long count, long firstNegative, Options options) {
    if (n < 1 || spacing == 0) {
      throw options.error(
          "n is " + n + " and d is " + spacing + "; n must be 1 or more, and d must not be 0");
    }
    DType type = options.dtype(DType.FLOAT64);
    if (Kind.of(type) != Kind.FLOAT) {
      throw options.error(type + " cannot hold frequencies; ask for a real floating-point dtype");
    }
    DType working = Formulas.arithmeticType(type);
    Formula formula =
        x -> {
          Term index = x[0].real();
          Term cycles = index.isLess(x[1].real()).select(index, index.minus(x[2].real()));
          return Value.of(cycles.to(working).times(x[3].real()));
        };
    return Ranges.generate(
        type,
        count,
        options,
        formula,
        Scalar.ofLong(firstNegative),
        Scalar.ofLong(n),
        Scalar.ofComplex(1 / ((double) n * spacing), 0, working));
  }

  private static Tensor rollByHalf(String function, Tensor x, Axes axes, int direction) {
    int[] named = AxisArguments.named(function, axes, x.ndim());
    if (named.length == 0) {
      return Copying.dense(x, x.dtype());
    }
    long[] shifts =
        Arrays.stream(named)
            .map(axis -> AxisLists.normalize(function, axis, x.ndim()))
            .mapToLong(axis -> direction * (x.shape().get(axis) / 2))
            .toArray();
    return Rolling.roll(x, shifts, Axes.of(named));
  }
}
