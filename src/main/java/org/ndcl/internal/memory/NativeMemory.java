package org.ndcl.internal.memory;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.util.Jna;

/**
 * Aligned memory outside the Java heap, which direct buffers would cap at the heap's size. All but
 * {@link #capacity} needs JNA.
 */
public final class NativeMemory {
  /** The widest OpenCL vector, and a whole number of cache lines. */
  public static final int ALIGNMENT = 128;

  private static final long HUGE_PAGE = 2L << 20;
  private static final int MADV_HUGEPAGE = 14;

  /** Loading the management classes is slow, and programs with small arrays never need them. */
  private static final class Machine {
    static final long MEMORY =
        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
  }

  private final long allocation;

  private NativeMemory(long allocation) {
    this.allocation = allocation;
  }

  /** The machine's memory in bytes, or its container's. */
  public static long capacity() {
    return Machine.MEMORY;
  }

  /** Returns null if the system has too little memory. */
  public static @Nullable NativeMemory tryAllocate(long bytes) {
    long allocation = Native.malloc(bytes + ALIGNMENT);
    if (allocation == 0) {
      return null;
    }
    adviseHugePages(allocation, bytes);
    return new NativeMemory(allocation);
  }

  /** A new buffer object in native order. Nothing ties the memory's life to it. */
  public static ByteBuffer view(long address, int bytes) {
    return new Pointer(address).getByteBuffer(0, bytes).order(ByteOrder.nativeOrder());
  }

  /** Huge pages make a first touch cheaper, and spare the TLB when a kernel walks down columns. */
  public static void adviseHugePages(long address, long bytes) {
    long start = (address + HUGE_PAGE - 1) & -HUGE_PAGE;
    long end = (address + bytes) & -HUGE_PAGE;
    if (start < end && Platform.isLinux()) {
      // It is only advice, so a refusal changes nothing.
      NativeLibrary.getProcess()
          .getFunction("madvise")
          .invokeVoid(new Object[] {start, end - start, MADV_HUGEPAGE});
    }
  }

  /** Has the GNU C library return its free pages to the system, which it otherwise may keep. */
  static void trim() {
    if (Jna.isLoaded() && Platform.isLinux()) {
      try {
        NativeLibrary.getProcess().getFunction("malloc_trim").invokeVoid(new Object[] {0L});
      } catch (UnsatisfiedLinkError anotherLibrary) {
        // musl has no such call, and needs none.
      }
    }
  }

  public long address() {
    return (allocation + ALIGNMENT - 1) & -ALIGNMENT;
  }

  public void free() {
    Native.free(allocation);
  }
}
