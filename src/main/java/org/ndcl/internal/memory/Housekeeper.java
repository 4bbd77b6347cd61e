package org.ndcl.internal.memory;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.util.Threads;

/**
 * The thread that runs due {@link Cleanup}s, and has the pools give back the memory that they no
 * longer use. It ends once every pool is idle and empty. If arrays are still alive then, a listener
 * to the JVM's collections starts it again when one of them dies.
 */
final class Housekeeper implements Runnable {
  /** The ticks that make up the idle time. */
  static final int IDLE_TICKS = 5;

  /** Tests shorten the idle time with this property. */
  private static final long TICK_MILLIS =
      Math.max(1, Long.getLong("ndcl.idleMillis", 10_000) / IDLE_TICKS);

  /** The pools that were used within the idle time, among them all that hold idle blocks. */
  private static final List<MemoryPool> POOLS = new CopyOnWriteArrayList<>();

  // The class's monitor guards changes to both.
  private static volatile boolean isRunning;
  private static @Nullable CollectionListener listener;

  private Housekeeper() {}

  /** Starts the thread unless it is running. */
  static void start() {
    if (!isRunning) {
      startThread();
    }
  }

  /** Calls the pool's {@link MemoryPool#tick} from now on. */
  static void watch(MemoryPool pool) {
    POOLS.add(pool);
    start();
  }

  static void forget(MemoryPool pool) {
    POOLS.remove(pool);
  }

  static Iterable<MemoryPool> pools() {
    return POOLS;
  }

  private static synchronized void startThread() {
    if (!isRunning) {
      isRunning = Threads.tryStartDaemon("ndcl-memory", new Housekeeper(), 0);
    }
  }

  @Override
  public void run() {
    stopListening();
    try {
      // These take a tenth of a second, which an allocation would otherwise spend.
      HostBudget.ofProcess();
      Collector.youngGeneration();
    } catch (RuntimeException | LinkageError e) {
      // The allocation that needs them reports it.
    }
    long nextTick = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS);
    while (true) {
      try {
        long millisLeft = TimeUnit.NANOSECONDS.toMillis(nextTick - System.nanoTime());
        if (millisLeft > 0) {
          Cleanup.runNext(millisLeft);
          continue;
        }
        nextTick = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS);
        for (MemoryPool pool : POOLS) {
          pool.tick();
        }
        if (tryEnd()) {
          return;
        }
      } catch (InterruptedException | RuntimeException | Error e) {
        // There is no caller to report to, and the other arrays must still be freed.
      }
    }
  }

  private static synchronized boolean tryEnd() {
    // Whoever adds work reads the flag afterwards, so clearing it first loses none.
    isRunning = false;
    boolean mayEnd = false;
    try {
      if (POOLS.isEmpty()) {
        if (listener == null && Cleanup.isAnyWaiting()) {
          listener = new CollectionListener();
        }
        mayEnd = Cleanup.due().isEmpty();
      }
    } finally {
      isRunning = !mayEnd;
    }
    return mayEnd;
  }

  private static synchronized void stopListening() {
    if (listener != null) {
      listener.remove();
      listener = null;
    }
  }

  /** Runs on a thread of the JVM's, after each collection. */
  private static final class CollectionListener implements NotificationListener {
    private final List<NotificationEmitter> emitters = new ArrayList<>();

    CollectionListener() {
      for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
        if (collector instanceof NotificationEmitter emitter) {
          emitter.addNotificationListener(this, null, null);
          emitters.add(emitter);
        }
      }
    }

    @Override
    public void handleNotification(Notification notification, @Nullable Object handback) {
      // With nothing left to wait for, the thread only removes this listener.
      if (!Cleanup.isAnyWaiting() || !Cleanup.due().isEmpty()) {
        start();
      }
    }

    void remove() {
      for (NotificationEmitter emitter : emitters) {
        try {
          emitter.removeNotificationListener(this);
        } catch (ListenerNotFoundException e) {
          throw new AssertionError(e);
        }
      }
    }
  }
}
