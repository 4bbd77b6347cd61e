package org.ndcl.io;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.ndcl.NdArray;
import org.ndcl.core.ArrayOption;
import org.ndcl.internal.format.FileCalls;
import org.ndcl.internal.format.LoadOptions;
import org.ndcl.internal.format.npy.NpyStream;
import org.ndcl.internal.ops.Options;

/**
 * NumPy's {@code .npy} files, each of which holds one array.
 *
 * <pre>{@code
 * NdArray x = Npy.load(Path.of("samples.npy"), FLOAT32, Device.of("gpu"));
 * Npy.save(Path.of("first-column.npy"), x.get(":, 0"));
 * }</pre>
 *
 * <p>Elements stream between the file and the device, so an array may be larger than the Java heap.
 */
public final class Npy {
  private Npy() {}

  /**
   * Reads an array from a file of format version 1, 2 or 3, in either byte order.
   *
   * <p>Unless options say otherwise, the array has the file's dtype and layout and lies on the
   * default device. The header is checked against the file's size before the array is allocated. As
   * in NumPy, bytes after the last element are ignored. Nothing is ever unpickled.
   *
   * @param path the file
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code UsmType}
   * @return a new, writable array, which does not depend on the file
   * @throws IOException if the file cannot be read, is no {@code .npy} file, is damaged or cut
   *     short, or holds objects, records, strings, dates, durations or long doubles
   * @throws IllegalArgumentException if an option is repeated or does not apply, or the device
   *     lacks the dtype
   */
  public static NdArray load(Path path, ArrayOption... options) throws IOException {
    Options wanted = LoadOptions.of("Npy.load", options);
    return FileCalls.load("Npy.load", path, input -> NpyStream.read(input, wanted));
  }

  /**
   * Reads the next array of a stream, as {@link #load(Path, ArrayOption...)} reads a file. It takes
   * no byte beyond the array's last, so another array or other data may follow.
   *
   * @param stream the source, which is left open
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code UsmType}
   * @return a new, writable array
   * @throws EOFException if the stream has no byte left, and only then
   * @throws IOException as for a file, or if the header claims more than the device can hold
   */
  public static NdArray load(InputStream stream, ArrayOption... options) throws IOException {
    Options wanted = LoadOptions.of("Npy.load", options);
    return FileCalls.load("Npy.load", stream, input -> NpyStream.read(input, wanted));
  }

  /**
   * Writes an array, or any view of one, with the bytes that {@code numpy.save} would write.
   *
   * <p>The file is replaced atomically: readers see the old contents or the new, and a save that
   * fails leaves the old ones whole. An existing file keeps its permissions, its ACL on Linux, and
   * its owner and group where the process may set them. A symbolic link is followed. Unlike NumPy,
   * this method never adds {@code .npy} to the name.
   *
   * @param path the file to create or replace, in a folder that exists and is writable
   * @param x the array
   * @throws IOException if the file cannot be written, or the path leads to something other than a
   *     regular file
   * @throws IllegalStateException if the array has been released
   */
  public static void save(Path path, NdArray x) throws IOException {
    FileCalls.save("Npy.save", path, file -> NpyStream.write(file, x));
  }

  /**
   * Writes the bytes of a {@code .npy} file to a stream.
   *
   * @param stream the target, which is flushed and left open
   * @param x the array
   * @throws IOException if the stream cannot be written
   * @throws IllegalStateException if the array has been released
   */
  public static void save(OutputStream stream, NdArray x) throws IOException {
    FileCalls.save("Npy.save", stream, file -> NpyStream.write(file, x));
  }
}
