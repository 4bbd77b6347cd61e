package org.ndcl.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.io.SafetensorsFiles.entry;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.support.NumPyScript;
import org.ndcl.testing.OnEachDevice;

class SafetensorsTest {
  private static final String ODD_NAME = "../\"a\":{\\\n\0\u00e9\ud83d\ude00";

  @TempDir Path folder;

  @OnEachDevice
  void halvesOfFloatsWidenOnAnyDevice(Device device) throws IOException {
    byte[] data = {(byte) 0x80, 0x3f, 0x20, (byte) 0xc0, (byte) 0x80, 0x7f};
    NdArray x = Safetensors.load(write("{" + entry("x", "BF16", "3", "0,6") + "}", data)).get("x");
    Safetensors.save(file(), Map.of("x", x));

    assertThat(Safetensors.load(file()).get("x"))
        .hasDevice(device)
        .hasDType(FLOAT32)
        .isEqualTo(new float[] {1, -2.5f, Float.POSITIVE_INFINITY});
  }

  @Test
  @Tag("host")
  void halvesWidenAcrossChunks() throws IOException {
    int count = 600_000;
    ByteBuffer data = ByteBuffer.allocate(2 * count).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < count; i++) {
      data.putShort((short) (Float.floatToIntBits(i % 251) >> 16));
    }
    Path file = write("{" + entry("x", "BF16", "600,1000", "0," + 2 * count) + "}", data.array());
    NdArray x = Safetensors.load(file, FLOAT16, Order.F).get("x");

    assertThat(x).hasDType(FLOAT16).isEqualTo(Nd.arange(count).remainder(251).reshape(600, 1000));
    assertThat(x.isContiguous(Order.F)).isTrue();
  }

  @Test
  @Tag("host")
  void namesOrderAndMetadataSurvive() throws IOException {
    Map<String, NdArray> arrays = everyKind();
    Safetensors.save(file(), arrays, Map.of(ODD_NAME, ODD_NAME));

    assertThat(Safetensors.load(file()).keySet()).containsExactlyElementsOf(arrays.keySet());
    assertHolds(file(), arrays);
    assertThat(Safetensors.metadata(file())).isEqualTo(Map.of(ODD_NAME, ODD_NAME));
    assertThat(Safetensors.metadata(new ByteArrayInputStream(Files.readAllBytes(file()))))
        .hasSize(1);

    Safetensors.save(file(), Map.of());
    assertThat(Safetensors.load(file())).isEmpty();
    assertThat(Safetensors.metadata(write("{\"__metadata__\":null}", new byte[0]))).isEmpty();
  }

  @Test
  @Tag("host")
  void everyElementIsAligned() throws IOException {
    Map<String, NdArray> arrays = new LinkedHashMap<>();
    arrays.put("a", Nd.ones(3, DType.UINT8));
    arrays.put("b", Nd.ones(1));
    Safetensors.save(file(), arrays);

    String header = "{" + entry("a", "U8", "3", "8,11") + "," + entry("b", "F64", "1", "0,8") + "}";
    byte[] data = {0, 0, 0, 0, 0, 0, (byte) 0xf0, 0x3f, 1, 1, 1};
    assertThat(file()).hasBinaryContent(bytes("%-112s".formatted(header), data));
  }

  @Test
  @Tag("numpy")
  void thePythonPackageReadsAndWritesTheSame() throws IOException, InterruptedException {
    Map<String, NdArray> arrays = everyKind();
    Path copy = folder.resolve("copy");
    Path halves = folder.resolve("halves");
    Safetensors.save(file(), arrays, Map.of("format", "pt"));

    assertThat(NumPyScript.run("safetensors_resave.py", file(), copy, halves))
        .contains(
            "{'format': 'pt'}",
            "'BOOL' bool [[False, True], [True, True], [True, True]]",
            "'UINT16' uint16 [[0, 3], [1, 4], [2, 5]]",
            "'INT64' int64 [[0, 3], [1, 4], [2, 5]]",
            "'FLOAT16' float16 [[0.0, 3.0], [1.0, 4.0], [2.0, 5.0]]",
            "'COMPLEX64' complex64 [[0j, (3+0j)],",
            "'../\"a\":{\\\\\\n\\x00\\xe9\\U0001f600' float64 2.5");
    assertHolds(copy, arrays);
    assertThat(Safetensors.metadata(copy)).isEqualTo(Map.of("format", "pt"));
    float[] expected = new float[1 << 16];
    for (int bits = 0; bits < expected.length; bits++) {
      expected[bits] = Float.intBitsToFloat(bits << 16);
    }
    assertThat(Safetensors.load(halves).get("all").toFloatArray()).isEqualTo(expected);
  }

  @Test
  @Tag("host")
  void rangesMustCoverTheDataExactly() {
    String a = entry("a", "F32", "1", "0,4") + ",";
    assertRefused(a + entry("b", "U8", "6", "2,8"), "\"a\" [0, 4] and \"b\" [2, 8] overlap");
    assertRefused(a + entry("b", "F32", "1", "0,4"), "overlap");
    assertRefused(
        a + entry("b", "U8", "2", "6,8"), "missing: no array has the bytes from 4 up to \"b\"");
    assertRefused(entry("a", "F32", "1", "0,4"), "from 4 up to the end");
    assertRefused(
        a + entry("b", "U8", "5", "4,9"), "\"b\" [4, 9] takes 9 bytes, but only 8 are left");
    assertRefused(entry("a", "F32", "1", "0,8"), "has 8 bytes, but F32 (1,) takes 1 x 4");
    assertRefused(entry("a", "F64", "2305843009213693953", "0,8"), "has 8 bytes");
    assertRefused(entry("a", "U8", "" + Long.MAX_VALUE, "0," + Long.MAX_VALUE), "truncated");
    assertRefused(entry("a", "F64", "1", "8,0"), "is [8, 0], not a range");
    assertRefused(entry("a", "F64", "1", "8"), "is [8], not a range");
  }

  @Test
  @Tag("host")
  void aMalformedHeaderIsRefused() {
    assertRefused(
        entry("a", "U8", "4", "0,4") + "," + entry("\\u0061", "U8", "4", "4,8"),
        "duplicate name \"a\"");
    assertRefused(entry("a", "F8_E4M3", "8", "0,8"), "\"a\" has the dtype \"F8_E4M3\"");
    assertRefused(
        "\"a\":{\"dtype\":\"U8\",\"shape\":[8]}", "data_offsets is missing from the array \"a\"");
    for (String shape : new String[] {"-8", "8.0", "\"8\"", "[8]", "18446744073709551624"}) {
      assertRefused(entry("a", "U8", shape, "0,8"), "not a list of whole numbers");
    }
    assertRefused(entry("a", "U8", "1,".repeat(64) + "8", "0,8"), "64");
    assertRefused(entry("a", "U8", "4294967296,4294967296", "0,0"), "overflows");
    assertRefused("\"a\":" + "[".repeat(100_000), "Nesting too deep");
    assertRefused("\"a\":5", "the array \"a\" is 5, not a JSON object");
    assertRefused("\"__metadata__\":{\"epoch\":3}", "\"epoch\" is 3, not a string");
    assertRefused(entry("a", "U8", "8", "0,8") + ",", "not valid JSON");
    assertRefused(entry("\377", "U8", "8", "0,8"), "not UTF-8");
    assertRefused(entry("\\ud800", "U8", "8", "0,8"), "not valid Unicode");
    assertRefused("version https:".getBytes(ISO_8859_1), "git lfs pull");
    assertRefused(new byte[] {0, 0, 0, 1, 0, 0, 0, 0, '{'}, "takes 16777216 bytes, but only 1");
    assertRefused(new byte[3], "truncated");
  }

  @Test
  @Tag("host")
  void whatTheFormatCannotHoldLeavesTheOldFile() throws IOException {
    Files.writeString(file(), "old");
    NdArray x = Nd.ones(1);
    assertUnsaved(Map.of("z", x.astype(COMPLEX128)), Map.of(), "\"z\" is COMPLEX128");
    assertUnsaved(Map.of("__metadata__", x), Map.of(), "reserves the name");
    assertUnsaved(Map.of("\ud800", x), Map.of(), "not valid Unicode");
    assertUnsaved(Collections.singletonMap("x", null), Map.of(), "\"x\" is null");
    assertUnsaved(Map.of("x", x), Collections.singletonMap("k", null), "\"k\" is null");
    assertThat(file()).hasContent("old");
  }

  private static Map<String, NdArray> everyKind() {
    Map<String, NdArray> arrays = new LinkedHashMap<>();
    for (DType dtype : DType.values()) {
      if (dtype != COMPLEX128) {
        arrays.put(dtype.name(), Nd.arange(6).astype(dtype).reshape(2, 3).transpose());
      }
    }
    arrays.put("", Nd.zeros(0, 3));
    arrays.put(ODD_NAME, Nd.asarray(2.5));
    return arrays;
  }

  private static void assertHolds(Path file, Map<String, NdArray> arrays) throws IOException {
    Map<String, NdArray> loaded = Safetensors.load(file);
    assertThat(loaded).containsOnlyKeys(arrays.keySet());
    arrays.forEach((name, x) -> assertThat(loaded.get(name)).hasDType(x.dtype()).isEqualTo(x));
  }

  private void assertUnsaved(
      Map<String, NdArray> arrays, Map<String, String> metadata, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Safetensors.save(file(), arrays, metadata))
        .withMessageStartingWith("Safetensors.save: ")
        .withMessageContaining(reason);
  }

  private void assertRefused(String members, String reason) {
    assertRefused(bytes("{" + members + "}", new byte[8]), reason);
  }

  private void assertRefused(byte[] bytes, String reason) {
    assertThatIOException()
        .isThrownBy(() -> Safetensors.load(Files.write(file(), bytes)))
        .withMessageStartingWith("Safetensors.load: " + file())
        .withMessageContaining(reason);
    assertThatIOException()
        .isThrownBy(() -> Safetensors.load(new ByteArrayInputStream(bytes)))
        .withMessageContaining(reason);
  }

  private static byte[] bytes(String header, byte[] data) {
    return SafetensorsFiles.of(header.getBytes(ISO_8859_1), data);
  }

  private Path write(String header, byte[] data) throws IOException {
    return Files.write(file(), bytes(header, data));
  }

  private Path file() {
    return folder.resolve("model.safetensors");
  }
}
