package org.ndcl.interop;

import static org.apache.arrow.vector.types.pojo.ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.SharedMemory;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.HostMemory;
import org.ndcl.internal.util.Jna;

/** Imports an Arrow vector as a tensor, which shares its memory or holds a copy. */
final class ArrowImport {
  private final Field field;
  private final Options options;

  private ArrowImport(Field field, Options options) {
    this.field = field;
    this.options = options;
  }

  static Tensor toTensor(ValueVector vector, Options options) {
    return new ArrowImport(vector.getField(), options).read(vector);
  }

  private Tensor read(ValueVector vector) {
    String extension = extensionOf(field);
    boolean isTensor = ArrowTensorType.NAME.equals(extension);
    ValueVector storage =
        isTensor && vector instanceof ExtensionTypeVector<?> registered
            ? registered.getUnderlyingVector()
            : vector;
    int rows = storage.getValueCount();
    if (storage instanceof FixedSizeListVector lists && (isTensor || extension == null)) {
      Layout layout =
          isTensor
              ? ArrowTensorType.layoutOf(field, rows, lists.getListSize(), options)
              : Layout.contiguous(Shape.of(rows, lists.getListSize()), Order.C);
      int row = firstNull(lists, rows);
      if (row >= 0) {
        throw nullAt("row " + row);
      }
      return read(lists.getDataVector(), layout);
    }
    if (isTensor) {
      throw error(
          "is marked " + extension + ", but holds " + field.getType() + ", not fixed-size lists");
    }
    return read(vector, Layout.contiguous(Shape.of(rows), Order.C));
  }

  /** The first values of a flat vector, under a layout without gaps. */
  private Tensor read(ValueVector values, Layout layout) {
    DType dtype = dtypeOf(values.getField());
    ArrowBuf data = values.getDataBuffer();
    if (values.getValueCount() < layout.size()
        || data.capacity() < ArrowElements.bytes(dtype, layout.size())) {
      throw error("holds too few values for shape " + layout.shape());
    }
    int position = firstNull(values, (int) layout.size());
    if (position >= 0) {
      throw nullAt("index " + Arrays.toString(indexOf(position, layout)));
    }
    HostMemory.chooseDevice(dtype, layout.size(), options);
    if (layout.size() == 0) {
      return copy(data, dtype, layout);
    }
    String obstacle = obstacleToSharing(data, dtype);
    if (obstacle == null) {
      try (Tensor shared = share(data, dtype, layout)) {
        Tensor result = Copying.convert(shared, options, Copy.IF_NEEDED);
        return result.equals(shared) ? shared.view(layout) : result;
      }
    }
    if (options.copy(Copy.IF_NEEDED) == Copy.NEVER) {
      throw options.error("Copy.NEVER cannot hold: " + obstacle + "; allow a copy");
    }
    return copy(data, dtype, layout);
  }

  /** Rejects dictionary codes and extension types, whose stored numbers are not their values. */
  private DType dtypeOf(Field values) {
    if (values.getDictionary() != null) {
      throw error("holds the codes of a dictionary; decode it with DictionaryEncoder");
    }
    String extension = extensionOf(values);
    DType dtype = extension == null ? ArrowElements.dtypeOf(values.getType()) : null;
    if (dtype == null) {
      throw error(
          "holds "
              + (extension == null ? values.getType() : "the extension type " + extension)
              + ", which is no DType; convert it to integers, floats or booleans");
    }
    return dtype;
  }

  /** The position of the first null among the first so many values, or -1. */
  private int firstNull(ValueVector vector, int count) {
    if (vector.getValidityBuffer().capacity()
        < ArrowElements.bytes(DType.BOOL, vector.getValueCount())) {
      throw error("has too short a validity buffer for " + vector.getValueCount() + " values");
    }
    return vector.getNullCount() == 0
        ? -1
        : IntStream.range(0, count).filter(vector::isNull).findFirst().orElse(-1);
  }

  private static long[] indexOf(int position, Layout dense) {
    return IntStream.range(0, dense.ndim())
        .mapToLong(axis -> position / dense.stride(axis) % dense.shape().get(axis))
        .toArray();
  }

  private static @Nullable String obstacleToSharing(ArrowBuf data, DType dtype) {
    if (dtype == DType.BOOL) {
      return "Arrow packs booleans into bits";
    }
    if (data.memoryAddress() % dtype.itemSize() != 0) {
      return "the data is not aligned to " + dtype.itemSize() + " bytes";
    }
    if (data.getReferenceManager().equals(ReferenceManager.NO_OP)) {
      return "the buffer counts no references, so nothing would keep its memory alive";
    }
    return Jna.trouble();
  }

  /**
   * Imports the buffer read-only, since Arrow's buffers are shared freely and may be mapped without
   * write access.
   */
  private Tensor share(ArrowBuf data, DType dtype, Layout layout) {
    long bytes = ArrowElements.bytes(dtype, layout.size());
    ReferenceManager owner = data.getReferenceManager();
    owner.retain();
    HostMemory memory;
    try {
      memory = HostMemory.at(data.memoryAddress(), bytes, dtype, options);
    } catch (RuntimeException e) {
      owner.release();
      throw e;
    }
    return SharedMemory.leakChecked(
        SharedMemory.importBlock(
            memory.backend(), memory.block(), dtype, layout, true, () -> giveBack(owner)));
  }

  private static void giveBack(ReferenceManager owner) {
    try {
      owner.release();
    } catch (IllegalStateException allocatorIsClosed) {
      // Under -ea a closed allocator takes nothing back. It reported this memory when it closed,
      // and the release of an array, perhaps one of many in a scope, must not fail for it.
    }
  }

  private Tensor copy(ArrowBuf data, DType dtype, Layout layout) {
    Backend device = options.device(dtype, HostMemory.deviceFor(dtype, options));
    return Tensor.allocate(device, dtype, layout, UsmType.DEVICE)
        .initialize(fresh -> Transfers.upload(fresh, new ArrowElements(data, dtype)::read));
  }

  private static @Nullable String extensionOf(Field field) {
    return field.getMetadata().get(EXTENSION_METADATA_KEY_NAME);
  }

  private IllegalArgumentException nullAt(String place) {
    return error("is null at " + place + ", and an array has no nulls; fill or drop them first");
  }

  private IllegalArgumentException error(String problem) {
    return options.error("the vector \"" + field.getName() + "\" " + problem);
  }
}
