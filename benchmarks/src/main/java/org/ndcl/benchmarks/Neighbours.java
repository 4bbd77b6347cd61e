package org.ndcl.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What shares a server's JVM with the timed work: live objects, and another thread's work. */
final class Neighbours {
  /** With its header, an array of six longs takes 64 bytes. */
  private static final int OBJECTS_PER_MEGABYTE = 1_000_000 / 64;

  private static final List<long[][]> LIVE_OBJECTS = new ArrayList<>();
  private static volatile boolean isStopping;
  private static @Nullable CompletableFuture<Long> calls;

  private Neighbours() {}

  /** Keeps small objects alive, since a collection's cost goes by their number. */
  static void retain(int megabytes) {
    while (LIVE_OBJECTS.size() < megabytes) {
      LIVE_OBJECTS.add(new long[OBJECTS_PER_MEGABYTE][6]);
    }
    // A server's long-lived objects were promoted long ago.
    System.gc();
  }

  /** Starts a thread that repeats the library's work. */
  static void fork(Library library) {
    isStopping = false;
    calls = CompletableFuture.supplyAsync(() -> repeat(library), Neighbours::startDaemon);
  }

  /** Ends that thread, and returns how many times it did the work. */
  static long join() {
    isStopping = true;
    return Objects.requireNonNull(calls, "no thread was forked").join();
  }

  private static long repeat(Library library) {
    long count = 0;
    while (!isStopping) {
      library.run();
      count++;
    }
    return count;
  }

  private static void startDaemon(Runnable task) {
    Thread thread = new Thread(task, "neighbour");
    thread.setDaemon(true);
    thread.start();
  }
}
