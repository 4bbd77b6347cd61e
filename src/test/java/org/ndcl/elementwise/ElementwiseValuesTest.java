package org.ndcl.elementwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DTypeKind.REAL_FLOATING;
import static org.ndcl.support.Samples.tensorOf;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.elementwise.FunctionSelector;
import org.ndcl.support.Fixtures;
import org.ndcl.support.Subnormals;
import org.ndcl.support.Sweep;

/** Every function on the edge values of every real dtype, against NumPy. */
class ElementwiseValuesTest {
  /**
   * Fewer would build more kernels; more would slow Oclgrind, as each element computes them all.
   */
  private static final int FUNCTIONS_PER_KERNEL = 25;

  private static final Device JVM = Device.of("jvm");

  /** The values are text. A unary function has its one input on both sides. */
  private record Case(
      String function,
      int arity,
      List<String> left,
      List<String> right,
      DType resultType,
      List<String> expected) {
    Object[] operands(NdArray a, NdArray b) {
      return arity == 1 ? new Object[] {a} : new Object[] {a, b};
    }

    boolean isExcused(int index) {
      Object[] values = Stream.of(left, right, expected).map(x -> real(x.get(index))).toArray();
      return Subnormals.excuse(resultType, values);
    }

    /** The case without the inputs that NumPy refuses. */
    Case accepted() {
      return new Case(
          function, arity, accepted(left), accepted(right), resultType, accepted(expected));
    }

    private List<String> accepted(List<String> values) {
      return IntStream.range(0, values.size())
          .filter(i -> !expected.get(i).equals("--"))
          .mapToObj(values::get)
          .toList();
    }
  }

  static List<DType> sweptTypes() {
    return Sweep.isWhole()
        ? Stream.of(DType.values()).filter(type -> !type.name().startsWith("COMPLEX")).toList()
        : List.of(DType.FLOAT32, DType.FLOAT64, DType.INT8, DType.INT32, DType.UINT64);
  }

  @Tag("sweep")
  @Tag("schedules")
  @ParameterizedTest
  @MethodSource("sweptTypes")
  void functionsMatchNumPy(DType type) {
    Map<DType, List<Case>> byCommonType = new EnumMap<>(DType.class);
    // real is a view, and has no formula.
    for (Case each : cases(type).stream().filter(c -> !c.function.equals("real")).toList()) {
      byCommonType
          .computeIfAbsent(commonType(type, each.resultType), key -> new ArrayList<>())
          .add(each);
    }
    List<String> mismatches = new ArrayList<>();
    byCommonType.forEach(
        (commonType, cases) -> {
          for (int from = 0; from < cases.size(); from += FUNCTIONS_PER_KERNEL) {
            int to = Math.min(from + FUNCTIONS_PER_KERNEL, cases.size());
            mismatches.addAll(runInOneKernel(type, commonType, cases.subList(from, to)));
          }
        });
    assertThat(mismatches).isEmpty();
  }

  @Tag("host")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "COMPLEX.*")
  void everyPublicFormMatchesNumPy(DType type) {
    List<String> methods = Arrays.stream(NdArray.class.getMethods()).map(m -> m.getName()).toList();
    for (Case each : cases(type)) {
      NdArray a = parse(each.left, type, JVM);
      Object[] operands = each.operands(a, parse(each.right, type, JVM));
      assertThat(mismatches(each, Functions.callStatic(each.function, operands))).isEmpty();
      assertThat(mismatches(each, Functions.callMethod(each.function, operands))).isEmpty();
      if (each.resultType == type && methods.contains(each.function + "InPlace")) {
        assertThat(Functions.callMethod(each.function + "InPlace", operands)).isSameAs(a);
        assertThat(mismatches(each, a)).isEmpty();
      }
    }
  }

  /** A type that holds the result exactly, and that many functions of one input type share. */
  private static DType commonType(DType input, DType result) {
    if (Nd.isdtype(result, REAL_FLOATING)) {
      return result == input ? input : DType.FLOAT64;
    }
    return Nd.resultType(input, DType.INT8) == DType.INT8 ? DType.INT8 : input;
  }

  /** Builds are slow, so the cases lie end to end and a selector picks the function for each. */
  private static List<String> runInOneKernel(DType type, DType commonType, List<Case> cases) {
    List<String> left = new ArrayList<>();
    List<String> right = new ArrayList<>();
    List<Integer> owners = new ArrayList<>();
    for (int i = 0; i < cases.size(); i++) {
      left.addAll(cases.get(i).left);
      right.addAll(cases.get(i).right);
      owners.addAll(Collections.nCopies(cases.get(i).left.size(), i));
    }
    try (Scope scope = Nd.scope()) {
      NdArray a = parse(left, type, Device.defaultDevice());
      NdArray b = parse(right, type, Device.defaultDevice());
      FunctionSelector functions =
          new FunctionSelector(tensorOf(a.get(":0")), tensorOf(b.get(":0")));
      for (Case each : cases) {
        assertThat(functions.add(each.function, each.arity)).isEqualTo(each.resultType);
      }
      Tensor results =
          functions.run(tensorOf(Nd.asarray(owners)), tensorOf(a), tensorOf(b), commonType);
      NdArray all = ArrayAccess.get().wrap(results, NdArray.class).toDevice(JVM);
      List<String> mismatches = new ArrayList<>();
      for (int i = 0; i < cases.size(); i++) {
        String part = owners.indexOf(i) + ":" + (owners.lastIndexOf(i) + 1);
        mismatches.addAll(mismatches(cases.get(i), all.get(part)));
      }
      return mismatches;
    }
  }

  private static List<String> mismatches(Case each, NdArray actual) {
    DType type = each.resultType;
    NdArray expected = parse(each.expected, type, JVM);
    assertThat(actual.shape()).isEqualTo(expected.shape());
    List<String> mismatches = new ArrayList<>();
    for (int i = 0; i < expected.size(); i++) {
      boolean matches =
          Nd.isdtype(type, REAL_FLOATING)
              ? Accuracy.allows(each.function, type, actual.getDouble(i), expected.getDouble(i))
              : actual.getLong(i) == expected.getLong(i);
      if (!matches && !each.isExcused(i)) {
        String inputs = each.left.get(i) + (each.arity == 2 ? ", " + each.right.get(i) : "");
        mismatches.add(
            "%s(%s) is %s, not %s"
                .formatted(each.function, inputs, actual.get(i), each.expected.get(i)));
      }
    }
    return mismatches;
  }

  private static List<Case> cases(DType type) {
    Map<String, String[]> inputsByArity = new HashMap<>();
    List<Case> cases = new ArrayList<>();
    for (String[] row : Fixtures.rows("elementwise.txt")) {
      if (DType.of(row[1]) == type && row[0].equals("inputs")) {
        inputsByArity.put(row[2], row);
      } else if (DType.of(row[1]) == type) {
        String[] inputs = Objects.requireNonNull(inputsByArity.get(row[2]));
        cases.add(
            new Case(
                    row[0],
                    Integer.parseInt(row[2]),
                    words(inputs[3]),
                    words(inputs[inputs.length - 1]),
                    DType.of(row[3]),
                    words(row[4]))
                .accepted());
      }
    }
    assertThat(cases).hasSizeGreaterThan(30);
    return cases;
  }

  private static List<String> words(String field) {
    return List.of(field.split(" ", -1));
  }

  private static double real(String word) {
    return Double.parseDouble(word.replace("inf", "Infinity").replace("nan", "NaN"));
  }

  /** Converts on the host, so that no kernel is built for it. */
  private static NdArray parse(List<String> words, DType type, Device device) {
    List<Number> values = new ArrayList<>();
    for (String word : words) {
      if (Nd.isdtype(type, REAL_FLOATING)) {
        values.add(real(word));
      } else {
        values.add(new BigInteger(word));
      }
    }
    return Nd.asarray(values, type, JVM).toDevice(device);
  }
}
