package org.ndcl.create;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.support.Samples.assertArray;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.support.Samples;

class CreationTest {
  @ParameterizedTest
  @EnumSource
  void zerosAndOnesOfEveryType(DType dtype) {
    assertArray(Nd.ones(3, dtype), dtype, Shape.of(3), 1, 1, 1);
    assertArray(Nd.zeros(1, 2, dtype), dtype, Shape.of(1, 2), 0, 0);
    assertArray(Nd.ones(Shape.of(), dtype), dtype, Shape.of(), 1);
    assertArray(Nd.ones(2, 0, 3, dtype), dtype, Shape.of(2, 0, 3));
    assertThat(Nd.ones(1, dtype).getComplex()).isEqualTo(new Complex(1, 0));
  }

  @Test
  void theDefaultsAreFloat64RowMajorDeviceMemory() {
    NdArray x = Nd.empty(2, 3, 4, 5);
    assertThat(x.dtype()).isEqualTo(FLOAT64);
    assertThat(x.strides()).containsExactly(60, 20, 5, 1);
    assertThat(x.usmType()).isEqualTo(UsmType.DEVICE);
    assertThat(x.device()).isEqualTo(Device.defaultDevice());
    assertThat(Nd.empty(2, 3, 4, Order.F).strides()).containsExactly(1, 2, 6);
    assertThatIllegalArgumentException().isThrownBy(() -> Nd.empty(2, Order.K));
  }

  @Test
  void fullWidensIntegersAndKeepsOtherTypes() {
    Shape one = Shape.of(1);
    assertArray(Nd.full(one, (byte) 7), INT64, one, 7);
    assertArray(Nd.full(one, 0.5f), FLOAT32, one, 0.5);
    assertArray(Nd.full(one, true), BOOL, one, 1);
    assertArray(Nd.full(one, -2.9, INT32), INT32, one, -2);
    assertArray(Nd.full(one, new Complex(1, 2)), COMPLEX128, one, 1);
    assertThat(Nd.full(one, new Complex(-1, 2), COMPLEX64).getComplex())
        .isEqualTo(new Complex(-1, 2));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.full(one, 128, INT8))
        .withMessageContaining("full: 128 does not fit INT8");
  }

  @Test
  void theLikeFormsFollowTheirModel() {
    NdArray model = Nd.empty(2, 3, 4, INT8, UsmType.HOST).permuteDims(1, 2, 0).get("::-1, ::2");
    for (NdArray like :
        List.of(
            Nd.emptyLike(model), Nd.zerosLike(model), Nd.onesLike(model), Nd.fullLike(model, 5))) {
      assertThat(like.shape()).isEqualTo(model.shape());
      assertThat(like.dtype()).isEqualTo(INT8);
      assertThat(like.usmType()).isEqualTo(UsmType.HOST);
      assertThat(like.strides()).containsExactly(2, 1, 6);
    }
    assertThat(Nd.zerosLike(model).toByteArray()).containsOnly(0);
    assertThat(Nd.onesLike(model).toByteArray()).containsOnly(1);
    assertThat(Nd.fullLike(model, 2.5, FLOAT32, Order.C).toFloatArray()).containsOnly(2.5f);
  }

  @Test
  void zerosAreZeroInReusedMemory() {
    Nd.ones(Samples.POOLED).eval().release();
    assertThat(Nd.zeros(Samples.POOLED).toDoubleArray()).isEqualTo(new double[Samples.POOLED]);
  }

  @Test
  void anImpossibleSizeIsRefusedAndTheDeviceStillWorks() {
    assertThatExceptionOfType(DeviceMemoryException.class)
        .isThrownBy(() -> Nd.zeros(1L << 50))
        .withMessageContainingAll("9007199254740992 bytes", Device.defaultDevice().id());
    assertThatExceptionOfType(DeviceMemoryException.class).isThrownBy(() -> Nd.zeros(1L << 62));
    assertThatIllegalArgumentException().isThrownBy(() -> Nd.zeros(1L << 32, 1L << 32));
    assertThat(Nd.ones(1).getDouble()).isEqualTo(1);
  }
}
