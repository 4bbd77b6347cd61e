package org.ndcl.custom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.support.Samples.assertArray;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.CustomKernel;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.DefersTinyWork;

class CustomFunctionTest {
  /** It takes the names that the kernel around it uses, and redefines that kernel's words. */
  private static final CustomKernel.Elementwise AXPY =
      CustomKernel.elementwise(
          """
          #if defined(RANK) || defined(COMPUTE) || defined(LOCATE) || defined(UNROLLED) \\
              || defined(ADJACENT) || defined(LOCATED) || defined(LANES) || defined(PROTOTYPE)
          #error a macro has leaked
          #endif
          #define geometry 0
          #define long broken
          typedef int ndcl_Geometry;
          int ndcl_call(int a, int x) { return a * x; }
          static inline int origin(int a, int x, int y) { return ndcl_call(a, x) + y; } // \\""",
          "origin",
          INT32,
          INT32,
          INT32,
          INT32);

  private static int[] ints(int count) {
    return IntStream.range(0, count).toArray();
  }

  /** The compiler takes kilobytes of stack for each bracket. A new number keeps the cache out. */
  @Test
  @Tag("opencl")
  void aThreadWithASmallStackCanBuild() {
    int added = ThreadLocalRandom.current().nextInt(1 << 30);
    String sum = "(".repeat(100) + "x + " + added + ")".repeat(100);
    CustomKernel.Elementwise deep =
        CustomKernel.elementwise("int deep(int x) { return " + sum + "; }", "deep", INT32, INT32);
    NdArray x = Nd.asarray(ints(2));
    NdArray result =
        CompletableFuture.supplyAsync(
                () -> deep.apply(x), task -> new Thread(null, task, "small", 160 << 10).start())
            .join();
    assertThat(result.toIntArray()).containsExactly(added, added + 1);
  }

  @Test
  @Tag("opencl")
  @Tag("schedules")
  void otherShapesStridesAndScalarsShareOneKernel() {
    NdArray x = Nd.asarray(ints(3 * 37 * 29), Shape.of(3, 37, 29));
    assertThat(AXPY.apply(2, x, x).toIntArray())
        .isEqualTo(Arrays.stream(ints(3 * 37 * 29)).map(i -> 3 * i).toArray());
    long built = x.device().stats().kernelsBuilt();

    NdArray column = Nd.asarray(ints(19), Shape.of(19, 1));
    NdArray strided = AXPY.apply(-100, x.get("::-1, ::2, 1:"), column);
    int[] expected = new int[3 * 19 * 28];
    Arrays.setAll(
        expected,
        n -> -100 * ((2 - n / 532) * 37 * 29 + n / 28 % 19 * 58 + n % 28 + 1) + n / 28 % 19);
    assertThat(strided.shape()).isEqualTo(Shape.of(3, 19, 28));
    assertThat(strided.toIntArray()).isEqualTo(expected);
    assertThat(AXPY.apply(1, x, ints(29)).toIntArray())
        .isEqualTo(Arrays.stream(ints(3 * 37 * 29)).map(i -> i + i % 29).toArray());
    assertArray(AXPY.apply(true, Nd.asarray(5), Nd.asarray(2)), INT32, Shape.of(), 7);
    assertArray(AXPY.apply(1, Nd.empty(0, 1, INT32), ints(2)), INT32, Shape.of(0, 2));
    assertThat(x.device().stats().kernelsBuilt()).isEqualTo(built);
  }

  /** Its rows start on and off the cache's lines, and end within a block. */
  @Test
  @Tag("opencl")
  @Tag("large")
  void aResultThatIsStoredPastTheCacheIsWhole() {
    int columns = 1001;
    int[] elements = ints(2100 * columns);
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.asarray(elements, Shape.of(2100, columns));
      int[] actual = AXPY.apply(3, x, ints(columns)).toIntArray();
      int[] expected = Arrays.stream(elements).map(i -> 3 * i + i % columns).toArray();
      assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
    }
  }

  @Test
  @DefersTinyWork
  void smallPendingAndConvertedOperandsReachTheKernel() {
    assumeFalse(Device.defaultDevice().id().equals("jvm"));
    NdArray x = Nd.asarray(new long[] {1, 2, 3});
    NdArray y = Nd.asarray(ints(3));
    NdArray result = AXPY.apply(10, x.add(1), y);
    assertArray(result, INT32, Shape.of(3), 20, 31, 42);
    assertThat(y.toIntArray()).containsExactly(0, 1, 2);
  }

  @Test
  @Tag("opencl")
  void booleansHalvesAndComplexNumbersHaveTheirCTypes() {
    CustomKernel.Elementwise pick =
        CustomKernel.elementwise(
            """
            float pick(bool b, float h, float2 z, float k, double2 w, char c, ulong u) {
              return b ? h * k + z.x + c : z.y + (float)(w.x - w.y) + (u >> 63);
            }""",
            "pick",
            FLOAT16,
            BOOL,
            FLOAT16,
            COMPLEX64,
            FLOAT16,
            COMPLEX128,
            INT8,
            UINT64);
    Device device = Device.defaultDevice();
    NdArray picked =
        pick.apply(
            Nd.asarray(new boolean[] {true, false, true}),
            Nd.asarray(new float[] {3, 0, Float.NaN}, "jvm", FLOAT16).toDevice(device),
            Nd.asarray(new Complex(10, 20), "jvm", COMPLEX64).toDevice(device),
            0.5,
            new Complex(7, 3),
            -2,
            BigInteger.ONE.shiftLeft(63));
    assertThat(picked.dtype()).isEqualTo(FLOAT16);
    assertThat(picked.getDouble(0)).isEqualTo(9.5);
    assertThat(picked.getDouble(1)).isEqualTo(25);
    assertThat(picked.getDouble(2)).isNaN();

    CustomKernel.Elementwise above =
        CustomKernel.elementwise(
            "bool above(double x, double y) { return x > y; }", "above", BOOL, FLOAT64, FLOAT64);
    assertThat(above.apply(Nd.asarray(new double[] {1, 3}), 2).toBooleanArray())
        .containsExactly(false, true);

    CustomKernel.Elementwise turn =
        CustomKernel.elementwise(
            "double2 turn(double2 z) { return (double2)(-z.y, z.x); }",
            "turn",
            COMPLEX128,
            COMPLEX128);
    assertThat(turn.apply(Nd.asarray(new Complex(1, 2))).getComplex())
        .isEqualTo(new Complex(-2, 1));
  }

  @Test
  @Tag("opencl")
  @Tag("large")
  void stridesThatOutgrowAKernelsArgumentsAreCopiedAway() {
    DType[] types = new DType[16];
    Arrays.fill(types, INT32);
    String parameters =
        IntStream.range(0, 16).mapToObj(i -> "int x" + i).collect(Collectors.joining(", "));
    CustomKernel.Elementwise ends =
        CustomKernel.elementwise(
            "int ends(" + parameters + ") { return 100 * x0 + x15; }", "ends", INT32, types);
    NdArray x = Nd.asarray(ints(32), Shape.of(2, 2, 2, 2, 2));
    Object[] operands = new Object[16];
    Arrays.fill(operands, x);
    operands[15] = x.transpose();
    assertThat(ends.apply(operands).toIntArray())
        .isEqualTo(
            Arrays.stream(ints(32)).map(i -> 100 * i + (Integer.reverse(i) >>> 27)).toArray());
  }

  @Test
  @Tag("opencl")
  void refusesOperandsThatDoNotSuit() {
    NdArray x = Nd.asarray(ints(3));
    assertRefused("2 operands for the parameters [INT32, INT32, INT32]", x, x);
    assertRefused("operand 0 is the scalar 2.5", 2.5, x, x);
    assertRefused("does not fit INT32", 1L << 40, x, x);
    assertRefused("operand 2 is FLOAT32", 1, x, Nd.asarray(new float[3]));
    assertRefused("do not broadcast", 1, x, ints(2));
    assertRefused("no operand is an NdArray", 1, 2, 3);
    assertRefused("two devices", 1, x, x.toDevice("jvm"));
  }

  @Test
  void refusesTheJvmAndBadDefinitions() {
    NdArray x = Nd.asarray(ints(3), "jvm");
    assertRefused("cannot run OpenCL C; move them with toDevice", 1, x, x);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CustomKernel.elementwise("", "f(x)", INT32, INT32))
        .withMessageContaining("no C identifier");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CustomKernel.elementwise("\0", "f", INT32, INT32))
        .withMessageContaining("NUL");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CustomKernel.elementwise("", "f", INT32))
        .withMessageContaining("0 parameters");
  }

  @Test
  @Tag("opencl")
  void compileErrorsPointIntoTheUsersSource() {
    assumeFalse(
        Device.defaultDevice().name().contains("Oclgrind"),
        "Oclgrind logs a failed build as a misuse of the API");
    assertFailsToCompile("float f(float x) {\n\n  return oops;\n}", "source:3:", "oops");
    assertFailsToCompile("float f(int x) { return x; }", "the dtypes ask for float f(float)");
    assertFailsToCompile("float g(float x) { return x; }", "'f'");
  }

  private static void assertFailsToCompile(String source, String... parts) {
    NdArray x = Nd.asarray(new float[1]);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CustomKernel.elementwise(source, "f", FLOAT32, FLOAT32).apply(x))
        .withMessageStartingWith("f: the source does not compile")
        .withMessageContainingAll(parts);
  }

  private static void assertRefused(String message, Object... operands) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> AXPY.apply(operands))
        .withMessageStartingWith("origin: ")
        .withMessageContaining(message);
  }
}
