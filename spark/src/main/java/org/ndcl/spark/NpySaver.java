package org.ndcl.spark;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.format.npy.NpyHeader;
import org.ndcl.internal.format.npy.NpyType;

/**
 * Writes an array as {@code .npy} files. All work happens in a hidden folder beside the target, and
 * only a complete result is renamed to take its place. The target is checked before the job, and
 * again after it.
 */
final class NpySaver implements Closeable {
  private static final Pattern SHARD = Pattern.compile("part-\\d+\\.npy");

  private final String function;
  private final Node array;
  private final FileSystem files;
  private final Path target;
  private final Path workshop;
  private final Path draft;

  private NpySaver(String function, Node array, String name) throws IOException {
    Path path = new Path(name);
    this.function = function;
    this.array = array;
    this.files = HadoopFiles.of(path, array.context().hadoopConfiguration());
    this.target = HadoopFiles.resolve(files, path);
    this.workshop = sibling("tmp");
    this.draft = new Path(workshop, "draft");
  }

  static void saveFile(Node array, String name) throws IOException {
    try (NpySaver saver = new NpySaver("save", array, name)) {
      saver.saveFile();
    }
  }

  static void saveShards(Node array, String name) throws IOException {
    try (NpySaver saver = new NpySaver("saveShards", array, name)) {
      saver.saveShards();
    }
  }

  @Override
  public void close() throws IOException {
    files.delete(workshop, true);
  }

  /** Hadoop's files have one writer and no random access, so the driver has to join the blocks. */
  private void saveFile() throws IOException {
    requireNoFolder();
    List<String> blocks = writeBlocks(false);
    try (OutputStream output = files.create(draft)) {
      output.write(header(array.split().dtype(), array.split().shape()));
      for (String block : blocks) {
        try (InputStream input = files.open(new Path(block))) {
          input.transferTo(output);
        }
        files.delete(new Path(block), false);
      }
    }
    requireNoFolder();
    publish();
  }

  private void saveShards() throws IOException {
    requireOnlyShards();
    List<String> blocks = writeBlocks(true);
    files.mkdirs(draft);
    for (int block = 0; block < blocks.size(); block++) {
      String name = String.format(Locale.ROOT, "part-%05d.npy", block);
      rename(new Path(blocks.get(block)), new Path(draft, name));
    }
    requireOnlyShards();
    publish();
  }

  private void requireNoFolder() throws IOException {
    if (files.exists(target) && files.getFileStatus(target).isDirectory()) {
      throw error("it is a folder; name a file, or use saveShards");
    }
  }

  /** The folder is replaced whole, which must not cost the caller anything else. */
  private void requireOnlyShards() throws IOException {
    if (!files.exists(target)) {
      return;
    }
    if (files.getFileStatus(target).isFile()) {
      throw error("it is a file; name a folder, or use save");
    }
    for (FileStatus entry : files.listStatus(target)) {
      String name = entry.getPath().getName();
      if (entry.isDirectory() || !(SHARD.matcher(name).matches() || name.equals("_SUCCESS"))) {
        throw error("replacing the folder would delete " + name + ", which is no shard");
      }
    }
  }

  /** Each attempt of a task has a file of its own. Returns those of the attempts that counted. */
  private List<String> writeBlocks(boolean withHeaders) throws IOException {
    files.mkdirs(workshop);
    String folder = workshop.toString();
    Broadcast<SerializableConfiguration> hadoop =
        array
            .context()
            .broadcast(new SerializableConfiguration(array.context().hadoopConfiguration()));
    return Stage.map(
            array,
            (block, rows) -> {
              Path path = new Path(folder, "attempt-" + TaskContext.get().taskAttemptId());
              // This makes no folder, so a task that outlives a failed save leaves nothing behind.
              try (OutputStream output =
                  HadoopFiles.of(path, hadoop.value().value()).createFile(path).build()) {
                if (withHeaders) {
                  output.write(header(rows.dtype(), rows.shape()));
                }
                output.write(RawBytes.of(rows));
              }
              return List.of(path.toString());
            })
        .collect();
  }

  /** A rename in Hadoop replaces nothing, so the old result steps aside until the new one is in. */
  private void publish() throws IOException {
    if (!files.exists(target)) {
      rename(draft, target);
      return;
    }
    copyAttributes(files.getFileStatus(target));
    Path old = sibling("old");
    rename(target, old);
    try {
      rename(draft, target);
    } catch (IOException failure) {
      rename(old, target);
      throw failure;
    }
    files.delete(old, true);
  }

  /** Gives the draft the old result's permissions, and its group and owner if it may. */
  private void copyAttributes(FileStatus old) throws IOException {
    files.setPermission(draft, old.getPermission());
    FileStatus made = files.getFileStatus(draft);
    try {
      if (!made.getGroup().equals(old.getGroup())) {
        files.setOwner(draft, null, old.getGroup());
      }
      if (!made.getOwner().equals(old.getOwner())) {
        files.setOwner(draft, old.getOwner(), null);
      }
    } catch (IOException notPermitted) {
      // Only a superuser may give a file to another user, or to a group that the user is not in.
    }
  }

  private void rename(Path from, Path to) throws IOException {
    if (!files.rename(from, to)) {
      throw error("the file system refused to rename " + from + " to " + to);
    }
  }

  private Path sibling(String suffix) throws IOException {
    if (target.isRoot()) {
      throw error("it is the root; name something inside it");
    }
    return new Path(target.getParent(), ".ndcl-" + UUID.randomUUID() + "." + suffix);
  }

  private IOException error(String problem) {
    return new IOException(function + ": " + target + ": " + problem);
  }

  private static byte[] header(DType dtype, Shape shape) {
    ByteBuffer header =
        new NpyHeader(new NpyType(dtype, ByteOrder.nativeOrder()), Order.C, shape).bytes();
    byte[] bytes = new byte[header.remaining()];
    header.get(bytes);
    return bytes;
  }
}
