package org.ndcl.internal.util;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A parallel loop, split between the calling thread and the common pool. The caller never joins a
 * pool task: joining can run unrelated tasks on a thread that holds an array's lock, and stalls if
 * the pool is busy.
 */
public final class Parallel implements Runnable {
  public interface Range {
    void run(long from, long to);
  }

  private static final long ELEMENTS_PER_SHARE = 1 << 16;
  private static final int SHARES_PER_THREAD = 8;

  private final Range body;
  private final long count;
  private final int shares;
  private final AtomicInteger nextShare = new AtomicInteger();
  private final Semaphore finished = new Semaphore(0);
  private volatile @Nullable Throwable failure;

  private Parallel(Range body, long count, int shares) {
    this.body = body;
    this.count = count;
    this.shares = shares;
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
    int threads = Runtime.getRuntime().availableProcessors();
    Parallel loop =
        new Parallel(body, count, (int) Math.min(worthwhile, (long) threads * SHARES_PER_THREAD));
    try {
      for (int helper = 1; helper < Math.min(threads, loop.shares); helper++) {
        ForkJoinPool.commonPool().execute(loop);
      }
    } finally {
      // The memory may be freed once this returns, so no share may be left for a helper that is
      // already queued: not after an interrupt, nor if the pool could not start a thread.
      loop.run();
      loop.finished.acquireUninterruptibly(loop.shares);
    }
    if (loop.failure instanceof Error error) {
      throw error;
    }
    if (loop.failure instanceof RuntimeException exception) {
      throw exception;
    }
  }

  @Override
  public void run() {
    long length = (count - 1) / shares + 1;
    for (int share; (share = nextShare.getAndIncrement()) < shares; ) {
      try {
        body.run(share * length, Math.min((share + 1) * length, count));
      } catch (RuntimeException | Error e) {
        failure = e;
      } finally {
        finished.release();
      }
    }
  }
}
