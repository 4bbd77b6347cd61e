package org.ndcl.io.csv;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.ndcl.core.EmptyRows.KEEP;
import static org.ndcl.core.EmptyRows.SKIP;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.io.Csv;

/** Rows with no value, footers, and rows of the wrong width. */
@Tag("host")
class CsvRowsTest extends CsvLoads {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b\n1.5,3\n,\n2.5,4\n",
        "a;b\n1,5;3\n;\n2,5;4\n",
        "\n1.5\t3\n\t\n2.5\t4\n",
        "a,b\n1.5,3\n\"\",\"\"\n\n2.5,4\n",
        "a,b,\n1.5,3,\n , ,\n2.5,4,\n"
      })
  void anEmptyRowAmongDataNeedsAnAnswer(String text) throws IOException {
    assertRefused(text, DEFAULT, "line 3", "emptyRows(EmptyRows.KEEP)", "EmptyRows.SKIP");
    assertLoads(text, DEFAULT.emptyRows(KEEP), 2, 1.5, 3, NaN, NaN, 2.5, 4);
    assertLoads(text, DEFAULT.emptyRows(SKIP), 2, 1.5, 3, 2.5, 4);
  }

  @Test
  void aBlankLineInOneColumnIsAnEmptyRow() throws IOException {
    for (String text : List.of("a\n1\n\n \n2,5\n\n3\n\n", "# a\n1\r\n\r\n\r\n2.5\r\n\r\n3\r\n")) {
      assertRefused(text, DEFAULT, "line 3", "emptyRows");
      assertLoads(text, DEFAULT.emptyRows(KEEP), 1, 1, NaN, NaN, 2.5, NaN, 3);
      assertLoads(text, DEFAULT.emptyRows(SKIP), 1, 1, 2.5, 3);
    }
  }

  @Test
  void theFirstRecordMayBeTheEmptyOne() throws IOException {
    assertRefused("a,b\n,\n1,2\n", DEFAULT, "line 2", "emptyRows");
    assertRefused("a\n\n1\n", DEFAULT, "line 2", "emptyRows");
    assertRefused(",\n1,2\n", DEFAULT, "line 1", "emptyRows");
    assertLoads("a,b\n,\n1,2\n", DEFAULT.columns("b").emptyRows(KEEP), 1, NaN, 2);
    assertLoads("\n1\n", DEFAULT.emptyRows(KEEP), 1, NaN, 1);
    assertLoads("# note\n\n1\n", DEFAULT, 1, 1);
  }

  @Test
  void emptyRowsAboveTheHeaderAndAtTheEndAreSkipped() throws IOException {
    for (Csv.Format format : List.of(DEFAULT, DEFAULT.emptyRows(KEEP), DEFAULT.emptyRows(SKIP))) {
      assertLoads(",\nTitle,\n,\na,b\n1,2\n,\n\n# end\n,\n", format, 2, 1, 2);
      assertLoads("\na\n1\n\n\n", format, 1, 1);
    }
  }

  @Test
  void aLongGapKeepsEachLaterRowInItsPlace() throws IOException {
    Path file = write("1,2\n".repeat(500) + ",\n".repeat(100_000) + "3,4\n");
    NdArray x = Csv.load(file, DEFAULT.emptyRows(KEEP));

    assertThat(x.shape()).isEqualTo(Shape.of(100_501, 2));
    assertThat(x.isnan().sum().getLong()).isEqualTo(200_000);
    assertThat(x.getDouble(100_500, 1)).isEqualTo(4);
    assertThatIOException().isThrownBy(() -> Csv.load(file)).withMessageContaining("line 501");
    assertThatIOException()
        .isThrownBy(() -> Csv.load(file, DEFAULT.emptyRows(KEEP), DType.INT32))
        .withMessageContainingAll("line 501", "load it as FLOAT64");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b\n1,2\n3\n",
        "a,b,c\n1,2,3\n4,5\n6,7\n",
        "n,a,b\nJan,1,2\nFeb,3\n",
        "a;b\n1;2\n3;4;5\n"
      })
  void theLineOfTheWrongWidthIsTheOneBlamed(String text) {
    assertRefused(text, DEFAULT, ": line 3 (", "but line 1");
  }

  @Test
  void aFooterIsCountedInRowsWithContent() throws IOException {
    String text = "a,b\n1,2\n3,4\n,\n#7,8\n4,6\n\n# end\nby hand\n,\n";

    assertLoads(text, DEFAULT.skipFooter(2), 2, 1, 2, 3, 4);
    assertLoads(text, DEFAULT.skipFooter(4), 2);
    assertRefused(text, DEFAULT.skipFooter(5), "fewer rows than skipFooter(5)");
    assertRefused("x,1\n".repeat(500) + "Grand Total,500\n", DEFAULT.columns(1), "line 501");
    assertLoads("k,n\nTotal,3\nAnn,1\nBob,2\n", DEFAULT.columns(1), 1, 3, 1, 2);
  }

  @Test
  void refusesBrokenRows() {
    assertRefused("1,2,3\n4,5\n", DEFAULT, "line 2 (\"4,5\") has 2 cells, but line 1");
    assertRefused("a,b\n1,2\n1,234,5\n3,4\n", DEFAULT, "line 3");
    assertRefused("1,2,3\n4,5,\"6\n", DEFAULT, "line 2 cannot be split");
  }
}
