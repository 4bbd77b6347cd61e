package org.ndcl.grad;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Autodiff;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Optimizer;
import org.ndcl.Scope;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

@Tag("full-opencl")
class OptimizerTest {
  private record Layer(NdArray w, Map<String, NdArray> others) {}

  @Test
  void adamFollowsKingmaAndBa() {
    for (DType dtype : List.of(FLOAT64, FLOAT32)) {
      double[] x = {1.5, -2e-3, 0};
      double[] mean = new double[3];
      double[] square = new double[3];
      NdArray w = Nd.asarray(x, dtype);
      Optimizer<NdArray> adam = Optimizer.adam(w, 0.01);
      for (int t = 1; t <= 20; t++) {
        adam.step(Autodiff.grad(v -> v.pow(4).sum(), w));
        for (int i = 0; i < 3; i++) {
          double g = 4 * Math.pow(x[i], 3);
          mean[i] = 0.9 * mean[i] + 0.1 * g;
          square[i] = 0.999 * square[i] + 0.001 * g * g;
          double deviation = Math.sqrt(square[i] / (1 - Math.pow(0.999, t)));
          x[i] -= 0.01 * mean[i] / (1 - Math.pow(0.9, t)) / (deviation + 1e-8);
        }
      }
      // Each step rounds values of about 1.
      assertThat(w).isCloseTo(Nd.asarray(x, dtype), 0, 20 * Nd.finfo(dtype).eps());
    }
  }

  @Test
  void momentumAddsUpGradientsInAModelOfViews() {
    NdArray all = Nd.zeros(4);
    Optimizer<Layer> sgd =
        Optimizer.sgd(new Layer(all.get("::2"), Map.of("b", all.get("3:"))), 0.25, 0.5);
    Layer grad = new Layer(Nd.asarray(new double[] {4, 8}), Map.of("b", Nd.asarray(-4.0)));
    sgd.step(grad);
    sgd.step(grad, 1);
    assertThat(all).isEqualTo(Nd.asarray(new double[] {-7, 0, -14, 7}));
  }

  @Test
  void aGradientMayBeTheModelItself() {
    NdArray a = Nd.full(Shape.of(3000), 1.0);
    NdArray b = Nd.full(Shape.of(3000), 2.0);
    Optimizer.sgd(List.of(a, b), 1, 0).step(List.of(b, a));
    assertThat(a).isEqualTo(Nd.full(Shape.of(3000), -1.0));
    assertThat(b).isEqualTo(Nd.full(Shape.of(3000), 1.0));
  }

  @Test
  void adamTakesHalvesAndComplexNumbers() {
    NdArray half = Nd.zeros(2, FLOAT16);
    NdArray complex = Nd.asarray(new Complex(0, 0));
    Optimizer.adam(List.of(half, complex), 0.5)
        .step(List.of(Nd.asarray(new double[] {1e-4, 0}, FLOAT16), Nd.asarray(new Complex(3, 4))));
    assertThat(half).isEqualTo(Nd.asarray(new double[] {-0.5, 0}, FLOAT16));
    assertThat(complex).isCloseTo(Nd.asarray(new Complex(-0.3, -0.4)), 1e-8, 0);
  }

  @Test
  @Tag("host")
  void itsAveragesOutliveScopesUntilItIsReleased() {
    NdArray w = Nd.ones(1 << 16).eval();
    Device device = w.device();
    long before = device.stats().bytesInUse();
    Optimizer<NdArray> adam;
    try (Scope scope = Nd.scope()) {
      adam = Optimizer.adam(w, 0.125);
    }
    NdArray grad = Nd.broadcastTo(Nd.asarray(1.0), w.shape());
    for (int i = 0; i < 4; i++) {
      adam.step(grad);
      assertThat(device.stats().bytesInUse() - before).isLessThan(3 * 8 * w.size());
    }
    adam.release();
    assertThat(device.stats().bytesInUse() - before).isLessThan(w.size());
    assertThat(w).isCloseTo(0.5, 1e-7, 0);
    assertThatThrownBy(() -> adam.step(grad)).hasMessageContaining("the optimizer was released");
  }

  @Test
  void badInputChangesNothing() {
    NdArray a = Nd.ones(2);
    NdArray b = Nd.ones(3);
    Optimizer<List<NdArray>> adam = Optimizer.adam(List.of(a, b), 0.1);
    assertThatThrownBy(() -> adam.step(List.of(a, a))).hasMessageContaining("for model[1]");
    assertThatThrownBy(() -> adam.step(List.of(a, b), -1)).hasMessageContaining("rate is -1");
    b.release();
    assertThatThrownBy(() -> adam.step(List.of(a, Nd.ones(3)))).hasMessageContaining("released");
    assertThat(a).isEqualTo(Nd.ones(2));
    assertThatThrownBy(() -> Optimizer.adam(List.of(a, a), 1)).hasMessageContaining("twice");
    assertThatThrownBy(() -> Optimizer.adam(a.get(0), 1)).hasMessageContaining("read-only");
    assertThatThrownBy(() -> Optimizer.adam(Nd.arange(2), 1)).hasMessageContaining("INT64");
    assertThatThrownBy(() -> Optimizer.adam(a, Double.NaN)).hasMessageContaining("rate is NaN");
    assertThatThrownBy(() -> Optimizer.sgd(a, 1, 1)).hasMessageContaining("momentum is 1.0");
  }
}
