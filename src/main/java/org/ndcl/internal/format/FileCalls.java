package org.ndcl.internal.format;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.Objects;

/**
 * The steps that every public load and save shares, for a path or a stream: opening, writing a file
 * atomically, leaving the caller's stream open, and naming the function and the source in errors.
 */
public final class FileCalls {
  private static final String STREAM = "the stream";

  /** A format's reader. Its messages give the fault alone. */
  public interface Load<T> {
    T from(Input input) throws IOException;
  }

  private FileCalls() {}

  public static <T> T load(String function, Path path, Load<T> load) throws IOException {
    try {
      return loadAndClose(Input.of(path), load);
    } catch (IOException cause) {
      throw FileErrors.naming(function, path.toString(), cause);
    }
  }

  public static <T> T load(String function, InputStream stream, Load<T> load) throws IOException {
    Objects.requireNonNull(
        stream, function + ": the stream is null; if it is a resource, check its name");
    try {
      return loadAndClose(new Input(STREAM, stream, Input.STREAM_LIMIT), load);
    } catch (IOException cause) {
      throw FileErrors.naming(function, STREAM, cause);
    }
  }

  private static <T> T loadAndClose(Input input, Load<T> load) throws IOException {
    try (input) {
      return load.from(input);
    } catch (IOException refusal) {
      throw input.failureOr(refusal);
    }
  }

  /** Writes all the bytes that remain in a buffer. */
  public static void drain(ByteBuffer bytes, WritableByteChannel channel) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  public static void save(String function, Path path, AtomicFile.Contents contents)
      throws IOException {
    try {
      AtomicFile.replace(path, contents);
    } catch (IOException cause) {
      throw FileErrors.naming(function, path.toString(), cause);
    }
  }

  public static void save(String function, OutputStream stream, AtomicFile.Contents contents)
      throws IOException {
    Objects.requireNonNull(stream, function + ": the stream is null");
    try {
      // An interrupt closes the channel, and with it the stream that the channel was given.
      OutputStream output =
          new FilterOutputStream(stream) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
              out.write(bytes, offset, length);
            }

            @Override
            public void close() {}
          };
      contents.writeTo(Channels.newChannel(output));
      output.flush();
    } catch (IOException cause) {
      throw FileErrors.naming(function, STREAM, cause);
    }
  }
}
