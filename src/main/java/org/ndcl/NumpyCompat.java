package org.ndcl;

/**
 * A change of the setting that {@link Nd#setNumpyCompat} makes, which closing undoes.
 *
 * <pre>{@code
 * try (var legacy = Nd.setNumpyCompat(false)) {
 *   x.sum().shape();   // (1,)
 * }
 * }</pre>
 */
public final class NumpyCompat implements AutoCloseable {
  private static final ThreadLocal<Boolean> ENABLED = ThreadLocal.withInitial(() -> true);

  private final Thread thread = Thread.currentThread();
  private final boolean earlier = isOn();
  private boolean closed;

  NumpyCompat(boolean enabled) {
    ENABLED.set(enabled);
  }

  static boolean isOn() {
    return ENABLED.get();
  }

  /**
   * Restores the earlier setting. Closing again has no effect.
   *
   * @throws IllegalStateException on another thread than the one that changed the setting
   */
  @Override
  public void close() {
    if (!Thread.currentThread().equals(thread)) {
      throw new IllegalStateException(
          "close: only the thread that called setNumpyCompat can restore its setting");
    }
    if (!closed) {
      closed = true;
      ENABLED.set(earlier);
    }
  }
}
