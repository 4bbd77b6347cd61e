package org.ndcl.internal.util;

import java.security.PrivilegedAction;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Starts the library's own threads. They inherit nothing from the thread that happens to start
 * them, which would keep its application's class loader alive.
 */
public final class Threads {
  /** From this version on, a thread does not record the classes on its creator's stack. */
  private static final int NO_ACCESS_CONTEXT = 24;

  private Threads() {}

  /**
   * Returns false if the system has no room for another thread.
   *
   * @param stackBytes the size of its stack, or 0 for the default
   */
  @SuppressWarnings("removal") // AccessController is used only on versions that need it.
  public static boolean tryStartDaemon(String name, Runnable task, long stackBytes) {
    Maker maker = new Maker(name, task, stackBytes);
    try {
      Thread thread =
          Runtime.version().feature() < NO_ACCESS_CONTEXT
              ? java.security.AccessController.doPrivileged(maker)
              : maker.run();
      thread.start();
      return true;
    } catch (OutOfMemoryError noThread) {
      return false;
    }
  }

  /**
   * Runs a task on a new thread, waits for it despite any interrupt, and throws what it threw.
   * Returns false if there is no room for the thread. Joining a {@code CompletableFuture} would not
   * do: a fork-join worker runs the application's other tasks meanwhile, under the caller's locks.
   */
  public static boolean tryRunAndWait(String name, Runnable task, long stackBytes) {
    Awaited awaited = new Awaited(task);
    if (!tryStartDaemon(name, awaited, stackBytes)) {
      return false;
    }
    awaited.done.acquireUninterruptibly();
    if (awaited.failure instanceof Error error) {
      throw error;
    }
    if (awaited.failure instanceof RuntimeException exception) {
      throw exception;
    }
    return true;
  }

  private static final class Awaited implements Runnable {
    final Semaphore done = new Semaphore(0);
    @Nullable Throwable failure;
    private final Runnable task;

    Awaited(Runnable task) {
      this.task = task;
    }

    @Override
    public void run() {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        failure = e;
      } finally {
        done.release();
      }
    }
  }

  private record Maker(String name, Runnable task, long stackBytes)
      implements PrivilegedAction<Thread> {
    @Override
    public Thread run() {
      ThreadGroup root = Thread.currentThread().getThreadGroup();
      while (root.getParent() != null) {
        root = root.getParent();
      }
      Thread thread = new Thread(root, task, name, stackBytes, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
      return thread;
    }
  }
}
