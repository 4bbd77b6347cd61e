package org.ndcl.internal.format;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;

/** A buffered stream that leaves its channel open, as {@link AtomicFile} requires. */
public final class NonClosingOutput extends BufferedOutputStream {
  private static final int BUFFER_BYTES = 64 << 10;

  public NonClosingOutput(WritableByteChannel channel) {
    super(Channels.newOutputStream(channel), BUFFER_BYTES);
  }

  @Override
  public void close() throws IOException {
    flush();
  }
}
