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
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.ndcl.core.DeviceException;

/**
 * Keeps a driver's compiler idle while the JVM exits, because a running compiler crashes when the
 * exit tears it down. PoCL compiles during a build, and again on its own thread after a launch.
 *
 * <p>A shutdown hook waits for running builds and launches, and then blocks new ones until the JVM
 * has halted. It blocks them only for a limited time, because another hook may be waiting for a
 * result.
 */
public final class ExitGuard {
  /** Far longer than a JVM takes to halt after its last hook. */
  private static final int HOLD_SECONDS = 2;

  private static final int ALL = Integer.MAX_VALUE;
  private static final Semaphore PERMITS = new Semaphore(ALL, true);
  private static final Set<CommandQueue> QUEUES = Collections.newSetFromMap(new WeakHashMap<>());
  private static final List<Runnable> LAST_ACTIONS = new CopyOnWriteArrayList<>();
  private static volatile boolean exiting;

  /** Held during a build that nobody waits for, so that there is one at a time in the process. */
  private static final ReentrantLock BACKGROUND = new ReentrantLock();

  private static volatile boolean refusesBackground;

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
  static void afterQueuedWork(Runnable action) {
    LAST_ACTIONS.add(action);
  }

  /**
   * Runs a call that may start a compiler. The caller must hold no queue's lock, and calls must not
   * nest.
   */
  static <T> T around(Supplier<T> call) {
    PERMITS.acquireUninterruptibly();
    try {
      return call.get();
    } finally {
      PERMITS.release();
    }
  }

  /**
   * The same for a launch. After the shutdown hook has run, this also waits for the launch, since
   * nothing else would.
   */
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

  /**
   * Runs a background build unless the JVM is exiting, and returns whether it did. An exit lets all
   * of its guarded calls run, so that the kernel reaches the disk cache.
   */
  public static boolean unlessExiting(Runnable build) {
    BACKGROUND.lock();
    try {
      if (refusesBackground || exiting) {
        return false;
      }
      build.run();
      return true;
    } finally {
      BACKGROUND.unlock();
    }
  }

  @SuppressWarnings("LockNotBeforeTry") // Taking the lock only waits for the build in progress.
  private static void onShutdown() {
    refusesBackground = true;
    // This waits for the build in progress.
    unlessExiting(() -> {});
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
        // There is no caller to report to, and the other queues must still finish.
      }
    }
  }
}
