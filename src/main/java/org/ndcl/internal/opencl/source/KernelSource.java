package org.ndcl.internal.opencl.source;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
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
  private static final Map<String, String> BASE_NAMES = new ConcurrentHashMap<>();

  private final @Nullable String name;
  private final List<String> files;
  private final @Nullable String custom;

  /**
   * The files, and then each macro's value and its name or section. The text is written only for a
   * build.
   */
  private Object[] items = new Object[32];

  private int length;
  private int hash;

  private List<KernelSource> included = List.of();

  /** Defines macros whose text is costly to write. */
  public interface Section {
    void defineIn(KernelSource source);
  }

  /** Equal for sources of the same text, and far cheaper than that. */
  public static final class Key {
    private final Object[] items;
    private final int length;
    private final int hash;

    private Key(Object[] items, int length, int hash) {
      this.items = items;
      this.length = length;
      this.hash = hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      if (!(other instanceof Key that) || hash != that.hash || length != that.length) {
        return false;
      }
      for (int i = 0; i < length; i++) {
        Object item = items[i];
        if (item != that.items[i] && !(item instanceof Section) && !item.equals(that.items[i])) {
          return false;
        }
      }
      return true;
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /** The last file holds the kernels, and gives the source its name. */
  public KernelSource(String... files) {
    this(null, List.of(files), null);
  }

  private KernelSource(@Nullable String name, List<String> files, @Nullable String custom) {
    this.name = name;
    this.files = files;
    this.custom = custom;
    add(custom != null ? custom : files, "");
  }

  /** A whole program with a user's code in it, which gets neither macros nor the shared files. */
  public static KernelSource custom(String name, String text) {
    return new KernelSource(name, List.of(), text);
  }

  public boolean isCustom() {
    return custom != null;
  }

  /** The value must never change, unless it is a {@code StringBuilder}. */
  public KernelSource define(String macro, Object value) {
    hash = 31 * hash + macro.hashCode();
    return add(value instanceof StringBuilder text ? text.toString() : value, macro);
  }

  /** Defines a section's macros. Their text must follow from the value and the other macros. */
  public KernelSource defineLater(Object value, Section section) {
    return add(value, section);
  }

  /**
   * Puts another source's files before this one's, with macros that hold for those files alone. It
   * must be complete, and agree with this one in the macros that both define.
   */
  public void include(KernelSource part) {
    included = new ArrayList<>(included);
    included.add(part);
    defineLater(part.key(), later -> {});
  }

  private KernelSource add(Object value, Object meaning) {
    if (length == items.length) {
      items = Arrays.copyOf(items, 2 * length);
    }
    items[length++] = value;
    items[length++] = meaning;
    hash = 31 * hash + value.hashCode();
    return this;
  }

  public String name() {
    return name != null
        ? name
        : BASE_NAMES.computeIfAbsent(files.get(files.size() - 1), KernelSource::baseName);
  }

  public Key key() {
    return new Key(items, length, hash);
  }

  private String macros() {
    StringBuilder text = new StringBuilder();
    for (int i = 2; i < length; i += 2) {
      if (items[i + 1] instanceof Section section) {
        KernelSource part = new KernelSource();
        section.defineIn(part);
        text.append(part.macros());
      } else {
        text.append("#define ").append(items[i + 1]).append(' ').append(items[i]).append('\n');
      }
    }
    return text.toString();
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
    String macros = macros();
    String parts = includedText(macros);
    KernelLibrary library = new KernelLibrary(macros + parts, texts);
    return macros
        + namedTypes(macros + parts)
        + read("common/lanes")
        + (declaresBuiltins ? Builtins.declare(library.names()) : "")
        + access
        + library.text()
        + parts
        + String.join("", own);
  }

  private String includedText(String outerMacros) {
    StringBuilder text = new StringBuilder();
    for (KernelSource part : included) {
      int start = text.length();
      text.append(part.macros());
      part.files.forEach(file -> text.append(read(file)));
      for (String line : text.substring(start).lines().toList()) {
        String macro = line.startsWith("#define ") ? line.split("[ (]", 3)[1] : null;
        if (macro != null && !outerMacros.contains("#define " + macro + " ")) {
          text.append("#undef ").append(macro).append('\n');
        }
      }
    }
    return text.toString();
  }

  /**
   * Defines {@code NAMED_TYPES}, the types that need load and store functions. A kernel's data can
   * only have a type that one of the macros names.
   */
  private static String namedTypes(String macros) {
    StringBuilder line = new StringBuilder("#define NAMED_TYPES(X)");
    Set<String> words = KernelLibrary.wordsOf(macros);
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
