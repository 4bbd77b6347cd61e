package org.ndcl.grad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.UnaryOperator;
import org.ndcl.Autodiff;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.DTypeKind;
import org.ndcl.core.Shape;
import org.ndcl.testing.NdAssertions;

/** Checks derivatives against central differences. */
public final class Differences {
  private static final double STEP = 1e-6;
  private static final double TOLERANCE = 2e-6;

  private Differences() {}

  /** Distinct numbers from 0.2 to 0.9 in no order, on the default device. */
  public static NdArray sample(long seed, Shape shape) {
    return Nd.asarray(new Random(seed).doubles(shape.size(), 0.2, 0.9).toArray(), shape);
  }

  public static NdArray of(double... values) {
    return Nd.asarray(values);
  }

  /** One real number to which every part of every element adds, each with its own weight. */
  public static NdArray weighted(NdArray y) {
    NdArray real =
        y.real().astype(DType.FLOAT64).multiply(sample(1, y.shape()).toDevice(y.device())).sum();
    return !Nd.isdtype(y.dtype(), DTypeKind.COMPLEX_FLOATING)
        ? real
        : real.add(y.imag().multiply(sample(2, y.shape()).toDevice(y.device())).sum());
  }

  /** Checks each element of the gradient, and returns that. */
  static NdArray assertGradient(UnaryOperator<NdArray> loss, NdArray x) {
    double[] values = x.toDoubleArray();
    Autodiff.ValueAndGrad<NdArray> found = Autodiff.valueAndGrad(loss, x);
    assertThat(x.toDoubleArray()).as("the caller's array").isEqualTo(values);
    assertClose("the value", found.value(), loss.apply(x.copy()));
    double[] expected = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      double[] unit = new double[values.length];
      unit[i] = 1;
      expected[i] = along(loss, x, Nd.asarray(unit, x.shape())).getDouble();
    }
    assertClose("the gradient", found.grad(), Nd.asarray(expected, x.shape()));
    return found.grad();
  }

  /** Checks forward mode, and the gradient's own derivative, in one direction. */
  static void assertHigherDerivatives(UnaryOperator<NdArray> loss, NdArray x) {
    NdArray direction = sample(3, x.shape()).subtract(0.5);
    assertClose("the jvp", Autodiff.jvp(loss, x, direction).tangent(), along(loss, x, direction));
    // The square makes the cotangents depend on x, also where the function is linear.
    UnaryOperator<NdArray> slope = u -> Autodiff.grad(v -> loss.apply(v).square(), u);
    assertClose(
        "the second derivative",
        Autodiff.vjp(slope, x, direction).grad(),
        along(slope, x, direction));
  }

  static void assertClose(String what, NdArray found, NdArray expected) {
    double scale = expected.size() == 0 ? 1 : Math.max(expected.abs().max().getDouble(), 1);
    assertThat(expected.isfinite().all().getBoolean())
        .as("%s is finite: %s", what, expected)
        .isTrue();
    NdAssertions.assertThat(found).as(what).isCloseTo(expected, 0, TOLERANCE * scale);
  }

  private static NdArray along(UnaryOperator<NdArray> f, NdArray x, NdArray direction) {
    NdArray step = direction.multiply(STEP);
    return f.apply(x.add(step)).subtract(f.apply(x.subtract(step))).divide(2 * STEP);
  }
}
