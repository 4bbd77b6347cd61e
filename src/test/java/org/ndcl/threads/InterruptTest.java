package org.ndcl.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.io.Csv;
import org.ndcl.io.Images;
import org.ndcl.io.Npy;
import org.ndcl.io.Npz;
import org.ndcl.support.ForkedJvm;

class InterruptTest {
  @TempDir Path folder;

  @AfterEach
  void clearTheFlag() {
    Thread.interrupted();
  }

  @Test
  @Tag("large")
  void aComputationFinishesAndLeavesTheFlagSet() {
    long length = 1 << 20;
    Thread.currentThread().interrupt();
    long sum = Nd.arange(length).eval().sum().getLong();
    Device.defaultDevice().synchronize();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(sum).isEqualTo(length * (length - 1) / 2);
  }

  /** The first one loads JNA. */
  @Test
  @Tag("host")
  void soDoesTheFirstComputationOfAProcess() {
    ForkedJvm.run(FirstComputation.class, List.of("-XX:TieredStopAtLevel=1"));
  }

  static final class FirstComputation {
    private FirstComputation() {}

    public static void main(String[] args) {
      new InterruptTest().aComputationFinishesAndLeavesTheFlagSet();
    }
  }

  @Tag("host")
  @ParameterizedTest
  @ValueSource(strings = {"npy", "npz", "csv", "png"})
  void aSaveThrowsAndLeavesTheOldFile(String format) throws IOException {
    Path file = folder.resolve("x." + format);
    save(file, Nd.ones(2, 2, DType.UINT8));

    Thread.currentThread().interrupt();
    assertThatIOException()
        .isThrownBy(() -> save(file, Nd.zeros(2, 2, DType.UINT8)))
        .withRootCauseInstanceOf(ClosedChannelException.class);
    assertThat(Thread.interrupted()).isTrue();

    assertThat(List.of(folder.toFile().list())).containsExactly("x." + format);
    assertThat(load(file).toIntArray()).containsExactly(1, 1, 1, 1);
  }

  @Tag("host")
  @ParameterizedTest
  @ValueSource(strings = {"npy", "npz", "csv", "png"})
  void aLoadIsRightOrThrows(String format) throws IOException {
    Path file = folder.resolve("x." + format);
    save(file, Nd.ones(2, 2, DType.UINT8));

    Thread.currentThread().interrupt();
    try {
      assertThat(load(file).toIntArray()).containsExactly(1, 1, 1, 1);
    } catch (IOException e) {
      assertThat(e).hasRootCauseInstanceOf(ClosedChannelException.class);
    }
    assertThat(Thread.interrupted()).isTrue();
  }

  private static void save(Path file, NdArray x) throws IOException {
    switch (file.getFileName().toString()) {
      case "x.npy" -> Npy.save(file, x);
      case "x.npz" -> Npz.save(file, Map.of("x", x));
      case "x.csv" -> Csv.save(file, x);
      default -> Images.save(file, x);
    }
  }

  private static NdArray load(Path file) throws IOException {
    return switch (file.getFileName().toString()) {
      case "x.npy" -> Npy.load(file);
      case "x.npz" -> Npz.load(file).get("x");
      case "x.csv" -> Csv.load(file);
      default -> Images.load(file);
    };
  }
}
