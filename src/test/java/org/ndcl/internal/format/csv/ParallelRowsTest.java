package org.ndcl.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.internal.format.Input;

/** One reader of the whole file is the oracle. */
@Tag("host")
class ParallelRowsTest {
  /** More than a batch on any machine. */
  private static final int LENGTH = 2_200_000;

  private static final String LONG_CELL = "x".repeat(200);

  @TempDir Path folder;

  /** FastCSV has another parser for tabs. */
  @ParameterizedTest
  @ValueSource(chars = {',', '\t'})
  void piecesGiveTheSameRowsAndLines(char delimiter) throws IOException {
    String[] lines = {
      "\n", "\r", "# a \"comment\r\n", "\ufeff\u00e9,\"b\"\"\"\n", LONG_CELL + ",1\r\n"
    };
    Random random = new Random(1);
    StringBuilder text = new StringBuilder("\ufeffa title\n");
    while (text.length() < LENGTH) {
      text.append(lines[random.nextInt(lines.length)]);
    }
    String cutWithinQuotes = "1,\"" + (LONG_CELL + "\n").repeat(700) + "\"\n";

    assertSameRows(text.toString().replace(',', delimiter), UTF_8, delimiter);
    text.insert(text.indexOf("\n", 200_000) + 1, cutWithinQuotes);
    assertSameRows(text.toString().replace(',', delimiter), UTF_8, delimiter);
  }

  @Test
  void otherEncodingsAndLongRowsAreReadWhole() throws IOException {
    assertSameRows(("\u0a0a," + LONG_CELL + "\n").repeat(LENGTH / 400), UTF_16, ',');
    assertSameRows(("x".repeat(100_000) + ",1\n").repeat(LENGTH / 100_000), UTF_8, ',');
  }

  @Test
  void anErrorHasItsLineInTheFile() throws IOException {
    String text = (LONG_CELL + ",1\n").repeat(11_000) + "2,\"open\n";
    try (Input file = Input.of(Files.writeString(folder.resolve("x.csv"), text))) {
      ParallelRows rows = new ParallelRows(file, new CsvSettings(), ',');
      for (int line = 1; line <= 11_000; line++) {
        rows.next();
      }
      assertThatIOException().isThrownBy(rows::next).withMessageMatching("line 11001 \\D+");
    }
  }

  private void assertSameRows(String text, Charset charset, char delimiter) throws IOException {
    CsvSettings settings = new CsvSettings();
    settings.skipRows = 1;
    try (Input file = Input.of(Files.writeString(folder.resolve("x.csv"), text, charset))) {
      ParallelRows actual = new ParallelRows(file, settings, delimiter);
      CsvRows expected = new CsvRows(file, settings, delimiter);
      for (CsvRow row = expected.next(); row != null; row = expected.next()) {
        CsvRow other = actual.next();
        if (!row.equals(other)) {
          assertThat(other).isEqualTo(row);
        }
      }
      assertThat(actual.next()).isNull();
    }
  }
}
