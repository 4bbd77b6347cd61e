package org.ndcl.io.csv;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.io.Csv;

/**
 * Loads the files that ndcl 0.1.0 saved for each {@link #table} in each of the {@link #formats}.
 * The resource holds their text, under the keys "dtype.width.format".
 */
@Tag("host")
class CsvOldFilesTest extends CsvLoads {
  @ParameterizedTest
  @EnumSource
  void whatTheFirstReleaseSavedLoadsToTheSameArray(DType dtype) throws IOException {
    Properties files = new Properties();
    try (InputStream in =
        CsvOldFilesTest.class.getResourceAsStream("/fixtures/csv/saved-by-0.1.0.properties")) {
      files.load(in);
    }
    for (int width = 1; width <= 3; width++) {
      NdArray saved = table(dtype, width);
      for (Map.Entry<String, Csv.Format> format : formats(width).entrySet()) {
        String key = dtype + "." + width + "." + format.getKey();
        Path file = write(files.getProperty(key));

        assertSame(key, Csv.load(file, format.getValue(), dtype), saved);
        if (showsItsFormat(format.getKey(), width)) {
          assertSame(key, Csv.load(file, dtype), saved);
        }
      }
    }
  }

  /** A float table has rows of NaN at its start, in its middle and at its end. */
  static NdArray table(DType dtype, int width) {
    boolean isComplex = dtype == DType.COMPLEX64 || dtype == DType.COMPLEX128;
    boolean hasNaN =
        isComplex || dtype == DType.FLOAT16 || dtype == DType.FLOAT32 || dtype == DType.FLOAT64;
    double[] floats = {NaN, 1.125, NaN, -2.375, NEGATIVE_INFINITY, NaN};
    NdArray column = Nd.asarray(hasNaN ? floats : new double[] {1, 0, 40}).reshape(-1, 1);
    NdArray x = column.multiply(Nd.arange(1, width + 1));
    return (isComplex ? x.multiply(new Complex(1, -1)) : x).astype(dtype);
  }

  static Map<String, Csv.Format> formats(int width) {
    String[] names = Stream.of("# of", "-5", "NA").limit(width).toArray(String[]::new);
    String[] words = Stream.of("mass, kg", "b", "c").limit(width).toArray(String[]::new);
    Map<String, Csv.Format> formats = new LinkedHashMap<>();
    formats.put("default", DEFAULT);
    formats.put("commas", DEFAULT.delimiter(','));
    formats.put("semicolons", DEFAULT.delimiter(';'));
    formats.put("tabs", DEFAULT.delimiter('\t'));
    formats.put("spaces", DEFAULT.delimiter(' '));
    formats.put("decimal", DEFAULT.decimal(','));
    formats.put("decimalInQuotes", DEFAULT.decimal(',').delimiter(','));
    formats.put("thousands", DEFAULT.thousands(','));
    formats.put("words", DEFAULT.columns(words).thousands('.'));
    formats.put("oddNames", DEFAULT.columns(names).header(true));
    formats.put("hashes", DEFAULT.comments('%').delimiter('#'));
    return formats;
  }

  /** Whether a load needs no format: a bare column of 1,125 reads as two. */
  private static boolean showsItsFormat(String format, int width) {
    return switch (format) {
      case "oddNames", "hashes" -> false;
      case "decimal" -> width > 1;
      default -> true;
    };
  }

  private static void assertSame(String key, NdArray loaded, NdArray saved) {
    assertThat(loaded.shape()).as(key).isEqualTo(saved.shape());
    NdArray same = loaded.equal(saved).logicalOr(loaded.isnan().logicalAnd(saved.isnan()));
    assertThat(same.all().getBoolean()).as(key).isTrue();
  }
}
