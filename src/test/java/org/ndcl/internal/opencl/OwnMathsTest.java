package org.ndcl.internal.opencl;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.internal.opencl.runtime.DeviceInfo;
import org.ndcl.internal.ops.Devices;

/** What ndcl's own functions do beyond keeping within their bounds. */
@Tag("opencl")
@Tag("schedules")
class OwnMathsTest {
  @BeforeEach
  void needsPocl() {
    assumeTrue(((OpenClBackend) Devices.current()).launcher().info().isCpuOf(DeviceInfo.POCL));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void wholeResultsAreExact(DType type) {
    NdArray n = Nd.arange(-250, 251).astype(type).eval();
    NdArray cubes = n.square().multiply(n).eval();
    assertThat(n.pow(Nd.fullLike(n, 3).eval())).isEqualTo(cubes);
    assertThat(cubes.cbrt()).isEqualTo(n);
    NdArray k = n.get("250:261");
    double[] tens = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10};
    assertThat(Nd.asarray(tens).astype(type).eval().log10()).isEqualTo(k);
    assertThat(n.get("101:378").exp2().log2()).isEqualTo(n.get("101:378"));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void aRemainderIsExactForQuotientsOfAnySize(DType type) {
    Random random = new Random(1);
    double[] dividends = new double[4000];
    double[] divisors = new double[dividends.length];
    for (int i = 0; i < divisors.length; i++) {
      divisors[i] = Math.scalb(random.nextGaussian(), random.nextInt(-150, 60));
      // Near a whole quotient, the rounded one may be too large.
      dividends[i] = divisors[i] * Math.rint(Math.scalb(random.nextGaussian(), random.nextInt(64)));
    }
    NdArray x = Nd.asarray(dividends).astype(type).eval();
    NdArray y = Nd.asarray(divisors).astype(type).eval();
    assertThat(x.remainder(y).toDevice("jvm"))
        .isEqualTo(x.toDevice("jvm").remainder(y.toDevice("jvm")));
  }
}
