package org.ndcl.internal.opencl.source;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The source of one OpenCL program: a list of {@code .cl} files, and the macros that specialise
 * them.
 */
public final class KernelSource {
  private static final List<String> TYPES =
      List.of(
          "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double");

  private static final Map<String, String> FILE_TEXTS = new ConcurrentHashMap<>();

  private final String name;
  private final List<String> files;
  private final StringBuilder macros = new StringBuilder(512);
  private final @Nullable String custom;

  /** The last file holds the kernels, and gives the source its name. */
  public KernelSource(String... files) {
    this(baseName(files[files.length - 1]), List.of(files), null);
  }

  private KernelSource(String name, List<String> files, @Nullable String custom) {
    this.name = name;
    this.files = files;
    this.custom = custom;
  }

  /** A whole program with a user's code in it, which gets neither macros nor the shared files. */
  public static KernelSource custom(String name, String text) {
    return new KernelSource(name, List.of(), text);
  }

  public boolean isCustom() {
    return custom != null;
  }

  public KernelSource define(String macro, Object value) {
    macros.append("#define ").append(macro).append(' ').append(value).append('\n');
    return this;
  }

  public String name() {
    return name;
  }

  public String key() {
    return custom != null ? custom : files + macros.toString();
  }

  /**
   * The whole program's text.
   *
   * @param declaresBuiltins whether it declares the built-in functions that it calls
   */
  public String text(boolean declaresBuiltins) {
    if (custom != null) {
      return custom;
    }
    List<String> own = files.stream().map(KernelSource::read).toList();
    String access = read("common/access");
    List<String> texts = new ArrayList<>(own);
    texts.add(0, access);
    KernelLibrary library = new KernelLibrary(macros.toString(), texts);
    return macros
        + namedTypes()
        + read("common/lanes")
        + (declaresBuiltins ? Builtins.declare(library.names()) : "")
        + access
        + library.text()
        + String.join("", own);
  }

  /**
   * Defines {@code NAMED_TYPES}, the types that need load and store functions. A kernel's data can
   * only have a type that one of the macros names.
   */
  private String namedTypes() {
    StringBuilder line = new StringBuilder("#define NAMED_TYPES(X)");
    Set<String> words = KernelLibrary.wordsOf(macros.toString());
    TYPES.stream().filter(words::contains).forEach(type -> line.append(" X(" + type + ")"));
    return line.append('\n').toString();
  }

  public static String read(String file) {
    return FILE_TEXTS.computeIfAbsent(file, KernelSource::load);
  }

  private static String load(String file) {
    String resource = "/org/ndcl/kernels/" + file + ".cl";
    try (InputStream in = KernelSource.class.getResourceAsStream(resource)) {
      byte[] bytes = Objects.requireNonNull(in, resource).readAllBytes();
      return "#line 1 \"" + baseName(file) + ".cl\"\n" + new String(bytes, StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String baseName(String file) {
    return file.substring(file.lastIndexOf('/') + 1);
  }
}
