package org.ndcl.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.gpu.GpuCompiler.Usage;
import org.ndcl.support.MockGpu;

/** Compiles what {@link HotKernels} builds on a described H100 with each vendor's back end. */
@Tag("host")
@Tag("full")
@Tag("gpu-compilers")
class GpuCompilersTest {
  private static final Path FOLDER = Path.of("target", "gpu-kernels").toAbsolutePath();
  private static final Path KERNEL_FILES = Path.of("src", "main", "resources", "kernels");
  private static final Pattern KERNEL = Pattern.compile("(?m)^(kernel |GROUP_KERNEL)");

  /** The least that OpenCL guarantees, and all that Apple's GPUs have. */
  private static final int MAX_LOCAL_BYTES = 32 << 10;

  /** With more, a multiprocessor of NVIDIA's holds only one work-group of 256. */
  private static final int MAX_NVIDIA_REGISTERS = 128;

  private static final List<String> TABLE = new ArrayList<>();

  @BeforeAll
  static void writeSources() throws IOException {
    Files.createDirectories(FOLDER);
    for (Path old : filesIn(FOLDER, "")) {
      Files.delete(old);
    }
    MockGpu.of("h100", "arc")
        .withJvmOptions("-Dndcl.jvmThreshold=0")
        .run(HotKernels.class, FOLDER.toString());
    TABLE.add("program\tvendor\tkernel\tregisters\tscratch bytes\tlocal bytes");
  }

  @AfterAll
  static void writeTable() throws IOException {
    Files.write(FOLDER.resolve("usage.tsv"), TABLE);
  }

  @TestFactory
  Stream<DynamicTest> compilesWithoutSpills() throws IOException {
    return filesIn(FOLDER, ".cl").stream()
        .flatMap(
            source ->
                Stream.of(GpuCompiler.values())
                    .map(
                        compiler ->
                            DynamicTest.dynamicTest(
                                source.getFileName() + " for " + compiler,
                                () -> check(compiler, source))));
  }

  @Test
  void reachesEveryKernelFileButTheCpus() throws IOException {
    StringBuilder sources = new StringBuilder();
    for (Path source : filesIn(FOLDER, ".cl")) {
      sources.append(Files.readString(source));
    }
    List<String> names = new ArrayList<>();
    for (Path file : filesIn(KERNEL_FILES, ".cl")) {
      String name = file.getFileName().toString();
      if (!name.endsWith("_cpu.cl") && KERNEL.matcher(Files.readString(file)).find()) {
        names.add(name);
      }
    }
    assertThat(names).contains("map_gpu.cl");
    assertThat(names.stream().filter(name -> sources.indexOf("#line 1 \"" + name + '"') < 0))
        .as("the kernel files for which HotKernels has no work")
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void noticesErrorsAndSpills(GpuCompiler compiler, @TempDir Path folder) throws IOException {
    String spilling =
        """
        kernel void reverse(global float *x, int n) {
          local float shared[64];
          float held[2048];
          for (int i = 0; i < n; i++) held[i] = x[i];
          shared[get_local_id(0)] = held[n / 2];
          barrier(CLK_LOCAL_MEM_FENCE);
          for (int i = 0; i < n; i++) x[i] = held[n - 1 - i] + shared[i % 64];
        }
        """;
    Path source = Files.writeString(folder.resolve("spilling.cl"), spilling);
    Usage usage = compiler.compile(source).get(0);
    assertThat(usage.scratchBytes()).isPositive();
    assertThat(usage.localBytes()).isGreaterThanOrEqualTo(64 * Float.BYTES);

    Files.writeString(source, spilling.replace("n / 2", "undeclared"));
    assertThatExceptionOfType(AssertionError.class)
        .isThrownBy(() -> compiler.compile(source))
        .withMessageContaining("undeclared");
  }

  private static void check(GpuCompiler compiler, Path source) throws IOException {
    List<Usage> usages = compiler.compile(source);
    for (Usage usage : usages) {
      TABLE.add(
          "%s\t%s\t%s\t%d\t%d\t%d"
              .formatted(
                  source.getFileName(),
                  compiler,
                  usage.kernel(),
                  usage.registers(),
                  usage.scratchBytes(),
                  usage.localBytes()));
    }
    int maxRegisters = compiler == GpuCompiler.NVIDIA ? MAX_NVIDIA_REGISTERS : Integer.MAX_VALUE;
    assertThat(usages).isNotEmpty().allMatch(usage -> usage.registers() > 0);
    assertThat(usages)
        .filteredOn(
            usage ->
                usage.scratchBytes() > 0
                    || usage.localBytes() > MAX_LOCAL_BYTES
                    || usage.registers() > maxRegisters)
        .as("the kernels of %s that need too much on %s", source.getFileName(), compiler)
        .isEmpty();
  }

  private static List<Path> filesIn(Path folder, String ending) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> Files.isRegularFile(file) && file.toString().endsWith(ending))
          .sorted()
          .toList();
    }
  }
}
