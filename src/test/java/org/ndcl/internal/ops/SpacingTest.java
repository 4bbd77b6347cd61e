package org.ndcl.internal.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Scalar;
import org.ndcl.internal.lazy.Tensor;

/**
 * Every device that the tests run on has doubles, so the formula for the others is run by itself.
 */
class SpacingTest {
  @Test
  void singlePrecisionKeepsBothEndsAndStaysWithinTwoUlps() {
    Spacing spacing = new Spacing(1000, false, false);
    Scalar[] parameters = spacing.parameters(Complex.of(-0.7, 0), Complex.of(1.9, 0));
    assertThat(parameters).extracting(Scalar::type).doesNotContain(DType.FLOAT64);
    Shape shape = Shape.of(1001);
    try (Tensor x =
        Elementwise.generate(
            "linspace",
            Devices.current(),
            UsmType.DEVICE,
            DType.FLOAT32,
            shape,
            spacing,
            parameters)) {
      float[] values = Reading.flat("linspace", x, float[].class);
      assertThat(values).startsWith(-0.7f).endsWith(1.9f).isSorted();
      for (int i = 0; i < values.length; i++) {
        assertThat((double) values[i]).isCloseTo(-0.7 + 0.0026 * i, within(2.0 * Math.ulp(1.9f)));
      }
    }
  }
}
