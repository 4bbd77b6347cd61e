package org.ndcl.internal.util;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A parallel loop, split between the calling thread and any {@link Workers} that are free. The
 * caller starts at once, and takes every share that no worker has begun, so it never waits for a
 * worker to wake or to finish another thread's loop.
 *
 * <p>Each thread begins in a part of its own, and then helps with the others'. So repeated loops
 * over the same arrays find most of their data in the same core's cache.
 */
public final class Parallel {
  public interface Range {
    void run(long from, long to);
  }

  public interface Share {
    void run(int share);
  }

  /** The most threads that work on a loop, the caller included. */
  public static final int THREADS = Runtime.getRuntime().availableProcessors();

  private static final long ELEMENTS_PER_SHARE = 1 << 16;
  private static final int SHARES_PER_THREAD = 8;

  /** Gives each part's counter a cache line. */
  private static final int COUNTER_SPACING = 16;

  private final Share body;
  private final int shares;
  private final int threads;
  private final Thread caller = Thread.currentThread();

  /** For each part, how many of its shares have been taken. */
  private final AtomicIntegerArray taken;

  private final AtomicInteger helpers = new AtomicInteger();
  private final AtomicInteger finished = new AtomicInteger();
  private volatile boolean isCallerParked;
  private volatile @Nullable Throwable failure;

  private Parallel(Share body, int shares, int threads) {
    this.body = body;
    this.shares = shares;
    this.threads = threads;
    this.taken = new AtomicIntegerArray((threads + 1) * COUNTER_SPACING);
  }

  /**
   * Runs the body on ranges that cover 0 to {@code count}. The whole loop works on {@code elements}
   * elements, which decides how many threads are worthwhile.
   */
  public static void forRanges(long count, long elements, Range body) {
    long worthwhile = Math.min(count, elements / ELEMENTS_PER_SHARE);
    if (worthwhile < 2) {
      body.run(0, count);
      return;
    }
    long length = (count - 1) / Math.min(worthwhile, (long) THREADS * SHARES_PER_THREAD) + 1;
    forShares((int) ((count - 1) / length + 1), THREADS, new Ranges(body, count, length));
  }

  /** Whether {@link #forRanges} may share a loop over so many elements. */
  public static boolean isWorthSharing(long elements) {
    return elements >= 2 * ELEMENTS_PER_SHARE;
  }

  /**
   * Runs the body once for each share, on at most so many threads, and returns how many shares the
   * caller ran.
   */
  public static int forShares(int shares, int mostThreads, Share body) {
    int threads = Math.min(Math.min(mostThreads, THREADS), shares);
    if (threads < 2) {
      for (int share = 0; share < shares; share++) {
        body.run(share);
      }
      return shares;
    }
    Parallel loop = new Parallel(body, shares, threads);
    int own;
    Workers.enter();
    try {
      Workers.offer(loop);
    } finally {
      // The memory may be freed once this returns, so no share may be left for a worker: not after
      // an interrupt, nor after an error.
      own = loop.work(0);
      Workers.withdraw(loop);
      loop.awaitHelpers();
      Workers.leave();
    }
    if (loop.failure instanceof Error error) {
      throw error;
    }
    if (loop.failure instanceof RuntimeException exception) {
      throw exception;
    }
    return own;
  }

  /** Notes that this thread needs a core, which another thread's loop is then to leave it. */
  public static void noteSerialWork() {
    Workers.noteSerialWork();
  }

  /** How many more workers the loop can use. */
  int vacancies() {
    return threads - 1 - helpers.get();
  }

  /** Counts a worker in, unless the loop has enough. */
  boolean tryJoin() {
    int count = helpers.get();
    return count < threads - 1 && helpers.compareAndSet(count, count + 1);
  }

  /**
   * Runs shares until none is left, or another caller needs the core, and returns how many. The
   * caller is thread 0, and the workers count from 1.
   */
  int work(int thread) {
    int done = 0;
    for (int i = 0; i < threads; ) {
      if (thread > 0 && thread > Workers.allowed()) {
        helpers.decrementAndGet();
        break;
      }
      int part = (thread + i) % threads;
      int share = startOf(part) + taken.getAndIncrement((part + 1) * COUNTER_SPACING - 1);
      if (share >= startOf(part + 1)) {
        i++;
      } else {
        run(share);
        done++;
        if (thread == 0 && vacancies() > 0) {
          Workers.offerAgain(this);
        }
      }
    }
    if (done > 0 && finished.addAndGet(done) == shares && isCallerParked) {
      LockSupport.unpark(caller);
    }
    return done;
  }

  private int startOf(int part) {
    return (int) ((long) shares * part / threads);
  }

  private void run(int share) {
    try {
      body.run(share);
    } catch (RuntimeException | Error e) {
      failure = e;
    }
  }

  private void awaitHelpers() {
    if (finished.get() == shares) {
      return;
    }
    long start = System.nanoTime();
    while (finished.get() < shares && System.nanoTime() - start < Workers.SPIN_NANOS) {
      Thread.onSpinWait();
    }
    isCallerParked = true;
    boolean isInterrupted = false;
    while (finished.get() < shares) {
      LockSupport.park(this);
      isInterrupted |= Thread.interrupted();
    }
    if (isInterrupted) {
      caller.interrupt();
    }
  }

  private record Ranges(Range body, long count, long length) implements Share {
    @Override
    public void run(int share) {
      body.run(share * length, Math.min((share + 1) * length, count));
    }
  }
}
