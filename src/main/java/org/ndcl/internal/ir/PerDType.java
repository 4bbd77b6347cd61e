package org.ndcl.internal.ir;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/** A cache of one value for each dtype, each created at its first use. */
public final class PerDType<T> {
  private final Function<DType, T> maker;
  private final AtomicReferenceArray<@Nullable T> made =
      new AtomicReferenceArray<>(DType.values().length);

  public PerDType(Function<DType, T> maker) {
    this.maker = maker;
  }

  public @SuppressWarnings("EnumOrdinal") // An EnumMap is not safe between threads.
  T get(DType type) {
    T known = made.get(type.ordinal());
    if (known == null) {
      known = maker.apply(type);
      made.set(type.ordinal(), known);
    }
    return known;
  }
}
