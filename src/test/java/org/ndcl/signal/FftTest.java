package org.ndcl.signal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.Fft;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.FftNorm;
import org.ndcl.core.Shape;
import org.ndcl.support.RecordedCalls;

/** The functions of {@link Fft}, as a caller sees them. */
class FftTest {
  @TestFactory
  @Tag("sweep")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("fft");
  }

  @Test
  @Tag("host")
  void hasTheWholeExtension() {
    String standard =
        "fft ifft fftn ifftn rfft irfft rfftn irfftn hfft ihfft fftfreq rfftfreq fftshift ifftshift";
    assertThat(Arrays.stream(Fft.class.getMethods()).map(Method::getName))
        .contains(standard.split(" "))
        .contains("fft2", "ifft2", "rfft2", "irfft2");
  }

  @ParameterizedTest
  @CsvSource({"STANDARD,BACKWARD", "UNITARY,ORTHO"})
  void matchesCommonsMath(DftNormalization theirs, FftNorm ours) {
    for (TransformType direction : TransformType.values()) {
      double[][] parts = {
        new Random(1).doubles(256).toArray(), new Random(2).doubles(256).toArray()
      };
      try (Scope scope = Nd.scope()) {
        NdArray x = FftKernelsTest.complex(parts[0], parts[1]);
        NdArray y = direction == TransformType.FORWARD ? Fft.fft(x, ours) : Fft.ifft(x, ours);
        FastFourierTransformer.transformInPlace(parts, theirs, direction);
        // Commons Math finds its twiddles by a recurrence, which loses two digits.
        assertThat(FftKernelsTest.parts(y)[0]).containsExactly(parts[0], within(1e-12));
        assertThat(FftKernelsTest.parts(y)[1]).containsExactly(parts[1], within(1e-12));
      }
    }
  }

  @Test
  void readsBroadcastInput() {
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.broadcastTo(Nd.asarray(new double[] {2}), Shape.of(2, 4));
      assertThat(FftKernelsTest.parts(Fft.rfft(x))[0]).containsExactly(8, 0, 0, 8, 0, 0);
    }
  }

  @Test
  void leavesItsInputAloneEvenOverNoAxis() {
    try (Scope scope = Nd.scope()) {
      NdArray x = FftKernelsTest.complex(new double[] {1, 2}, new double[] {3, 4});
      Fft.fftn(x, Axes.of()).fill(0);
      Fft.fftshift(x, Axes.of()).fill(0);
      Fft.fft(x, 1).fill(0);
      assertThat(FftKernelsTest.parts(x)).isDeepEqualTo(new double[][] {{1, 2}, {3, 4}});
    }
  }

  @Test
  void saysWhatIsWrong() {
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.asarray(new double[][] {{1}, {2}});
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Fft.irfft2(x))
          .withMessage(
              "irfft2: the transform along axis 1 of shape (2, 1) would have 0 points;"
                  + " give a length of 1 or more");
      assertThatThrownBy(() -> Fft.rfft(x.get(0), Long.MAX_VALUE))
          .isInstanceOf(DeviceMemoryException.class);
    }
  }
}
