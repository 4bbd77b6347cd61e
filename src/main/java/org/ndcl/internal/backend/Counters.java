package org.ndcl.internal.backend;

import java.util.concurrent.atomic.LongAdder;
import org.ndcl.core.DeviceStats;
import org.ndcl.internal.memory.MemoryPool;

/** A device's counts of kernel builds, launches and bytes transferred. */
public final class Counters {
  private final LongAdder kernelsBuilt = new LongAdder();
  private final LongAdder kernelsLaunched = new LongAdder();
  private final LongAdder bytesTransferred = new LongAdder();

  public void countBuild() {
    kernelsBuilt.increment();
  }

  public void countLaunch() {
    kernelsLaunched.increment();
  }

  public void countTransfer(long bytes) {
    bytesTransferred.add(bytes);
  }

  public DeviceStats snapshot(MemoryPool pool) {
    return new DeviceStats(
        pool.bytesInUse(),
        pool.bytesPooled(),
        pool.peakBytes(),
        kernelsBuilt.sum(),
        kernelsLaunched.sum(),
        bytesTransferred.sum());
  }
}
