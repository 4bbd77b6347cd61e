package org.ndcl;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.ops.host.SharingChecks;
import org.ndcl.internal.ops.host.SvmExchange;
import org.ndcl.internal.ops.sparse.Csr;

/** Unwraps public arguments for the internal layers, which know none of this package's types. */
final class Adapter extends ArrayAccess {
  static {
    install(new Adapter());
  }

  /** What {@code Nd.like} returns. */
  record Like(DType dtype, Device device) implements ArrayOption {}

  private Adapter() {}

  static Options parse(String function, ArrayOption[] options) {
    Options parsed = new Options(function);
    for (ArrayOption option : options) {
      if (option instanceof Like like) {
        parsed.add(like.dtype).add(like.device.backend());
      } else {
        parsed.add(option instanceof Device device ? device.choice() : option);
      }
    }
    return parsed;
  }

  static NdArray asarray(Object data, @Nullable Shape shape, Options options) {
    if (data instanceof NdArray array) {
      return array.unlessSame(
          shape == null
              ? Copying.convert(array.tensor(), options, Copy.IF_NEEDED)
              : Copying.convert(array.tensor(), shape, options));
    }
    if (!(data instanceof SvmArray svmArray)) {
      return new NdArray(JavaData.load(data, shape, options));
    }
    try (Tensor imported = importSvm(svmArray)) {
      Tensor result =
          Copying.convert(imported, Objects.requireNonNullElse(shape, imported.shape()), options);
      return new NdArray(result == imported ? imported.view(imported.layout()) : result);
    }
  }

  static List<Tensor> tensors(List<NdArray> arrays) {
    List<Tensor> tensors = new ArrayList<>(arrays.size());
    for (NdArray array : arrays) {
      tensors.add(array.tensor());
    }
    return tensors;
  }

  static @Nullable Tensor tensorOrNull(@Nullable NdArray array) {
    return array == null ? null : array.tensor();
  }

  static List<NdArray> wrapAll(List<Tensor> tensors) {
    return tensors.stream().map(NdArray::new).toList();
  }

  private static Tensor importSvm(SvmArray svmArray) {
    if (svmArray instanceof ExportedSvmArray own) {
      return own.newView();
    }
    return SvmExchange.importBuffer(
        svmArray,
        svmArray.device().backend(),
        svmArray.pointer(),
        svmArray.dtype(),
        SharingChecks.layout(svmArray.shape(), svmArray.strides(), svmArray.offset()),
        svmArray.isReadOnly());
  }

  @Override
  public boolean isArray(Object candidate) {
    return candidate instanceof NdArray;
  }

  @Override
  public Tensor tensorOf(Object array) {
    return ((NdArray) array).tensor();
  }

  @Override
  public @Nullable Tensor tensorIfArray(@Nullable Object candidate) {
    return candidate instanceof NdArray array ? array.tensor() : null;
  }

  @Override
  public <T> T wrap(Tensor tensor, Class<T> type) {
    return type.cast(new NdArray(tensor));
  }

  @Override
  public Record matrixOf(Object sparseArray) {
    return ((SparseArray) sparseArray).csr();
  }

  @Override
  public <T> T wrapMatrix(Record matrix, Class<T> type) {
    return type.cast(new SparseArray((Csr) matrix));
  }

  @Override
  public Options options(String function, ArrayOption[] options) {
    return parse(function, options);
  }
}
