package org.ndcl.create;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.support.Samples.assertArray;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;

/** The expected values are NumPy's. */
class RangesTest {
  @Test
  @Tag("schedules")
  void arangeCountsOnTheDevice() {
    long transferred = Device.defaultDevice().stats().bytesTransferred();
    NdArray x = Nd.arange(5003).eval();
    assertThat(x.device().stats().bytesTransferred()).isEqualTo(transferred);
    assertThat(x.toLongArray()).isEqualTo(LongStream.range(0, 5003).toArray());
  }

  @Test
  void arangeOfIntegersIsExact() {
    assertArray(Nd.arange(5, -1, -2), INT64, Shape.of(3), 5, 3, 1);
    assertThat(Nd.arange(Long.MAX_VALUE - 2, Long.MAX_VALUE).toLongArray())
        .containsExactly(Long.MAX_VALUE - 2, Long.MAX_VALUE - 1);
    assertThat(Nd.arange(Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE).toLongArray())
        .containsExactly(Long.MIN_VALUE, -1, Long.MAX_VALUE - 1);
    assertThat(Nd.arange(3, 3).shape()).isEqualTo(Shape.of(0));
    assertThat(Nd.arange(Long.MAX_VALUE, Long.MIN_VALUE).shape()).isEqualTo(Shape.of(0));
  }

  @Test
  void arangeOfFractionsRoundsAsNumPyDoes() {
    assertArray(
        Nd.arange(1, 1.3, 0.1),
        FLOAT64,
        Shape.of(4),
        1,
        1.1,
        1.2000000000000002,
        1.3000000000000003);
    assertArray(Nd.arange(2.5), FLOAT64, Shape.of(3), 0, 1, 2);
    assertArray(Nd.arange(0, 1, Double.POSITIVE_INFINITY), FLOAT64, Shape.of(1), 0);
  }

  @Test
  void arangeTakesAnyDtype() {
    assertArray(Nd.arange(3, FLOAT16), FLOAT16, Shape.of(3), 0, 1, 2);
    assertArray(Nd.arange(4, 1, -1, UINT8), UINT8, Shape.of(3), 4, 3, 2);
    assertArray(Nd.arange(2, BOOL), BOOL, Shape.of(2), 0, 1);
    assertThat(Nd.arange(3, COMPLEX64).getComplex(2)).isEqualTo(Complex.of(2, 0));
    assertThat(Nd.arange(3, UsmType.SHARED).usmType()).isEqualTo(UsmType.SHARED);
  }

  @Test
  void linspaceEndsExactlyAtItsStop() {
    assertArray(Nd.linspace(0, 1, 5), FLOAT64, Shape.of(5), 0, 0.25, 0.5, 0.75, 1);
    assertThat(Nd.linspace(0, 1, 50).toDoubleArray()).endsWith(0.9795918367346939, 1);
    assertArray(Nd.linspace(0, 1, 4, false), FLOAT64, Shape.of(4), 0, 0.25, 0.5, 0.75);
    assertArray(Nd.linspace(3, 9, 1), FLOAT64, Shape.of(1), 3);
    assertArray(Nd.linspace(3, 9, 0), FLOAT64, Shape.of(0));
  }

  @Test
  void linspaceRoundsOnceToItsDtype() {
    assertArray(Nd.linspace(-0.3, 0.3, 3, FLOAT32), FLOAT32, Shape.of(3), -0.3f, 0, 0.3f);
    assertArray(Nd.linspace(-1, 1, 5, INT32), INT32, Shape.of(5), -1, -1, 0, 0, 1);
    assertThat(Nd.linspace(Complex.of(0, 4), Complex.of(2, 0), 3).to(Complex[].class))
        .containsExactly(Complex.of(0, 4), Complex.of(1, 2), Complex.of(2, 0));
  }

  @Test
  void linspaceRisesThoughItsStepUnderflows() {
    double least = Double.MIN_VALUE;
    assertThat(Nd.linspace(0, 2 * least, 7).toDoubleArray())
        .containsExactly(0, 0, least, least, least, 2 * least, 2 * least);
    assertThat(Nd.linspace(Complex.of(0, 0), Complex.of(0, 2 * least), 7).getComplex(3))
        .isEqualTo(Complex.of(0, least));
  }

  @Test
  void linspaceRoundsAComplexStepAsNumPyDoes() {
    assertThat(Nd.linspace(Complex.of(0, 0), Complex.of(5, 7), 4).getComplex(1))
        .isEqualTo(Complex.of(1.6666666666666665, 2.333333333333333));
  }

  @Test
  void eyeFillsOneDiagonal() {
    assertArray(Nd.eye(2), FLOAT64, Shape.of(2, 2), 1, 0, 0, 1);
    assertArray(Nd.eye(2, 3, 1), FLOAT64, Shape.of(2, 3), 0, 1, 0, 0, 0, 1);
    assertArray(Nd.eye(3, 2, -2, Order.F), FLOAT64, Shape.of(3, 2), 0, 0, 0, 0, 1, 0);
    assertArray(Nd.eye(1, 2, BOOL), BOOL, Shape.of(1, 2), 1, 0);
    assertArray(Nd.eye(1, 2, Long.MIN_VALUE), FLOAT64, Shape.of(1, 2), 0, 0);
    assertArray(Nd.eye(0, 3, 1), FLOAT64, Shape.of(0, 3));
  }

  @Test
  void anImpossibleRangeIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.arange(0, 5, 0))
        .withMessageContainingAll("arange", "step is 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.arange(Double.NaN))
        .withMessageContainingAll("arange", "NaN");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.arange(-1, 5, UINT8))
        .withMessageContainingAll("arange", "-1", "UINT8");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.arange(3, BOOL))
        .withMessageContainingAll("arange", "BOOL");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.linspace(0, 1, -1))
        .withMessageContainingAll("linspace", "-1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.linspace(Complex.of(0, 1), Complex.of(1, 1), 2, FLOAT64))
        .withMessageContainingAll("linspace", "FLOAT64");
  }
}
