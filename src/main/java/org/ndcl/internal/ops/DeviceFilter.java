package org.ndcl.internal.ops;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.opencl.Discovery;
import org.ndcl.internal.text.Quoted;

/**
 * Finds the devices that a filter string names, such as {@code "gpu:1"} or {@code "gpu,cpu,jvm"}.
 */
public final class DeviceFilter {
  private static final Pattern ALTERNATIVE =
      Pattern.compile(
          "(?<kind>jvm|opencl|(?:opencl:)?(?<type>cpu|gpu|accelerator))(?::(?<number>\\d{1,9}))?");

  private static final int MAX_FILTER_LENGTH = 10_000;

  private DeviceFilter() {}

  /** {@code origin} says in an error message where the filter came from. */
  public static DeviceChoice find(String origin, String filter) {
    return find(origin, filter, Discovery::devices);
  }

  /** The OpenCL devices are asked for only if they are needed, because that loads the drivers. */
  static DeviceChoice find(
      String origin, String filter, Supplier<List<? extends Backend>> devices) {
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
                + DeviceAdvice.forThisMachine().whatExists());
      }
      alternatives.add(alternative);
    }
    Backend first = null;
    for (Matcher alternative : alternatives) {
      for (Backend device : matches(alternative, devices)) {
        first = first == null ? device : first;
        if (device.supports(DType.FLOAT64)) {
          return new DeviceChoice(first, device);
        }
      }
    }
    if (first != null) {
      return DeviceChoice.of(first);
    }
    DeviceAdvice advice = DeviceAdvice.forThisMachine();
    throw new IllegalArgumentException(
        origin
            + ": no device matches "
            + Quoted.text(filter)
            + ". "
            + advice.whatExists()
            + " "
            + advice.whatToInstall());
  }

  /** Every device of the alternative's kind, or the one with its number. */
  private static List<Backend> matches(
      Matcher alternative, Supplier<List<? extends Backend>> devices) {
    List<Backend> ofKind = new ArrayList<>();
    if (alternative.group("kind").equals("jvm")) {
      ofKind.add(JvmBackend.INSTANCE);
    } else {
      String type = alternative.group("type");
      for (Backend device : devices.get()) {
        if (type == null || device.type().name().equalsIgnoreCase(type)) {
          ofKind.add(device);
        }
      }
    }
    String number = alternative.group("number");
    if (number == null) {
      return ofKind;
    }
    int index = Integer.parseInt(number);
    return index < ofKind.size() ? List.of(ofKind.get(index)) : List.of();
  }
}
