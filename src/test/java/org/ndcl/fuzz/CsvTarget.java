package org.ndcl.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.EmptyRows;
import org.ndcl.core.Shape;
import org.ndcl.io.Csv;

/**
 * Two letters choose a format and a dtype, and the rest is the file. What loads survives a save,
 * and a plain table gives what splitting it gives, with no empty row lost.
 */
final class CsvTarget extends FuzzTarget {
  private static final Csv.Format PLAIN =
      DEFAULT.delimiter(',').header(false).emptyRows(EmptyRows.KEEP);
  private static final List<Csv.Format> FORMATS =
      List.of(
          DEFAULT,
          PLAIN,
          DEFAULT.header(true),
          DEFAULT.columns("b", "a"),
          DEFAULT.columns(1),
          DEFAULT.decimal(','),
          DEFAULT.thousands(','),
          DEFAULT.thousands(' '),
          DEFAULT.delimiter(' '),
          DEFAULT.comments('\0'),
          DEFAULT.missing("###", "-9"),
          DEFAULT.skipRows(1),
          DEFAULT.emptyRows(EmptyRows.SKIP),
          DEFAULT.charset(UTF_16LE),
          DEFAULT.skipFooter(1));
  private static final List<DType> DTYPES =
      List.of(DType.FLOAT64, DType.FLOAT16, DType.INT8, DType.UINT64, DType.BOOL, DType.COMPLEX64);
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,30}(\\.\\d{0,30})?(e-?\\d{1,9})?");

  private static final int MAX_COLUMNS_READ = 8;

  private final Path file;
  private final Path copy;

  CsvTarget(Path folder) {
    file = folder.resolve("input.csv");
    copy = folder.resolve("copy.csv");
  }

  @Override
  List<byte[]> seeds() {
    return bytesOf(
        "aa1.5,2,3e2\n-3,4,5\n",
        "ba1,2\n3,4\n",
        "cbTitle,,\r\na,b,c\r\n1.00048828125,inf,\r\n",
        "da# a b\n1 2 # note\n3\t4\n",
        "ec\"a\", \"b,\nc\"\nJan,12.0\n#1,5\n",
        "fa\357\273\277a;b\n1,5;2\n#7;8\n",
        "gd\"1,234\",5\n",
        "ha1 234,5;2\n",
        "ietrue 0\n1 FALSE\n",
        "jf(1+2j),3j\n",
        "ka#N/A\t2\n-9\t###\n",
        "ba1,2\n,\n3,4\n",
        "ba1\n\n2\n",
        "maWert\n1,5\n\nNA\n",
        "oaa,b\n1,2\nTotal,2\n",
        "na1\0,\0002\0",
        "lasep=;\n2001;2002\n1;2\n",
        "aa\377\3761\0,\0002\0.\0\n\0");
  }

  @Override
  List<String> words() {
    return List.of(
        ",", ";", "\t", " ", "\n", "\r", "\"", "#", "#N/A", "e", "-", ".", "j", "nan", "000",
        "a,b");
  }

  @Override
  boolean read(byte[] input) throws IOException {
    if (input.length < 2) {
      return false;
    }
    Csv.Format format = FORMATS.get(Math.floorMod(input[0] - 'a', FORMATS.size()));
    DType dtype = DTYPES.get(Math.floorMod(input[1] - 'a', DTYPES.size()));
    byte[] text = Arrays.copyOfRange(input, 2, input.length);
    Files.write(file, text);
    boolean hasModel = (format == PLAIN || format == DEFAULT) && dtype == DType.FLOAT64;
    List<String[]> plain = hasModel ? plainRows(new String(text, ISO_8859_1)) : null;
    readAsTable(format, plain);
    NdArray x;
    try {
      x = Csv.load(file, format, dtype);
    } catch (IOException refusal) {
      if (plain != null) {
        assertThat(format).as(refusal.getMessage()).isSameAs(DEFAULT);
        assertThat(refusal).hasMessageContaining(" may be ");
      }
      return refused(refusal, "Csv.load: ");
    }
    if (plain != null) {
      assertThat(x.shape()).isEqualTo(Shape.of(plain.size(), plain.get(0).length));
      assertThat(x.toDoubleArray())
          .isEqualTo(plain.stream().flatMap(Stream::of).mapToDouble(CsvTarget::value).toArray());
    }
    if (x.size() > 0) {
      Csv.save(copy, x);
      NpyTarget.assertSameArray(Csv.load(copy, DEFAULT.header(false), dtype), x);
    }
    return true;
  }

  /** Each column's labels spell its text again, and a plain table keeps every cell. */
  private void readAsTable(Csv.Format format, List<String[]> plain) {
    Csv.Table table;
    try {
      table = Csv.loadTable(file, format);
    } catch (IOException refusal) {
      assertThat(plain == null || format == DEFAULT).as(refusal.getMessage()).isTrue();
      refused(refusal, "Csv.loadTable: ");
      return;
    }
    for (int column = 0; column < Math.min(table.names().size(), MAX_COLUMNS_READ); column++) {
      String name = table.names().get(column);
      Csv.Categories categories = table.categories(name);
      assertThat(
              IntStream.of(categories.codes().toIntArray())
                  .mapToObj(categories.labels()::get)
                  .toList())
          .isEqualTo(table.text(name));
      categories.codes().release();
      if (plain != null) {
        int at = column;
        assertThat(table.text(name)).isEqualTo(plain.stream().map(row -> row[at]).toList());
      }
      try {
        table.get(name).release();
      } catch (IllegalArgumentException refusal) {
        refused(refusal, "Csv.Table.get: line ");
      }
    }
  }

  private static double value(String cell) {
    return cell.isEmpty() ? Double.NaN : Double.parseDouble(cell);
  }

  private static boolean holdsNumbers(String[] row) {
    return Stream.of(row).allMatch(NUMBER.asMatchPredicate());
  }

  /** Returns null unless the text is equal rows of numbers and commas, with empty ones between. */
  private static List<String[]> plainRows(String text) {
    List<String[]> rows = text.lines().map(line -> line.split(",", -1)).toList();
    boolean isPlain =
        !rows.isEmpty()
            && rows.stream().allMatch(row -> row.length == rows.get(0).length)
            && holdsNumbers(rows.get(0))
            && holdsNumbers(rows.get(rows.size() - 1))
            && rows.stream().allMatch(row -> holdsNumbers(row) || String.join("", row).isEmpty());
    return isPlain ? rows : null;
  }
}
