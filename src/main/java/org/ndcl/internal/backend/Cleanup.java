package org.ndcl.internal.backend;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Actions that run when their owner is unreachable: on the cleaner's thread, or now on request. */
public final class Cleanup {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Set<Registration> WAITING = ConcurrentHashMap.newKeySet();
  private static final AtomicLong LOANS_ENDED = new AtomicLong();

  private Cleanup() {}

  public static Cleaner.Cleanable whenUnreachable(Object owner, Runnable action) {
    Registration registration = new Registration(owner, action);
    WAITING.add(registration);
    return CLEANER.register(owner, registration);
  }

  /** For an action that keeps an array's memory reachable until it has run. */
  public static void endLoanWhenUnreachable(Object borrower, Runnable end) {
    whenUnreachable(
        borrower,
        () -> {
          LOANS_ENDED.incrementAndGet();
          end.run();
        });
  }

  /** Collects garbage, and returns once the actions of all unreachable owners have run. */
  static void collectNow() {
    long loansEnded = LOANS_ENDED.get();
    collectOnce();
    if (LOANS_ENDED.get() != loansEnded) {
      collectOnce();
    }
  }

  private static void collectOnce() {
    System.gc();
    for (Registration registration : WAITING) {
      if (registration.refersTo(null)) {
        registration.run();
      }
    }
  }

  private static final class Registration extends PhantomReference<Object> implements Runnable {
    /** Dropped once it starts, since the cleaner may hold on to this object for a while yet. */
    private @Nullable Runnable action;

    Registration(Object owner, Runnable action) {
      super(owner, null);
      this.action = action;
    }

    @Override
    public synchronized void run() {
      Runnable once = action;
      if (once == null) {
        return;
      }
      action = null;
      try {
        once.run();
      } finally {
        WAITING.remove(this);
      }
    }
  }
}
