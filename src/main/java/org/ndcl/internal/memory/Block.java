package org.ndcl.internal.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * One raw allocation. It has no reference count: {@link Memory} decides when it is freed or reused.
 */
public interface Block {
  /**
   * The size of a transfer's pieces: large enough to hide a driver call, and small enough to be
   * still in the cache when it is read again.
   */
  int CHUNK_BYTES = 2 << 20;

  /** Whether Java can touch the bytes in place, through {@link #awaitBytes}. */
  boolean isAddressable();

  /** The bytes of an addressable block, once the work queued on them has finished. */
  HostBytes awaitBytes();

  /** Waits until the work queued on the block has finished. */
  default void awaitQueuedWork() {}

  /** Fills what remains of {@code target}, without moving its position. */
  default void read(long offset, ByteBuffer target) {
    awaitBytes().copyTo(offset, BufferWindows.over(target), 0, target.remaining());
  }

  /** Stores what remains of {@code source}, without moving its position. */
  default void write(long offset, ByteBuffer source) {
    BufferWindows.over(source).copyTo(0, awaitBytes(), offset, source.remaining());
  }

  /** Has a handler fill or consume copies of some bytes, one piece after another. */
  default <E extends Exception> void stream(
      long start, long bytes, boolean writes, ByteChunkHandler<E> chunks) throws E {
    ByteBuffer staging = ByteBuffer.allocate((int) Math.min(bytes, CHUNK_BYTES));
    for (long done = 0; done < bytes; done += CHUNK_BYTES) {
      ByteBuffer chunk =
          staging
              .slice(0, (int) Math.min(bytes - done, CHUNK_BYTES))
              .order(ByteOrder.nativeOrder());
      if (!writes) {
        read(start + done, chunk);
      }
      chunks.accept(chunk);
      if (writes) {
        write(start + done, chunk.clear());
      }
    }
  }

  /** Whether {@link #stream} is quicker than {@link #read} and {@link #write} for many bytes. */
  default boolean isStaged() {
    return false;
  }

  /** Stores the first bytes of other memory at the start of this block. */
  default void copyFrom(HostBytes source, int length) {
    if (isAddressable()) {
      source.copyTo(0, awaitBytes(), 0, length);
    } else {
      ByteBuffer staged = ByteBuffer.allocate(length);
      source.copyTo(0, BufferWindows.over(staged), 0, length);
      write(0, staged);
    }
  }

  /**
   * Makes the bytes current in host memory until the matching {@link #closeForHost}, and returns
   * their address. The address stays valid until the block is freed.
   */
  long openForHost(ByteRange range);

  void closeForHost(ByteRange range);

  /**
   * Whether work that another thread has queued on the block may still run, and would hold up work
   * that need not wait for it otherwise. This asks no driver and takes no lock.
   */
  default boolean isBusyForOthers() {
    return false;
  }

  /** Whether a transfer may have to wait for queued work. This asks no driver and takes no lock. */
  default boolean delaysTransfers() {
    return false;
  }

  /** False if its values must first move to a block that was allocated for an export. */
  default boolean isExportable() {
    return true;
  }

  /** False once someone outside the library may have work queued on the block. */
  default boolean isReusable() {
    return true;
  }

  /**
   * Returns the memory to the system once the work queued on it has finished, and then runs {@code
   * afterwards}. It does not fail: if the driver does, both happen later.
   */
  void free(Runnable afterwards);

  default void free() {
    free(() -> {});
  }
}
