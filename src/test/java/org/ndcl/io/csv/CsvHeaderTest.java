package org.ndcl.io.csv;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.core.Shape;
import org.ndcl.io.Csv;

/** Which of the first rows are titles, which is the header, and where the data starts. */
@Tag("host")
class CsvHeaderTest extends CsvLoads {

  @ParameterizedTest
  @ValueSource(strings = {"Sensor 1", "PM2.5", "PM 2.5", "CO2", "depth (m)", "°C", "\"Run 4\""})
  void aNameMayHoldANumber(String name) throws IOException {
    assertLoads(name + "\n1.5\n2.5\n", DEFAULT, 1, 1.5, 2.5);
    assertLoads(name + "\n1.5\n", DEFAULT, 1, 1.5);
    assertLoads("Title\n" + name + "\t" + name + "\n1.5\t2.5\n", DEFAULT, 2, 1.5, 2.5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"sample,400,410", "Sample,0.5,1.5", "x,1,2", "Region,NA,NULL", "id,true,false"})
  void aWordOutsideTheChosenColumnsMayMakeAHeader(String first) throws IOException {
    String text = first + "\nA,0.11,0.12\nWheat,5,6\n";
    Csv.Format chosen = DEFAULT.columns(1, 2);

    assertRefused(text, chosen, "line 1", "header(true) or header(false)");
    assertLoads(text, chosen.header(true), 2, 0.11, 0.12, 5, 6);
    assertThat(Csv.load(write(text), chosen.header(false)).shape()).isEqualTo(Shape.of(3, 2));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "A,5\nB,6",
        "S9,5\nS10,6",
        "setosa,5\nsetosa,6",
        "3 May,5\n4 May,6",
        "Jan 2020,5\nFeb 2020,6"
      })
  void aLabelLikeThoseBelowIsData(String text) throws IOException {
    assertLoads(text, DEFAULT.columns(1), 1, 5, 6);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2theta", "1/cm", "%"})
  void anyTextAboveNumbersMayMakeAHeader(String name) throws IOException {
    String text = name + ",400,410\n10.5,1,2\n";
    Csv.Format chosen = DEFAULT.columns(1, 2);

    assertRefused(text, chosen, "line 1", "header(true) or header(false)");
    assertLoads(text, chosen.header(true), 2, 1, 2);
  }

  @Test
  void aDatedRowIsNoHeader() {
    assertRefused(
        "2020-01-01,off\n2020-01-02,5\n", DEFAULT.columns(1), "line 1", "missing(\"off\")");
  }

  @Test
  void booleansAboveOtherNumbersMayBeNames() {
    assertRefused("True,False\n10,20\n", DEFAULT, "line 1", "header(true)");
  }

  @Test
  void aHeaderInACommentCostsNoRow() throws IOException {
    assertRefused("# a,b\n1,2\n3,4\n", DEFAULT.header(true), "line 1", "a title or the header");
    assertLoads("# a,b\n1,2\n3,4\n", DEFAULT, 2, 1, 2, 3, 4);
    assertLoads("# made today\n1,2\n3,4\n", DEFAULT.header(true), 2, 3, 4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "n.a.,error\n1,2\n",
        "***,***\n1,2\n",
        "1d,2f\n1,2\n",
        "oops,\n1,2\n",
        "oops\n1,2\n3,-4\n",
        "1;2\n3,4\n5,6\n",
        "7\n1,2\n3,4\n",
        "about 5\n2\n3\n",
        "missing\n2\n",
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
    assertRefused(",400,410\n0,5,6\n", DEFAULT, "line 1", "header(true)");
    assertRefused(",400.5,410.5\nA,5,6\n", DEFAULT.columns(1, 2), "line 1", "header(true)");
    assertLoads(",5\n,6\n", DEFAULT, 2, NaN, 5, NaN, 6);
    assertLoads(",0,1\n0,5,6\n", DEFAULT.header(true), 3, 0, 5, 6);
    assertLoads("0,1\n1,0.5\n", DEFAULT, 2, 0, 1, 1, 0.5);
  }
}
