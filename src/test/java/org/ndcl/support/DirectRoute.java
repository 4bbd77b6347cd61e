package org.ndcl.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.HashMap;
import java.util.Map;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.ndcl.Device;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.opencl.runtime.Context;
import org.ndcl.internal.ops.Devices;

/** Devices on the default one's hardware whose route is fixed. */
public final class DirectRoute {
  private static Device direct;

  private DirectRoute() {}

  /**
   * A device that keeps small arrays on the heap, and runs every plan by direct calls of its
   * kernels. The test is skipped if the driver allows none.
   */
  public static synchronized Device device() {
    if (direct == null) {
      direct = newDevice("always");
    }
    assumeTrue(callsDirectly(direct), "the driver allows no direct calls");
    return direct;
  }

  public static boolean callsDirectly(Device device) {
    try (Device.Use use = device.use()) {
      return Devices.current().stagesHeapMemory();
    }
  }

  /** A device with no kernels, the default threshold, and this {@code -Dndcl.directCalls}. */
  @SuppressWarnings("deprecation") // Its replacement is missing from OpenCL 1.2 drivers.
  public static Device newDevice(String directCalls) {
    Context usual = OpenClBackend.require("test", Devices.current()).commandQueue().context();
    cl_command_queue queue = CL.clCreateCommandQueue(usual.handle(), usual.device(), 0, null);
    Map<String, String> earlier = new HashMap<>();
    Map.of("ndcl.directCalls", directCalls, "ndcl.jvmThreshold", "131072")
        .forEach((name, value) -> earlier.put(name, System.setProperty(name, value)));
    try {
      return Device.of(queue);
    } finally {
      CL.clReleaseCommandQueue(queue);
      earlier.forEach((name, value) -> System.getProperties().compute(name, (k, v) -> value));
    }
  }
}
