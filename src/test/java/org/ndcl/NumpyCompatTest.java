package org.ndcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.io.Npy;
import org.ndcl.support.ConcurrentWork;
import org.ndcl.support.Overloads;
import org.ndcl.support.Samples;

/** The switch to the rule of at least one dimension. */
class NumpyCompatTest {
  private static final Shape SCALAR = Shape.of();
  private static final Shape ONE = Shape.of(1);

  private final NdArray vector = Nd.asarray(new double[] {1, 2, 3}, "jvm");

  @Test
  void indexingAndEveryFluentReductionKeepOneAxis() {
    List<String> views = List.of("expandDims", "flip", "squeeze");
    List<Method> reductions =
        Arrays.stream(NdArray.class.getMethods())
            .filter(method -> List.of(method.getParameterTypes()).equals(List.of(Axes.class)))
            .filter(method -> !views.contains(method.getName()))
            .toList();
    assertThat(reductions).hasSizeGreaterThan(18);
    try (NumpyCompat legacy = Nd.setNumpyCompat(false)) {
      Samples.assertArray(vector.get(1), DType.FLOAT64, ONE, 2);
      Samples.assertArray(vector.sum(), DType.FLOAT64, ONE, 6);
      assertThat(vector.quantile(0.5).shape()).isEqualTo(ONE);
      assertThat(vector.reshape(1, 3).sum(0).shape()).isEqualTo(Shape.of(3));
      for (Method reduction : reductions) {
        String name = reduction.getName();
        NdArray fluent = (NdArray) Overloads.call(NdArray.class, name, vector, List.of(Axes.ALL));
        NdArray plain = (NdArray) Overloads.call(Nd.class, name, null, List.of(vector));
        assertThat(List.of(fluent.shape(), plain.shape())).as(name).containsExactly(ONE, SCALAR);
      }
    }
    assertThat(vector.get(1).shape()).isEqualTo(SCALAR);
  }

  @Test
  void closingRestoresTheEarlierSettingOnce() {
    assertThat(Nd.isNumpyCompat()).isTrue();
    NumpyCompat outer = Nd.setNumpyCompat(false);
    NumpyCompat inner = Nd.setNumpyCompat(true);
    inner.close();
    assertThat(Nd.isNumpyCompat()).isFalse();
    outer.close();
    inner.close();
    assertThat(Nd.isNumpyCompat()).isTrue();
  }

  @Test
  void filesAndOtherThreadsNeverSeeIt(@TempDir Path folder) throws Exception {
    try (NumpyCompat legacy = Nd.setNumpyCompat(false)) {
      Npy.save(folder.resolve("scalar.npy"), Nd.sum(vector));
      assertThat(Npy.load(folder.resolve("scalar.npy")).shape()).isEqualTo(SCALAR);
      assertThat(ConcurrentWork.elsewhere(() -> vector.sum().shape()).get()).isEqualTo(SCALAR);
      assertThatThrownBy(() -> ConcurrentWork.run(1, thread -> legacy.close()))
          .hasCauseInstanceOf(IllegalStateException.class);
    }
  }
}
