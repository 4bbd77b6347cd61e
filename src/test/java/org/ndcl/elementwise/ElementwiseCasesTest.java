package org.ndcl.elementwise;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.testing.OnEachDevice;

/** Element-wise inputs of the kinds that have broken other array libraries. */
class ElementwiseCasesTest {
  /** Its square spans many work-groups, and ends inside a vector. */
  private static final int SIDE = 67;

  @OnEachDevice
  void inPlaceWithItsOwnTranspose() {
    NdArray a = Nd.arange(4).reshape(2, 2);
    assertThat(a.addInPlace(a.transpose()))
        .hasDType(INT64)
        .isEqualTo(new long[][] {{0, 3}, {3, 6}});
  }

  @Test
  @Tag("schedules")
  void inPlaceWithItsOwnTransposeAcrossWorkGroups() {
    NdArray large = Nd.arange(SIDE * SIDE).reshape(SIDE, SIDE);
    assertThat(large.addInPlace(large.transpose()).toLongArray())
        .isEqualTo(indices().map(i -> (i / SIDE + i % SIDE) * (SIDE + 1)).toArray());
  }

  @OnEachDevice
  void bothSidesBroadcast() {
    NdArray small = Nd.arange(2).reshape(2, 1).subtract(Nd.arange(3));
    assertThat(small).hasDType(INT64).isEqualTo(new long[][] {{0, -1, -2}, {1, 0, -1}});
  }

  @Test
  @Tag("schedules")
  void bothSidesBroadcastAcrossWorkGroups() {
    assertThat(Nd.arange(SIDE).reshape(SIDE, 1).subtract(Nd.arange(SIDE)).toLongArray())
        .isEqualTo(indices().map(i -> i / SIDE - i % SIDE).toArray());
  }

  @OnEachDevice
  @DefersTinyWork
  void aWriteAfterAPendingRead() {
    NdArray a = Nd.ones(3);
    NdArray b = a.add(1);
    a.get("1:").fill(9);
    assertThat(b).hasDType(FLOAT64).isEqualTo(new double[] {2, 2, 2});
  }

  @OnEachDevice
  @DefersTinyWork
  void aWriteToAPendingResult() {
    NdArray b = Nd.ones(3).add(1);
    NdArray view = b.get("::2");
    b.at(0).set(7);
    assertThat(view).hasDType(FLOAT64).isEqualTo(new double[] {7, 2});
  }

  @OnEachDevice
  void kernelsThatDifferOnlyInWiring() {
    NdArray a = Nd.asarray(new double[] {5});
    NdArray b = Nd.asarray(new double[] {3});
    assertThat(a.multiply(b).subtract(a).eval()).hasDType(FLOAT64).isEqualTo(new double[] {10});
    assertThat(a.multiply(b).subtract(b)).hasDType(FLOAT64).isEqualTo(new double[] {12});
  }

  @OnEachDevice
  void floorDivisionAtTheEdges() {
    NdArray a = Nd.asarray(new int[] {-7, 7, Integer.MIN_VALUE});
    NdArray b = Nd.asarray(new int[] {2, 0, -1});
    assertThat(Nd.floorDivide(a, b))
        .hasDType(INT32)
        .isEqualTo(new int[] {-4, 0, Integer.MIN_VALUE});
  }

  @OnEachDevice
  void theDoubleNearestToARightAngleIsReducedInFull(Device device) {
    assumeFalse(
        device.name().contains("Oclgrind"),
        "Oclgrind calls the host's C library, and glibc is 8 ulps out here");
    double cosine = Nd.asarray(0x1.6ac5b262ca1ffp849).cos().getDouble();
    assertThat(Accuracy.allows("cos", FLOAT64, cosine, -4.687165924254628e-19)).isTrue();
  }

  @Test
  void aSineDoesNotDependOnItsNeighbours() {
    NdArray alone = Nd.linspace(0, 100_000, 1024, FLOAT32).eval();
    NdArray interleaved = Nd.full(Shape.of(2048), 1e30, FLOAT32).at("::2").set(alone);
    assertThat(interleaved.sin().eval().get("::2")).isEqualTo(alone.sin());
  }

  @Test
  void aHugeExponentIsStillOddOrEven() {
    double[] exponents = {0x1p51 + 1, 0x1p51 + 2, -0x1p51 - 1, -0x1p51 - 0.5};
    double infinity = Double.POSITIVE_INFINITY;
    assertThat(Nd.pow(-0.0, Nd.asarray(exponents)).toDoubleArray())
        .containsExactly(-0.0, 0.0, -infinity, infinity);
    assertThat(Nd.pow(-infinity, Nd.asarray(exponents)).toDoubleArray())
        .containsExactly(-infinity, infinity, -0.0, 0.0);
  }

  @ParameterizedTest
  @ValueSource(doubles = {3, 4, -2, -0.5, 1.5, -1.5})
  void aScalarExponentGivesWhatPowDoes(double exponent) {
    float[] bases = {
      0,
      -0f,
      1,
      -1,
      2,
      -3,
      0.1f,
      1e-45f,
      1e-26f,
      6e-20f,
      1e-14f,
      2e19f,
      1e26f,
      3e38f,
      -1e13f,
      Float.POSITIVE_INFINITY,
      Float.NEGATIVE_INFINITY,
      Float.NaN
    };
    float[] powers = Nd.asarray(bases).pow(exponent).toFloatArray();
    for (int i = 0; i < bases.length; i++) {
      float expected = (float) Math.pow(bases[i], exponent);
      assertThat(Accuracy.allows("pow", FLOAT32, powers[i], expected))
          .as("%s for the base %s", powers[i], bases[i])
          .isTrue();
    }
  }

  private static LongStream indices() {
    return LongStream.range(0, SIDE * SIDE);
  }
}
