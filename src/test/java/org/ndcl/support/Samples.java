package org.ndcl.support;

import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Devices;

/** Arrays and checks that many tests need. */
public final class Samples {
  /**
   * Enough FLOAT64 or INT32 elements to live in the device's pool. On a GPU few are, which matters
   * because Oclgrind's race check scans all allocated memory at each launch.
   */
  public static final int POOLED = configuredDevice().type() == DeviceType.GPU ? 4096 : 131_072;

  private Samples() {}

  /** INT32 values 0, 1, 2 and so on. */
  public static NdArray counting(Shape shape, ArrayOption... options) {
    return Nd.asarray(IntStream.range(0, (int) shape.size()).toArray(), shape, options);
  }

  public static NdArray counting(long... dimensions) {
    return counting(Shape.of(dimensions));
  }

  /** The internal tensor behind an array. */
  public static Tensor tensorOf(NdArray array) {
    return ArrayAccess.get().tensorOf(array);
  }

  /** Of complex elements, it checks the real parts. */
  public static void assertArray(NdArray actual, DType dtype, Shape shape, double... elements) {
    assertThat(actual).hasDType(dtype).hasShape(shape);
    try (Scope scope = Nd.scope()) {
      Device jvm = Device.of("jvm");
      boolean complex = dtype == DType.COMPLEX64 || dtype == DType.COMPLEX128;
      assertThat(complex ? actual.toDevice(jvm).real() : actual)
          .isEqualTo(Nd.asarray(elements, shape, jvm));
    }
  }

  /**
   * The default device's bytes in use, with earlier tests' garbage freed first. A collection may
   * come at any time, and would otherwise lower a later count and hide a leak.
   */
  public static long liveBytes() {
    MemoryPool pool = Devices.current().pool();
    pool.collect();
    return pool.bytesInUse();
  }

  /** Collects garbage until the condition holds, and fails if it never does. */
  public static void assertAfterCollection(BooleanSupplier condition) throws InterruptedException {
    for (int attempt = 0; attempt < 200 && !condition.getAsBoolean(); attempt++) {
      System.gc();
      Thread.sleep(20);
    }
    assertThat(condition.getAsBoolean()).as("the condition after many collections").isTrue();
  }

  /** Asks a new thread, since this class may first load in a test that has changed the default. */
  private static Device configuredDevice() {
    return ConcurrentWork.elsewhere(Device::defaultDevice).join();
  }
}
