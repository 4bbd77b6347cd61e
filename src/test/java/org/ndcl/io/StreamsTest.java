package org.ndcl.io;

import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.ArrayOption;

/** Every format through streams and zip file systems. */
@Tag("host")
class StreamsTest {
  private final NdArray x = Nd.arange(60).astype(UINT8).reshape(6, 10).transpose();

  @TempDir Path folder;

  enum Kind {
    NPY,
    NPZ,
    COMPRESSED_NPZ,
    SAFETENSORS,
    CSV,
    PNG;

    void save(Path path, NdArray x) throws IOException {
      switch (this) {
        case NPY -> Npy.save(path, x);
        case NPZ -> Npz.save(path, Map.of("x", x));
        case COMPRESSED_NPZ -> Npz.saveCompressed(path, Map.of("x", x));
        case SAFETENSORS -> Safetensors.save(path, Map.of("x", x));
        case CSV -> Csv.save(path, x);
        case PNG -> Images.save(path, x);
      }
    }

    void save(OutputStream stream, NdArray x) throws IOException {
      switch (this) {
        case NPY -> Npy.save(stream, x);
        case NPZ -> Npz.save(stream, Map.of("x", x));
        case COMPRESSED_NPZ -> Npz.saveCompressed(stream, Map.of("x", x));
        case SAFETENSORS -> Safetensors.save(stream, Map.of("x", x));
        case CSV -> Csv.save(stream, x);
        case PNG -> Images.save(stream, x);
      }
    }

    NdArray load(Path path) throws IOException {
      return switch (this) {
        case NPY -> Npy.load(path);
        case NPZ, COMPRESSED_NPZ -> Npz.load(path).get("x");
        case SAFETENSORS -> Safetensors.load(path).get("x");
        case CSV -> Csv.load(path);
        case PNG -> Images.load(path).get("..., 0");
      };
    }

    NdArray load(InputStream stream, ArrayOption... options) throws IOException {
      return switch (this) {
        case NPY -> Npy.load(stream, options);
        case NPZ, COMPRESSED_NPZ -> Npz.load(stream, options).get("x");
        case SAFETENSORS -> Safetensors.load(stream, options).get("x");
        case CSV -> Csv.load(stream, options);
        case PNG -> Images.load(stream, options).get("..., 0");
      };
    }

    byte[] bytesOf(NdArray x) throws IOException {
      ByteArrayOutputStream bytes = new NeverClosed();
      save(bytes, x);
      return bytes.toByteArray();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aStreamHoldsTheBytesOfTheFileAndStaysOpen(Kind kind) throws IOException {
    Path file = folder.resolve("x.png");
    kind.save(file, x);
    byte[] bytes = kind.bytesOf(x);

    assertThat(file).hasBinaryContent(bytes);
    assertThat(kind.load(new Trickle(bytes), FLOAT32)).hasDType(FLOAT32).isEqualTo(x);
  }

  @ParameterizedTest
  @EnumSource
  void aJarIsAFileSystemLikeAnyOther(Kind kind) throws IOException {
    Path jar = folder.resolve("model.jar");
    try (FileSystem zip = FileSystems.newFileSystem(jar, Map.of("create", "true"))) {
      kind.save(zip.getPath("x.png"), x.get(":2"));
      kind.save(zip.getPath("x.png"), x);
      assertThat(kind.load(zip.getPath("x.png"))).isEqualTo(x);
    }
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> entries = Files.list(zip.getPath("/"))) {
      assertThat(entries.map(Path::toString)).containsExactly("/x.png");
      assertThat(kind.load(zip.getPath("x.png"))).isEqualTo(x);
      assertThatThrownBy(() -> kind.load(zip.getPath("y"))).isInstanceOf(NoSuchFileException.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBrokenStreamIsNeverTakenForAShortOne(Kind kind) throws IOException {
    byte[] bytes = kind.bytesOf(x);
    IOException broken = new EOFException("the upload broke off");
    InputStream failsOnce =
        new InputStream() {
          private boolean failed;

          @Override
          public int read() throws IOException {
            if (failed) {
              return -1;
            }
            failed = true;
            throw broken;
          }
        };
    InputStream half = new ByteArrayInputStream(bytes, 0, bytes.length / 2);

    assertThatThrownBy(() -> kind.load(new SequenceInputStream(half, failsOnce)))
        .isExactlyInstanceOf(IOException.class)
        .hasMessageEndingWith(".load: the stream: the upload broke off")
        .hasCause(broken);
  }

  @ParameterizedTest
  @EnumSource
  void anInterruptClosesNoStream(Kind kind) throws IOException {
    byte[] bytes = kind.bytesOf(x);
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> kind.bytesOf(x)).isInstanceOf(InterruptedIOException.class);
      assertThatThrownBy(() -> kind.load(new Trickle(bytes)))
          .isInstanceOf(InterruptedIOException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReleasedArrayWritesNothing(Kind kind) {
    ByteArrayOutputStream bytes = new NeverClosed();
    x.release();

    assertThatIllegalStateException().isThrownBy(() -> kind.save(bytes, x));
    assertThat(bytes.size()).isZero();
  }

  @Test
  void anArchiveThatFailsHalfwayGetsNoDirectory() {
    Map<String, NdArray> arrays = new TreeMap<>(Map.of("a", Nd.ones(20_000), "b", x));
    ByteArrayOutputStream bytes =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] part, int offset, int length) {
            x.release();
            super.write(part, offset, length);
          }
        };

    assertThatIllegalStateException().isThrownBy(() -> Npz.save(bytes, arrays));
    assertThatIOException()
        .isThrownBy(() -> Npz.load(new Trickle(bytes.toByteArray())))
        .withMessageContaining("truncated");
  }

  @Test
  void arraysFollowEachOtherUntilTheEnd() throws IOException {
    ByteArrayOutputStream bytes = new NeverClosed();
    Npy.save(bytes, x);
    Npy.save(bytes, Nd.zeros(0, 3));
    bytes.write(42);
    Npy.save(bytes, Nd.asarray(2.5));
    InputStream stream = new ByteArrayInputStream(bytes.toByteArray());

    assertThat(Npy.load(stream)).isEqualTo(x);
    assertThat(Npy.load(stream)).hasShape(0, 3);
    assertThat(stream.read()).isEqualTo(42);
    assertThat(Npy.load(stream)).isEqualTo(2.5);
    assertThatThrownBy(() -> Npy.load(stream)).isInstanceOf(EOFException.class);
    for (int length : new int[] {3, 9, 50, 130}) {
      assertThatThrownBy(() -> Npy.load(new Trickle(Arrays.copyOf(bytes.toByteArray(), length))))
          .isExactlyInstanceOf(IOException.class)
          .hasMessageContaining("truncated");
    }
  }

  @Test
  void aHeaderThatClaimsTooMuchAllocatesNothing() {
    long peak = Device.of("jvm").stats().peakBytes();
    long count = Math.max(peak, 1 << 27);
    byte[] large =
        NpyFiles.withHeader(NpyFiles.header("|u1", "(" + (count + 1) + ",)"), new byte[8]);
    byte[] vast = NpyFiles.withHeader(NpyFiles.header("<f8", "(1000000000000,)"), new byte[0]);

    assertThatIOException()
        .isThrownBy(() -> Npy.load(new Trickle(large)))
        .withMessageContaining("only 8 are left");
    assertThatIOException()
        .isThrownBy(() -> Npy.load(new Endless(vast, "0")))
        .withMessageContaining("the device's memory");
    assertThat(Device.of("jvm").stats().peakBytes()).isEqualTo(peak);
  }

  @Test
  void endlessNonsenseIsRefusedAtOnce() {
    assertThatIOException()
        .isThrownBy(() -> Npy.load(new Endless(new byte[0], "x")))
        .withMessageContaining("not a .npy file");
    assertThatIOException()
        .isThrownBy(() -> Images.load(new Endless(new byte[0], "x")))
        .withMessageContaining("neither a PNG nor a JPEG");
    assertThatIOException()
        .isThrownBy(() -> Safetensors.load(new Endless(new byte[0], "x")))
        .withMessageContaining("not a safetensors file");
  }

  @Test
  void aStreamTakesJpegsAndHeatmapsToo() throws IOException {
    Path file = folder.resolve("x.jpg");
    ByteArrayOutputStream bytes = new NeverClosed();
    Images.save(file, x);
    Images.save(bytes, x, Images.Format.JPEG);
    assertThat(file).hasBinaryContent(bytes.toByteArray());
    assertThat(Images.load(new Trickle(bytes.toByteArray()))).isEqualTo(Images.load(file));

    file = folder.resolve("x.png");
    bytes.reset();
    Images.saveHeatmap(file, x);
    Images.saveHeatmap(bytes, x);
    assertThat(file).hasBinaryContent(bytes.toByteArray());
    bytes.reset();
    Images.saveHeatmap(file, x, 5, 9);
    Images.saveHeatmap(bytes, x, 5, 9);
    assertThat(file).hasBinaryContent(bytes.toByteArray());
  }

  /** Gives at most three bytes a read, and claims to have none ready. */
  private static final class Trickle extends InputStream {
    private final InputStream bytes;

    Trickle(byte[] bytes) {
      this.bytes = new ByteArrayInputStream(bytes);
    }

    @Override
    public int read() throws IOException {
      return bytes.read();
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      return bytes.read(target, offset, Math.min(3, length));
    }

    @Override
    public void close() {
      throw new AssertionError("the caller's stream was closed");
    }
  }

  private static final class NeverClosed extends ByteArrayOutputStream {
    @Override
    public void close() {
      throw new AssertionError("the caller's stream was closed");
    }
  }
}
