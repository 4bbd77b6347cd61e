package org.ndcl.io.csv;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.core.EmptyRows;
import org.ndcl.io.Csv;

/** Follows the advice in each message, by making the calls that it spells, to the right table. */
@Tag("host")
class CsvAdviceTest extends CsvLoads {

  private static final Pattern CALL = Pattern.compile("(\\w+)\\((.*?)\\)(?:\\.|$)");

  @Test
  void onThousands() throws IOException {
    String commas = "decimal('.').thousands(',')";
    String points = "decimal(',').thousands('.')";

    follow("a,b\n\"1,234\",2.5\n", commas).gives(2, 1234, 2.5);
    follow("a,b\n2.5,\"1,234\"\n", commas).gives(2, 2.5, 1234);
    follow("a,b\n\"1,234\",2.500\n", "thousands(',')").gives(2, 1234, 2.5);
    follow("a,b\n2.500,\"1,234\"\n", "decimal('.')", commas).gives(2, 2.5, 1234);
    follow("1.234;2,5\n", points).gives(2, 1234, 2.5);
    follow("1.234;1.234,5\n", points).gives(2, 1234, 1234.5);
    follow("1.234\t1.234.567\n", points).gives(2, 1234, 1234567);
    follow("1 234;2,5\n", "decimal(',').thousands(' ')").gives(2, 1234, 2.5);
    follow("1'234;2.5\n", "decimal('.').thousands('\\'')").gives(2, 1234, 2.5);
    follow("7;1,234\n", "decimal(',')").gives(2, 7, 1.234);
    follow("7;1,234\n", "thousands(',')").gives(2, 7, 1234);
    follow("7;1.234\n", "thousands('.')").gives(2, 7, 1234);
    follow(DEFAULT.decimal(','), "a;b\n1,234;2.5\n", commas).gives(2, 1234, 2.5);
  }

  @Test
  void noSettingIsAdvisedForTwoDecimalMarks() {
    for (Csv.Format format : List.of(DEFAULT, DEFAULT.decimal(','), DEFAULT.decimal('.'))) {
      assertThat(message("a;b\n1,5;2.5\n", format)).contains("two ways").doesNotContain("reads it");
    }
  }

  @Test
  void onOneNumberOrSeveral() throws IOException {
    follow("1,5\n2,05\n", "decimal(',')").gives(1, 1.5, 2.05);
    follow("2020,01\n2020,02\n", "delimiter(',')").gives(2, 2020, 1, 2020, 2);
    follow("1,000\n2,500\n", "decimal('.').thousands(',')").gives(1, 1000, 2500);
    follow("1 234,5\n2,5\n", "decimal(',').thousands(' ')").gives(1, 1234.5, 2.5);
    follow("Mass, kg\n70,5\n", "decimal(',')").gives(1, 70.5);
    follow("1,5\n2\n", "decimal(',')").gives(1, 1.5, 2);
    follow("Count\n1 234\n5 678\n", "decimal('.').thousands(' ')").gives(1, 1234, 5678);
    follow("a|b\n1|2\n", "delimiter('|')").gives(2, 1, 2);
    follow("1,5 2,5\n3,5 4,5\n", "delimiter(' ')").gives(2, 1.5, 2.5, 3.5, 4.5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2020-01-01/2020-01-02", "$1.50/$2.25", "Paris/Rome", "12:30/12:45", "5%/7%"})
  void aColumnOfTextIsLeftOutAndNotCalledMissing(String cells) throws IOException {
    String text = "x,a,b\n" + cells.replace("/", ",1,2\n") + ",3,4\n";

    assertThat(message(text, DEFAULT)).doesNotContain("missing(");
    follow(text, "columns(1, 2)").gives(2, 1, 2, 3, 4);
  }

  @Test
  void onMarkersOfAbsence() throws IOException {
    follow("a,b\n***,1\n***,2\n", "missing(\"***\")").gives(2, NaN, 1, NaN, 2);
    follow("a\nlost\nlost\n3\n", "missing(\"lost\")").gives(1, NaN, NaN, 3);
    follow("a,b\n1,2\n-,?\n", "missing(\"-\")", "missing(\"-\", \"?\")").gives(2, 1, 2, NaN, NaN);
    follow("day,a,b\nMon,1,?\nTue,2,3\n", "columns(1, 2)", "missing(\"?\")").gives(2, 1, NaN, 2, 3);
  }

  @Test
  void onTheLinesAboveTheData() throws IOException {
    String units = "a,b\nkg,m\n1,2\n3,4\n";

    follow(units, "skipRows(2)").gives(2, 1, 2, 3, 4);
    follow(DEFAULT.header(true), units, "skipRows(2).header(false)").gives(2, 1, 2, 3, 4);
    follow(DEFAULT.columns("b"), units, "skipRows(2).columns(1)").gives(1, 2, 4);
    follow("Title\n1.5,2\n", "skipRows(1)").gives(2, 1.5, 2);
    follow("Title\n\nmass\n1.5\n", "skipRows(2)").gives(1, 1.5);
    follow("Title\n\"\"\nmass\n1.5\n", "skipRows(3)").gives(1, 1.5);
    follow("Title\nmass\n1.5\n", "skipRows(2)").gives(1, 1.5);
    follow("2020\na,b\n1,2\n", "skipRows(1)").gives(2, 1, 2);
    follow("Title\n2001,2002\n1.5,2\n", "skipRows(1).header(false)").gives(2, 2001, 2002, 1.5, 2);
    follow("id,400\n1,0.5\n", "header(true)").gives(2, 1, 0.5);
    follow("sample,400\nA,0.5\n", "columns(1)", "header(true)").gives(1, 0.5);
    follow("Paris,5\nRome,6\n", "columns(1)", "header(false)").gives(1, 5, 6);
    follow(DEFAULT.columns(1), "Paris,\nRome,6\n", "header(false)").gives(1, NaN, 6);
    follow(DEFAULT.header(true), "Title\n10,2.5\n1,2\n", "skipRows(1)").gives(2, 1, 2);
  }

  @Test
  void onAnInstrumentsSettingsAboveItsReadings() throws IOException {
    String scope = "Model,X54\nInterval,0.5\nLength,2\n\nTIME,CH1\n0,7\n0.5,8\n";

    follow(scope, "skipRows(5)").gives(2, 0, 7, 0.5, 8);
    follow("Gain,5\nOffset,2\n0,7\n1,8\n", "skipRows(2)").gives(2, 0, 7, 1, 8);
    follow(DEFAULT.columns("b"), "a,b\nkg,m\nSmp,Avg\n1,2\n", "skipRows(3).columns(1)").gives(1, 2);
  }

  @Test
  void onRowsThatMayBeNoData() throws IOException {
    follow("1,2\n,\n3,4\n", "emptyRows(EmptyRows.KEEP)").gives(2, 1, 2, NaN, NaN, 3, 4);
    follow("1,2\n,\n3,4\n", "emptyRows(EmptyRows.SKIP)").gives(2, 1, 2, 3, 4);
    follow("1,2\n#7,8\n3,4\n", "comments('#')").gives(2, 1, 2, 3, 4);
    follow("1\n####\n3\n", "missing(\"####\")").gives(1, 1, NaN, 3);
    follow("id,n\n#1001,5\n#1002,6\n", "comments('\\0')", "columns(1)").gives(1, 5, 6);
  }

  @Test
  void onTheLinesBelowTheData() throws IOException {
    String total = "name,n\nAnn,1\nBob,2\nTotal,3\n";

    follow("n,v\n1,2\n3,4\nTotal,6\n", "skipFooter(1)").gives(2, 1, 2, 3, 4);
    follow(DEFAULT.columns("n"), total, "skipFooter(0)").gives(1, 1, 2, 3);
    follow(DEFAULT.columns("n"), total, "skipFooter(1)").gives(1, 1, 2);
    follow(DEFAULT.columns("n"), total + "A note\n", "skipFooter(2)").gives(1, 1, 2);
    follow("a,b\n1,2\n\nSource: a survey\n# c\nPage 1\n", "skipFooter(2)").gives(2, 1, 2);
    assertThat(message("a,b\n1,2\n3\n4,5\n", DEFAULT)).doesNotContain("skipFooter");
  }

  private Outcome follow(String text, String... advice) {
    return follow(DEFAULT, text, advice);
  }

  /** Each piece of advice must be in the message that the format so far gets. */
  private Outcome follow(Csv.Format start, String text, String... advice) {
    Csv.Format format = start;
    for (String calls : advice) {
      assertThat(message(text, format)).contains("line ").containsPattern(whole(calls));
      for (Matcher call = CALL.matcher(calls); call.find(); ) {
        format = apply(format, call.group(1), call.group(2));
      }
    }
    Csv.Format advised = format;
    return (columns, values) -> assertLoads(text, advised, columns, values);
  }

  private static Pattern whole(String calls) {
    return Pattern.compile(" " + Pattern.quote(calls) + "(?!\\.)");
  }

  private static Csv.Format apply(Csv.Format format, String method, String arguments) {
    char mark =
        arguments.equals("'\\0'") ? '\0' : arguments.charAt(Math.max(0, arguments.length() - 2));
    Stream<String> each = Stream.of(arguments.replace("\"", "").split(", ", -1));
    return switch (method) {
      case "decimal" -> format.decimal(mark);
      case "thousands" -> format.thousands(mark);
      case "delimiter" -> format.delimiter(mark);
      case "comments" -> format.comments(mark);
      case "header" -> format.header(Boolean.parseBoolean(arguments));
      case "skipRows" -> format.skipRows(Integer.parseInt(arguments));
      case "skipFooter" -> format.skipFooter(Integer.parseInt(arguments));
      case "columns" -> format.columns(each.mapToInt(Integer::parseInt).toArray());
      case "missing" -> format.missing(each.toArray(String[]::new));
      case "emptyRows" -> format.emptyRows(EmptyRows.valueOf(arguments.replace("EmptyRows.", "")));
      default -> throw new IllegalArgumentException(method);
    };
  }

  private String message(String text, Csv.Format format) {
    return String.valueOf(
        assertThatIOException()
            .isThrownBy(() -> Csv.load(write(text), format))
            .actual()
            .getMessage());
  }

  private interface Outcome {
    void gives(int columns, double... values) throws IOException;
  }
}
