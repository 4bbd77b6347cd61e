package org.ndcl.internal.memory;

import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.util.Warnings;

/** Actions that run when their owner is unreachable: on the cleaner's thread, or now on request. */
public final class Cleanup {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Set<Registration> WAITING = ConcurrentHashMap.newKeySet();
  private static final AtomicLong EXPORTS_ENDED = new AtomicLong();
  private static final AtomicLong COLLECTIONS = new AtomicLong();

  private Cleanup() {}

  public static Cleaner.Cleanable whenUnreachable(Object owner, Runnable action) {
    Registration registration = new Registration(owner, action);
    WAITING.add(registration);
    return CLEANER.register(owner, registration);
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

  /** How many collections ndcl has asked for. */
  static long collections() {
    return COLLECTIONS.get();
  }

  /** Collects garbage, and returns once the actions of all unreachable owners have run. */
  static void collectNow() {
    long exportsEnded = EXPORTS_ENDED.get();
    collectOnce();
    if (EXPORTS_ENDED.get() != exportsEnded) {
      collectOnce();
    }
  }

  private static void collectOnce() {
    WeakReference<Object> canary = new WeakReference<>(new Object());
    System.gc();
    if (!canary.refersTo(null)) {
      collectDespiteTheFlag();
    }
    COLLECTIONS.incrementAndGet();
    for (Registration registration : WAITING) {
      if (registration.refersTo(null)) {
        registration.run();
      }
    }
  }

  /**
   * Collects as {@code jcmd GC.run} does. Under {@code -XX:+DisableExplicitGC} a heap that hardly
   * fills would never be collected, and the device would run out. The flag does not disable this
   * command.
   */
  private static void collectDespiteTheFlag() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcRun", null, null);
    } catch (JMException e) {
      Warnings.once(
          "collections",
          "this JVM does not collect on request, so unreachable arrays may fill their device; free them with a Scope or release()");
    }
  }

  private static final class Registration extends PhantomReference<Object> implements Runnable {
    private final ReentrantLock lock = new ReentrantLock();

    /** Dropped once it starts, since the cleaner may hold on to this object for a while yet. */
    private @Nullable Runnable action;

    Registration(Object owner, Runnable action) {
      super(owner, null);
      this.action = action;
    }

    @Override
    public void run() {
      lock.lock();
      try {
        Runnable once = action;
        action = null;
        if (once != null) {
          once.run();
        }
      } finally {
        WAITING.remove(this);
        lock.unlock();
      }
    }
  }
}
