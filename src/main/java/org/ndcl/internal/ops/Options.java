package org.ndcl.internal.ops;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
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
  private final Map<Key, Object> values = new EnumMap<>(Key.class);
  private @Nullable Backend preferred;

  public Options(String function) {
    this.function = function;
  }

  /** Adds an option, whose class decides its {@link Key}. */
  public Options add(@Nullable Object value) {
    for (Key key : KEYS) {
      if (value != null && key.type.isInstance(value)) {
        Object earlier = values.put(key, value);
        if (earlier != null) {
          throw error(
              key.label + " is given twice, as " + describe(earlier) + " and " + describe(value));
        }
        return this;
      }
    }
    throw error(value + " is not one of ndcl's options");
  }

  /** Refuses every kind but the given ones. */
  public Options allow(Key... allowed) {
    for (Key key : KEYS) {
      Object value = values.get(key);
      if (value != null && !List.of(allowed).contains(key)) {
        throw error("a " + key.label + " option (" + describe(value) + ") does not apply here");
      }
    }
    return this;
  }

  /**
   * Sets the device to use instead of the default. Unlike a device option, it moves no existing
   * array.
   */
  public Options preferring(Backend device) {
    preferred = device;
    return this;
  }

  public String function() {
    return function;
  }

  public boolean has(Key key) {
    return values.containsKey(key);
  }

  public DType dtype(DType fallback) {
    return values.get(Key.DTYPE) instanceof DType given ? given : fallback;
  }

  public Backend device(Backend fallback) {
    return values.get(Key.DEVICE) instanceof Backend given ? given : fallback;
  }

  /** The default device is looked up only if it is needed, because that can load the drivers. */
  public Backend deviceOrDefault() {
    if (values.get(Key.DEVICE) instanceof Backend given) {
      return given;
    }
    return preferred != null ? preferred : Devices.current();
  }

  public Order order(Order fallback) {
    return values.get(Key.ORDER) instanceof Order given ? given : fallback;
  }

  public UsmType usmType(UsmType fallback) {
    return values.get(Key.USM_TYPE) instanceof UsmType given ? given : fallback;
  }

  public Copy copy(Copy fallback) {
    return values.get(Key.COPY) instanceof Copy given ? given : fallback;
  }

  public IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(function + ": " + problem);
  }

  private static String describe(@Nullable Object value) {
    return value instanceof Backend backend ? backend.id() : String.valueOf(value);
  }
}
