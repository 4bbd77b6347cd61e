package org.ndcl.io.csv;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.io.Csv;

/** Points and commas as decimal marks, thousands marks and delimiters. */
@Tag("host")
class CsvDecimalsTest extends CsvLoads {

  @Test
  void aFileThatIsValidWithPointsIsReadSo() throws IOException {
    assertLoads("1,2\n3,4\n", DEFAULT, 2, 1, 2, 3, 4);
    assertLoads("1,234\n5,678\n", DEFAULT, 2, 1, 234, 5, 678);
    assertLoads("1.500\t2.250\n3.125\t4.000\n", DEFAULT, 2, 1.5, 2.25, 3.125, 4);
    assertLoads("1.500|2.250\n", DEFAULT.delimiter('|'), 2, 1.5, 2.25);
    assertLoads("1.234E-5;2\n", DEFAULT, 2, 1.234e-5, 2);
  }

  @Test
  void oneNameAboveCommasMakesThemDecimalMarks() throws IOException {
    for (Csv.Format format : List.of(DEFAULT, DEFAULT.header(true), DEFAULT.columns("Wert"))) {
      assertLoads("Wert\n1,5\n2,25\n", format, 1, 1.5, 2.25);
      assertLoads("# Messung\nWert\nNA\n2\n-1,5\n", format, 1, NaN, 2, -1.5);
    }
    assertRefused("Count\n1,234\n", DEFAULT, "decimal(',') or thousands(',')");
    assertRefused("Title\n\n1,2\n3,4\n", DEFAULT, "skipRows(1)", "decimal(',')");
  }

  @Test
  void stopsAtSignsOfOneColumnWithCommas() throws IOException {
    assertRefused("Mass, kg\n70,5\n81,25\n", DEFAULT, "line 2", "decimal(',')");
    assertRefused("1,5\n2,05\n", DEFAULT, "line 2 (\"2,05\")", "delimiter(',')", "decimal(',')");
    assertRefused("1,5\n2\n", DEFAULT, "line 2", "decimal(',')");
    assertLoads("year,month\n2020,01\n", DEFAULT, 2, 2020, 1);
    assertLoads("2020,01\n", DEFAULT.columns(1), 1, 1);
    assertThat(Csv.load(write("1,05\n"), DType.INT32).toIntArray()).containsExactly(1, 5);
  }

  @Test
  void aCommaInAnotherColumnRaisesADoubtButProvesNothing() throws IOException {
    assertRefused("a\tb\n1.234\t2,5\n", DEFAULT.columns("a"), "may be 1.234 or 1234");
    assertLoads("ids\tb\n1,2\t0.5\n", DEFAULT.columns("b"), 1, 0.5);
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
  void aFormatThatGroupsByCommasReadsItsOwnFile() throws IOException {
    Path file = folder.resolve("grouped.csv");
    Csv.save(
        file, Nd.asarray(new int[][] {{1, 200, 300}, {640, 480, 100}}), DEFAULT.thousands(','));
    assertLoads(Files.readString(file), DEFAULT.thousands(','), 3, 1, 200, 300, 640, 480, 100);
  }
}
