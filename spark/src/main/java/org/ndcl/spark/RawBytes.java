package org.ndcl.spark;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.host.HostData;

/** The one form in which elements leave a process: in C order and native byte order, bare. */
final class RawBytes {
  private RawBytes() {}

  static byte[] of(NdArray x) {
    ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(x.size() * x.dtype().itemSize()));
    // NdArray.map() would hold device memory until the collector had found its buffer.
    HostData.emit(ArrayAccess.get().tensorOf(x), x.dtype(), Order.C, bytes::put);
    return bytes.array();
  }

  /** An array on the default device. */
  static NdArray read(byte[] bytes, DType dtype, Shape shape) {
    return Nd.frombuffer(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()), dtype, shape);
  }

  /** The same bytes as elements of another type. */
  static NdArray reinterpret(NdArray x, DType dtype, Shape shape) {
    return read(of(x), dtype, shape);
  }

  /** In C order, joining the bytes of some rows joins the rows. */
  static byte[] join(List<byte[]> pieces) {
    if (pieces.size() == 1) {
      return pieces.get(0);
    }
    long length = pieces.stream().mapToLong(piece -> piece.length).sum();
    ByteBuffer joined = ByteBuffer.allocate(Math.toIntExact(length));
    pieces.forEach(joined::put);
    return joined.array();
  }
}
