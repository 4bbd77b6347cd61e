package org.ndcl.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The emulation that a processor without fused multiply-add gets. */
@Tag("host")
class FmaTest {
  private static final double[] EDGES = {
    0,
    -0.0,
    1,
    -3,
    0x1p-600,
    Float.MIN_VALUE,
    -Float.MAX_VALUE,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };

  @Test
  void emulationMatchesMathAtTheEdges() {
    for (double a : EDGES) {
      for (double b : EDGES) {
        for (double c : EDGES) {
          check(a, b, c);
        }
      }
    }
  }

  @Test
  void emulationMatchesMathAtTiesAndInCancellation() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 200_000; i++) {
      double a = sparse(random);
      double b = sparse(random);
      check(a, b, sparse(random));
      check(a, b, -a * b);
    }
  }

  /** A number with at most three bits set, whose sums and products are often nearly ties. */
  private static double sparse(SplittableRandom random) {
    double fraction =
        1 + Math.scalb(1.0, -random.nextInt(53)) - Math.scalb(1.0, -random.nextInt(53));
    return Math.scalb(random.nextBoolean() ? fraction : -fraction, random.nextInt(-60, 60));
  }

  private static void check(double a, double b, double c) {
    float single = Fma.emulated((float) a, (float) b, (float) c);
    float expected = Math.fma((float) a, (float) b, (float) c);
    if (Float.compare(single, expected) != 0
        || Double.compare(Fma.emulated(a, b, c), Math.fma(a, b, c)) != 0) {
      assertThat(new double[] {single, Fma.emulated(a, b, c)})
          .as("%s * %s + %s", a, b, c)
          .containsExactly(expected, Math.fma(a, b, c));
    }
  }
}
