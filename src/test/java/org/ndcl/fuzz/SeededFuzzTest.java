package org.ndcl.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The quick form of {@link GuidedFuzzTest}: each target's seeds, and blind changes to them. */
@Tag("host")
class SeededFuzzTest {
  private static final int INPUTS = 250;

  private final Random random = new Random(1);

  @ParameterizedTest
  @EnumSource
  void theOracleHolds(FuzzTarget.Name name, @TempDir Path folder) throws IOException {
    FuzzTarget target = name.in(folder);
    List<byte[]> seeds = target.seeds();
    int accepted = 0;
    for (int i = 0; i < INPUTS; i++) {
      byte[] seed = seeds.get(i % seeds.size());
      byte[] input = i < seeds.size() ? seed : mutate(seed, target.words());
      try {
        accepted += target.check(input) ? 1 : 0;
      } catch (IOException | RuntimeException | AssertionError finding) {
        throw new AssertionError("for the input " + HexFormat.of().formatHex(input), finding);
      }
    }
    assertThat(accepted).as("inputs accepted").isStrictlyBetween(seeds.size(), INPUTS);
  }

  private byte[] mutate(byte[] seed, List<String> words) {
    StringBuilder text = new StringBuilder(new String(seed, ISO_8859_1));
    do {
      int at = random.nextInt(text.length() + 1);
      String word = words.get(random.nextInt(words.size()));
      switch (random.nextInt(4)) {
        case 0 -> text.insert(at, word);
        case 1 -> text.replace(at, at + word.length(), word);
        case 2 -> text.delete(at, at + 1 + random.nextInt(3));
        default -> text.replace(at, at + 1, Character.toString(random.nextInt(256)));
      }
    } while (random.nextInt(3) == 0);
    return text.toString().getBytes(ISO_8859_1);
  }
}
