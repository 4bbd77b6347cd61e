package org.ndcl.internal.opencl;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** The macros that fill the holes of one kernel file, and the files themselves. */
final class KernelSource {
  private static final List<String> SHARED_FILES =
      List.of("lanes", "convert", "ops", "circular", "access");

  private final String name;
  private final List<String> files;
  private final StringBuilder macros = new StringBuilder(512);

  /** The last file holds the kernels, and gives the source its name. */
  KernelSource(String... files) {
    this.files = List.of(files);
    this.name = files[files.length - 1];
  }

  KernelSource define(String macro, Object value) {
    macros.append("#define ").append(macro).append(' ').append(value).append('\n');
    return this;
  }

  String name() {
    return name;
  }

  String key() {
    return files + macros.toString();
  }

  String text() {
    StringBuilder text = new StringBuilder(macros);
    SHARED_FILES.forEach(file -> text.append(read(file)));
    files.forEach(file -> text.append(read(file)));
    return text.toString();
  }

  private static String read(String file) {
    String resource = "/org/ndcl/kernels/" + file + ".cl";
    try (InputStream in = KernelSource.class.getResourceAsStream(resource)) {
      byte[] bytes = Objects.requireNonNull(in, resource).readAllBytes();
      return "#line 1 \"" + file + ".cl\"\n" + new String(bytes, StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
