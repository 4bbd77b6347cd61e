package org.ndcl.internal.ops;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;

/** The keyword arguments of one call, and the function's name for its error messages. */
public final class Options {
  /** The kinds of option. */
  public enum Key {
    DTYPE("DType", DType.class),
    DEVICE("Device", Backend.class),
    ORDER("Order", Order.class),
    USM_TYPE("UsmType", UsmType.class),
    COPY("Copy", Copy.class);

    private final String label;
    private final Class<?> type;

    Key(String label, Class<?> type) {
      this.label = label;
      this.type = type;
    }
  }

  private static final Key[] KEYS = Key.values();

  private final String function;
  private final @Nullable Object[] values = new Object[KEYS.length];

  public Options(String function) {
    this.function = function;
  }

  /** Files a value under its kind. */
  public Options add(@Nullable Object value) {
    for (Key key : KEYS) {
      if (key.type.isInstance(value)) {
        Object earlier = values[key.ordinal()];
        if (earlier != null) {
          throw error(
              key.label + " is given twice, as " + describe(earlier) + " and " + describe(value));
        }
        values[key.ordinal()] = value;
        return this;
      }
    }
    throw error(value + " is not one of ndcl's options");
  }

  /** Refuses every kind but the given ones. */
  public Options allow(Key... allowed) {
    for (Key key : KEYS) {
      Object value = values[key.ordinal()];
      if (value != null && !List.of(allowed).contains(key)) {
        throw error("a " + key.label + " option (" + describe(value) + ") does not apply here");
      }
    }
    return this;
  }

  String function() {
    return function;
  }

  boolean has(Key key) {
    return values[key.ordinal()] != null;
  }

  DType dtype(DType fallback) {
    return values[Key.DTYPE.ordinal()] instanceof DType given ? given : fallback;
  }

  Backend device(Backend fallback) {
    return values[Key.DEVICE.ordinal()] instanceof Backend given ? given : fallback;
  }

  /** The default device is looked up only if it is needed, because that can load the drivers. */
  Backend deviceOrDefault() {
    return values[Key.DEVICE.ordinal()] instanceof Backend given ? given : Devices.current();
  }

  Order order(Order fallback) {
    return values[Key.ORDER.ordinal()] instanceof Order given ? given : fallback;
  }

  UsmType usmType(UsmType fallback) {
    return values[Key.USM_TYPE.ordinal()] instanceof UsmType given ? given : fallback;
  }

  Copy copy(Copy fallback) {
    return values[Key.COPY.ordinal()] instanceof Copy given ? given : fallback;
  }

  IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(function + ": " + problem);
  }

  private static String describe(@Nullable Object value) {
    return value instanceof Backend backend ? backend.id() : String.valueOf(value);
  }
}
