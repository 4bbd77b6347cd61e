package org.ndcl.fuzz;

import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.io.MatrixMarket;

/** A file that loads gives what a reader gives that splits it into words and checks nothing. */
final class MatrixMarketTarget extends FuzzTarget {
  /** A valid file may claim millions of empty rows, which take longer than an input may. */
  private static final String LARGE_ROW_COUNT = "(?s).*[\r\n][ \t]*\\+?0*[1-9]\\d{5,7}[ \t].*";

  @Override
  List<byte[]> seeds() throws IOException {
    String start = "%%MatrixMarket matrix ";
    List<byte[]> seeds =
        new ArrayList<>(
            bytesOf(
                start + "coordinate real general\n% a note\n3 4 3\n1 2 1.5e1\n3 4 -2\n1 2 .25\n",
                start + "coordinate complex hermitian\r\n2 2 2\r\n1 1 1 0\r\n2 1 2 -3\r\n",
                start + "coordinate pattern symmetric\n\n30 30 3\n21 1\n7 7\n30 29\n",
                start + "array integer skew-symmetric\n3 3\n1\n0\n-7\n",
                start + "array real general\n2 2\n1D2\ninf\n0\nnan\n"));
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(seeds.get(0));
    }
    seeds.add(zipped.toByteArray());
    return seeds;
  }

  @Override
  List<String> words() {
    return List.of(
        "\n", "\r", " ", "%", "-", "0", "1", "2", ".", "e", "99999999999", "array", "symmetric");
  }

  @Override
  boolean read(byte[] input) throws IOException {
    if (new String(input, StandardCharsets.ISO_8859_1).matches(LARGE_ROW_COUNT)) {
      return false;
    }
    SparseArray loaded;
    try {
      loaded = MatrixMarket.load(new ByteArrayInputStream(input), DType.COMPLEX128);
    } catch (IOException refusal) {
      return refused(refusal, "MatrixMarket.load: ");
    }
    byte[] text =
        input[0] == 0x1f
            ? new GZIPInputStream(new ByteArrayInputStream(input)).readAllBytes()
            : input;
    assertThat(loaded).isCloseTo(reference(new String(text, StandardCharsets.ISO_8859_1)));
    return true;
  }

  private static SparseArray reference(String text) {
    List<String[]> lines = wordsOf(text);
    boolean isDense = lines.get(0)[2].equals("array");
    String symmetry = lines.get(0)[4];
    Shape shape = Shape.of(Long.parseLong(lines.get(1)[0]), Long.parseLong(lines.get(1)[1]));
    List<String[]> entries = lines.subList(2, lines.size());
    List<long[]> places = isDense ? densePlaces(shape, symmetry, entries.size()) : List.of();
    List<Long> rows = new ArrayList<>();
    List<Long> columns = new ArrayList<>();
    List<Complex> values = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      String[] words = entries.get(i);
      int first = isDense ? 0 : 2;
      long row = isDense ? places.get(i)[0] : Long.parseLong(words[0]) - 1;
      long column = isDense ? places.get(i)[1] : Long.parseLong(words[1]) - 1;
      double real = words.length > first ? number(words[first]) : 1;
      double imag = words.length > first + 1 ? number(words[first + 1]) : 0;
      rows.add(row);
      columns.add(column);
      values.add(Complex.of(real, imag));
      if (row != column && !symmetry.equals("general")) {
        rows.add(column);
        columns.add(row);
        values.add(
            Complex.of(
                symmetry.startsWith("skew") ? -real : real,
                symmetry.equals("symmetric") ? imag : -imag));
      }
    }
    return Sparse.fromCoo(rows, columns, values, shape, DType.COMPLEX128);
  }

  /** The lines that are neither blank nor, after the first, comments. */
  private static List<String[]> wordsOf(String text) {
    List<String[]> lines = new ArrayList<>();
    for (String line : text.toLowerCase(Locale.ROOT).lines().map(String::strip).toList()) {
      if (!line.isEmpty() && (lines.isEmpty() || !line.startsWith("%"))) {
        lines.add(line.split("[ \t]+"));
      }
    }
    return lines;
  }

  private static List<long[]> densePlaces(Shape shape, String symmetry, int count) {
    List<long[]> places = new ArrayList<>();
    for (long column = 0; places.size() < count; column++) {
      long first = symmetry.equals("general") ? 0 : column + (symmetry.startsWith("skew") ? 1 : 0);
      for (long row = first; row < shape.get(0); row++) {
        places.add(new long[] {row, column});
      }
    }
    return places;
  }

  private static double number(String word) {
    return Double.parseDouble(
        word.replace('d', 'e').replaceAll("inf(inity)?", "Infinity").replace("nan", "NaN"));
  }
}
