package org.ndcl.internal.format;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ops.Options;

/**
 * The bytes that a load reads, which it can measure and read again whatever their source. So each
 * format has one reader, which checks a header against the bytes that exist before it allocates.
 *
 * <p>A local file is read in place. A stream is read no further than the reader asks, and what has
 * arrived is kept: on the heap at first, and then in a temporary file.
 */
public final class Input implements Closeable {
  /** The most that is taken from a stream that does not state its length. */
  static final long STREAM_LIMIT = 1L << 30;

  private static final int BUFFER_BYTES = 64 << 10;
  private static final long MAX_HEAP_BYTES = Math.min(HeapBudget.STREAM.bytes(), 64 << 20);

  private final String name;
  private long limit;

  /** The rest of the stream, or null if all bytes have arrived. */
  private @Nullable InputStream rest;

  /** The stream, if it was opened here. */
  private @Nullable InputStream opened;

  /** How many bytes have arrived. They are in the file if there is one, and else on the heap. */
  private long size;

  private byte[] heap = new byte[0];
  private @Nullable FileChannel file;
  private @Nullable Path path;
  private boolean isTemporary;

  /** Why the stream could not be read. Bytes may be lost, so it is never read again. */
  private @Nullable IOException failure;

  Input(String name, @Nullable InputStream stream, long limit) {
    this.name = name;
    this.rest = stream;
    this.limit = limit;
  }

  /** Opens a regular file in any file system. */
  public static Input of(Path path) throws IOException {
    RegularFile.require(path);
    Input input = new Input(path.toString(), null, STREAM_LIMIT);
    long size = Files.size(path);
    if (path.getFileSystem().equals(FileSystems.getDefault())) {
      input.size = size;
      input.path = path;
      input.file = FileChannel.open(path);
    } else {
      // A jar's file system would unpack a whole entry on the heap to seek in it.
      input.limit = Math.max(STREAM_LIMIT, size);
      input.opened = Files.newInputStream(path);
      input.rest = input.opened;
    }
    return input;
  }

  /** What a message calls the source. */
  public String name() {
    return name;
  }

  /** The number of bytes. A stream is read to its end. */
  public long size() throws IOException {
    return sizeUpTo(Long.MAX_VALUE);
  }

  /** The number of bytes, or {@code most} if there are more. A stream is read that far. */
  public long sizeUpTo(long most) throws IOException {
    if (failure == null && rest != null && size < most) {
      try {
        receive(rest, most);
      } catch (IOException fault) {
        failure = fault;
      } catch (RuntimeException fault) {
        failure = new IOException(fault);
      }
    }
    if (failure != null) {
      throw failure;
    }
    return Math.min(size, most);
  }

  /** As {@link #sizeUpTo}, for a length that a header states. Its limit is the device's memory. */
  long sizeUpToClaim(long claim, Options options) throws IOException {
    if (rest != null && claim > limit) {
      // The stored dtype is not known here, and it may decide among the devices of a filter.
      long capacity =
          Math.max(capacityFor(DType.FLOAT32, options), capacityFor(DType.FLOAT64, options));
      if (claim > capacity) {
        throw new IOException(
            String.format(
                Locale.ROOT,
                "its header claims %,d bytes, more than the limit of %,d, which is the device's"
                    + " memory; it is truncated or damaged, or needs a larger device",
                claim,
                capacity));
      }
      limit = claim;
    }
    return sizeUpTo(claim);
  }

  private static long capacityFor(DType stored, Options options) {
    return options.deviceOrDefault(options.dtype(stored)).pool().capacity();
  }

  /** A new stream from the first byte on. It has no buffer, and need not be closed. */
  public InputStream stream() {
    return Channels.newInputStream(channel(0));
  }

  /**
   * As {@link #stream}, but it must be closed, and an interrupt does not end the reading of a local
   * file.
   */
  public InputStream openUninterruptibly() throws IOException {
    return path != null && rest == null ? Files.newInputStream(path) : stream();
  }

  /** A new channel from a position on, which need not be closed. */
  public ReadableByteChannel channel(long position) {
    return new Cursor(position);
  }

  /** A local file with all the bytes, for a library that takes nothing else. */
  public Path localFile() throws IOException {
    Path local = path != null ? path : moveToDisk();
    size();
    return local;
  }

  /** A reader may have mistaken the stream's failure for a fault of the content, or for its end. */
  IOException failureOr(IOException refusal) {
    return failure != null ? failure : refusal;
  }

  private void receive(InputStream stream, long wanted) throws IOException {
    byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, wanted - size)];
    while (rest != null && size < wanted) {
      if (Thread.currentThread().isInterrupted()) {
        throw new ClosedByInterruptException();
      }
      int asked = (int) Math.min(buffer.length, wanted - size);
      int count = stream.readNBytes(buffer, 0, asked);
      if (size + count > limit) {
        throw new IOException(
            String.format(
                Locale.ROOT,
                "it is longer than the limit of %,d bytes; copy it to a file, and load that",
                limit));
      }
      keep(buffer, count);
      rest = count < asked ? null : rest;
    }
  }

  private void keep(byte[] bytes, int count) throws IOException {
    if (file == null && size + count > MAX_HEAP_BYTES) {
      moveToDisk();
    }
    if (file != null) {
      append(file, bytes, count);
    } else {
      if (size + count > heap.length) {
        heap = Arrays.copyOf(heap, (int) Math.min(2 * (size + count), MAX_HEAP_BYTES));
      }
      System.arraycopy(bytes, 0, heap, (int) size, count);
    }
    size += count;
  }

  private Path moveToDisk() throws IOException {
    try {
      path = Files.createTempFile("ndcl-", ".tmp");
    } catch (IOException unwritable) {
      throw noTemporaryFile(unwritable);
    }
    isTemporary = true;
    file = FileChannel.open(path, READ, WRITE);
    append(file, heap, (int) size);
    heap = new byte[0];
    return path;
  }

  /** Writes in pieces, because the JDK keeps a native buffer as large as a thread's largest. */
  private static void append(FileChannel file, byte[] bytes, int count) throws IOException {
    try {
      for (int at = 0; at < count; ) {
        at += file.write(ByteBuffer.wrap(bytes, at, Math.min(BUFFER_BYTES, count - at)));
      }
    } catch (IOException unwritable) {
      throw noTemporaryFile(unwritable);
    }
  }

  private static IOException noTemporaryFile(IOException cause) {
    return new IOException(
        ("it cannot be copied to a temporary file (" + cause + ")")
            + "; set -Djava.io.tmpdir to a writable folder with room for it",
        cause);
  }

  @Override
  public void close() throws IOException {
    try (Closeable removal = this::deleteTemporaryFile;
        Closeable channel = file;
        Closeable stream = opened) {
      rest = null;
    }
  }

  private void deleteTemporaryFile() throws IOException {
    if (isTemporary && path != null) {
      Files.deleteIfExists(path);
    }
  }

  private final class Cursor implements ReadableByteChannel {
    private long position;

    Cursor(long position) {
      this.position = position;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
      if (!target.hasRemaining()) {
        return 0;
      }
      int count = (int) (sizeUpTo(position + target.remaining()) - position);
      if (file != null) {
        // The file itself says where it ends: those under /proc claim to be empty.
        count = file.read(target, position);
      } else if (count > 0) {
        target.put(heap, (int) position, count);
      } else {
        count = -1;
      }
      position += Math.max(0, count);
      return count;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
