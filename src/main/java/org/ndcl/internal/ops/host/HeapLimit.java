package org.ndcl.internal.ops.host;

import org.ndcl.core.DeviceMemoryException;

/**
 * Rejects a result that is larger than the whole Java heap, since trying to allocate it would harm
 * other threads.
 */
public final class HeapLimit {
  /** A lower bound on the heap that one view or generator takes. */
  public static final int MIN_OBJECT_BYTES = 64;

  private static final long CAPACITY = Runtime.getRuntime().maxMemory();

  private HeapLimit() {}

  public static void requireRoom(String function, double leastBytes, String advice) {
    if (leastBytes > CAPACITY) {
      throw new DeviceMemoryException(
          function
              + ": the result needs at least "
              + (long) (leastBytes / (1 << 20))
              + " MiB of the Java heap, which has "
              + (CAPACITY >> 20)
              + " MiB; raise -Xmx, or "
              + advice);
    }
  }
}
