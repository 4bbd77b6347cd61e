package org.ndcl.elementwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.ToDoubleBiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.elementwise.ComplexTable.Entry;
import org.ndcl.support.Subnormals;
import org.ndcl.support.Sweep;

/** The element-wise functions of complex numbers, within the bounds of {@code docs/complex.md}. */
@Tag("sweep")
@Tag("schedules")
@Tag("full-opencl")
class ComplexMathTest {
  private record Bound(ToDoubleBiFunction<Entry, Complex> error, double ulps) {
    static final Bound EXACT = new Bound(Entry::errorByPart, 0);
    static final Bound EACH_PART = new Bound(Entry::errorByPart, 8);
    static final Bound WHOLE = new Bound(Entry::errorAsWhole, 8);

    /** Four ulps in an exponent of up to 8. */
    static final Bound POWER = new Bound(Entry::errorAsWhole, 32);
  }

  /** A function, with the names of the table's rows that hold its results and its arguments. */
  private record Case(
      String name, String first, String second, BinaryOperator<NdArray> function, Bound bound) {}

  /** A kernel's build takes far longer than its run, so each group shares one. */
  private static final List<List<Case>> GROUPS =
      List.of(
          List.of(
              exact("negative", Nd::negative),
              exact("positive", Nd::positive),
              exact("conj", Nd::conj),
              exact("real", Nd::real),
              exact("imag", Nd::imag),
              exact("round", Nd::round),
              exact("isnan", Nd::isnan),
              exact("isinf", Nd::isinf),
              exact("isfinite", Nd::isfinite),
              exact("nan_to_num", Nd::nanToNum)),
          List.of(
              binary("equal", Nd::equal, Bound.EXACT),
              binary("not_equal", Nd::notEqual, Bound.EXACT),
              binary("less", Nd::less, Bound.EXACT),
              binary("less_equal", Nd::lessEqual, Bound.EXACT),
              binary("greater", Nd::greater, Bound.EXACT),
              binary("greater_equal", Nd::greaterEqual, Bound.EXACT),
              binary("isclose", Nd::isclose, Bound.EXACT),
              binary("minimum", Nd::minimum, Bound.EXACT),
              binary("maximum", Nd::maximum, Bound.EXACT)),
          List.of(
              binary("add", Nd::add, Bound.EXACT),
              binary("subtract", Nd::subtract, Bound.EXACT),
              binary("multiply", Nd::multiply, Bound.WHOLE),
              new Case("square", "left", "left", (z, unused) -> z.square(), Bound.WHOLE),
              new Case("divide", "dividend", "divisor", Nd::divide, Bound.WHOLE),
              new Case("reciprocal", "z", "z", (z, unused) -> z.reciprocal(), Bound.WHOLE),
              unary("abs", Nd::abs),
              unary("sign", Nd::sign),
              unary("sqrt", Nd::sqrt)),
          List.of(
              unary("exp", Nd::exp),
              unary("exp2", Nd::exp2),
              new Case("expm1", "z", "z", (z, unused) -> z.expm1(), Bound.WHOLE)),
          List.of(
              unary("log", Nd::log),
              unary("log1p", Nd::log1p),
              unary("log2", Nd::log2),
              unary("log10", Nd::log10)),
          List.of(unary("sin", Nd::sin), unary("cos", Nd::cos), unary("tan", Nd::tan)),
          List.of(unary("sinh", Nd::sinh), unary("cosh", Nd::cosh), unary("tanh", Nd::tanh)),
          List.of(unary("asin", Nd::asin), unary("acos", Nd::acos), unary("atan", Nd::atan)),
          List.of(unary("asinh", Nd::asinh), unary("acosh", Nd::acosh), unary("atanh", Nd::atanh)));

  private static final Case POW = new Case("pow", "base", "exponent", Nd::pow, Bound.POWER);

  static Stream<Arguments> groups() {
    List<Arguments> all =
        Stream.concat(GROUPS.stream(), Stream.of(List.of(POW)))
            .map(group -> Named.of(group.stream().map(Case::name).toList().toString(), group))
            .flatMap(
                group -> Stream.of(COMPLEX64, COMPLEX128).map(type -> Arguments.of(group, type)))
            .toList();
    return Sweep.every(3, all).stream();
  }

  @ParameterizedTest
  @MethodSource("groups")
  void matchesTheTrueValues(List<Case> group, DType dtype, TestReporter reporter) {
    ComplexTable table = new ComplexTable(dtype);
    Complex[] results = evaluateTogether(group, table, dtype);
    List<String> failures = new ArrayList<>();
    int next = 0;
    for (Case function : group) {
      List<Entry> expected = table.row(function.name());
      double worst = 0;
      for (int i = 0; i < expected.size(); i++) {
        Complex actual = results[next++];
        Complex first = table.row(function.first()).get(i).value();
        Complex second = table.row(function.second()).get(i).value();
        if (Subnormals.excuse(dtype, first, second, expected.get(i).value())) {
          continue;
        }
        double error = function.bound().error().applyAsDouble(expected.get(i), actual);
        worst = Math.max(worst, error);
        if (error > function.bound().ulps()) {
          failures.add(
              "%s gives %s, not %s%n"
                  .formatted(call(function, table, i), actual, expected.get(i).value()));
        }
      }
      reporter.publishEntry("ulps of " + function.name() + " " + dtype, "%.1f".formatted(worst));
    }
    assertThat(next).isEqualTo(results.length).isPositive();
    assertThat(failures).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"COMPLEX64", "COMPLEX128"})
  void wholePowersAreExactWhereTheResultFits(DType dtype) {
    List<Complex> exponents = new ArrayList<>();
    List<Complex> expected = new ArrayList<>();
    Complex power = new Complex(0, -0x1p-49);
    for (int n = -98; n < 100; n++) {
      exponents.add(new Complex(n, 0));
      expected.add(power);
      power = new Complex(power.real() - power.imag(), power.real() + power.imag());
    }
    NdArray bases = Nd.asarray(exponents.stream().map(n -> new Complex(1, 1)).toList(), dtype);
    assertThat(bases.pow(Nd.asarray(exponents, dtype)).to(Complex[].class))
        .usingElementComparator((a, b) -> a.real() == b.real() && a.imag() == b.imag() ? 0 : 1)
        .containsExactlyElementsOf(expected);
  }

  @ParameterizedTest
  @Tag("host")
  @EnumSource(names = {"COMPLEX64", "COMPLEX128"})
  void aWholeScalarExponentGivesTheBitsOfAnArrayOfIt(DType dtype) {
    double[] parts = {0, -0.0, 1, -0.3, 2.7, 1e-30, Double.POSITIVE_INFINITY, Double.NaN};
    List<Complex> values = new ArrayList<>();
    for (double real : parts) {
      for (double imag : parts) {
        values.add(new Complex(real, imag));
      }
    }
    NdArray bases = Nd.asarray(values, dtype);
    for (int n = 3; n <= 9; n++) {
      assertThat(bases.pow(n).to(Complex[].class))
          .as("the power %d", n)
          .containsExactly(bases.pow(Nd.full(bases.shape(), n, dtype)).to(Complex[].class));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"COMPLEX64", "COMPLEX128"})
  void aNegativePowerOfAHugeNumberVanishes(DType dtype) {
    double huge = dtype == COMPLEX64 ? 1e30 : 1e300;
    NdArray bases = Nd.asarray(List.of(new Complex(huge, huge), new Complex(-huge, 1)), dtype);
    assertThat(bases.pow(Nd.asarray(new int[] {-2, -5}, dtype)).to(Complex[].class))
        .allMatch(z -> z.real() == 0 && z.imag() == 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"COMPLEX64", "COMPLEX128"})
  void resultsKeepThePrecision(DType dtype) {
    NdArray z = Nd.asarray(List.of(new Complex(1, 2)), dtype);
    assertThat(List.of(z.abs(), z.real(), z.imag()))
        .extracting(NdArray::dtype)
        .containsOnly(dtype == COMPLEX64 ? FLOAT32 : FLOAT64);
    assertThat(List.of(z.isnan(), z.less(z))).extracting(NdArray::dtype).containsOnly(BOOL);
    assertThat(List.of(z.sign(), z.log(), z.pow(2.5), z.multiply(new Complex(0, 1))))
        .extracting(NdArray::dtype)
        .containsOnly(dtype);
  }

  /** Lays the arguments of all the cases end to end, and picks for each element its own case. */
  private static Complex[] evaluateTogether(List<Case> group, ComplexTable table, DType dtype) {
    List<Complex> firsts = new ArrayList<>();
    List<Complex> seconds = new ArrayList<>();
    List<Integer> owners = new ArrayList<>();
    for (int i = 0; i < group.size(); i++) {
      table.row(group.get(i).first()).forEach(entry -> firsts.add(entry.value()));
      table.row(group.get(i).second()).forEach(entry -> seconds.add(entry.value()));
      while (owners.size() < firsts.size()) {
        owners.add(i);
      }
    }
    NdArray first = Nd.asarray(firsts, dtype);
    NdArray second = Nd.asarray(seconds, dtype);
    NdArray owner = Nd.asarray(owners);
    NdArray result = group.get(0).function().apply(first, second).astype(dtype);
    for (int i = 1; i < group.size(); i++) {
      result = Nd.where(owner.equal(i), group.get(i).function().apply(first, second), result);
    }
    return result.to(Complex[].class);
  }

  private static String call(Case function, ComplexTable table, int index) {
    return function.name()
        + Stream.of(function.first(), function.second())
            .distinct()
            .map(row -> table.row(row).get(index).value())
            .toList();
  }

  private static Case exact(String name, UnaryOperator<NdArray> function) {
    return new Case(name, "left", "left", (z, unused) -> function.apply(z), Bound.EXACT);
  }

  private static Case unary(String name, UnaryOperator<NdArray> function) {
    return new Case(name, "z", "z", (z, unused) -> function.apply(z), Bound.EACH_PART);
  }

  private static Case binary(String name, BinaryOperator<NdArray> function, Bound bound) {
    return new Case(name, "left", "right", function, bound);
  }
}
