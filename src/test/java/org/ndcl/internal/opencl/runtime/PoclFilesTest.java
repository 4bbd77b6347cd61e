package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jocl.CL;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.core.DeviceException;
import org.ndcl.internal.util.Memoized;

/** The tests play PoCL's part, and write the files that it would. */
@Tag("host")
@EnabledOnOs(OS.LINUX)
class PoclFilesTest {
  private static final long[] ONE = {1};

  @TempDir Path parent;

  @Test
  void aLaterProcessGetsTheFilesOfEveryLaunch() {
    PoclFolder first = folder("first");
    PoclFiles files = build(first, "source", "AA/A");
    write(first.path().resolve("AA/A/one/one.so"));
    files.save();
    write(first.path().resolve("AA/A/two/two.so"));
    files.save();
    build(first, "another source", "AA/B").save();

    PoclFolder later = folder("later");
    build(later, "source", "AA/A");
    assertThat(later.path().resolve("AA/A/one/one.so")).hasContent("one.so");
    assertThat(later.path().resolve("AA/A/two/two.so")).hasContent("two.so");
    assertThat(later.path().resolve("AA/B")).doesNotExist();
  }

  @Test
  void filesThatPoclPassesOverAreReplaced() {
    build(folder("first"), "source", "AA/OLD").save();
    build(folder("upgraded"), "source", "BB/NEW").save();

    PoclFolder later = folder("later");
    assertThat(files(later, "source").aroundBuild(() -> CL.CL_SUCCESS)).isZero();
    assertThat(later.path().resolve("BB/NEW/program.bc")).exists();
    assertThat(later.path().resolve("AA")).doesNotExist();
  }

  @Test
  void filesAreDeletedAfterTheirLastUserHasReleasedThem() {
    PoclFolder folder = folder("shared");
    PoclFiles one = build(folder, "source", "AA/A");
    PoclFiles other = build(folder, "source", "AA/A");
    one.release();
    build(folder, "second source", "AA/B");
    assertThat(folder.path().resolve("AA/A/program.bc")).exists();
    other.release();
    build(folder, "third source", "AA/C");
    assertThat(folder.path().resolve("AA/A")).doesNotExist();
    assertThat(folder.path().resolve("AA/B/program.bc")).exists();
  }

  @Test
  void eachLaunchForWhichPoclSpecialisesIsNew() {
    PoclFiles files = build(folder("work"), "source", "AA/A");
    assertThat(files.noteLaunch("k", ONE, ONE)).isTrue();
    assertThat(files.noteLaunch("k", new long[] {65534}, ONE)).isFalse();
    assertThat(files.noteLaunch("k", new long[] {65535}, ONE)).isTrue();
    assertThat(files.noteLaunch("other", ONE, ONE)).isTrue();
    assertThat(files.noteLaunch("k", new long[] {2}, new long[] {2})).isTrue();
    assertThat(files.noteLaunch("k", new long[] {2}, null)).isTrue();
    assertThat(files.noteLaunch("k", new long[] {3}, null)).isTrue();
  }

  @Test
  void aDeletedFolderIsMadeAgainAndAnOpenOneIsRefused() throws IOException {
    PoclFolder folder = folder("work");
    folder.prepare(0);
    Files.delete(folder.path());
    folder.prepare(0);
    assertThat(folder.path()).isEmptyDirectory();

    Files.delete(folder.path());
    Files.createDirectory(folder.path());
    Files.setPosixFilePermissions(folder.path(), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThatExceptionOfType(DeviceException.class)
        .isThrownBy(() -> folder.prepare(0))
        .withMessageContaining("open to other users");
  }

  private PoclFolder folder(String name) {
    return new PoclFolder(parent.resolve(name));
  }

  private PoclFiles files(PoclFolder folder, String source) {
    BinaryCache cache = new BinaryCache(parent.resolve("cache"), new Memoized<>(() -> ""), 1 << 20);
    return new PoclFiles(folder, cache, source, true);
  }

  private PoclFiles build(PoclFolder folder, String source, String hash) {
    PoclFiles files = files(folder, source);
    files.aroundBuild(
        () -> {
          write(folder.path().resolve(hash).resolve("program.bc"));
          write(folder.path().resolve(hash).resolve("last_accessed"));
          return CL.CL_SUCCESS;
        });
    return files;
  }

  private static void write(Path file) {
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, file.getFileName().toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
