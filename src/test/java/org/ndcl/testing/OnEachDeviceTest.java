package org.ndcl.testing;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;
import static org.ndcl.core.DType.INT16;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DeviceType;
import org.ndcl.support.KernelCounts;

class OnEachDeviceTest {
  @Test
  void runsOnceForEachDeviceAndRestoresEverythingAfterAFailure() {
    Device before = Device.defaultDevice();
    Sample.MADE.clear();
    Sample.fails = true;
    TestExecutionSummary summary;
    try {
      summary = launch();
    } finally {
      Sample.fails = false;
    }

    assertThat(summary.getFailures())
        .allSatisfy(failure -> assertThat(failure.getException()).hasMessage("on purpose"))
        .allSatisfy(failure -> assertThat(failure.getException()).hasNoSuppressedExceptions())
        .extracting(failure -> failure.getTestIdentifier().getDisplayName())
        .isEqualTo(Device.all().stream().map(Device::id).toList());
    assertThat(Device.defaultDevice()).isEqualTo(before);
    assertThat(Sample.MADE)
        .hasSize(3 * Device.all().size())
        .allSatisfy(array -> assertThatIllegalStateException().isThrownBy(array::toIntArray));
  }

  @OnEachDevice
  @Timeout(value = 1, unit = TimeUnit.HOURS, threadMode = ThreadMode.SEPARATE_THREAD)
  void theDeviceFollowsATestToAnotherThread(Device device) {
    assertThat(Device.defaultDevice()).isEqualTo(device);
    assertKernelIsBuilt(Nd.ones(3, INT16).bitwiseXor(5).square());
  }

  @Test
  @Tag("small-work")
  void smallWorkReturnsToJavaAfterTheRuns() {
    assertThat(launch().getTestsSucceededCount()).isEqualTo(Device.all().size());
    assertThat(kernelsBuiltBy(Nd.ones(3, INT16).bitwiseXor(5).sign())).isZero();
  }

  /** No other test may use these expressions, or their kernels would be built already. */
  @Nested
  class Kernels {
    private final NdArray madeEarlier = Nd.ones(300, INT16).bitwiseXor(5).bitwiseInvert();

    private NdArray fixture;
    private long builtForTheFixture;

    @BeforeEach
    void prepare() {
      fixture = Nd.asarray(new short[] {1, 2, 3});
      builtForTheFixture = kernelsBuiltBy(fixture.bitwiseXor(5).negative());
    }

    @OnEachDevice
    void runEvenTheSmallestWork(Device device) {
      assertThat(builtForTheFixture > 0).isEqualTo(device.type() != DeviceType.JVM);
      assertKernelIsBuilt(fixture.bitwiseXor(5).abs());
      if (madeEarlier.device().equals(device)) {
        assertKernelIsBuilt(madeEarlier);
        assertThat(madeEarlier.toIntArray()).containsOnly(-5);
      }
    }
  }

  @OnEachDevice
  @Tag("small-work")
  void otherThreadsKeepTheirJavaLoops() {
    long built =
        CompletableFuture.supplyAsync(
                () -> kernelsBuiltBy(Nd.ones(3, INT16).bitwiseXor(5).floorDivide(3)),
                work -> new Thread(work).start())
            .join();
    assertThat(built).isZero();
  }

  private static void assertKernelIsBuilt(NdArray pending) {
    assertThat(kernelsBuiltBy(pending) > 0).isEqualTo(pending.device().type() != DeviceType.JVM);
  }

  private static long kernelsBuiltBy(NdArray pending) {
    long before = KernelCounts.built(pending.device());
    pending.eval();
    return KernelCounts.built(pending.device()) - before;
  }

  private static TestExecutionSummary launch() {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectMethod(Sample.class, "sample", Device.class, TestInfo.class))
                .build(),
            listener);
    return listener.getSummary();
  }

  /** The suite also finds this class on its own, and then it passes. */
  static class Sample {
    static final List<NdArray> MADE = new ArrayList<>();
    static boolean fails;

    private NdArray fixture;

    @BeforeEach
    void prepare(Device device) {
      fixture = make(device);
    }

    @OnEachDevice
    void sample(Device device, TestInfo info) {
      make(device);
      assertThat(info.getDisplayName()).isEqualTo(device.id());
      if (fails) {
        Nd.scope();
        throw new AssertionError("on purpose");
      }
    }

    @AfterEach
    void tidy(Device device) {
      make(device);
      assertThat(fixture).isEqualTo(7);
    }

    private static NdArray make(Device device) {
      NdArray array = Nd.asarray(7);
      assertThat(array).hasDevice(device);
      MADE.add(array);
      return array;
    }
  }
}
