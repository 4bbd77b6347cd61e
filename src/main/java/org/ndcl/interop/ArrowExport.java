package org.ndcl.interop;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.SharedMemory;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.HostData;
import org.ndcl.internal.util.Jna;

/** Exports a tensor as an Arrow vector, which shares its memory or holds a copy. */
final class ArrowExport {
  private ArrowExport() {}

  static FieldVector toVector(Tensor x, String name, BufferAllocator allocator, Options options) {
    ArrowType type = ArrowElements.typeOf(x.requireLive().dtype());
    if (type == null) {
      throw options.error(
          "Arrow has no type for " + x.dtype() + "; make a vector each of real and imag");
    }
    requireFit(x.shape(), options);
    int[] slowestFirst = rowsFirst(x.layout());
    boolean shares = shares(x, slowestFirst, options);
    Field field =
        field(name, type, x.shape(), shares ? slowestFirst : AxisLists.identity(x.ndim()));
    FieldVector vector = field.createVector(allocator);
    try (ArrowBuf data = shares ? share(x, allocator) : copy(x, allocator)) {
      // Arrow takes an empty validity buffer to mean that there are no nulls.
      ArrowBuf allValid = allocator.getEmpty();
      FieldVector values = vector;
      if (x.ndim() > 1) {
        vector.loadFieldBuffers(new ArrowFieldNode(x.shape().get(0), 0), List.of(allValid));
        values = vector.getChildrenFromFields().get(0);
      }
      values.loadFieldBuffers(new ArrowFieldNode(x.size(), 0), List.of(allValid, data));
      return vector;
    } catch (RuntimeException | OutOfMemoryError e) {
      vector.close();
      throw e;
    }
  }

  private static void requireFit(Shape shape, Options options) {
    if (shape.ndim() == 0) {
      throw options.error("an array of shape () has no axis of rows; reshape it to (1,)");
    }
    if (Math.max(shape.size(), Math.max(shape.get(0), shape.remove(0).size()))
        > Integer.MAX_VALUE) {
      throw options.error(
          "shape "
              + shape
              + " is too large for a vector, which counts rows and elements in an int; split it");
    }
  }

  /** The order in which the axes lie, if the array lies row after row without gaps. */
  private static int[] rowsFirst(Layout layout) {
    if (layout.isContiguous(Order.C)) {
      return AxisLists.identity(layout.ndim());
    }
    IntStream withinRow = Arrays.stream(layout.axesSlowestFirst()).filter(axis -> axis != 0);
    return IntStream.concat(IntStream.of(0), withinRow).toArray();
  }

  private static boolean shares(Tensor x, int[] slowestFirst, Options options) {
    Copy copy = options.copy(Copy.IF_NEEDED);
    if (x.size() == 0 || copy == Copy.ALWAYS) {
      return false;
    }
    // PyArrow 24 finds wrong strides under any other permutation, and so wrong values.
    boolean isOwnInverse = Arrays.equals(slowestFirst, ArrowTensorType.inverse(slowestFirst));
    if (copy == Copy.IF_NEEDED && !isOwnInverse) {
      return false;
    }
    String obstacle = obstacleToSharing(x, slowestFirst, options);
    if (obstacle != null && copy == Copy.NEVER) {
      throw options.error("Copy.NEVER cannot hold: " + obstacle + "; allow a copy");
    }
    return obstacle == null;
  }

  private static @Nullable String obstacleToSharing(Tensor x, int[] slowestFirst, Options options) {
    if (x.dtype() == DType.BOOL) {
      return "Arrow packs booleans into bits";
    }
    Backend device = options.device(x.dtype(), x.backend());
    if (!device.equals(x.backend())) {
      return "the array is on " + x.backend().id() + ", not " + device.id();
    }
    if (!Layout.dense(x.shape(), slowestFirst).stepsLike(x.layout())) {
      return "under strides "
          + Arrays.toString(x.layout().strides())
          + " the array does not lie row after row without gaps";
    }
    if (x.isReadOnly()) {
      return "a vector cannot say that the array is read-only";
    }
    return SharedMemory.isAddressable(x)
        ? Jna.trouble()
        : "the host cannot touch this memory of " + x.backend().id();
  }

  private static Field field(String name, ArrowType type, Shape shape, int[] slowestFirst) {
    if (shape.ndim() == 1) {
      return Field.nullable(name, type);
    }
    ArrowType list = new ArrowType.FixedSizeList((int) shape.remove(0).size());
    FieldType tensors =
        new FieldType(true, list, null, ArrowTensorType.describe(shape, slowestFirst));
    return new Field(name, tensors, List.of(Field.nullable("item", type)));
  }

  private static ArrowBuf share(Tensor x, BufferAllocator allocator) {
    SharedMemory shared = SharedMemory.export(x);
    // Arrow releases an allocation after some failures to wrap it, and not after others.
    AtomicBoolean isOpen = new AtomicBoolean(true);
    Runnable end =
        () -> {
          if (isOpen.getAndSet(false)) {
            shared.close();
          }
        };
    try {
      return allocator.wrapForeignAllocation(
          new ForeignAllocation(ArrowElements.bytes(x.dtype(), x.size()), shared.address()) {
            @Override
            protected void release0() {
              end.run();
            }
          });
    } catch (RuntimeException | OutOfMemoryError e) {
      end.run();
      throw e;
    }
  }

  private static ArrowBuf copy(Tensor x, BufferAllocator allocator) {
    ArrowBuf data = allocator.buffer(ArrowElements.bytes(x.dtype(), x.size()));
    try {
      HostData.emit(x, x.dtype(), Order.C, new ArrowElements(data, x.dtype())::write);
      return data;
    } catch (RuntimeException | OutOfMemoryError e) {
      data.close();
      throw e;
    }
  }
}
