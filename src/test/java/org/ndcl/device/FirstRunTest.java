package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.interop.Arrow;
import org.ndcl.io.Csv;
import org.ndcl.io.Npy;
import org.ndcl.support.MockGpu;

/** Which device a program gets on machines with GPUs, and what it is told. */
@Tag("host")
@Tag("full")
class FirstRunTest {
  private static final String FOR_ARROW = "--add-opens=java.base/java.nio=ALL-UNNAMED";

  @TempDir Path folder;

  @Test
  void theReadmesExampleRunsWithoutDoublePrecision() {
    assertThat(MockGpu.of("apple").run(Readme.class))
        .contains("[-1.0, 0.0, 0.0, 1.0, 1.0, 1.0] on jvm", "(apple) has no FLOAT64", "FLOAT32")
        .contains("advice on apple")
        .containsOnlyOnce(" ndcl: ");
    assertThat(MockGpu.of("arc", "cpu").run(Readme.class))
        .contains("1.0] on opencl:cpu:0", "(arc) has no FLOAT64", "advice on arc");
  }

  @Test
  void aListTakesTheFirstDeviceThatHoldsTheDtype() {
    assertThat(MockGpu.of("xe", "cpu").withJvmOptions(FOR_ARROW).run(Lists.class, "" + folder))
        .doesNotContain(" ndcl: ");
  }

  @Test
  void discreteGpusComeFirstInTheirDriversOrder() {
    assertThat(MockGpu.of("meteor-lake", "cpu", "h100", "small-card").run(Ranking.class))
        .contains("default h100", "gpu h100", "[h100, small-card, meteor-lake]")
        .doesNotContain(" ndcl: ");
    assertThat(MockGpu.of("meteor-lake", "arc").run(Ranking.class))
        .contains("default meteor-lake", "gpu arc", "(arc) has no FLOAT64");
  }

  @Test
  void aDeviceThatCannotRunTheKernelsIsReportedAndLeftOut() {
    assertThat(MockGpu.of("clover", "embedded", "meteor-lake").run(Ranking.class))
        .contains("default meteor-lake", "[meteor-lake]")
        .containsPattern(" ndcl: .*\"clover\" has only OpenCL 1.1.*\"embedded\" has no 64-bit");
  }

  @Test
  void aCpuWithoutDoublePrecisionIsNotTheDefault() {
    assertThat(MockGpu.of("llvmpipe", "xe", "cpu").run(Readme.class))
        .contains("1.0] on opencl:cpu:1");
    assertThat(MockGpu.of("llvmpipe", "xe").run(Readme.class)).contains("1.0] on jvm");
  }

  @Test
  void aPlatformThatFailsIsReportedAndTheOthersServe() {
    assertThat(MockGpu.of("h100").with("MOCK_BROKEN_PLATFORM", 1).run(Ranking.class))
        .contains("default h100")
        .containsPattern(" ndcl: .*\"Broken platform\" failed.*CL_OUT_OF_HOST_MEMORY")
        .containsPattern("no device matches.*\"Broken platform\" failed");
  }

  @Test
  void anImportGoesToTheDefaultGpuIfThatCanHoldIt() {
    MockGpu.of("h100").with("MOCK_MEMORY", 16 << 20).withJvmOptions(FOR_ARROW).run(Imports.class);
  }

  static final class Readme {
    private Readme() {}

    public static void main(String[] args) {
      NdArray x = Nd.asarray(new int[][] {{1, 2, 3}, {4, 6, 8}}, FLOAT64);
      NdArray y = Nd.asarray(x, "gpu,cpu,jvm");
      NdArray z = y.subtract(y.mean(0)).divide(y.std(0));
      z.at("0, 1:").set(0);
      System.out.println(Arrays.toString(z.toDoubleArray()) + " on " + z.device());
      System.out.println("advice on " + Nd.asarray(x, "gpu", FLOAT32).device().name());
    }
  }

  static final class Lists {
    private static final String LIST = "gpu,cpu,jvm";
    private static final Device GPU = Device.of("gpu");
    private static final Device CPU = Device.of("cpu");
    private static final Device JVM = Device.of("jvm");

    private interface Maker {
      NdArray make(ArrayOption... options) throws IOException;
    }

    private Lists() {}

    public static void main(String[] args) throws IOException {
      check(Path.of(args[0]), FLOAT32, GPU);
      check(Path.of(args[0]), FLOAT64, CPU);
      assertThat(Device.of(LIST)).isEqualTo(GPU);
      assertThat(Nd.zeros(1, COMPLEX128, Device.of("gpu,jvm")).device()).isEqualTo(JVM);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Nd.zeros(1, GPU))
          .withMessageContaining("no double precision");
    }

    private static void check(Path folder, DType dtype, Device expected) throws IOException {
      NdArray x = Nd.ones(2, dtype, JVM);
      NdArray other = Nd.ones(2, dtype == FLOAT32 ? FLOAT64 : FLOAT32, JVM);
      Path npy = folder.resolve("x.npy");
      Npy.save(npy, other);
      Path csv = Files.writeString(folder.resolve("x.csv"), "1\n1\n");
      List<Maker> makers =
          List.of(
              options -> Nd.asarray(new double[] {1, 1}, options),
              options -> Nd.asarray(List.of(1, 1.0), options),
              options -> Nd.ones(2, options),
              options -> Nd.linspace(1, 1, 2, options),
              options -> Nd.indices(Shape.of(2), options).multiply(0).add(1),
              options -> Generator.of(1).random(Shape.of(2), options).floor().add(1),
              options -> Npy.load(npy, options),
              options -> Csv.load(csv, options));
      Device list = Device.of(LIST);
      for (Maker maker : makers) {
        assertOnes(maker.make(dtype, list), expected);
        try (Device.Use use = list.use()) {
          assertOnes(maker.make(dtype), expected);
        }
        System.setProperty("ndcl.device", LIST);
        assertOnes(maker.make(dtype), expected);
        assertOnes(maker.make(dtype, Device.defaultDevice()), expected);
        System.setProperty("ndcl.device", "jvm");
      }
      assertOnes(Nd.asarray(x, LIST), expected);
      assertOnes(Nd.asarray(other, LIST, dtype), expected);
      assertOnes(Nd.asarray(List.of(x), LIST), expected);
      assertOnes(x.toDevice(LIST), expected);
      assertOnes(other.astype(dtype, list), expected);
      assertOnes(Nd.onesLike(x, list), expected);
      ByteBuffer zeros = ByteBuffer.allocate(2 * dtype.itemSize());
      assertOnes(Nd.frombuffer(zeros, dtype, Shape.of(2), list).add(1), expected);
      try (BufferAllocator allocator = new RootAllocator();
          FieldVector vector = Arrow.toVector(x, "x", allocator);
          Scope scope = Nd.scope();
          Device.Use use = list.use()) {
        assertOnes(Arrow.from(vector), expected);
      }
    }

    private static void assertOnes(NdArray x, Device expected) {
      assertThat(x.device()).isEqualTo(expected);
      assertThat(x.toDoubleArray()).containsExactly(1, 1);
    }
  }

  static final class Ranking {
    private Ranking() {}

    public static void main(String[] args) {
      System.out.println("default " + Device.defaultDevice().name());
      System.out.println("gpu " + Device.of("gpu").name());
      // These are also the devices of Spark's addresses 0, 1 and so on.
      List<Device> gpus = Device.all().stream().filter(one -> one.id().contains("gpu")).toList();
      for (int i = 0; i < gpus.size(); i++) {
        assertThat(Device.of("gpu:" + i)).isEqualTo(gpus.get(i)).hasToString("opencl:gpu:" + i);
      }
      System.out.println(gpus.stream().map(Device::name).toList());
      try {
        Device.of("gpu:9");
      } catch (IllegalArgumentException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  static final class Imports {
    private Imports() {}

    public static void main(String[] args) {
      Device jvm = Device.of("jvm");
      try (BufferAllocator allocator = new RootAllocator();
          FieldVector small = Arrow.toVector(Nd.ones(3, jvm), "small", allocator);
          FieldVector large = Arrow.toVector(Nd.ones(1 << 20, jvm), "large", allocator);
          Scope scope = Nd.scope()) {
        NdArray sum = Arrow.from(small).add(Nd.ones(3));
        assertThat(sum.device().name()).isEqualTo("h100");
        assertThat(sum.toDoubleArray()).containsExactly(2, 2, 2);
        assertThat(Arrow.from(small, Copy.NEVER).device()).isEqualTo(jvm);
        assertThat(Arrow.from(large).device()).isEqualTo(jvm);
      }
    }
  }
}
