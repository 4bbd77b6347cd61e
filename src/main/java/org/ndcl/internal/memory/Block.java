package org.ndcl.internal.memory;

import java.nio.ByteBuffer;

/**
 * One raw allocation. It has no reference count: {@link Memory} decides when it is freed or reused.
 */
public interface Block {
  /** Whether Java can touch the bytes in place, through {@link #awaitBytes}. */
  boolean isAddressable();

  /** The bytes of an addressable block, once the work queued on them has finished. */
  HostBytes awaitBytes();

  /** Fills what remains of {@code target}, without moving its position. */
  default void read(long offset, ByteBuffer target) {
    HostBytes bytes = awaitBytes();
    for (ByteBuffer rest = target.duplicate(); rest.hasRemaining(); ) {
      rest.put(bytes.slice(offset + rest.position() - target.position(), rest.remaining()));
    }
  }

  /** Stores what remains of {@code source}, without moving its position. */
  default void write(long offset, ByteBuffer source) {
    HostBytes bytes = awaitBytes();
    for (int done = 0; done < source.remaining(); ) {
      ByteBuffer piece = bytes.slice(offset + done, source.remaining() - done);
      piece.put(0, source, source.position() + done, piece.limit());
      done += piece.limit();
    }
  }

  /**
   * Makes the bytes current in host memory until the matching {@link #closeForHost}, and returns
   * their address. The address stays valid until the block is freed.
   */
  long openForHost(ByteRange range);

  void closeForHost(ByteRange range);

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
