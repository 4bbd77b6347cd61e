package org.ndcl.internal.opencl.runtime;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.ndcl.core.DeviceException;

/**
 * Keeps a driver's compiler idle while the JVM exits, since the exit tears it down and it crashes
 * if it is at work. PoCL compiles in a build, and again on a thread of its own after a launch.
 *
 * <p>A shutdown hook waits for both, and then holds back new ones until the JVM has halted. It
 * cannot hold them for good, because another hook may be waiting for a result.
 */
public final class ExitGuard {
  /** Far longer than a JVM takes to halt after its last hook. */
  private static final int HOLD_SECONDS = 2;

  private static final int ALL = Integer.MAX_VALUE;
  private static final Semaphore PERMITS = new Semaphore(ALL, true);
  private static final Set<CommandQueue> QUEUES = Collections.newSetFromMap(new WeakHashMap<>());
  private static final List<Runnable> LAST_ACTIONS = new CopyOnWriteArrayList<>();
  private static volatile boolean exiting;

  static {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(ExitGuard::onShutdown, "ndcl-exit"));
    } catch (IllegalStateException alreadyExiting) {
      exiting = true;
    }
  }

  private ExitGuard() {}

  static synchronized void watch(CommandQueue queue) {
    QUEUES.add(queue);
  }

  /** Runs the action at exit, once the queued work has finished. */
  public static void afterQueuedWork(Runnable action) {
    LAST_ACTIONS.add(action);
  }

  /** For a call that may set a compiler to work. It holds no queue's lock, and does not nest. */
  static <T> T around(Supplier<T> call) {
    PERMITS.acquireUninterruptibly();
    try {
      return call.get();
    } finally {
      PERMITS.release();
    }
  }

  /** The same for a launch. Once the hook has run, nobody else would wait for it. */
  public static void aroundLaunch(Runnable launch) {
    PERMITS.acquireUninterruptibly();
    try {
      launch.run();
      if (exiting) {
        finishAll();
      }
    } finally {
      PERMITS.release();
    }
  }

  private static void onShutdown() {
    PERMITS.acquireUninterruptibly(ALL);
    try {
      exiting = true;
      finishAll();
      LAST_ACTIONS.forEach(Runnable::run);
    } finally {
      CompletableFuture.delayedExecutor(HOLD_SECONDS, TimeUnit.SECONDS, Runnable::run)
          .execute(() -> PERMITS.release(ALL));
    }
  }

  private static void finishAll() {
    List<CommandQueue> queues;
    synchronized (ExitGuard.class) {
      queues = new ArrayList<>(QUEUES);
    }
    for (CommandQueue queue : queues) {
      try {
        queue.finishLaunches();
      } catch (DeviceException e) {
        // Nobody is left to tell, and the other queues must still finish.
      }
    }
  }
}
