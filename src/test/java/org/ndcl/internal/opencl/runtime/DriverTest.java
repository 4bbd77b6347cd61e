package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Random;
import org.jocl.CL;
import org.jocl.CLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.core.DeviceException;
import org.ndcl.core.DeviceMemoryException;

@Tag("opencl")
class DriverTest {
  @Test
  void anErrorIsNamedWhetherJoclReturnsOrThrowsIt() {
    assertThatExceptionOfType(DeviceException.class)
        .isThrownBy(() -> Driver.call("clFinish", () -> CL.CL_INVALID_COMMAND_QUEUE))
        .withMessage("clFinish failed with CL_INVALID_COMMAND_QUEUE");
    assertThatExceptionOfType(DeviceMemoryException.class)
        .isThrownBy(
            () ->
                Driver.create(
                    "clCreateBuffer",
                    status -> {
                      throw new CLException("thrown", CL.CL_MEM_OBJECT_ALLOCATION_FAILURE);
                    }))
        .withMessageContaining("CL_MEM_OBJECT_ALLOCATION_FAILURE");
  }

  @Test
  void theReciprocalDividesEveryIndexExactly() {
    Random random = new Random(11);
    for (int i = 0; i < 100_000; i++) {
      long divisor = Math.max(random.nextInt(Integer.MAX_VALUE) >> random.nextInt(31), 1);
      long reciprocal = KernelArguments.reciprocal(divisor);
      long multiple = Integer.MAX_VALUE / divisor * divisor;
      for (long n : new long[] {0, divisor, multiple - 1, multiple, Integer.MAX_VALUE}) {
        long quotient = ((n * (reciprocal & 0xffffffffL) >>> 32) + n) >> (reciprocal >> 32);
        assertThat(quotient).isEqualTo(n / divisor);
      }
    }
  }
}
