package org.ndcl.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("host")
class AtomicFileTest {
  private static final AtomicFile.Contents NEW = file -> file.write(UTF_8.encode("new"));

  /** Linux's form of the ACL user::rw-, user:1234:rw-, group::---, mask::rw-, other::---. */
  private static final byte[] SHARED_WITH_ONE_USER =
      HexFormat.of()
          .parseHex(
              "02000000"
                  + "01000600ffffffff"
                  + "02000600d2040000"
                  + "04000000ffffffff"
                  + "10000600ffffffff"
                  + "20000000ffffffff");

  @TempDir Path folder;

  @Test
  void showsTheOldContentsUntilTheNewAreComplete() throws IOException {
    Path target = oldFile();

    AtomicFile.replace(
        target,
        file -> {
          NEW.writeTo(file);
          assertThat(target).hasContent("old");
        });

    assertThat(target).hasContent("new");
    assertThat(folder.toFile().list()).containsExactly("target");
  }

  @Test
  void aFailureHalfwayLeavesOnlyTheOldFile() throws IOException {
    Path target = oldFile();
    AtomicFile.Contents failing =
        file -> {
          NEW.writeTo(file);
          throw new IOException("No space left on device");
        };

    assertThatIOException()
        .isThrownBy(() -> AtomicFile.replace(target, failing))
        .withMessage("No space left on device");

    assertThat(target).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("target");
  }

  @Test
  void aNewFileHasOrdinaryPermissions() throws IOException {
    Path created = folder.resolve("created");

    AtomicFile.replace(created, NEW);

    assertThat(Files.getPosixFilePermissions(created))
        .isEqualTo(Files.getPosixFilePermissions(oldFile()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rw-------", "rw-rw-rw-"})
  void anExistingFileKeepsItsPermissions(String permissions) throws IOException {
    Path target = oldFileWith(permissions);

    AtomicFile.replace(target, NEW);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(target)))
        .isEqualTo(permissions);
  }

  @Test
  void anExistingFileKeepsItsOwnerAndGroup() throws IOException {
    Path target = oldFileWith("rw-r-----");
    assumeTrue(Files.getAttribute(target, "unix:uid").equals(0), "only root may give a file away");
    Files.setAttribute(target, "unix:uid", 1234);
    Files.setAttribute(target, "unix:gid", 5678);

    AtomicFile.replace(target, NEW);

    assertThat(Files.readAttributes(target, "unix:uid,gid,permissions"))
        .containsEntry("uid", 1234)
        .containsEntry("gid", 5678)
        .containsEntry("permissions", PosixFilePermissions.fromString("rw-r-----"));
    assertThat(target).hasContent("new");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void anExistingFileKeepsItsAcl() throws IOException {
    Path target = oldFile();
    share(target, "system.posix_acl_access");

    AtomicFile.replace(target, NEW);

    assertThat(aclOf(target)).isEqualTo(SHARED_WITH_ONE_USER);
    assertThat(target).hasContent("new");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void onlyANewFileInheritsTheFoldersAcl() throws IOException {
    Path target = oldFileWith("rw-r-----");
    Path created = folder.resolve("created");
    share(folder, "system.posix_acl_default");

    AtomicFile.replace(target, NEW);
    AtomicFile.replace(created, NEW);

    assertThat(aclOf(target)).isEmpty();
    assertThat(aclOf(created)).isEqualTo(SHARED_WITH_ONE_USER);
  }

  @Test
  void refusesAWriteProtectedFile() throws IOException {
    Path target = oldFileWith("r--r--r--");
    assumeFalse(Files.isWritable(target), "root may write to any file");

    assertThatThrownBy(() -> AtomicFile.replace(target, NEW))
        .isInstanceOf(AccessDeniedException.class);
    assertThat(target).hasContent("old");
  }

  @Test
  void writesThroughAChainOfLinks() throws IOException {
    Path target = oldFile();
    Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
    Path inner = Files.createSymbolicLink(elsewhere.resolve("inner"), Path.of("../target"));
    Path outer = Files.createSymbolicLink(folder.resolve("outer"), inner);

    AtomicFile.replace(outer, NEW);

    assertThat(target).hasContent("new");
    assertThat(inner).isSymbolicLink();
    assertThat(outer).isSymbolicLink();
  }

  @Test
  void createsTheTargetOfADanglingLink() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("later"));

    AtomicFile.replace(link, NEW);

    assertThat(folder.resolve("later")).hasContent("new");
  }

  @Test
  void refusesALoopOfLinks() throws IOException {
    Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));

    assertThatIOException()
        .isThrownBy(() -> AtomicFile.replace(loop, NEW))
        .withMessageContaining("form a loop");
  }

  @Test
  void namesAMissingFolder() {
    Path missing = folder.resolve("missing");

    assertThatThrownBy(() -> AtomicFile.replace(missing.resolve("x"), NEW))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessageContaining("there is no folder " + missing);
  }

  @Test
  void acceptsTheLongestName() throws IOException {
    Path target = folder.resolve("n".repeat(255));

    AtomicFile.replace(target, NEW);

    assertThat(target).hasContent("new");
  }

  private static void share(Path path, String attribute) {
    long size = SHARED_WITH_ONE_USER.length;
    int result = call("setxattr", path.toString(), attribute, SHARED_WITH_ONE_USER, size, 0);
    assumeTrue(result == 0, "the file system has no ACLs");
  }

  private static byte[] aclOf(Path file) {
    byte[] acl = new byte[100];
    int size = call("getxattr", file.toString(), "system.posix_acl_access", acl, (long) acl.length);
    return Arrays.copyOf(acl, Math.max(0, size));
  }

  private static int call(String function, Object... arguments) {
    return NativeLibrary.getProcess().getFunction(function).invokeInt(arguments);
  }

  private Path oldFile() throws IOException {
    return Files.writeString(folder.resolve("target"), "old");
  }

  private Path oldFileWith(String permissions) throws IOException {
    return Files.setPosixFilePermissions(oldFile(), PosixFilePermissions.fromString(permissions));
  }
}
