package org.ndcl.internal.format.mtx;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.format.EmptyInputException;
import org.ndcl.internal.format.Input;
import org.ndcl.internal.format.SparseLoads;
import org.ndcl.internal.format.mtx.MtxHeader.Field;
import org.ndcl.internal.format.mtx.MtxHeader.Symmetry;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.ops.sparse.Csr;
import org.ndcl.internal.ops.sparse.SparseCreation;

/**
 * Reads a Matrix Market file in one pass, and makes its matrix on {@code jvm}. Entries are kept in
 * batches as they arrive, so memory follows what the file holds and not what its header claims.
 */
public final class MtxReader {
  private static final int BATCH_ENTRIES = 1 << 16;
  private static final byte[] GZIP_SIGNATURE = {0x1f, (byte) 0x8b};
  private static final int GZIP_BUFFER_BYTES = 64 << 10;

  private final MtxLines lines;
  private final MtxHeader header;
  private final Temporaries owner;
  private final Options onJvm = new Options("MatrixMarket.load").add(JvmBackend.INSTANCE);
  private final boolean isInteger;
  private final String lineForm;

  /** The rows, the columns and the values: those of the current batch, and the earlier batches. */
  private final ByteBuffer[] batch = new ByteBuffer[3];

  private final List<List<Tensor>> batches =
      List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

  private long stored;
  private boolean hasLower;
  private boolean hasUpper;

  /** The bits of the value that was read last. */
  private long real;

  private long imag;

  private MtxReader(MtxLines lines, Temporaries owner) throws IOException {
    this.lines = lines;
    this.header = MtxHeader.read(lines);
    this.owner = owner;
    this.isInteger = Kind.isInteger(header.field().dtype);
    int capacity = 2 * (int) Math.min(header.count() / 2 + 1, BATCH_ENTRIES / 2);
    Arrays.setAll(batch, i -> ByteBuffer.allocate(capacity * typeOf(i).itemSize()));
    this.lineForm =
        (header.isDense() ? "" : "a row, a column and ")
            + switch (header.field()) {
              case PATTERN -> "no value, since the field is pattern";
              case COMPLEX -> "the two parts of a value";
              default -> "one value, since the field is " + MtxHeader.spell(header.field());
            };
  }

  public static Csr read(Input input) throws IOException {
    // A stream that never ends meets its limit sooner if it is not parsed on the way.
    input.size();
    boolean isGzip = Arrays.equals(input.stream().readNBytes(2), GZIP_SIGNATURE);
    try (Temporaries temporaries = new Temporaries();
        InputStream bytes =
            isGzip ? new GZIPInputStream(input.stream(), GZIP_BUFFER_BYTES) : input.stream()) {
      return new MtxReader(new MtxLines(bytes), temporaries).readMatrix();
    } catch (EmptyInputException empty) {
      throw empty;
    } catch (ZipException | EOFException fault) {
      throw new IOException(
          "its gzip data is damaged or truncated (" + fault + "); copy the file again", fault);
    }
  }

  private Csr readMatrix() throws IOException {
    readEntries();
    SparseLoads.requireRowsWithinLimit(header.shape(), stored);
    flush();
    List<Tensor> lists =
        batches.stream().map(parts -> owner.own(Joining.concat(parts, Axes.of(0)))).toList();
    batches.forEach(parts -> parts.forEach(Tensor::close));
    Csr matrix =
        SparseCreation.fromCoo(lists.get(0), lists.get(1), lists.get(2), header.shape(), onJvm);
    if (hasLower && hasUpper && matrix.nnz() < stored) {
      matrix.close();
      throw new IOException(
          ("it is %s, but lists entries in both triangles, which would count twice; change that"
                  + " word to general, or list one triangle")
              .formatted(MtxHeader.spell(header.symmetry())));
    }
    return matrix;
  }

  private void readEntries() throws IOException {
    long rows = header.shape().get(0);
    long row = header.firstRow(0) - 1;
    long column = 0;
    for (long entry = 0; entry < header.count(); entry++) {
      if (!lines.startLine(true)) {
        throw new IOException(
            "its header claims %s entries, but it ends after %s; it is truncated, so copy it again"
                .formatted(header.count(), entry));
      }
      if (!header.isDense()) {
        row = lines.integer("the row", 1, rows) - 1;
        column = lines.integer("the column", 1, header.shape().get(1)) - 1;
      } else if (++row == rows) {
        row = header.firstRow(++column);
      }
      readValue();
      lines.endLine(lineForm);
      if (!header.isDense() || !isZero()) {
        add(row, column);
      }
    }
    if (lines.startLine(true)) {
      throw lines.error(
          "the header claims only " + header.count() + " entries; correct it, or delete the rest");
    }
  }

  private void readValue() throws IOException {
    String role = "the value";
    real =
        switch (header.field()) {
          case PATTERN -> Double.doubleToRawLongBits(1);
          case INTEGER -> lines.integer(role, Long.MIN_VALUE, Long.MAX_VALUE);
          case UNSIGNED_INTEGER -> lines.unsigned(role);
          case REAL, DOUBLE, COMPLEX -> Double.doubleToRawLongBits(lines.real(role));
        };
    if (header.field() == Field.COMPLEX) {
      imag = Double.doubleToRawLongBits(lines.real("the imaginary part"));
    }
  }

  private boolean isZero() {
    return (isInteger ? real : (real | imag) << 1) == 0;
  }

  /** Stores the entry that was read, and its mirror image if the matrix has a symmetry. */
  private void add(long row, long column) throws IOException {
    put(row, column, real, imag);
    Symmetry symmetry = header.symmetry();
    boolean isSkew = symmetry == Symmetry.SKEW_SYMMETRIC;
    if (row == column && isSkew && !isZero()) {
      throw lines.error("a skew-symmetric matrix has only zeros on its diagonal");
    }
    if (row != column && symmetry != Symmetry.GENERAL) {
      hasLower |= row > column;
      hasUpper |= row < column;
      put(
          /* row= */ column,
          /* column= */ row,
          isSkew ? negated(real) : real,
          symmetry == Symmetry.SYMMETRIC ? imag : negated(imag));
    }
  }

  private long negated(long bits) {
    return isInteger ? -bits : bits ^ Long.MIN_VALUE;
  }

  private void put(long row, long column, long realBits, long imagBits) {
    if (!batch[0].hasRemaining()) {
      flush();
    }
    batch[0].putLong(row);
    batch[1].putLong(column);
    batch[2].putLong(realBits);
    if (header.field() == Field.COMPLEX) {
      batch[2].putLong(imagBits);
    }
    stored++;
  }

  private void flush() {
    Shape shape = Shape.of(batch[0].position() / Long.BYTES);
    for (int i = 0; i < batch.length; i++) {
      batches.get(i).add(owner.own(JavaData.frombuffer(batch[i].flip(), typeOf(i), shape, onJvm)));
      batch[i].clear();
    }
  }

  private DType typeOf(int list) {
    return list < 2 ? DType.INT64 : header.field().dtype;
  }
}
