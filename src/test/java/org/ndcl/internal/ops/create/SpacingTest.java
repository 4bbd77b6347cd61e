package org.ndcl.internal.ops.create;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.host.ElementReads;

/**
 * Every device that the tests run on has doubles, so the formula for the others is run by itself.
 */
class SpacingTest {
  @ParameterizedTest
  @CsvSource({"-0.7, 1.9", "-7e-44, 1.9e-43", "0, 1e-37"})
  void singlePrecisionKeepsBothEndsAndStaysWithinTwoUlps(double start, double stop) {
    Spacing spacing = new Spacing(Complex.of(start, 0), Complex.of(stop, 0), 1000, false, false);
    Scalar[] parameters = spacing.parameters();
    assertThat(parameters).extracting(Scalar::type).doesNotContain(DType.FLOAT64);
    Shape shape = Shape.of(1001);
    try (Tensor x =
        Elementwise.generate(
            "linspace",
            Devices.current(),
            UsmType.DEVICE,
            DType.FLOAT32,
            shape,
            spacing.formula(),
            parameters)) {
      float[] values = ElementReads.flat("linspace", x, float[].class);
      assertThat(values).startsWith((float) start).endsWith((float) stop).isSorted();
      for (int i = 0; i < values.length; i++) {
        assertThat((double) values[i])
            .isCloseTo(start + (stop - start) * i / 1000, within(2.0 * Math.ulp((float) stop)));
      }
    }
  }
}
