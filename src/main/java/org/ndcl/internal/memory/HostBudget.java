package org.ndcl.internal.memory;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * The memory that the machine or container leaves for arrays once the JVM has its share. All pools
 * in host memory draw on it. It bounds their garbage and idle blocks, and refuses no live array:
 * the heap may never grow as far as it is allowed to.
 */
public final class HostBudget {
  /** For what no bean reports: stacks, the JIT's arenas, and a driver with its compiler. */
  private static final long UNREPORTED_BYTES = 192L << 20;

  /** The collector's own tables take up to this part of the heap again. */
  private static final int COLLECTOR_PART = 16;

  private static final int SLACK_PART = 64;

  private final long limit;
  private final LongSupplier jvmShare;
  private final AtomicLong held = new AtomicLong();
  private volatile long room;

  /** Loads the management classes at first use. */
  private static final class ThisJvm implements LongSupplier {
    static final HostBudget BUDGET = new HostBudget(limit(), new ThisJvm());

    private static long limit() {
      long described = VmOptions.givenValue("MaxRAM");
      return described > 0 ? Math.min(described, NativeMemory.capacity()) : NativeMemory.capacity();
    }

    @Override
    public long getAsLong() {
      long heap = Math.min(Runtime.getRuntime().maxMemory(), NativeMemory.capacity());
      long share = heap + heap / COLLECTOR_PART + UNREPORTED_BYTES;
      share += ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getCommitted();
      for (BufferPoolMXBean buffers :
          ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
        share += buffers.getName().equals("direct") ? buffers.getMemoryUsed() : 0;
      }
      return share;
    }
  }

  HostBudget(long limit, LongSupplier jvmShare) {
    this.limit = limit;
    this.jvmShare = jvmShare;
    refresh();
  }

  public static HostBudget ofProcess() {
    return ThisJvm.BUDGET;
  }

  /** Reads the JVM's share again. */
  void refresh() {
    room = limit - jvmShare.getAsLong() - slack();
  }

  /**
   * The garbage, or the idle blocks, that a pool may have even with no room left. Without it each
   * allocation would need a collection.
   */
  long slack() {
    return limit / SLACK_PART;
  }

  /** How much more the pools may take. It is negative if they hold too much. */
  long bytesLeft() {
    return room - held.get();
  }

  /** Counts memory that a pool has taken from the system, or if negative, given back. */
  void count(long bytes) {
    held.addAndGet(bytes);
  }
}
