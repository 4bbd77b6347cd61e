package org.ndcl.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("host")
class ComplexTest {
  @Test
  void arithmetic() {
    Complex z = Complex.of(3, 4);
    Complex w = Complex.of(1, -2);
    assertThat(z.add(w).subtract(1)).isEqualTo(Complex.of(3, 2));
    assertThat(z.subtract(w).add(1)).isEqualTo(Complex.of(3, 6));
    assertThat(z.multiply(w)).isEqualTo(Complex.of(11, -2));
    assertThat(z.divide(w)).isEqualTo(Complex.of(-1, 2));
    assertThat(Complex.of(11, -2).divide(Complex.of(2, 1))).isEqualTo(Complex.of(4, -3));
    assertThat(z.conj().multiply(3).divide(2)).isEqualTo(Complex.of(4.5, -6));
    assertThat(z.abs()).isEqualTo(5);
  }

  @Test
  void hugeAndTinyNumbersNeitherOverflowNorVanish() {
    for (double size : new double[] {0x1p1023, 0x1p-1060}) {
      assertThat(Complex.of(size, size).divide(Complex.of(size, -size)))
          .isEqualTo(Complex.of(0, 1));
      assertThat(Complex.of(0.75 * size, size).abs()).isEqualTo(1.25 * size);
    }
    assertThat(Complex.of(1, 0).divide(Complex.of(0, 0)))
        .isEqualTo(Complex.of(Double.POSITIVE_INFINITY, Double.NaN));
  }
}
