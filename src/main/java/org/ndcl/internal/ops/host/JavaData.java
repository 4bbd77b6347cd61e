package org.ndcl.internal.ops.host;

import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.host.NestedData.Run;

/** Makes tensors from Java's arrays, lists, buffers and scalars. */
public final class JavaData {
  private JavaData() {}

  /** The data's elements in C order, under their own shape or under {@code flatShape}. */
  public static Tensor load(@Nullable Object data, @Nullable Shape flatShape, Options options) {
    NestedData nested = new NestedData(options.function(), data);
    Shape shape = flatShape == null ? nested.shape() : flatShape;
    Views.requireSameSize(options.function(), nested.shape(), shape);
    DType dtype = options.dtype(nested.dtype());
    List<Run> runs = nested.runs();
    if (runs.size() == 1 && !(runs.get(0).kind instanceof Tensor)) {
      return upload(runs.get(0), dtype, shape, options);
    }
    HostData.requireCopyAllowed(options);
    Backend device = deviceOf(runs, dtype, options);
    UsmType usmType = options.usmType(usmTypeOf(runs));
    Layout rowMajor = Layout.contiguous(shape, Order.C);
    Layout wanted = rowMajor.forCopy(options.order(Order.K));
    try (Tensor whole = Tensor.allocate(device, dtype, rowMajor, usmType)) {
      long offset = 0;
      for (Run run : runs) {
        place(run, whole, offset, options.function());
        offset += run.size;
      }
      return wanted.stepsLike(rowMajor)
          ? whole.view(wanted)
          : Planner.copy(whole, dtype, wanted, usmType);
    }
  }

  public static Tensor frombuffer(ByteBuffer bytes, DType dtype, Shape shape, Options options) {
    options.allow(Options.Key.DEVICE, Options.Key.ORDER, Options.Key.USM_TYPE, Options.Key.COPY);
    ByteBuffer source = bytes.slice();
    if (source.limit() % dtype.itemSize() != 0
        || source.limit() / dtype.itemSize() != shape.size()) {
      throw options.error(
          source.limit()
              + " bytes remain in the buffer, but "
              + dtype
              + " "
              + shape
              + " is "
              + shape.size()
              + " elements of "
              + dtype.itemSize()
              + " bytes; set the buffer's position and limit around the data");
    }
    return HostData.ingest(
        dtype,
        shape,
        Order.C,
        options,
        chunk -> {
          chunk.put(0, source, source.position(), chunk.limit());
          source.position(source.position() + chunk.limit());
          ByteOrders.toNative(chunk, dtype, bytes.order());
        });
  }

  private static Tensor upload(Run run, DType dtype, Shape shape, Options options) {
    if (run.kind instanceof JavaElementType primitive) {
      RowCursor rows = new RowCursor(primitive, run.leaves, true);
      return HostData.ingest(primitive.dtype, shape, Order.C, options, rows);
    }
    Iterator<Object> scalars = run.leaves.iterator();
    return HostData.ingest(
        dtype,
        shape,
        Order.C,
        options,
        chunk -> {
          while (chunk.hasRemaining()) {
            JavaScalars.convert(options.function(), scalars.next(), dtype).write(chunk);
          }
        });
  }

  private static void place(Run run, Tensor whole, long offset, String function) {
    try (Tensor piece = onDeviceOf(whole, run, function);
        Tensor slot = whole.view(Layout.contiguous(piece.shape(), Order.C).movedTo(offset))) {
      Planner.assign(function, slot, piece);
    }
  }

  private static Tensor onDeviceOf(Tensor whole, Run run, String function) {
    if (!(run.kind instanceof Tensor leaf)) {
      Options options = new Options(function).add(whole.backend()).add(whole.dtype());
      return upload(run, whole.dtype(), Shape.of(run.size), options);
    }
    if (leaf.backend() == whole.backend()) {
      return leaf.view(leaf.layout());
    }
    Layout layout = leaf.layout().forCopy(Order.K);
    return Transfers.copy(leaf, whole.backend(), whole.dtype(), layout, UsmType.DEVICE);
  }

  /** Unless a device is asked for, the result lives where the arrays among the data do. */
  private static Backend deviceOf(List<Run> runs, DType dtype, Options options) {
    Tensor first = null;
    for (Run run : runs) {
      if (run.kind instanceof Tensor leaf && !options.has(Options.Key.DEVICE)) {
        first = first == null ? leaf : first;
        Devices.requireSame(options.function(), first, leaf);
      }
    }
    return first == null ? options.deviceOrDefault(dtype) : first.backend();
  }

  private static UsmType usmTypeOf(List<Run> runs) {
    UsmType mixed = null;
    for (Run run : runs) {
      if (run.kind instanceof Tensor leaf) {
        mixed = mixed == null ? leaf.usmType() : Promotion.promote(mixed, leaf.usmType());
      }
    }
    return mixed == null ? UsmType.DEVICE : mixed;
  }
}
