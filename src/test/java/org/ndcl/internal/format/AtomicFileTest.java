package org.ndcl.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("host")
class AtomicFileTest {
  private static final AtomicFile.Contents NEW = file -> file.write(UTF_8.encode("new"));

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

  private Path oldFile() throws IOException {
    return Files.writeString(folder.resolve("target"), "old");
  }

  private Path oldFileWith(String permissions) throws IOException {
    return Files.setPosixFilePermissions(oldFile(), PosixFilePermissions.fromString(permissions));
  }
}
