package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SvmSupport;
import org.ndcl.support.ConcurrentWork;
import org.ndcl.support.ForkedJvm;
import org.ndcl.support.Samples;

class DeviceTest {
  private final Device jvm = Device.of("jvm");

  @Test
  void everyDeviceIsFoundByItsIdAndTheEmbeddedOneComesLast() {
    List<Device> all = Device.all();
    assertThat(all).doesNotHaveDuplicates().contains(Device.defaultDevice()).endsWith(jvm);
    for (Device device : all) {
      assertThat(Device.of(device.id())).isEqualTo(device).hasSameHashCodeAs(device);
      assertThat(device.name()).isNotBlank().doesNotContain("\0");
      assertThat(device.supports(DType.FLOAT16)).isTrue();
    }
  }

  @Test
  void theEmbeddedDeviceHasNoQueue() {
    assertThat(jvm.type()).isEqualTo(DeviceType.JVM);
    assertThat(jvm.svm()).isEqualTo(SvmSupport.NONE);
    assertThatIllegalArgumentException().isThrownBy(jvm::queue).withMessageContaining("jvm");
  }

  @Test
  void theFirstAlternativeThatExistsWins() {
    assertThat(Device.of("gpu:99, accelerator:99, JVM, cpu")).isEqualTo(jvm);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Device.of("gpu:99"))
        .withMessageContainingAll("gpu:99", Device.defaultDevice().id(), "install");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "cuda", "gpu:", "gpu:-1", "jvm,tpu", "opencl:jvm", "gpu:99999999999"})
  void aMalformedFilterIsRefused(String filter) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Device.of(filter))
        .withMessageContaining("no device filter");
  }

  @Tag("platforms")
  @Test
  void filtersSpanAllPlatforms() {
    assertThat(Device.of("gpu").type()).isEqualTo(DeviceType.GPU);
    assertThat(Device.of("cpu")).isEqualTo(Device.of("opencl:cpu:0"));
    assertThat(Device.of("gpu").context()).isNotEqualTo(Device.of("cpu").context());
    assertThat(Device.of("opencl:1")).isEqualTo(Device.all().get(1));
  }

  @Tag("opencl")
  @Test
  void useSetsTheDefaultForOneThreadUntilItCloses() {
    Device before = Device.defaultDevice();
    try (Device.Use outer = jvm.use()) {
      assertThat(Nd.zeros(1).device()).isEqualTo(jvm);
      assertThat(ConcurrentWork.elsewhere(Device::defaultDevice).join()).isEqualTo(before);
      try (Device.Use inner = before.use()) {
        assertThat(Device.defaultDevice()).isEqualTo(before);
      }
      assertThat(Device.defaultDevice()).isEqualTo(jvm);
    }
    assertThat(Device.defaultDevice()).isEqualTo(before);
  }

  @Tag("platforms")
  @Test
  void theDefaultIsThePropertyThenTheVariableThenTheBestDevice() {
    Map<String, String> variable = Map.of("NDCL_DEVICE", "cpu");
    assertThat(ForkedJvm.run(PrintDefault.class, variable, List.of("-Dndcl.device=jvm")))
        .contains("default jvm");
    assertThat(ForkedJvm.run(PrintDefault.class, variable, List.of("-Dndcl.device=")))
        .contains("default opencl:cpu:0");
    assertThat(
            ForkedJvm.run(PrintDefault.class, Map.of("NDCL_DEVICE", ""), List.of("-Dndcl.device=")))
        .contains("default opencl:gpu:0");
  }

  @Tag("opencl")
  @Test
  void loadingADriverLeavesSignalHandlingIntact() {
    assertThat(ForkedJvm.run(RaiseSignals.class, List.of("-Xint")))
        .contains(
            "handlers kept", "caught ArithmeticException NullPointerException StackOverflowError");
  }

  @Tag("small-work")
  @Test
  void smallWorkOnACpuNeedsNoKernelAndNoDeviceMemory() {
    assertThat(ForkedJvm.run(PrintDefault.class, List.of()))
        .contains("opencl:cpu:0", "peakBytes=0", "kernelsBuilt=0");
  }

  static final class PrintDefault {
    private PrintDefault() {}

    public static void main(String[] args) {
      NdArray x = Nd.ones(2);
      System.out.println("default " + x.device() + " gives " + x + " " + x.device().stats());
    }
  }

  /** The JVM learns of each of these faults through a signal. */
  static final class RaiseSignals {
    private RaiseSignals() {}

    public static void main(String[] args) {
      List<Long> before = handlers();
      Nd.ones(Samples.POOLED).astype(DType.FLOAT32).eval();
      System.out.println(handlers().equals(before) ? "handlers kept" : "handlers replaced");
      int[][] missing = new int[1][];
      List<Runnable> faults =
          List.of(
              () -> System.out.println(7 / args.length),
              () -> System.out.println(missing[0].length),
              RaiseSignals::recurse);
      StringBuilder caught = new StringBuilder("caught");
      for (Runnable fault : faults) {
        try {
          fault.run();
        } catch (RuntimeException | StackOverflowError e) {
          caught.append(' ').append(e.getClass().getSimpleName());
        }
      }
      System.out.println(caught);
    }

    /** LLVM's would pass the faults on, but swallow the request for a thread dump. */
    private static List<Long> handlers() {
      Function sigaction = NativeLibrary.getProcess().getFunction("sigaction");
      List<Long> handlers = new ArrayList<>();
      for (int signal = 1; signal < 32; signal++) {
        long[] action = new long[32];
        sigaction.invokeVoid(new Object[] {signal, null, action});
        handlers.add(action[0]);
      }
      return handlers;
    }

    private static void recurse() {
      recurse();
    }
  }
}
