package org.ndcl.io.csv;

import static java.lang.Double.NaN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.core.Order;
import org.ndcl.io.Csv;

/** The shape of a loaded table, its delimiter, its charset and the choice of columns. */
@Tag("host")
class CsvLoadTest extends CsvLoads {
  @Test
  void readsASpreadsheetsExport() throws IOException {
    assertLoads("\uFEFFa;b\r\n1,5;2\r\n3;\r\n\r\n", DEFAULT, 2, 1.5, 2, 3, NaN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.5,2\n-3,4",
        "1.5,2\r-3,4\r",
        "\uFEFF1.5,2\n-3,4\n",
        "1,5;2\n-3;4\n",
        "1.5;2\n\u22123;+4.\n",
        "a b\tc, d\n1,5\t2\n-3\t4\n",
        "  1.5   2 \n -3 \t 4\n",
        "\"a b\" c\n1.5 2\n-3 4\n",
        "1.5, 2\n-3,\t4\n",
        "\"a\", \"b,\nc\"\n\"1.5\", \"2\"\n\"-3\" ,\"4\"\n",
        "a,b\n\"1,5\",2\n-3,4\n",
        "Means; by year, month, day\n\na,b\n1.5,2\n-3,4\n",
        "Title,\n,\na,b\n1.5,2\n-3,4\n",
        "sep=;\nRows;2;of 9\na;b\n1.5;2\n-3;4\n",
        "# it's, \"odd\n#####\n1.5,2 # first, of two\n  # indented\n# 7,8\n-3,4\n",
        "### a b\n1.5 2 # first\n-3 4\n",
        "\n1.5,2\n\n  \n-3,4\n,\n",
        "Run 4\na\tb\n1.5\t2\n-3\t4\n",
        "Run 4\nDay 2\n2020 results\na,b\n1.5,2\n-3,4\n",
        "Sensor 1\tSensor 2\n1.5\t2\n-3\t4\n",
        "Means for June, 2020\nx y\n1.5 2\n-3 4\n",
        "1.500\t2.000\n-3.000\t4.000\n",
        "a,b,\n1.5,2,\n-3,4,\n",
        "a,b\n1.5,2,\n-3,4,\n",
        ",b\n1.5,2\n-3,4\n",
        "mass,25%\n1.5,2\n-3,4\n"
      })
  void readsOneTableHoweverItIsWritten(String text) throws IOException {
    assertLoads(text, DEFAULT, 2, 1.5, 2, -3, 4);
  }

  @Test
  void decodesByTheByteOrderMarkAndPassesOverAHeaderThatIsNotUtf8() throws IOException {
    Path wide = Files.writeString(folder.resolve("wide"), "\uFEFFé\tb\n1\t2\n", UTF_16LE);
    Path latin = Files.writeString(folder.resolve("latin"), "é,b\n1,2\n", ISO_8859_1);

    assertThat(Csv.load(wide, DEFAULT.columns("é")).toDoubleArray()).containsExactly(1);
    assertThat(Csv.load(latin).toDoubleArray()).containsExactly(1, 2);
  }

  @Test
  void decodesByTheGivenCharset() throws IOException {
    Csv.Format size = DEFAULT.columns("Größe €");
    for (Charset charset : List.of(Charset.forName("windows-1252"), UTF_16LE, UTF_16BE)) {
      Path file = Files.writeString(folder.resolve("x.csv"), "a;Größe €\n1;2,5\n", charset);

      assertThatIOException()
          .isThrownBy(() -> Csv.load(file, size))
          .withMessageContaining("charset(...)");
      assertThat(Csv.load(file, size.charset(charset)).toDoubleArray()).containsExactly(2.5);
    }
    assertLoads("\uFEFFa;Größe €\n1;2,5\n", size.charset(ISO_8859_1), 1, 2.5);
  }

  @Test
  void alwaysGivesTwoDimensions() throws IOException {
    assertLoads("7", DEFAULT, 1, 7);
    assertLoads("1,2,3", DEFAULT, 3, 1, 2, 3);
    assertLoads("Mass in kg\n1.125\n\"\"\n3\n", DEFAULT, 1, 1.125, NaN, 3);
    assertLoads("a,b,c\n", DEFAULT, 3);
    assertLoads("Title\na,b,c\n", DEFAULT, 3);
    assertLoads("", DEFAULT, 0);
    assertThat(Csv.load(write("1,2,3\n4,5,6"), Order.F).isContiguous(Order.F)).isTrue();
  }

  @Test
  void choosesColumns() throws IOException {
    String shares = "Close\nDate,Open,Close\n19 Sep 2003,1.5,2\nItem #3,3,4\n";

    assertLoads(shares, DEFAULT.columns("close", "Open"), 2, 2, 1.5, 4, 3);
    assertLoads(shares, DEFAULT.columns(2, 2), 2, 2, 2, 4, 4);
    assertLoads("Jan 2020,5\nFeb 2020,6\n", DEFAULT.columns(1), 1, 5, 6);
    assertLoads("# x y\n1 2\n", DEFAULT.columns("y"), 1, 2);
    assertLoads("left,right\nt,T\n1,2\n", DEFAULT.columns("T"), 1, 2);
    assertRefused(shares, DEFAULT, "line 3, column 1 (\"Date\"): \"19 Sep 2003\"", "columns(...)");
    assertRefused(shares, DEFAULT.columns("Low"), "no column \"Low\" among \"Date\", \"Open\"");
    assertRefused(shares, DEFAULT.columns(3), "no position 3");
    assertRefused("a,a\n1,2\n", DEFAULT.columns("a"), "more than one column \"a\"");
    assertRefused("year,n\n2020,5\n2021,6\n", DEFAULT.columns("2020"), "no column \"2020\"");
  }

  @Test
  void takesOtherDelimitersAndComments() throws IOException {
    assertLoads("% note\n1|2\n", DEFAULT.delimiter('|').comments('%'), 2, 1, 2);
    assertLoads("#1,5\n#2,6\n", DEFAULT.comments('\0').columns(1), 1, 5, 6);
  }

  @Test
  void aFormatRefusesWhatNoFileCouldMean() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DEFAULT.delimiter('.'))
        .withMessageStartingWith("Csv.Format.delimiter: '.' is not allowed");
    assertThatIllegalArgumentException().isThrownBy(() -> DEFAULT.decimal(',').thousands(','));
    assertThatIllegalArgumentException().isThrownBy(() -> DEFAULT.columns(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> DEFAULT.columns("a").header(false));
  }
}
