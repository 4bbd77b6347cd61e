package org.ndcl.grad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Autodiff;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.grad.GradientTable.Claim;
import org.ndcl.grad.GradientTable.Row;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.Sweep;
import org.ndcl.testing.NdAssertions;

/** Walks the public functions of {@code org.ndcl}, and checks what the tables say of each. */
class EveryFunctionTest {
  private static final Set<String> OBJECT_METHODS = Set.of("equals", "hashCode", "toString");

  @Test
  @Tag("host")
  void theTablesNameEveryPublicFunctionAndNothingElse() throws Exception {
    List<Method> methods = publicMethods();
    Set<String> missing = new TreeSet<>();
    methods.forEach(method -> missing.add(nameOf(method)));
    for (Row row : rows()) {
      for (String name : row.names().split(" ", -1)) {
        List<Method> named = methods.stream().filter(method -> isNamed(method, name)).toList();
        assertThat(named).as("the public functions called %s", name).isNotEmpty();
        if (row.claim() == Claim.TAKES_NO_ARRAY) {
          assertThat(named)
              .as("those that can take an array")
              .noneMatch(EveryFunctionTest::mayTakeArray);
        }
        named.forEach(method -> missing.remove(nameOf(method)));
      }
    }
    assertThat(missing)
        .as("public functions with no row in src/test/java/org/ndcl/grad/tables")
        .isEmpty();
  }

  @TestFactory
  @Tag("host")
  Stream<DynamicTest> eachRowHolds() throws Exception {
    return rows().stream()
        .filter(row -> row.claim() != Claim.TAKES_NO_ARRAY)
        .map(row -> DynamicTest.dynamicTest(row.names(), () -> check(row)));
  }

  @TestFactory
  @Tag("sweep")
  @Tag("opencl")
  @Tag("full-opencl")
  Stream<DynamicTest> aDeviceGivesTheGradientsOfJvm() throws Exception {
    List<Row> rows = rows().stream().filter(row -> row.claim() == Claim.DIFFERENTIABLE).toList();
    return Sweep.every(25, rows).stream()
        .map(
            row ->
                DynamicTest.dynamicTest(
                    row.names(),
                    () -> {
                      NdArray x = Differences.sample(0, row.shape());
                      NdArray expected;
                      try (Device.Use use = Device.of("jvm").use()) {
                        expected = Autodiff.grad(v -> loss(row, v), x.toDevice("jvm"));
                      }
                      Differences.assertClose(
                          "the gradient",
                          Autodiff.grad(v -> loss(row, v), x).toDevice("jvm"),
                          expected);
                    }));
  }

  private static void check(Row row) {
    NdArray x = Differences.sample(0, row.shape());
    UnaryOperator<NdArray> loss = v -> loss(row, v);
    switch (row.claim()) {
      case REFUSED ->
          assertThatThrownBy(() -> Autodiff.grad(loss, x))
              .isInstanceOf(UnsupportedOperationException.class);
      case CONSTANT -> NdAssertions.assertThat(Autodiff.grad(loss, x)).isEqualTo(Nd.zerosLike(x));
      default -> {
        NdArray gradient = Differences.assertGradient(loss, x);
        assertThat(gradient.any().getBoolean()).as("some derivative is not zero").isTrue();
        Differences.assertHigherDerivatives(loss, x);
        DefersTinyWork.Setting.withLimit(
            0,
            () -> Differences.assertClose("the fused gradient", Autodiff.grad(loss, x), gradient));
        NdArray single = Autodiff.grad(loss, x.astype(DType.FLOAT32));
        NdAssertions.assertThat(single).hasDType(DType.FLOAT32);
        NdAssertions.assertThat(single.astype(DType.FLOAT64))
            .as("in single precision")
            .isCloseTo(gradient, 0, 2e-3 * gradient.abs().max().getDouble());
      }
    }
  }

  private static NdArray loss(Row row, NdArray x) {
    NdArray total = Nd.zeros(1, x.device());
    for (NdArray part : arraysIn(row.f().apply(x))) {
      total = total.multiply(0.75).add(Differences.weighted(part));
    }
    return total;
  }

  private static List<NdArray> arraysIn(Object result) {
    if (result instanceof Record) {
      return Stream.of(result.getClass().getRecordComponents())
          .flatMap(
              component -> {
                try {
                  return arraysIn(component.getAccessor().invoke(result)).stream();
                } catch (ReflectiveOperationException e) {
                  throw new LinkageError(component.getName(), e);
                }
              })
          .toList();
    }
    if (result instanceof List<?> list) {
      return list.stream().flatMap(item -> arraysIn(item).stream()).toList();
    }
    return result instanceof NdArray array ? List.of(array) : List.of();
  }

  private static List<Row> rows() throws Exception {
    List<Row> rows = new ArrayList<>();
    for (Class<?> table : classesIn("src/test/java", "org.ndcl.grad.tables")) {
      Constructor<?> constructor = table.getDeclaredConstructor();
      constructor.setAccessible(true);
      rows.addAll(((GradientTable) constructor.newInstance()).rows());
    }
    return rows;
  }

  /** The accessors of records only hold results, and so are left out. */
  private static List<Method> publicMethods() throws Exception {
    return classesIn("src/main/java", "org.ndcl").stream()
        .filter(type -> Modifier.isPublic(type.getModifiers()))
        .flatMap(type -> Stream.concat(Stream.of(type), Stream.of(type.getClasses())))
        .filter(type -> !type.isEnum())
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.isSynthetic())
        .filter(method -> !OBJECT_METHODS.contains(method.getName()))
        .filter(method -> !method.getDeclaringClass().isRecord() || method.getParameterCount() > 0)
        .toList();
  }

  private static List<Class<?>> classesIn(String root, String pkg)
      throws IOException, ClassNotFoundException {
    List<Class<?>> classes = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of(root, pkg.split("\\.", -1)))) {
      for (String name : files.map(file -> file.getFileName().toString()).sorted().toList()) {
        if (name.matches("\\w+\\.java")) {
          classes.add(Class.forName(pkg + "." + name.replace(".java", "")));
        }
      }
    }
    return classes;
  }

  private static String ownerOf(Method method) {
    return method.getDeclaringClass().getCanonicalName().replace("org.ndcl.", "");
  }

  private static String nameOf(Method method) {
    return ownerOf(method) + "." + method.getName();
  }

  private static boolean isNamed(Method method, String name) {
    Class<?> owner = method.getDeclaringClass();
    return name.contains(".")
        ? name.equals(nameOf(method)) || name.equals(ownerOf(method) + ".*")
        : name.equals(method.getName()) && (owner == Nd.class || owner == NdArray.class);
  }

  private static boolean mayTakeArray(Method method) {
    return method.getDeclaringClass() == NdArray.class
        || Stream.of(method.getGenericParameterTypes())
            .anyMatch(
                type ->
                    type.getTypeName()
                        .matches(".*(\\bNdArray|\\bSparseArray|java\\.lang\\.Object|\\?).*|[A-Z]"));
  }
}
