package org.ndcl.internal.format.image;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DirectColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.HostData;

/** A decoded image, whose samples are copied to a tensor in batches. It can be read only once. */
public final class DecodedImage {
  private static final int RUN_PIXELS = 4096;
  private static final int MAX_CHANNELS = 4;

  /** Puts the samples of consecutive pixels of a row at the start of an array. */
  private interface Pixels {
    void read(int column, int row, int count, int[] samples) throws IOException;
  }

  private final Pixels source;
  private final int height;
  private final int width;
  private final int channels;
  private final DType dtype;
  private final int[] run;
  private int runSamples;
  private int taken;
  private int row;
  private int column;

  private DecodedImage(Raster raster, int channels, DType dtype, Pixels source) {
    this.source = source;
    this.height = raster.getHeight();
    this.width = raster.getWidth();
    this.channels = channels;
    this.dtype = dtype;
    run = new int[RUN_PIXELS * MAX_CHANNELS];
  }

  static DecodedImage direct(Raster raster) {
    return new DecodedImage(
        raster,
        raster.getNumBands(),
        raster.getTransferType() == DataBuffer.TYPE_USHORT ? DType.UINT16 : DType.UINT8,
        (column, row, count, samples) -> raster.getPixels(column, row, count, 1, samples));
  }

  static DecodedImage indexed(Raster indices, IndexColorModel palette, int paletteSize) {
    int channels = palette.getNumComponents();
    return new DecodedImage(
        indices,
        channels,
        DType.UINT8,
        (column, row, count, samples) -> {
          indices.getPixels(column, row, count, 1, samples);
          // Backwards, so that no colour overwrites an index that is still needed.
          for (int pixel = count - 1; pixel >= 0; pixel--) {
            if (samples[pixel] >= paletteSize) {
              throw new IOException(
                  ("the PNG data is damaged: a pixel has index " + samples[pixel])
                      + (" in a palette of " + paletteSize));
            }
            palette.getComponents(samples[pixel], samples, pixel * channels);
          }
        });
  }

  /** Any picture: its own samples if an array can hold them as they are, or else its colours. */
  public static DecodedImage of(BufferedImage image) {
    if (hasPlainSamples(image.getColorModel())) {
      return direct(image.getRaster());
    }
    ColorModel argb = ColorModel.getRGBdefault();
    int channels = image.getColorModel().hasAlpha() ? 4 : 3;
    int[] colours = new int[RUN_PIXELS];
    return new DecodedImage(
        image.getRaster(),
        channels,
        DType.UINT8,
        (column, row, count, samples) -> {
          image.getRGB(column, row, count, 1, colours, 0, count);
          // Without alpha, the next pixel overwrites each fourth component.
          for (int pixel = 0; pixel < count; pixel++) {
            argb.getComponents(colours[pixel], samples, pixel * channels);
          }
        });
  }

  private static boolean hasPlainSamples(ColorModel model) {
    int space = model.getColorSpace().getType();
    int bits = model.getTransferType() == DataBuffer.TYPE_USHORT ? Short.SIZE : Byte.SIZE;
    return (model instanceof ComponentColorModel || model instanceof DirectColorModel)
        && (space == ColorSpace.TYPE_GRAY || space == ColorSpace.TYPE_RGB)
        && !model.isAlphaPremultiplied()
        && IntStream.of(model.getComponentSize()).allMatch(size -> size == bits);
  }

  public Tensor toTensor(Options options) throws IOException {
    Shape shape = Shape.of(height, width, channels);
    return HostData.ingest(dtype, shape, Order.C, options, this::fill);
  }

  private void fill(ByteBuffer chunk) throws IOException {
    while (chunk.hasRemaining()) {
      if (taken == runSamples) {
        readRun();
      }
      if (dtype == DType.UINT16) {
        chunk.putShort((short) run[taken++]);
      } else {
        chunk.put((byte) run[taken++]);
      }
    }
  }

  private void readRun() throws IOException {
    int pixels = Math.min(RUN_PIXELS, width - column);
    source.read(column, row, pixels, run);
    runSamples = pixels * channels;
    taken = 0;
    column += pixels;
    if (column == width) {
      column = 0;
      row++;
    }
  }
}
