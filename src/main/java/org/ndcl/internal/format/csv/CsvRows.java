package org.ndcl.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringTokenizer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.format.HeapBudget;

/** One pass over a file's rows, from its start, without comments and empty rows. */
final class CsvRows {
  /** What a spreadsheet shows for a failed formula or a narrow column. It is no comment. */
  private static final Pattern FAILED_FORMULA =
      Pattern.compile(
          "#(#{2,}|\\p{Lu}/\\p{Lu}|NV|NA|n/a|N/A \\p{Lu}.*|\u041D/\u0414|[\u00A1\u00BF]?\\p{Lu}[\\p{Lu}/0_]+[!?])");

  /** At most FastCSV's own limit. */
  private static final int MAX_CELL_LENGTH =
      (int) Math.min(16 << 20, HeapBudget.TABLE_ROW.bytes() / Character.BYTES);

  private static final String TOO_MANY_CHARACTERS =
      "more than " + MAX_CELL_LENGTH + " characters, a limit that grows with -Xmx up to 512 MiB";

  /** What a cell's string takes on the heap, beside its characters. */
  private static final int CELL_BYTES = 64;

  private final CsvSettings settings;
  private final char delimiter;
  private final Cells cells = new Cells(false);
  private final Iterator<CsvRow> records;
  private @Nullable String lastComment;
  private @Nullable CsvComments commentChecker;

  /** The file stays its owner's to close. */
  CsvRows(SeekableByteChannel file, CsvSettings settings, char delimiter) throws IOException {
    this.settings = settings;
    this.delimiter = delimiter;
    CsvReader<CsvRow> reader =
        parser()
            .commentStrategy(CommentStrategy.READ)
            .detectBomHeader(true)
            .build(cells, Channels.newInputStream(file.position(0)), UTF_8);
    try {
      reader.skipLines(settings.skipRows);
    } catch (CsvParseException failure) {
      throw new IOException(
          isBufferFull(failure)
              ? "a line to skip has " + TOO_MANY_CHARACTERS
              : "it has fewer lines than skipRows(" + settings.skipRows + "); skip fewer",
          failure);
    } catch (UncheckedIOException unreadable) {
      throw new IOException(unreadable.getMessage(), unreadable);
    }
    records = reader.iterator();
  }

  /** For a pass with the right delimiter. One that only tries a delimiter must not stop early. */
  CsvRows checkingComments(CsvComments comments) {
    commentChecker = settings.commentIsStated ? null : comments;
    return this;
  }

  /** Returns null after the last row. */
  @Nullable CsvRow next() throws IOException {
    try {
      while (records.hasNext()) {
        CsvRow row = records.next();
        if (cells.comment != null) {
          String comment = cells.comment.toString();
          lastComment = comment;
          String text = settings.comment + comment;
          if (startsWithCell(text)) {
            row = split(text, row.line());
          } else {
            rejectIfRow(text, row.line());
          }
        }
        // A lone "" is how a table of one column writes an empty cell.
        if (row.filled() > 0 || (row.size() == 1 && row.quotedCells() == 1)) {
          return row;
        }
      }
      return null;
    } catch (CsvParseException malformed) {
      throw new IOException(explain(malformed), malformed);
    } catch (UncheckedIOException unreadable) {
      throw new IOException(unreadable.getMessage(), unreadable);
    }
  }

  /** Whether a row had too many cells to hold, which no other delimiter excuses. */
  boolean metOverlongRow() {
    return cells.isOverlong;
  }

  private String explain(CsvParseException malformed) {
    String line = "line " + cells.line;
    if (cells.isOverlong) {
      return HeapBudget.TABLE_ROW.refusal(line);
    }
    Throwable fault = malformed.getCause() == null ? malformed : malformed.getCause();
    if (isBufferFull(fault)) {
      return (line + " has a cell or a comment of " + TOO_MANY_CHARACTERS)
          + "; check its quotes, or set delimiter(...)";
    }
    return (line + " cannot be split into cells (" + fault.getMessage() + ")")
        + "; check its quotes, set delimiter(...), or pass over a title with skipRows(...)";
  }

  private static boolean isBufferFull(Throwable fault) {
    return String.valueOf(fault.getMessage()).startsWith("The maximum buffer size");
  }

  /** The latest comment as cells, for that is how {@code numpy.savetxt} writes a header. */
  @Nullable CsvRow lastComment() {
    return lastComment == null ? null : splitUnlessProse(lastComment, cells.line - 1);
  }

  private @Nullable CsvRow splitUnlessProse(String text, long line) {
    try {
      return split(text, line);
    } catch (CsvParseException prose) {
      return null;
    }
  }

  private boolean startsWithCell(String line) {
    int end = (delimiter == ' ' ? line.replace('\t', ' ') : line).indexOf(delimiter);
    String first = (end < 0 ? line : line.substring(0, end)).strip();
    // Alone or before a space, a run of hashes is a ruler or a heading.
    return standsForNumber(first) && (!first.startsWith("##") || (end >= 0 && delimiter != ' '));
  }

  /** A mark that stands alone, or before a space or another mark, starts no cell. */
  private void rejectIfRow(String comment, long line) throws IOException {
    if (commentChecker != null
        && comment.length() > 1
        && !Character.isWhitespace(comment.charAt(1))
        && comment.charAt(1) != settings.comment
        && comment.charAt(1) != delimiter) {
      CsvRow row = splitUnlessProse(comment, line);
      if (row != null) {
        commentChecker.requireNoRow(row);
      }
    }
  }

  private boolean standsForNumber(String text) {
    return settings.isMissing(text) || FAILED_FORMULA.matcher(text).matches();
  }

  private CsvRow split(String text, long line) {
    Iterator<CsvRow> only = parser().build(new Cells(true), text).iterator();
    CsvRow row = only.hasNext() ? only.next() : new CsvRow(line, List.of(), 0, false);
    return new CsvRow(line, row.cells(), row.quotedCells(), row.padded());
  }

  private CsvReader.CsvReaderBuilder parser() {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .commentCharacter(settings.comment)
        .trimWhitespacesAroundQuotes(!Character.isWhitespace(delimiter))
        .allowUnclosedQuote(false)
        .maxBufferSize(MAX_CELL_LENGTH)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE);
  }

  /** Gathers a record's fields as cells, up to a comment. */
  private final class Cells extends AbstractBaseCsvCallbackHandler<CsvRow> {
    private final boolean keepsFirstMark;
    private List<String> texts = new ArrayList<>();
    private @Nullable StringBuilder comment;
    private long heapBytes;
    private boolean isOverlong;
    private long line;
    private int quotedCells;
    private boolean padded;
    private boolean ended;

    Cells(boolean keepsFirstMark) {
      this.keepsFirstMark = keepsFirstMark;
    }

    @Override
    protected void handleBegin(long startingLine) {
      texts = new ArrayList<>(texts.size());
      comment = null;
      heapBytes = 0;
      line = startingLine;
      quotedCells = 0;
      padded = false;
      ended = false;
    }

    @Override
    protected void handleComment(char[] buffer, int offset, int length) {
      comment = new StringBuilder(length).append(buffer, offset, length);
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      if (comment != null) {
        charge(length + 1, 0);
        comment.append(delimiter).append(buffer, offset, length);
        return;
      }
      if (ended) {
        return;
      }
      String field = new String(buffer, offset, length);
      if (quoted) {
        add(field.strip());
        quotedCells++;
      } else if (delimiter != ' ') {
        addUnquoted(field);
      } else if (length > 0) {
        for (var words = new StringTokenizer(field, "\t"); words.hasMoreTokens() && !ended; ) {
          addUnquoted(words.nextToken());
        }
      }
    }

    @Override
    protected CsvRow buildRecord() {
      return new CsvRow(line, texts, quotedCells, padded);
    }

    private void add(String text) {
      charge(text.length(), CELL_BYTES);
      texts.add(text);
    }

    private void charge(int characters, int overhead) {
      heapBytes += (long) characters * Character.BYTES + overhead;
      if (heapBytes > HeapBudget.TABLE_ROW.bytes()) {
        isOverlong = true;
        throw new CsvParseException("it is too long");
      }
    }

    /** A comment starts a line or follows a number. In other text, its mark is just text. */
    private void addUnquoted(String field) {
      String text = field.strip();
      padded |= text.length() < field.length();
      int mark =
          settings.comment == '\0' || (keepsFirstMark && texts.isEmpty())
              ? -1
              : text.indexOf(settings.comment);
      if (mark == 0 && (texts.isEmpty() || delimiter == ' ') && !standsForNumber(text)) {
        comment = texts.isEmpty() ? new StringBuilder(text.substring(1)) : null;
        ended = true;
      } else if (mark > 0 && followsNumber(text, mark)) {
        add(text.substring(0, mark).strip());
        ended = true;
      } else {
        add(text);
      }
    }

    /** Without the space, the C runtime's 1.#INF would be 1. */
    private boolean followsNumber(String text, int mark) {
      return Character.isWhitespace(text.charAt(mark - 1))
          && CsvCells.isValue(text.substring(0, mark).strip());
    }
  }
}
