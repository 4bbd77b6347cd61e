package org.ndcl.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Locale;
import org.ndcl.SparseArray;
import org.ndcl.core.ArrayOption;
import org.ndcl.internal.format.FileCalls;
import org.ndcl.internal.format.SparseLoads;
import org.ndcl.internal.format.mtx.MtxReader;
import org.ndcl.internal.format.mtx.MtxWriter;
import org.ndcl.internal.ops.sparse.Csr;

/**
 * Matrix Market files ({@code .mtx}), the text format of the SuiteSparse collection and of SciPy's
 * {@code mmread}.
 *
 * <pre>{@code
 * SparseArray a = MatrixMarket.load(Path.of("494_bus.mtx"));
 * MatrixMarket.save(Path.of("squared.mtx.gz"), a.matmul(a));
 * }</pre>
 */
public final class MatrixMarket {
  private static final String LOAD = "MatrixMarket.load";
  private static final String SAVE = "MatrixMarket.save";

  private MatrixMarket() {}

  /**
   * Reads a file of any format, field and symmetry, which may be compressed with gzip. Real values
   * and patterns load as {@code FLOAT64}, integers as {@code INT64}, and complex values as {@code
   * COMPLEX128}. A symmetric matrix gets both triangles, and entries in one place add up. Of the
   * dense {@code array} format, the elements that are not zero are stored.
   *
   * @param path the file
   * @param options any of a {@code DType} and a {@code Device}
   * @return the matrix
   * @throws IOException if the file cannot be read, is no Matrix Market file, has a malformed line
   *     or an index outside its shape, or has more or fewer entries than it claims
   */
  public static SparseArray load(Path path, ArrayOption... options) throws IOException {
    return FileCalls.load(LOAD, path, SparseLoads.of(LOAD, options, MtxReader::read));
  }

  /**
   * Reads a stream to its end, as {@link #load(Path, ArrayOption...)} reads a file.
   *
   * @param stream the source, which is left open
   * @param options any of a {@code DType} and a {@code Device}
   * @return the matrix
   * @throws IOException as for a file, or if the stream is longer than 1 GiB
   */
  public static SparseArray load(InputStream stream, ArrayOption... options) throws IOException {
    return FileCalls.load(LOAD, stream, SparseLoads.of(LOAD, options, MtxReader::read));
  }

  /**
   * Writes every stored entry exactly, in the {@code coordinate} format with no symmetry. A name
   * that ends in {@code .gz} gets gzip. The file is replaced atomically, as by {@link Npy#save}.
   *
   * @param path the file to create or replace, in a folder that exists and is writable
   * @param a the matrix
   * @throws IOException if the file cannot be written
   */
  public static void save(Path path, SparseArray a) throws IOException {
    Csr matrix = Csr.unwrap(a);
    boolean compresses = path.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    FileCalls.save(SAVE, path, file -> MtxWriter.write(file, matrix, compresses));
  }

  /**
   * Writes the text of {@link #save(Path, SparseArray)} to a stream, with no compression.
   *
   * @param stream the target, which is flushed and left open
   * @param a the matrix
   * @throws IOException if the stream cannot be written
   */
  public static void save(OutputStream stream, SparseArray a) throws IOException {
    Csr matrix = Csr.unwrap(a);
    FileCalls.save(SAVE, stream, file -> MtxWriter.write(file, matrix, false));
  }
}
