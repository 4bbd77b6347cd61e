package org.ndcl.spark;

import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.format.npy.NpyHeader;
import org.ndcl.internal.format.npy.StoredHeader;

/**
 * A {@code .npy} file as the driver found it, from which tasks read ranges of rows.
 *
 * @param name the qualified path
 * @param bytes the file's length
 * @param modified its time of modification
 */
record NpyFile(String name, long bytes, long modified) implements Serializable {
  /**
   * Java reads a local file through native memory as large as the request, newly mapped each time.
   */
  private static final int READ_BYTES = 1 << 16;

  static NpyFile of(FileStatus status) {
    return new NpyFile(status.getPath().toString(), status.getLen(), status.getModificationTime());
  }

  NpyHeader header(Configuration hadoop) throws IOException {
    try (FSDataInputStream input = open(hadoop)) {
      return readHeader(input).header();
    } catch (IOException cause) {
      throw naming(cause);
    }
  }

  /** Reads rows to the default device, and no other elements. */
  NdArray read(Configuration hadoop, long firstRow, long rows) throws IOException {
    try (FSDataInputStream input = open(hadoop)) {
      StoredHeader stored = readHeader(input);
      NpyHeader header = stored.header();
      DType dtype = header.type().dtype();
      Shape shape = header.shape().with(0, rows);
      // In Fortran order a row is scattered, but its elements lie each in a run of their own.
      boolean isFortran = header.order() == Order.F;
      long runs = isFortran ? Split.rowSize(shape) : 1;
      long step = (isFortran ? 1 : Split.rowSize(shape)) * dtype.itemSize();
      byte[] elements = new byte[Math.toIntExact(shape.size() * dtype.itemSize())];
      int runBytes = Math.toIntExact(rows * step);
      for (int run = 0; run < runs && runBytes > 0; run++) {
        input.seek(stored.dataOffset() + (run * header.shape().get(0) + firstRow) * step);
        fill(input, elements, run * runBytes, runBytes);
      }
      ByteBuffer buffer = ByteBuffer.wrap(elements).order(header.type().byteOrder());
      return isFortran
          ? Nd.frombuffer(buffer, dtype, reversed(shape)).transpose()
          : Nd.frombuffer(buffer, dtype, shape);
    } catch (IOException cause) {
      throw naming(cause);
    }
  }

  private static void fill(FSDataInputStream input, byte[] elements, int start, int length)
      throws IOException {
    for (int left = length; left > 0; left -= READ_BYTES) {
      input.readFully(elements, start + length - left, Math.min(left, READ_BYTES));
    }
  }

  private FSDataInputStream open(Configuration hadoop) throws IOException {
    Path path = new Path(name);
    FileSystem files = HadoopFiles.of(path, hadoop);
    if (!of(files.getFileStatus(path)).equals(this)) {
      throw new IOException("the file has changed since it was loaded; load it again");
    }
    return files.open(path);
  }

  private StoredHeader readHeader(FSDataInputStream input) throws IOException {
    return StoredHeader.read(Channels.newChannel(input), bytes);
  }

  private IOException naming(IOException cause) {
    return new IOException("load: " + name + ": " + cause.getMessage(), cause);
  }

  private static Shape reversed(Shape shape) {
    return Shape.of(IntStream.range(0, shape.ndim()).mapToLong(i -> shape.get(-1 - i)).toArray());
  }
}
