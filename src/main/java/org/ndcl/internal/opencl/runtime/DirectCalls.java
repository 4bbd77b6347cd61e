package org.ndcl.internal.opencl.runtime;

import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.NativeMemory;
import org.ndcl.internal.opencl.direct.Footprint;
import org.ndcl.internal.opencl.direct.NativeCall;
import org.ndcl.internal.opencl.direct.ThreadStack;
import org.ndcl.internal.opencl.direct.WorkGroupFunctions;
import org.ndcl.internal.util.Parallel;
import org.ndcl.internal.util.Threads;

/**
 * Runs one plan's kernels by calling their {@link WorkGroupFunctions}, in the calling thread and on
 * any free workers. No queue, lock or thread of the driver takes part, so a launch costs less than
 * a microsecond, and waits for nobody else's kernel or build.
 *
 * <p>An instance owns the native memory for the arguments and for staging a {@link Footprint}. It
 * is borrowed for one plan at a time.
 */
public final class DirectCalls implements AutoCloseable {
  /** The name under which {@link Driver#interceptor} sees a launch. */
  static final String CALL = "a direct call";

  /** A kernel's private arrays take up to 256 KiB. The JVM's guard pages count as room too. */
  private static final long STACK_BYTES = 384 << 10;

  private static final int MIN_STAGING_BYTES = 64 << 10;
  private static final int MAX_STAGING_BYTES = 4 << 20;

  /** Enough for threads that finish early to take work from the others. */
  static final int SHARES_PER_THREAD = 16;

  /** Into how many shares the least work that is worth a thread is cut. */
  private static final int SHARES_PER_WORTH = 3;

  // PoCL's context starts with num_groups[3], global_offset[3] and local_size[3]. The rest serves
  // printf and other things that ndcl's kernels do not use.
  private static final int GROUP_COUNTS = 0;
  private static final int LOCAL_SIZES = 6 * Long.BYTES;

  // After the context: the address of each argument, the buffers' addresses, and the struct.
  private static final int MAX_WORDS = 256;
  private static final int ARGUMENTS = 256;
  private static final int BUFFERS = ARGUMENTS + MAX_WORDS * Long.BYTES;
  private static final int GEOMETRY = BUFFERS + MAX_WORDS * Long.BYTES;

  /** Gives each slot a cache line. */
  private static final int SLOT_SPACING = 16;

  /** The slots at which threads start to look. The others serve when threads outnumber cores. */
  private static final int HOME_SLOTS = 2 * Parallel.THREADS;

  private static final int SLOTS = HOME_SLOTS + 64;

  /** Stands in a slot whose instance is borrowed. */
  private static final Object BORROWED = new Object();

  private static final AtomicReferenceArray<@Nullable Object> IDLE =
      new AtomicReferenceArray<>(SLOTS * SLOT_SPACING);

  /** A launch of a map or a reduction that can be made again. It keeps its kernel loaded. */
  public static final class Recorded {
    private final Kernel kernel;
    private final long function;
    private final Launch launch;
    private final long[] addresses;

    private Recorded(Kernel kernel, long function, Launch launch, long[] addresses) {
      this.kernel = kernel;
      this.function = function;
      this.launch = launch;
      this.addresses = addresses;
    }
  }

  private final int slot;
  private final ThreadStack stack = new ThreadStack();
  private final ByteBuffer frame = NativeCall.allocate(GEOMETRY + MAX_WORDS * Long.BYTES);
  private final long frameAddress = NativeCall.addressOf(frame);
  private final Groups groups = new Groups();

  private @Nullable BufferWindows staging;
  private @Nullable NativeMemory stagingMemory;
  private long stagingAddress;
  private long stagingBytes;

  private @Nullable Footprint footprint;
  private @Nullable List<Recorded> recording;
  private boolean isStaged;
  private boolean fitsStack;
  private int threads;
  private int mostShares;
  private long kernelNanos;

  private DirectCalls(int slot) {
    this.slot = slot;
    for (int axis = 1; axis < 3; axis++) {
      frame.putLong(GROUP_COUNTS + axis * Long.BYTES, 1);
      frame.putLong(LOCAL_SIZES + axis * Long.BYTES, 1);
    }
    frame.putLong(ARGUMENTS, frameAddress + GEOMETRY);
    for (int i = 1; i < MAX_WORDS; i++) {
      frame.putLong(ARGUMENTS + i * Long.BYTES, frameAddress + BUFFERS + (i - 1L) * Long.BYTES);
    }
  }

  /**
   * Borrows an instance for a plan that is worth so many threads, on so many cores. Returns null if
   * there is no memory for it, or if far more threads than cores are inside kernels.
   */
  public static @Nullable DirectCalls tryOpen(Footprint footprint, int worth, int cores) {
    DirectCalls calls = borrow();
    boolean isOpen = false;
    try {
      isOpen = calls != null && calls.tryPrepare(footprint, worth, cores);
    } finally {
      if (calls != null && !isOpen) {
        calls.close();
      }
    }
    return isOpen ? calls : null;
  }

  /** Each thread starts at a slot of its own, whose memory is then in its core's cache. */
  private static @Nullable DirectCalls borrow() {
    int first = System.identityHashCode(Thread.currentThread()) % HOME_SLOTS;
    for (int i = 0; i < SLOTS; i++) {
      int slot = (i < HOME_SLOTS ? (first + i) % HOME_SLOTS : i) * SLOT_SPACING;
      Object idle = IDLE.getAndSet(slot, BORROWED);
      if (idle != BORROWED) {
        return idle != null ? (DirectCalls) idle : tryCreate(slot);
      }
    }
    return null;
  }

  private static @Nullable DirectCalls tryCreate(int slot) {
    try {
      return new DirectCalls(slot);
    } catch (OutOfMemoryError noMemory) {
      IDLE.set(slot, null);
      return null;
    }
  }

  private boolean tryPrepare(Footprint touched, int worth, int cores) {
    footprint = touched;
    isStaged = false;
    threads = Math.min(Math.min(worth, cores), Parallel.THREADS);
    long perThread = (long) worth * SHARES_PER_WORTH / threads;
    mostShares = threads == 1 ? 1 : threads * (int) Math.min(perThread, SHARES_PER_THREAD);
    kernelNanos = 0;
    try {
      groups.reserve(mostShares);
      // Measuring the room takes a system call.
      fitsStack = touched.needsLittleStack() || stack.room() >= STACK_BYTES;
      return !touched.isPartlyOnHeap() || tryReserve(touched.layOut());
    } catch (OutOfMemoryError noMemory) {
      return false;
    }
  }

  private boolean tryReserve(long bytes) {
    if (bytes > stagingBytes && bytes <= MAX_STAGING_BYTES) {
      int size = (int) Math.max(Long.highestOneBit(bytes - 1) * 2, MIN_STAGING_BYTES);
      freeStaging();
      stagingMemory = NativeMemory.tryAllocate(size);
      if (stagingMemory != null) {
        stagingAddress = stagingMemory.address();
        staging = BufferWindows.at(stagingAddress, size);
        stagingBytes = size;
      }
    }
    return bytes <= stagingBytes;
  }

  private void freeStaging() {
    NativeMemory memory = stagingMemory;
    stagingMemory = null;
    staging = null;
    stagingBytes = 0;
    if (memory != null) {
      memory.free();
    }
  }

  int threads() {
    return threads;
  }

  /** The parts that the plan is worth cutting into. Each costs a call, and a turn at a counter. */
  int shares() {
    return mostShares;
  }

  /** False if this thread's stack is too small, so that each launch must start another thread. */
  public boolean fitsStack() {
    return fitsStack;
  }

  /** Whether {@link #run} can take a launch's arguments. */
  static boolean accepts(Launch launch, List<Block> blocks) {
    for (int i = 0; i < blocks.size(); i++) {
      if (!blocks.get(i).isAddressable()) {
        return false;
      }
    }
    return blocks.size() < MAX_WORDS && launch.geometry().length() <= MAX_WORDS;
  }

  /** Lists a plan's launches instead of running them. They are valid until this is closed. */
  public List<Recorded> record(Runnable plan) {
    List<Recorded> launches = new ArrayList<>(1);
    recording = launches;
    try {
      plan.run();
      return launches;
    } finally {
      recording = null;
    }
  }

  /** Runs launches that any instance has recorded, with each operand so many elements further. */
  public void replay(List<Recorded> launches, long[] distances) {
    for (Recorded recorded : launches) {
      for (int i = 0; i < recorded.addresses.length; i++) {
        frame.putLong(BUFFERS + i * Long.BYTES, recorded.addresses[i]);
      }
      recorded.launch.geometry().copyMovedTo(frame, GEOMETRY, distances);
      try {
        call(recorded.function, recorded.launch);
      } finally {
        Reference.reachabilityFence(recorded.kernel);
      }
    }
  }

  /** Runs a launch to its end, or records it. */
  void run(Kernel kernel, long function, Launch launch, List<Block> blocks) {
    Driver.announce(CALL);
    Footprint touched = Objects.requireNonNull(footprint);
    if (!isStaged && touched.isPartlyOnHeap()) {
      touched.copyIn(Objects.requireNonNull(staging));
      isStaged = true;
    }
    if (recording != null) {
      long[] addresses = new long[blocks.size()];
      Arrays.setAll(addresses, i -> addressOf(blocks.get(i), touched));
      recording.add(new Recorded(kernel, function, launch, addresses));
      return;
    }
    for (int i = 0; i < blocks.size(); i++) {
      frame.putLong(BUFFERS + i * Long.BYTES, addressOf(blocks.get(i), touched));
    }
    launch.geometry().copyTo(frame, GEOMETRY);
    call(function, launch);
  }

  private long addressOf(Block block, Footprint touched) {
    return block instanceof HeapArray array
        ? stagingAddress + touched.originOf(array)
        : ((DeviceBlock) block).awaitAddress();
  }

  private void call(long function, Launch launch) {
    frame.putLong(GROUP_COUNTS, launch.groups());
    frame.putLong(LOCAL_SIZES, launch.groupSize());
    if (fitsStack) {
      groups.runAll(function, launch.groups());
    } else if (!Threads.tryRunAndWait(
        "ndcl-kernel", () -> groups.runAll(function, launch.groups()), 4 * STACK_BYTES)) {
      throw new CannotLaunchException();
    }
  }

  /** Copies the staged results to the heap, once the plan's last kernel has run. */
  public void finish() {
    if (isStaged) {
      Objects.requireNonNull(footprint).copyBack(Objects.requireNonNull(staging));
    }
  }

  /** How long the plan's kernels would have taken one thread. */
  public long kernelNanos() {
    return kernelNanos;
  }

  @Override
  public void close() {
    footprint = null;
    if (slot >= HOME_SLOTS * SLOT_SPACING) {
      // Or a burst of threads would leave a buffer in every slot.
      freeStaging();
    }
    IDLE.lazySet(slot, this);
  }

  /** The work-groups of one launch, in shares that each have a call of their own. */
  private final class Groups implements Parallel.Share {
    private NativeCall[] calls = new NativeCall[0];
    private long function;
    private long count;
    private int shares;

    void reserve(int wanted) {
      if (wanted > calls.length) {
        NativeCall[] more = Arrays.copyOf(calls, wanted);
        for (int i = calls.length; i < wanted; i++) {
          more[i] = new NativeCall();
          more[i].set(0, frameAddress + ARGUMENTS);
          more[i].set(1, frameAddress);
        }
        calls = more;
      }
    }

    void runAll(long workGroupFunction, long groupCount) {
      function = workGroupFunction;
      count = groupCount;
      shares = (int) Math.min(groupCount, mostShares);
      long start = System.nanoTime();
      int own = Parallel.forShares(shares, threads, this);
      kernelNanos += (System.nanoTime() - start) * shares / Math.max(own, 1);
    }

    @Override
    public void run(int share) {
      NativeCall call = calls[share];
      long end = count * (share + 1) / shares;
      for (long group = count * share / shares; group < end; group++) {
        call.set(2, group);
        call.call(function);
      }
      // Orders the kernel's non-temporal stores before whatever publishes its results.
      VarHandle.fullFence();
    }
  }
}
