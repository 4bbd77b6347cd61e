package org.ndcl.internal.opencl;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Lets queued work finish before the JVM exits. PoCL compiles a kernel on a thread of its own after
 * the launch, and crashes if the exit tears its compiler down meanwhile.
 */
final class ExitGuard {
  private static final Set<CommandQueue> QUEUES = Collections.newSetFromMap(new WeakHashMap<>());
  private static final List<Runnable> LAST_ACTIONS = new CopyOnWriteArrayList<>();
  private static boolean hooked;

  private ExitGuard() {}

  static synchronized void watch(CommandQueue queue) {
    QUEUES.add(queue);
    hook();
  }

  /** Runs the action at exit, once the queued work has finished. */
  static synchronized void afterQueuedWork(Runnable action) {
    LAST_ACTIONS.add(action);
    hook();
  }

  private static void hook() {
    if (!hooked) {
      hooked = true;
      try {
        Runtime.getRuntime().addShutdownHook(new Thread(ExitGuard::finishAll, "ndcl-exit"));
      } catch (IllegalStateException exiting) {
        // A device that is first used from another shutdown hook works all the same.
        hooked = false;
      }
    }
  }

  private static void finishAll() {
    List<CommandQueue> queues;
    synchronized (ExitGuard.class) {
      queues = new ArrayList<>(QUEUES);
    }
    queues.forEach(CommandQueue::finishLaunches);
    LAST_ACTIONS.forEach(Runnable::run);
  }
}
