package org.ndcl.internal.ops;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.opencl.Discovery;
import org.ndcl.internal.text.Quoted;

/**
 * Finds the device that a filter string names, such as {@code "gpu:1"} or {@code "gpu,cpu,jvm"}.
 */
public final class DeviceFilter {
  private static final Pattern ALTERNATIVE =
      Pattern.compile(
          "(?<kind>jvm|opencl|(?:opencl:)?(?<type>cpu|gpu|accelerator))(?::(?<number>\\d{1,9}))?");

  private static final int MAX_FILTER_LENGTH = 10_000;

  private DeviceFilter() {}

  /** {@code origin} says in an error message where the filter came from. */
  public static Backend find(String origin, String filter) {
    Quoted.requireLength(origin, filter, MAX_FILTER_LENGTH);
    List<Matcher> alternatives = new ArrayList<>();
    for (String text : filter.split(",", -1)) {
      Matcher alternative = ALTERNATIVE.matcher(text.strip().toLowerCase(Locale.ROOT));
      if (!alternative.matches()) {
        throw new IllegalArgumentException(
            origin
                + ": "
                + Quoted.text(filter)
                + " is no device filter; write gpu, cpu, accelerator or jvm, with an optional"
                + " number as in gpu:1, or several as in gpu,cpu,jvm. "
                + whatExists());
      }
      alternatives.add(alternative);
    }
    for (Matcher alternative : alternatives) {
      Backend found = match(alternative);
      if (found != null) {
        return found;
      }
    }
    throw new IllegalArgumentException(
        origin
            + ": no device matches "
            + Quoted.text(filter)
            + ". "
            + whatExists()
            + " For a GPU, install its vendor's OpenCL driver; for the CPU, install PoCL (on Debian"
            + " and Ubuntu: apt-get install pocl-opencl-icd).");
  }

  private static @Nullable Backend match(Matcher alternative) {
    String number = alternative.group("number");
    int skip = number == null ? 0 : Integer.parseInt(number);
    if (alternative.group("kind").equals("jvm")) {
      return skip == 0 ? JvmBackend.INSTANCE : null;
    }
    String type = alternative.group("type");
    for (Backend device : Discovery.devices()) {
      if ((type == null || device.type().name().equalsIgnoreCase(type)) && skip-- == 0) {
        return device;
      }
    }
    return null;
  }

  private static String whatExists() {
    String devices =
        Devices.all().stream()
            .map(device -> device.id() + " (" + device.name() + ")")
            .collect(Collectors.joining(", ", "The devices are ", "."));
    List<String> troubles = Discovery.troubles();
    return troubles.isEmpty()
        ? devices
        : devices + " Also, " + String.join(", and ", troubles) + ".";
  }
}
