package org.ndcl.internal.format.npy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.SparseArray;
import org.ndcl.core.Shape;
import org.ndcl.internal.format.AtomicFile;
import org.ndcl.internal.format.BoundedInput;
import org.ndcl.internal.format.FileCalls;
import org.ndcl.internal.format.Input;
import org.ndcl.internal.format.SparseLoads;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.sparse.Csr;
import org.ndcl.internal.ops.sparse.SparseCreation;
import org.ndcl.internal.text.Quoted;

/**
 * SciPy's layout of a sparse matrix in an {@code .npz} file: the arrays of one of its formats, the
 * shape, and the format's name as a string.
 */
public final class SparseNpz {
  /** The entries that a save writes. */
  public static final Set<String> NAMES =
      Set.of("indices", "indptr", "format", "shape", "data", "_is_array");

  private static final String FUNCTION = "Npz.loadSparse";
  private static final String FORMAT_HEADER =
      "{'descr': '|S3', 'fortran_order': False, 'shape': (), }";

  /** Three characters of UTF-32, and enough to show what else a file has. */
  private static final int MAX_FORMAT_BYTES = 64;

  private SparseNpz() {}

  /** The matrix, on {@code jvm}. */
  public static Csr read(Input input) throws IOException {
    Options onJvm = new Options(FUNCTION).add(JvmBackend.INSTANCE);
    try (Scope scope = Nd.scope()) {
      Map<String, NdArray> arrays = NpzReader.read(input, onJvm);
      return assemble(formatOf(input), arrays, onJvm);
    } catch (IllegalArgumentException | IndexOutOfBoundsException invalid) {
      String fault = String.valueOf(invalid.getMessage()).replace(FUNCTION + ": ", "");
      throw new IOException("it holds no valid matrix: " + fault, invalid);
    }
  }

  public static void write(WritableByteChannel file, SparseArray a) throws IOException {
    Device jvm = Device.of("jvm");
    try (Scope scope = Nd.scope()) {
      Map<String, AtomicFile.Contents> entries = new LinkedHashMap<>();
      entries.put("indices", NpzWriter.contentsOf(a.indices()));
      entries.put("indptr", NpzWriter.contentsOf(a.indptr()));
      entries.put("format", SparseNpz::writeFormat);
      entries.put("shape", NpzWriter.contentsOf(Nd.asarray(a.shape().toArray(), jvm)));
      entries.put("data", NpzWriter.contentsOf(a.data()));
      entries.put("_is_array", NpzWriter.contentsOf(Nd.asarray(true, jvm)));
      NpzWriter.writeEntries(file, entries, ZipEntry.DEFLATED);
    }
  }

  private static void writeFormat(WritableByteChannel entry) throws IOException {
    FileCalls.drain(NpyPreamble.around(FORMAT_HEADER), entry);
    FileCalls.drain(StandardCharsets.US_ASCII.encode("csr"), entry);
  }

  private static Csr assemble(String format, Map<String, NdArray> arrays, Options options)
      throws IOException {
    if (!Set.of("csr", "csc", "coo").contains(format)) {
      throw new IOException(
          ("its format is " + Quoted.text(format) + ", and ndcl reads csr, csc and coo")
              + "; convert the matrix with SciPy's tocsr(), and save it again");
    }
    NdArray lengths = entry(arrays, "shape");
    if (!lengths.shape().equals(Shape.of(2)) || !Kind.isInteger(lengths.dtype())) {
      throw new IOException(
          "its shape entry is %s %s, and must be the two integers of a matrix"
              .formatted(lengths.dtype(), lengths.shape()));
    }
    Shape shape = Shape.of(lengths.getLong(0), lengths.getLong(1));
    NdArray data = entry(arrays, "data");
    if (data.ndim() != 1) {
      throw new IOException("its data must be a vector, not of shape " + data.shape());
    }
    if (!format.equals("csr")) {
      SparseLoads.requireRowsWithinLimit(shape, data.size());
    }
    if (!format.equals("coo")) {
      int axis = format.equals("csr") ? 0 : 1;
      return SparseCreation.fromCompressed(
          axis, data, entry(arrays, "indices"), entry(arrays, "indptr"), shape, options);
    }
    if (!arrays.containsKey("coords")) {
      return SparseCreation.fromCoo(
          entry(arrays, "row"), entry(arrays, "col"), data, shape, options);
    }
    NdArray places = entry(arrays, "coords").reshape(2, data.size());
    return SparseCreation.fromCoo(places.get(0), places.get(1), data, shape, options);
  }

  private static NdArray entry(Map<String, NdArray> arrays, String name) throws IOException {
    NdArray array = arrays.containsKey(name) ? arrays.get(name) : null;
    if (array == null) {
      throw new IOException(
          "it has no array of numbers named " + name + "; save it with scipy.sparse.save_npz");
    }
    return array;
  }

  /** The name is in bytes, or in UTF-32 from an old SciPy, and either way is ASCII and zeros. */
  private static String formatOf(Input input) throws IOException {
    try (ZipFile zip = NpzReader.open(input)) {
      ZipEntry entry = zip.getEntry("format" + NpzWriter.SUFFIX);
      if (entry == null) {
        throw new IOException(
            "it has no entry named format, and so no sparse matrix; load it with Npz.load");
      }
      try (InputStream content = zip.getInputStream(entry)) {
        NpyPreamble.read(new BoundedInput(Channels.newChannel(content), entry.getSize()));
        byte[] name = content.readNBytes(MAX_FORMAT_BYTES);
        return new String(name, StandardCharsets.ISO_8859_1).replace("\0", "");
      }
    }
  }
}
