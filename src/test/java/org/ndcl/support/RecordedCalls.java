package org.ndcl.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.DynamicTest;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Selection;
import org.ndcl.core.Complex;

/**
 * Replays a table that {@code recorded_calls.py} wrote, as one test for each function. Each case
 * builds kernels, so the sample of the {@link Sweep} is some of each function's core cases.
 */
public final class RecordedCalls {
  public static final String ARROW = "->";

  private static final int SAMPLE_STEP = 5;

  private RecordedCalls() {}

  public static Stream<DynamicTest> replay(String table) {
    Map<String, List<List<String>>> byFunction = new LinkedHashMap<>();
    for (String[] row : Fixtures.rows("calls/" + table + ".txt")) {
      if (Sweep.isWhole() || row[1].equals("core")) {
        byFunction.computeIfAbsent(row[0], name -> new ArrayList<>()).add(List.of(row));
      }
    }
    assertThat(byFunction).isNotEmpty();
    return byFunction.entrySet().stream()
        .map(
            each ->
                DynamicTest.dynamicTest(
                    each.getKey(),
                    () ->
                        Assertions.assertAll(
                            Sweep.every(SAMPLE_STEP, each.getValue()).stream()
                                .map(row -> () -> check(row)))));
  }

  private static void check(List<String> row) {
    int arrow = row.indexOf(ARROW);
    String what = String.join(" ", row.subList(0, arrow)).replaceAll("/\\p{XDigit}{16,}", "/");
    List<String> expected = row.subList(arrow + 1, row.size());
    try (Scope scope = Nd.scope()) {
      List<Object> arguments =
          row.subList(3, arrow).stream().map(RecordedArguments::parse).toList();
      if (!expected.isEmpty() && expected.get(0).startsWith("!")) {
        Throwable thrown = catchThrowable(() -> call(row.get(0), arguments));
        assertThat(thrown).as(what).isNotNull().hasMessageContaining(": ");
        assertThat(thrown.getClass().getSimpleName())
            .as("%s: %s", what, thrown)
            .isEqualTo(expected.get(0).substring(1));
        return;
      }
      List<Object> results = parts(call(row.get(0), arguments));
      assertThat(results.size()).as(what).isEqualTo(expected.size());
      for (int i = 0; i < results.size(); i++) {
        compare(
            what + ", result " + i,
            results.get(i),
            expected.get(i),
            Double.parseDouble(row.get(2)));
      }
    } catch (RuntimeException e) {
      throw new AssertionError(what, e);
    }
  }

  /** For {@code at.add} and its like, the arguments are the array, the index and last the value. */
  public static Object call(String function, List<Object> arguments) {
    String[] names = function.split("\\.");
    if (names.length == 1) {
      return Overloads.call(Nd.class, function, null, arguments);
    }
    if (names[0].equals("NdArray")) {
      return Overloads.call(
          NdArray.class, names[1], arguments.get(0), arguments.subList(1, arguments.size()));
    }
    if (names[0].equals("at")) {
      int last = arguments.size() - 1;
      Selection selection = ((NdArray) arguments.get(0)).at(arguments.subList(1, last).toArray());
      return Overloads.call(
          Selection.class, names[1], selection, arguments.subList(last, last + 1));
    }
    try {
      return Overloads.call(Class.forName("org.ndcl." + names[0]), names[1], null, arguments);
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  public static List<Object> parts(Object result) {
    if (result instanceof List<?> list) {
      return List.copyOf(list);
    }
    if (!(result instanceof Record)) {
      return List.of(result);
    }
    return Arrays.stream(result.getClass().getRecordComponents())
        .map(part -> Overloads.call(result.getClass(), part.getName(), result, List.of()))
        .toList();
  }

  private static void compare(String what, Object result, String recorded, double epsilons) {
    if (!(result instanceof NdArray actual)) {
      assertThat(result).as(what).isEqualTo(RecordedArguments.parse(recorded));
      return;
    }
    compare(
        what, actual, RecordedArguments.array(recorded.substring(2), Device.of("jvm")), epsilons);
  }

  public static void compare(String what, NdArray actual, NdArray expected, double epsilons) {
    assertThat(actual.device()).as(what).isEqualTo(Device.defaultDevice());
    assertThat(actual.dtype()).as(what).isEqualTo(expected.dtype());
    assertThat(actual.shape()).as(what).isEqualTo(expected.shape());
    if (expected.size() == 0) {
      return;
    }
    List<Object> found = NaiveElements.read(actual);
    List<Object> wanted = NaiveElements.read(expected);
    if (epsilons == 0 || NaiveElements.isExact(expected.dtype())) {
      assertThat(found).as(what).isEqualTo(wanted);
    } else {
      assertClose(
          what, numbers(found), numbers(wanted), epsilons * Nd.finfo(expected.dtype()).eps());
    }
  }

  /** The tolerance is relative to the largest finite number that is expected. */
  private static void assertClose(String what, double[] found, double[] wanted, double tolerance) {
    double scale = Arrays.stream(wanted).filter(Double::isFinite).map(Math::abs).max().orElse(0);
    assertThat(found).as(what).containsExactly(wanted, within(tolerance * scale));
  }

  private static double[] numbers(List<Object> elements) {
    return elements.stream()
        .map(Complex.class::cast)
        .flatMapToDouble(z -> DoubleStream.of(z.real(), z.imag()))
        .toArray();
  }
}
