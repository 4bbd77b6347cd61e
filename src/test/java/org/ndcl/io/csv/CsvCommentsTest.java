package org.ndcl.io.csv;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.io.Csv;

/** Lines that start with the comment mark, and rows that do. */
@Tag("host")
class CsvCommentsTest extends CsvLoads {
  @Test
  void stopsAtWhatMayBeACommentOrAFailedFormula() throws IOException {
    assertRefused("a;b\n1,5;2\n#YOK;3\n4,5;6\n", DEFAULT, "line 3", "missing(\"#YOK\")");
    assertLoads("a;b\n1,5;2\n#YOK;3\n", DEFAULT.missing("#YOK"), 2, 1.5, 2, Double.NaN, 3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#1,5\n#2,6\n",
        "#1;5\n#2;6\n",
        "id,n\n1000,5\n#1001,6\n",
        "#1000,5\n1001,6\n",
        "day,n\n#2020-01-01,5\n2020-01-02,6\n",
        "1\t5\n#\t6\n",
        "1 5\n######## 6\n",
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

  @ParameterizedTest
  @ValueSource(strings = {"#big data,,", "#java,,new", "#java,lost,new"})
  void amongLabelsAMarkedRowNeedsNoNumber(String row) throws IOException {
    String text = "tag,n,note\n" + row + "\nred,8,old\n";
    Csv.Format format = DEFAULT.columns("n").missing("lost");

    assertRefused(text, format, "line 2", "may be a comment or a row");
    assertLoads(text, format.comments('\0'), 1, NaN, 8);
  }

  @Test
  void aTabEndsAFailedFormulaAmongSpaces() {
    assertRefused("1\t2\n#DIV/0!\t4\n", DEFAULT.delimiter(' '), "line 2, column 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"########", "##", "#1001", "#-1.5"})
  void stopsAtAMarkedCellInOneColumn(String cell) throws IOException {
    for (String text : List.of("a\n" + cell + "\n2\n", cell + "\n2\n")) {
      assertRefused(text, DEFAULT, "may be a comment or a row", "missing(\"" + cell + "\")");
      assertLoads(text, DEFAULT.missing(cell), 1, NaN, 2);
      assertLoads(text, DEFAULT.comments('#'), 1, 2);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"#Error", "#YOK,", "#A7,NA", "#YOK,#YOK", "#7,8", "#N/A Field Not Applicable,8"})
  void aMarkedRowIsNotLostFarDownOrAtTheEnd(String row) {
    String rows = (row.contains(",") ? "1,2\n" : "1\n").repeat(500);

    assertRefused(rows + row, DEFAULT, "line 501");
  }

  @Test
  void aLineThatCouldBeNoRowIsAComment() throws IOException {
    assertLoads("#x,y\n2.5,5\n# 7,8\n#\t7,8\n#note,1,2\n#a,b\n########\n", DEFAULT, 2, 2.5, 5);
    assertLoads("#x\n1\n#\n#-----\n#a note\n## Part two\n2\n", DEFAULT, 1, 1, 2);
    assertLoads("#####\n# Title\n#####\n1\n2\n", DEFAULT, 1, 1, 2);
    assertLoads("#7,8\na,b\n1,2\n", DEFAULT, 2, 1, 2);
    assertLoads("#x,y\n", DEFAULT, 0);
  }
}
