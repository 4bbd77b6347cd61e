package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.FLOAT32;

import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.support.DriverCalls;
import org.ndcl.support.DriverCalls.Kind;
import org.ndcl.support.MockGpu;

/** The described GPUs count calls and enforce their limits, so the tests that use them can fail. */
@Tag("host")
@Tag("full")
class MockGpuTest {
  private static final int MIB = 1 << 20;

  @Test
  void countsTheCallsOfAnExpression() {
    assertThat(MockGpu.of("h100").run(Expression.class)).contains("3.0 on h100");
    assertThat(MockGpu.of("h100").with("MOCK_DRY", 1).run(Expression.class))
        .contains("0.0 on h100");
  }

  @Test
  void refusesLargeGroupsAndBuffersThatDoNotFit() {
    MockGpu.of("h100")
        .with("MOCK_KERNEL_GROUP", 64)
        .with("MOCK_FREE_MEMORY", 3 * MIB)
        .run(Limits.class);
  }

  static final class Expression {
    private Expression() {}

    public static void main(String[] args) {
      DriverCalls calls =
          DriverCalls.during(
              () -> {
                NdArray x = Nd.asarray(new float[MIB], FLOAT32).add(1).multiply(3);
                System.out.println(x.toFloatArray()[0] + " on " + x.device().name());
              });
      assertThat(calls.of(Kind.BUILD)).hasSize(1);
      assertThat(calls.of(Kind.LAUNCH)).hasSize(1);
      assertThat(calls.totalSize(Kind.WRITE)).isEqualTo(4 * MIB);
      assertThat(calls.totalSize(Kind.READ)).isEqualTo(4 * MIB);
      assertThat(calls.totalSize(Kind.BUFFER, Kind.SVM)).isGreaterThanOrEqualTo(8 * MIB);
    }
  }

  static final class Limits {
    private static final Device GPU = Device.defaultDevice();

    private Limits() {}

    public static void main(String[] args) {
      String[] source = {"kernel void clear(global int *x) { x[get_global_id(0)] = 0; }"};
      cl_program program = CL.clCreateProgramWithSource(GPU.context(), 1, source, null, null);
      CL.clBuildProgram(program, 0, null, null, null, null);
      cl_kernel kernel = CL.clCreateKernel(program, "clear", null);
      cl_mem first = CL.clCreateBuffer(GPU.context(), 0, 2 * MIB, null, null);
      cl_mem second = CL.clCreateBuffer(GPU.context(), 0, 2 * MIB, null, null);
      assertThat(launch(kernel, first, 128)).isEqualTo(CL.CL_INVALID_WORK_GROUP_SIZE);
      assertThat(launch(kernel, first, 64)).isZero();
      assertThat(launch(kernel, second, 64)).isEqualTo(CL.CL_OUT_OF_RESOURCES);
      assertThat(launch(kernel, first, 64)).isZero();
      CL.clReleaseMemObject(first);
      assertThat(launch(kernel, second, 64)).isZero();
      CL.clFinish(GPU.queue());
    }

    private static int launch(cl_kernel kernel, cl_mem buffer, long group) {
      CL.clSetKernelArg(kernel, 0, Sizeof.cl_mem, Pointer.to(buffer));
      long[] size = {group};
      return CL.clEnqueueNDRangeKernel(GPU.queue(), kernel, 1, null, size, size, 0, null, null);
    }
  }
}
