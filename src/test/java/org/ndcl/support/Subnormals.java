package org.ndcl.support;

import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_device_id;
import org.ndcl.Device;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.internal.ir.Kind;

/**
 * The cases that a test may leave out where the default device reports no {@code CL_FP_DENORM}:
 * those with a subnormal argument or result in single precision, and no others.
 */
public final class Subnormals {
  private Subnormals() {}

  /** Whether a case is left out, given its arguments and its true result. */
  public static boolean excuse(DType type, Object... values) {
    return Kind.part(type) == DType.FLOAT32 && areAmong(values) && !areKept();
  }

  /** Whether any number, or any part of a complex one, is subnormal as a {@code float}. */
  public static boolean areAmong(Object... values) {
    return Stream.of(values)
        .anyMatch(
            value ->
                value instanceof Complex z
                    ? areAmong(z.real(), z.imag())
                    : value instanceof Number x
                        && x.floatValue() != 0
                        && Math.abs(x.floatValue()) < Float.MIN_NORMAL);
  }

  /** Asks the driver itself, so that no mistake in ndcl can excuse a case. */
  public static boolean areKept() {
    Device device = Device.defaultDevice();
    if (device.type() == DeviceType.JVM) {
      return true;
    }
    cl_device_id handle = new cl_device_id();
    long[] config = {CL.CL_FP_DENORM};
    CL.clGetCommandQueueInfo(
        device.queue(), CL.CL_QUEUE_DEVICE, Sizeof.cl_device_id, Pointer.to(handle), null);
    CL.clGetDeviceInfo(handle, CL.CL_DEVICE_SINGLE_FP_CONFIG, Long.BYTES, Pointer.to(config), null);
    return (config[0] & CL.CL_FP_DENORM) != 0;
  }
}
