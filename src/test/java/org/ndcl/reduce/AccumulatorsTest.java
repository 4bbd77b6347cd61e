package org.ndcl.reduce;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;

/** The Java loops of sums, searches and counts, against plain loops over the same elements. */
@Tag("host")
class AccumulatorsTest {
  /** They cross the limits of words, of marking, of a register, of the heap and of a chunk. */
  private static final int[] LENGTHS = {1, 7, 31, 64, 383, 384, 1025, 8193, 20_011, 70_001};

  private final Random random = new Random(5);

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void aVectorIsAddedInTheFixedOrder(DType type) {
    int[] longer = {511, 512, 777, 1024, 1153, 4095, 4096, 7000, 8192, 9217, 16_383, 40_001};
    for (int length : IntStream.concat(IntStream.range(1, 290), IntStream.of(longer)).toArray()) {
      NdArray x = array(type, length, i -> random.nextGaussian());
      double expected = orderedSum(x.toDoubleArray(), lanesAlong(type, length), type);
      for (Supplier<NdArray> same : layoutsOf(x)) {
        assertThat(same.get().sum().getDouble()).as("%d terms", length).isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void rowsAndColumnsAreAddedInTheFixedOrder(DType type) {
    for (int rows : new int[] {2, 8, 13, 43, 256}) {
      for (int columns : new int[] {3, 9, 16, 50, 131, 600, 2100}) {
        NdArray x = array(type, rows * columns, i -> random.nextGaussian()).reshape(rows, columns);
        double[] values = x.toDoubleArray();
        double[] ofRows = new double[rows];
        double[] ofColumns = new double[columns];
        for (int row = 0; row < rows; row++) {
          double[] terms = Arrays.copyOfRange(values, row * columns, (row + 1) * columns);
          ofRows[row] = orderedSum(terms, lanesAlong(type, columns), type);
        }
        for (int column = 0; column < columns; column++) {
          double[] terms = new double[rows];
          for (int row = 0; row < rows; row++) {
            terms[row] = values[row * columns + column];
          }
          ofColumns[column] = orderedSum(terms, columns < 8 ? lanesAlong(type, rows) : 1, type);
        }
        for (Supplier<NdArray> same : List.<Supplier<NdArray>>of(() -> x, () -> x.multiply(1))) {
          assertThat(same.get().sum(0).toDoubleArray()).as("%s", x.shape()).isEqualTo(ofColumns);
          assertThat(same.get().sum(1).toDoubleArray()).as("%s", x.shape()).isEqualTo(ofRows);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 16, 200, 5000})
  void negativeZerosAddUpToZero(int length) {
    NdArray x = Nd.full(Shape.of(length, 9), -0.0).eval();
    assertThat(x.sum(0).toDoubleArray()).isEqualTo(new double[9]);
    assertThat(x.sum(1).toDoubleArray()).isEqualTo(new double[length]);
    assertThat(x.reshape(-1).sum().toDoubleArray()).isEqualTo(new double[1]);
  }

  @ParameterizedTest
  @EnumSource(names = {"INT8", "UINT8", "INT16", "UINT16", "INT32", "UINT32", "INT64", "UINT64"})
  void integersOfTheWholeRange(DType type) {
    boolean isHugeUnsigned = type == DType.UINT64;
    for (int length : LENGTHS) {
      // Few values are large, so the best changes late, and crosses zero.
      long[] bits = random.longs(length).map(word -> word >> random.nextInt(64)).toArray();
      NdArray x = Nd.asarray(bits).astype(type).eval();
      long[] values = x.astype(DType.INT64).toLongArray();
      int least = 0;
      int greatest = 0;
      for (int i = 0; i < length; i++) {
        long flip = isHugeUnsigned ? Long.MIN_VALUE : 0;
        least = (values[i] ^ flip) < (values[least] ^ flip) ? i : least;
        greatest = (values[i] ^ flip) > (values[greatest] ^ flip) ? i : greatest;
      }
      long sum = Arrays.stream(values).sum();
      for (Supplier<NdArray> same : layoutsOf(x)) {
        assertThat(same.get().sum().astype(DType.INT64).getLong()).isEqualTo(sum);
        assertThat(same.get().sum(Axes.ALL, DType.INT16).getLong()).isEqualTo((short) sum);
        assertThat(same.get().argmin().getLong()).isEqualTo(least);
        assertThat(same.get().argmax().getLong()).isEqualTo(greatest);
        assertThat(same.get().min().astype(DType.INT64).getLong()).isEqualTo(values[least]);
        assertThat(same.get().max().astype(DType.INT64).getLong()).isEqualTo(values[greatest]);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"INT8", "UINT8", "INT16", "INT32", "INT64", "FLOAT32", "FLOAT64"})
  void aLateTermThatIsBetterByOneIsFound(DType type) {
    for (double usual :
        type == DType.UINT8 ? List.of(1, 127, 128, 254) : List.of(-127, -1, 0, 126)) {
      checkSearches(array(type, 9000, i -> usual + (i == 700 ? 1 : 0) - (i == 8999 ? 1 : 0)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void searchesAmongSpecialNumbers(DType type) {
    double tiny = type == DType.FLOAT32 ? Float.MIN_VALUE : Double.MIN_VALUE;
    double huge = type == DType.FLOAT32 ? Float.MAX_VALUE : Double.MAX_VALUE;
    double infinity = Double.POSITIVE_INFINITY;
    double[] special = {0.0, -0.0, tiny, -tiny, huge, -huge, infinity, -infinity, Double.NaN};
    for (double usual : special) {
      for (double rare : special) {
        checkSearches(array(type, 2500, i -> i == 1500 || i == 2400 ? rare : usual));
      }
    }
    for (int length : LENGTHS) {
      checkSearches(array(type, length, i -> random.nextGaussian()));
      checkSearches(array(type, length, i -> i + 20 * random.nextGaussian()));
      checkSearches(array(type, length, i -> -i));
      checkSearches(array(type, length, i -> random.nextInt(200)));
      checkSearches(array(type, length, i -> random.nextInt(400) == 0 ? Double.NaN : i % 3));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, -128})
  void anyByteButZeroIsTrue(int truth) {
    for (int length : LENGTHS) {
      byte[] mixed = new byte[length];
      byte[] lastFalse = new byte[length];
      byte[] lastTrue = new byte[length];
      for (int i = 0; i < length; i++) {
        byte isTrue = (byte) (i > length / 2 ? truth : 1);
        mixed[i] = random.nextBoolean() ? isTrue : 0;
        lastFalse[i] = i < length - 1 ? isTrue : 0;
      }
      lastTrue[length - 1] = (byte) truth;
      for (byte[] bytes : List.of(mixed, lastFalse, lastTrue, new byte[length])) {
        int[] trues = IntStream.range(0, length).filter(i -> bytes[i] != 0).toArray();
        NdArray x = Nd.frombuffer(ByteBuffer.wrap(bytes), DType.BOOL, Shape.of(length));
        for (Supplier<NdArray> same : layoutsOf(x)) {
          assertThat(same.get().countNonzero().getLong()).isEqualTo(trues.length);
          assertThat(same.get().any().getBoolean()).isEqualTo(trues.length > 0);
          assertThat(same.get().max().getBoolean()).isEqualTo(trues.length > 0);
          assertThat(same.get().all().getBoolean()).isEqualTo(trues.length == length);
          assertThat(same.get().argmax().getLong()).isEqualTo(trues.length > 0 ? trues[0] : 0);
        }
      }
    }
  }

  @Test
  void anExactReductionOfAdjacentAxesIsOneLaunch() {
    NdArray x = array(DType.FLOAT64, 30 * 40 * 5, i -> -Math.abs(i - 4321)).reshape(30, 40, 5);
    long before = x.device().stats().kernelsLaunched();
    assertThat(x.argmax().getLong()).isEqualTo(4321);
    assertThat(x.multiply(2).min().getDouble()).isEqualTo(-2 * 4321);
    assertThat(x.device().stats().kernelsLaunched() - before).isEqualTo(2);
    assertThat(x.get(":, 1:, :").multiply(2).min().getDouble()).isEqualTo(-2 * (4321 - 5));
  }

  /** Chunks overlap only where an element may count twice. */
  @ParameterizedTest
  @ValueSource(ints = {99_999, 100_000, 131_071})
  void evenChunksCoverEachElement(int length) {
    assertThat(Nd.ones(length, DType.INT8).eval().sum().getLong()).isEqualTo(length);
    for (int place : new int[] {0, length / 4, length / 4 + 3, length - 1}) {
      NdArray x = Nd.zeros(length, DType.INT8).eval();
      x.at(place).set(1);
      assertThat(x.argmax().getLong()).isEqualTo(place);
      assertThat(x.any().getBoolean()).isTrue();
    }
  }

  private static void checkSearches(NdArray x) {
    double[] values = x.toDoubleArray();
    double least = Arrays.stream(values).reduce(Math::min).orElseThrow();
    double greatest = Arrays.stream(values).reduce(Math::max).orElseThrow();
    for (Supplier<NdArray> same : layoutsOf(x)) {
      assertThat(same.get().min().toDoubleArray()).isEqualTo(new double[] {least});
      assertThat(same.get().max().toDoubleArray()).isEqualTo(new double[] {greatest});
      assertThat(same.get().argmin().getLong()).isEqualTo(firstPlace(values, least));
      assertThat(same.get().argmax().getLong()).isEqualTo(firstPlace(values, greatest));
    }
  }

  private static int firstPlace(double[] values, double sought) {
    int place = 0;
    while (values[place] != sought && !Double.isNaN(values[place])) {
      place++;
    }
    return place;
  }

  private static NdArray array(DType type, int length, IntToDoubleFunction element) {
    double[] values = new double[length];
    Arrays.setAll(values, element);
    return Nd.asarray(values).astype(type).eval();
  }

  /** The same vector as it is, pending, at an offset, with gaps and reversed in memory. */
  private static List<Supplier<NdArray>> layoutsOf(NdArray x) {
    List<Supplier<NdArray>> layouts = new ArrayList<>(List.of(() -> x, () -> Nd.maximum(x, x)));
    for (String slice : List.of("3:", "3::2", "3::3", ":2:-1")) {
      long step = slice.startsWith("3::") ? Long.parseLong(slice.substring(3)) : 1;
      NdArray view = Nd.ones(3 + step * x.size(), x.dtype()).eval().get(slice);
      view.at(Index.all()).set(x);
      layouts.add(() -> view);
    }
    return layouts;
  }

  private static int lanesAlong(DType type, int length) {
    if (length < 16) {
      return 1;
    }
    return length >= 4096 ? 1024 : 64 / type.itemSize();
  }

  /** The order that {@code ReduceOrder} describes, word for word. */
  private static double orderedSum(double[] terms, int lanes, DType type) {
    DoubleBinaryOperator add =
        type == DType.FLOAT32 ? (a, b) -> (float) a + (float) b : Double::sum;
    double[][] blocks = new double[(terms.length - 1) / (8 * lanes) + 1][lanes];
    for (int i = 0; i < terms.length; i++) {
      double[] block = blocks[i / (8 * lanes)];
      block[i % lanes] = add.applyAsDouble(block[i % lanes], terms[i]);
    }
    for (int gap = 1; gap < blocks.length; gap *= 2) {
      for (int first = 0; first + gap < blocks.length; first += 2 * gap) {
        for (int lane = 0; lane < lanes; lane++) {
          blocks[first][lane] = add.applyAsDouble(blocks[first][lane], blocks[first + gap][lane]);
        }
      }
    }
    for (int half = lanes / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; lane++) {
        blocks[0][lane] = add.applyAsDouble(blocks[0][lane], blocks[0][lane + half]);
      }
    }
    return blocks[0][0];
  }
}
