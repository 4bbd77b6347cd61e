package org.ndcl.grad;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.grad.Differences.of;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Autodiff;
import org.ndcl.CustomKernel;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;

/** Higher derivatives through a pullback that captures arrays from its function. */
@Tag("full-opencl")
class CapturingPullbackTest {
  private final NdArray x = of(0.5, -1);

  /** Ways to compute the exponential, of which only the first has a derivative. */
  private final List<UnaryOperator<NdArray>> exponentials =
      List.of(
          NdArray::exp,
          v -> Nd.asarray(Arrays.stream(v.toDoubleArray()).map(Math::exp).toArray()),
          v -> of(Math.exp(v.getDouble(0)), Math.exp(v.getDouble(1))),
          v -> v.exp().view(INT64).copy().view(FLOAT64),
          v -> Sparse.cg(Sparse.eye(2), v.exp()).x());

  @Test
  void theResultHasEveryDerivative() {
    exponentials.forEach(exp -> checkExponential(capturingResult(exp)));
  }

  @Test
  @Tag("opencl")
  void theResultOfAKernelHasEveryDerivative() {
    CustomKernel.Elementwise exp =
        CustomKernel.elementwise("double f(double x) { return exp(x); }", "f", FLOAT64, FLOAT64);
    checkExponential(capturingResult(exp::apply));
  }

  @Test
  void anotherArrayHasItsOwnDerivative() {
    checkExponential(capturingSlope(NdArray::exp));
    checkExponential(capturingSlope(v -> Nd.zeros(2).assign(v.exp())));
    checkExponential(capturingSlope(capturingResult(exponentials.get(1))));
    NdArray buffer = Nd.zeros(2);
    checkExponential(capturingSlope(v -> buffer.assign(v.exp())));
  }

  @Test
  void anotherArrayWithNoDerivativeIsRefused() {
    NdArray buffer = Nd.zeros(2);
    for (UnaryOperator<NdArray> exp : exponentials.subList(1, exponentials.size())) {
      for (UnaryOperator<NdArray> f :
          List.of(capturingSlope(exp), capturingSlope(v -> buffer.assign(exp.apply(v))))) {
        assertThat(slope(f).apply(x)).isCloseTo(x.exp());
        assertThat(Autodiff.jvp(f, x, of(1, 1)).tangent()).isCloseTo(x.exp());
        assertThatThrownBy(() -> slope(slope(f)).apply(x))
            .isInstanceOf(UnsupportedOperationException.class)
            .hasMessageContaining("capture only the array that f returns");
      }
    }
  }

  @Test
  void constantsAndReusedBuffersStayUsable() {
    NdArray ones = of(1, 1);
    NdArray buffer = Nd.zeros(2);
    for (UnaryOperator<NdArray> exp : exponentials) {
      UnaryOperator<NdArray> once =
          u ->
              Autodiff.custom(
                  u,
                  v -> buffer.assign(exp.apply(v).multiply(ones.get("::-1"))),
                  (v, g) -> g.multiply(v.exp()).multiply(ones));
      checkExponential(u -> once.apply(u.divide(2)).multiply(once.apply(u.divide(2))));
    }
  }

  @Test
  void anOuterArrayMustStillBeAmongTheInputs() {
    for (UnaryOperator<NdArray> exp : exponentials) {
      UnaryOperator<NdArray> f =
          w -> slope(u -> Autodiff.custom(u, v -> exp.apply(v).add(w), (v, g) -> g)).apply(w);
      assertThatThrownBy(() -> slope(f).apply(x)).hasMessageContaining("not among the inputs");
    }
  }

  private void checkExponential(UnaryOperator<NdArray> f) {
    NdArray ones = of(1, 1);
    NdArray expected = x.exp();
    assertThat(slope(f).apply(x)).isCloseTo(expected);
    assertThat(slope(slope(f)).apply(x)).isCloseTo(expected);
    assertThat(slope(slope(slope(f))).apply(x)).isCloseTo(expected);
    assertThat(Autodiff.jvp(slope(f), x, ones).tangent()).isCloseTo(expected);
    assertThat(slope(u -> Autodiff.jvp(f, u, ones).tangent()).apply(x)).isCloseTo(expected);
    assertThat(Autodiff.hessian(u -> f.apply(u).square().sum(), x))
        .isCloseTo(Nd.diag(expected.square().multiply(4)));
  }

  private static UnaryOperator<NdArray> slope(UnaryOperator<NdArray> f) {
    return u -> Autodiff.grad(v -> f.apply(v).sum(), u);
  }

  private static UnaryOperator<NdArray> capturingResult(UnaryOperator<NdArray> exp) {
    return u -> {
      NdArray[] saved = new NdArray[1];
      return Autodiff.custom(u, v -> saved[0] = exp.apply(v), (v, g) -> g.multiply(saved[0]));
    };
  }

  private static UnaryOperator<NdArray> capturingSlope(UnaryOperator<NdArray> exp) {
    return u -> {
      NdArray[] saved = new NdArray[1];
      return Autodiff.custom(
          u,
          v -> {
            saved[0] = exp.apply(v);
            return v.exp();
          },
          (v, g) -> g.multiply(saved[0]));
    };
  }
}
