package org.ndcl.ndimage;

import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Autodiff;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.support.Noise;

/** What finite differences on a small array cannot check: ties, long windows, and tiles. */
@Tag("full-opencl")
class FilterGradientsTest {
  @Test
  void equalElementsShareACotangent() {
    NdArray x = Nd.asarray(new float[] {0, 5, 5, 1, Float.NaN});
    NdArray cotangent = Nd.asarray(new float[] {1, 2, 4, 8, 16});
    assertThat(pulledBack(v -> Ndimage.maximumFilter(v, 3), x, cotangent))
        .isEqualTo(new float[] {0, 4, 3, 0, 24});
    assertThat(pulledBack(v -> Ndimage.medianFilter(v, 3, PadMode.CONSTANT), x, cotangent))
        .isEqualTo(new float[] {0.5f, 3, 3, 0, 24});
  }

  @ParameterizedTest
  @EnumSource
  @Tag("large")
  void aCotangentReachesTheElementThatWasPicked(PadMode mode) {
    checkPicks(v -> Ndimage.minimumFilter(v, Shape.of(2, 135), mode), 3, 160);
    checkPicks(v -> Ndimage.medianFilter(v.flip(0).transpose(), Shape.of(4, 9), mode), 3, 5);
  }

  @Test
  @Tag("large")
  void aLargeMedianIsPulledBackInTiles() {
    checkPicks(v -> Ndimage.medianFilter(v, Shape.of(8, 9), PadMode.WRAP), 401, 331);
  }

  @Test
  @Tag("large")
  void weightsGetTheSumOverAllTiles() {
    NdArray x = Noise.of(FLOAT64, 401, 331);
    NdArray cotangent = x.flip(0).sin();
    NdArray windows =
        Nd.slidingWindowView(Nd.pad(x, new long[][] {{4, 3}, {4, 4}}, PadMode.EDGE), x.shape());
    assertThat(pulledBack(w -> Ndimage.correlate(x, w, PadMode.EDGE), Nd.ones(8, 9), cotangent))
        .isCloseTo(windows.multiply(cotangent).sum(2, 3), 0, 1e-9);
  }

  @Test
  void aWindowOfOneElementPassesTheCotangentOn() {
    for (Shape shape : List.of(Shape.of(), Shape.of(2, 3), Shape.of(0, 3))) {
      NdArray twos = Nd.full(shape, 2, FLOAT32);
      assertThat(pulledBack(v -> Ndimage.medianFilter(v, 1), twos, twos)).isEqualTo(twos);
    }
  }

  /**
   * The elements are 1 to n in some order, so a result tells which was picked, or is the border.
   */
  private static void checkPicks(UnaryOperator<NdArray> filter, long height, long width) {
    NdArray ranks = Nd.argsort(Noise.of(FLOAT32, height * width)).add(1).reshape(height, width);
    NdArray picked = filter.apply(ranks);
    NdArray cotangent = Nd.arange(picked.size()).remainder(7).reshape(picked.shape());
    NdArray sums = Nd.zeros(ranks.size() + 1);
    sums.at(picked).add(cotangent.astype(FLOAT64));
    assertThat(pulledBack(filter, ranks.astype(FLOAT64), cotangent.astype(FLOAT64)))
        .isCloseTo(sums.get(ranks), 0, 1e-9);
  }

  private static NdArray pulledBack(UnaryOperator<NdArray> f, NdArray x, NdArray cotangent) {
    return Autodiff.vjp(f, x, cotangent).grad();
  }
}
