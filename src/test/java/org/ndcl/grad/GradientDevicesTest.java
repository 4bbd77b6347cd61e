package org.ndcl.grad;

import static org.ndcl.grad.Differences.of;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Autodiff;
import org.ndcl.CustomKernel;
import org.ndcl.Device;
import org.ndcl.NdArray;
import org.ndcl.core.DType;

/** Gradients on an OpenCL device, and across devices. */
@Tag("opencl")
class GradientDevicesTest {
  @Test
  void aGradientReturnsToItsInputsDevice() {
    Device device = Device.defaultDevice();
    List<NdArray> gradients =
        Autodiff.grad(
            in ->
                in.get(0)
                    .toDevice("jvm")
                    .multiply(in.get(1).toDevice(device).toDevice("jvm"))
                    .sum(),
            List.of(of(1, 2), of(3, 4).toDevice("jvm")));
    assertThat(gradients.get(0)).hasDevice(device).isEqualTo(of(3, 4));
    assertThat(gradients.get(1)).hasDevice(Device.of("jvm")).isEqualTo(of(1, 2).toDevice("jvm"));
  }

  @Test
  void aViewOnAnotherQueueIsTheSameArray() {
    Device other = Device.defaultDevice().withOwnQueue();
    NdArray x = of(1, 2);
    NdArray gradient =
        Autodiff.vjp(v -> v.toDevice(other).square().toDevice(x.device()).add(v), x, of(1, 1))
            .grad();
    assertThat(gradient).hasDevice(x.device()).isEqualTo(of(3, 5));
  }

  @Test
  void gathersAndScattersRunInKernels() {
    int[] picks = {2, 0, 2};
    NdArray gradient =
        Autodiff.vjp(v -> v.at(picks).set(v.get(new int[] {0, 1, 1})), of(1, 2, 3), of(1, 10, 100))
            .grad();
    assertThat(gradient).isEqualTo(of(0, 111, 0));
  }

  @Test
  void aCustomKernelHasTheGradientThatItIsGiven() {
    CustomKernel.Elementwise square =
        CustomKernel.elementwise(
            "double f(double x) { return x * x; }", "f", DType.FLOAT64, DType.FLOAT64);
    NdArray gradient =
        Autodiff.vjp(
                u -> Autodiff.custom(u, v -> square.apply(v), (v, g) -> g.multiply(v).multiply(2)),
                of(1, 2),
                of(1, 10))
            .grad();
    assertThat(gradient).isEqualTo(of(2, 40));
  }
}
