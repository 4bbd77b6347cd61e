package org.ndcl.internal.jvm.interpreter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.OpForm;

/** Holds each series against the operation's scalar form, above all where it changes its ways. */
@Tag("host")
class SeriesTest {
  private static final double[] EDGES = {
    0,
    Double.MIN_VALUE,
    Double.MIN_NORMAL,
    0x1p-54,
    0x1p-30,
    Math.log(2) / 2,
    Math.sqrt(2) - 1,
    0.5,
    Math.sqrt(0.5),
    Math.PI / 4,
    1,
    Math.sqrt(2),
    Math.PI / 2,
    Math.sqrt(2) + 1,
    Math.PI,
    19,
    29 * Math.PI / 2,
    88.7,
    103,
    354,
    708,
    709.78,
    745,
    1023,
    1074,
    333_333 * Math.PI,
    0x1p20,
    0x1p52,
    0x1p60,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  @ParameterizedTest
  @CsvSource({
    "EXP,1", "EXP2,1", "EXPM1,2", "SINH,3", "COSH,2", "TANH,4", "LOG,1", "LOG2,2", "LOG1P,1",
    "SIN,1", "COS,1", "ASIN,2", "ACOS,1", "ATAN,2"
  })
  void agreesWithTheScalarForm(Op op, int ulps) {
    DoubleUnaryOperator scalar = ((OpForm.Unary) op.form(DType.FLOAT64).java()).function();
    double[] arguments = arguments();
    try (Scratch scratch = Scratch.open()) {
      Register doubles = scratch.take(DType.FLOAT64, arguments.length);
      Register floats = scratch.take(DType.FLOAT32, arguments.length);
      System.arraycopy(arguments, 0, doubles.doubles, 0, arguments.length);
      Conversions.narrow(arguments, floats.floats, arguments.length);

      Operations.run(op, doubles, doubles, doubles, doubles, arguments.length, scratch);
      Operations.run(op, floats, floats, floats, floats, arguments.length, scratch);

      for (int i = 0; i < arguments.length; i++) {
        double exact = scalar.applyAsDouble(arguments[i]);
        float single = (float) scalar.applyAsDouble((float) arguments[i]);
        assertClose(arguments[i], doubles.doubles[i], exact, ulps * Math.ulp(exact));
        assertClose(arguments[i], floats.floats[i], single, Math.ulp(single));
      }
    }
  }

  private static void assertClose(double argument, double actual, double expected, double bound) {
    if (expected == 0 || !Double.isFinite(expected)) {
      assertThat(Double.toString(actual)).as("at %s", argument).isEqualTo("" + expected);
    } else {
      assertThat(Math.abs(actual - expected)).as("at %s", argument).isBetween(0.0, bound);
    }
  }

  private static double[] arguments() {
    DoubleStream edges =
        DoubleStream.of(EDGES).flatMap(x -> DoubleStream.of(Math.nextDown(x), x, Math.nextUp(x)));
    DoubleStream everyday = new Random(1).doubles(400, -6, 6).map(StrictMath::exp);
    return DoubleStream.concat(edges, everyday).flatMap(x -> DoubleStream.of(x, -x)).toArray();
  }
}
