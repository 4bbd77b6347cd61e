package org.ndcl.random;

import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.support.SameBits;
import org.ndcl.support.Sweep;

/** Random floating-point numbers have the same bits on every device and at every size. */
@Tag("sweep")
class RandomBitsTest {
  /** Half a pair, part of a vector, and more than a batch in Java and than a share in a kernel. */
  private static final int[] SIZES = {1, 37, 18_435};

  static List<Arguments> cases() {
    List<Arguments> cases = new ArrayList<>();
    for (DType type : List.of(FLOAT32, FLOAT64, FLOAT16)) {
      for (String law : List.of("normal", "exponential", "uniform")) {
        cases.add(Arguments.of(law, type));
      }
    }
    return Sweep.every(4, cases);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void drawsGiveTheSameBits(String law, DType type) {
    for (int size : SIZES) {
      SameBits.check("random", law + " " + type + " " + size, () -> draw(law, size, type));
    }
  }

  static List<String> composedLaws() {
    return Sweep.every(
        4,
        List.of(
            "gamma",
            "poisson",
            "beta",
            "binomial",
            "standardT",
            "lognormal",
            "multivariateNormal"));
  }

  @ParameterizedTest
  @MethodSource("composedLaws")
  void composedDrawsGiveTheSameBits(String law) {
    for (int size : new int[] {37, 1000}) {
      SameBits.check("random", law + " " + size, () -> compose(law, Shape.of(size)));
    }
  }

  /** The covariance has rank one, so that a GPU's order of additions does not show. */
  private static NdArray compose(String law, Shape shape) {
    Generator rng = Generator.of(7);
    return switch (law) {
      case "gamma" -> rng.gamma(0.3, 2, shape, FLOAT32);
      case "poisson" -> rng.poisson(4.5, shape);
      case "beta" -> rng.beta(0.5, 40, shape);
      case "binomial" -> rng.binomial(1L << 60, 0.3, shape);
      case "standardT" -> rng.standardT(5, shape, FLOAT16);
      case "lognormal" -> rng.lognormal(1, 0.5, shape);
      default ->
          rng.multivariateNormal(Nd.arange(2), Nd.asarray(new double[][] {{1, 2}, {2, 4}}), shape);
    };
  }

  private static NdArray draw(String law, int size, DType type) {
    Generator rng = Generator.of(7);
    return switch (law) {
      case "normal" -> rng.normal(-3, 0.7, Shape.of(size), type);
      case "exponential" -> rng.exponential(0.7, Shape.of(size), type);
      default -> rng.uniform(-1, 2.3, Shape.of(size), type);
    };
  }
}
