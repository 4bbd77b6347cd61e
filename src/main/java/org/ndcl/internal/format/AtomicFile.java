package org.ndcl.internal.format;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;

/** Writes a file beside its target and then renames it, so that nobody sees it half written. */
public final class AtomicFile {
  /** The most symbolic links to follow, which is Linux's own limit. */
  private static final int MAX_LINKS = 40;

  /** Produces a file's bytes. It leaves the channel open. */
  public interface Contents {
    void writeTo(WritableByteChannel file) throws IOException;
  }

  private interface Change {
    void apply() throws IOException;
  }

  private AtomicFile() {}

  static void replace(Path path, Contents contents) throws IOException {
    Path target = followLinks(path.toAbsolutePath());
    requireReplaceable(target);
    // The target's name is left out because it may already be as long as a name can be.
    Path temporary = target.resolveSibling(".ndcl-" + UUID.randomUUID() + ".tmp");
    try (Closeable cleanUp = () -> Files.deleteIfExists(temporary)) {
      if (Files.exists(target) && hasPosixPermissions(target)) {
        writeLike(temporary, target, contents);
      } else {
        // Files.createTempFile would give 0600, where a new file should follow the umask.
        write(Files.newByteChannel(temporary, CREATE_NEW, WRITE), contents);
      }
      Files.move(temporary, target, ATOMIC_MOVE, REPLACE_EXISTING);
    }
  }

  /** Unlike {@link Path#toRealPath}, this follows a link to a file that does not exist yet. */
  private static Path followLinks(Path path) throws IOException {
    Path target = path;
    for (int links = 0; Files.isSymbolicLink(target); links++) {
      if (links == MAX_LINKS) {
        throw new IOException("its symbolic links form a loop; remove one of them");
      }
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    return target;
  }

  private static void requireReplaceable(Path target) throws IOException {
    if (Files.exists(target)) {
      RegularFile.require(target);
      // A rename checks only the folder's permissions, so it would replace a read-only file.
      if (!Files.isWritable(target)) {
        throw new AccessDeniedException(target.toString());
      }
    } else if (!Files.isDirectory(target.resolveSibling("."))) {
      throw new NoSuchFileException(
          target.toString(),
          null,
          "there is no folder " + target.getParent() + "; create it first");
    }
  }

  private static boolean hasPosixPermissions(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /**
   * Writes a file with the group, ACL, permissions and owner of another. It is private until it has
   * the group, and the owner comes last because only an owner may set the others.
   */
  private static void writeLike(Path temporary, Path model, Contents contents) throws IOException {
    PosixFileAttributes old = Files.readAttributes(model, PosixFileAttributes.class);
    write(
        Files.newByteChannel(
            temporary,
            Set.of(CREATE_NEW, WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
        contents);
    PosixFileAttributeView view =
        Files.getFileAttributeView(temporary, PosixFileAttributeView.class, NOFOLLOW_LINKS);
    ifPermitted(() -> view.setGroup(old.group()));
    PosixAcl.copy(model, temporary);
    view.setPermissions(old.permissions());
    ifPermitted(() -> view.setOwner(old.owner()));
  }

  private static void ifPermitted(Change change) throws IOException {
    try {
      change.apply();
    } catch (FileSystemException notPermitted) {
      // Only a privileged process may give a file to another user, or to a group that it is not in.
    }
  }

  private static void write(WritableByteChannel file, Contents contents) throws IOException {
    try (file) {
      contents.writeTo(file);
      // Otherwise a power cut could keep the rename and lose the bytes.
      if (file instanceof FileChannel onDisk) {
        onDisk.force(true);
      }
    }
  }
}
