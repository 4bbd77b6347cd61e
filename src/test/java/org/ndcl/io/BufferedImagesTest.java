package org.ndcl.io;

import static java.awt.image.BufferedImage.TYPE_BYTE_GRAY;
import static java.awt.image.BufferedImage.TYPE_USHORT_GRAY;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.UINT16;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

@Tag("host")
class BufferedImagesTest {
  /** All predefined types but the two of grey. The rows are longer than one batch of pixels. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13})
  void aPartOfAColourImageGivesItsColours(int type) {
    BufferedImage image = new BufferedImage(4110, 3, type).getSubimage(3, 1, 4100, 2);
    int channels = image.getColorModel().hasAlpha() ? 4 : 3;
    int[] expected = new int[2 * 4100 * channels];
    Random random = new Random(type);
    for (int pixel = 0; pixel < 2 * 4100; pixel++) {
      image.setRGB(pixel % 4100, pixel / 4100, random.nextInt());
      int rgba = Integer.rotateLeft(image.getRGB(pixel % 4100, pixel / 4100), 8);
      for (int channel = 0; channel < channels; channel++) {
        expected[pixel * channels + channel] = (rgba >> (24 - 8 * channel)) & 0xff;
      }
    }

    assertThat(Images.from(image))
        .hasDType(UINT8)
        .isEqualTo(Nd.asarray(expected).reshape(2, 4100, channels));
  }

  @Test
  void greyKeepsItsSamples() {
    BufferedImage narrow = new BufferedImage(2, 1, TYPE_BYTE_GRAY);
    BufferedImage wide = new BufferedImage(2, 1, TYPE_USHORT_GRAY);
    narrow.getRaster().setSample(1, 0, 0, 100);
    wide.getRaster().setSample(1, 0, 0, 40_000);

    assertThat(Images.from(narrow, FLOAT32))
        .hasDType(FLOAT32)
        .isEqualTo(new int[][][] {{{0}, {100}}});
    assertThat(Images.from(wide)).hasDType(UINT16).isEqualTo(new int[][][] {{{0}, {40_000}}});
  }

  @Test
  void everyLayoutComesBackUnchanged() {
    for (DType dtype : List.of(UINT8, UINT16)) {
      for (int channels = 1; channels <= 4; channels++) {
        long limit = 1L << (8 * dtype.itemSize());
        NdArray x = Generator.of(1).integers(0, limit, Shape.of(channels, 4, 5), dtype).transpose();
        assertThat(Images.from(Images.toBufferedImage(x))).hasDType(dtype).isEqualTo(x);
      }
    }
  }

  @Test
  void picturesHaveTheUsualTypes() {
    NdArray pixel = Nd.asarray(new int[][][] {{{1, 2, 3, 4}}}, UINT8);
    BufferedImage rgba = Images.toBufferedImage(pixel);
    BufferedImage rgb = Images.toBufferedImage(pixel.get("..., :3"));

    assertThat(rgba.getType()).isEqualTo(BufferedImage.TYPE_INT_ARGB);
    assertThat(rgba.getRGB(0, 0)).isEqualTo(0x04010203);
    assertThat(rgb.getType()).isEqualTo(BufferedImage.TYPE_INT_RGB);
    assertThat(rgb.getRGB(0, 0)).isEqualTo(0xff010203);
    assertThat(Images.toBufferedImage(pixel.get(0)).getType()).isEqualTo(TYPE_BYTE_GRAY);
  }

  @Test
  void onlyRoundingIsForgiven() {
    double[][] nearly = {{-1e-7, 1 + 1e-7, -0.001, 1.001}};
    for (NdArray x : List.of(Nd.asarray(nearly), Nd.asarray(nearly, FLOAT16))) {
      assertThat(Images.from(Images.toBufferedImage(x)).toLongArray())
          .containsExactly(0, 255, 0, 255);
    }
    for (double far : new double[] {-0.002, 1.002, Double.POSITIVE_INFINITY}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Images.toBufferedImage(Nd.asarray(new double[][] {{far}})))
          .withMessageStartingWith("Images.toBufferedImage: ")
          .withMessageContaining("one is " + far);
    }
  }
}
