package org.ndcl.spark;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Hadoop's file systems, with local files treated as other programs treat them. */
final class HadoopFiles {
  private HadoopFiles() {}

  /**
   * Hadoop would keep a .crc file beside each local one, and refuse the data once another program
   * had rewritten it. Nor can it name that file if the name has a colon.
   */
  static FileSystem of(Path path, Configuration hadoop) throws IOException {
    FileSystem files = path.getFileSystem(hadoop);
    return files instanceof LocalFileSystem local ? local.getRawFileSystem() : files;
  }

  /** The qualified path, after any symbolic links, since a rename would replace the link itself. */
  static Path resolve(FileSystem files, Path path) throws IOException {
    return files.makeQualified(
        files instanceof RawLocalFileSystem local
            ? new Path(local.pathToFile(path).getCanonicalPath())
            : path);
  }
}
