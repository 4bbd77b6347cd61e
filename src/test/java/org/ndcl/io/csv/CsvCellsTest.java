package org.ndcl.io.csv;

import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.io.Csv;

/** The value of a cell in each dtype. */
@Tag("host")
class CsvCellsTest extends CsvLoads {
  @Test
  void readsExponents() throws IOException {
    assertLoads("1e+05,2.5E-3\n-.5,inf\n", DEFAULT, 2, 100000, 0.0025, -0.5, POSITIVE_INFINITY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1d", "1f", "0x1p3", "1_000", "1e", "1.2.3", "--1", ".", "-", "(5)", "5-", "12%", "$5", "１",
        "***", "unknown", "#DIV/0!", "#WERT!", "####", "1.#INF", "about 5"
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
        "NA",
        "N/A",
        "n/a",
        "#N/A",
        "#NA",
        "#N/A N/A",
        "NULL",
        "null",
        "None",
        "<NA>",
        "-1.#IND"
      })
  void theUsualMarkersAreMissingInAnyPlace(String cell) throws IOException {
    assertLoads("\"x\",\"y\"\n1," + cell + "\n2,0.5\n", DEFAULT, 2, 1, NaN, 2, 0.5);
    assertLoads(cell + "," + cell + "\n1,2\n", DEFAULT, 2, NaN, NaN, 1, 2);
    assertLoads(cell + "\n1\n" + cell + "\n", DEFAULT, 1, NaN, 1, NaN);
    assertLoads("1;" + cell + "\n-9;2\n", DEFAULT.missing("-9"), 2, 1, NaN, NaN, 2);
    assertThatIOException()
        .isThrownBy(() -> Csv.load(write("1;" + cell), DType.INT32))
        .withMessageContaining("INT32 has no NaN");
  }

  @Test
  void booleansAreNumbers() throws IOException {
    assertLoads("a,b\n1.5,True\n2,FALSE\n", DEFAULT, 2, 1.5, 1, 2, 0);
    assertLoads("1.5,true\n2,false\n", DEFAULT, 2, 1.5, 1, 2, 0);
    assertThat(Csv.load(write("7,TRUE\n"), DType.INT8).toIntArray()).containsExactly(7, 1);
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
    assertRefused("1+2j\n", DEFAULT, "as COMPLEX128");
  }
}
