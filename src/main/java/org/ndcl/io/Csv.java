package org.ndcl.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.ndcl.NdArray;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.DType;
import org.ndcl.core.EmptyRows;
import org.ndcl.internal.format.FileCalls;
import org.ndcl.internal.format.LoadOptions;
import org.ndcl.internal.format.csv.CsvLoader;
import org.ndcl.internal.format.csv.CsvSaver;
import org.ndcl.internal.format.csv.CsvSettings;
import org.ndcl.internal.format.csv.CsvTable;
import org.ndcl.internal.format.csv.TableLoader;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.text.Quoted;

/**
 * Tables as text, separated by commas, semicolons, tabs or runs of spaces.
 *
 * <pre>{@code
 * NdArray table = Csv.load(Path.of("readings.csv"));
 *
 * Csv.Format prices = Csv.Format.DEFAULT.columns("Open", "Close");
 * NdArray x = Csv.load(Path.of("shares.csv"), prices, FLOAT32);
 * Csv.save(Path.of("doubled.csv"), x.multiply(2), prices);
 *
 * Csv.Table sales = Csv.loadTable(Path.of("sales.csv"));
 * NdArray totals = Nd.bincount(sales.categories("city").codes(), sales.get("price"));
 * }</pre>
 *
 * <p>Rows stream between the file and the device, so a matrix may be larger than the Java heap. A
 * {@link Table} keeps its text on the heap.
 */
public final class Csv {
  private Csv() {}

  /**
   * Reads a table whose delimiter, decimal mark and header the file itself shows.
   *
   * @param path the file
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code UsmType}
   * @return a new array of shape (rows, columns), by default of {@code FLOAT64}
   * @throws IOException as {@link #load(Path, Format, ArrayOption...)} does
   */
  public static NdArray load(Path path, ArrayOption... options) throws IOException {
    return load(path, Format.DEFAULT, options);
  }

  /**
   * Reads a table. What the format leaves open is taken from the file, and a file that can be read
   * in two ways is an error that names the setting for each.
   *
   * <p>Comments, a header and titles above it are skipped. An empty cell is NaN, as are {@code NA},
   * {@code N/A}, {@code NULL} and the like, and {@code true} and {@code false} are 1 and 0. Each
   * number is rounded once, straight to the dtype, and for an integer dtype it must be whole and in
   * range.
   *
   * @param path the file
   * @param format what is known about the file, and which columns to read
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code UsmType}
   * @return a new array of shape (rows, columns), even for one row or one column, by default of
   *     {@code FLOAT64}
   * @throws IOException if the file cannot be read, is ambiguous, lacks a chosen column, or has
   *     rows of different lengths, a row too long for the heap, or a cell that is no number of the
   *     dtype
   * @throws IllegalArgumentException if an option is repeated or does not apply, or the device
   *     lacks the dtype
   */
  public static NdArray load(Path path, Format format, ArrayOption... options) throws IOException {
    Options wanted = LoadOptions.of("Csv.load", options);
    return FileCalls.load(
        "Csv.load", path, input -> CsvLoader.load(input, format.settings, wanted));
  }

  /**
   * Reads a stream to its end, as {@link #load(Path, ArrayOption...)} reads a file.
   *
   * @param stream the source, which is left open
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code UsmType}
   * @return a new array of shape (rows, columns), by default of {@code FLOAT64}
   * @throws IOException as for a file, or if the stream is longer than 1 GiB
   */
  public static NdArray load(InputStream stream, ArrayOption... options) throws IOException {
    return load(stream, Format.DEFAULT, options);
  }

  /**
   * Reads a stream to its end, as {@link #load(Path, Format, ArrayOption...)} reads a file.
   *
   * @param stream the source, which is left open
   * @param format what is known about the text, and which columns to read
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code UsmType}
   * @return a new array of shape (rows, columns), by default of {@code FLOAT64}
   * @throws IOException as for a file, or if the stream is longer than 1 GiB
   */
  public static NdArray load(InputStream stream, Format format, ArrayOption... options)
      throws IOException {
    Options wanted = LoadOptions.of("Csv.load", options);
    return FileCalls.load(
        "Csv.load", stream, input -> CsvLoader.load(input, format.settings, wanted));
  }

  /**
   * Reads a table with its names and its text, whose delimiter, decimal mark and header the file
   * shows.
   *
   * @param path the file
   * @param options any of a {@code DType}, a {@code Device} and a {@code UsmType}
   * @return the table
   * @throws IOException as {@link #loadTable(Path, Format, ArrayOption...)} does
   */
  public static Table loadTable(Path path, ArrayOption... options) throws IOException {
    return loadTable(path, Format.DEFAULT, options);
  }

  /**
   * Reads a table with its names and its text. It finds the rows as {@link #load(Path, Format,
   * ArrayOption...)} does, but a cell may hold anything, a {@code #} included.
   *
   * @param path the file
   * @param format what is known about the file, and which columns to keep
   * @param options any of a {@code DType} for {@link Table#get(String)}, and a {@code Device} and a
   *     {@code UsmType} for all of the table's arrays
   * @return the table, which does not depend on the file
   * @throws IOException if the file cannot be read or decoded, is ambiguous, lacks a chosen column,
   *     has rows of different lengths, or would fill more than half of the heap
   * @throws IllegalArgumentException if an option is repeated or does not apply
   */
  public static Table loadTable(Path path, Format format, ArrayOption... options)
      throws IOException {
    return FileCalls.load("Csv.loadTable", path, tableReader(format, options));
  }

  /**
   * Reads a stream to its end, as {@link #loadTable(Path, ArrayOption...)} reads a file.
   *
   * @param stream the source, which is left open
   * @param options any of a {@code DType}, a {@code Device} and a {@code UsmType}
   * @return the table
   * @throws IOException as for a file, or if the stream is longer than 1 GiB
   */
  public static Table loadTable(InputStream stream, ArrayOption... options) throws IOException {
    return loadTable(stream, Format.DEFAULT, options);
  }

  /**
   * Reads a stream to its end, as {@link #loadTable(Path, Format, ArrayOption...)} reads a file.
   *
   * @param stream the source, which is left open
   * @param format what is known about the text, and which columns to keep
   * @param options any of a {@code DType}, a {@code Device} and a {@code UsmType}
   * @return the table
   * @throws IOException as for a file, or if the stream is longer than 1 GiB
   */
  public static Table loadTable(InputStream stream, Format format, ArrayOption... options)
      throws IOException {
    return FileCalls.load("Csv.loadTable", stream, tableReader(format, options));
  }

  private static FileCalls.Load<Table> tableReader(Format format, ArrayOption[] options) {
    Options wanted = LoadOptions.of("Csv.loadTable", options);
    return input -> new Table(TableLoader.load(input, format.settings, wanted));
  }

  /**
   * Writes a matrix, or a vector as one column, with commas and no header.
   *
   * @param path the file to create or replace, in a folder that exists and is writable
   * @param x the array
   * @throws IOException as {@link #save(Path, NdArray, Format)} does
   */
  public static void save(Path path, NdArray x) throws IOException {
    save(path, x, Format.DEFAULT);
  }

  /**
   * Writes a matrix, or a vector as one column, so that a load with its dtype gives the same
   * values. Booleans are 0 and 1, and a complex number is written as {@code 1.5-2.0j}.
   *
   * <p>The file is replaced atomically, as by {@link Npy#save(Path, NdArray)}.
   *
   * @param path the file to create or replace, in a folder that exists and is writable
   * @param x the array
   * @param format the charset, the delimiter, the decimal mark, and the header as {@link
   *     Format#columns(String...)}; the other settings concern loading only
   * @throws IOException if the file cannot be written, or the path leads to something other than a
   *     regular file
   * @throws IllegalArgumentException if the array has neither one nor two dimensions, the header
   *     does not have one name for each column, or the charset cannot write a name
   * @throws IllegalStateException if the array has been released
   */
  public static void save(Path path, NdArray x, Format format) throws IOException {
    CsvSaver saver = new CsvSaver(x, format.settings);
    FileCalls.save("Csv.save", path, saver::writeTo);
  }

  /**
   * Writes the text of {@link #save(Path, NdArray)} to a stream.
   *
   * @param stream the target, which is flushed and left open
   * @param x the array
   * @throws IOException if the stream cannot be written
   */
  public static void save(OutputStream stream, NdArray x) throws IOException {
    save(stream, x, Format.DEFAULT);
  }

  /**
   * Writes the text of {@link #save(Path, NdArray, Format)} to a stream.
   *
   * @param stream the target, which is flushed and left open
   * @param x the array
   * @param format the charset, the delimiter, the decimal mark and the header
   * @throws IOException if the stream cannot be written
   */
  public static void save(OutputStream stream, NdArray x, Format format) throws IOException {
    CsvSaver saver = new CsvSaver(x, format.settings);
    FileCalls.save("Csv.save", stream, saver::writeTo);
  }

  /**
   * Named columns, each of which can be read as numbers, as text or as categories. A table is
   * immutable and holds no device memory. Case matters in a name only where it tells two apart, and
   * a name that the table lacks is an {@link IllegalArgumentException}.
   */
  public static final class Table {
    private final CsvTable cells;

    private Table(CsvTable cells) {
      this.cells = cells;
    }

    /**
     * The columns' names, all different. A repeated {@code x} becomes {@code x.1}, an empty name
     * {@code Unnamed: 3}, and with no header they are {@code 0}, {@code 1} and so on.
     *
     * @return an unmodifiable list in the order of the file, or of {@link Format#columns}
     */
    public List<String> names() {
      return cells.names();
    }

    /**
     * Parses a column of numbers. Unless the load had a {@code DType}, integers give {@code INT64},
     * or {@code UINT64} if they need it, and {@code true} and {@code false} give {@code BOOL}.
     * Other numbers, and a column with a missing cell, give {@code FLOAT64}.
     *
     * @param name the column
     * @return a new vector for each call
     * @throws IllegalArgumentException if a cell is no number, or a column of integers would be
     *     rounded
     */
    public NdArray get(String name) {
      return cells.get(name, null);
    }

    /**
     * Parses a column straight to a dtype, as {@link Csv#load(Path, Format, ArrayOption...)} would.
     *
     * @param name the column
     * @param dtype the type of the result
     * @return a new vector for each call
     * @throws IllegalArgumentException if a cell is no value of the dtype
     */
    public NdArray get(String name, DType dtype) {
      return cells.get(name, Objects.requireNonNull(dtype, "dtype"));
    }

    /**
     * The cells of any column as the file writes them, without quotes or the spaces around them. So
     * {@code 007} keeps its zeros, and a missing cell is empty or its marker, but never null.
     *
     * @param name the column
     * @return an unmodifiable list with one text for each row
     */
    public List<String> text(String name) {
      return cells.text(name);
    }

    /**
     * Numbers the distinct texts of a column. A missing cell is a label like any other, so no code
     * is negative.
     *
     * @param name the column
     * @return the codes and the labels
     */
    public Categories categories(String name) {
      return cells.categories(name, Categories::new);
    }

    @Override
    public String toString() {
      return cells.toString();
    }
  }

  /**
   * A column as numbers that stand for its texts.
   *
   * @param codes an {@code INT64} vector with each row's index among the labels
   * @param labels the distinct texts, sorted by value if they are numbers, and otherwise as strings
   */
  public record Categories(NdArray codes, List<String> labels) {}

  /**
   * How a table is written. A format is immutable: each method returns a copy with one setting
   * replaced, or throws {@link IllegalArgumentException} if no file could have that setting.
   */
  public static final class Format {
    /** Loads what the file shows, and saves with commas, decimal points and no header. */
    public static final Format DEFAULT = new Format(new CsvSettings());

    private final CsvSettings settings;

    private Format(CsvSettings settings) {
      this.settings = settings;
    }

    /**
     * Sets what separates cells.
     *
     * @param delimiter a tab, a punctuation mark, or a space for any run of spaces and tabs
     * @return the changed copy
     */
    public Format delimiter(char delimiter) {
      require(CsvSettings.isMark(delimiter), "delimiter", delimiter, "use ',', ';' or the like");
      return with(copy -> copy.delimiter = delimiter);
    }

    /**
     * Sets the decimal mark. With a comma, a save's default delimiter is a semicolon.
     *
     * @param mark a point or a comma
     * @return the changed copy
     */
    public Format decimal(char mark) {
      require(mark == '.' || mark == ',', "decimal", mark, "use '.' or ','");
      return with(copy -> copy.decimal = mark);
    }

    /**
     * Accepts a mark between groups of digits. A point implies a decimal comma, and the reverse.
     *
     * @param mark a comma, a point, an apostrophe, or a space for spaces of any width
     * @return the changed copy
     */
    public Format thousands(char mark) {
      require(",.' ".indexOf(mark) >= 0, "thousands", mark, "use ',', '.', '\\'' or ' '");
      return with(copy -> copy.thousands = mark);
    }

    /**
     * Sets what starts a comment, which by default is {@code '#'}. Once it is set, a line that
     * starts with it is a comment even if it looks like a row, and in a {@link Table} too the mark
     * starts a comment after a number and a space.
     *
     * @param mark a punctuation mark, or {@code '\0'} for a file without comments
     * @return the changed copy
     */
    public Format comments(char mark) {
      boolean usable = CsvSettings.isMark(mark) && !Character.isWhitespace(mark) && mark != ',';
      require(usable, "comments", mark, "use '#', '%' or the like");
      return with(
          copy -> {
            copy.comment = mark;
            copy.commentIsStated = true;
          });
    }

    /**
     * Skips the start of the file, whatever it holds.
     *
     * @param lines how many lines, counting comments and empty ones
     * @return the changed copy
     */
    public Format skipRows(int lines) {
      require(lines >= 0, "skipRows", lines, "give a count of 0 or more");
      return with(copy -> copy.skipRows = lines);
    }

    /**
     * Skips the end of the table, such as a row of totals or a note on its source. Unless this is
     * set, a last row with a label such as {@code Total} is an error.
     *
     * @param rows how many rows, not counting comments and empty ones; 0 loads the last row too
     * @return the changed copy
     */
    public Format skipFooter(int rows) {
      require(rows >= 0, "skipFooter", rows, "give a count of 0 or more");
      return with(copy -> copy.skipFooter = rows);
    }

    /**
     * Says whether the table's first row names its columns, for a file that leaves it in doubt.
     *
     * @param present true for a header, false for data
     * @return the changed copy
     */
    public Format header(boolean present) {
      return with(copy -> copy.header = present);
    }

    /**
     * Names the array's columns: a load finds them in the header, and a save writes them as one.
     * Case matters only where it tells two columns apart.
     *
     * <p>A saved name is quoted, and one that a spreadsheet would run as a formula gets an
     * apostrophe in front. A load finds it by the name without.
     *
     * @param names at least one, in the array's order
     * @return the changed copy
     */
    public Format columns(String... names) {
      require(names.length > 0, "columns", "[]", "name at least one column");
      return with(copy -> copy.choose(List.of(names), List.of()));
    }

    /**
     * Chooses the columns to load by position.
     *
     * @param positions at least one, counted from 0, in the array's order
     * @return the changed copy
     */
    public Format columns(int... positions) {
      List<Integer> chosen = Arrays.stream(positions).boxed().toList();
      boolean usable = !chosen.isEmpty() && chosen.stream().allMatch(position -> position >= 0);
      require(usable, "columns", chosen, "give at least one position, counted from 0");
      return with(copy -> copy.choose(List.of(), chosen));
    }

    /**
     * Sets the cells that load as NaN, beside those that always do: empty ones, {@code NA}, {@code
     * N/A}, {@code #N/A}, {@code NULL} and the like.
     *
     * @param markers the exact texts, such as {@code "***"} or {@code "-999"}
     * @return the changed copy
     */
    public Format missing(String... markers) {
      return with(copy -> copy.missing = Arrays.stream(markers).map(String::strip).toList());
    }

    /**
     * Says what a load does with an empty row among the data, which is otherwise an error.
     *
     * @param meaning {@code KEEP} for a row of NaNs, or {@code SKIP} for none
     * @return the changed copy
     */
    public Format emptyRows(EmptyRows meaning) {
      return with(copy -> copy.emptyRows = Objects.requireNonNull(meaning, "meaning"));
    }

    /**
     * Sets the encoding of the text, which by default is UTF-8. On a load, a byte-order mark at the
     * start of the file overrides it.
     *
     * @param charset the encoding, such as {@code Charset.forName("windows-1252")}
     * @return the changed copy
     */
    public Format charset(Charset charset) {
      return with(
          copy -> {
            copy.charset = Objects.requireNonNull(charset, "charset");
            copy.charsetIsStated = true;
          });
    }

    private Format with(Consumer<CsvSettings> change) {
      CsvSettings copy = settings.copy();
      change.accept(copy);
      copy.requireConsistent();
      return new Format(copy);
    }

    private static void require(boolean usable, String setting, Object value, String wayOut) {
      if (!usable) {
        String shown = value instanceof Character mark ? Quoted.mark(mark) : value.toString();
        throw new IllegalArgumentException(
            "Csv.Format." + setting + ": " + shown + " is not allowed; " + wayOut);
      }
    }
  }
}
