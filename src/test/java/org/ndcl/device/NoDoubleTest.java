package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.ndcl.CustomKernel;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Signal;
import org.ndcl.Special;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Band;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.io.Csv;
import org.ndcl.io.Images;
import org.ndcl.io.Npy;
import org.ndcl.io.Npz;
import org.ndcl.support.Fixtures;
import org.ndcl.support.NeedsDouble;
import org.ndcl.support.Overloads;
import org.ndcl.support.RecordedArguments;
import org.ndcl.support.RecordedCalls;

/**
 * On a device without double precision, each call on narrower types gives what it gives on {@code
 * jvm}, unless that has double precision: then the call itself is refused.
 */
@Tag("no-double")
class NoDoubleTest {
  private static final List<DType> NARROW =
      List.of(BOOL, UINT8, INT64, FLOAT16, FLOAT32, COMPLEX64);
  private static final Map<DType, DType> NARROWED = Map.of(FLOAT64, FLOAT32, COMPLEX128, COMPLEX64);
  private static final List<String> TABLES =
      List.of(
          "arranging",
          "everyday",
          "factorisation",
          "fft",
          "indexing",
          "matrix-functions",
          "order",
          "polynomials",
          "products",
          "scan",
          "searching",
          "sorting",
          "spectral",
          "standard",
          "statistics");

  /** Their results are narrow, but NumPy reaches them through FLOAT64. */
  private static final Pattern WORKS_IN_DOUBLE =
      Pattern.compile(
          "(?i)(isclose|allclose|matrixRank) (of . |a:)(bool|u?int)"
              + "|(searchsorted|isin|histogram) (a:u?int(32|64) a:(float|complex)"
              + "|a:(float|complex)\\d+ a:u?int(32|64))");

  /** Room for two devices' roundings. The rest of the suite holds each to NumPy's answers. */
  private static final double EPSILONS = 64;

  private static final Device JVM = Device.of("jvm");

  @Test
  void geometricSequencesKeepAllTheirDigits() {
    Device jvm = Device.of("jvm");
    assertThat(Nd.logspace(-30.3, 30.1, 50, FLOAT32).toFloatArray())
        .isEqualTo(Nd.logspace(-30.3, 30.1, 50, jvm).astype(FLOAT32).toFloatArray());
    NdArray sequence = Nd.geomspace(3e-30, 7e30, 50, FLOAT32);
    assertThat(sequence.device()).isEqualTo(Device.defaultDevice());
    assertThat(sequence.toFloatArray())
        .isEqualTo(Nd.geomspace(3e-30, 7e30, 50, jvm).astype(FLOAT32).toFloatArray());
  }

  @Test
  void theCompilerHasNoDoubleEither() {
    CustomKernel wide =
        CustomKernel.of("kernel void wide(global int *x) { double d = *x; }", "wide");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> wide.launch(Shape.of(1), Nd.asarray(new int[1])))
        .withMessageContaining("cl_khr_fp64");
  }

  /** One for each combination of function, dtypes, ranks and options. */
  @TestFactory
  Stream<DynamicTest> recordedCallsWithNarrowedArguments() {
    Set<String> seen = new HashSet<>();
    return TABLES.stream()
        .flatMap(table -> Fixtures.rows("calls/" + table + ".txt").stream())
        .map(List::of)
        .flatMap(
            row -> {
              List<String> arguments = row.subList(3, row.indexOf(RecordedCalls.ARROW));
              String kind = row.get(0) + " " + kindOf(arguments);
              Callable<Object> call =
                  () ->
                      RecordedCalls.call(
                          row.get(0), arguments.stream().map(NoDoubleTest::narrowed).toList());
              return seen.add(kind) ? Stream.of(dynamicTest(kind, () -> check(kind, call))) : null;
            });
  }

  @TestFactory
  Stream<DynamicTest> everyFunctionThatTakesOnlyArrays() {
    return Stream.of(Nd.class, Linalg.class, Fft.class, Special.class)
        .flatMap(owner -> Arrays.stream(owner.getMethods()))
        .filter(method -> Modifier.isStatic(method.getModifiers()) && arraysTaken(method) > 0)
        .flatMap(method -> NARROW.stream().map(type -> onMatrices(method, type)));
  }

  @ParameterizedTest
  @FieldSource("NARROW")
  void creationAndRandomDraws(DType type) {
    Shape five = Shape.of(5);
    check("arange", () -> Nd.arange(2, type));
    check("arange of fractions", () -> Nd.arange(0.5, 2, 0.25, type));
    check("linspace", () -> Nd.linspace(0, 4, 5, type));
    check("logspace", () -> Nd.logspace(0, 0.25, 3, type));
    check("geomspace", () -> Nd.geomspace(1, 3, 3, type));
    check("tri", () -> Nd.tri(2, type));
    check("blackman", () -> Nd.blackman(5, type));
    check("kaiser", () -> Nd.kaiser(5, 3, type));
    check("eye", () -> Nd.eye(2, type));
    check("doubles from Java", () -> Nd.asarray(new double[] {0.1, 2}, type));
    check("doubles from jvm", () -> Nd.asarray(Nd.ones(2, JVM), type, Device.defaultDevice()));
    check("fftfreq", () -> Fft.fftfreq(5, 0.1, type));
    check("uniform", () -> Generator.of(1).uniform(0.1, 3, five, type));
    check("normal", () -> Generator.of(1).normal(0.1, 3, five, type));
    check("exponential", () -> Generator.of(1).exponential(0.1, five, type));
    check("lognormal", () -> Generator.of(1).lognormal(0.1, 3, five, type));
    check("gamma", () -> Generator.of(1).gamma(0.1, 3, five, type));
    check("beta", () -> Generator.of(1).beta(0.1, 3, five, type));
    check("standardT", () -> Generator.of(1).standardT(3, five, type));
    check("poisson", () -> Generator.of(1).poisson(1e12, five, type));
    check("binomial", () -> Generator.of(1).binomial(1, 0.3, five, type));
    check(
        "multivariateNormal",
        () -> Generator.of(1).multivariateNormal(Nd.ones(2, type), Nd.eye(2, type), five, type));
    check("integers", () -> Generator.of(1).integers(0, 2, five, type));
    check("permutation", () -> Generator.of(1).permutation(matrix(type)));
    check("choice", () -> Generator.of(1).choice(matrix(type), five));
    if (type == FLOAT32) {
      check(
          "choice by odds",
          () -> Generator.of(1).choice(4, five, Nd.full(Shape.of(4), 0.25, type)));
    }
  }

  @ParameterizedTest
  @FieldSource("NARROW")
  void readingFilesAndAssertions(DType type, @TempDir Path folder) throws IOException {
    Path file = folder.resolve("x");
    check("toString", () -> matrix(type).toString());
    check("toDoubleArray", () -> Arrays.toString(matrix(type).toDoubleArray()));
    check("getComplex", () -> matrix(type).getComplex(0, 0));
    check("to jvm", () -> Nd.asarray(matrix(type), COMPLEX128, JVM).toString());

    NdArray x = matrix(type);
    assertThat(x).isCloseTo(x.toDevice(JVM)).isEqualTo(x.copy()).isFinite();
    assertThatThrownBy(() -> assertThat(x).isCloseTo(new double[2][2]))
        .isInstanceOf(AssertionError.class);
    Npy.save(file, x);
    assertThat(Npy.load(file)).hasDevice(x.device()).isEqualTo(x);
    Npz.save(file, Map.of("x", x));
    assertThat(Npz.load(file).get("x")).isEqualTo(x);
    Csv.save(file, x);
    assertThat(Csv.load(file, type)).isEqualTo(x);
    Npy.save(file, x.toDevice(JVM).astype(type == COMPLEX64 ? COMPLEX128 : FLOAT64));
    assertThat(Npy.load(file, type)).isEqualTo(x);
    assertRefused("load", () -> Npy.load(file));

    Path picture = folder.resolve("x.png");
    check(
        "save",
        () -> {
          Images.save(picture, matrix(type).greater(1).astype(type));
          return Images.load(picture);
        });
    check(
        "saveHeatmap",
        () -> {
          Images.saveHeatmap(picture, matrix(type));
          return Images.load(picture);
        });
  }

  @ParameterizedTest
  @FieldSource("NARROW")
  void signals(DType type) {
    NdArray sos = Signal.butter(1, Band.lowpass(0.3));
    Supplier<NdArray> x = () -> Nd.tile(matrix(type).ravel(), 4);
    assertThat(sos).hasDType(FLOAT64).hasDevice(JVM);
    check("sosfiltfilt", () -> Signal.sosfiltfilt(sos, x.get()));
    check("lfilter", () -> Signal.lfilter(new double[] {0.1, 2}, 3, x.get()));
    check("fftconvolve", () -> Signal.fftconvolve(x.get(), x.get()));
    check("detrend", () -> Signal.detrend(x.get()));
    check("findPeaks", () -> Signal.findPeaks(x.get()));
    if (type == FLOAT32 || type == COMPLEX64) {
      check("welch", () -> Signal.welch(x.get(), 3, 6).power());
      check("spectrogram", () -> Signal.spectrogram(x.get(), 3, 6).power());
    }
  }

  @Test
  void aHistogramAddsItsWeightsInDoublePrecision() {
    NdArray weights = Nd.asarray(new float[] {0x1p24f, 1, 1, 1, 1});

    assertThat(Nd.histogram(Nd.zerosLike(weights), 1, 0, 1, weights).hist())
        .hasDevice(weights.device())
        .isEqualTo(new float[] {0x1p24f + 4});
  }

  private static DynamicTest onMatrices(Method method, DType type) {
    String what = method.getName() + " of " + arraysTaken(method) + " " + type;
    Callable<Object> call =
        () -> {
          Object result =
              Overloads.call(
                  method.getDeclaringClass(),
                  method.getName(),
                  null,
                  Collections.nCopies(arraysTaken(method), matrix(type)));
          return method.getName().equals("emptyLike") ? ((NdArray) result).fill(1) : result;
        };
    return dynamicTest(what, () -> check(what, call));
  }

  /** 0 for a method that needs anything else. */
  private static int arraysTaken(Method method) {
    int required = method.getParameterCount() - (method.isVarArgs() ? 1 : 0);
    boolean onlyArrays =
        Arrays.stream(method.getParameterTypes(), 0, required)
            .allMatch(type -> type.isAssignableFrom(NdArray.class));
    return onlyArrays && method.getReturnType() != ArrayOption.class ? required : 0;
  }

  /** Symmetric and positive definite. */
  private static NdArray matrix(DType type) {
    return Nd.asarray(new int[][] {{2, 1}, {1, 3}}, JVM).astype(type, Device.defaultDevice());
  }

  private static String kindOf(List<String> arguments) {
    return String.join(" ", arguments)
        .replaceAll("(a:\\w+)/[^;]*?(?=;| \\w:|$)", "$1")
        .replaceAll("\\b([idclLhxs]):.*?(?= \\w:|$)", "$1")
        .replace("float64", "float32")
        .replace("complex128", "complex64");
  }

  private static Object narrowed(String recorded) {
    Device device = Device.defaultDevice();
    try (var use = JVM.use()) {
      return narrowed(RecordedArguments.parse(recorded), device);
    }
  }

  private static Object narrowed(Object argument, Device device) {
    if (argument instanceof NdArray x) {
      return x.astype(NARROWED.getOrDefault(x.dtype(), x.dtype()), device);
    }
    if (argument instanceof List<?> list) {
      return list.stream().map(each -> narrowed(each, device)).toList();
    }
    return argument instanceof DType type ? NARROWED.getOrDefault(type, type) : argument;
  }

  private static void check(String what, Callable<Object> call) {
    try (Scope scope = Nd.scope()) {
      List<Object> expected;
      try (var use = JVM.use()) {
        expected = RecordedCalls.parts(call.call());
      } catch (IllegalArgumentException | IndexOutOfBoundsException | LinalgException e) {
        assertThatThrownBy(call::call)
            .as(what)
            .isInstanceOfAny(e.getClass(), IllegalArgumentException.class);
        return;
      }
      if (WORKS_IN_DOUBLE.matcher(what).find()
          || expected.stream()
              .anyMatch(part -> part instanceof NdArray x && NARROWED.containsKey(x.dtype()))) {
        assertRefused(what, call);
        return;
      }
      List<Object> actual = RecordedCalls.parts(call.call());
      assertThat(actual.size()).as(what).isEqualTo(expected.size());
      for (int i = 0; i < actual.size(); i++) {
        assertAgrees(what, actual.get(i), expected.get(i));
      }
    } catch (Exception e) {
      throw new AssertionError(what + ": " + e, e);
    }
  }

  private static void assertRefused(String what, Callable<Object> call) {
    assertThatThrownBy(call::call, what)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(NeedsDouble.REFUSAL);
  }

  private static void assertAgrees(String what, Object result, Object expected) {
    if (!(result instanceof NdArray actual && expected instanceof NdArray wanted)) {
      assertThat(result).as(what).isEqualTo(expected);
      return;
    }
    RecordedCalls.compare(what, actual, wanted, EPSILONS);
  }
}
