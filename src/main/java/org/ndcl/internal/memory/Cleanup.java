package org.ndcl.internal.memory;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * An action that runs once: on request, or when its owner is unreachable. Unlike with a {@link
 * Cleaner}, a thread that has asked for a collection can run the due actions itself, and the {@link
 * Housekeeper}'s thread, which runs the others, can end.
 */
public final class Cleanup extends PhantomReference<Object> implements Cleaner.Cleanable {
  private static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();
  private static final AtomicLong EXPORTS_ENDED = new AtomicLong();

  /** Held while due actions run, so that a collection can wait for those already under way. */
  private static final ReentrantLock RUNNING = new ReentrantLock();

  /** The head of a ring of the actions that have not started. Its monitor guards the links. */
  private static final Cleanup WAITING = new Cleanup(null, null);

  private Cleanup older = this;
  private Cleanup newer = this;

  /** Null once it has started. */
  private @Nullable Runnable action;

  private Cleanup(@Nullable Object owner, @Nullable Runnable action) {
    super(owner, QUEUE);
    this.action = action;
  }

  /** The action must not refer to the owner. */
  public static Cleaner.Cleanable whenUnreachable(Object owner, Runnable action) {
    Cleanup cleanup = new Cleanup(owner, action);
    synchronized (WAITING) {
      cleanup.older = WAITING.older;
      cleanup.newer = WAITING;
      WAITING.older.newer = cleanup;
      WAITING.older = cleanup;
    }
    Housekeeper.start();
    return cleanup;
  }

  /**
   * As {@link #whenUnreachable}, for the end of an export. The action keeps an array's memory
   * reachable until it has run, so freeing that takes a second collection.
   */
  public static void endExportWhenUnreachable(Object owner, Runnable end) {
    whenUnreachable(
        owner,
        () -> {
          EXPORTS_ENDED.incrementAndGet();
          end.run();
        });
  }

  @Override
  public void clean() {
    Runnable once;
    synchronized (WAITING) {
      once = action;
      if (once == null) {
        return;
      }
      action = null;
      older.newer = newer;
      newer.older = older;
      older = this;
      newer = this;
    }
    once.run();
  }

  static long exportsEnded() {
    return EXPORTS_ENDED.get();
  }

  static boolean isAnyWaiting() {
    synchronized (WAITING) {
      return WAITING.newer != WAITING;
    }
  }

  /** Whether this thread is inside an action that was due. */
  static boolean isRunning() {
    return RUNNING.isHeldByCurrentThread();
  }

  /** The actions whose owners a collection has found unreachable, the oldest first. */
  static List<Cleanup> due() {
    List<Cleanup> due = new ArrayList<>();
    synchronized (WAITING) {
      for (Cleanup each = WAITING.newer; each != WAITING; each = each.newer) {
        if (each.refersTo(null)) {
          due.add(each);
        }
      }
    }
    return due;
  }

  /** Returns once all due actions have run, on this thread or another. */
  static void runDue() {
    RUNNING.lock();
    try {
      for (Cleanup each : due()) {
        each.clean();
      }
    } finally {
      RUNNING.unlock();
    }
  }

  /** Runs the next action that falls due within a positive time, if one does. */
  static void runNext(long millis) throws InterruptedException {
    if (QUEUE.remove(millis) instanceof Cleanup next) {
      RUNNING.lock();
      try {
        next.clean();
      } finally {
        RUNNING.unlock();
      }
    }
  }
}
