package org.ndcl.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.core.DType;

/** Every kind of memory, accessed as every type, against a {@code ByteBuffer}. */
@Tag("host")
class HostBytesTest {
  private static final int BYTES = 512;

  private final Random random = new Random(1);

  @Test
  void singleValuesAreTheBytesOfAnyMemory() {
    for (HostBytes memory : everyKind()) {
      ByteBuffer expected = fill(memory);
      for (int trial = 0; trial < 200; trial++) {
        int size = 1 << random.nextInt(4);
        int offset = random.nextInt(BYTES / size) * size;
        long bits = random.nextLong();
        memory.putBits(offset, size, bits);
        for (int i = 0; i < size; i++) {
          expected.put(offset + i, (byte) (bits >> (Byte.SIZE * i)));
        }
        int at = offset & -Long.BYTES;
        assertThat(memory.bitsAt(offset, size)).isEqualTo(bits << -8 * size >> -8 * size);
        assertThat(Double.doubleToRawLongBits(memory.getDouble(at)))
            .isEqualTo(expected.getLong(at));
        assertThat(Float.floatToRawIntBits(memory.getFloat(at + 4)))
            .isEqualTo(expected.getInt(at + 4));
      }
      assertThat(contents(memory)).isEqualTo(expected);
    }
  }

  @Test
  void runsMoveWithAnyStep() {
    for (HostBytes memory : everyKind()) {
      for (int step : new int[] {1, 3, -1, 0}) {
        ByteBuffer expected = fill(memory);
        int first = step < 0 ? 30 : 2;
        double[] doubles = new double[21];
        int[] ints = new int[21];
        short[] shorts = new short[21];
        memory.read(8L * first, 8L * step, doubles, 1, 20);
        memory.read(4L * first, 4L * step, ints, 1, 20);
        memory.read(2L * first, 2L * step, shorts, 1, 20);
        for (int i = 0; i < 20; i++) {
          int index = first + i * step;
          assertThat(Double.doubleToRawLongBits(doubles[i + 1]))
              .isEqualTo(expected.getLong(8 * index));
          assertThat(ints[i + 1]).isEqualTo(expected.getInt(4 * index));
          assertThat(shorts[i + 1]).isEqualTo(expected.getShort(2 * index));
        }
        memory.write(8L * (first + 1), 8L * step, doubles, 1, 20);
        memory.write(4L * (first + 1), 4L * step, ints, 1, 20);
        for (int i = 0; i < 20; i++) {
          expected.putDouble(8 * (first + 1 + i * step), doubles[i + 1]);
        }
        for (int i = 0; i < 20; i++) {
          expected.putInt(4 * (first + 1 + i * step), ints[i + 1]);
        }
        assertThat(contents(memory)).isEqualTo(expected);
      }
    }
  }

  @Test
  void bytesAreCopiedBetweenAnyKindsAtAnyOffsets() {
    for (HostBytes from : everyKind()) {
      for (HostBytes to : everyKind()) {
        for (int unit = 1; unit <= Long.BYTES; unit *= 2) {
          ByteBuffer source = fill(from);
          ByteBuffer expected = fill(to).put(5 * unit, source, 3 * unit, 41 * unit);
          from.copyTo(3L * unit, to, 5L * unit, 41L * unit);
          assertThat(contents(to)).isEqualTo(expected);
        }
      }
    }
  }

  private static List<HostBytes> everyKind() {
    List<HostBytes> all = new ArrayList<>();
    all.add(BufferWindows.over(ByteBuffer.allocateDirect(BYTES)));
    for (DType type : DType.values()) {
      all.add(HeapArray.of(type, BYTES / type.itemSize()));
    }
    return all;
  }

  private ByteBuffer fill(HostBytes memory) {
    byte[] bytes = new byte[BYTES];
    random.nextBytes(bytes);
    memory.write(0, 1, bytes, 0, BYTES);
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  private static ByteBuffer contents(HostBytes memory) {
    ByteBuffer bytes = ByteBuffer.allocate(BYTES);
    memory.copyTo(0, BufferWindows.over(bytes), 0, BYTES);
    return bytes;
  }
}
