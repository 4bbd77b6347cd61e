package org.ndcl.internal.opencl;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The macros that fill the holes of one kernel file, and the files themselves. */
final class KernelSource {
  private static final List<String> SHARED_FILES =
      List.of("lanes", "convert", "ops", "circular", "access");

  private final String name;
  private final List<String> files;
  private final StringBuilder macros = new StringBuilder(512);
  private final @Nullable String custom;

  /** The last file holds the kernels, and gives the source its name. */
  KernelSource(String... files) {
    this(files[files.length - 1], List.of(files), null);
  }

  private KernelSource(String name, List<String> files, @Nullable String custom) {
    this.name = name;
    this.files = files;
    this.custom = custom;
  }

  /** A whole program with a user's code in it, which gets neither macros nor the shared files. */
  static KernelSource custom(String name, String text) {
    return new KernelSource(name, List.of(), text);
  }

  boolean isCustom() {
    return custom != null;
  }

  KernelSource define(String macro, Object value) {
    macros.append("#define ").append(macro).append(' ').append(value).append('\n');
    return this;
  }

  String name() {
    return name;
  }

  String key() {
    return custom != null ? custom : files + macros.toString();
  }

  String text() {
    if (custom != null) {
      return custom;
    }
    StringBuilder text = new StringBuilder(macros);
    SHARED_FILES.forEach(file -> text.append(read(file)));
    files.forEach(file -> text.append(read(file)));
    return text.toString();
  }

  static String read(String file) {
    String resource = "/org/ndcl/kernels/" + file + ".cl";
    try (InputStream in = KernelSource.class.getResourceAsStream(resource)) {
      byte[] bytes = Objects.requireNonNull(in, resource).readAllBytes();
      return "#line 1 \"" + file + ".cl\"\n" + new String(bytes, StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
