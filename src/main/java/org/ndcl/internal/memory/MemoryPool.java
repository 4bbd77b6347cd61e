package org.ndcl.internal.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.UsmType;

/**
 * Allocates a device's memory, and keeps freed blocks for reuse, since fresh pages cost ten times
 * as much as used ones. Before it grows, its {@link Reclaimer} may free some.
 *
 * <p>Computing a pending result takes memory before it frees any. On a full device that memory is
 * borrowed outside the pool, and joins it as soon as there is room.
 */
public final class MemoryPool {
  /** Where blocks come from. */
  public interface Source {
    /** The device's whole memory. */
    long capacity();

    long largestBlock();

    /** Null unless the blocks lie in the process's own memory. */
    default @Nullable HostBudget hostBudget() {
      return null;
    }

    /** Returns null if the device has too little memory now. */
    @Nullable Block tryAllocate(long bytes, UsmType usmType);

    /** The same for a block that {@link Block#isExportable}. */
    default @Nullable Block tryAllocateForExport(long bytes, UsmType usmType) {
      return tryAllocate(bytes, usmType);
    }

    /**
     * The share of the capacity that garbage may fill. It is 0 for the host's memory, where every
     * fresh page costs time.
     */
    default double garbageShare() {
      return 0;
    }
  }

  /**
   * What the source and the settings allow. They are read at first use, which is slow.
   *
   * @param isCapped whether the user's limit is what sets the capacity
   */
  private record Limits(
      long capacity, long largestBlock, boolean isCapped, @Nullable HostBudget host) {}

  /** One of this pool's blocks. Running it gives it back. */
  private final class Lease extends IdleBlocks.Entry implements Runnable {
    Lease(Block block, long bytes, UsmType usmType) {
      super(block, bytes, usmType);
    }

    @Override
    public void run() {
      takeBack(this);
    }
  }

  /** The idle blocks may take this much, or more if one collection may free more. */
  private static final long IDLE_BYTES = 2L << 30;

  /** Freeing less than this is not worth a walk over the C heap. */
  private static final long MIN_TRIMMED_BYTES = 16L << 20;

  private static final String ADVICE =
      "; release arrays or make them in a Scope, work in smaller pieces, or use another device";

  private static final String MANAGEMENT = "jdk.management";

  private final String deviceId;
  private final Source source;
  private volatile @Nullable Limits limits;

  // This object's monitor guards the rest.
  private final IdleBlocks idle = new IdleBlocks();
  private final GcTrigger gcTrigger = new GcTrigger(System.nanoTime());
  private final Reclaimer reclaimer = new Reclaimer(this, gcTrigger);
  private long idleLimit;
  private long bytesInUse;
  private long peakBytes;
  private boolean closed;

  /** Set aside for the allocations that the source is making just now. */
  private long bytesPromised;

  /** The blocks outside the pool, and their size. */
  private final List<Lease> borrowed = new ArrayList<>();

  private long bytesBorrowed;

  // The housekeeper's clock, which runs while it watches this pool.
  private boolean isWatched;
  private long ticks;
  private long lastAllocationTick;

  public MemoryPool(String deviceId, Source source) {
    this.deviceId = deviceId;
    this.source = source;
  }

  /** Starts to load what a first allocation needs, for a caller that has other slow work first. */
  public static void prepare() {
    Housekeeper.start();
  }

  public Memory allocate(long bytes, UsmType usmType) {
    return allocate(bytes, usmType, Purpose.WORK);
  }

  public Memory allocate(long bytes, UsmType usmType, Purpose purpose) {
    Limits known = limits();
    if (bytes > known.largestBlock) {
      throw tooLittle(bytes, "its largest allocation is " + known.largestBlock + " bytes");
    }
    long size = Math.min(IdleBlocks.roundUp(bytes), known.largestBlock);
    Lease lease = reuse(size, usmType, purpose);
    if (lease == null) {
      lease = obtain(size, usmType, purpose);
    }
    if (lease == null) {
      throw tooLittle(bytes, bytesInUse() + " of its " + known.capacity + " bytes are in use");
    }
    return Memory.managed(lease.block, lease);
  }

  /**
   * Manages a block of another library's memory, which takes none of the device's capacity but
   * counts towards the next collection. {@code giveBack} runs once nothing uses the block.
   */
  public Memory adopt(Block block, long bytes, Runnable giveBack) {
    limits();
    if (reclaimer.mayRun()) {
      reclaimer.collectIfDue(0);
    }
    synchronized (this) {
      gcTrigger.add(bytes);
      noteAllocation();
    }
    return Memory.managed(
        block,
        () -> {
          synchronized (this) {
            gcTrigger.remove(bytes);
          }
          block.free(giveBack);
        });
  }

  /**
   * Repeats a call for which the driver lacked memory, after each step that frees some. Throws if
   * none is enough.
   */
  public void retryWithRoom(Runnable call, DeviceMemoryException failure) {
    Supplier<@Nullable Boolean> attempt =
        () -> {
          trimIdleTo(0);
          try {
            call.run();
            return true;
          } catch (DeviceMemoryException again) {
            return null;
          }
        };
    Boolean done =
        reclaimer.mayRun() ? reclaimer.makeRoomFor(credit -> attempt.get()) : attempt.get();
    if (done == null) {
      throw new DeviceMemoryException(
          failure.getMessage()
              + " on "
              + deviceId
              + ", where "
              + bytesInUse()
              + " of "
              + capacity()
              + " bytes are in use"
              + ADVICE);
    }
  }

  public long capacity() {
    return limits().capacity;
  }

  /** How much more may be allocated. Idle blocks count as free, and garbage does not. */
  public long bytesFree() {
    long capacity = capacity();
    synchronized (this) {
      return capacity - bytesTaken();
    }
  }

  /** The pool's one evictor, which the first caller makes. */
  public Evictor evictor(Supplier<Evictor> maker) {
    return reclaimer.evictor(maker);
  }

  /** Whether this thread is freeing memory for an allocation, which it has so interrupted. */
  public boolean isEvicting() {
    return reclaimer.isRunningHere();
  }

  /** Collects garbage, and returns once the memory of unreachable arrays has come back. */
  public void collect() {
    reclaimer.collectFully(0);
  }

  /** Frees the idle blocks, and from now on every block that comes back. */
  public void close() {
    synchronized (this) {
      closed = true;
      idleLimit = 0;
      stopWatching();
    }
    trimIdleTo(0);
  }

  public synchronized long bytesInUse() {
    return bytesInUse;
  }

  public synchronized long bytesPooled() {
    return idle.bytes();
  }

  public synchronized long peakBytes() {
    return peakBytes;
  }

  /** How many collections this pool has asked for. */
  long collections() {
    return reclaimer.collections();
  }

  @Nullable HostBudget hostBudget() {
    return limits().host;
  }

  /** How much of the host's memory the JVM and the other pools leave to this one. */
  synchronized long hostRoom() {
    HostBudget host = hostBudget();
    return host == null
        ? Long.MAX_VALUE
        : host.bytesLeft() + bytesInUse + bytesBorrowed + idle.bytes();
  }

  /**
   * Frees the blocks that have not been used for the idle time. When nothing has been allocated for
   * that long, it frees them all, after a last collection if the program may have left garbage.
   */
  void tick() {
    boolean hasGoneIdle;
    synchronized (this) {
      hasGoneIdle = ++ticks - lastAllocationTick == Housekeeper.IDLE_TICKS + 1;
    }
    reclaimer.tick(hasGoneIdle);
    List<IdleBlocks.Entry> unused;
    synchronized (this) {
      boolean isIdle = ticks - lastAllocationTick > Housekeeper.IDLE_TICKS;
      unused = idle.evict(isIdle ? 0 : idleLimit, ticks - Housekeeper.IDLE_TICKS);
      if (isIdle) {
        stopWatching();
      }
    }
    if (free(unused) >= MIN_TRIMMED_BYTES && hostBudget() != null) {
      NativeMemory.trim();
    }
  }

  private Limits limits() {
    Limits known = limits;
    if (known == null) {
      requireManagement();
      long cap = MemoryLimit.read();
      long capacity = Math.min(source.capacity(), cap);
      known =
          new Limits(
              capacity,
              Math.min(source.largestBlock(), capacity),
              cap < source.capacity(),
              source.hostBudget());
      synchronized (this) {
        gcTrigger.spare((long) (source.garbageShare() * (double) capacity));
      }
      limits = known;
    }
    return known;
  }

  /** Only that module tells how much memory there is, and what the collector does. */
  private void requireManagement() {
    if (ModuleLayer.boot().findModule(MANAGEMENT).isEmpty()) {
      throw new DeviceMemoryException(
          "cannot allocate on "
              + deviceId
              + ": this Java runtime lacks the module "
              + MANAGEMENT
              + "; name it in --add-modules, for jlink or java");
    }
  }

  private long bytesTaken() {
    return bytesInUse + bytesPromised + bytesBorrowed;
  }

  private synchronized @Nullable Lease reuse(long size, UsmType usmType, Purpose purpose) {
    Limits known = limits();
    if (reclaimer.isAwaited() || size > known.capacity - bytesTaken()) {
      return null;
    }
    // A block that is too large wastes memory, so only plenty of it is spent that way.
    boolean hasPlenty =
        known.host != null && !known.isCapped && bytesTaken() + size < known.host.bytesLeft() / 4;
    Lease lease = (Lease) idle.take(size, usmType, hasPlenty, purpose);
    if (lease != null) {
      countUse(lease);
    }
    return lease;
  }

  /** Returns null once all that can be freed has been. */
  private @Nullable Lease obtain(long size, UsmType usmType, Purpose purpose) {
    if (!reclaimer.mayRun()) {
      return reuseOrCreate(size, usmType, purpose, reclaimer.mayBorrow() ? Long.MAX_VALUE : 0);
    }
    reclaimer.collectIfDue(size);
    Lease lease = reuseOrCreate(size, usmType, purpose, 0);
    return lease != null
        ? lease
        : reclaimer.makeRoomFor(credit -> reuseOrCreate(size, usmType, purpose, credit));
  }

  /** {@code credit} is how much may then be borrowed outside the pool, in all. */
  private @Nullable Lease reuseOrCreate(long size, UsmType usmType, Purpose purpose, long credit) {
    Lease lease = reuse(size, usmType, purpose);
    if (lease != null) {
      return lease;
    }
    long capacity = capacity();
    long room;
    synchronized (this) {
      // Drivers and operating systems overcommit and fail at the first touch, so count here.
      room = capacity - bytesTaken() - size;
      if (reclaimer.isAwaited() || -room > credit) {
        return null;
      }
      bytesPromised += size;
    }
    try {
      trimIdleTo(Math.max(room, 0));
      lease = create(size, usmType, purpose);
      if (lease == null && trimIdleTo(0) > 0) {
        lease = create(size, usmType, purpose);
      }
      if (lease == null && credit > 0 && usmType == UsmType.DEVICE) {
        lease = create(size, UsmType.HOST, purpose);
      }
      return lease;
    } finally {
      Collector.Cost cost = Collector.cost();
      synchronized (this) {
        bytesPromised -= size;
        long most = Math.max(capacity / 4, gcTrigger.spareBytes());
        idleLimit = closed ? 0 : Math.min(Math.max(IDLE_BYTES, gcTrigger.allowance(cost)), most);
        if (lease != null) {
          gcTrigger.countFresh(size);
          countUse(lease);
        }
      }
    }
  }

  private @Nullable Lease create(long size, UsmType usmType, Purpose purpose) {
    HostBudget host = hostBudget();
    if (host != null && host.bytesLeft() < size) {
      for (MemoryPool pool : Housekeeper.pools()) {
        long excess = size - host.bytesLeft();
        if (excess > 0 && pool.hostBudget() == host) {
          pool.trimIdleTo(Math.max(host.slack(), pool.bytesPooled() - excess));
        }
      }
    }
    Block block =
        purpose == Purpose.EXPORT
            ? source.tryAllocateForExport(size, usmType)
            : source.tryAllocate(size, usmType);
    if (block == null) {
      return null;
    }
    if (host != null) {
      host.count(size);
    }
    return new Lease(block, size, usmType);
  }

  private void countUse(Lease lease) {
    if (!tryAdmit(lease)) {
      borrowed.add(lease);
      bytesBorrowed += lease.bytes;
    }
    gcTrigger.add(lease.bytes);
    noteAllocation();
  }

  private boolean tryAdmit(Lease lease) {
    if (lease.bytes > capacity() - bytesInUse) {
      return false;
    }
    bytesInUse += lease.bytes;
    peakBytes = Math.max(peakBytes, bytesInUse);
    return true;
  }

  private void takeBack(Lease lease) {
    boolean isPooled = lease.block.isReusable();
    List<IdleBlocks.Entry> surplus = null;
    synchronized (this) {
      gcTrigger.remove(lease.bytes);
      if (bytesBorrowed == 0) {
        bytesInUse -= lease.bytes;
      } else {
        repay(lease);
        isPooled = false;
      }
      isPooled &= lease.bytes <= idleLimit;
      if (isPooled) {
        idle.add(lease, ticks);
        startWatching();
        if (idle.exceeds(idleLimit)) {
          surplus = idle.evict(idleLimit, 0);
        }
      }
    }
    if (!isPooled) {
      free(List.of(lease));
    } else if (surplus != null) {
      free(surplus);
    }
  }

  /** Takes a block out of use, and moves the borrowed ones that then fit into the pool. */
  private void repay(Lease returned) {
    if (borrowed.remove(returned)) {
      bytesBorrowed -= returned.bytes;
    } else {
      bytesInUse -= returned.bytes;
    }
    for (int i = borrowed.size() - 1; i >= 0; i--) {
      if (tryAdmit(borrowed.get(i))) {
        bytesBorrowed -= borrowed.remove(i).bytes;
      }
    }
  }

  private void noteAllocation() {
    lastAllocationTick = ticks;
    startWatching();
  }

  private void startWatching() {
    if (!isWatched && !closed) {
      isWatched = true;
      Housekeeper.watch(this);
    }
  }

  private void stopWatching() {
    isWatched = false;
    Housekeeper.forget(this);
  }

  /** Returns the number of bytes that it freed. */
  private long trimIdleTo(long bytes) {
    List<IdleBlocks.Entry> surplus;
    synchronized (this) {
      surplus = idle.evict(bytes, 0);
    }
    return free(surplus);
  }

  /** Returns the blocks' size. Freeing may wait for the device, so it happens outside the lock. */
  private long free(List<IdleBlocks.Entry> entries) {
    long bytes = 0;
    for (IdleBlocks.Entry entry : entries) {
      entry.block.free();
      HostBudget host = hostBudget();
      if (host != null) {
        host.count(-entry.bytes);
      }
      bytes += entry.bytes;
    }
    return bytes;
  }

  private DeviceMemoryException tooLittle(long bytes, String reason) {
    return new DeviceMemoryException(
        "cannot allocate "
            + bytes
            + " bytes on "
            + deviceId
            + ": "
            + reason
            + (limits().isCapped ? ", under -D" + MemoryLimit.PROPERTY : "")
            + ADVICE);
  }
}
