package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jocl.CL;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.util.Memoized;
import org.ndcl.internal.util.PrivateFolders;

@EnabledOnOs(OS.LINUX)
class BinaryCacheTest {
  private static final byte[] BINARY = {1, 2, 3, 4, 5};
  private static final long CAPACITY = 1 << 20;

  @TempDir Path parent;

  @Tag("host")
  @Test
  void givesABinaryBackOnlyForItsKeyAndMachine() throws IOException {
    assertThat(cache("here").isEmpty()).isTrue();
    cache("here").store("key", BINARY);
    assertThat(cache("here").isEmpty()).isFalse();
    assertThat(cache("here").load("key")).isEqualTo(BINARY);
    assertThat(cache("here").load("other")).isNull();
    assertThat(cache("there").load("key")).isNull();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder())))
        .isEqualTo("rwx------");
  }

  @Tag("host")
  @Test
  void passesOverATruncatedDamagedOrMisplacedFile() throws IOException {
    BinaryCache cache = cache("here");
    cache.store("key", BINARY);
    Path file = files().get(0).toPath();
    byte[] whole = Files.readAllBytes(file);
    for (int i = 0; i < whole.length; i++) {
      Files.write(file, Arrays.copyOf(whole, i));
      assertThat(cache.load("key")).isNull();
      byte[] damaged = whole.clone();
      damaged[i] ^= 1;
      Files.write(file, damaged);
      assertThat(cache.load("key")).isNull();
    }
    Files.delete(file);
    cache.store("other", BINARY);
    Files.move(files().get(0).toPath(), file, StandardCopyOption.ATOMIC_MOVE);
    assertThat(cache.load("key")).isNull();
    cache.store("key", BINARY);
    assertThat(cache.load("key")).isEqualTo(BINARY);
  }

  @Tag("host")
  @Test
  void dropsTheLeastRecentlyUsedToStayWithinItsCapacity() {
    BinaryCache cache = cache("here");
    cache.store("favourite", BINARY);
    for (int i = 0; i < 40; i++) {
      files().forEach(file -> file.setLastModified(file.lastModified() - 10_000));
      assertThat(cache.load("favourite")).isEqualTo(BINARY);
      cache.store("key" + i, new byte[100_000]);
      assertThat(files().stream().mapToLong(File::length).sum()).isLessThanOrEqualTo(CAPACITY);
    }
    assertThat(cache.load("key0")).isNull();
    assertThat(cache.load("key39")).isNotNull();
  }

  @Tag("host")
  @Test
  void writersOfOneKeyNeverHideItFromReaders() {
    cache("here").store("key", new byte[10_000]);
    IntStream.range(0, 100)
        .parallel()
        .forEach(
            i -> {
              cache("here").store("key", new byte[10_000 + i]);
              assertThat(cache("here").load("key")).isNotNull();
            });
    assertThat(files()).hasSize(1);
  }

  @Tag("host")
  @Test
  void doesWithoutAFolderThatIsSharedOrCannotBeMade() throws IOException {
    cache("here").store("key", BINARY);
    Files.setPosixFilePermissions(folder(), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(cache("here").load("key")).isNull();
    Path blocked = Files.createFile(parent.resolve("file")).resolve("kernels");
    BinaryCache cache = new BinaryCache(blocked, new Memoized<>(() -> "here"), CAPACITY);
    cache.store("key", BINARY);
    assertThat(cache.load("key")).isNull();
  }

  @Tag("host")
  @Test
  void makesADeletedFolderAgain() {
    BinaryCache cache = cache("here");
    cache.store("key", BINARY);
    PrivateFolders.delete(folder().toFile());
    assertThat(cache.load("key")).isNull();
    PrivateFolders.delete(folder().toFile());
    cache.store("key", BINARY);
    assertThat(cache.load("key")).isEqualTo(BINARY);
  }

  /** PoCL's files are cached in place of its binary, and it always builds from source. */
  @Tag("opencl")
  @Test
  void aSecondBuildTakesTheBinaryUnlessTheDriverRefusesIt() {
    assertThat(creations(CL.CL_SUCCESS)).containsExactly("Source");
    if (((OpenClBackend) Devices.current()).launcher().info().isCpuOf(DeviceInfo.POCL)) {
      assertThat(creations(CL.CL_SUCCESS)).containsExactly("Source");
      return;
    }
    assertThat(creations(CL.CL_SUCCESS)).containsExactly("Binary");
    assertThat(creations(CL.CL_INVALID_BINARY)).containsExactly("Binary", "Source");
    assertThat(creations(CL.CL_INVALID_VALUE)).containsExactly("Binary", "Source");
  }

  private List<String> creations(int binaryStatus) {
    OpenClBackend backend = (OpenClBackend) Devices.current();
    List<String> calls = new ArrayList<>();
    Thread thread = Thread.currentThread();
    Driver.interceptor =
        call -> {
          if (!call.startsWith("clCreateProgramWith") || Thread.currentThread() != thread) {
            return CL.CL_SUCCESS;
          }
          calls.add(call.replace("clCreateProgramWith", ""));
          return call.endsWith("Binary") ? binaryStatus : CL.CL_SUCCESS;
        };
    try {
      KernelSource source = new KernelSource("index/locate").define("LANES", 1).define("RUN", 4);
      CL.clReleaseProgram(
          new ProgramBuilds(backend::commandQueue, backend.launcher().info(), cache("here"))
              .build(source)
              .program());
    } finally {
      Driver.interceptor = null;
    }
    return calls;
  }

  private BinaryCache cache(String machine) {
    return new BinaryCache(folder(), new Memoized<>(() -> machine), CAPACITY);
  }

  private Path folder() {
    return parent.resolve("kernels");
  }

  private List<File> files() {
    return Stream.of(folder().toFile().listFiles()).toList();
  }
}
