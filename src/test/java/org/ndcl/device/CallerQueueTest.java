package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.support.Samples.counting;

import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.NdArray;
import org.ndcl.core.Shape;

@Tag("opencl")
@SuppressWarnings("deprecation") // The newer way to create a queue is missing from OpenCL 1.2.
class CallerQueueTest {
  private final Device builtIn = Device.defaultDevice();

  @Test
  void devicesAreEqualWhenTheirQueuesAre() {
    assertThat(Device.of(builtIn.queue())).isEqualTo(builtIn);
    cl_command_queue queue = CL.clCreateCommandQueue(builtIn.context(), hardware(), 0, null);
    Device own = Device.of(queue);
    assertThat(own).isEqualTo(Device.of(queue)).isNotEqualTo(builtIn);
    assertThat(own.id()).isNotEqualTo(builtIn.id());
    assertThat(own.queue()).isEqualTo(queue);
    CL.clReleaseCommandQueue(queue);
  }

  @Test
  void worksInTheCallersContextEvenAfterTheCallerReleasedIt() {
    cl_context context =
        CL.clCreateContext(null, 1, new cl_device_id[] {hardware()}, null, null, null);
    cl_command_queue queue = CL.clCreateCommandQueue(context, hardware(), 0, null);
    Device own = Device.of(queue);
    assertThat(own.context()).isEqualTo(context);
    CL.clReleaseCommandQueue(queue);
    CL.clReleaseContext(context);

    NdArray x = counting(Shape.of(2, 2), own).transpose();
    assertThat(x.toIntArray()).containsExactly(0, 2, 1, 3);
    assertThat(x.toDevice(builtIn).toIntArray()).containsExactly(0, 2, 1, 3);
    assertThat(own.stats().kernelsLaunched()).isEqualTo(1);
  }

  @Test
  void aQueueThatCannotKeepOrderIsRefused() {
    cl_command_queue unordered =
        CL.clCreateCommandQueue(
            builtIn.context(), hardware(), CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, null);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Device.of(unordered))
        .withMessageContaining("out of order");
    CL.clReleaseCommandQueue(unordered);
    assertThatIllegalArgumentException().isThrownBy(() -> Device.of(new cl_command_queue()));
  }

  private cl_device_id hardware() {
    cl_device_id id = new cl_device_id();
    CL.clGetCommandQueueInfo(
        builtIn.queue(), CL.CL_QUEUE_DEVICE, Sizeof.cl_device_id, Pointer.to(id), null);
    return id;
  }
}
