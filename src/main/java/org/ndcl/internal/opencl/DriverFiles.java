package org.ndcl.internal.opencl;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/** The {@code .icd} files that register drivers with the OpenCL loader on Linux. */
final class DriverFiles {
  private DriverFiles() {}

  static List<File> all() {
    File folder = new File(System.getenv().getOrDefault("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"));
    File[] files = folder.listFiles((parent, name) -> name.endsWith(".icd"));
    return files == null ? List.of() : Stream.of(files).sorted().toList();
  }

  /**
   * Whether the file starts with a zero byte, as it may after a power cut. Such a file crashes the
   * usual loader, ocl-icd.
   */
  static boolean crashesLoader(File file) {
    try (InputStream in = new FileInputStream(file)) {
      return in.read() == 0;
    } catch (IOException e) {
      return false;
    }
  }
}
