package org.ndcl.internal.backend;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceStats;
import org.ndcl.internal.memory.MemoryPool;

/** A device's counts of kernel builds, launches and bytes transferred. */
public final class Counters {
  private final LongAdder kernelsBuilt = new LongAdder();
  private final LongAdder kernelsLaunched = new LongAdder();
  private final LongAdder bytesTransferred = new LongAdder();

  // The thread that made this object counts its launches apart. Having one writer, that count needs
  // no atomic addition, which would be the only one in a tiny call.
  private final long firstThread = Thread.currentThread().getId();
  private final AtomicLong launchedByFirstThread = new AtomicLong();

  /** Those of the stand-in for this device, if it had one. */
  private volatile @Nullable Counters early;

  /** Adds another object's launches and transfers, past and future, to this one's. */
  public void include(Counters other) {
    early = other;
  }

  public void countBuild() {
    kernelsBuilt.increment();
  }

  public void countLaunch() {
    if (Thread.currentThread().getId() == firstThread) {
      launchedByFirstThread.lazySet(launchedByFirstThread.get() + 1);
    } else {
      kernelsLaunched.increment();
    }
  }

  public void countTransfer(long bytes) {
    bytesTransferred.add(bytes);
  }

  public DeviceStats snapshot(MemoryPool pool) {
    Counters other = early;
    return new DeviceStats(
        pool.bytesInUse(),
        pool.bytesPooled(),
        pool.peakBytes(),
        kernelsBuilt.sum(),
        launches() + (other == null ? 0 : other.launches()),
        bytesTransferred.sum() + (other == null ? 0 : other.bytesTransferred.sum()));
  }

  private long launches() {
    return launchedByFirstThread.get() + kernelsLaunched.sum();
  }
}
