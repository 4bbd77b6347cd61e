package org.ndcl.internal.format.image;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.DataBufferUShort;
import java.nio.ByteBuffer;
import java.nio.ShortBuffer;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import javax.imageio.ImageTypeSpecifier;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.host.HeapLimit;
import org.ndcl.internal.ops.host.HostData;

/** Converts tensors to images whose samples ImageIO writes unchanged. */
public final class Pictures {
  /** A picture's samples lie in one Java array. */
  static final int MAX_SAMPLES = Integer.MAX_VALUE - 8;

  private static final int MAX_JPEG_SIDE = 65_500;
  private static final int WHITE = 255;

  private Pictures() {}

  public static BufferedImage of(String function, Tensor x, ImageFormat format) {
    int channels = channels(function, x.shape());
    requireSize(function, x.shape());
    requireDType(function, x.dtype());
    if (format == ImageFormat.JPEG) {
      requireJpeg(function, x, channels);
    }
    HeapLimit.requireRoom(
        function, (double) x.size() * (x.dtype() == DType.UINT16 ? 2 : 1), "cut it into tiles");
    BufferedImage picture =
        ImageTypeSpecifier.createInterleaved(
                ColorSpace.getInstance(channels <= 2 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
                IntStream.range(0, channels).toArray(),
                x.dtype() == DType.UINT16 ? DataBuffer.TYPE_USHORT : DataBuffer.TYPE_BYTE,
                hasAlpha(channels),
                /* isAlphaPremultiplied= */ false)
            .createBufferedImage((int) x.shape().get(1), (int) x.shape().get(0));
    if (picture.getRaster().getDataBuffer() instanceof DataBufferUShort wide) {
      ShortBuffer samples = ShortBuffer.wrap(wide.getData());
      HostData.emit(x, x.dtype(), Order.C, chunk -> samples.put(chunk.asShortBuffer()));
    } else if (x.dtype() == DType.UINT8) {
      HostData.emit(x, x.dtype(), Order.C, bytesOf(picture)::put);
    } else {
      ByteBuffer samples = bytesOf(picture);
      forEachValue(x, value -> samples.put(sample(function, value)));
    }
    return picture;
  }

  /**
   * As {@link #of}, but 8-bit colour has the types that Java 2D draws fastest and all code knows.
   */
  public static BufferedImage forDrawing(String function, Tensor x) {
    BufferedImage plain = of(function, x, ImageFormat.PNG);
    int channels = plain.getRaster().getNumBands();
    if (channels < 3 || x.dtype() == DType.UINT16) {
      return plain;
    }
    int type = hasAlpha(channels) ? BufferedImage.TYPE_INT_ARGB : BufferedImage.TYPE_INT_RGB;
    BufferedImage packed = new BufferedImage(plain.getWidth(), plain.getHeight(), type);
    packed.getRaster().setRect(plain.getRaster());
    return packed;
  }

  static void requireSize(String function, Shape shape) {
    if (shape.size() == 0 || shape.size() > MAX_SAMPLES) {
      throw new IllegalArgumentException(
          function + ": the shape is " + shape + "; a picture has from 1 to 2^31 - 9 samples");
    }
  }

  /** The samples of an 8-bit picture, to be written. */
  static ByteBuffer bytesOf(BufferedImage picture) {
    return ByteBuffer.wrap(((DataBufferByte) picture.getRaster().getDataBuffer()).getData());
  }

  /** Visits the elements of a real tensor in C order. */
  static void forEachValue(Tensor x, DoubleConsumer action) {
    DType dtype = x.dtype();
    HostData.emit(
        x,
        dtype,
        Order.C,
        chunk -> {
          for (int at = 0; at < chunk.limit(); at += dtype.itemSize()) {
            action.accept(Scalar.read(chunk, at, dtype).realValue());
          }
        });
  }

  private static int channels(String function, Shape shape) {
    if (shape.ndim() == 2) {
      return 1;
    }
    if (shape.ndim() == 3 && shape.get(2) <= 4) {
      return (int) shape.get(2);
    }
    throw new IllegalArgumentException(
        function
            + ": the shape is "
            + shape
            + "; give (height, width), or (height, width, channels) with 1 to 4 channels");
  }

  private static boolean hasAlpha(int channels) {
    return channels == 2 || channels == 4;
  }

  private static void requireDType(String function, DType dtype) {
    switch (dtype) {
      case UINT8, UINT16, BOOL, FLOAT16, FLOAT32, FLOAT64 -> {}
      default ->
          throw new IllegalArgumentException(
              function
                  + ": "
                  + dtype
                  + " has no agreed value for white; convert to UINT8, UINT16 or floats from 0 to"
                  + " 1, or use saveHeatmap");
    }
  }

  private static void requireJpeg(String function, Tensor x, int channels) {
    if (x.dtype() == DType.UINT16
        || hasAlpha(channels)
        || Math.max(x.shape().get(0), x.shape().get(1)) > MAX_JPEG_SIDE) {
      throw new IllegalArgumentException(
          function
              + ": a JPEG has 8 bits, no alpha and at most 65,500 pixels a side, but the array is "
              + x.dtype()
              + " "
              + x.shape()
              + "; save a PNG");
    }
  }

  private static byte sample(String function, double value) {
    // A value that arithmetic has left just outside the range still rounds to black or white.
    double level = Math.floor(value * WHITE + 0.5);
    if (!(level >= 0 && level <= WHITE)) {
      throw new IllegalArgumentException(
          function
              + ": floats run from 0 for black to 1 for white, but one is "
              + value
              + "; scale or clip them, convert to UINT8, or use saveHeatmap");
    }
    return (byte) (int) level;
  }
}
