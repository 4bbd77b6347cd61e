package org.ndcl;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.core.Order;
import org.ndcl.support.Fixtures;
import org.ndcl.support.RecordedArguments;
import org.ndcl.support.RecordedCalls;

/** The functions of the Python Array API standard 2025.12. */
class StandardTest {
  private static final String OF_ARRAYS =
      """
      asarray astype full_like meshgrid ones_like tril triu zeros_like
      abs acos acosh add asin asinh atan atan2 atanh bitwise_and bitwise_invert bitwise_left_shift
      bitwise_or bitwise_right_shift bitwise_xor ceil clip conj copysign cos cosh divide equal exp
      expm1 floor floor_divide greater greater_equal hypot imag isfinite isinf isnan less less_equal
      log log1p log2 log10 logaddexp logical_and logical_not logical_or logical_xor maximum minimum
      multiply negative nextafter not_equal positive pow real reciprocal remainder round sign
      signbit sin sinh sqrt square subtract tan tanh trunc
      take take_along_axis matmul matrix_transpose tensordot vecdot
      broadcast_arrays broadcast_to concat expand_dims flip moveaxis permute_dims repeat reshape
      roll squeeze stack tile unstack
      argmax argmin count_nonzero nonzero searchsorted where
      isin unique_all unique_counts unique_inverse unique_values argsort sort
      cumulative_prod cumulative_sum max mean min prod std sum var all any diff
      """;

  private static final String LINALG =
      """
      cholesky cross det diagonal eig eigh eigvals eigvalsh inv matmul matrix_norm matrix_power
      matrix_rank matrix_transpose outer pinv qr slogdet solve svd svdvals tensordot trace vecdot
      vector_norm
      """;

  private static final List<String> TABLES =
      List.of("arranging", "indexing", "products", "scan", "searching", "sorting", "standard");

  private static final String OF_SHAPES = "arange broadcast_shapes eye full linspace ones zeros";

  /** NumPy's answer has no elements to record. Each has a test of its own. */
  private static final String OTHERS =
      "empty empty_like from_dlpack can_cast finfo iinfo isdtype result_type";

  @Test
  @Tag("host")
  void everyFunctionIsOnNd() {
    List<String> ours =
        Arrays.stream(Nd.class.getMethods())
            .filter(method -> Modifier.isStatic(method.getModifiers()))
            .map(Method::getName)
            .toList();
    assertThat(ours).containsAll(names(OF_ARRAYS + OF_SHAPES + " " + OTHERS));
  }

  @Test
  @Tag("host")
  void everyFunctionOfTheExtensionIsOnLinalg() {
    assertThat(Linalg.class.getMethods()).extracting(Method::getName).containsAll(names(LINALG));
  }

  @Test
  @Tag("host")
  void everyFunctionIsRecordedOnAwkwardInput() {
    Map<String, Set<String>> seen = new HashMap<>();
    for (String table : TABLES) {
      for (String[] row : Fixtures.rows("calls/" + table + ".txt")) {
        Set<String> kinds = seen.computeIfAbsent(row[0], name -> new HashSet<>());
        Arrays.stream(row)
            .takeWhile(field -> !field.equals("->"))
            .flatMap(field -> Arrays.stream(field.replaceFirst("^A:", "").split(";")))
            .filter(field -> field.startsWith("a:"))
            .forEach(array -> kinds.addAll(awkwardness(array.substring(2))));
      }
    }
    assertThat(seen).containsKeys(names(OF_SHAPES).toArray(String[]::new));
    assertThat(names(OF_ARRAYS))
        .allSatisfy(
            name -> assertThat(seen.get(name)).as(name).contains("empty", "0-d", "strided", "NaN"));
  }

  @TestFactory
  @Tag("sweep")
  @Tag("full-opencl")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("standard");
  }

  private static List<String> awkwardness(String recorded) {
    NdArray x = RecordedArguments.array(recorded, Device.of("jvm"));
    return List.of(
        x.size() == 0 ? "empty" : "",
        x.ndim() == 0 ? "0-d" : "",
        x.isContiguous(Order.C) ? "" : "strided",
        Nd.any(x.isnan()).getBoolean() ? "NaN" : "");
  }

  private static List<String> names(String python) {
    String camelCase =
        Pattern.compile("_(.)")
            .matcher(python)
            .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
    return List.of(camelCase.strip().split("\\s+"));
  }
}
