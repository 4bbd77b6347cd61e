package org.ndcl.io;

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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One pass over a file's rows, from its start, without comments and empty rows. */
final class CsvRows {
  /** What a spreadsheet shows for a failed formula or a narrow column. It is no comment. */
  private static final Pattern FAILED_FORMULA =
      Pattern.compile(
          "#(#{2,}|\\p{Lu}/\\p{Lu}|NV|\u041D/\u0414|[\u00A1\u00BF]?\\p{Lu}[\\p{Lu}/0_]+[!?])");

  private static final Pattern WORD_AFTER_HASH = Pattern.compile("#\\p{L}.*");

  private final CsvSettings settings;
  private final char delimiter;
  private final Cells cells = new Cells();
  private final Iterator<CsvRow> records;
  private @Nullable String lastComment;
  private boolean hasBegun;
  private boolean questionsComments;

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
    } catch (CsvParseException ended) {
      throw new IOException(
          "it has fewer lines than skipRows(" + settings.skipRows + "); skip fewer", ended);
    } catch (UncheckedIOException unreadable) {
      throw new IOException(unreadable.getMessage(), unreadable);
    }
    records = reader.iterator();
  }

  /** For a pass with the right delimiter. One that only tries a delimiter must not stop early. */
  CsvRows questioningComments() {
    questionsComments = true;
    return this;
  }

  /** Returns null after the last row. */
  @Nullable CsvRow next() throws IOException {
    try {
      while (records.hasNext()) {
        CsvRow row = records.next();
        String comment = cells.comment;
        if (comment != null) {
          lastComment = comment;
          String text = settings.comment + comment;
          if (startsWithCell(text)) {
            row = split(text, row.line());
          } else if (hasBegun && questionsComments) {
            requireNoRow(text, row.line());
          }
        }
        // A lone "" is how a table of one column writes an empty cell.
        if (row.filled() > 0 || (row.size() == 1 && row.quotedCells() == 1)) {
          hasBegun = true;
          return row;
        }
      }
      return null;
    } catch (CsvParseException malformed) {
      Throwable fault = malformed.getCause() == null ? malformed : malformed.getCause();
      throw new IOException(
          ("line " + cells.line + " cannot be split into cells (" + fault.getMessage() + ")")
              + "; check its quotes, set delimiter(...), or pass over a title with skipRows(...)",
          malformed);
    } catch (UncheckedIOException unreadable) {
      throw new IOException(unreadable.getMessage(), unreadable);
    }
  }

  /** The latest comment as cells, for that is how {@code numpy.savetxt} writes a header. */
  @Nullable CsvRow lastComment() {
    try {
      return lastComment == null ? null : split(lastComment, cells.line - 1);
    } catch (CsvParseException prose) {
      return null;
    }
  }

  private boolean startsWithCell(String line) {
    int end = line.indexOf(delimiter);
    String first = (end < 0 ? line : line.substring(0, end)).strip();
    // Alone or before a space, a run of hashes is a ruler or a heading.
    return standsForNumber(first) && (!first.startsWith("##") || (end >= 0 && delimiter != ' '));
  }

  /** Spreadsheets name their errors in every language, so a word among numbers is in doubt. */
  private void requireNoRow(String comment, long line) throws IOException {
    List<String> fields = List.of(comment.split(Pattern.quote(String.valueOf(delimiter)), -1));
    if (delimiter != ' '
        && fields.size() > 1
        && WORD_AFTER_HASH.matcher(fields.get(0)).matches()
        && fields.stream()
            .skip(1)
            .map(String::strip)
            .allMatch(cell -> CsvCells.isValue(cell) || cell.startsWith("#"))) {
      throw new IOException(
          ("line "
                  + line
                  + " ("
                  + Quoted.text(comment)
                  + ") may be a comment or a row; for a comment, put a space after the mark,")
              + (" and for a row, use Csv.Format's missing(" + Quoted.text(fields.get(0)) + ")"));
    }
  }

  private boolean standsForNumber(String text) {
    return settings.isMissing(text) || FAILED_FORMULA.matcher(text).matches();
  }

  private CsvRow split(String text, long line) {
    Iterator<CsvRow> only = parser().build(new Cells(), text).iterator();
    CsvRow row = only.hasNext() ? only.next() : new CsvRow(line, List.of(), 0, false);
    return new CsvRow(line, row.cells(), row.quotedCells(), row.padded());
  }

  private CsvReader.CsvReaderBuilder parser() {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .commentCharacter(settings.comment)
        .trimWhitespacesAroundQuotes(!Character.isWhitespace(delimiter))
        .allowUnclosedQuote(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE);
  }

  /** Gathers a record's fields as cells, up to a comment. */
  private final class Cells extends AbstractBaseCsvCallbackHandler<CsvRow> {
    private List<String> texts = new ArrayList<>();
    private @Nullable String comment;
    private long line;
    private int quotedCells;
    private boolean padded;
    private boolean ended;

    @Override
    protected void handleBegin(long startingLine) {
      texts = new ArrayList<>(texts.size());
      comment = null;
      line = startingLine;
      quotedCells = 0;
      padded = false;
      ended = false;
    }

    @Override
    protected void handleComment(char[] buffer, int offset, int length) {
      comment = new String(buffer, offset, length);
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      if (ended) {
        return;
      }
      String field = new String(buffer, offset, length);
      if (quoted) {
        texts.add(field.strip());
        quotedCells++;
      } else if (delimiter != ' ') {
        addUnquoted(field);
      } else if (length > 0) {
        for (String word : field.split("\t", -1)) {
          if (!word.isEmpty() && !ended) {
            addUnquoted(word);
          }
        }
      }
    }

    @Override
    protected CsvRow buildRecord() {
      return new CsvRow(line, texts, quotedCells, padded);
    }

    /** A comment starts a line or follows a number. In other text, its mark is just text. */
    private void addUnquoted(String field) {
      String text = field.strip();
      padded |= text.length() < field.length();
      int mark = settings.comment == '\0' ? -1 : text.indexOf(settings.comment);
      if (mark == 0 && (texts.isEmpty() || delimiter == ' ') && !standsForNumber(text)) {
        ended = true;
      } else if (mark > 0 && followsNumber(text, mark)) {
        texts.add(text.substring(0, mark).strip());
        ended = true;
      } else {
        texts.add(text);
      }
    }

    /** Without the space, the C runtime's 1.#INF would be 1. */
    private boolean followsNumber(String text, int mark) {
      return Character.isWhitespace(text.charAt(mark - 1))
          && CsvCells.isValue(text.substring(0, mark).strip());
    }
  }
}
