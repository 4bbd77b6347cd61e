package org.ndcl.internal.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import org.ndcl.internal.ops.Options;

/**
 * Reads the parts of a binary file in order. Sizes read from the file are checked against the bytes
 * that remain before any memory is allocated for them.
 */
public final class BoundedInput {
  private interface Length {
    /** The file's length, or {@code most} if it is longer. */
    long upTo(long most) throws IOException;
  }

  private final ReadableByteChannel channel;
  private final Length length;
  private long position;

  /** For a channel that has {@code length} bytes left. */
  public BoundedInput(ReadableByteChannel channel, long length) {
    this.channel = channel;
    this.length = most -> Math.min(most, length);
  }

  /** The options name the device whose memory limits what a stream may claim. */
  public BoundedInput(Input input, Options options) {
    this.channel = input.channel(0);
    this.length = most -> input.sizeUpToClaim(most, options);
  }

  /** How many bytes have been read. */
  public long position() {
    return position;
  }

  /** How many bytes are left, or {@code most} if there are more. */
  public long remainingUpTo(long most) throws IOException {
    return length.upTo(position + Math.min(most, Long.MAX_VALUE - position)) - position;
  }

  /** Throws unless this many bytes are left for the named part of the file. */
  public void require(long count, String part) throws IOException {
    long remaining = remainingUpTo(count);
    if (count > remaining) {
      throw new IOException(
          "the file is truncated: "
              + (part + " takes " + count + " bytes, but only " + remaining + " are left")
              + "; copy or save it again");
    }
  }

  /** Returns the named part of the file in a little-endian heap buffer. */
  public ByteBuffer next(int count, String part) throws IOException {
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
      position += count;
    }
  }
}
