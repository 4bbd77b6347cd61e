package org.ndcl.internal.ops;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.ArrayOption;
import org.ndcl.internal.lazy.Tensor;

/**
 * Converts between public arrays and tensors, for code outside {@code org.ndcl}. That package
 * installs the implementation, so that its public classes need no public member for the purpose.
 */
public abstract class ArrayAccess {
  private static volatile @Nullable ArrayAccess installed;

  protected static void install(ArrayAccess access) {
    installed = access;
  }

  public static ArrayAccess get() {
    ArrayAccess known = installed;
    return known != null ? known : load();
  }

  private static ArrayAccess load() {
    try {
      Class.forName("org.ndcl.Adapter");
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("the ndcl jar is incomplete", e);
    }
    return Objects.requireNonNull(installed);
  }

  public abstract boolean isArray(Object candidate);

  public abstract Tensor tensorOf(Object array);

  /** The tensor of a public array, and null for anything else. */
  public abstract @Nullable Tensor tensorIfArray(@Nullable Object candidate);

  /** Makes the public array, which the thread's innermost scope then owns. */
  public abstract <T> T wrap(Tensor tensor, Class<T> type);

  /** The {@code Csr} of a public sparse array. That record lies in a layer above this one. */
  public abstract Record matrixOf(Object sparseArray);

  /** As {@link #wrap}, for a {@code Csr}. */
  public abstract <T> T wrapMatrix(Record matrix, Class<T> type);

  public abstract Options options(String function, ArrayOption[] options);
}
