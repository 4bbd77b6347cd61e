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
    DTYPE("DType"),
    DEVICE("Device"),
    ORDER("Order"),
    USM_TYPE("UsmType"),
    COPY("Copy");

    private final String label;

    Key(String label) {
      this.label = label;
    }
  }

  private final String function;

  /** How many of the following are given. */
  private int count;

  private @Nullable DType dtype;
  private @Nullable DeviceChoice device;
  private @Nullable Order order;
  private @Nullable UsmType usmType;
  private @Nullable Copy copy;

  private @Nullable Backend preferred;

  public Options(String function) {
    this.function = function;
  }

  /** Adds an option, whose class decides its {@link Key}. */
  public Options add(@Nullable Object value) {
    if (value instanceof DType given) {
      dtype = once(Key.DTYPE, given);
    } else if (value instanceof Order given) {
      order = once(Key.ORDER, given);
    } else if (value instanceof UsmType given) {
      usmType = once(Key.USM_TYPE, given);
    } else if (value instanceof Copy given) {
      copy = once(Key.COPY, given);
    } else if (value instanceof DeviceChoice given) {
      device = once(Key.DEVICE, given);
    } else if (value instanceof Backend given) {
      device = once(Key.DEVICE, DeviceChoice.of(given));
    } else {
      throw error(value + " is not one of ndcl's options");
    }
    count++;
    return this;
  }

  /** Refuses every kind but the given ones. */
  public Options allow(Key... allowed) {
    int accepted = 0;
    for (int i = 0; i < allowed.length && accepted < count; i++) {
      accepted += has(allowed[i]) ? 1 : 0;
    }
    if (accepted < count) {
      for (Key key : Key.values()) {
        if (has(key) && !List.of(allowed).contains(key)) {
          throw error(
              "a " + key.label + " option (" + describe(get(key)) + ") does not apply here");
        }
      }
    }
    return this;
  }

  /**
   * Sets the device to use instead of the default. Unlike a device option, it moves no existing
   * array.
   */
  public Options preferring(Backend backend) {
    preferred = backend;
    return this;
  }

  public String function() {
    return function;
  }

  public boolean has(Key key) {
    return get(key) != null;
  }

  public DType dtype(DType fallback) {
    return dtype != null ? dtype : fallback;
  }

  /** The device that is given for an array of this type. */
  public Backend device(DType type, Backend fallback) {
    return device != null ? device.holding(type) : fallback;
  }

  /** The default device is looked up only if it is needed, because that can load the drivers. */
  public Backend deviceOrDefault(DType type) {
    if (device != null) {
      return device.holding(type);
    }
    return preferred != null ? preferred : Devices.current(type);
  }

  public Order order(Order fallback) {
    return order != null ? order : fallback;
  }

  public UsmType usmType(UsmType fallback) {
    return usmType != null ? usmType : fallback;
  }

  public Copy copy(Copy fallback) {
    return copy != null ? copy : fallback;
  }

  public IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(function + ": " + problem);
  }

  private @Nullable Object get(Key key) {
    return switch (key) {
      case DTYPE -> dtype;
      case DEVICE -> device;
      case ORDER -> order;
      case USM_TYPE -> usmType;
      case COPY -> copy;
    };
  }

  private <T> T once(Key key, T value) {
    Object earlier = get(key);
    if (earlier != null) {
      throw error(
          key.label + " is given twice, as " + describe(earlier) + " and " + describe(value));
    }
    return value;
  }

  private static String describe(@Nullable Object value) {
    return value instanceof DeviceChoice choice ? choice.first().id() : String.valueOf(value);
  }
}
