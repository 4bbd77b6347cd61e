package org.ndcl.arrange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT16;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.DType.UINT8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Autodiff;
import org.ndcl.Mapping;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.lazy.DefersTinyWork;
import org.ndcl.support.Sweep;

/** {@code view}, {@code real} and {@code imag}, whose elements differ from their storage's. */
@DefersTinyWork
class ReinterpretingTest {
  private static final List<DType> INTEGERS = List.of(INT8, INT16, INT32, INT64);

  /** A slice of an integer view, and the same slice of a buffer that models the memory. */
  private record Slice(NdArray array, ByteBuffer model, int start, int step) {
    static Slice of(NdArray base, ByteBuffer model, DType type, int count, Random random) {
      int length = model.capacity() / type.itemSize();
      int step = Math.min(1 + random.nextInt(3), length / count);
      int start = random.nextInt(length - (count - 1) * step);
      NdArray slice =
          base.view(type).get(Index.range(start, start + (count - 1) * step + 1).step(step));
      return random.nextInt(4) == 0
          ? new Slice(slice.flip(), model, start + (count - 1) * step, -step)
          : new Slice(slice, model, start, step);
    }

    long[] values() {
      int size = array.dtype().itemSize();
      long[] values = new long[(int) array.size()];
      for (int i = 0; i < values.length; i++) {
        for (int place = size - 1; place >= 0; place--) {
          long next = model.get((start + i * step) * size + place);
          values[i] = place == size - 1 ? next : (values[i] << 8) | (next & 0xff);
        }
      }
      return values;
    }

    void expect(IntToLongFunction value) {
      int size = array.dtype().itemSize();
      for (int i = 0; i < array.size(); i++) {
        for (int place = 0; place < size; place++) {
          model.put((start + i * step) * size + place, (byte) (value.applyAsLong(i) >> 8 * place));
        }
      }
    }
  }

  /** The sizes are those of a tiny array, of one that gets undo logs, and of one off the heap. */
  @ParameterizedTest
  @ValueSource(ints = {64, 1 << 15, 3 << 17})
  @Tag("sweep")
  @Tag("full-opencl")
  void writesThroughAnyViewReachTheOthersAndNoEarlierResult(int bytes) {
    List<DType> storages = List.of(INT8, INT16, FLOAT32, INT64, COMPLEX128);
    int programs = bytes > 1 << 15 ? 5 : 40;
    for (int seed : Sweep.every(21, IntStream.range(0, programs).boxed().toList())) {
      try (Scope scope = Nd.scope()) {
        runProgram(storages.get((seed + bytes) % storages.size()), bytes, new Random(seed));
      }
    }
  }

  private static void runProgram(DType storage, int bytes, Random random) {
    ByteBuffer model = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    random.nextBytes(model.array());
    NdArray base =
        Nd.frombuffer(
            model.duplicate().order(model.order()), storage, Shape.of(bytes / storage.itemSize()));
    List<NdArray> pending = new ArrayList<>();
    List<long[]> expected = new ArrayList<>();
    for (int turn = 0; turn < 16; turn++) {
      DType to = INTEGERS.get(random.nextInt(4));
      DType from = INTEGERS.get(random.nextInt(4));
      int most = bytes / Math.max(to.itemSize(), from.itemSize());
      int count = new int[] {1, 3, most / 8, most - 1, most}[random.nextInt(5)];
      Slice target = Slice.of(base, model, to, count, random);
      Slice source = Slice.of(base, model, from, count, random);
      long[] old = target.values();
      long[] given = source.values();
      int place = random.nextInt(count);
      switch (random.nextInt(8)) {
        case 0 -> {
          target.array.assign(source.array);
          target.expect(i -> given[i]);
        }
        case 1 -> {
          target.array.addInPlace(source.array);
          target.expect(i -> old[i] + given[i]);
        }
        case 2 -> {
          target.array.fill(-7);
          target.expect(i -> -7);
        }
        case 3 -> {
          target.array.setLong(place, 5);
          target.expect(i -> i == place ? 5 : old[i]);
        }
        case 4 -> {
          target.array.at(new int[] {place}).set(source.array.get(":1"));
          target.expect(i -> i == place ? given[0] : old[i]);
        }
        default -> {
          pending.add(target.array.bitwiseXor(source.array));
          expected.add(IntStream.range(0, count).mapToLong(i -> old[i] ^ given[i]).toArray());
        }
      }
    }
    assertThat(base.view(INT8).toByteArray()).isEqualTo(model.array());
    for (int i = 0; i < pending.size(); i++) {
      assertThat(pending.get(i).toLongArray()).isEqualTo(expected.get(i));
    }
  }

  @Test
  void thePartsOfAComplexArrayAreWritable() {
    NdArray z = Nd.arange(3.0).add(Complex.of(0, 5));
    NdArray before = z.real().add(z.imag());
    z.imag().assign(z.real().flip());
    Nd.real(z).addInPlace(z.imag());
    z.imag().setDouble(2, -1);
    assertThat(z.view(FLOAT64).toDoubleArray()).containsExactly(2, 2, 2, 1, 2, -1);
    assertThat(before.toDoubleArray()).containsExactly(5, 6, 7);
  }

  @Test
  void aRealArrayIsItsOwnRealPartAndHasNoImaginaryOneToWrite() {
    NdArray x = Nd.zeros(2);
    x.real().fill(3);
    assertThat(x.toDoubleArray()).containsOnly(3);
    assertThatIllegalStateException().isThrownBy(() -> x.imag().fill(1));
    assertThat(x.broadcastTo(Shape.of(2, 2)).view(COMPLEX128).real().isReadOnly()).isTrue();
  }

  @Test
  void anAssignmentToTheSameBytesConverts() {
    NdArray x = Nd.asarray(new float[] {1.5f, -2});
    assertThat(x.view(INT32).assign(x).toIntArray()).containsExactly(1, -2);
  }

  @Test
  void anyByteButZeroIsTrue() {
    NdArray flags = Nd.tile(Nd.asarray(new byte[] {0, 2, -128, 1}), 100).view(BOOL);
    assertThat(flags.sum().getLong()).isEqualTo(300);
    assertThat(flags.countNonzero().getLong()).isEqualTo(300);
    assertThat(flags.equal(true).logicalNot().sum().getLong()).isEqualTo(100);
    assertThat(flags.get("1:4").all().getBoolean()).isTrue();
    assertThat(flags.argmax().getLong()).isEqualTo(1);
    assertThat(Nd.flatnonzero(flags).size()).isEqualTo(300);
    assertThat(Nd.cumulativeSum(flags).getLong(-1)).isEqualTo(300);
    assertThat(Nd.argsort(flags.get(":4")).toIntArray()).containsExactly(0, 1, 2, 3);
    assertThat(Nd.bincount(flags).toIntArray()).containsExactly(100, 300);
    assertThat(Nd.dot(flags, Nd.ones(400, INT32)).getLong()).isEqualTo(300);
    assertThat(flags.get(":4").toBooleanArray()).containsExactly(false, true, true, true);
    assertThat(flags.get(":4").toByteArray()).containsExactly(0, 1, 1, 1);
  }

  @Test
  void aViewCanBeMapped() {
    NdArray x = Nd.zeros(Shape.of(16), UINT8, UsmType.SHARED);
    NdArray before = x.add(1);
    try (Mapping host = x.view(INT64).get("1:").map()) {
      host.buffer().putLong(0, -1);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> x.view(INT64))
          .withMessageContaining("copy()");
    }
    assertThat(x.view(INT64).toLongArray()).containsExactly(0, -1);
    assertThat(before.toIntArray()).containsOnly(1);
  }

  @Test
  void bitsHaveNoGradientEvenThroughAnEarlierView() {
    assertNoGradient(x -> x.view(FLOAT32).sum());
    NdArray buffer = Nd.zeros(2);
    NdArray bits = buffer.view(INT64);
    NdArray singles = buffer.view(FLOAT32);
    assertNoGradient(x -> buffer.assign(x).add(singles.sum()).sum());
    assertNoGradient(
        x -> {
          buffer.assign(x);
          bits.setLong(0, 0);
          return buffer.sum();
        });
  }

  private static void assertNoGradient(UnaryOperator<NdArray> f) {
    assertThatThrownBy(() -> Autodiff.grad(f, Nd.ones(2)))
        .isInstanceOf(UnsupportedOperationException.class);
  }
}
