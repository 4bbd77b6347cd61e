package org.ndcl.ndimage;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.support.Noise;

/** Filters against their definitions, at sizes and on values that SciPy's records do not reach. */
@Tag("host")
class FiltersTest {
  private static final List<UnaryOperator<NdArray>> FUNCTIONS =
      List.of(
          x -> Ndimage.gaussianFilter(x, 1),
          x -> Ndimage.gaussianFilter(x, 0),
          x -> Ndimage.uniformFilter(x, 3),
          x -> Ndimage.medianFilter(x, 3),
          x -> Ndimage.medianFilter(x, 1),
          x -> Ndimage.minimumFilter(x, 1),
          x -> Ndimage.maximumFilter(x, 200),
          x -> Ndimage.laplace(x),
          x -> Ndimage.correlate(x, Nd.ones(Shape.of(), FLOAT32), Axes.of()),
          x -> Ndimage.resize(x, x.shape()),
          x -> Ndimage.label(x).labels());

  @ParameterizedTest
  @EnumSource
  void aWindowHoldsWhatPadPutsThere(PadMode mode) {
    checkWindows(Noise.of(FLOAT64, 3, 1100), 3, 4, mode);
    checkWindows(Noise.of(FLOAT64, 1100, 2), 141, 1, mode);
    checkWindows(Noise.of(FLOAT64, 40, 30).get("::-2, ::3").transpose(), 10, 9, mode);
    checkWindows(Noise.of(FLOAT64, 1, 4), 7, 23, mode);
    checkWindows(Noise.of(FLOAT64, 1, 90), 1, 1300, mode);
    checkWindows(Nd.broadcastTo(Noise.of(FLOAT64, 5), Shape.of(4, 5)), 2, 3, mode);
  }

  @Test
  void nanReachesExactlyTheWindowsThatHoldIt() {
    NdArray x = Noise.of(FLOAT64, 25, 300);
    x.setDouble(12, 200, Double.NaN);
    checkWindows(x, 3, 3, PadMode.SYMMETRIC);
    checkWindows(x.get(":, 180:220"), 10, 10, PadMode.SYMMETRIC);
    checkWindows(x.get("12:13"), 1, 131, PadMode.SYMMETRIC);
  }

  @Test
  void aWholeCoordinateReadsItsElementWhateverIsBesideIt() {
    NdArray x = Nd.asarray(new double[] {1, Double.NaN, 2, Double.NEGATIVE_INFINITY, 3});
    for (PadMode mode : PadMode.values()) {
      assertThat(Ndimage.mapCoordinates(x, Nd.arange(5).reshape(1, 5), mode)).isEqualTo(x);
    }
  }

  @Test
  void largeIntegersStayExact() {
    NdArray x = Nd.asarray(new long[] {Long.MAX_VALUE, -1, Long.MAX_VALUE - 1, -2, 5});
    assertThat(Ndimage.medianFilter(x, 3).toLongArray())
        .containsExactly(Long.MAX_VALUE, Long.MAX_VALUE - 1, -1, 5, 5);
    assertThat(Ndimage.minimumFilter(x.astype(UINT64), 2, PadMode.CONSTANT))
        .isEqualTo(
            Nd.asarray(new long[] {0, Long.MAX_VALUE, Long.MAX_VALUE - 1, Long.MAX_VALUE - 1, 5})
                .astype(UINT64));
  }

  @Test
  void aFlatPictureKeepsItsLevel() {
    NdArray white = Nd.full(Shape.of(9, 9), 255, UINT8);
    assertThat(Ndimage.uniformFilter(white, 7)).isEqualTo(white.astype(FLOAT32));
    assertThat(Ndimage.resize(white, Shape.of(13, 7))).isEqualTo(Nd.full(Shape.of(13, 7), 255f));
    NdArray huge = Nd.full(Shape.of(9), 0x1p127f);
    assertThat(Ndimage.uniformFilter(huge, 5)).isEqualTo(huge);
  }

  @Test
  void filtersTakeMoreAxesThanAKernelDoes() {
    long[] lengths = IntStream.range(0, 19).mapToLong(a -> a % 2 == 0 || a < 6 ? 2 : 1).toArray();
    NdArray x = Noise.of(FLOAT64, lengths);
    int[] odd = IntStream.range(0, 9).map(a -> 2 * a + 1).toArray();
    NdArray weights = Nd.ones(Shape.of(Arrays.stream(odd).mapToLong(a -> 2).toArray())).divide(512);
    assertThat(Ndimage.correlate(x, weights, Axes.of(odd)))
        .isCloseTo(Ndimage.uniformFilter(x, 2, Axes.of(odd)), 0, 1e-13);
  }

  @Test
  void aSeparableFilterIsOnePassForEachAxisAndPadsNothing() {
    NdArray view = Noise.of(FLOAT32, 40, 50, 30).get("::-1, 1:").transpose();
    long before = Device.defaultDevice().stats().kernelsLaunched();
    Ndimage.gaussianFilter(view, 2).eval();
    Ndimage.maximumFilter(view, 5, Axes.of(0, 2)).eval();
    assertThat(Device.defaultDevice().stats().kernelsLaunched() - before).isEqualTo(3 + 2);
  }

  @Test
  void sobelLeavesOtherAxesAlone() {
    NdArray photo = Noise.of(FLOAT32, 5, 40, 3);
    assertThat(Ndimage.sobel(photo, 1, Axes.of(0, 1)).get("..., 2"))
        .isEqualTo(Ndimage.sobel(photo.get("..., 2"), 1));
  }

  @Test
  void resultsAreNewArraysOfTheSameShapeAndNothingLeaks() {
    for (Shape shape : List.of(Shape.of(), Shape.of(0), Shape.of(3, 0, 2), Shape.of(150, 200))) {
      NdArray x = Nd.ones(shape, FLOAT32).eval();
      long before = Device.defaultDevice().stats().bytesInUse();
      for (UnaryOperator<NdArray> function : FUNCTIONS) {
        try (Scope scope = Nd.scope()) {
          NdArray result = function.apply(x);
          assertThat(result.shape()).isEqualTo(shape);
          result.at("...").set(7);
          assertThat(x.notEqual(1).any().getBoolean()).isFalse();
        }
      }
      assertThat(Device.defaultDevice().stats().bytesInUse()).isLessThanOrEqualTo(before);
    }
  }

  @Test
  void badArgumentsAreExplained() {
    NdArray x = Nd.ones(4, 5);
    refuses(() -> Ndimage.correlate(x, Nd.ones(3)), "correlate: weights of shape (3,)");
    refuses(() -> Ndimage.convolve(x, Nd.ones(3, 0)), "convolve: weights of shape (3, 0)");
    refuses(() -> Ndimage.gaussianFilter(x, -1), "gaussianFilter: sigma is -1.0");
    refuses(() -> Ndimage.gaussianFilter(x, Double.NaN), "gaussianFilter: sigma is NaN");
    refuses(() -> Ndimage.gaussianFilter(x, 1e9), "gaussianFilter: sigma is 1.0E9");
    refuses(() -> Ndimage.gaussianFilter(x, new double[] {1}), "gaussianFilter: the sigmas [1.0]");
    refuses(() -> Ndimage.uniformFilter(x, 0), "uniformFilter: the size is 0");
    refuses(() -> Ndimage.uniformFilter(x, Long.MAX_VALUE), "uniformFilter: the window");
    refuses(() -> Ndimage.minimumFilter(x, Shape.of(3)), "minimumFilter: the window (3,)");
    refuses(() -> Ndimage.medianFilter(x, 513), "medianFilter: the window [513, 513]");
    refuses(() -> Ndimage.maximumFilter(x.astype(COMPLEX64), 3), "maximumFilter: ");
    refuses(() -> Ndimage.laplace(x, Axes.of(0, -2)), "laplace: ");
    refuses(() -> Ndimage.resize(x, Shape.of(3)), "resize: shape (4, 5) cannot become (3,)");
    refuses(() -> Ndimage.resize(Nd.ones(0), Shape.of(3)), "resize: shape (0,) cannot");
    refuses(() -> Ndimage.mapCoordinates(x, Nd.ones(3, 2)), "mapCoordinates: coordinates of");
    refuses(() -> Ndimage.mapCoordinates(x, Nd.ones(2), 3), "mapCoordinates: the order is 3");
    refuses(() -> Ndimage.mapCoordinates(Nd.ones(0), Nd.ones(1)), "mapCoordinates: shape (0,)");
    assertThatThrownBy(() -> Ndimage.sobel(x, 2))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessageStartingWith("sobel: ");
  }

  private static void refuses(ThrowingCallable call, String start) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageStartingWith(start);
  }

  private static void checkWindows(NdArray x, int height, int width, PadMode mode) {
    long[][] widths = {{height / 2, (height - 1) / 2}, {width / 2, (width - 1) / 2}};
    Shape size = Shape.of(height, width);
    NdArray windows =
        Nd.slidingWindowView(Nd.pad(x, widths, mode), size).reshape(x.shape(0), x.shape(1), -1);
    NdArray weights = Noise.of(FLOAT64, height, width);
    NdArray greatest = windows.max(2);
    NdArray middle = Nd.sort(windows).get("..., " + height * width / 2);

    assertThat(Ndimage.correlate(x, weights, mode))
        .isCloseTo(windows.matmul(weights.ravel()), 0, 1e-12);
    assertThat(Ndimage.uniformFilter(x, size, mode)).isCloseTo(windows.mean(2), 0, 1e-14);
    assertThat(Ndimage.minimumFilter(x, size, mode)).isEqualTo(windows.min(2));
    assertThat(Ndimage.maximumFilter(x, size, mode)).isEqualTo(greatest);
    assertThat(Ndimage.medianFilter(x, size, mode)).isEqualTo(middle.minimum(greatest));
  }
}
