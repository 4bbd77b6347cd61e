package org.ndcl.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.support.ForkedJvm;

/** Saves that a kill, a full disk or an interrupt cuts short. */
@Tag("host")
@Timeout(300)
class BrokenSavesTest {
  @TempDir Path root;
  private final List<byte[]> oldContents = new ArrayList<>();

  private enum Kind {
    NPY,
    NPZ,
    DEFLATED,
    CSV,
    PNG,
    JPEG;

    /** Each kind has a folder of its own, so that its draft can be told from the others. */
    Path fileIn(Path root) {
      return root.resolve(name()).resolve("x." + name());
    }

    void save(Path root, NdArray x) throws IOException {
      switch (this) {
        case NPY -> Npy.save(fileIn(root), x);
        case NPZ -> Npz.save(fileIn(root), Map.of("x", x));
        case DEFLATED -> Npz.saveCompressed(fileIn(root), Map.of("x", x));
        case CSV -> Csv.save(fileIn(root), x);
        default -> Images.save(fileIn(root), x);
      }
    }

    NdArray load(Path root) throws IOException {
      return switch (this) {
        case NPY -> Npy.load(fileIn(root));
        case NPZ, DEFLATED -> Npz.load(fileIn(root)).get("x");
        case CSV -> Csv.load(fileIn(root));
        case PNG, JPEG -> Images.load(fileIn(root));
      };
    }

    boolean hasDraftIn(Path root) {
      File[] drafts = root.resolve(name()).toFile().listFiles((in, name) -> name.endsWith(".tmp"));
      return drafts.length > 0;
    }
  }

  @BeforeEach
  void saveTheOldFiles() throws IOException {
    for (Kind kind : Kind.values()) {
      Files.createDirectory(kind.fileIn(root).getParent());
      kind.save(root, noise());
      oldContents.add(Files.readAllBytes(kind.fileIn(root)));
    }
  }

  @Test
  void aKillLeavesWholeFiles() throws Exception {
    List<String> command = ForkedJvm.command(EndlessSaves.class, List.of(), root.toString());
    Process saver = new ProcessBuilder(command).inheritIO().start();
    try {
      while (!Stream.of(Kind.values()).allMatch(kind -> kind.hasDraftIn(root))) {
        assertThat(saver.isAlive()).isTrue();
        Thread.sleep(1);
      }
    } finally {
      saver.destroyForcibly().waitFor();
    }
    assertThat(Kind.values()).anyMatch(kind -> kind.hasDraftIn(root));
    assertOldFiles();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFullDiskLeavesOnlyTheOldFiles() throws Exception {
    List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -f 40; exec \"$@\"", "sh"));
    command.addAll(ForkedJvm.command(FailingSaves.class, List.of(), root.toString()));
    Process saver = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(saver.getInputStream().readAllBytes());
    assertThat(saver.waitFor()).as(output).isZero();
    assertThat(Kind.values()).noneMatch(kind -> kind.hasDraftIn(root));
    assertOldFiles();
  }

  @Test
  void anInterruptEndsASaveOrALoadAndStaysSet() throws IOException {
    NdArray other = noise().flip(0);
    for (Kind kind : Kind.values()) {
      assertInterrupted(() -> kind.save(root, other));
      if (kind == Kind.PNG || kind == Kind.JPEG) {
        Thread.currentThread().interrupt();
        kind.load(root);
        assertThat(Thread.interrupted()).isTrue();
      } else {
        assertInterrupted(() -> kind.load(root));
      }
      assertThat(kind.load(root).size()).isEqualTo(other.size());
    }
    assertThat(Kind.values()).noneMatch(kind -> kind.hasDraftIn(root));
    assertOldFiles();
  }

  private static void assertInterrupted(ThrowingCallable call) {
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(call).isInstanceOf(InterruptedIOException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private void assertOldFiles() {
    for (Kind kind : Kind.values()) {
      assertThat(kind.fileIn(root)).hasBinaryContent(oldContents.get(kind.ordinal()));
    }
  }

  /** The same in every JVM, and larger than any writer's buffer in every format. */
  private static NdArray noise() {
    byte[] bytes = new byte[300 * 300];
    new Random(1).nextBytes(bytes);
    return Nd.asarray(bytes, Shape.of(300, 300)).astype(DType.UINT8);
  }

  /** Writes the old contents again and again, so that any whole file equals the old one. */
  static final class EndlessSaves {
    private EndlessSaves() {}

    public static void main(String[] root) {
      NdArray x = noise();
      for (Kind kind : Kind.values()) {
        new Thread(() -> saveForEver(kind, Path.of(root[0]), x)).start();
      }
    }

    private static void saveForEver(Kind kind, Path root, NdArray x) {
      try {
        while (true) {
          kind.save(root, x);
        }
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  static final class FailingSaves {
    private FailingSaves() {}

    public static void main(String[] root) {
      for (Kind kind : Kind.values()) {
        assertThatIOException()
            .isThrownBy(() -> kind.save(Path.of(root[0]), noise().flip(0)))
            .withMessageEndingWith(kind.fileIn(Path.of(root[0])) + ": File too large");
      }
    }
  }
}
