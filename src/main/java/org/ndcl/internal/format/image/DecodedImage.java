package org.ndcl.internal.format.image;

import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.HostData;

/** A decoded image, whose samples are copied to a tensor in batches. It can be read only once. */
public final class DecodedImage {
  private static final int RUN_PIXELS = 4096;

  private final Raster raster;
  private final @Nullable IndexColorModel palette;
  private final int paletteSize;
  private final int channels;
  private final DType dtype;
  private final int[] run;
  private int runSamples;
  private int taken;
  private int row;
  private int column;

  private DecodedImage(
      Raster raster, @Nullable IndexColorModel palette, int paletteSize, int channels) {
    this.raster = raster;
    this.palette = palette;
    this.paletteSize = paletteSize;
    this.channels = channels;
    dtype = raster.getTransferType() == DataBuffer.TYPE_USHORT ? DType.UINT16 : DType.UINT8;
    run = new int[RUN_PIXELS * channels];
  }

  static DecodedImage direct(Raster samples) {
    return new DecodedImage(samples, null, 0, samples.getNumBands());
  }

  static DecodedImage indexed(Raster indices, IndexColorModel palette, int paletteSize) {
    return new DecodedImage(indices, palette, paletteSize, palette.getNumComponents());
  }

  public Tensor toTensor(Options options) throws IOException {
    Shape shape = Shape.of(raster.getHeight(), raster.getWidth(), channels);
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
    int pixels = Math.min(RUN_PIXELS, raster.getWidth() - column);
    raster.getPixels(column, row, pixels, 1, run);
    if (palette != null) {
      // Backwards, so that no colour overwrites an index that is still needed.
      for (int pixel = pixels - 1; pixel >= 0; pixel--) {
        if (run[pixel] >= paletteSize) {
          throw new IOException(
              "the PNG data is damaged: a pixel has index "
                  + run[pixel]
                  + " in a palette of "
                  + paletteSize);
        }
        palette.getComponents(run[pixel], run, pixel * channels);
      }
    }
    runSamples = pixels * channels;
    taken = 0;
    column += pixels;
    if (column == raster.getWidth()) {
      column = 0;
      row++;
    }
  }
}
