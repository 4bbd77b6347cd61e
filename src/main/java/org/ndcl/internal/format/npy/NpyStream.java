package org.ndcl.internal.format.npy;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import org.ndcl.NdArray;
import org.ndcl.core.Order;
import org.ndcl.internal.format.BoundedInput;
import org.ndcl.internal.format.FileCalls;
import org.ndcl.internal.format.Input;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.ByteOrders;
import org.ndcl.internal.ops.host.HostData;

/**
 * One array in the {@code .npy} format on a channel, which may be a file, a stream or an archive's
 * entry.
 *
 * <p>Messages give the fault alone; the caller adds the function and the file.
 */
public final class NpyStream {
  private NpyStream() {}

  /** Reads from a channel that has {@code length} bytes left. */
  public static NdArray read(ReadableByteChannel channel, long length, Options options)
      throws IOException {
    return read(new BoundedInput(channel, length), options);
  }

  /** Reads no further than the array's last byte. */
  public static NdArray read(Input input, Options options) throws IOException {
    return read(new BoundedInput(input, options), options);
  }

  private static NdArray read(BoundedInput input, Options options) throws IOException {
    NpyHeader header = StoredHeader.read(input).header();
    NpyType type = header.type();
    Tensor tensor =
        HostData.ingest(
            type.dtype(),
            header.shape(),
            header.order(),
            options,
            chunk -> {
              input.fill(chunk);
              ByteOrders.toNative(chunk, type.dtype(), type.byteOrder());
            });
    return ArrayAccess.get().wrap(tensor, NdArray.class);
  }

  public static void write(WritableByteChannel channel, NdArray x) throws IOException {
    Tensor tensor = ArrayAccess.get().tensorOf(x).requireLive();
    Order order = x.isContiguous(Order.F) && !x.isContiguous(Order.C) ? Order.F : Order.C;
    NpyHeader header =
        new NpyHeader(new NpyType(x.dtype(), ByteOrder.nativeOrder()), order, x.shape());
    FileCalls.drain(header.bytes(), channel);
    HostData.emit(tensor, x.dtype(), order, chunk -> FileCalls.drain(chunk, channel));
  }
}
