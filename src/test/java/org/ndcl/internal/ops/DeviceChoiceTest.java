package org.ndcl.internal.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;

import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.jvm.JvmBackend;

/** Filters and warnings, over devices that exist only as descriptions. */
@Tag("host")
class DeviceChoiceTest {
  private static final Backend JVM = JvmBackend.INSTANCE;
  private static final Backend CPU = device("cpu:0", DeviceType.CPU, "EPYC", true);
  private static final Backend SINGLE = device("gpu:0", DeviceType.GPU, "Single", false);
  private static final Backend DOUBLE = device("gpu:1", DeviceType.GPU, "Double", true);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gpu:0,cpu,jvm     | gpu:0 | cpu:0
          gpu:0,cpu:1,jvm   | gpu:0 | jvm
          gpu,cpu,jvm       | gpu:0 | gpu:1
          gpu               | gpu:0 | gpu:1
          gpu:0             | gpu:0 | gpu:0
          gpu:0,accelerator | gpu:0 | gpu:0
          gpu:2,cpu,gpu     | cpu:0 | cpu:0
          opencl            | cpu:0 | cpu:0
          """)
  void aFilterTakesTheFirstDeviceThatHoldsTheDtype(String filter, String first, String doubles) {
    DeviceChoice choice = DeviceFilter.find("test", filter, () -> List.of(CPU, SINGLE, DOUBLE));
    for (DType dtype : List.of(INT64, FLOAT32, COMPLEX64)) {
      assertThat(choice.holding(dtype).id()).isEqualTo(first);
    }
    for (DType dtype : List.of(FLOAT64, COMPLEX128)) {
      assertThat(choice.holding(dtype).id()).isEqualTo(doubles);
    }
  }

  @Test
  void aListThatStartsWithJvmLoadsNoDriver() {
    DeviceChoice choice =
        DeviceFilter.find(
            "test",
            "jvm,gpu",
            () -> {
              throw new AssertionError("the drivers were loaded");
            });
    assertThat(choice.holding(FLOAT64)).isSameAs(JVM);
  }

  @ParameterizedTest
  @CsvSource({
    "Mac OS X, none to install, apt-get",
    "Windows 11, Intel's CPU Runtime, apt-get",
    "Linux, apt-get install pocl-opencl-icd, Apple"
  })
  void theWarningNamesTheGpuAndFitsTheSystem(String system, String advice, String unfit) {
    assertThat(new DeviceAdvice(system, List.of(SINGLE), List.of()).warningAbout(JVM, false))
        .contains("on jvm", "gpu:0 (Single) has no FLOAT64", "\"gpu\", DType.FLOAT32", advice)
        .doesNotContain(unfit);
    assertThat(new DeviceAdvice(system, List.of(), List.of()).warningAbout(JVM, false))
        .contains(advice)
        .doesNotContain(unfit, "FLOAT32");
  }

  @Test
  void onlyAGpuThatWasPassedOverOrAFailureIsWorthAWarning() {
    DeviceAdvice healthy = new DeviceAdvice("Linux", List.of(CPU, DOUBLE, SINGLE), List.of());
    assertThat(healthy.warningAbout(DOUBLE, false)).isNull();
    assertThat(new DeviceAdvice("Linux", List.of(CPU), List.of()).warningAbout(CPU, false))
        .isNull();
    DeviceAdvice single = new DeviceAdvice("Linux", List.of(CPU, SINGLE), List.of());
    assertThat(single.warningAbout(CPU, false)).contains("(Single)").doesNotContain("install");
    assertThat(single.warningAbout(JVM, true)).isNull();
    assertThat(
            new DeviceAdvice("Linux", List.of(DOUBLE), List.of("X failed"))
                .warningAbout(DOUBLE, true))
        .contains("on gpu:1", "X failed");
  }

  @Test
  void theWarningNamesACpuThatWasPassedOver() {
    Backend single = device("cpu:0", DeviceType.CPU, "llvmpipe", false);
    assertThat(new DeviceAdvice("Linux", List.of(single), List.of()).warningAbout(JVM, false))
        .contains("cpu:0 (llvmpipe) has no FLOAT64", "pocl-opencl-icd")
        .doesNotContain("no OpenCL driver offers");
  }

  private static Backend device(String id, DeviceType type, String name, boolean hasDouble) {
    return (Backend)
        Proxy.newProxyInstance(
            Backend.class.getClassLoader(),
            new Class<?>[] {Backend.class},
            (proxy, method, args) ->
                switch (method.getName()) {
                  case "id" -> id;
                  case "type" -> type;
                  case "name" -> name;
                  case "supports" -> hasDouble || (args[0] != FLOAT64 && args[0] != COMPLEX128);
                  default -> throw new UnsupportedOperationException(method.getName());
                });
  }
}
