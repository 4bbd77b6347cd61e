package org.ndcl.internal.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** HotSpot's numeric {@code -XX} options. Another JVM has none. */
final class VmOptions {
  private VmOptions() {}

  /** The value in effect, or 0 if there is no such option. */
  static long value(String name) {
    VMOption option = find(name);
    return option == null ? 0 : Long.parseLong(option.getValue());
  }

  /** The value that the user gave, or 0 if none was given. */
  static long givenValue(String name) {
    VMOption option = find(name);
    return option == null
            || option.getOrigin() == VMOption.Origin.DEFAULT
            || option.getOrigin() == VMOption.Origin.ERGONOMIC
        ? 0
        : Long.parseLong(option.getValue());
  }

  private static @Nullable VMOption find(String name) {
    try {
      HotSpotDiagnosticMXBean options =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return options == null ? null : options.getVMOption(name);
    } catch (IllegalArgumentException absent) {
      return null;
    }
  }
}
