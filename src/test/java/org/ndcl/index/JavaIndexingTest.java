package org.ndcl.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Selection;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.HeapArray;

/**
 * Compares the Java loops for masks and indices with basic indexing and plain loops, at sizes that
 * reach each loop: on and off the heap, in one batch and in several, on one thread and on all.
 */
@Tag("host")
class JavaIndexingTest {
  /** The lengths before, of and after the indexed axis, and the number of indices. */
  private static final int[][] SIZES = {
    {1, 9, 1, 20},
    {5, 9, 1, 3},
    {5, 9, 1, 20},
    {1, 9, 3, 20},
    {3, 9, 2, 9},
    {2, 9, 40, 9},
    {1, 4, 1100, 5},
    {40, 4, 1, 2}
  };

  /** More elements than an array on the heap has, even of bytes. */
  private static final int LARGE = 270_001;

  private final Random random = new Random(1);
  private Scope scope;

  @BeforeEach
  void openScope() {
    scope = Nd.scope();
  }

  @AfterEach
  void closeScope() {
    scope.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"UINT8", "INT16", "INT32", "UINT64", "FLOAT32", "FLOAT64", "COMPLEX128"})
  void movesSlicesAsBasicIndexingDoes(DType dtype) {
    List<BiFunction<Selection, NdArray, NdArray>> updates =
        List.of(
            Selection::set,
            Selection::add,
            Selection::subtract,
            Selection::multiply,
            Selection::minimum,
            Selection::maximum,
            Kind.isFloating(dtype) ? Selection::divide : Selection::set);
    int turn = 0;
    for (int[] size : SIZES) {
      for (int form = 0; form < 6; form++) {
        NdArray x = array(dtype, form, size[0], size[1], size[2]);
        long[] indices = random.longs(size[3], -size[1], size[1]).toArray();
        NdArray values = array(dtype, (form + turn) % 6, size[0], size[3], size[2]);
        NdArray gathered = x.get(":", indices);
        NdArray expected = x.copy();
        BiFunction<Selection, NdArray, NdArray> update = updates.get(turn++ % updates.size());
        for (int i = 0; i < indices.length; i++) {
          assertSame(gathered.get(":", i), x.get(":", indices[i]));
          update.apply(expected.at(":", indices[i]), values.get(":", i));
        }
        assertSame(update.apply(x.at(":", indices), values), expected);
      }
    }
  }

  @Test
  void scattersBroadcastValuesThatMustFirstBeCopied() {
    for (int columns : new int[] {3, 40_000}) {
      NdArray indices = Nd.arange(1, 2L * columns + 1).reshape(2, columns);
      NdArray x = Nd.full(Shape.of(2L * columns + 1), 7.0);
      x.at(indices).add(x.get(":1").broadcastTo(Shape.of(columns)));
      assertThat(x.get("1:").toDoubleArray()).containsOnly(14);

      for (Shape shape : List.of(Shape.of(columns), Shape.of(2, 1), indices.shape())) {
        x.fill(0).at(indices).set(Nd.asarray(5).broadcastTo(shape));
        assertThat(x.get("1:").toDoubleArray()).as("%s", shape).containsOnly(5);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"INT8", "UINT8", "INT16", "UINT16", "INT32", "UINT32", "INT64", "UINT64"})
  void readsIndicesOfEveryTypeAndLayout(DType dtype) {
    NdArray x = Nd.arange(200);
    long lowest = Kind.of(dtype) == Kind.SIGNED ? -100 : 0;
    long[] numbers = random.longs(3 * 700, lowest, lowest + 200).toArray();
    NdArray all = Nd.asarray(numbers, Shape.of(3, 700)).astype(dtype);
    for (NdArray indices : List.of(all, all.get("::-1, 1::2"), all.transpose(), all.get(1, 5))) {
      assertThat(x.get(indices).toLongArray())
          .isEqualTo(
              LongStream.of(indices.toLongArray()).map(i -> Math.floorMod(i, 200)).toArray());
    }
  }

  @Test
  void aLongListIsCheckedWhereverTheBadIndexLies() {
    long[] indices = random.longs(LARGE, -50, 50).toArray();
    NdArray x = Nd.arange(50).astype(DType.COMPLEX64);
    assertThat(x.get(indices).real().toLongArray())
        .isEqualTo(LongStream.of(indices).map(i -> Math.floorMod(i, 50)).toArray());
    long[] counts = new long[50];
    LongStream.of(indices).forEach(i -> counts[Math.floorMod(i, 50)]++);
    assertThat(Nd.zeros(50).at(indices).add(1).toLongArray()).isEqualTo(counts);
    indices[7] = -51;
    indices[LARGE - 1] = 99;
    long inUse = x.device().stats().bytesInUse();
    assertThatThrownBy(() -> x.get(indices))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessage("get: index 99 is out of range for axis 0 of shape (50,)");
    assertThatThrownBy(() -> x.at(indices)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThat(x.device().stats().bytesInUse()).isLessThanOrEqualTo(inUse);
    assertThatThrownBy(() -> x.get(Nd.asarray(new long[] {-1}).astype(DType.UINT64)))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> Nd.zeros(3, 0).get(new int[] {3}))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void aMaskOfAnyDensityAndLayoutSelectsInOrder() {
    for (int columns : new int[] {1, 21, 22, 700, LARGE / 3}) {
      for (double density : new double[] {0.001, 0.5, 0.99, 1}) {
        byte[] flags = new byte[3 * columns];
        for (int i = 0; i < flags.length; i++) {
          int truth = random.nextInt(100) == 0 ? 1 << random.nextInt(8) : 1;
          flags[i] = (byte) (random.nextDouble() < density ? truth : 0);
        }
        long[] chosen =
            LongStream.range(0, flags.length).filter(i -> flags[(int) i] != 0).toArray();
        NdArray mask = Nd.frombuffer(ByteBuffer.wrap(flags), DType.BOOL, Shape.of(3, columns));
        NdArray x = Nd.zeros(3, columns + 1, DType.INT64).get(":, :0:-1");
        x.assign(Nd.arange(flags.length).reshape(3, columns));
        assertThat(x.get(mask).toLongArray()).isEqualTo(chosen);
        assertThat(Nd.flatnonzero(mask).toLongArray()).isEqualTo(chosen);
        assertThat(x.ravel().get("::-1").get(mask.ravel().get("::-1")).flip().toLongArray())
            .isEqualTo(chosen);
        NdArray pairs = Nd.stack(List.of(x, x.negative()), 2).copy(Order.C);
        assertThat(pairs.get(mask).get(":, 0").toLongArray()).isEqualTo(chosen);
        pairs.at(mask).set(pairs.get(mask).negative());
        pairs.at(mask).multiply(Nd.full(Shape.of(chosen.length, 2), -1L));
        assertSame(pairs.get("..., 1"), x.negative());
        assertThat(x.at(mask).add(x.get(mask)).toLongArray())
            .isEqualTo(
                LongStream.range(0, flags.length)
                    .map(i -> flags[(int) i] != 0 ? 2 * i : i)
                    .toArray());
      }
    }
  }

  @Test
  void severalArraysBroadcastTogether() {
    NdArray x = Nd.arange(30 * 40).reshape(30, 40);
    long[] rows = random.longs(25, 0, 30).toArray();
    long[] columns = random.longs(33, 0, 40).toArray();
    NdArray down = Nd.asarray(rows, Shape.of(25, 1));
    long[] places =
        IntStream.range(0, 25 * 33).mapToLong(i -> rows[i / 33] * 40 + columns[i % 33]).toArray();
    assertThat(x.get(down, columns).toLongArray()).isEqualTo(places);

    long[] sums = new long[30 * 40];
    for (int i = 0; i < places.length; i++) {
      sums[(int) places[i]] += columns[i % 33];
    }
    assertThat(Nd.zerosLike(x).at(down, columns).add(columns).toLongArray()).isEqualTo(sums);
  }

  @Test
  void countsFewBinsAndManyOnAllThreads() {
    for (int bins : new int[] {3, 1000, 70_000}) {
      // The last threads meet larger numbers than the first.
      long[] numbers = new long[LARGE];
      Arrays.setAll(numbers, i -> random.nextInt(1 + (int) ((long) bins * i / LARGE)));
      long[] counts = new long[(int) LongStream.of(numbers).max().orElseThrow() + 1];
      LongStream.of(numbers).forEach(number -> counts[(int) number]++);
      assertThat(Nd.bincount(Nd.asarray(numbers)).toLongArray()).isEqualTo(counts);
      double[] weights = random.doubles(LARGE).toArray();
      double[] totals = new double[counts.length];
      IntStream.range(0, LARGE).forEach(i -> totals[(int) numbers[i]] += weights[LARGE - 1 - i]);
      assertThat(Nd.bincount(Nd.asarray(numbers), Nd.asarray(weights).flip(), 2).toDoubleArray())
          .isEqualTo(totals);
      numbers[LARGE - 1] = -1;
      assertThatThrownBy(() -> Nd.bincount(Nd.asarray(numbers), Nd.asarray(weights), 0))
          .isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(() -> Nd.bincount(Nd.asarray(numbers)))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  /** Only a mask whose bits would not fit the heap comes this way. */
  @Test
  void thePrimitiveLocatesFlagsByTheirCounts() {
    int length = LocatePlan.RUN + 9;
    HeapArray flags = HeapArray.of(DType.BOOL, length);
    flags.putByte(3, (byte) 1);
    flags.putByte(length - 2, (byte) -128);
    HeapArray earlier = HeapArray.of(DType.INT64, 2);
    earlier.putLong(Long.BYTES, 1);
    HeapArray indices = HeapArray.of(DType.INT64, 2);
    JvmBackend.LOOPS.locate(
        new LocatePlan(
            vector(indices, DType.INT64, 2),
            vector(flags, DType.BOOL, length),
            vector(earlier, DType.INT64, 2)));
    assertThat(indices.array()).isEqualTo(new long[] {3, length - 2});
  }

  private static Operand vector(HeapArray block, DType type, int length) {
    return new Operand(block, type, Layout.contiguous(Shape.of(length), Order.C));
  }

  /** Random elements: in C order, reversed or transposed; from form 3 on, off the heap. */
  private NdArray array(DType dtype, int form, int first, int second, int third) {
    int size = first * second * third;
    NdArray memory = Nd.empty(form < 3 ? size : LARGE, dtype).get(Index.from(-size));
    NdArray values = Nd.asarray(random.longs(size, 1, 256).toArray());
    memory.assign(
        Kind.isComplex(dtype)
            ? values.add(values.flip().multiply(new Complex(0, 1)))
            : values.astype(dtype));
    return switch (form % 3) {
      case 0 -> memory.reshape(first, second, third);
      case 1 -> memory.reshape(first, second, third).flip();
      default -> memory.reshape(third, second, first).transpose();
    };
  }

  private static void assertSame(NdArray actual, NdArray expected) {
    assertThat(actual.shape()).isEqualTo(expected.shape());
    assertThat(actual.equal(expected).all().getBoolean()).isTrue();
  }
}
