package org.ndcl.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.Scope;

/** A reader of untrusted input, with an oracle for whatever it is given. */
abstract class FuzzTarget {
  static final int MAX_INPUT_LENGTH = 4096;

  /** An input takes about a millisecond, so these catch only a runaway. */
  private static final Duration MAX_CPU_TIME = Duration.ofSeconds(2);

  private static final long MAX_ALLOCATED_BYTES = 64 << 20;
  private static final int MAX_MESSAGE_LENGTH = 4000;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final ClassLoadingMXBean CLASSES = ManagementFactory.getClassLoadingMXBean();

  private long bytesInUse;

  /** The targets by name. Those that read files keep them in the folder. */
  enum Name {
    NPY_HEADER,
    NPY,
    NPZ,
    SAFETENSORS,
    CSV,
    MATRIX_MARKET,
    SPARSE_NPZ,
    INDEX,
    DEVICE_FILTER,
    EINSUM;

    FuzzTarget in(Path folder) {
      return switch (this) {
        case NPY_HEADER -> new NpyHeaderTarget(folder);
        case NPY -> new NpyTarget(folder);
        case NPZ -> new NpzTarget(folder);
        case SAFETENSORS -> new SafetensorsTarget();
        case CSV -> new CsvTarget(folder);
        case MATRIX_MARKET -> new MatrixMarketTarget();
        case SPARSE_NPZ -> new SparseNpzTarget();
        case INDEX -> new IndexTarget();
        case DEVICE_FILTER -> new DeviceFilterTarget();
        case EINSUM -> new EinsumTarget();
      };
    }
  }

  abstract List<byte[]> seeds() throws IOException;

  /** Pieces that a mutation may insert, with one character for each byte. */
  abstract List<String> words();

  /** Returns whether the reader accepted the input. Any exception is a finding. */
  abstract boolean read(byte[] input) throws IOException;

  /** Reads within the bounds on time and memory. */
  final boolean check(byte[] input) throws IOException {
    long time = THREADS.getCurrentThreadCpuTime();
    long allocated = THREADS.getCurrentThreadAllocatedBytes();
    long classes = CLASSES.getTotalLoadedClassCount();
    boolean accepted;
    try (var use = Device.of("jvm").use();
        Scope scope = Nd.scope()) {
      bytesInUse = Device.of("jvm").stats().bytesInUse();
      accepted = read(input);
    }
    assertNoMemoryIsLeft();
    // Jazzer rewrites each class as it is loaded, on this thread.
    if (CLASSES.getTotalLoadedClassCount() == classes) {
      assertThat(THREADS.getCurrentThreadCpuTime() - time).isLessThan(MAX_CPU_TIME.toNanos());
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - allocated)
          .as("bytes allocated")
          .isLessThan(MAX_ALLOCATED_BYTES);
    }
    return accepted;
  }

  /** Checks a refusal, before the scope can tidy up after it, and returns false. */
  final boolean refused(Exception refusal, String start) {
    if (!refusal.getMessage().startsWith(start)) {
      throw new AssertionError("the message does not start with " + start, refusal);
    }
    assertThat(refusal.getMessage()).hasSizeLessThan(MAX_MESSAGE_LENGTH).doesNotContain("\n");
    assertNoMemoryIsLeft();
    return false;
  }

  static List<byte[]> bytesOf(String... texts) {
    return Stream.of(texts).map(text -> text.getBytes(ISO_8859_1)).toList();
  }

  /** The collector may free other tests' arrays meanwhile. */
  private void assertNoMemoryIsLeft() {
    assertThat(Device.of("jvm").stats().bytesInUse()).isLessThanOrEqualTo(bytesInUse);
  }
}
