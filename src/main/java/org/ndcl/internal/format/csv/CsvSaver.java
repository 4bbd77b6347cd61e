package org.ndcl.internal.format.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.internal.format.NonClosingOutput;
import org.ndcl.internal.ir.Half;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.host.HostData;
import org.ndcl.internal.text.Quoted;

/** Writes an array as a table, spelling each number so that it has only one reading. */
public final class CsvSaver {
  private final Tensor tensor;
  private final List<String> names;
  private final long width;
  private final char decimal;
  private final char delimiter;
  private final Charset charset;

  private CsvWriter.@Nullable CsvWriterRecord row;
  private long column;

  public CsvSaver(NdArray x, CsvSettings settings) {
    tensor = ArrayAccess.get().tensorOf(x).requireLive();
    if (x.ndim() != 1 && x.ndim() != 2) {
      throw new IllegalArgumentException(
          ("Csv.save: a table has one or two dimensions, but the shape is " + x.shape())
              + "; reshape it, or use Npy.save");
    }
    width = x.ndim() == 1 ? 1 : x.shape(1);
    names = settings.names;
    if (names.size() != width && (!names.isEmpty() || Boolean.TRUE.equals(settings.header))) {
      throw new IllegalArgumentException(
          ("Csv.save: the header has " + names.size() + " names for the shape " + x.shape())
              + "; give Csv.Format's columns(...) one name for each column");
    }
    if (!settings.positions.isEmpty()) {
      throw new IllegalArgumentException(
          "Csv.save: columns " + settings.positions + " apply to a load; index the array instead");
    }
    NumberSyntax syntax = settings.syntax();
    decimal = syntax == null ? '.' : syntax.decimal();
    char usual = settings.numbersHold(',') ? ';' : ',';
    delimiter = settings.delimiter == null ? usual : settings.delimiter;
    charset = settings.charset;
    requireEncodable(String.valueOf(delimiter));
    names.forEach(this::requireEncodable);
  }

  private void requireEncodable(String text) {
    if (!charset.canEncode() || !charset.newEncoder().canEncode(text)) {
      throw new IllegalArgumentException(
          ("Csv.save: " + charset + " cannot write " + Quoted.text(text))
              + "; change it, or set another charset(...)");
    }
  }

  public void writeTo(WritableByteChannel file) throws IOException {
    // With no name above it and no quotes, a column of 1,5 would load as two columns.
    boolean quotesNumbers =
        width == 1 && decimal == ',' && names.isEmpty() && CsvCells.hasNaN(tensor.dtype());
    try (Writer text = new OutputStreamWriter(new NonClosingOutput(file), charset)) {
      if (!names.isEmpty()) {
        writer(text, QuoteStrategies.ALWAYS)
            .writeRecord(names.stream().map(CsvColumns::asText).toList())
            .flush();
      }
      CsvWriter body =
          writer(text, quotesNumbers ? QuoteStrategies.ALWAYS : QuoteStrategies.REQUIRED);
      HostData.emit(tensor, tensor.dtype(), Order.C, chunk -> writeRows(chunk, body));
      body.flush();
    } catch (UncheckedIOException unwritable) {
      throw Objects.requireNonNull(unwritable.getCause());
    }
  }

  private CsvWriter writer(Writer out, QuoteStrategies quoting) {
    return CsvWriter.builder()
        .fieldSeparator(delimiter)
        .commentCharacter(delimiter == '#' ? '%' : '#')
        .lineDelimiter(LineDelimiter.LF)
        .quoteStrategy(quoting)
        .build(out);
  }

  /** A chunk may end anywhere in a row, and a row may be longer than the heap. */
  private void writeRows(ByteBuffer chunk, CsvWriter body) {
    while (chunk.hasRemaining()) {
      if (row == null) {
        row = body.writeRecord();
      }
      row.writeField(next(chunk, tensor.dtype()));
      if (++column == width) {
        row.endRecord();
        row = null;
        column = 0;
      }
    }
  }

  private String next(ByteBuffer in, DType dtype) {
    return switch (dtype) {
      case BOOL -> in.get() == 0 ? "0" : "1";
      case INT8 -> Byte.toString(in.get());
      case INT16 -> Short.toString(in.getShort());
      case INT32 -> Integer.toString(in.getInt());
      case INT64 -> Long.toString(in.getLong());
      case UINT8 -> Integer.toString(Byte.toUnsignedInt(in.get()));
      case UINT16 -> Integer.toString(Short.toUnsignedInt(in.getShort()));
      case UINT32 -> Integer.toUnsignedString(in.getInt());
      case UINT64 -> Long.toUnsignedString(in.getLong());
      case FLOAT16 -> respell(Float.toString(Half.toFloat(in.getShort())));
      case FLOAT32 -> respell(Float.toString(in.getFloat()));
      case FLOAT64 -> respell(Double.toString(in.getDouble()));
      case COMPLEX64, COMPLEX128 -> {
        String real = next(in, Kind.part(dtype));
        String imaginary = next(in, Kind.part(dtype));
        yield real + (imaginary.startsWith("-") ? "" : "+") + imaginary + "j";
      }
    };
  }

  private String respell(String java) {
    return switch (java) {
      case "NaN" -> "nan";
      case "Infinity" -> "inf";
      case "-Infinity" -> "-inf";
      default -> {
        // In a European file 1.125 could mean 1125, which 1.1250 cannot.
        boolean mayGroup = decimal == ',' || delimiter == ';';
        yield (mayGroup && NumberSyntax.isAmbiguous(java) ? java + "0" : java)
            .replace('.', decimal);
      }
    };
  }
}
