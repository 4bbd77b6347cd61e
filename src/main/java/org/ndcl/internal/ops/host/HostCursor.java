package org.ndcl.internal.ops.host;

import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Elements;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;

/** Reads any view in C order, one element at a time, with no kernel and no copy on the heap. */
public final class HostCursor implements AutoCloseable {
  /** Transferring this many elements takes about as long as one call of the driver. */
  private static final long ELEMENTS_PER_CALL = 1 << 14;

  private final Tensor local;
  private final Positions positions;

  public HostCursor(Tensor source) {
    local = onJvm(source).initialize(Planner::materialize);
    positions = new Positions(local.layout());
  }

  /**
   * A new tensor with the same values on {@code jvm}. A strided view is transferred with its gaps,
   * or element by element, since packing it would need a kernel.
   */
  public static Tensor onJvm(Tensor source) {
    Layout layout = source.layout();
    if (source.backend() instanceof JvmBackend) {
      return source.view(layout);
    }
    if (layout.size() == 0
        || (layout.highest() - layout.lowest()) / layout.size() > ELEMENTS_PER_CALL) {
      return fetchOneByOne(source);
    }
    long lowest = layout.lowest();
    Layout span = Layout.contiguous(Shape.of(layout.highest() - lowest + 1), Order.C);
    try (Tensor far = source.view(span.movedTo(lowest));
        Tensor near = Transfers.copy(far, JvmBackend.INSTANCE, far.dtype(), span, UsmType.DEVICE)) {
      return near.view(layout.movedTo(layout.offset() - lowest));
    }
  }

  /** To be called at most once for each element. */
  public Scalar next() {
    return Elements.get(local, positions.next());
  }

  @Override
  public void close() {
    local.close();
  }

  private static Tensor fetchOneByOne(Tensor source) {
    Positions positions = new Positions(source.layout());
    Layout packed = Layout.contiguous(source.shape(), Order.C);
    return Tensor.allocate(JvmBackend.INSTANCE, source.dtype(), packed, UsmType.DEVICE)
        .initialize(
            fresh ->
                Transfers.upload(
                    fresh,
                    chunk -> {
                      while (chunk.hasRemaining()) {
                        Transfers.element(source, positions.next()).write(chunk);
                      }
                    }));
  }

  /** Where a layout's elements lie, in C order. */
  private static final class Positions {
    private final long[] lengths;
    private final long[] strides;
    private final long[] index;
    private long position;

    Positions(Layout layout) {
      lengths = layout.shape().toArray();
      strides = layout.strides();
      index = new long[lengths.length];
      position = layout.offset();
    }

    long next() {
      long current = position;
      for (int axis = lengths.length - 1; axis >= 0; axis--) {
        position += strides[axis];
        if (++index[axis] < lengths[axis]) {
          break;
        }
        position -= strides[axis] * lengths[axis];
        index[axis] = 0;
      }
      return current;
    }
  }
}
