package org.ndcl.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.internal.ops.Options;

@Tag("host")
class InputTest {
  private final byte[] bytes = new byte[200_000];
  private final InputStream stream = new ByteArrayInputStream(bytes);

  @Test
  void aStreamIsReadOnceAndOnlyAsFarAsAsked() throws IOException {
    new Random(1).nextBytes(bytes);
    Path copy;
    try (Input input = new Input("x", stream, bytes.length)) {
      assertThat(input.stream().readNBytes(70_000)).isEqualTo(Arrays.copyOf(bytes, 70_000));
      assertThat(stream.available()).isEqualTo(130_000);
      copy = input.localFile();
      assertThat(copy).hasBinaryContent(bytes);
      assertThat(input.stream().readAllBytes()).isEqualTo(bytes);
    }
    assertThat(copy).doesNotExist();
  }

  @Test
  void onlyAStatedLengthMayPassTheLimit() throws IOException {
    try (Input input = new Input("x", stream, 1000)) {
      assertThat(input.sizeUpToClaim(5000, new Options("load"))).isEqualTo(5000);
      assertThatIOException().isThrownBy(input::size).withMessageContaining("limit of 5,000 bytes");
    }
  }
}
