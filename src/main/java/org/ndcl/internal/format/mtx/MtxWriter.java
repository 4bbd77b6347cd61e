package org.ndcl.internal.format.mtx;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPOutputStream;
import org.ndcl.core.DType;
import org.ndcl.internal.format.NonClosingOutput;
import org.ndcl.internal.format.mtx.MtxHeader.Field;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ops.host.HostCursor;
import org.ndcl.internal.ops.sparse.Csr;

/** Writes a matrix as a list of all its stored entries, with the digits that identify each. */
public final class MtxWriter {
  private MtxWriter() {}

  public static void write(WritableByteChannel file, Csr a, boolean compresses) throws IOException {
    OutputStream bytes = new NonClosingOutput(file);
    Field field = fieldOf(a.dtype());
    try (HostCursor bounds = new HostCursor(a.indptr());
        HostCursor columns = new HostCursor(a.indices());
        HostCursor values = new HostCursor(a.data());
        Writer text =
            new BufferedWriter(
                new OutputStreamWriter(
                    compresses ? new GZIPOutputStream(bytes) : bytes, StandardCharsets.US_ASCII))) {
      text.write(MtxHeader.BANNER + " matrix coordinate " + MtxHeader.spell(field) + " general\n");
      text.write(a.rows() + " " + a.columns() + " " + a.nnz() + "\n");
      long entry = bounds.next().real();
      for (long row = 1; entry < a.nnz(); row++) {
        for (long end = bounds.next().real(); entry < end; entry++) {
          long column = columns.next().real() + 1;
          text.write(row + " " + column + " " + spell(values.next(), field) + "\n");
        }
      }
    }
  }

  private static Field fieldOf(DType dtype) {
    return switch (Kind.of(dtype)) {
      case COMPLEX -> Field.COMPLEX;
      case FLOAT -> Field.REAL;
      default -> dtype == DType.UINT64 ? Field.UNSIGNED_INTEGER : Field.INTEGER;
    };
  }

  private static String spell(Scalar value, Field field) {
    return switch (field) {
      case COMPLEX -> spell(value.realValue()) + " " + spell(value.imagValue());
      case REAL -> spell(value.realValue());
      case UNSIGNED_INTEGER -> Long.toUnsignedString(value.real());
      default -> Long.toString(value.real());
    };
  }

  private static String spell(double value) {
    return Double.isFinite(value)
        ? Double.toString(value)
        : Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  }
}
