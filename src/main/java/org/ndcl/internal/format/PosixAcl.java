package org.ndcl.internal.format;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import org.ndcl.internal.util.Jna;

/**
 * A file's access control list on Linux, for which Java has no API. The group's permission bits of
 * a file with an ACL are the most that any entry grants. Copying those bits without the ACL would
 * give that access to the whole group.
 */
final class PosixAcl {
  private static final String ATTRIBUTE = "system.posix_acl_access";

  /** Linux's limit on the size of an extended attribute. */
  private static final int MAX_BYTES = 64 << 10;

  private PosixAcl() {}

  /** Gives one file the ACL of another, or none if that has none. Elsewhere it does nothing. */
  static void copy(Path from, Path to) throws IOException {
    if (!Platform.isLinux()
        || !from.getFileSystem().equals(FileSystems.getDefault())
        || !Jna.isLoaded()) {
      return;
    }
    byte[] acl = new byte[MAX_BYTES];
    int size = call("getxattr", from.toString(), ATTRIBUTE, acl, new NativeLong(MAX_BYTES));
    if (size < 0) {
      // A new file inherits its folder's default ACL. The call fails if there is nothing to remove.
      call("lremovexattr", to.toString(), ATTRIBUTE);
    } else if (call("lsetxattr", to.toString(), ATTRIBUTE, acl, new NativeLong(size), 0) < 0) {
      throw new IOException(
          ("its ACL cannot be given to the new file (errno " + Native.getLastError() + ")")
              + "; save to another path, or delete the file first");
    }
  }

  private static int call(String function, Object... arguments) {
    return NativeLibrary.getProcess().getFunction(function).invokeInt(arguments);
  }
}
