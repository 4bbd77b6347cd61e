package org.ndcl.support;

import java.util.List;
import java.util.stream.IntStream;
import org.ndcl.Device;
import org.ndcl.core.DeviceType;

/**
 * How many cases of a sweep this run takes. Nearly every case builds a kernel, so an OpenCL device
 * takes a sample, except under {@code scripts/test --full}. The {@code jvm} device takes them all,
 * and so does a run with the property {@code wholeSweeps}.
 */
public final class Sweep {
  public static final boolean IS_FULL_RUN = System.getenv("NDCL_FULL_TESTS") != null;

  private Sweep() {}

  public static boolean isWhole() {
    return IS_FULL_RUN
        || Boolean.getBoolean("wholeSweeps")
        || Device.defaultDevice().type() == DeviceType.JVM;
  }

  /** All the cases, or as the sample every {@code step}th, from the first. */
  public static <T> List<T> every(int step, List<T> cases) {
    return IntStream.range(0, cases.size())
        .filter(index -> isWhole() || index % step == 0)
        .mapToObj(cases::get)
        .toList();
  }

  /** The device for a sweep that has no sample. */
  public static Device device() {
    return IS_FULL_RUN ? Device.defaultDevice() : Device.of("jvm");
  }
}
