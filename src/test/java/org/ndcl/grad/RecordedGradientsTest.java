package org.ndcl.grad;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Autodiff;
import org.ndcl.Fft;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.core.SvdMode;
import org.ndcl.support.Fixtures;
import org.ndcl.support.Sweep;
import org.ndcl.testing.NdAssertions;

/** Compares gradients with those that {@code make_gradient_fixtures.py} recorded from PyTorch. */
@Tag("sweep")
class RecordedGradientsTest {
  static List<String[]> recorded() {
    return Sweep.every(13, Fixtures.rows("gradients.txt"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("recorded")
  void matchesPyTorch(String name, String gradient) {
    NdArray x =
        Nd.asarray(
            IntStream.range(0, 24).mapToDouble(i -> Math.sin(i * i)).toArray(), Shape.of(6, 4));
    NdArray found =
        Autodiff.grad(
            v -> {
              NdArray y = program(name, v);
              double[] weights = LongStream.range(0, y.size()).mapToDouble(Math::cos).toArray();
              return y.multiply(Nd.asarray(weights, y.shape())).sum();
            },
            x);

    double[] expected =
        Stream.of(gradient.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
    NdAssertions.assertThat(found).isCloseTo(Nd.asarray(expected, x.shape()), 1e-11, 1e-12);
  }

  private static NdArray program(String name, NdArray x) {
    Axes rows = Axes.of(1).keepdims();
    return switch (name) {
      case "network" -> {
        NdArray logits =
            x.matmul(x.get(":4").transpose()).add(x.get(5)).tanh().matmul(x.get("1:5"));
        NdArray shifted = logits.subtract(logits.max(rows));
        yield shifted.subtract(shifted.exp().sum(rows).log());
      }
      case "diffusion" -> diffuse(x.copy(), x.get(0, 0).multiply(0.1), 5);
      case "layerNorm" -> x.subtract(x.mean(rows)).divide(x.std(rows));
      case "ties" -> Nd.concat(x, x).max(0).maximum(x.get(0));
      case "zeros" -> Nd.cumulativeProd(x.subtract(x.getDouble(2, 1)), 0);
      case "quantile" -> x.quantile(0.3, 0);
      case "spectrum" -> Fft.irfft(Fft.rfft(x, 7).abs(), 6);
      case "cholesky" -> Linalg.solve(Linalg.cholesky(gram(x)), x.transpose());
      case "qr" -> Linalg.qr(x).Q().abs();
      case "eigh" -> Linalg.eigh(gram(x)).eigenvectors().square();
      case "polar" -> {
        Linalg.Svd svd = Linalg.svd(x, SvdMode.REDUCED);
        yield svd.U().matmul(svd.Vh());
      }
      case "lstsq" -> Linalg.lstsq(x.get(":, :3"), x.get(":, 3:")).x();
      case "curvature" -> Autodiff.grad(v -> Linalg.slogdet(gram(v.sin())).logabsdet(), x);
      default -> throw new AssertionError(name);
    };
  }

  /** Steps the heat equation in place. The rate is a number or an array. */
  static NdArray diffuse(NdArray u, Object rate, int steps) {
    for (int step = 0; step < steps; step++) {
      try (Scope scope = Nd.scope()) {
        NdArray inside = u.get("1:-1, 1:-1");
        NdArray around =
            u.get(":-2, 1:-1")
                .add(u.get("2:, 1:-1"))
                .add(u.get("1:-1, :-2"))
                .add(u.get("1:-1, 2:"));
        inside.addInPlace(around.subtract(inside.multiply(4)).multiply(rate));
      }
    }
    return u;
  }

  private static NdArray gram(NdArray x) {
    return x.transpose().matmul(x).add(Nd.eye(4));
  }
}
