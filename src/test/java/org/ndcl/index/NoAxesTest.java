package org.ndcl.index;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Fft;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.support.Samples;

/** Python's {@code axis=()}, in each function that takes a tuple of axes. */
@Tag("host")
class NoAxesTest {
  private static final Axes NONE = Axes.of();

  private final NdArray x = Samples.counting(Shape.of(2, 1, 3), FLOAT64);

  @Test
  void viewsShowTheSameArray() {
    for (NdArray view :
        List.of(
            Nd.flip(x, NONE),
            Nd.squeeze(x, NONE),
            Nd.expandDims(x, NONE),
            Nd.moveaxis(x, new int[0], new int[0]),
            Nd.slidingWindowView(x, Shape.of(), NONE))) {
      assertThat(view).isEqualTo(x).sharesMemoryWith(x);
    }
  }

  @Test
  void viewsTakeOtherAxesToo() {
    assertThat(x.flip(Axes.of(0, -1))).isEqualTo(x.get("::-1, :, ::-1"));
    assertThat(x.flip(Axes.ALL)).isEqualTo(x.get("::-1, :, ::-1"));
    assertThat(x.squeeze(Axes.of(1))).hasShape(2, 3);
    assertThat(x.squeeze(Axes.ALL)).hasShape(2, 3);
    assertThat(x.expandDims(Axes.of(0, -1))).hasShape(1, 2, 1, 3, 1);
    assertThatIllegalArgumentException().isThrownBy(() -> x.expandDims(Axes.ALL));
    assertThatIllegalArgumentException().isThrownBy(() -> x.flip(Axes.of(0).keepdims()));
  }

  @Test
  void otherFunctionsTakeEachElementAlone() {
    for (NdArray same :
        List.of(
            x.sum(NONE),
            x.prod(NONE),
            x.mean(NONE),
            x.min(NONE),
            x.max(NONE),
            x.median(NONE),
            Linalg.vectorNorm(x.negative(), NONE),
            Nd.roll(x, 1, NONE),
            Nd.roll(x, new long[0], NONE),
            Fft.fftshift(x, NONE),
            Fft.ifftshift(x, NONE),
            Fft.fftn(x, NONE).real(),
            Nd.tensordot(x, Nd.asarray(1.0), NONE, NONE))) {
      assertThat(same).isEqualTo(x);
    }
    assertThat(List.of(x.all(NONE), x.any(NONE), x.countNonzero(NONE)))
        .allSatisfy(truths -> assertThat(truths).isEqualTo(x.notEqual(0)));
    assertThat(List.of(x.var(NONE), x.std(NONE)))
        .allSatisfy(spread -> assertThat(spread).isEqualTo(Nd.zerosLike(x)));
  }
}
