package org.ndcl.support;

import java.nio.ByteBuffer;
import java.util.Random;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/** Inputs whose sums round, and which are the same on every JDK and build no kernel. */
public final class Noise {
  private Noise() {}

  /** Uniform parts between -1 and 1, on the default device. The shape is the seed. */
  public static NdArray of(DType dtype, long... dimensions) {
    Shape shape = Shape.of(dimensions);
    Random random = new Random(31 * shape.size() + dimensions[0]);
    ByteBuffer parts = ByteBuffer.allocate(Math.toIntExact(2 * shape.size() * Double.BYTES));
    while (parts.hasRemaining()) {
      parts.putDouble(2 * random.nextDouble() - 1);
    }
    NdArray complex = Nd.frombuffer(parts.flip(), DType.COMPLEX128, shape, Device.of("jvm"));
    return complex.astype(dtype).eval().toDevice(Device.defaultDevice());
  }
}
