package org.ndcl.internal.format.mtx;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.format.EmptyInputException;
import org.ndcl.internal.text.Quoted;

/**
 * The first line of a Matrix Market file, and its line of sizes.
 *
 * @param isDense whether it lists every element by columns, and not entries with their places
 * @param count how many entries or elements it claims to list
 */
record MtxHeader(boolean isDense, Field field, Symmetry symmetry, Shape shape, long count) {
  static final String BANNER = "%%MatrixMarket";

  /** A UTF-8 byte-order mark may come first, and some writers put one percent sign. */
  private static final String BANNER_FORMS = "(?i)(\u00ef\u00bb\u00bf)?%%?MatrixMarket";

  /** What a value is. SciPy has added the unsigned integers. */
  enum Field {
    REAL(DType.FLOAT64),
    DOUBLE(DType.FLOAT64),
    INTEGER(DType.INT64),
    UNSIGNED_INTEGER(DType.UINT64),
    COMPLEX(DType.COMPLEX128),
    PATTERN(DType.FLOAT64);

    final DType dtype;

    Field(DType dtype) {
      this.dtype = dtype;
    }
  }

  /** How the entries that are not listed follow from those that are. */
  enum Symmetry {
    GENERAL,
    SYMMETRIC,
    SKEW_SYMMETRIC,
    HERMITIAN
  }

  private enum Content {
    MATRIX
  }

  private enum Format {
    COORDINATE,
    ARRAY
  }

  static MtxHeader read(MtxLines lines) throws IOException {
    if (!lines.startLine(false)) {
      throw new EmptyInputException();
    }
    String banner = lines.word("the banner");
    if (!banner.matches(BANNER_FORMS)) {
      throw new IOException(
          "it is not a Matrix Market file: it starts with %s in place of %s"
              .formatted(Quoted.text(banner), BANNER));
    }
    choice(lines, "the object", Content.values());
    boolean isDense = choice(lines, "the format", Format.values()) == Format.ARRAY;
    Field field = choice(lines, "the field", Field.values());
    Symmetry symmetry = choice(lines, "the symmetry", Symmetry.values());
    lines.endLine("the banner, object, format, field and symmetry");
    if ((isDense && field == Field.PATTERN)
        || (field == Field.UNSIGNED_INTEGER && symmetry == Symmetry.SKEW_SYMMETRIC)) {
      throw lines.error(
          "the field %s does not go with %s"
              .formatted(spell(field), field == Field.PATTERN ? "array" : spell(symmetry)));
    }
    lines.startLine(true);
    long rows = lines.integer("the number of rows", 0, Long.MAX_VALUE);
    long columns = lines.integer("the number of columns", 0, Long.MAX_VALUE / Math.max(rows, 1));
    if (symmetry != Symmetry.GENERAL && rows != columns) {
      throw lines.error(
          "a %s matrix must be square, not %s by %s".formatted(spell(symmetry), rows, columns));
    }
    long count =
        isDense
            ? elements(symmetry, rows, columns)
            : lines.integer("the number of entries", 0, rows * columns == 0 ? 0 : Long.MAX_VALUE);
    lines.endLine("the numbers of rows" + (isDense ? " and columns" : ", columns and entries"));
    return new MtxHeader(isDense, field, symmetry, Shape.of(rows, columns), count);
  }

  static String spell(Enum<?> keyword) {
    return keyword.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The first row that a dense file lists in a column. */
  long firstRow(long column) {
    return switch (symmetry) {
      case GENERAL -> 0;
      case SYMMETRIC, HERMITIAN -> column;
      case SKEW_SYMMETRIC -> column + 1;
    };
  }

  private static long elements(Symmetry symmetry, long rows, long columns) {
    long belowDiagonal = (rows * columns - rows) / 2;
    return switch (symmetry) {
      case GENERAL -> rows * columns;
      case SYMMETRIC, HERMITIAN -> belowDiagonal + rows;
      case SKEW_SYMMETRIC -> belowDiagonal;
    };
  }

  private static <T extends Enum<T>> T choice(MtxLines lines, String role, T[] choices)
      throws IOException {
    String word = lines.word(role);
    List<String> words = Stream.of(choices).map(MtxHeader::spell).toList();
    int place = words.indexOf(word.toLowerCase(Locale.ROOT));
    if (place < 0) {
      throw lines.error(role + " is " + Quoted.text(word) + ", and must be one of " + words);
    }
    return choices[place];
  }
}
