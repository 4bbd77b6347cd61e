package org.ndcl.io.csv;

import static java.lang.Double.NaN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.io.Csv.Format.DEFAULT;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.Scope;
import org.ndcl.core.EmptyRows;
import org.ndcl.io.Csv;
import org.ndcl.testing.OnEachDevice;

class CsvTableTest extends CsvLoads {
  private static final String SALES =
      "date,city,price\n2024-01-05,Rome,1.50\n2024-01-06,\"S\u00e3o Paulo, SP\",2\n2024-01-07,Rome,4\n";

  @OnEachDevice
  void arraysLieOnTheDeviceOfTheLoad(Device device) throws IOException {
    Csv.Table table = Csv.loadTable(write(SALES), FLOAT32);
    try (var other = Device.of("jvm").use()) {
      assertThat(table.get("price")).hasDevice(device).hasDType(FLOAT32);
      assertThat(table.categories("city").codes()).hasDevice(device).hasDType(INT64);
    }
  }

  @Test
  @Tag("host")
  void groupingIsCategoriesAndBincount() throws IOException {
    Csv.Table table = Csv.loadTable(new ByteArrayInputStream(SALES.getBytes(UTF_8)));
    Csv.Categories cities = table.categories("city");

    assertThat(table.names()).containsExactly("date", "city", "price");
    assertThat(table.text("date")).containsExactly("2024-01-05", "2024-01-06", "2024-01-07");
    assertThat(cities.labels()).containsExactly("Rome", "S\u00e3o Paulo, SP");
    assertThat(Nd.bincount(cities.codes(), table.get("price"))).isEqualTo(new double[] {5.5, 2});
    assertThat(table).hasToString("Table of 3 rows: \"date\", \"city\", \"price\"");
  }

  @Test
  @Tag("host")
  void nothingChangesATable() throws IOException {
    Csv.Table table = table(SALES);
    try (Scope scope = Nd.scope()) {
      table.get("price").at(0).set(9);
    }

    assertThat(table.get("price")).isEqualTo(new double[] {1.5, 2, 4});
    assertThatThrownBy(() -> table.text("city").clear())
        .isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> table.text("city").get(3))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  @Tag("host")
  void theCellsChooseTheDTypeAndKeepTheirText() throws IOException {
    Csv.Table table =
        table(
            "zip,id,hash,gap,flag,price\n"
                + "00501,9007199254740993,18446744073709551615,NA,true,1.50\n"
                + "10001,-9223372036854775808,1,7,FALSE,\n");

    assertThat(table.get("zip")).hasDType(INT64).isEqualTo(new int[] {501, 10001});
    assertThat(table.text("zip")).containsExactly("00501", "10001");
    assertThat(table.get("id").toLongArray()).containsExactly((1L << 53) + 1, Long.MIN_VALUE);
    assertThat(table.get("hash"))
        .hasDType(UINT64)
        .hasToString("[18446744073709551615                    1]");
    assertThat(table.get("gap").toDoubleArray()).containsExactly(NaN, 7);
    assertThat(table.text("gap")).containsExactly("NA", "7");
    assertThat(table.get("flag")).hasDType(BOOL).isEqualTo(new boolean[] {true, false});
    assertThat(table.get("price").toDoubleArray()).containsExactly(1.5, NaN);
    assertThat(table.text("price")).containsExactly("1.50", "");
  }

  @Test
  @Tag("host")
  void anIntegerIsRoundedOnlyOnRequest() throws IOException {
    Csv.Table table = table("gap,wide,n\n,-1,1\n9007199254740993,18446744073709551615,300\n");

    assertUnread(table, "gap", "line 3, column \"gap\": \"9007199254740993\"", "text(name)");
    assertUnread(table, "wide", "get(name, FLOAT64)");
    assertThat(table.get("gap", FLOAT64).toDoubleArray()).containsExactly(NaN, 0x1p53);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> table.get("n", INT8))
        .withMessageContaining("\"300\" is no value of INT8");
  }

  @Test
  @Tag("host")
  void aStrayWordIsNamedWithItsLine() throws IOException {
    String text = "note,mass\n\"two\nlines\",1\n\n# a comment\nb,-999\nc,unknown\nd,4\n";
    Csv.Table table = table(text);

    assertUnread(table, "mass", "line 7, column \"mass\": \"unknown\"", "missing(\"unknown\")");
    assertUnread(table, "note", "line 2", "holds text", "categories(name)");
    assertUnread(table, "weight", "no column \"weight\" among \"note\", \"mass\"");
    assertThat(table.text("note").get(0)).isEqualTo("two\nlines");
    assertThat(table(text, DEFAULT.missing("unknown", "-999")).get("mass").toDoubleArray())
        .containsExactly(1, NaN, NaN, 4);
  }

  @Test
  @Tag("host")
  void everyColumnGetsANameOfItsOwn() throws IOException {
    Csv.Table table = table(",x,x,x.1,X,\n0,1,2,3,4,\n");

    assertThat(table.names()).containsExactly("Unnamed: 0", "x", "x.2", "x.1", "X");
    assertThat(table.names().stream().map(name -> table.text(name).get(0)))
        .containsExactly("0", "1", "2", "3", "4");
    assertThat(table("1,2\n3,4\n").names()).containsExactly("0", "1");
    assertThat(table("# t v\n1 2\n3 4\n").get("v")).isEqualTo(new int[] {2, 4});
    assertThat(table(SALES, DEFAULT.columns(2, 0, 2)).names())
        .containsExactly("price", "date", "price.1");
    assertThat(table(SALES, DEFAULT.columns("PRICE")).get("PRICE")).hasShape(3);
  }

  @Test
  @Tag("host")
  void labelsAreSortedAndIncludeMissingCells() throws IOException {
    Csv.Table table =
        table("month,country\n10,ZA\n9,NA\n,\n10,\n", DEFAULT.emptyRows(EmptyRows.KEEP));

    assertThat(table.categories("month").labels()).containsExactly("9", "10", "");
    assertThat(table.categories("month").codes()).isEqualTo(new int[] {1, 0, 2, 1});
    assertThat(table.categories("country").labels()).containsExactly("", "NA", "ZA");
  }

  @Test
  @Tag("host")
  void aTableMayHaveNoRows() throws IOException {
    assertThat(table("").names()).isEmpty();
    assertThat(table("a,b\n").get("b")).hasShape(0).hasDType(FLOAT64);
    assertThat(table("a,b\n").categories("a").labels()).isEmpty();
  }

  @ParameterizedTest
  @Tag("host")
  @ValueSource(
      strings = {
        "name,road\nAnn Lee,Route 66\nBo Li,Route 9\n",
        "full name,road\nAnn Lee,Route66 1\nBo Li,Route 9\n",
        "name,road\nAnn Lee,a;b\nBo Li,Route 9\n",
        "name;road\nAnn Lee;Main, 1, 2\nBo Li;Route 9\n",
        "Staff, 2024\n\nname\troad\r\nAnn Lee\t1,5\r\nBo Li\tRoute 9\r\n",
        "\ufeff\"name\", \"road\"\n\"Ann Lee\", \"x\"\n\"Bo Li\", \"Route 9\"\n"
      })
  void marksWithinTextsAreNoDelimiters(String text) throws IOException {
    Csv.Table table = table(text);

    assertThat(table.text(table.names().get(0))).containsExactly("Ann Lee", "Bo Li");
    assertThat(table.text("road").get(1)).isEqualTo("Route 9");
  }

  @Test
  @Tag("host")
  void onlyColumnsOfNumbersShowTheDecimalMark() throws IOException {
    Csv.Table table = table("Version;Preis\n1.2;1,5\nbeta;2\nalpha;3,25\n");

    assertThat(table.get("Preis")).isEqualTo(new double[] {1.5, 2, 3.25});
    assertThat(table("city\nRome\nNew York\n").text("city")).containsExactly("Rome", "New York");
  }

  @Test
  @Tag("host")
  void aTableAsksWhereItCouldLoseOrGainARow() throws IOException {
    String years = "country,2019,2020\nChad,1.5,2\nPeru,3,4\n";
    assertAsks(years, "header(true)");
    assertThat(table(years, DEFAULT.header(true)).get("2020")).isEqualTo(new int[] {2, 4});
    assertThat(table("Rome,1\nOslo,2\nRome,3\n").text("0")).hasSize(3);
    String stacked = "Place,Size,\ncity,area,people\nRome,1285,2.7\nOslo,454,0.7\n";
    assertAsks(stacked, "skipRows(1) takes the names from it");
    assertThat(table(stacked, DEFAULT.skipRows(1)).text("city")).containsExactly("Rome", "Oslo");
    assertThat(table(stacked, DEFAULT.header(true)).text("Place")).hasSize(3);
    assertAsks("city,n\nRome,1\nOslo,2\nTotal,3\n", "skipFooter(1)");
    assertThat(table("mark,n\naverage,1\ngood,2\naverage,3\n").text("mark")).hasSize(3);
  }

  @ParameterizedTest
  @Tag("host")
  @ValueSource(strings = {"12 #4", "#ff0000", "#big data", "#1001", "#N/A", "# of items", "C#"})
  void aCellKeepsItsHashInAnyPlace(String cell) throws IOException {
    for (String layout : List.of("v\n%\n%\n", "v,n\n%,1\n%,2\n", "n;v;m\n1;%;2\n3;%;4\n")) {
      assertThat(table(layout.replace("%", cell)).text("v")).containsExactly(cell, cell);
    }
  }

  @Test
  @Tag("host")
  void aNameOrAWordAmongSpacesKeepsItsHash() throws IOException {
    assertThat(table("#,name\n1,Ann\n").names()).containsExactly("#", "name");
    assertThat(table("#\tname\n1\tAnn\n").names()).containsExactly("#", "name");
    assertThat(table("# of items,price\n3,4.5\n").names()).containsExactly("# of items", "price");
    assertThat(table("n c\n1 #f00\n2 #0f0\n").text("c")).containsExactly("#f00", "#0f0");
    assertThat(table("c,n\nred,1\n\"#f00\",2\n#N/A,3\nblue,4\n").text("c")).hasSize(4);
    assertThat(table("####\n# Title\n####\n1\n2\n").names()).containsExactly("0");
  }

  @ParameterizedTest
  @Tag("host")
  @ValueSource(strings = {"#7,x", "#Oslo,\"x\"", "# 1,x", "# of us,x"})
  void aRareRowThatStartsWithAHashIsNeitherLostNorGained(String row) throws IOException {
    String text = "a,b\n1,x\n2,y\n" + row + "\n3,z\n";
    assertAsks(text, "may be a comment or a row");
    assertThat(table(text, DEFAULT.comments('#')).text("b")).containsExactly("x", "y", "z");
    assertThat(table(text, DEFAULT.comments('\0')).text("b")).containsExactly("x", "y", "x", "z");
  }

  @Test
  @Tag("host")
  void aCommentThatIsKeptAsTextIsNamedAsTheCause() throws IOException {
    String noted = "a,b\n1,2 # checked\n3,4\n";
    assertUnread(table(noted), "b", "comments('#')");
    assertThat(table(noted, DEFAULT.comments('#')).get("b")).isEqualTo(new int[] {2, 4});
    assertAsks("a,b\n1,2\n#note\n3,4\n", "comments('#')");
    assertAsks("tag,text\n#java,\"a\nb\"\n", "comments('\\0')");
    assertRefused("a,road,b\n1,12 #4,2\n", DEFAULT.columns("a", "b"), "comments('\\0')");
  }

  @ParameterizedTest
  @Tag("host")
  @ValueSource(
      strings = {
        "# name,city\nAnn,Rome\nBo,Oslo\n",
        "Ann,,\nBo,x,y\nCy,z,w\n",
        "name\nLee, Ann\nLi, Bo\n",
        "name of product\nGalaxy Note\niPhone 13\n"
      })
  void aRowOfWordsIsNotTakenForTheHeaderUnasked(String text) {
    assertAsks(text, "may be the header");
  }

  @Test
  @Tag("host")
  void barsSeparateCellsButSpacesBelowOneNameDoNot() throws IOException {
    assertThat(table("a|b\n1|x y\n2|z\n").text("b")).containsExactly("x y", "z");
    assertThat(table("film,genres\nUp,a|b\nHer,c|d\n").text("genres"))
        .containsExactly("a|b", "c|d");
    assertThat(table("day\n5 Jan 2024\n6 Jan 2024\n").text("day")).hasSize(2);
    assertThat(table("phone\nGalaxy Note\niPhone 13\n").text("phone")).hasSize(2);
  }

  @Test
  @Tag("host")
  void textOfAnotherCharsetIsNeverGarbled() throws IOException {
    var file = Files.writeString(folder.resolve("old.csv"), SALES, ISO_8859_1);

    assertThatIOException()
        .isThrownBy(() -> Csv.loadTable(file))
        .withMessageContainingAll("line 3, column 2", "charset(...)");
    assertThat(Csv.loadTable(file, DEFAULT.charset(ISO_8859_1)).text("city"))
        .isEqualTo(table(SALES).text("city"));
    assertThat(table("a,b\n\ufffd,1\n", DEFAULT.charset(UTF_8)).text("a"))
        .isEqualTo(List.of("\ufffd"));
  }

  @Test
  @Tag("host")
  void aLongColumnSpansBlocksChunksAndThreads() throws IOException {
    int rows = 300_000;
    StringBuilder text = new StringBuilder("n,late\n");
    for (int row = 0; row < rows; row++) {
      text.append(row).append(row > 270_000 ? ",x\n" : ",1\n");
    }
    Csv.Table table = table(text.toString());

    assertThat(table.get("n")).isEqualTo(Nd.arange(rows));
    assertThat(table.text("n").get(rows - 1)).isEqualTo("299999");
    assertThat(Nd.bincount(table.categories("late").codes()))
        .isEqualTo(new int[] {270_001, 29_999});
    assertUnread(table, "late", "line 270003,");
  }

  private void assertAsks(String text, String setting) {
    assertThatIOException()
        .isThrownBy(() -> table(text))
        .withMessageStartingWith("Csv.loadTable: ")
        .withMessageContaining(setting);
  }

  private static void assertUnread(Csv.Table table, String name, String... parts) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> table.get(name))
        .withMessageStartingWith("Csv.Table.get: ")
        .withMessageContainingAll(parts);
  }

  private Csv.Table table(String text) throws IOException {
    return table(text, DEFAULT);
  }

  private Csv.Table table(String text, Csv.Format format) throws IOException {
    return Csv.loadTable(write(text), format);
  }
}
