package org.ndcl.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.ndcl.Device;

/** A filter gives the first of its alternatives that a search of the devices' ids finds. */
final class DeviceFilterTarget extends FuzzTarget {
  private static final List<String> KINDS =
      List.of("jvm opencl cpu gpu accelerator opencl:cpu opencl:gpu opencl:accelerator".split(" "));

  @Override
  List<byte[]> seeds() {
    return bytesOf(
        "jvm", "gpu,cpu,jvm", " OpenCL:GPU:1 , jvm:0", "accelerator:999999999", "opencl");
  }

  @Override
  List<String> words() {
    return List.of(",", ":", " ", "0", "jvm", ",jvm", "gpu,", "opencl:", "4294967296");
  }

  @Override
  boolean read(byte[] input) {
    String filter = new String(input, UTF_8);
    Device expected = find(filter);
    Device device;
    try {
      device = Device.of(filter);
    } catch (IllegalArgumentException refusal) {
      assertThat(expected).as(refusal.getMessage()).isNull();
      return refused(refusal, "Device.of: ");
    }
    assertThat(device).isEqualTo(expected);
    return true;
  }

  /** Returns null if any alternative is malformed, or none exists. */
  private static Device find(String filter) {
    List<Device> found = new ArrayList<>();
    for (String text : filter.split(",", -1)) {
      String alternative = text.strip().toLowerCase(Locale.ROOT);
      String kind = alternative.replaceFirst(":[0-9]{1,9}\\z", "");
      if (!KINDS.contains(kind)) {
        return null;
      }
      String number = kind.equals(alternative) ? "0" : alternative.substring(kind.length() + 1);
      Device.all().stream()
          .filter(device -> device.id().contains(kind))
          .skip(Long.parseLong(number))
          .forEach(found::add);
    }
    return found.isEmpty() ? null : found.get(0);
  }
}
