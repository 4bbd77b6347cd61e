package org.ndcl.internal.ops;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.Backend;

/**
 * The devices that a filter selects. Only double precision is ever missing, so two are enough.
 *
 * @param first the first that exists
 * @param forDoubles the first with double precision, or {@code first} if none has it
 */
public record DeviceChoice(Backend first, Backend forDoubles) {
  public static DeviceChoice of(Backend only) {
    return new DeviceChoice(only, only);
  }

  /** The first that can hold the type. If none can, the allocation there says so. */
  public Backend holding(DType dtype) {
    return first == forDoubles || first.supports(dtype) ? first : forDoubles;
  }

  public DeviceChoice resolve() {
    return new DeviceChoice(first.resolve(), forDoubles.resolve());
  }
}
