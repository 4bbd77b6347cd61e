package org.ndcl.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Nd;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.support.NumPyScript;

/** Compares {@code NdArray.toString()} with the cases that {@code printing_fixture.py} writes. */
class ArrayTextTest {
  @Test
  void printsWhatNumPyPrints() throws IOException {
    try (InputStream fixture = getClass().getResourceAsStream("/fixtures/printing.tsv")) {
      assertAllMatch(new String(fixture.readAllBytes(), UTF_8).lines().toList());
    }
  }

  @Test
  @Tag("host")
  @Tag("numpy")
  @Tag("full")
  void printsRandomArraysAsNumPyDoes(@TempDir Path folder) throws Exception {
    Path cases = folder.resolve("random.tsv");
    NumPyScript.run("printing_fixture.py", cases, "--random", 2000);
    assertAllMatch(Files.readAllLines(cases));
  }

  @Test
  void printsAViewInItsOwnOrder() {
    assertThat(Nd.asarray(new long[][] {{1, 2, 3}, {4, 5, 60}}).get("::-1, 1:").transpose())
        .hasToString("[[ 5  2]\n [60  3]]");
  }

  @Test
  @Tag("host")
  void ignoresTheLocale() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("ar-EG"));
    try {
      assertThat(Nd.asarray(new double[] {1234.5, 1e-5})).hasToString("[1.2345e+03 1.0000e-05]");
    } finally {
      Locale.setDefault(before);
    }
  }

  private static void assertAllMatch(List<String> cases) {
    assertThat(cases).isNotEmpty().allSatisfy(ArrayTextTest::assertMatches);
  }

  private static void assertMatches(String line) {
    String[] fields = line.split("\t", -1);
    DType dtype = DType.of(fields[0]);
    Shape shape = parseShape(fields[1]);
    byte[] repeating = HexFormat.of().parseHex(fields[2]);
    byte[] bytes = new byte[(int) shape.size() * dtype.itemSize()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = repeating[i % repeating.length];
    }
    assertThat(Nd.frombuffer(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN), dtype, shape))
        .hasToString(fields[3].replace('|', '\n'));
  }

  private static Shape parseShape(String dimensions) {
    return dimensions.isEmpty()
        ? Shape.of()
        : Shape.of(Arrays.stream(dimensions.split(",")).mapToLong(Long::parseLong).toArray());
  }
}
