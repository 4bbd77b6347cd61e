package org.ndcl.internal.format.npy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;

/**
 * A channel of known length. Sizes read from the file are checked against the bytes that remain
 * before any memory is allocated for them.
 */
public final class BoundedInput {
  private final ReadableByteChannel channel;
  private long remaining;

  public BoundedInput(ReadableByteChannel channel, long length) {
    this.channel = channel;
    this.remaining = length;
  }

  long remaining() {
    return remaining;
  }

  /** Throws unless this many bytes are left for the named part of the file. */
  void require(long count, String part) throws IOException {
    if (count > remaining) {
      throw new IOException(
          "the file is truncated: "
              + (part + " takes " + count + " bytes, but only " + remaining + " are left")
              + "; copy or save it again");
    }
  }

  /** Returns the named part of the file in a little-endian heap buffer. */
  ByteBuffer next(int count, String part) throws IOException {
    require(count, part);
    ByteBuffer bytes = ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN);
    fill(bytes);
    return bytes.flip();
  }

  public void fill(ByteBuffer buffer) throws IOException {
    while (buffer.hasRemaining()) {
      int count = channel.read(buffer);
      if (count < 0) {
        throw new IOException(
            "the file was truncated while it was read; load it once nothing is writing to it");
      }
      remaining -= count;
    }
  }
}
