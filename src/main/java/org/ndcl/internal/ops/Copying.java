package org.ndcl.internal.ops;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.lazy.Transfers;

/** The rules for when an existing array is copied. */
public final class Copying {
  private Copying() {}

  /** Converts as the options ask. Returns the source itself if they need no change and no copy. */
  public static Tensor convert(Tensor source, Options options, Copy byDefault) {
    Backend device = destination(source, options);
    if (Backend.differInQueue(device, source.backend())) {
      try (Tensor moved = source.viewOn(device)) {
        Tensor result = convert(moved, options, byDefault);
        return result.equals(moved) ? Temporaries.keep(moved) : result;
      }
    }
    Copy copy = options.copy(byDefault);
    if (copy != Copy.ALWAYS && change(source, options) == null) {
      return source;
    }
    if (copy == Copy.NEVER) {
      throw options.error("Copy.NEVER cannot hold: " + describeChange(source, options));
    }
    DType dtype = options.dtype(source.dtype());
    Layout layout = source.layout().forCopy(options.order(Order.K));
    UsmType usmType = options.usmType(source.usmType());
    if (device.equals(source.backend()) && dtype != source.dtype()) {
      Call cast = new Call("astype", Planner.IDENTITY, source);
      return Planner.apply(cast, OpCost.CHEAP, device, dtype, layout, usmType);
    }
    return Transfers.copy(source, device, dtype, layout, usmType);
  }

  /** As {@link #convert}, for the source's elements in C order under another shape. */
  public static Tensor convert(Tensor source, Shape shape, Options options) {
    Views.requireSameSize(options.function(), source.shape(), shape);
    if (shape.equals(source.shape())) {
      return convert(source, options, Copy.IF_NEEDED);
    }
    Copy copy = options.copy(Copy.IF_NEEDED) == Copy.NEVER ? Copy.NEVER : Copy.IF_NEEDED;
    try (Tensor reshaped =
        Views.reshape(source, shape, new Options(options.function()).add(copy))) {
      Tensor result = convert(reshaped, options, Copy.IF_NEEDED);
      return result.equals(reshaped) ? Temporaries.keep(reshaped) : result;
    }
  }

  public static Tensor copy(Tensor source, Options options) {
    options.allow(Options.Key.DTYPE, Options.Key.DEVICE, Options.Key.ORDER, Options.Key.USM_TYPE);
    return convert(source, options, Copy.ALWAYS);
  }

  /** A copy in C order, on the source's device and of its USM type. */
  public static Tensor dense(Tensor source, DType dtype) {
    return Planner.copy(
        source, dtype, Layout.contiguous(source.shape(), Order.C), source.usmType());
  }

  private static Backend destination(Tensor source, Options options) {
    return options.device(options.dtype(source.dtype()), source.backend());
  }

  /** The first of the options that the source does not meet, or null if it meets all. */
  private static Options.@Nullable Key change(Tensor source, Options options) {
    Order order = options.order(Order.K);
    if (!Devices.areSame(destination(source, options), source.backend())) {
      return Options.Key.DEVICE;
    }
    if (options.dtype(source.dtype()) != source.dtype()) {
      return Options.Key.DTYPE;
    }
    if (options.usmType(source.usmType()) != source.usmType()) {
      return Options.Key.USM_TYPE;
    }
    return (order == Order.C || order == Order.F) && !source.layout().isContiguous(order)
        ? Options.Key.ORDER
        : null;
  }

  private static String describeChange(Tensor source, Options options) {
    return switch (Objects.requireNonNull(change(source, options))) {
      case DEVICE ->
          "the device changes from "
              + source.backend().id()
              + " to "
              + destination(source, options).id();
      case DTYPE ->
          "the dtype changes from " + source.dtype() + " to " + options.dtype(source.dtype());
      case USM_TYPE ->
          "the USM type changes from "
              + source.usmType()
              + " to "
              + options.usmType(source.usmType());
      default -> "the array is not contiguous in " + options.order(Order.K) + " order";
    };
  }
}
