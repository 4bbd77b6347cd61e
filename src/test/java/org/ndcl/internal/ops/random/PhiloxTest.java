package org.ndcl.internal.ops.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Distribution;
import org.ndcl.internal.backend.Distribution.Continuous;
import org.ndcl.internal.backend.Distribution.Discrete;
import org.ndcl.internal.backend.Distribution.Law;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.create.Creation;
import org.ndcl.internal.ops.host.ElementReads;

/** Sets keys and counters that no seed is known to reach. */
@Tag("schedules")
class PhiloxTest {
  /** With a span of 2^64 - 1 from 1, an integer is its word. */
  private static final Discrete WORDS = new Discrete(1, -1);

  /** The counter, key and result of the three rows for philox4x32 10 in Random123's kat_vectors. */
  @ParameterizedTest
  @CsvSource({
    "0 0 0 0, 0 0, 6627e8d5 e169c58d bc57ac4c 9b00dbd8",
    "ffffffff ffffffff ffffffff ffffffff, ffffffff ffffffff, 408f276d 41c83b0e a20bc7c6 6d5451fd",
    "243f6a88 85a308d3 13198a2e 03707344, a4093822 299f31d0, d16cfe09 94fdcceb 5001e420 24126ea1"
  })
  void matchesThePublishedAnswersInEveryLane(String counter, String key, String result) {
    for (int block = 0; block < 9; block++) {
      Philox source = new Philox(halves(key)[0], halves(counter)[0] - block, halves(counter)[1]);
      long[] words = draw(source, WORDS, DType.INT64, 2 * block + 2, long[].class);
      assertThat(words).endsWith(halves(result));
    }
  }

  @ParameterizedTest
  @CsvSource({"FLOAT32, 1e-4", "FLOAT64, 2e-13"})
  void theExtremeWordsGiveFiniteNumbers(DType type, double percentage) {
    int bits = Byte.SIZE * type.itemSize();
    double least = Math.scalb(0.5, -bits);
    double longest = -Math.log(least);
    assertThat(first(0, Law.EXPONENTIAL, type)[0]).isCloseTo(longest, withinPercentage(percentage));
    assertThat(first(-1, Law.EXPONENTIAL, type)[0]).isCloseTo(least, withinPercentage(percentage));
    double[] farthest = first(0, Law.NORMAL, type);
    double radius = Math.sqrt(2 * longest);
    assertThat(farthest[0]).isCloseTo(radius, withinPercentage(percentage));
    assertThat(farthest[1]).isCloseTo(radius * 2 * Math.PI * least, withinPercentage(percentage));
    assertThat(first(-1, Law.NORMAL, type)[0])
        .isCloseTo(Math.sqrt(2 * least), withinPercentage(percentage));
  }

  @Test
  void theExtremeWordsGiveTheEndsOfTheUnitInterval() {
    assertThat(first(0, Law.UNIFORM, DType.FLOAT32)).containsOnly(0);
    assertThat(first(-1, Law.UNIFORM, DType.FLOAT32)).containsOnly(Math.nextDown(1f));
  }

  /** The two elements that come from a block whose halves both have the given bits. */
  private static double[] first(long half, Law law, DType type) {
    return draw(sourceOf(half), new Continuous(law, 0, 1), type, 2, double[].class);
  }

  /** Runs the rounds backwards, under the key 0. The factors are the multipliers' inverses. */
  private static Philox sourceOf(long half) {
    int[] words = {(int) half, (int) (half >>> 32), (int) half, (int) (half >>> 32)};
    for (int round = 9; round >= 0; round--) {
      int word0 = words[3] * 0x991a7cdb;
      int word2 = words[1] * 0x6d7cae67;
      int high0 = (int) (0xd2511f53L * Integer.toUnsignedLong(word0) >>> 32);
      int high1 = (int) (0xcd9e8d57L * Integer.toUnsignedLong(word2) >>> 32);
      words =
          new int[] {
            word0,
            words[0] ^ high1 ^ (round * 0x9e3779b9),
            word2,
            words[2] ^ high0 ^ (round * 0xbb67ae85)
          };
    }
    return new Philox(0, join(words[0], words[1]), join(words[2], words[3]));
  }

  private static <T> T draw(
      Philox source, Distribution distribution, DType type, int length, Class<T> arrayType) {
    try (Temporaries owner = new Temporaries()) {
      Tensor x = owner.own(Creation.allocate(Shape.of(length), type, new Options("draw")));
      Variates.fill(x, source, distribution);
      Tensor onHost = owner.own(Copying.copy(x, new Options("draw").add(JvmBackend.INSTANCE)));
      return ElementReads.flat("draw", onHost, arrayType);
    }
  }

  private static long[] halves(String hex) {
    int[] words =
        Arrays.stream(hex.split(" ")).mapToInt(w -> Integer.parseUnsignedInt(w, 16)).toArray();
    long[] halves = new long[words.length / 2];
    Arrays.setAll(halves, i -> join(words[2 * i], words[2 * i + 1]));
    return halves;
  }

  private static long join(int low, int high) {
    return (long) high << 32 | Integer.toUnsignedLong(low);
  }
}
