package org.ndcl.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import org.ndcl.NdArray;
import org.ndcl.core.ArrayOption;
import org.ndcl.internal.format.FileCalls;
import org.ndcl.internal.format.LoadOptions;
import org.ndcl.internal.format.safetensors.SafetensorsReader;
import org.ndcl.internal.format.safetensors.SafetensorsWriter;
import org.ndcl.internal.ops.Options;

/**
 * The {@code .safetensors} files in which trained weights are shared: named arrays, and texts about
 * them.
 *
 * <pre>{@code
 * Safetensors.save(Path.of("model.safetensors"), Map.of("weights", weights, "bias", bias));
 * NdArray w = Safetensors.load(Path.of("model.safetensors"), Device.of("gpu")).get("weights");
 * }</pre>
 *
 * <p>Elements stream between the file and the device, so an array may be larger than the Java heap.
 */
public final class Safetensors {
  private static final String LOAD = "Safetensors.load";
  private static final String METADATA = "Safetensors.metadata";

  private Safetensors() {}

  /**
   * Reads every array. {@code BF16} becomes {@code FLOAT32}, which holds each of its values
   * exactly. The whole header is checked against the file's size before an array is allocated.
   *
   * @param path the file
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code
   *     UsmType}, which apply to every array
   * @return an unmodifiable map in the header's order
   * @throws IOException if the file cannot be read, is damaged or cut short, has ranges that
   *     overlap, leave a gap or do not fit their shapes, repeats a name, or holds floats of under
   *     16 bits
   * @throws IllegalArgumentException if an option is repeated or does not apply, or the device
   *     lacks a dtype
   */
  public static Map<String, NdArray> load(Path path, ArrayOption... options) throws IOException {
    Options wanted = LoadOptions.of(LOAD, options);
    return FileCalls.load(LOAD, path, input -> SafetensorsReader.read(input, wanted));
  }

  /**
   * Reads a stream to its end, as {@link #load(Path, ArrayOption...)} reads a file.
   *
   * @param stream the source, which is left open
   * @param options any of a {@code DType}, a {@code Device}, an {@code Order} and a {@code UsmType}
   * @return an unmodifiable map in the header's order
   * @throws IOException as for a file, or if the header claims more than the device can hold
   */
  public static Map<String, NdArray> load(InputStream stream, ArrayOption... options)
      throws IOException {
    Options wanted = LoadOptions.of(LOAD, options);
    return FileCalls.load(LOAD, stream, input -> SafetensorsReader.read(input, wanted));
  }

  /**
   * Reads the texts that the header has under {@code __metadata__}, and no array.
   *
   * @param path the file
   * @return an unmodifiable map in the header's order, which is empty if there are none
   * @throws IOException if the header cannot be read
   */
  public static Map<String, String> metadata(Path path) throws IOException {
    return FileCalls.load(
        METADATA, path, input -> SafetensorsReader.metadata(input, new Options(METADATA)));
  }

  /**
   * Reads the metadata from a stream, and takes no byte beyond the header.
   *
   * @param stream the source, which is left open
   * @return an unmodifiable map in the header's order, which is empty if there are none
   * @throws IOException if the header cannot be read
   */
  public static Map<String, String> metadata(InputStream stream) throws IOException {
    return FileCalls.load(
        METADATA, stream, input -> SafetensorsReader.metadata(input, new Options(METADATA)));
  }

  /**
   * Writes arrays with no metadata.
   *
   * @param path the file to create or replace, in a folder that exists and is writable
   * @param arrays the arrays by name
   * @throws IOException as {@link #save(Path, Map, Map)} does
   */
  public static void save(Path path, Map<String, NdArray> arrays) throws IOException {
    save(path, arrays, Map.of());
  }

  /**
   * Writes arrays, or any views, in C order. The file is replaced atomically, as by {@link
   * Npy#save(Path, NdArray)}.
   *
   * @param path the file to create or replace, in a folder that exists and is writable
   * @param arrays the arrays by name; a name is any text but {@code __metadata__}
   * @param metadata the texts for {@code __metadata__}
   * @throws IOException if the file cannot be written, or the path leads to something other than a
   *     regular file
   * @throws IllegalArgumentException if an array is {@code COMPLEX128} or null, or a text is null
   *     or not valid Unicode
   * @throws IllegalStateException if an array has been released
   */
  public static void save(Path path, Map<String, NdArray> arrays, Map<String, String> metadata)
      throws IOException {
    FileCalls.save(
        SafetensorsWriter.FUNCTION, path, new SafetensorsWriter(arrays, metadata)::writeTo);
  }

  /**
   * Writes the bytes of {@link #save(Path, Map)} to a stream.
   *
   * @param stream the target, which is flushed and left open
   * @param arrays the arrays by name
   * @throws IOException if the stream cannot be written
   */
  public static void save(OutputStream stream, Map<String, NdArray> arrays) throws IOException {
    save(stream, arrays, Map.of());
  }

  /**
   * Writes the bytes of {@link #save(Path, Map, Map)} to a stream.
   *
   * @param stream the target, which is flushed and left open
   * @param arrays the arrays by name
   * @param metadata the texts for {@code __metadata__}
   * @throws IOException if the stream cannot be written
   */
  public static void save(
      OutputStream stream, Map<String, NdArray> arrays, Map<String, String> metadata)
      throws IOException {
    FileCalls.save(
        SafetensorsWriter.FUNCTION, stream, new SafetensorsWriter(arrays, metadata)::writeTo);
  }
}
