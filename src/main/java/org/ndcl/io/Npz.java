package org.ndcl.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import org.ndcl.NdArray;
import org.ndcl.SparseArray;
import org.ndcl.core.ArrayOption;
import org.ndcl.internal.format.FileCalls;
import org.ndcl.internal.format.LoadOptions;
import org.ndcl.internal.format.SparseLoads;
import org.ndcl.internal.format.npy.NpzReader;
import org.ndcl.internal.format.npy.NpzRoundTrip;
import org.ndcl.internal.format.npy.NpzWriter;
import org.ndcl.internal.format.npy.SparseNpz;
import org.ndcl.internal.ops.Options;

/**
 * NumPy's {@code .npz} files: zip archives of named arrays.
 *
 * <pre>{@code
 * Npz.save(Path.of("model.npz"), Map.of("weights", weights, "bias", bias));
 * NdArray w = Npz.load(Path.of("model.npz"), Device.of("gpu")).get("weights");
 * }</pre>
 *
 * <p>Elements stream between the file and the device, so an array may be larger than the Java heap,
 * and larger than 4 GiB.
 */
public final class Npz {
  private static final String LOAD_SPARSE = "Npz.loadSparse";

  private Npz() {}

  /**
   * Reads every array of an archive, compressed or not, and checks every entry's CRC. The file is
   * closed when the call returns.
   *
   * <p>An entry that holds no array of numbers, such as strings or pickled objects, is left out of
   * the map's keys, size and iteration. Asking for it with {@code get} throws an {@link
   * UncheckedIOException} that names its type. Nothing is ever unpickled.
   *
   * @param path the file
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code
   *     UsmType}, which apply to every array
   * @return an unmodifiable map in the file's order, whose keys lack the {@code .npy} suffix
   * @throws IOException if the file cannot be read, is no {@code .npz} file, is damaged or cut
   *     short, or has two entries of one name
   * @throws IllegalArgumentException if an option is repeated or does not apply, or the device
   *     lacks a dtype
   */
  public static Map<String, NdArray> load(Path path, ArrayOption... options) throws IOException {
    Options wanted = LoadOptions.of("Npz.load", options);
    return FileCalls.load("Npz.load", path, input -> NpzReader.read(input, wanted));
  }

  /**
   * Reads a stream to its end, as {@link #load(Path, ArrayOption...)} reads a file. An archive's
   * directory comes last, so the bytes pass through a temporary file.
   *
   * @param stream the source, which is left open
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code UsmType}
   * @return an unmodifiable map in the archive's order
   * @throws IOException as for a file, or if the stream is longer than 1 GiB
   */
  public static Map<String, NdArray> load(InputStream stream, ArrayOption... options)
      throws IOException {
    Options wanted = LoadOptions.of("Npz.load", options);
    return FileCalls.load("Npz.load", stream, input -> NpzReader.read(input, wanted));
  }

  /**
   * Writes arrays without compression, in the map's order, as {@code numpy.savez} does.
   *
   * <p>The file is replaced atomically, as by {@link Npy#save(Path, NdArray)}, and {@code .npz} is
   * never added to its name.
   *
   * <p>The entries that {@code load} leaves out are never lost in silence. The save is refused if
   * the file has one that no array replaces, or if the map is the very one that {@code load} gave
   * for such a file.
   *
   * @param path the file to create or replace, in a folder that exists and is writable
   * @param arrays the arrays by name; a name is any text, and is never taken for a path
   * @throws IOException if the file cannot be written, the path leads to something other than a
   *     regular file, or an entry that ndcl cannot read would be lost
   * @throws IllegalArgumentException if a name or an array is null, or a zip archive cannot hold a
   *     name
   * @throws IllegalStateException if an array has been released
   */
  public static void save(Path path, Map<String, NdArray> arrays) throws IOException {
    write("Npz.save", path, arrays, ZipEntry.STORED);
  }

  /**
   * Writes the archive of {@link #save(Path, Map)} to a stream.
   *
   * @param stream the target, which is flushed and left open
   * @param arrays the arrays by name
   * @throws IOException if the stream cannot be written, or an entry that ndcl cannot read would be
   *     lost
   */
  public static void save(OutputStream stream, Map<String, NdArray> arrays) throws IOException {
    write("Npz.save", stream, arrays, ZipEntry.STORED);
  }

  /**
   * Writes arrays as {@link #save(Path, Map)} does, but deflated, as {@code numpy.savez_compressed}
   * does.
   *
   * @param path the file to create or replace, in a folder that exists and is writable
   * @param arrays the arrays by name
   * @throws IOException if the file cannot be written, or an entry that ndcl cannot read would be
   *     lost
   */
  public static void saveCompressed(Path path, Map<String, NdArray> arrays) throws IOException {
    write("Npz.saveCompressed", path, arrays, ZipEntry.DEFLATED);
  }

  /**
   * Writes the archive of {@link #saveCompressed(Path, Map)} to a stream.
   *
   * @param stream the target, which is flushed and left open
   * @param arrays the arrays by name
   * @throws IOException as {@link #save(OutputStream, Map)} does
   */
  public static void saveCompressed(OutputStream stream, Map<String, NdArray> arrays)
      throws IOException {
    write("Npz.saveCompressed", stream, arrays, ZipEntry.DEFLATED);
  }

  /**
   * Reads a matrix that {@code scipy.sparse.save_npz} wrote in CSR, CSC or COO form.
   *
   * @param path the file
   * @param options any of a {@code DType} and a {@code Device}
   * @return the matrix, with sorted columns and its duplicates added up
   * @throws IOException as {@link #load} does, or if the file holds no such matrix, an index
   *     outside the shape, or an {@code indptr} that falls
   */
  public static SparseArray loadSparse(Path path, ArrayOption... options) throws IOException {
    return FileCalls.load(LOAD_SPARSE, path, SparseLoads.of(LOAD_SPARSE, options, SparseNpz::read));
  }

  /**
   * Reads a stream to its end, as {@link #loadSparse(Path, ArrayOption...)} reads a file.
   *
   * @param stream the source, which is left open
   * @param options any of a {@code DType} and a {@code Device}
   * @return the matrix
   * @throws IOException as for a file, or if the stream is longer than 1 GiB
   */
  public static SparseArray loadSparse(InputStream stream, ArrayOption... options)
      throws IOException {
    return FileCalls.load(
        LOAD_SPARSE, stream, SparseLoads.of(LOAD_SPARSE, options, SparseNpz::read));
  }

  /**
   * Writes a deflated archive that {@code scipy.sparse.load_npz} reads as a {@code csr_array}. The
   * file is replaced as by {@link #save}.
   *
   * @param path the file to create or replace, in a folder that exists and is writable
   * @param a the matrix
   * @throws IOException if the file cannot be written, or an entry that ndcl cannot read would be
   *     lost
   */
  public static void saveSparse(Path path, SparseArray a) throws IOException {
    FileCalls.save(
        "Npz.saveSparse",
        path,
        file -> {
          NpzRoundTrip.requireNoLoss(path, SparseNpz.NAMES);
          SparseNpz.write(file, a);
        });
  }

  /**
   * Writes the archive of {@link #saveSparse(Path, SparseArray)} to a stream.
   *
   * @param stream the target, which is flushed and left open
   * @param a the matrix
   * @throws IOException if the stream cannot be written
   */
  public static void saveSparse(OutputStream stream, SparseArray a) throws IOException {
    FileCalls.save("Npz.saveSparse", stream, file -> SparseNpz.write(file, a));
  }

  private static void write(
      String function, OutputStream stream, Map<String, NdArray> arrays, int method)
      throws IOException {
    arrays.forEach((name, x) -> NpzWriter.requireStorable(function, name, x));
    FileCalls.save(
        function,
        stream,
        file -> {
          NpzRoundTrip.requireNoLoss(arrays);
          NpzWriter.write(file, arrays, method);
        });
  }

  private static void write(String function, Path path, Map<String, NdArray> arrays, int method)
      throws IOException {
    arrays.forEach((name, x) -> NpzWriter.requireStorable(function, name, x));
    FileCalls.save(
        function,
        path,
        file -> {
          NpzRoundTrip.requireNoLoss(path, arrays);
          NpzWriter.write(file, arrays, method);
        });
  }
}
