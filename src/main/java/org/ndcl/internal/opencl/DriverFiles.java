package org.ndcl.internal.opencl;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** The {@code .icd} files that register drivers with the OpenCL loader on Linux. */
final class DriverFiles {
  private static final String POCL_LIBRARY = "libpocl.so";
  private static final List<String> CPU_LIBRARIES = List.of(POCL_LIBRARY, "libintelocl.so");

  /** Each makes the loader or PoCL offer other devices than the files show. */
  private static final List<String> OVERRIDES =
      List.of("OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH", "OPENCL_LAYERS", "POCL_DEVICES");

  /** PoCL can be built to drive a GPU, which it would reach through one of these. */
  private static final List<String> GPU_FILES =
      List.of("/dev/nvidiactl", "/dev/dri/renderD128", "/dev/kfd", "/dev/dxg");

  private static final int MAX_PATH_BYTES = 4096;

  private DriverFiles() {}

  /** Whether some driver is registered, and none can offer a GPU. */
  static boolean areForCpusOnly() {
    List<File> files = all();
    boolean isCpuOnly = !files.isEmpty();
    for (File file : files) {
      isCpuOnly &= namesOneOf(CPU_LIBRARIES, file);
    }
    for (String variable : OVERRIDES) {
      isCpuOnly &= System.getenv(variable) == null;
    }
    for (String path : GPU_FILES) {
      isCpuOnly &= !new File(path).exists();
    }
    return isCpuOnly;
  }

  static boolean areOnlyPocl() {
    List<File> files = all();
    return files.size() == 1 && namesOneOf(List.of(POCL_LIBRARY), files.get(0));
  }

  private static boolean namesOneOf(List<String> libraries, File file) {
    try (InputStream in = new FileInputStream(file)) {
      String path = new String(in.readNBytes(MAX_PATH_BYTES), StandardCharsets.UTF_8);
      for (String library : libraries) {
        if (path.startsWith(library, path.lastIndexOf('/') + 1)) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      return false;
    }
  }

  static List<File> all() {
    File folder = new File(System.getenv().getOrDefault("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"));
    List<File> files = new ArrayList<>();
    for (File file : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
      if (file.getName().endsWith(".icd")) {
        files.add(file);
      }
    }
    Collections.sort(files);
    return files;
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
