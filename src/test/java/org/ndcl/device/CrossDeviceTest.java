package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT16;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.support.Samples.counting;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.support.ForkedJvm;
import org.ndcl.support.ModelledArray;

@Tag("opencl")
class CrossDeviceTest {
  private final Device jvm = Device.of("jvm");

  @Test
  void anyViewGoesBetweenAnyTwoDevicesWithAnyChange() {
    Random random = new Random(3);
    for (Device from : Device.all()) {
      try (Device.Use use = from.use()) {
        ModelledArray base = ModelledArray.random(random, INT32, Shape.of(20, 30));
        List<ModelledArray> views =
            List.of(
                base,
                base.permute(1, 0),
                base.slice(0, 5, 10, 1),
                base.slice(1, 29, 15, -2),
                base.slice(0, 0, 0, 1),
                base.slice(0, 3, 1, 1).broadcastTo(Shape.of(4, 30)));
        for (Device to : Device.all()) {
          views.forEach(view -> checkCopies(view, to, random));
        }
      }
    }
  }

  @Tag("platforms")
  @Test
  void fromTheCpuToSharedMemoryOnTheGpu() {
    NdArray x = counting(Shape.of(2, 3), Device.of("cpu")).get("::-1, 1:");
    NdArray y = Nd.asarray(x, "gpu", UsmType.SHARED);
    assertThat(y.device()).isEqualTo(Device.of("gpu"));
    try (Mapping host = y.map()) {
      assertThat(host.buffer().asIntBuffer().get(0)).isEqualTo(4);
    }
    assertThat(y.toDevice("cpu").toIntArray()).containsExactly(4, 5, 1, 2);
  }

  @Test
  void onlyTheViewTravelsAndInTheNarrowerType() {
    NdArray column = counting(100, 10).get(":, 3");
    long before = jvm.stats().bytesTransferred();
    Nd.asarray(column, jvm, INT16);
    assertThat(jvm.stats().bytesTransferred() - before).isEqualTo(100 * Short.BYTES);
    Nd.asarray(column, jvm, FLOAT64);
    assertThat(jvm.stats().bytesTransferred() - before).isEqualTo(100 * (2 + Integer.BYTES));
  }

  /** In a JVM of its own, because memory this large in the pool slows every launch on Oclgrind. */
  @Test
  void aTransferOfManyChunksIsExact() {
    assertThat(ForkedJvm.run(ManyChunks.class, List.of())).contains("exact");
  }

  static final class ManyChunks {
    private ManyChunks() {}

    public static void main(String[] args) {
      int[] data = new Random(5).ints(1_100_001).toArray();
      NdArray there = Nd.asarray(data);
      for (Device device : Device.all()) {
        there = there.get("1:").toDevice(device);
      }
      assertThat(there.toDevice(Device.defaultDevice()).toIntArray())
          .isEqualTo(Arrays.copyOfRange(data, Device.all().size(), data.length));
      System.out.println("exact");
    }
  }

  @Test
  void operandsOnTwoDevicesAreAnErrorThatNamesBoth() {
    NdArray here = Nd.zeros(2);
    NdArray there = Nd.ones(2, jvm);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> here.assign(there))
        .withMessageContainingAll(here.device().id(), "jvm", "toDevice");
    assertThatIllegalArgumentException().isThrownBy(() -> Nd.asarray(List.of(here, there)));
    assertThatIllegalArgumentException().isThrownBy(() -> here.assign(List.of(there)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.asarray(here, jvm, Copy.NEVER))
        .withMessageContaining("device changes");
    assertThat(Nd.asarray(List.of(here, there), jvm).toDoubleArray()).containsExactly(0, 0, 1, 1);
  }

  private static void checkCopies(ModelledArray view, Device to, Random random) {
    for (DType dtype : List.of(INT16, INT32, FLOAT64)) {
      Order order = List.of(Order.C, Order.F, Order.K).get(random.nextInt(3));
      UsmType usmType = UsmType.values()[random.nextInt(3)];
      NdArray copy = Nd.asarray(view.actual(), to, dtype, order, usmType, Copy.ALWAYS);
      assertThat(copy.device()).isEqualTo(to);
      assertThat(copy.usmType()).isEqualTo(usmType);
      assertThat(copy.isContiguous(order)).isTrue();
      new ModelledArray(copy, view.model().cast(dtype)).assertAgrees();
    }
  }
}
