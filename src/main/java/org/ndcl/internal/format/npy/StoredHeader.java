package org.ndcl.internal.format.npy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ReadableByteChannel;
import org.ndcl.internal.format.BoundedInput;

/**
 * A {@code .npy} header read from a file, with the position at which the elements start.
 *
 * <p>Messages give the fault alone; the caller adds the function and the file.
 *
 * @param header what the file says about its array
 * @param dataOffset the number of bytes before the first element
 */
public record StoredHeader(NpyHeader header, long dataOffset) {
  /**
   * Reads the header of a file of {@code fileBytes} bytes, and checks that the file is long enough
   * for the elements. The channel is left open at the first of them. A stream can be passed through
   * {@code Channels.newChannel}.
   */
  public static StoredHeader read(ReadableByteChannel file, long fileBytes) throws IOException {
    return read(new BoundedInput(file, fileBytes));
  }

  static StoredHeader read(BoundedInput input) throws IOException {
    NpyHeader header = NpyHeader.parse(NpyPreamble.read(input));
    input.require(header.dataBytes(), "the data of " + header.summary());
    return new StoredHeader(header, input.position());
  }

  /** Reads the start of a stream, to tell whether it has the signature of a {@code .npy} file. */
  public static boolean hasSignature(InputStream stream) throws IOException {
    return NpyPreamble.hasSignature(stream);
  }
}
