package org.ndcl.internal.ops;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceStats;
import org.ndcl.core.DeviceType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.opencl.Discovery;
import org.ndcl.internal.opencl.runtime.Settings;
import org.ndcl.internal.util.Warnings;

/** Lists devices and keeps track of the default one. */
public final class Devices {
  private static final String PROPERTY = "ndcl.device";
  private static final String VARIABLE = "NDCL_DEVICE";
  private static final @Nullable String FROM_ENVIRONMENT = System.getenv(VARIABLE);
  private static final ThreadLocal<@Nullable DeviceChoice> IN_USE = new ThreadLocal<>();

  /** The last filter that was resolved, since every new array asks for the default. */
  private static volatile @Nullable Resolved resolved;

  private static volatile @Nullable DeferredBackend deferred;

  private record Resolved(String filter, DeviceChoice choice) {}

  private Devices() {}

  public static List<Backend> all() {
    List<Backend> all = new ArrayList<>(Discovery.devices());
    all.add(JvmBackend.INSTANCE);
    return all;
  }

  public static Backend current() {
    return choice().first().resolveIfLoaded();
  }

  /** The default device for an array of this type. */
  public static Backend current(DType dtype) {
    return choice().holding(dtype).resolveIfLoaded();
  }

  public static DeviceChoice choice() {
    DeviceChoice inUse = IN_USE.get();
    if (inUse != null) {
      return inUse;
    }
    String filter = System.getProperty(PROPERTY, "");
    String origin = "-D" + PROPERTY;
    if (filter.isBlank() && FROM_ENVIRONMENT != null) {
      filter = FROM_ENVIRONMENT;
      origin = VARIABLE;
    }
    Resolved last = resolved;
    if (last == null || !last.filter.equals(filter)) {
      last =
          new Resolved(
              filter, filter.isBlank() ? DeviceChoice.of(unnamed()) : named(origin, filter));
      resolved = last;
    }
    return last.choice;
  }

  /** The device, or {@code jvm} if it lacks the dtype. */
  public static Backend orJvm(Backend device, DType dtype) {
    return device.supports(dtype) ? device : JvmBackend.INSTANCE;
  }

  /** A device's counters, with the work that was done on it before the drivers loaded. */
  public static DeviceStats stats(Backend backend) {
    DeferredBackend standIn = deferred;
    if (standIn != null) {
      standIn.resolve();
    }
    return backend.counters().snapshot(backend.pool());
  }

  public static boolean areSame(Backend one, Backend other) {
    return one == other || one.resolve() == other.resolve();
  }

  /** Sets or clears this thread's default, and returns what it was. */
  public static @Nullable DeviceChoice use(@Nullable DeviceChoice choice) {
    DeviceChoice earlier = IN_USE.get();
    IN_USE.set(choice);
    return earlier;
  }

  /** Rejects arrays on two devices: data moves between devices only when the caller asks. */
  public static void requireSame(String function, Tensor one, Tensor other) {
    if (!areSame(one.backend(), other.backend())) {
      throw new IllegalArgumentException(
          function
              + ": the arrays are on two devices, "
              + one.backend().id()
              + " and "
              + other.backend().id()
              + "; move one with toDevice or Nd.asarray");
    }
  }

  private static DeviceChoice named(String origin, String filter) {
    DeviceChoice choice = DeviceFilter.find(origin, filter);
    // A list that starts with jvm has loaded no driver, and has passed over none.
    if (filter.contains(",") && Discovery.hasLoaded()) {
      warnIfSlower(choice.first(), true);
    }
    return choice;
  }

  /** The default where no filter is set, or a stand-in for it if small work needs no driver. */
  private static Backend unnamed() {
    return Settings.simulatesOtherDevice() || Discovery.mayFindGpu() ? best(true) : standIn();
  }

  private static synchronized Backend standIn() {
    DeferredBackend made = deferred;
    if (made == null) {
      made = new DeferredBackend(() -> best(false), Settings.jvmThreshold());
      deferred = made;
    }
    return made;
  }

  private static Backend best(boolean allowsGpu) {
    Backend best = JvmBackend.INSTANCE;
    for (Backend device : Discovery.devices()) {
      if (!device.supports(DType.FLOAT64)) {
        continue;
      }
      if (allowsGpu && device.type() == DeviceType.GPU) {
        best = device;
        break;
      }
      if (device.type() == DeviceType.CPU && best.type() == DeviceType.JVM) {
        best = device;
      }
    }
    warnIfSlower(best, false);
    return best;
  }

  /** Warns once if the default device is a slower fallback, which would otherwise go unnoticed. */
  private static void warnIfSlower(Backend chosen, boolean isListed) {
    String warning = DeviceAdvice.forThisMachine().warningAbout(chosen, isListed);
    if (warning != null) {
      Warnings.once("default device", warning);
    }
  }
}
