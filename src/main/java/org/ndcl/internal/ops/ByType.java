package org.ndcl.internal.ops;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/** Something that is made once for each dtype, at its first use. */
final class ByType<T> {
  private final Function<DType, T> maker;
  private final AtomicReferenceArray<@Nullable T> made =
      new AtomicReferenceArray<>(DType.values().length);

  ByType(Function<DType, T> maker) {
    this.maker = maker;
  }

  @SuppressWarnings("EnumOrdinal") // An EnumMap is not safe between threads.
  T get(DType type) {
    T known = made.get(type.ordinal());
    if (known == null) {
      known = maker.apply(type);
      made.set(type.ordinal(), known);
    }
    return known;
  }
}
