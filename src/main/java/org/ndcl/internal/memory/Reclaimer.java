package org.ndcl.internal.memory;

import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets a pool's memory back from unreachable arrays and from pending results. It runs the {@link
 * Collector} when the {@link GcTrigger} says so, and the {@link Evictor} when memory is short.
 */
final class Reclaimer {
  /** Less garbage than this is left to the JVM's own collections when a pool goes idle. */
  private static final long MIN_IDLE_GARBAGE = 16L << 20;

  private final MemoryPool pool;

  /** Held to collect and evict. Its holder waits for no array's lock. */
  private final ReentrantLock lock = new ReentrantLock();

  /** Whether the lock's holder has found the device full. */
  private volatile boolean isFull;

  /** Null until the first array is watched. */
  private volatile @Nullable Evictor evictor;

  // The pool's monitor guards the rest.
  private final GcTrigger trigger;
  private long collections;

  /** The least memory in use at any tick since the last collection for idleness. */
  private long restingBytes;

  Reclaimer(MemoryPool pool, GcTrigger trigger) {
    this.pool = pool;
    this.trigger = trigger;
  }

  Evictor evictor(Supplier<Evictor> maker) {
    Evictor known = evictor;
    if (known != null) {
      return known;
    }
    synchronized (pool) {
      known = evictor;
      if (known == null) {
        known = maker.get();
        evictor = known;
      }
      return known;
    }
  }

  long collections() {
    synchronized (pool) {
      return collections;
    }
  }

  boolean isRunningHere() {
    return lock.isHeldByCurrentThread();
  }

  /** False inside a collection or a cleanup, either of which a collection would wait for. */
  boolean mayRun() {
    return !isRunningHere() && !Cleanup.isRunning();
  }

  /** Whether another thread is making room on the full device, which this one must leave to it. */
  boolean isAwaited() {
    return isFull && mayRun();
  }

  /** Whether this thread is computing pending results on the full device. */
  boolean mayBorrow() {
    return isFull && isRunningHere();
  }

  /** A collection that is only worthwhile is left to the thread that is making one already. */
  void collectIfDue(long request) {
    if (isRequired(request)) {
      lock.lock();
    } else if (!isWorthwhile() || !lock.tryLock()) {
      return;
    }
    try {
      if (isRequired(request)) {
        collectAndEvict(request);
      } else if (isWorthwhile()) {
        List<Object> cached = WeakCaches.pin();
        try {
          collectAndEvict(request);
        } finally {
          Reference.reachabilityFence(cached);
        }
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * Frees memory until an allocation succeeds, and returns null if it cannot. No other thread
   * allocates meanwhile, so a round that frees nothing is the last.
   *
   * @param allocation takes how much may be borrowed outside the pool, and returns null if it fails
   */
  <T> @Nullable T makeRoomFor(LongFunction<@Nullable T> allocation) {
    lock.lock();
    try {
      isFull = true;
      T block = allocation.apply(0);
      while (block == null) {
        collectFully(0);
        block = allocation.apply(0);
        Evictor known = evictor;
        if (block != null || known == null) {
          break;
        }
        if (!known.evict(true)) {
          long surplus = known.surplusBytes();
          // Other threads may have finished computing results since the collection.
          collectFully(0);
          return allocation.apply(surplus);
        }
      }
      return block;
    } finally {
      isFull = false;
      lock.unlock();
    }
  }

  /** When the pool has just gone idle, collects the garbage that the program may have left. */
  void tick(boolean hasGoneIdle) {
    long growth;
    synchronized (pool) {
      restingBytes = Math.min(restingBytes, trigger.bytes());
      growth = trigger.bytes() - restingBytes;
    }
    // Filler touches heap that may not be resident yet.
    if (hasGoneIdle && growth >= Math.max(MIN_IDLE_GARBAGE, Collector.cost().bytes() / 8)) {
      collected(Collector.collectAtLeisure(), 0);
      synchronized (pool) {
        restingBytes = trigger.bytes();
      }
    }
  }

  void collectFully(long request) {
    Collector.collectFully();
    collected(true, request);
  }

  /**
   * Computing a result early ends its fusion, so it is left pending while the device has plenty of
   * memory.
   */
  private void collectAndEvict(long request) {
    collect(request);
    Evictor known = evictor;
    if (known != null
        && pool.bytesInUse() > Math.min(pool.capacity(), pool.hostRoom()) / 4
        && known.evict(false)) {
      collect(request);
    }
  }

  private void collect(long request) {
    boolean wasFull = Collector.collectCheaply();
    collected(wasFull, request);
    if (!wasFull && needsFullCollection(request)) {
      collectFully(request);
    }
  }

  private void collected(boolean wasFull, long request) {
    HostBudget host = pool.hostBudget();
    if (host != null) {
      host.refresh();
    }
    synchronized (pool) {
      collections++;
      trigger.collected(wasFull, request, System.nanoTime());
    }
  }

  private boolean isRequired(long request) {
    synchronized (pool) {
      return trigger.isRequired(request, maxGrowth(), Collector.cost());
    }
  }

  private boolean isWorthwhile() {
    synchronized (pool) {
      return trigger.isWorthwhile(Collector.cost(), System.nanoTime());
    }
  }

  /** An old array may have died too, which matters if the request is still too large. */
  private boolean needsFullCollection(long request) {
    synchronized (pool) {
      return trigger.needsFullCollection(maxGrowth(), Collector.cost()) || isRequired(request);
    }
  }

  /** Garbage may take half of the room that the live arrays leave, on the device and the host. */
  private long maxGrowth() {
    long live = trigger.liveBytes();
    // Imported memory can exceed the capacity.
    long growth = live < pool.capacity() ? (pool.capacity() - live) / 2 : Long.MAX_VALUE;
    HostBudget host = pool.hostBudget();
    return host == null
        ? growth
        : Math.min(growth, Math.max(host.slack(), (pool.hostRoom() - live) / 2));
  }
}
