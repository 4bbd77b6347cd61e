package org.ndcl.elementwise;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.support.ModelledArray;
import org.ndcl.support.NaiveArray;
import org.ndcl.support.NaiveElements;

/**
 * The Java loops have a form for each uniform argument, and change their method with a tile's size.
 * Other tests hold the form for short arrays to NumPy, and these hold the rest to that.
 */
@Tag("host")
class LanesTest {
  private static final List<BinaryOperator<NdArray>> ORDERING =
      List.of(
          Nd::equal,
          Nd::notEqual,
          Nd::less,
          Nd::lessEqual,
          Nd::minimum,
          Nd::maximum,
          Nd::add,
          Nd::multiply,
          (a, b) -> Nd.where(a.less(b), a, b),
          (a, b) -> Nd.where(a.astype(DType.BOOL), b, a),
          (a, b) -> Nd.logicalXor(a.less(b), b.astype(DType.FLOAT64).greater(1)));
  private static final List<BinaryOperator<NdArray>> INTEGRAL =
      List.of(
          Nd::subtract,
          Nd::floorDivide,
          Nd::bitwiseAnd,
          Nd::bitwiseOr,
          Nd::bitwiseXor,
          Nd::bitwiseLeftShift,
          Nd::bitwiseRightShift);
  private static final List<BinaryOperator<NdArray>> REAL =
      List.of(Nd::subtract, Nd::divide, Nd::copysign, Nd::nextafter, Nd::remainder, Nd::hypot);

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "COMPLEX.*")
  void aUniformArgumentGivesWhatAnArrayOfItGives(DType type) {
    List<Object> edges = edges(type);
    NdArray row = ModelledArray.of(NaiveArray.of(type, Shape.of(edges.size()), edges)).actual();
    Shape square = Shape.of(edges.size(), edges.size());
    NdArray across = Nd.broadcastTo(row, square).copy(Order.C).eval();
    NdArray down = across.transpose().copy(Order.C).eval();
    List<BinaryOperator<NdArray>> functions = new ArrayList<>(ORDERING);
    if (type != DType.BOOL) {
      functions.addAll(NaiveElements.isExact(type) ? INTEGRAL : REAL);
    }
    for (BinaryOperator<NdArray> function : functions) {
      NdArray all = function.apply(down, across).eval();
      for (int i = 0; i < edges.size(); i++) {
        assertThat(NaiveElements.read(function.apply(row.get(i), row)))
            .as("function %d of %s and each", functions.indexOf(function), edges.get(i))
            .isEqualTo(NaiveElements.read(all.get(i)));
        assertThat(NaiveElements.read(function.apply(row, row.get(i))))
            .as("function %d of each and %s", functions.indexOf(function), edges.get(i))
            .isEqualTo(NaiveElements.read(all.transpose().get(i)));
      }
    }
  }

  @Test
  void floatsRoundToWholeNumbersAsDoublesDo() {
    float[] values = new float[2 * 256 * 12];
    int[] fractions = {0, 1, 2, 3, 0x200000, 0x3fffff, 0x400000, 0x400001, 0x600000, -3, -2, -1};
    for (int i = 0; i < values.length; i++) {
      values[i] = Float.intBitsToFloat(((i / 12) << 23) | (fractions[i % 12] & 0x7fffff));
    }
    Map<UnaryOperator<NdArray>, DoubleUnaryOperator> roundings =
        Map.of(
            Nd::floor, Math::floor,
            Nd::ceil, Math::ceil,
            Nd::round, Math::rint,
            Nd::trunc, x -> x < 0 ? Math.ceil(x) : Math.floor(x));
    roundings.forEach(
        (rounding, reference) -> {
          float[] expected = new float[values.length];
          for (int i = 0; i < values.length; i++) {
            expected[i] = (float) reference.applyAsDouble(values[i]);
          }
          assertThat(rounding.apply(Nd.asarray(values)).toFloatArray()).isEqualTo(expected);
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"UINT8", "FLOAT32", "COMPLEX128"})
  void aLargeTransposedOperandIsReadWhole(DType type) {
    int rows = 710;
    int columns = 745;
    NdArray x = Nd.arange(rows * columns).remainder(251).reshape(columns, rows).astype(type).eval();
    NdArray expected =
        Nd.arange(rows).reshape(rows, 1).add(Nd.arange(columns).multiply(rows)).remainder(251);
    NdArray turned = x.transpose().copy(Order.C).eval();
    assertThat(Nd.countNonzero(turned.notEqual(expected)).getLong()).isZero();
    NdArray chosen = Nd.where(turned.equal(x.transpose()), x.transpose(), 255).eval();
    assertThat(Nd.countNonzero(chosen.notEqual(expected)).getLong()).isZero();
  }

  /** The ends of each type's range, the special reals, and the shift counts around each width. */
  private static List<Object> edges(DType type) {
    List<Object> edges = new ArrayList<>();
    for (int bits = Byte.SIZE; bits <= Long.SIZE; bits *= 2) {
      long sign = 1L << (bits - 1);
      for (long whole : new long[] {bits - 1, bits, sign - 1, sign}) {
        edges.add(BigInteger.valueOf(whole));
      }
    }
    double infinity = Double.POSITIVE_INFINITY;
    for (double real : new double[] {0, -0.0, 1, 0.1, Float.MIN_VALUE, infinity, -infinity}) {
      edges.add(new Complex(real, 0));
    }
    edges.addAll(List.of(new Complex(Double.NaN, 0), BigInteger.valueOf(-1)));
    return edges.stream().map(edge -> NaiveElements.cast(edge, type)).distinct().toList();
  }
}
