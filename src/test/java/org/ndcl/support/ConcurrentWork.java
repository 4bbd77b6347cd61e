package org.ndcl.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Runs work on new threads. */
public final class ConcurrentWork {
  /** Only a deadlock takes this long. */
  private static final int PATIENCE_MINUTES = 5;

  public interface Work {
    void run(int thread) throws Exception;
  }

  private ConcurrentWork() {}

  /** The threads start at the same moment. */
  public static void run(int threads, Work work) throws Exception {
    run(threads, ConcurrentWork::daemon, work);
  }

  public static void run(int threads, ThreadFactory factory, Work work)
      throws ExecutionException, InterruptedException, TimeoutException {
    CountDownLatch start = new CountDownLatch(1);
    List<FutureTask<?>> tasks = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      int thread = i;
      FutureTask<?> task =
          new FutureTask<>(
              () -> {
                start.await();
                work.run(thread);
                return null;
              });
      tasks.add(task);
      factory.newThread(task).start();
    }
    start.countDown();
    for (FutureTask<?> task : tasks) {
      task.get(PATIENCE_MINUTES, TimeUnit.MINUTES);
    }
  }

  /** Starts work on a new thread, which has none of this one's settings. */
  public static <T> CompletableFuture<T> elsewhere(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> daemon(task).start());
  }

  public static Thread daemon(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    return thread;
  }
}
