package org.ndcl.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.nio.ByteBuffer;

/** A stream of some first bytes, and then of a text again and again. */
final class Endless extends InputStream {
  private final byte[] repeated;
  private ByteBuffer next;

  Endless(byte[] start, String text) {
    next = ByteBuffer.wrap(start);
    repeated = text.repeat(4096).getBytes(UTF_8);
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) == 1 ? Byte.toUnsignedInt(one[0]) : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    if (!next.hasRemaining()) {
      next = ByteBuffer.wrap(repeated);
    }
    int count = Math.min(length, next.remaining());
    next.get(target, offset, count);
    return count;
  }
}
