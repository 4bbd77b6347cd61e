package org.ndcl.internal.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Memory that Java can address, of any size, as a row of {@code ByteBuffer} windows. Threads share
 * the windows, so only their absolute methods may be used.
 */
public final class HostBytes {
  private static final int WINDOW_BITS = 30;
  private static final int WINDOW_BYTES = 1 << WINDOW_BITS;

  private final ByteBuffer[] windows;

  /**
   * The only window, or null if there are several. The JIT compiler can lift its checks out of a
   * loop.
   */
  private final @Nullable ByteBuffer only;

  private HostBytes(ByteBuffer... windows) {
    this.windows = windows;
    this.only = windows.length == 1 ? windows[0] : null;
  }

  public static HostBytes onHeap(int bytes) {
    return new HostBytes(ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder()));
  }

  public static HostBytes at(long address, long bytes) {
    return inWindows(bytes, (start, length) -> NativeMemory.view(address + start, length));
  }

  /** New direct buffers, or null if they would exceed the JVM's limit on those. */
  public static @Nullable HostBytes tryAllocateDirect(long bytes) {
    try {
      return inWindows(
          bytes,
          (start, length) -> ByteBuffer.allocateDirect(length).order(ByteOrder.nativeOrder()));
    } catch (OutOfMemoryError e) {
      return null;
    }
  }

  private static HostBytes inWindows(long bytes, BiFunction<Long, Integer, ByteBuffer> maker) {
    ByteBuffer[] windows = new ByteBuffer[(int) ((bytes - 1) >> WINDOW_BITS) + 1];
    for (int i = 0; i < windows.length; i++) {
      long start = (long) i << WINDOW_BITS;
      windows[i] = maker.apply(start, (int) Math.min(bytes - start, WINDOW_BYTES));
    }
    return new HostBytes(windows);
  }

  /** The window that holds a byte. No element straddles two. */
  public ByteBuffer window(long offset) {
    return only != null ? only : windows[(int) (offset >> WINDOW_BITS)];
  }

  /** A byte's index within its window. */
  public static int index(long offset) {
    return (int) offset & (WINDOW_BYTES - 1);
  }

  public static boolean inOneWindow(long offset, long other) {
    return offset >> WINDOW_BITS == other >> WINDOW_BITS;
  }

  /** The INT64 element with the given number. */
  public long longAt(long element) {
    return bitsAt(element * Long.BYTES, Long.BYTES);
  }

  /** The 1, 2, 4 or 8 bytes at an offset, extended as a signed integer. */
  public long bitsAt(long offset, int size) {
    ByteBuffer window = window(offset);
    return switch (size) {
      case 1 -> window.get(index(offset));
      case 2 -> window.getShort(index(offset));
      case 4 -> window.getInt(index(offset));
      default -> window.getLong(index(offset));
    };
  }

  /** The reverse of {@link #bitsAt}. */
  public void putBits(long offset, int size, long bits) {
    ByteBuffer window = window(offset);
    switch (size) {
      case 1 -> window.put(index(offset), (byte) bits);
      case 2 -> window.putShort(index(offset), (short) bits);
      case 4 -> window.putInt(index(offset), (int) bits);
      default -> window.putLong(index(offset), bits);
    }
  }

  public void copyTo(long offset, HostBytes target, long targetOffset, long length) {
    for (long done = 0; done < length; ) {
      int from = index(offset + done);
      int to = index(targetOffset + done);
      int piece = (int) Math.min(length - done, WINDOW_BYTES - Math.max(from, to));
      target.window(targetOffset + done).put(to, window(offset + done), from, piece);
      done += piece;
    }
  }

  /** A buffer of its own over at most {@code length} bytes: fewer where a window ends. */
  public ByteBuffer slice(long offset, long length) {
    int index = index(offset);
    return window(offset)
        .slice(index, (int) Math.min(length, WINDOW_BYTES - index))
        .order(ByteOrder.nativeOrder());
  }
}
