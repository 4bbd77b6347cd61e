package org.ndcl;

import java.nio.ByteBuffer;
import org.ndcl.internal.ops.host.HostMapping;

/**
 * An array's memory, opened for the host by {@link NdArray#map()}.
 *
 * <pre>{@code
 * try (Mapping host = x.map()) {
 *   host.buffer().asFloatBuffer().put(0, 1.5f);
 * }
 * }</pre>
 *
 * <p>While it is open, the buffer and the array show each other's writes. Without fine-grained SVM
 * that costs a transfer of the mapped bytes for each operation on the array, and a write to the
 * buffer needs the caller's lock if it falls between the first and the last element that another
 * thread is writing.
 */
public final class Mapping implements AutoCloseable {
  private final HostMapping mapping;

  Mapping(HostMapping mapping) {
    this.mapping = mapping;
  }

  /**
   * {@return the elements as they lie in memory, in native byte order} The buffer is read-only if
   * the array is. Using it after {@link #close()} is harmless but may no longer reach the array:
   * its memory goes to no other array until the buffer is unreachable.
   *
   * @throws IllegalStateException if the mapping is closed
   */
  public ByteBuffer buffer() {
    return mapping.buffer();
  }

  /** Hands the memory back to the device. Closing twice has no effect. */
  @Override
  public void close() {
    mapping.close();
  }
}
