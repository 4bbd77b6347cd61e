package org.ndcl.reduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.support.Fixtures;
import org.ndcl.support.NaiveElements;
import org.ndcl.support.Sweep;

/**
 * Every reduction of every dtype, against NumPy. Each case builds kernels, so the sample of the
 * sweep is a diagonal of the table that still meets every function, dtype and direction.
 */
@Tag("sweep")
@Tag("schedules")
@Tag("full-opencl")
class ReductionFixturesTest {
  private static final List<Axes> AXES = List.of(Axes.of(1), Axes.of(0), Axes.ALL);
  private static final int DIAGONAL = 13;

  /** The sums are exact in every type, so this is for the divisions and the products. */
  private static final int ROUNDINGS = 8;

  @ParameterizedTest
  @EnumSource
  void matchesNumPy(DType dtype) throws ReflectiveOperationException {
    List<String[]> rows =
        Fixtures.rows("reductions.txt").stream().filter(row -> DType.of(row[1]) == dtype).toList();
    assertThat(rows).hasSize(19);
    NdArray input = Fixtures.vector(rows.get(0)[2], dtype).reshape(4, 19);
    for (int i = 1; i < rows.size(); i++) {
      String[] row = rows.get(i);
      String name = row[0].replace("count_nonzero", "countNonzero");
      for (int way = 0; way < AXES.size(); way++) {
        if (Sweep.isWhole()
            || ((i + dtype.ordinal()) % DIAGONAL == 0 && (i + dtype.ordinal() / 2) % 3 == way)) {
          Object result = NdArray.class.getMethod(name, Axes.class).invoke(input, AXES.get(way));
          NdArray expected = Fixtures.vector(row[3 + way], DType.of(row[2]));
          assertClose(name + " of " + dtype + " over " + AXES.get(way), (NdArray) result, expected);
        }
      }
    }
  }

  private static void assertClose(String what, NdArray actual, NdArray expected) {
    assertThat(actual.dtype()).as(what).isEqualTo(expected.dtype());
    List<Object> found = NaiveElements.read(actual);
    List<Object> wanted = NaiveElements.read(expected);
    if (NaiveElements.isExact(actual.dtype())) {
      assertThat(found).as(what).isEqualTo(wanted);
      return;
    }
    assertThat(found).as(what).hasSameSizeAs(wanted);
    double epsilon =
        switch (actual.dtype()) {
          case FLOAT16 -> 0x1p-10 / ROUNDINGS;
          case FLOAT32, COMPLEX64 -> 0x1p-23;
          default -> 0x1p-52;
        };
    for (int i = 0; i < found.size(); i++) {
      Complex a = (Complex) found.get(i);
      Complex b = (Complex) wanted.get(i);
      double magnitude = Math.hypot(b.real(), b.imag());
      if (Double.isNaN(magnitude)) {
        assertThat(a.real() + a.imag()).as(what).isNaN();
      } else {
        assertThat(Math.hypot(a.real() - b.real(), a.imag() - b.imag()))
            .as("%s: %s against %s", what, a, b)
            .isCloseTo(0, within(ROUNDINGS * epsilon * magnitude));
      }
    }
  }
}
