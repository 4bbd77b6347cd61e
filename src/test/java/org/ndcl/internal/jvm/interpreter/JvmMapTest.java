package org.ndcl.internal.jvm.interpreter;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.core.DType.UINT8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramBuilder;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.jvm.scalar.ScalarLoop;
import org.ndcl.internal.jvm.scalar.ScalarMap;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.HeapArray;
import org.ndcl.internal.memory.HostBytes;

/** Every way in which Java runs a map, against a scalar loop on one element at a time. */
@Tag("host")
class JvmMapTest {
  private static final double[] SPECIAL = {
    0,
    -0.0,
    1,
    -1,
    2,
    7,
    -7,
    0.5,
    2.5,
    31,
    64,
    255,
    0x1p31,
    -0x1p63,
    0x1p63,
    1e-310,
    1e-40,
    1e300,
    Float.MAX_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN,
    -Double.NaN
  };

  private static final Set<Op> UNARY =
      EnumSet.of(
          Op.NEGATE, Op.ABS, Op.SQRT, Op.FLOOR, Op.CEIL, Op.TRUNC, Op.RINT, Op.EXP, Op.LOG, Op.SIN,
          Op.TANH);
  private static final Set<Op> BINARY =
      EnumSet.of(
          Op.ADD,
          Op.SUBTRACT,
          Op.MULTIPLY,
          Op.DIVIDE,
          Op.MINIMUM,
          Op.MAXIMUM,
          Op.BITWISE_AND,
          Op.BITWISE_OR,
          Op.BITWISE_XOR,
          Op.SHIFT_LEFT,
          Op.SHIFT_RIGHT,
          Op.EQUAL,
          Op.NOT_EQUAL,
          Op.LESS,
          Op.LESS_EQUAL,
          Op.COPYSIGN,
          Op.NEXTAFTER,
          Op.POW,
          Op.HYPOT);

  private final Random random = new Random(1);
  private final Map<List<Object>, ScalarLoop> loops = new HashMap<>();

  @Test
  void eachOperationAgreesOnArraysAndScalars() {
    for (DType type : DType.values()) {
      for (Op op : Op.values()) {
        if (type == BOOL || type == FLOAT16 || !hasForm(op, type)) {
          continue;
        }
        if (UNARY.contains(op)) {
          checkLine(program(type, x -> x[0].apply(op), type), 300, 1);
        } else if (BINARY.contains(op)) {
          Program program =
              program(op.isPredicate() ? BOOL : type, x -> x[0].apply(op, x[1]), type, type);
          checkLine(program, 900, 1, 1);
          for (int trial = 0;
              trial < (op.isPredicate() && Kind.isFloating(type) ? 60 : 4);
              trial++) {
            checkLine(program, 130, 1, 0);
            checkLine(program, 130, 0, 1);
          }
        }
      }
    }
  }

  @Test
  void eachConversionAndChoiceAgrees() {
    for (DType from : DType.values()) {
      for (DType to : DType.values()) {
        checkLine(complexProgram(to, x -> x[0], from), 300, 1);
      }
      Program choice = program(Kind.part(from), x -> x[0].select(x[1], x[2]), BOOL, from, from);
      for (int form = 0; form < 8; form++) {
        checkLine(choice, 300, form & 1, form >> 1 & 1, form >> 2);
      }
    }
  }

  @Test
  void aScaledSumRoundsTwiceWhicheverOperandIsUniformOrReadAgain() {
    for (DType type : List.of(FLOAT32, FLOAT64)) {
      List<Function<Term[], Term>> formulas =
          List.of(
              x -> x[0].times(0.1).plus(x[1]),
              x -> x[1].plus(x[0].constant(0.1).times(x[0])),
              x -> x[0].times(0.1).plus(x[0].apply(Op.SQRT).times(x[1])),
              x -> x[0].times(0.1).plus(x[1]).minus(x[0].times(0.1)));
      for (Function<Term[], Term> formula : formulas) {
        for (int form = 0; form < 4; form++) {
          checkLine(program(type, formula, type, type), 5000, form & 1, form >> 1);
        }
      }
    }
  }

  @Test
  void layoutsAgree() {
    List<Program> programs =
        List.of(
            program(FLOAT64, x -> x[0].minus(x[1]), FLOAT64, FLOAT64),
            program(
                FLOAT64,
                x -> x[0].times(2).plus(x[1].times(x[2])).minus(x[0]),
                FLOAT64,
                FLOAT64,
                FLOAT64),
            program(FLOAT32, x -> x[0].fma(x[1], x[2]).apply(Op.LOG), FLOAT32, FLOAT32, FLOAT32),
            program(
                FLOAT64, x -> x[0].isLess(x[1]).select(x[0], x[1].times(x[1])), FLOAT64, FLOAT64),
            program(BOOL, x -> x[0].and(x[1].isLess(x[2])), BOOL, INT32, INT32),
            program(UINT8, x -> x[0].apply(Op.MAXIMUM, x[1]), UINT8, UINT8),
            program(INT64, x -> x[0].constant(3).plus(x[0].constant(4)), INT64),
            program(FLOAT64, x -> x[0], FLOAT64),
            complexProgram(COMPLEX64, x -> x[0], COMPLEX64),
            complexProgram(
                COMPLEX128, x -> ComplexArithmetic.add(x[0], x[1]), COMPLEX128, COMPLEX128),
            complexProgram(
                COMPLEX128, x -> ComplexArithmetic.multiply(x[0], x[1]), COMPLEX128, COMPLEX128));
    long[][] shapes = {
      {3},
      {2, 3},
      {4, 4},
      {500},
      {2500},
      {40, 3},
      {700, 3},
      {30, 50},
      {2, 1100},
      {5, 20, 3},
      {20, 2, 2}
    };
    for (Program program : programs) {
      for (long[] shape : shapes) {
        for (int trial = 0; trial < 6; trial++) {
          Layout[] layouts = new Layout[program.operandTypes().size()];
          for (int i = 0; i < layouts.length; i++) {
            layouts[i] = layout(shape, trial < 2 ? trial : random.nextInt(i == 0 ? 5 : 8));
          }
          check(program, layouts, trial == 5 ? 1 : 0.1 * trial, random.nextInt(3) == 0);
        }
      }
    }
  }

  @Test
  void threadsShareLongArrays() {
    Program program = program(FLOAT64, x -> x[0].times(2).plus(x[1].times(3)), FLOAT64, FLOAT64);
    for (long[] shape : new long[][] {{30_000}, {300, 150}}) {
      for (int kind : new int[] {0, 2, 5}) {
        check(
            program,
            new Layout[] {layout(shape, 0), layout(shape, 0), layout(shape, kind)},
            0,
            false);
      }
    }
  }

  @Test
  void bitsAreCopiedAndFilledWhateverTheArrayHolds() {
    ProgramBuilder builder = new ProgramBuilder(UINT64);
    Program fill = builder.build(builder.parameter(UINT64).parts()).with(0x7ff0_0000_7f80_0001L);
    for (Program program : List.of(fill, program(UINT64, x -> x[0], UINT64))) {
      for (DType held : List.of(FLOAT64, COMPLEX64, INT64)) {
        for (int kind = 0; kind < 5; kind++) {
          Layout[] layouts = {
            layout(new long[] {3, 20, 5}, kind), layout(new long[] {3, 20, 5}, 4 - kind)
          };
          HostBytes[] memory = {memory(held, layouts[0], false), memory(held, layouts[1], false)};
          int operands = program.operandTypes().size();
          compare(program, Arrays.copyOf(layouts, operands), Arrays.copyOf(memory, operands));
        }
      }
    }
  }

  @Test
  void positionsParametersAndTablesAgree() {
    for (DType type : List.of(BOOL, UINT8, FLOAT32, COMPLEX128)) {
      ProgramBuilder builder = new ProgramBuilder(type);
      Term place = builder.position().real().times(builder.parameter(INT64).real());
      Program program = builder.build(builder.table(type).at(place).parts()).with(3, -5, 40);
      for (int kind = 0; kind < 7; kind++) {
        long[] shape = {4, 6};
        Layout[] layouts = {layout(shape, 0), layout(shape, kind), layout(shape, 7).movedTo(5)};
        HostBytes output = memory(type, layouts[0], false);
        HostBytes table = memory(type, layouts[2].movedTo(45), kind % 2 == 0);
        compare(program, layouts, new HostBytes[] {output, output, table});
      }
    }
  }

  @Test
  void scalarTilesAgreeOutsideTheHeap() {
    long[][] shapes = {{70, 130}, {3, 9000}, {9000, 3}};
    int[] kinds = {0, 1, 3, 4, 5, 6};
    for (DType type : DType.values()) {
      Program widening = complexProgram(COMPLEX128, x -> x[0], type);
      Program copy = complexProgram(type, x -> x[0], type);
      for (int turn = 0; turn < kinds.length; turn++) {
        // The first shape's columns would be too far apart if it were transposed.
        int form = turn + type.ordinal();
        long[] shape = shapes[kinds[turn] == 4 ? 1 : form % shapes.length];
        checkTiles(
            form % 2 == 0 ? widening : copy, layout(shape, turn % 2), layout(shape, kinds[turn]));
      }
    }
  }

  private void checkTiles(Program program, Layout... layouts) {
    HostBytes[] memory = new HostBytes[layouts.length];
    Arrays.setAll(memory, i -> memory(program.operandTypes().get(i), layouts[i], true));
    ScalarMap scalars = new ScalarMap(JvmMap.of(program).program);
    LoopNest nest = LoopNest.of(layouts);
    long[] parameters = program.parameters();
    Runnable tiles =
        () -> {
          for (int call = 0; !ScalarTiles.tryRun(scalars, nest, memory, parameters); call++) {
            assertThat(call).as("calls without a loop").isLessThan(100);
          }
        };
    compare(program, layouts, memory, tiles);

    memory[1] = memory(program.operandTypes().get(1), layouts[1], false);
    assertThat(ScalarTiles.tryRun(scalars, nest, memory, parameters)).isFalse();
  }

  @Test
  void onlyAProgramThatRecursAndFitsTheJitGetsAScalarLoop() {
    Function<Term[], Term> nested = x -> x[0].apply(Op.TAN).apply(Op.SIN).apply(Op.COS);
    ScalarMap lengthy = new ScalarMap(JvmMap.of(program(FLOAT64, nested, FLOAT64)).program);
    ScalarMap brief = new ScalarMap(program(FLOAT64, x -> x[0].plus(1), FLOAT64));
    HostBytes[] memory = {HeapArray.of(FLOAT64, 1), HeapArray.of(FLOAT64, 1)};

    assertThat(brief.loopFor(memory, 1)).isNull();
    for (int call = 0; call < 100; call++) {
      brief.loopFor(memory, 1);
      assertThat(lengthy.loopFor(memory, 1)).isNull();
    }
    assertThat(brief.loopFor(memory, 1)).isNotNull().isSameAs(brief.loopFor(memory, 1));
  }

  @Test
  void longRowsThatRecurGetALoopForJustTheirStrides() {
    ScalarMap map = new ScalarMap(program(FLOAT64, x -> x[0].plus(1), FLOAT64));
    HostBytes[] memory = {HeapArray.of(FLOAT64, 3), HeapArray.of(FLOAT64, 5)};
    ScalarLoop general = null;
    while (general == null) {
      general = map.loopFor(memory, 1);
    }
    long[] backwards = {0, 1, 4, -2};
    for (int call = 0; call < 200; call++) {
      assertThat(map.quickest(general, 3, 30_000, backwards)).isSameAs(general);
    }
    for (int call = 0; call < 200; call++) {
      map.quickest(general, 30_000, 30_000, backwards);
    }
    ScalarLoop fixed = map.quickest(general, 1000, 1000, backwards);

    assertThat(fixed).isNotSameAs(general);
    assertThat(map.quickest(general, 1000, 1000, new long[] {0, 1, 4, 2})).isSameAs(general);
    Arrays.setAll((double[]) memory[1].array(), i -> 10 * i);
    fixed.runRow(3, memory, backwards, new long[0]);
    assertThat((double[]) memory[0].array()).containsExactly(41, 21, 1);
  }

  @Test
  void aReciprocalDividesExactly() {
    for (int trial = 0; trial < 20_000; trial++) {
      long divisor = Math.max(random.nextLong() >>> 1 >>> random.nextInt(63), 1);
      divisor = trial % 5 == 0 ? Long.highestOneBit(divisor) : divisor;
      long multiple = random.nextLong() / divisor * divisor;
      for (long x :
          new long[] {multiple, multiple - 1, multiple + 1, Long.MIN_VALUE, Long.MAX_VALUE}) {
        assertThat(Reciprocal.of(divisor).quotient(x)).isEqualTo(x / divisor);
      }
    }
  }

  private static boolean hasForm(Op op, DType type) {
    try {
      op.form(type);
      return true;
    } catch (AssertionError undefined) {
      return false;
    }
  }

  private static Program program(DType output, Function<Term[], Term> formula, DType... inputs) {
    return complexProgram(
        output,
        x -> Value.of(formula.apply(Arrays.stream(x).map(Value::real).toArray(Term[]::new))),
        inputs);
  }

  private static Program complexProgram(
      DType output, Function<Value[], Value> formula, DType... inputs) {
    ProgramBuilder builder = new ProgramBuilder(output);
    Value[] loaded = Arrays.stream(inputs).map(builder::load).toArray(Value[]::new);
    return builder.build(formula.apply(loaded).to(output).parts());
  }

  /** In turn: dense, an interior, a slice, alternate, transposed, and three kinds of broadcast. */
  private static Layout layout(long[] shape, int kind) {
    int last = shape.length - 1;
    long[] strides = new long[shape.length];
    long stride = kind == 3 ? 2 : 1;
    for (int i = 0; i <= last; i++) {
      int axis = kind == 4 ? i : last - i;
      boolean repeats = kind == 7 || (kind == 5 && axis == last) || (kind == 6 && axis != last);
      strides[axis] = repeats ? 0 : stride;
      stride *= repeats ? 1 : shape[axis] + (kind == 1 ? 1 : 0);
    }
    return new Layout(Shape.of(shape), strides, kind == 1 || kind == 2 ? 3 : 0);
  }

  private void checkLine(Program program, int count, int... strides) {
    Layout[] layouts = new Layout[strides.length + 1];
    for (int i = 0; i < layouts.length; i++) {
      layouts[i] = new Layout(Shape.of(count), new long[] {i == 0 ? 1 : strides[i - 1]}, 0);
    }
    check(program, layouts, 0.2, false);
  }

  /** With {@code overwrites}, an input of the output's type lies on it. */
  private void check(Program program, Layout[] layouts, double offHeap, boolean overwrites) {
    HostBytes[] memory = new HostBytes[layouts.length];
    for (int i = 0; i < memory.length; i++) {
      memory[i] = memory(program.operandTypes().get(i), layouts[i], random.nextDouble() < offHeap);
    }
    if (overwrites && program.operandTypes().get(1) == program.outputType()) {
      memory[1] = memory[0];
      layouts[1] = layouts[0];
    }
    compare(program, layouts, memory);
  }

  private void compare(Program program, Layout[] layouts, HostBytes[] memory, Runnable... further) {
    DType type = program.outputType();
    int length = (int) layouts[0].highest() + 2;
    HostBytes[] reference = memory.clone();
    reference[0] = HeapArray.of(type, length);
    memory[0].copyTo(0, reference[0], 0, (long) length * type.itemSize());
    HostBytes before = HeapArray.of(type, length);
    memory[0].copyTo(0, before, 0, (long) length * type.itemSize());
    JvmMap map = JvmMap.of(program);
    long[] parameters = program.parameters();
    ScalarLoop general = scalarLoop(map, false, null);
    long[] places = new long[2 * layouts.length];
    for (long element = 0; element < layouts[0].size(); element++) {
      for (int i = 0; i < layouts.length; i++) {
        places[2 * i] = position(layouts[i], element);
      }
      general.runRow(1, reference, places, parameters);
    }
    LoopNest nest = LoopNest.of(layouts);
    ScalarMap scalars = new ScalarMap(map.program);
    boolean inArrays = scalars.areArrays(memory);
    ScalarLoop suited = scalarLoop(map, inArrays, null);
    Runnable byChoice =
        () -> {
          if (!map.tryRunFew(layouts, memory, parameters)) {
            map.run(nest, memory, parameters);
          }
        };
    long[] strides = new long[layouts.length];
    Arrays.setAll(strides, i -> nest.stride(i, ScalarMap.rowAxis(nest)));
    boolean inBuffers = Arrays.stream(memory).allMatch(BufferWindows.class::isInstance);
    ScalarLoop fixed = scalarLoop(map, inArrays, inArrays || inBuffers ? strides : null);
    List<Runnable> routes =
        new ArrayList<>(
            List.of(
                () -> TileMapper.map(map, nest, memory, parameters),
                () -> scalars.run(suited, nest, memory, parameters),
                () -> scalars.run(fixed, nest, memory, parameters),
                byChoice));
    routes.addAll(List.of(further));

    for (Runnable route : routes) {
      before.copyTo(0, memory[0], 0, (long) length * type.itemSize());
      route.run();
      int wrong = 0;
      DType part = Kind.part(type);
      for (int i = 0; i < length * Kind.parts(type); i++) {
        wrong += bits(memory[0], i, part) == bits(reference[0], i, part) ? 0 : 1;
      }
      assertThat(wrong).as(() -> "route " + routes.indexOf(route) + " of " + program).isZero();
    }
  }

  private ScalarLoop scalarLoop(JvmMap map, boolean inArrays, long @Nullable [] strides) {
    return loops.computeIfAbsent(
        List.of(map, inArrays, Arrays.toString(strides)),
        key -> requireNonNull(ScalarLoop.compile(map.program, inArrays, strides)));
  }

  private static long position(Layout layout, long element) {
    long position = layout.offset();
    long rest = element;
    for (int axis = layout.ndim() - 1; axis >= 0; axis--) {
      position += rest % layout.shape().get(axis) * layout.stride(axis);
      rest /= layout.shape().get(axis);
    }
    return position;
  }

  /** All NaNs count as one. */
  private static long bits(HostBytes memory, long index, DType type) {
    long bits = memory.bitsAt(index * type.itemSize(), type.itemSize());
    boolean isNan = Kind.isFloating(type) && Double.isNaN(new Scalar(type, bits, 0).realValue());
    return isNan ? -1 : bits;
  }

  private HostBytes memory(DType type, Layout layout, boolean isOffHeap) {
    int length = (int) layout.highest() + 2;
    HostBytes memory =
        isOffHeap
            ? BufferWindows.over(ByteBuffer.allocate(length * type.itemSize()))
            : HeapArray.of(type, length);
    DType part = Kind.part(type);
    for (long i = 0; i < (long) length * Kind.parts(type); i++) {
      int choice = random.nextInt(4);
      double value =
          choice == 1 ? 30 * random.nextGaussian() : SPECIAL[random.nextInt(SPECIAL.length)];
      long bits = choice == 0 ? random.nextLong() : Scalar.ofComplex(value, 0, part).real();
      memory.putBits(i * part.itemSize(), part.itemSize(), bits);
    }
    return memory;
  }
}
