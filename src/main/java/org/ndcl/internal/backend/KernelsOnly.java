package org.ndcl.internal.backend;

/**
 * While one is open, an OpenCL device runs all of the thread's work in its kernels, and none in
 * Java loops. That includes the pending results that the thread computes, whoever made them. No
 * other thread inherits it.
 */
public final class KernelsOnly implements AutoCloseable {
  private static final ThreadLocal<Boolean> IS_OPEN = new ThreadLocal<>();

  /** Spares other programs a lookup on every call. A thread needs to see only its own write. */
  private static boolean wasEverOpen;

  private final boolean wasOpen = isOpen();

  private KernelsOnly() {}

  /** The same thread must close the result. */
  public static KernelsOnly open() {
    KernelsOnly setting = new KernelsOnly();
    wasEverOpen = true;
    IS_OPEN.set(true);
    return setting;
  }

  public static boolean isOpen() {
    return wasEverOpen && Boolean.TRUE.equals(IS_OPEN.get());
  }

  @Override
  public void close() {
    IS_OPEN.set(wasOpen);
  }
}
