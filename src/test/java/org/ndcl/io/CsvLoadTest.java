package org.ndcl.io;

import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;

@Tag("host")
class CsvLoadTest {
  @TempDir Path folder;

  @Test
  void readsExponents() throws IOException {
    assertLoads("1e+05,2.5E-3\n-.5,inf\n", DEFAULT, 2, 100000, 0.0025, -0.5, POSITIVE_INFINITY);
  }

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
        "# it's, \"odd\n#####\n1.5,2 # first, of two\n  # indented\n#7,8\n-3,4\n",
        "### a b\n1.5 2 # first\n-3 4\n",
        "1.5,2\n\n  \n,\n-3,4\n,\n",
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
  void alwaysGivesTwoDimensions() throws IOException {
    assertLoads("7", DEFAULT, 1, 7);
    assertLoads("1,2,3", DEFAULT, 3, 1, 2, 3);
    assertLoads("Mass in kg\n1.125\n\"\"\n\n3\n", DEFAULT, 1, 1.125, NaN, 3);
    assertLoads("a,b,c\n", DEFAULT, 3);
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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1d", "1f", "0x1p3", "1_000", "1e", "1.2.3", "--1", ".", "-", "(5)", "5-", "12%", "$5", "１",
        "***", "n/a", "#N/A", "#DIV/0!", "#WERT!", "####", "1.#INF", "about 5"
      })
  void aCellThatIsNoNumberNamesItsPlaceAndTheOption(String cell) throws IOException {
    String text = "a,b\n\n" + cell + ",2\n3,4\n";

    assertRefused(text, DEFAULT, "line 3, column 1 (\"a\")", "missing(\"" + cell + "\")");
    assertRefused(cell + ",2\n3,-4\n", DEFAULT, "line 1, column 1");
    assertLoads(text, DEFAULT.missing(cell), 2, NaN, 2, 3, 4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "n/a,n/a\n1,2\n",
        "***,***\n1,2\n",
        "1d,2f\n1,2\n",
        "oops,\n1,2\n",
        "oops\n1,2\n3,4\n",
        "1;2\n3,4\n5,6\n",
        "7\n1,2\n3,4\n",
        "about 5\n2\n3\n",
        "NA\n2\n",
        "1,2\na,b\n3,4\n5\n"
      })
  void aBadFirstRowIsNoHeaderAndNoTitle(String text) {
    assertRefused(text, DEFAULT, "line 1");
  }

  @Test
  void onlyOneRowIsAHeader() throws IOException {
    String units = "# made today\na,b\nkg,m\n1,2\n";

    assertRefused(units, DEFAULT, "line 3, column 1", "skipRows(3)");
    assertLoads(units, DEFAULT.skipRows(3).delimiter(','), 2, 1, 2);
    assertRefused(units + "x,4\n", DEFAULT.skipRows(3), "line 5, column 1");
    assertRefused(units, DEFAULT.skipRows(9), "fewer lines than skipRows(9)");
  }

  @Test
  void stopsAtAFirstRowThatMayBeEither() throws IOException {
    for (String first : new String[] {"2001,2002", "0,1", "\"7\",\"9\""}) {
      String text = first + "\n1.5,2.5\n";
      assertRefused(text, DEFAULT, "line 1", "header(true) or header(false)");
      assertLoads("Title\n" + text, DEFAULT.header(true), 2, 1.5, 2.5);
      assertThat(Csv.load(write(text), DEFAULT.header(false)).shape()).isEqualTo(Shape.of(2, 2));
    }
    assertRefused("land,2001,2002\nPeru,1,2\n", DEFAULT.columns(1, 2), "a header or data");
    assertRefused("id,10,20\n1,5,6\n", DEFAULT.columns(1, 2), "a header or data");
    assertLoads("land,2001,2002\nPeru,1,2\n", DEFAULT.columns("2002"), 1, 2);
    assertLoads("2001 2002\n2003 2004\n", DEFAULT, 2, 2001, 2002, 2003, 2004);
    assertLoads("0,1,2\n3,4,5\n", DEFAULT, 3, 0, 1, 2, 3, 4, 5);
  }

  @Test
  void stopsAtAMarkThatMayGroupThousands() throws IOException {
    assertRefused("7;1,234\n", DEFAULT, "line 1, column 2: \"1,234\" may be 1.234 or 1234");
    assertRefused("7;1.234\n", DEFAULT, "decimal('.') or thousands('.')");
    assertRefused("7,\"1,234\"\n", DEFAULT, "decimal(',') or thousands(',')");
    assertRefused("0.5;1,234\n", DEFAULT, "\"1,234\" is not a number with decimal('.')");
    assertRefused("0,5;1.234,5\n", DEFAULT, "decimal(',').thousands('.') reads it as 1234.5");
    assertRefused("7;1,23\n", DEFAULT.thousands(','), "\"1,23\"");
    assertLoads("7;1,234\n", DEFAULT.decimal(','), 2, 7, 1.234);
    assertLoads("7,\"12,34,567.5\"\n", DEFAULT.thousands(','), 2, 7, 1234567.5);
    assertLoads("7,0.5\n", DEFAULT.thousands(','), 2, 7, 0.5);
    assertLoads("7,500\n12\n", DEFAULT.thousands(','), 1, 7500, 12);
    assertLoads("7;1.234\n", DEFAULT.thousands('.'), 2, 7, 1234);
    assertLoads("1\u00A0234,5;2 000\n", DEFAULT.thousands(' '), 2, 1234.5, 2000);
  }

  @Test
  void anyRowMaySettleTheDecimalMark() throws IOException {
    NdArray x = Csv.load(write("1,234;7\n".repeat(500) + "0,5;7\n"));

    assertThat(x.getDouble(0, 0)).isEqualTo(1.234);
  }

  @Test
  void stopsAtWhatMayBeACommentOrAFailedFormula() throws IOException {
    assertRefused("a;b\n1,5;2\n#YOK;3\n4,5;6\n", DEFAULT, "line 3", "missing(\"#YOK\")");
    assertLoads("a;b\n1,5;2\n#YOK;3\n", DEFAULT.missing("#YOK"), 2, 1.5, 2, Double.NaN, 3);
    assertLoads("#rate;50\n1,5;2\n# was;3\n#7,5;8\n", DEFAULT, 2, 1.5, 2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#1,5\n#2,6\n",
        "#1;5\n#2;6\n",
        "rank,n\n#1,5\n#2,6\n",
        "rank,n\n #1,5\n #2,6\n",
        "team,n\n#1 Fans,5\nRovers,6\n",
        "#ff0000,5\nblue,6\n",
        "team n\nRovers 5\n#2 6\n",
        "a;b\n#YOK;5\n2;6\n",
        "a;b;c\n1;5;x\n#YOK;6;y\n",
        "a;b;c\n1;5;7\n  #YOK;6;\n"
      })
  void stopsAtARowThatStartsWithTheCommentMark(String text) throws IOException {
    assertRefused(text, DEFAULT.columns(1), "may be a comment or a row", "comments('\\0')");
    assertLoads(text, DEFAULT.comments('\0').columns(1), 1, 5, 6);
    assertThat(Csv.load(write(text), DEFAULT.comments('#').columns(1)).size()).isLessThan(2);
  }

  @Test
  void aRowThatWasCommentedOutIsInNoDoubt() throws IOException {
    assertLoads("day,n\n#2020-01-01,4\n2020-01-02,5\n", DEFAULT.columns(1), 1, 5);
    assertLoads("#-1.5,4\n2.5,5\n#nan,6\n#note,1,2\n#a,b\n", DEFAULT, 2, 2.5, 5);
    assertLoads("#x,y\n", DEFAULT, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"#N/A", "#n/a", "#NA", "#N/A N/A", "#N/A Field Not Applicable"})
  void aMissingValueIsNoCommentInAnyRow(String cell) throws IOException {
    assertRefused(cell + ",2\n3,-4\n", DEFAULT, "line 1");
    assertRefused("a\n1\n" + cell + "\n2\n", DEFAULT, "line 3");
    assertLoads(cell + ",2\n3,-4\n", DEFAULT.missing(cell), 2, NaN, 2, 3, -4);
  }

  @Test
  void aTabEndsAFailedFormulaAmongSpaces() {
    assertRefused("1\t2\n#DIV/0!\t4\n", DEFAULT.delimiter(' '), "line 2, column 1");
  }

  @Test
  void aPaddedTitleIsNotTakenForTheHeader() throws IOException {
    for (String title : new String[] {"Report,,\n", "Report,,,,\n", "2020,,\n"}) {
      String text = title + "10,20,30\n1,2,3\n";
      assertRefused(text, DEFAULT.header(true), "a title or the header", "skipRows(1)");
      assertLoads(text, DEFAULT.skipRows(1).header(true), 3, 1, 2, 3);
    }
    assertLoads("Report,,\na,b,c\n1,2,3\n", DEFAULT.header(true), 3, 1, 2, 3);
    assertLoads("a,b,\n1,2,3\n", DEFAULT.header(true), 3, 1, 2, 3);
  }

  @Test
  void stopsAtTheHeaderThatPandasGivesNamelessColumns() throws IOException {
    assertRefused(",0\n0,1.5\n1,2.5\n", DEFAULT, "line 1", "header(true)");
    assertLoads(",0,1\n0,5,6\n", DEFAULT.header(true), 3, 0, 5, 6);
    assertLoads("0,1\n1,0.5\n", DEFAULT, 2, 0, 1, 1, 0.5);
  }

  @Test
  void aFormatThatGroupsByCommasReadsItsOwnFile() throws IOException {
    Path file = folder.resolve("grouped.csv");
    Csv.save(
        file, Nd.asarray(new int[][] {{1, 200, 300}, {640, 480, 100}}), DEFAULT.thousands(','));
    assertLoads(Files.readString(file), DEFAULT.thousands(','), 3, 1, 200, 300, 640, 480, 100);
  }

  @Test
  void stopsAtWhatMayBeOneColumnOfDecimalCommas() throws IOException {
    assertRefused("Mass, kg\n70,5\n81,25\n", DEFAULT, "line 2", "decimal(',')");
    assertRefused("1,5\n2,25\n", DEFAULT, "line 1 (\"1,5\")", "delimiter(',')", "decimal(',')");
    assertRefused("mass\n1,5\n2,25\n", DEFAULT, "line 1", "decimal(',')");
    assertRefused("mass\n1,5\n2,25\n", DEFAULT.header(true), "decimal(',')");
    assertRefused("mass\n1,5\n2,25\n", DEFAULT.columns("mass"), "decimal(',')");
    assertRefused("1,5\n2\n", DEFAULT, "line 2", "decimal(',')");
    assertLoads("mass\n1,5\n2\n", DEFAULT.decimal(','), 1, 1.5, 2);
    assertLoads("1,5\n2,25\n", DEFAULT.delimiter(','), 2, 1, 5, 2, 25);
    assertLoads("1,5\n2,-25\n", DEFAULT, 2, 1, 5, 2, -25);
    assertThat(Csv.load(write("1,5\n"), DType.INT32).toIntArray()).containsExactly(1, 5);
  }

  @Test
  void refusesBrokenRows() {
    assertRefused("1,2,3\n4,5\n", DEFAULT, "line 2 (\"4,5\") has 2 cells, but line 1");
    assertRefused("a,b\n1,2\n1,234,5\n3,4\n", DEFAULT, "line 3");
    assertRefused("1,2,3\n4,5,\"6\n", DEFAULT, "line 2 cannot be split");
  }

  @Test
  void takesOtherDelimitersAndComments() throws IOException {
    assertLoads("% note\n1|2\n", DEFAULT.delimiter('|').comments('%'), 2, 1, 2);
    assertLoads("#1,5\n#2,6\n", DEFAULT.comments('\0').columns(1), 1, 5, 6);
  }

  @Test
  void integersAreExact() throws IOException {
    Path file = write("9007199254740993,-9223372036854775808,9.007199254740993e15,12.0,0e99\n");

    assertThat(Csv.load(file, DType.INT64).toLongArray())
        .containsExactly(9007199254740993L, Long.MIN_VALUE, 9007199254740993L, 12, 0);
    for (String cell :
        new String[] {"1.5", "128", "-129", "nan", "1e999999999", "1e9999999999", ""}) {
      assertThatIOException()
          .isThrownBy(() -> Csv.load(write("1," + cell + ",3"), DType.INT8))
          .withMessageContainingAll("line 1, column 2", "INT8", "load it as FLOAT64");
    }
    assertThatIOException().isThrownBy(() -> Csv.load(write("-1"), DType.UINT64));
    assertThatIOException().isThrownBy(() -> Csv.load(write("2"), DType.BOOL));
  }

  @Test
  void narrowFloatsAreRoundedOnce() throws IOException {
    Path nearFloatTie = write("1.00000005960464477539062500001");
    assertThat(Csv.load(nearFloatTie, DType.FLOAT32).getDouble()).isEqualTo(1 + 0x1p-23);

    Path nearHalfTies = write("1.00048828125000000000001 1.00048828125 -1.00146484374999999999999");
    assertThat(Csv.load(nearHalfTies, DType.FLOAT16).toDoubleArray())
        .containsExactly(1 + 0x1p-10, 1, -1 - 0x1p-10);
  }

  @Test
  void readsBooleansAndComplexNumbersWhenAsked() throws IOException {
    assertThat(Csv.load(write("TRUE,false,1\n"), DType.BOOL).toIntArray()).containsExactly(1, 0, 1);
    NdArray z = Csv.load(write(" (1e+00-2e-01j), 3j,4,1+-2j\n"), DType.COMPLEX128);

    assertThat(z.getComplex(0, 0)).isEqualTo(new Complex(1, -0.2));
    assertThat(z.getComplex(0, 1)).isEqualTo(new Complex(0, 3));
    assertThat(z.getComplex(0, 2)).isEqualTo(new Complex(4, 0));
    assertThat(z.getComplex(0, 3)).isEqualTo(new Complex(1, -2));
    assertRefused("true,false\n", DEFAULT, "as BOOL");
    assertRefused("1+2j\n", DEFAULT, "as COMPLEX128");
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

  private void assertLoads(String text, Csv.Format format, int columns, double... values)
      throws IOException {
    NdArray x = Csv.load(write(text), format);

    assertThat(x.dtype()).isEqualTo(DType.FLOAT64);
    assertThat(x.shape()).isEqualTo(Shape.of(values.length / Math.max(1, columns), columns));
    assertThat(x.toDoubleArray()).isEqualTo(values);
  }

  private void assertRefused(String text, Csv.Format format, String... parts) {
    assertThatIOException()
        .isThrownBy(() -> Csv.load(write(text), format))
        .withMessageStartingWith("Csv.load: " + folder)
        .withMessageContainingAll(parts);
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("x.csv"), text);
  }
}
