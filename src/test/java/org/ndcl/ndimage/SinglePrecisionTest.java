package org.ndcl.ndimage;

import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Autodiff;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.support.Noise;

/** Work that needs no doubles uses none, where a refusal of them would only skip other tests. */
@Tag("no-double")
class SinglePrecisionTest {
  private static final List<UnaryOperator<NdArray>> LINEAR =
      List.of(
          x -> Ndimage.gaussianFilter(x, 1),
          x -> Ndimage.uniformFilter(x, 3),
          x -> Ndimage.sobel(x, 0),
          x -> Ndimage.convolve(x, x.get(":2, :3"), PadMode.WRAP),
          x -> Ndimage.resize(x, Shape.of(7, 4)),
          x -> Ndimage.mapCoordinates(x, x.get(":2"), PadMode.REFLECT));

  private final NdArray picture = Noise.of(FLOAT32, 5, 6).add(1).multiply(4).eval();

  @Test
  void linearFunctionsAndTheirGradients() {
    for (UnaryOperator<NdArray> f : LINEAR) {
      check(picture, f);
      check(picture.astype(UINT8), f);
      check(picture, x -> Autodiff.grad(v -> f.apply(v).square().sum(), x));
    }
  }

  @Test
  void rankFiltersKeepEveryBitOfAnInteger() {
    NdArray x = picture.astype(INT32).add(1 << 30);
    assertThat(Ndimage.medianFilter(x, 3)).isEqualTo(Ndimage.medianFilter(x.toDevice("jvm"), 3));
    assertThat(Ndimage.maximumFilter(x, 3)).isEqualTo(Ndimage.maximumFilter(x.toDevice("jvm"), 3));
  }

  private static void check(NdArray x, UnaryOperator<NdArray> f) {
    NdArray actual = f.apply(x);
    try (Device.Use use = Device.of("jvm").use()) {
      NdArray expected = f.apply(x.toDevice("jvm"));
      assertThat(actual).isCloseTo(expected, 0, 1e-6 * Nd.abs(expected).max().getDouble());
    }
  }
}
