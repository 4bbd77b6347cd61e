package org.ndcl.support;

import org.ndcl.Device;

/** Counts builds for a test that shares its device with earlier ones. */
public final class KernelCounts {
  private KernelCounts() {}

  /**
   * The device's count once the background builds that are due have ended, since an earlier test's
   * could otherwise end between two counts. Unlike {@link Device#awaitKernels}, it starts none.
   */
  public static long built(Device device) {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("ndcl-build")) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new AssertionError(e);
        }
      }
    }
    return device.stats().kernelsBuilt();
  }
}
