package org.ndcl.elementwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT16;
import static org.ndcl.core.DType.INT32;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.support.Fixtures;
import org.ndcl.support.ModelledArray;
import org.ndcl.support.NaiveArray;
import org.ndcl.support.NaiveElements;
import org.ndcl.support.Sweep;

/**
 * Conversions. Each pair of dtypes is a kernel, so the sample of the sweep is a diagonal of the
 * table that still meets every source and target.
 */
@Tag("sweep")
class CastTest {
  private static final int DIAGONAL = 14;

  @ParameterizedTest
  @EnumSource
  void everyConversionMatchesNumPy(DType source) {
    List<String[]> rows =
        Fixtures.rows("casts.txt").stream().filter(row -> DType.of(row[0]) == source).toList();
    assertThat(rows).hasSize(DType.values().length);
    for (String[] row : rows) {
      DType target = DType.of(row[1]);
      if (!isTried(source, target)) {
        continue;
      }
      assertThat(NaiveElements.read(Fixtures.vector(row[3], source).astype(target)))
          .as("%s to %s", source, target)
          .isEqualTo(NaiveElements.read(Fixtures.vector(row[4], target)));
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyConversionRoundsWrapsAndSaturatesAtTheEdges(DType source) {
    List<Object> values = NaiveElements.edgeCases(source);
    ModelledArray input = ModelledArray.of(NaiveArray.of(source, Shape.of(values.size()), values));
    input.assertAgrees();
    for (DType target : DType.values()) {
      if (isTried(source, target)) {
        input.cast(target, Order.C).assertAgrees();
      }
    }
  }

  @Test
  void everyHalfSurvivesTheWayThroughFloat() {
    ByteBuffer bits = ByteBuffer.allocate(2 << Short.SIZE).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < 1 << Short.SIZE; i++) {
      bits.putShort(2 * i, (short) i);
    }
    NdArray halves = Nd.frombuffer(bits, FLOAT16, Shape.of(1 << Short.SIZE));
    List<Object> expected = NaiveElements.read(halves);
    assertThat(NaiveElements.read(halves.astype(FLOAT32))).isEqualTo(expected);
    assertThat(NaiveElements.read(halves.astype(FLOAT32).astype(FLOAT16))).isEqualTo(expected);
  }

  @Test
  void aCopyKeepsThePayloadOfNan() {
    float payload = Float.intBitsToFloat(0x7fc12345);
    float[] copied = Nd.asarray(new float[] {1, payload}).flip().copy().toFloatArray();
    assertThat(Float.floatToRawIntBits(copied[0])).isEqualTo(0x7fc12345);
  }

  @Test
  void anyByteButZeroIsTrue() {
    NdArray flags = Nd.frombuffer(ByteBuffer.wrap(new byte[] {0, 2, -128}), BOOL, Shape.of(3));
    assertThat(flags.astype(INT32).toIntArray()).containsExactly(0, 1, 1);
    assertThat(flags.getLong(2)).isEqualTo(1);
    assertThat(flags.astype(INT16).toShortArray()).containsExactly(0, 1, 1);
  }

  private static boolean isTried(DType source, DType target) {
    return Sweep.isWhole() || (source.ordinal() + target.ordinal()) % DIAGONAL == 1;
  }
}
